//! Finding one solution, and listing them all in lexicographic order of their columns.

mod complete;
mod construct;
mod gather;
mod narrow;
mod route;
mod solution;
mod stream;
mod subtrees;
mod walk;

use std::iter::FusedIterator;

use complete::{Verdict, complete};
pub use construct::find;
use gather::Gatherer;
use route::Routes;
pub use solution::Solution;
pub(crate) use stream::stream;
use subtrees::Subtrees;
pub(crate) use walk::Walk;

use crate::simd::kernel::Backend;
use crate::{Board, Kernel};

/// A lazy iterator over the solutions of a board, from [`Board::solutions`].
#[derive(Clone, Debug)]
pub struct Solutions {
    subtrees: Subtrees,
    gatherer: Gatherer,
    /// The subtree that was gathered last, and how many of its solutions have been given out.
    subtree: Option<Routes>,
    given: usize,
}

impl Board {
    /// The solutions in lexicographic order of their columns, found a few at a time on the calling thread.
    /// [`Counter::list`](crate::Counter::list) finds the same in parallel.
    pub fn solutions(&self) -> Solutions {
        Solutions { subtrees: Subtrees::new(self), gatherer: Gatherer::new(best_backend()), subtree: None, given: 0 }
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
        loop {
            if let Some((subtree, &route)) = self.subtree.as_ref().zip(self.gatherer.found().get(self.given)) {
                self.given += 1;
                return Some(subtree.solution(route));
            }
            let subtree = self.subtrees.next(|| false).ok()??;
            self.gatherer.gather(&subtree);
            (self.subtree, self.given) = (Some(subtree), 0);
        }
    }
}

impl FusedIterator for Solutions {}

pub(crate) fn best_backend() -> Backend {
    Kernel::best().backend().unwrap_or(Backend::Scalar)
}
