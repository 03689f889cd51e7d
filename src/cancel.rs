//! Stopping a search from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A handle that stops a run. Clones share one flag, so keep one and give one to the
/// [`Counter`](crate::Counter).
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// A search gave up part-way, so it has no count.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// A handle that is cancelled when the flag is set, as a signal handler can do.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the run return [`Error::Cancelled`](crate::Error::Cancelled) within a fraction of a second.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called on this handle or a clone.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() { Err(Stopped) } else { Ok(()) }
    }
}
