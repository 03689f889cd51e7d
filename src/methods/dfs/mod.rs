//! The row split: every placement of the first rows is a task, counted by depth-first search.
//!
//! ```text
//! . Q . . . .     The queens of the first two rows close the squares marked x.
//! . . . Q . .     What is left below them is a subtree that shares nothing with
//! . x x x x .     any other, so workers need no locks, and their counts add up.
//! . x . x x x
//! x x . x . x
//! . x . x . .
//! ```

mod plan;
mod search;
mod symmetry;

pub use plan::MAX_SPLIT_ROWS;
pub(crate) use plan::Plan;
pub(crate) use search::Search;
pub use symmetry::Symmetry;

use super::Tasks;
use crate::Board;
use crate::cancel::{Cancel, Stopped};
use crate::simd::kernel::{Backend, dispatch};

impl Tasks for Plan {
    type Search = Search;
    const VERSION: u32 = 1;
    /// Its batches at n=32, and its stack. It never takes more.
    const LEAST_BYTES: usize = 512 << 10;

    fn len(&self) -> u64 {
        self.len
    }

    fn search(&self, _: usize) -> Search {
        Search::default()
    }

    fn count(&self, index: u64, search: &mut Search, backend: Backend, cancel: &Cancel) -> Result<u128, Stopped> {
        self.count_with(index, |board| dispatch!(backend, simd => search.count(simd, board, cancel)))
    }
}

impl Plan {
    /// Counts task `index`, given a way to count any board.
    pub(crate) fn count_with(
        &self,
        index: u64,
        mut count: impl FnMut(&Board) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        self.task(index).iter().map(|(board, weight)| Ok(u128::from(*weight) * count(board)?)).sum()
    }
}
