//! Listing the solutions, in lexicographic order of their columns.

mod solution;
mod stream;
mod walk;

use std::iter::FusedIterator;

pub use solution::Solution;
pub(crate) use stream::stream;
pub(crate) use walk::Walk;

use crate::Board;

/// A lazy iterator over the solutions of a board, from [`Board::solutions`].
#[derive(Clone, Debug)]
pub struct Solutions(Walk);

impl Board {
    /// The solutions in lexicographic order of their columns, found one at a time on the calling thread.
    /// [`Counter::list`](crate::Counter::list) finds the same in parallel.
    pub fn solutions(&self) -> Solutions {
        Solutions(Walk::new(self, self.size()))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        (self.0.advance(|| false) == Ok(true)).then(|| Solution::new(self.0.columns()))
    }
}

impl FusedIterator for Solutions {}
