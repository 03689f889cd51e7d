//! What can go wrong, each with a message that names the cause and the remedy.

use std::io;
use std::path::{Path, PathBuf};

use crate::cancel::Stopped;
pub(crate) use crate::escape::shown;
use crate::simd::kernel::{Kernel, Unusable};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where the warnings go.
pub(crate) type Warn<'a> = &'a dyn Fn(&str);

const AFTER_WRONG_COUNT: &str = "suspect the hardware, a checkpoint or this program. If the run has checkpoints, \
    `nqueens verify FILE... --sample all --log LOG --drop` takes out the wrong batches, and the same count commands \
    then count only those again. Otherwise count again with another kernel";

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range, or two settings exclude each other.
    #[error("{0}")]
    Invalid(String),

    /// The operating system refused to start the workers.
    #[error("cannot start {threads} {}: {cause}; {}raise the process and memory limits",
        if *threads == 1 { "thread" } else { "threads" },
        if *threads == 1 { "" } else { "ask for fewer, or " }
    )]
    #[non_exhaustive]
    Threads {
        /// How many were asked for.
        threads: usize,
        /// The system's reason.
        cause: String,
    },

    /// A checkpoint file, or the log of a verification, cannot be read, written or trusted.
    #[error("{}: {cause}", shown(path))]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, and what to do.
        cause: String,
        /// What is wrong with it, for a program.
        fault: FileFault,
    },

    /// A count of a whole board differs from the published one.
    #[error("WRONG COUNT for n={size}: counted {counted}, but OEIS {sequence} has {published}; {AFTER_WRONG_COUNT}")]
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
        "WRONG COUNT for n={size}: {counted} solutions do not divide into whole classes under symmetry; {AFTER_WRONG_COUNT}"
    )]
    #[non_exhaustive]
    Asymmetric {
        /// The size of the board.
        size: usize,
        /// What this run found.
        counted: u128,
    },

    /// The slide sums of a whole run do not cancel, so some task went wrong, is missing, or was counted twice.
    #[error("WRONG COUNT for n={size}: the slide sums leave {remainder:016x}, and must cancel; {AFTER_WRONG_COUNT}")]
    #[non_exhaustive]
    SlideRemainder {
        /// The size of the board.
        size: usize,
        /// What this run found.
        counted: u128,
        /// The sum, which should be 0.
        remainder: u64,
    },

    /// The search and plain enumeration differ on a cell, so one of them went wrong.
    #[error(
        "WRONG COUNT in task {task}: the {kernel} kernel and plain enumeration differ on one of its cells; \
         suspect the hardware or this program, and verify again with the same seed on another machine"
    )]
    #[non_exhaustive]
    RoutesDiffer {
        /// The task's number in its plan.
        task: u64,
        /// The kernel of the search.
        kernel: Kernel,
    },

    /// A task of the ring made two copies of a tally, and they differ. Any checkpoint holds the other tasks that had
    /// finished.
    #[error(
        "WRONG COUNT in task {task}: two copies of one tally differ, so this machine or this program miscounts; \
         that task is not saved, but other faults may have gone unseen, so verify the files of this machine on \
         another one, with `nqueens verify FILE... --sample all`"
    )]
    #[non_exhaustive]
    CopiesDiffer {
        /// The task's number in its plan.
        task: u64,
    },

    /// A worker panicked. The others were stopped, and any checkpoint holds the tasks that had finished.
    #[error("a worker failed: {message}; this is a fault of the program or of the hardware")]
    #[non_exhaustive]
    Panic {
        /// What the panic said.
        message: String,
    },

    /// The run was stopped through its [`Cancel`](crate::Cancel) handle.
    #[error("cancelled")]
    Cancelled,
}

impl From<Stopped> for Error {
    fn from(Stopped: Stopped) -> Self {
        Self::Cancelled
    }
}

impl From<Unusable> for Error {
    fn from(Unusable(kernel): Unusable) -> Self {
        let usable: Vec<String> = Kernel::usable().iter().map(Kernel::to_string).collect();
        Self::Invalid(format!("this CPU cannot run the {kernel} kernel; choose from {}", usable.join(", ")))
    }
}

/// What is wrong with the file of an [`Error::Checkpoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFault {
    /// The system refused to read it.
    Unreadable(io::ErrorKind),
    /// The system refused to write it.
    Unwritable(io::ErrorKind),
    /// Another process is writing it.
    InUse,
    /// It is some other kind of file.
    Foreign,
    /// It is longer than any checkpoint may be.
    TooLarge,
    /// Its format or its numbering of tasks is that of another release.
    Version,
    /// A line fails its checksum, or makes no sense.
    Damaged,
    /// It belongs to another run.
    OtherRun,
    /// It has another subtotal for some tasks than another line or file has.
    Contradiction,
    /// It holds too little work for what was asked.
    Unfinished,
    /// It was taken away during the run, and could not be put back.
    Replaced,
}

impl FileFault {
    pub(crate) fn at(self, path: &Path, cause: impl Into<String>) -> Error {
        Error::Checkpoint { path: path.to_owned(), cause: cause.into(), fault: self }
    }
}

impl Error {
    /// What came of a `run` and of the `save` that followed it. A fault of the run is never hidden, so the failure of
    /// the save then goes to `warn`.
    pub(crate) fn most_serious(run: Result<()>, save: Result<()>, warn: &dyn Fn(&str)) -> Result<()> {
        match (run, save) {
            (run, Ok(())) => run,
            (Ok(()) | Err(Self::Cancelled | Self::Checkpoint { .. }), save) => save,
            (run, Err(unsaved)) => {
                warn(&unsaved.to_string());
                run
            }
        }
    }

    /// `noun` is what the file is for.
    pub(crate) fn unreadable(path: &Path, noun: &str, cause: io::Error) -> Self {
        FileFault::Unreadable(cause.kind())
            .at(path, format!("cannot read the {noun}: {cause}; check the path and its permissions"))
    }

    pub(crate) fn unwritable(path: &Path, noun: &str, cause: io::Error) -> Self {
        let remedy = format!("{}, then repeat the command", remedy_for_writing(&cause));
        FileFault::Unwritable(cause.kind())
            .at(path, format!("cannot write the {noun}: {cause}; anything saved so far is kept: {remedy}"))
    }
}

pub(crate) fn remedy_for_writing(cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.kind() {
        ResourceBusy | CrossesDevices => {
            "if the file is mounted by itself, as into a container, mount its folder instead"
        }
        PermissionDenied | ReadOnlyFilesystem => "check the owners and the permissions of the file and of its folder",
        StorageFull | QuotaExceeded => "free some space",
        _ => "check the path and its file system",
    }
}

/// "1 task", "2 tasks".
pub(crate) fn tasks(count: u64) -> String {
    crate::plural::plural(count, "task")
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn a_failed_save_hides_no_panic_and_is_told_too() {
        let unsaved = || Err(Error::unwritable(Path::new("run"), "checkpoint", io::ErrorKind::StorageFull.into()));
        let warnings = RefCell::new(Vec::new());
        let warn = |message: &str| warnings.borrow_mut().push(message.to_owned());

        let outcome = Error::most_serious(Err(Error::Cancelled), unsaved(), &warn);
        assert!(matches!(outcome, Err(Error::Checkpoint { .. })) && warnings.borrow().is_empty());

        let outcome = Error::most_serious(Err(Error::Panic { message: String::new() }), unsaved(), &warn);
        assert!(matches!(outcome, Err(Error::Panic { .. })));
        assert!(warnings.borrow()[0].contains("cannot write the checkpoint"));
    }
}
