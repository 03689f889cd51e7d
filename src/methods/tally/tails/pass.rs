//! A pass: some words of a list, whose tails are counted together.

use crate::methods::tally::grid::Grid;
use crate::methods::tally::lines::members;
use crate::simd::slices::{LANES, MOST_WORDS, Slices};

/// What the inner loops read. Columns are counted from the left.
pub(super) struct Pass<L: Slices> {
    /// By column: the open rows, from the top.
    pub(super) open: [L::Mask; LANES],
    pub(super) planes: [L::Planes; MOST_WORDS],
}

impl<L: Slices> Pass<L> {
    #[inline(always)]
    pub(super) fn new(slices: L, grid: &Grid) -> Self {
        let mut open = [slices.mask(0); LANES];
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            let from_top = rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum();
            open[grid.columns.position(column) / 2] = slices.mask(from_top);
        }
        Self { open, planes: [slices.no_planes(); _] }
    }
}
