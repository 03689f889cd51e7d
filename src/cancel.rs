//! Stopping a search from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// A handle that stops a run. Clones share one flag, so keep one and give one to the
/// [`Counter`](crate::Counter).
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    runs: Arc<AtomicUsize>,
}

/// A run that heeds a [`Cancel`], from its first task until it has saved its work.
pub(crate) struct UnderWay<'a>(&'a Cancel);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.runs.fetch_sub(1, Relaxed);
    }
}

/// A search gave up part-way, so it has no count.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// A handle that is cancelled when the flag is set, as a signal handler can do.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, runs: Arc::default() }
    }
}

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the run return [`Error::Cancelled`](crate::Error::Cancelled) within a fraction of a second.
    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called on this handle or a clone.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Relaxed)
    }

    /// Whether a count, an estimate or a recheck is at work with this handle, so that a process which ended now would
    /// cut off its last save. A signal handler may ask.
    pub fn is_under_way(&self) -> bool {
        self.runs.load(Relaxed) > 0
    }

    pub(crate) fn begin(&self) -> UnderWay<'_> {
        self.runs.fetch_add(1, Relaxed);
        UnderWay(self)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() { Err(Stopped) } else { Ok(()) }
    }
}
