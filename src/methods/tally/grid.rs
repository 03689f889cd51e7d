//! The squares where the rows of one parity meet the columns of one parity. Each colour has two such grids.

use super::lines::{Lines, Set, members};
use crate::Board;
use crate::simd::slices::arena::head;
use crate::simd::slices::{Head, LANES};

#[derive(Debug)]
pub(crate) struct Grid {
    pub(crate) rows: Lines,
    pub(crate) columns: Lines,
    /// By row: the columns of its open squares.
    pub(crate) open: [Set; LANES],
    /// By row and column: a queen on that square.
    pub(crate) queens: [[Head; LANES]; LANES],
}

impl Grid {
    pub(crate) fn new(board: &Board, row_parity: usize, column_parity: usize) -> Self {
        let size = board.size();
        let rows = Lines::new(size, row_parity);
        let columns = Lines::new(size, column_parity);
        let mut grid = Self { rows, columns, open: [0; LANES], queens: [[0; LANES]; LANES] };
        let is_black = row_parity == column_parity;
        for row in members(grid.rows.all()) {
            for column in members(grid.columns.all()) {
                let diagonals = diagonals(grid.rows.position(row), grid.columns.position(column), is_black);
                grid.queens[row][column] = head(diagonals);
            }
        }
        for row in members(grid.rows.all()) {
            grid.open[row] = grid.columns.among(board.rows()[grid.rows.position(row)]);
        }
        grid
    }
}

/// The rising and the falling diagonal of a square. A colour has every other diagonal of the board, so at most 32 of
/// each direction. They are numbered as [`Slices::free`](crate::simd::slices::Slices::free) expects them on the odd
/// columns.
fn diagonals(row: usize, column: usize, is_black: bool) -> [usize; 2] {
    let first_row = usize::from(is_black);
    let rising = (row + column + 63 - first_row) / 2 % 32;
    let falling = (row + 31 - column - first_row) / 2;
    [rising, falling]
}
