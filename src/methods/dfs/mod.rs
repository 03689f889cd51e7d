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

/// The least memory of a worker: its piles at n=32, and its stack. It never takes more.
pub(crate) const LEAST_BYTES: usize = 512 << 10;
