//! Finding one solution, and listing them all in lexicographic order of their columns.

mod complete;
mod construct;
mod narrow;
mod route;
mod solution;
mod stream;
mod subtrees;

use std::iter::FusedIterator;

use complete::{Verdict, complete};
pub use construct::find;
pub use solution::Solution;
pub(crate) use stream::stream;
use subtrees::Subtrees;

use crate::cancel::{Cancel, Stopped};
use crate::methods::dfs::Search;
use crate::simd::kernel::Backend;
use crate::{Board, Kernel};

/// A lazy iterator over the solutions of a board, from [`Board::solutions`].
#[derive(Clone, Debug)]
pub struct Solutions {
    subtrees: Subtrees,
    search: Search<2>,
    backend: Backend,
    /// What is left of the subtree that was gathered last.
    found: std::vec::IntoIter<Solution>,
}

impl Board {
    /// The solutions in lexicographic order of their columns, found a few at a time on the calling thread.
    /// [`Counter::list`](crate::Counter::list) finds the same in parallel.
    pub fn solutions(&self) -> Solutions {
        Solutions {
            subtrees: Subtrees::new(self),
            search: Search::default(),
            backend: best_backend(),
            found: Default::default(),
        }
    }

    /// Any one solution, found on the calling thread. It need not be the first in order, so it often comes much sooner.
    ///
    /// ```
    /// let board: nqueens::Board = "1Q2/4/4/4".parse()?;
    /// assert_eq!(board.find().unwrap().columns(), [1, 3, 0, 2]);
    /// assert_eq!("Q3/4/4/4".parse::<nqueens::Board>()?.find(), None);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn find(&self) -> Option<Solution> {
        if self.is_whole() {
            return find(self.size()).map(Solution::of);
        }
        match complete(&narrow::narrowed(self.clone())?, u64::MAX, || false) {
            Verdict::Solved(solution) => Some(solution),
            Verdict::Impossible | Verdict::Unknown => None,
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.found.len() == 0 {
            let subtree = self.subtrees.next(|| false).ok()??;
            self.found = Vec::from_iter(subtree.gather(&mut self.search, self.backend)).into_iter();
        }
        self.found.next()
    }
}

impl FusedIterator for Solutions {}

/// Visits every solution of `board` with no vectors, so that it can check a method that uses them.
pub(crate) fn visit(board: &Board, cancel: &Cancel, mut each: impl FnMut(Solution)) -> Result<(), Stopped> {
    let mut subtrees = Subtrees::new(board);
    let mut search = Search::default();
    while let Some(subtree) = subtrees.next(|| cancel.is_cancelled())? {
        subtree.gather(&mut search, Backend::Scalar).for_each(&mut each);
    }
    Ok(())
}

pub(crate) fn best_backend() -> Backend {
    Kernel::best().backend().unwrap_or(Backend::Scalar)
}
