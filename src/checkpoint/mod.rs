//! Saving the progress of a run, and reading it back.
//!
//! A *step* is a task's number within its shard, in the order in which the shard takes them.

mod file;
mod format;
mod ledger;
mod saved;

pub(crate) use file::Checkpoint;
pub(crate) use format::Header;
pub(crate) use ledger::{Kernels, Record};
pub use saved::SavedRun;
