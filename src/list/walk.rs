//! The plain bitmask search that visits solutions one by one, in lexicographic order. It uses no vectors, so it serves
//! to check the methods that do.
//!
//! Like the counting search, it keeps a batch of partial boards per row, so that its inner loop has no branch to guess.
//! Unlike that one, it tries all squares of one board before the next, which keeps the order, and each board remembers
//! the one that it came from.

use crate::board::Frontier;
use crate::cancel::Stopped;
use crate::{Board, MAX_SIZE};

/// Partial boards per row. More spread the cost of changing rows, and delay the first solution.
const BATCH: usize = 128;

/// Rows that are checked for a free square before a partial board is kept.
const LOOKAHEAD: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
struct Partial {
    frontier: Frontier,
    /// Free squares of the next row that have not been tried.
    untried: u32,
    /// The newest queen, as a bit, and the place in the batch above of the board without her.
    queen: u32,
    parent: u32,
}

/// Partial boards with the same number of queens, in order. Those before `next` are used up.
#[derive(Clone, Debug)]
struct Batch {
    boards: [Partial; BATCH],
    next: usize,
    len: usize,
}

/// A search that pauses each time it has filled its rows.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    /// The open squares of the rows to fill.
    open: Vec<u32>,
    /// By number of queens. A batch is refilled only when all below it are used up, so parents stay in place.
    batches: Vec<Batch>,
    row: usize,
    columns: [u8; MAX_SIZE],
}

impl Walk {
    /// A search of the first `depth` rows of `board`.
    pub(crate) fn new(board: &Board, depth: usize) -> Self {
        let open = board.rows()[..depth].to_vec();
        let mut batches = vec![Batch { boards: [Partial::default(); BATCH], next: 0, len: 0 }; depth + 1];
        let untried = open.first().copied().unwrap_or(0);
        batches[0].boards[0] = Partial { frontier: Frontier::start(board), untried, ..Partial::default() };
        batches[0].len = usize::from(!board.is_hopeless());
        Self { open, batches, row: 0, columns: [0; MAX_SIZE] }
    }

    /// The columns of the queens, top row first.
    pub(crate) fn columns(&self) -> &[u8] {
        &self.columns[..self.open.len()]
    }

    /// Moves on to the next placement. Returns false if there is none.
    pub(crate) fn advance(&mut self, should_stop: impl Fn() -> bool) -> Result<bool, Stopped> {
        loop {
            let batch = &self.batches[self.row];
            if batch.next == batch.len {
                let Some(above) = self.row.checked_sub(1) else { return Ok(false) };
                self.row = above;
            } else if self.row == self.open.len() {
                self.take_placement();
                return Ok(true);
            } else if should_stop() {
                return Err(Stopped);
            } else {
                self.refill_below();
                self.row += 1;
            }
        }
    }

    fn take_placement(&mut self) {
        let mut place = self.batches[self.row].next;
        self.batches[self.row].next += 1;
        for (column, batch) in self.columns.iter_mut().zip(&self.batches[1..]).rev() {
            let board = batch.boards[place % BATCH];
            (*column, place) = (board.queen.trailing_zeros() as u8, board.parent as usize);
        }
    }

    fn refill_below(&mut self) {
        let (above, below) = self.batches.split_at_mut(self.row + 1);
        let (batch, below) = (&mut above[self.row], &mut below[0]);
        // A row past the last has no open square, and is excused from having a free one.
        let ahead: [(u32, u32); LOOKAHEAD] =
            std::array::from_fn(|rows| self.open.get(self.row + 1 + rows).map_or((0, 1), |&open| (open, 0)));
        let (mut parent, mut len, end) = (batch.next, 0, batch.len.min(BATCH));
        while parent < end && len < BATCH {
            let board = &mut batch.boards[parent];
            let queen = board.untried & board.untried.wrapping_neg();
            board.untried ^= queen;
            let frontier = board.frontier.after(queen);
            below.boards[len] = Partial { frontier, untried: frontier.free(ahead[0].0), queen, parent: parent as u32 };
            let (mut later, mut is_alive) = (frontier, true);
            for (open, excuse) in ahead {
                is_alive &= later.free(open) | excuse != 0;
                later = later.after(0);
            }
            len += usize::from(is_alive);
            parent += usize::from(board.untried == 0);
        }
        (batch.next, below.next, below.len) = (parent, 0, len);
    }
}
