//! The plain search: fill the first empty row, and put down the queen's images with her.

use super::{Node, Turn};
use crate::{Board, bits};

/// The lines that hold a queen.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    /// The board's open squares. The turn leaves them unchanged, so the images of an open square are open.
    open: &'a [u32],
    turn: Turn,
    rows: u32,
    columns: u32,
    /// By `column - row + size - 1`.
    falling: u64,
    /// By `column + row`.
    rising: u64,
}

impl<'a> Lines<'a> {
    /// Empty, but for the queen on the centre of an odd board.
    pub(super) fn new(board: &'a Board, turn: Turn) -> Self {
        let empty = Self { open: board.rows(), turn, rows: 0, columns: 0, falling: 0, rising: 0 };
        let middle = board.size() / 2;
        if board.size() % 2 == 1 { empty.with_queen(middle, middle).unwrap_or(empty) } else { empty }
    }

    fn last(&self) -> usize {
        self.open.len() - 1
    }

    fn free(&self, row: usize) -> u32 {
        let attacked = self.columns | (self.falling >> (self.last() - row) | self.rising >> row) as u32;
        if self.rows >> row & 1 == 1 { 0 } else { self.open[row] & !attacked }
    }

    fn with_queen(mut self, row: usize, column: usize) -> Option<Self> {
        let is_free = self.free(row) >> column & 1 == 1;
        self.rows |= 1 << row;
        self.columns |= 1 << column;
        self.falling |= 1 << (column + self.last() - row);
        self.rising |= 1 << (column + row);
        is_free.then_some(self)
    }

    fn with_images(self, row: usize, column: usize) -> Option<Self> {
        let last = self.last();
        let pair = |lines: Self, row: usize, column: usize| {
            lines.with_queen(row, column)?.with_queen(last - row, last - column)
        };
        match self.turn {
            Turn::Half => pair(self, row, column),
            Turn::Quarter => pair(pair(self, row, column)?, column, last - row),
        }
    }
}

impl Node for Lines<'_> {
    fn solutions(&self) -> Option<u64> {
        (self.rows == bits::first(self.open.len())).then_some(1)
    }

    fn children(&self) -> impl Iterator<Item = Self> {
        let row = self.rows.trailing_ones() as usize;
        bits::members(self.free(row)).filter_map(move |column| self.with_images(row, column))
    }
}
