//! The bitmask search that visits solutions one by one, in lexicographic order.

use crate::board::Frontier;
use crate::cancel::Stopped;
use crate::{Board, MAX_SIZE};

/// A subtree of this many rows takes about a millisecond at most, so a search need not look up inside it.
const QUICK_ROWS: usize = 10;

/// A search that pauses each time it has filled `depth` rows.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    /// The open squares by row. Rows past the board are all open.
    open: [u32; MAX_SIZE + 2],
    frontiers: [Frontier; MAX_SIZE + 1],
    untried: [u32; MAX_SIZE + 1],
    columns: [u8; MAX_SIZE],
    row: usize,
    depth: usize,
    /// With no rows to fill, the empty placement is the one result.
    owes_empty: bool,
}

impl Walk {
    pub(crate) fn new(board: &Board, depth: usize) -> Self {
        let mut open = [u32::MAX; MAX_SIZE + 2];
        open[..board.size()].copy_from_slice(board.rows());
        let (frontiers, mut untried) = ([Frontier::start(board); MAX_SIZE + 1], [0; MAX_SIZE + 1]);
        if depth > 0 && !board.is_hopeless() {
            untried[0] = open[0];
        }
        Self { open, frontiers, untried, columns: [0; MAX_SIZE], row: 0, depth, owes_empty: depth == 0 }
    }

    /// The columns of the queens, top row first.
    pub(crate) fn columns(&self) -> &[u8] {
        &self.columns[..self.depth]
    }

    /// Moves on to the next placement. Returns false if there is none.
    pub(crate) fn advance(&mut self, should_stop: impl Fn() -> bool) -> Result<bool, Stopped> {
        let mut row = self.row;
        let (mut frontier, mut untried) = (self.frontiers[row], self.untried[row]);
        loop {
            if untried == 0 {
                if row == 0 {
                    (self.row, self.untried[0]) = (0, 0);
                    return Ok(std::mem::take(&mut self.owes_empty));
                }
                if row + QUICK_ROWS <= self.depth && should_stop() {
                    return Err(Stopped);
                }
                row -= 1;
                (frontier, untried) = (self.frontiers[row], self.untried[row]);
                continue;
            }
            let queen = untried & untried.wrapping_neg();
            untried ^= queen;
            (self.columns[row], self.untried[row]) = (queen.trailing_zeros() as u8, untried);
            if row + 1 == self.depth {
                self.row = row;
                return Ok(true);
            }
            let next = frontier.after(queen);
            let free = next.free(self.open[row + 1]);
            let is_stuck_after = (next.after(0).free(self.open[row + 2]) == 0) & (row + 2 < self.depth);
            if (free != 0) & !is_stuck_after {
                row += 1;
                (frontier, untried, self.frontiers[row]) = (next, free, next);
            }
        }
    }
}
