//! What can go wrong, each with a message that names the cause and the remedy.

use std::io;
use std::path::{Path, PathBuf};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range, or two settings exclude each other.
    #[error("{0}")]
    Invalid(String),

    /// The operating system refused to start the workers.
    #[error("cannot start {threads} threads: {cause}; ask for fewer, or raise the process and memory limits")]
    #[non_exhaustive]
    Threads {
        /// How many were asked for.
        threads: usize,
        /// The system's reason.
        cause: String,
    },

    /// A checkpoint file cannot be read, written or trusted.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, and what to do.
        cause: String,
    },

    /// A count of a whole board differs from the published one.
    #[error(
        "WRONG COUNT for n={size}: counted {counted}, but OEIS {sequence} has {published}; \
         suspect the hardware, a checkpoint or this program, and count again with another kernel"
    )]
    #[non_exhaustive]
    Mismatch {
        /// The size of the board.
        size: usize,
        /// What this run found.
        counted: u128,
        /// What the table says.
        published: u128,
        /// The table's name in the OEIS.
        sequence: &'static str,
    },

    /// A total cannot be divided into classes of rotations and reflections, so it is wrong.
    #[error(
        "WRONG COUNT for n={size}: {counted} solutions do not divide into whole classes under symmetry; \
         suspect the hardware, a checkpoint or this program, and count again with another kernel"
    )]
    #[non_exhaustive]
    Asymmetric {
        /// The size of the board.
        size: usize,
        /// What this run found.
        counted: u128,
    },

    /// The run was stopped through its [`Cancel`](crate::Cancel) handle.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn checkpoint(path: &Path, cause: impl Into<String>) -> Self {
        Self::Checkpoint { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::checkpoint(path, format!("cannot read the checkpoint: {cause}; check the path and its permissions"))
    }

    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Self {
        let remedy = "check the folder, its permissions and its free space, then repeat the command";
        Self::checkpoint(path, format!("cannot write the checkpoint: {cause}; anything saved so far is kept: {remedy}"))
    }
}
