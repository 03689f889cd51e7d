//! The squares where the rows of one parity meet the columns of one parity. Each colour has two such grids.

use super::lines::{Lines, Set, members};
use crate::Board;
use crate::simd::slices::rack::head;
use crate::simd::slices::{Head, LANES};

#[derive(Debug)]
pub(crate) struct Grid {
    pub(crate) rows: Lines,
    pub(crate) columns: Lines,
    /// By row: the columns of its open squares.
    pub(crate) open: [Set; LANES],
    /// By row and column: a queen on that square.
    pub(crate) queens: [[Head; LANES]; LANES],
    /// By column: the two diagonals of its top square. Each square below it has the next two.
    pub(crate) first_diagonals: [[u8; 2]; LANES],
}

impl Grid {
    pub(crate) fn new(board: &Board, row_parity: usize, column_parity: usize) -> Self {
        let size = board.size();
        let (rows, columns) = (Lines::new(size, row_parity), Lines::new(size, column_parity));
        let mut grid =
            Self { rows, columns, open: [0; LANES], queens: [[0; LANES]; LANES], first_diagonals: [[0; 2]; LANES] };
        for column in members(grid.columns.all()) {
            // A colour has every other diagonal, so at most 32 rising and 32 falling ones.
            let position = grid.columns.position(column);
            let first = [(row_parity + position) / 2, (row_parity + size - 1 - position) / 2];
            grid.first_diagonals[column] = first.map(|diagonal| diagonal as u8);
            for row in members(grid.rows.all()) {
                let down = grid.rows.position(row) / 2;
                grid.queens[row][column] = head(first.map(|diagonal| diagonal + down));
            }
        }
        for row in members(grid.rows.all()) {
            grid.open[row] = grid.columns.among(board.rows()[grid.rows.position(row)]);
        }
        grid
    }
}
