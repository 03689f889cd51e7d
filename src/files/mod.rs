//! The one rule for every file that the product writes: checkpoints, logs, reports and plots.
//!
//! - A file is replaced or deleted only if it is empty, or if its contents show that it is of the kind being written.
//! - A name that stands for an open stream, such as `/dev/stdout` or a pipe, is written as a stream and never replaced.
//! - A file is replaced by a finished and synced draft, so a crash or a full disk leaves the old one whole.
//! - A draft or a copy gets a name that nothing else has, and the owner and the permissions of the file that it
//!   stands for.
//! - Only a checkpoint gets a name that ends in `.ckpt`.
//! - A symbolic link stays as it is, and the file that it leads to is written, whether that exists yet or not.
//!
//! A report or a plot is written in one piece, to a `Destination`. A checkpoint or a log is `Held`, and added to.
//!
//! The program uses this module too, but it is no part of the library's interface.

mod access;
mod destination;
mod draft;
mod held;
mod lock;
mod names;
mod sync;
mod target;

pub use destination::{Destination, IsOwn};
pub(crate) use draft::write_beside;
pub(crate) use held::{End, Held};
pub(crate) use names::{are_one_file, has_checkpoint_name, refuse_checkpoint_name};
