//! The ways to count. Each turns a board into numbered, independent tasks, whose subtotals add up to the count.

pub(crate) mod colour;
pub(crate) mod dfs;
pub(crate) mod join;

use crate::cancel::{Cancel, Stopped};
use crate::simd::kernel::Backend;

/// The plan for one board of a method whose tasks are counted whole, and have only a subtotal.
pub(crate) trait Tasks {
    /// The memory of one worker, kept from task to task.
    type Search;

    /// The version of the numbering of tasks, which stored checkpoints depend on.
    const VERSION: u32;

    /// The least memory in which a worker can count any task.
    const LEAST_BYTES: usize;

    fn len(&self) -> u64;

    /// A search for boards of this size that stays within `bytes`, at least [`Self::LEAST_BYTES`].
    fn search(&self, bytes: usize) -> Self::Search;

    /// The number of solutions that task `index` stands for.
    fn count(&self, index: u64, search: &mut Self::Search, backend: Backend, cancel: &Cancel) -> Result<u128, Stopped>;
}
