//! Saving the progress of a run, and reading it back.
//!
//! A count goes through `store`. Below that, `file` is one checkpoint and `run` is the many files of a run, read
//! together. `text` serves the log of a verification too.
//!
//! A *position* is a task's place in the scrambled order of the whole run. A *step* is its number within a shard, which
//! takes every M-th position. A *record* is the subtotal of consecutive steps, and stays within one *batch*.

pub(crate) mod file;
mod run;
mod store;
pub(crate) mod text;

use file::Checkpoint;
pub(crate) use file::header::Header;
pub(crate) use file::ledger::{Kernels, Ledger, Record};
pub use run::{DamagedFile, Dropped, SavedFile, SavedRun, ShardState, ShardStatus, Subtotal};
pub(crate) use store::{Paths, Store};
pub use text::stretch::{COMMIT, Stretch};

pub(crate) use crate::error::Warn;
