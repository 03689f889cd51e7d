//! Saving the progress of a run, and reading it back.
//!
//! A *position* is a task's place in the scrambled order of the whole run. A *step* is its number within a shard, which
//! takes every M-th position. A *record* is the subtotal of consecutive steps, and stays within one *batch*.

mod cover;
mod disk;
mod file;
mod folder;
mod format;
mod header;
mod ledger;
mod lines;
mod log;
mod mend;
mod overlap;
mod saved;
mod saved_file;
mod status;
mod stretch;

pub use cover::Subtotal;
pub(crate) use file::Checkpoint;
pub(crate) use header::Header;
pub(crate) use ledger::{Kernels, Ledger, Record};
pub(crate) use log::{Log, Logged, Population, Recounted};
pub use mend::Dropped;
pub use saved::{DamagedFile, SavedRun};
pub use saved_file::SavedFile;
pub use status::{ShardState, ShardStatus};
pub use stretch::{COMMIT, Stretch};

/// Where the warnings go.
pub(crate) type Warn<'a> = &'a dyn Fn(&str);
