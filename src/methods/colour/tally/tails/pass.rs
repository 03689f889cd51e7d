//! A pass: some words of a list, whose tails are counted together.

use crate::methods::colour::grid::Grid;
use crate::methods::colour::lines::members;
use crate::simd::slices::{LANES, MOST_WORDS, Slices};

/// What the inner loops read. Columns are counted from the left.
pub(super) struct Pass<L: Slices> {
    first_diagonals: [[u8; 2]; LANES],
    /// The open rows, from the top.
    open: [L::Mask; LANES],
    pub(super) planes: [L::Planes; MOST_WORDS],
}

impl<L: Slices> Pass<L> {
    #[inline(always)]
    pub(super) fn new(slices: L, grid: &Grid) -> Self {
        let (mut first_diagonals, mut open) = ([[0; 2]; LANES], [slices.mask(0); LANES]);
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            let across = grid.columns.position(column) / 2;
            open[across] = slices.mask(rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum());
            first_diagonals[across] = grid.first_diagonals[column];
            assert!(first_diagonals[across][1] < 16, "only the odd columns have all their falling planes in reach");
        }
        Self { first_diagonals, open, planes: [slices.no_planes(); _] }
    }

    /// What [`Slices::free`] needs to know of `column`.
    #[inline(always)]
    pub(super) fn column(&self, column: usize) -> ([u8; 2], L::Mask) {
        (self.first_diagonals[column], self.open[column])
    }
}
