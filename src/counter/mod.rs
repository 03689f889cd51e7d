//! The front door of the library: settings, and what they resolve to.

mod copies;
mod count;
mod estimate;
mod listing;
mod outcome;
mod progress;
mod recipe;
mod resources;
mod verify;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub use estimate::{Advice, Estimate};
use outcome::Checks;
pub use outcome::{Agreement, Check, Count, PlannedChecks};
pub use progress::Progress;
use resources::Resources;
use verify::Audit;
pub use verify::{Difference, LoggedVerification, Verification, VerifyLog};

use crate::{Cancel, Kernel, Method, Shard, Symmetry};

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Settings for counting, estimating, listing and rechecking. Each has a default that suits the machine and the board.
///
/// ```
/// use nqueens::{Board, Cancel, Counter, Method};
///
/// let cancel = Cancel::new();
/// let counter = Counter::new()
///     .threads(2)
///     .method(Method::Dfs)
///     .cancel_with(cancel.clone())
///     .on_progress(|progress| eprintln!("{} of {} tasks", progress.done, progress.total));
/// assert_eq!(counter.count(&Board::new(10)?)?.solutions, 724);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Counter {
    resources: Resources,
    method: Option<Method>,
    split_rows: Option<usize>,
    symmetry: Option<Symmetry>,
    kernel: Option<Kernel>,
    shard: Option<Shard>,
    checkpoint: Option<PathBuf>,
    skip: Vec<PathBuf>,
    audit: Audit,
    checks: Checks,
    timeline: bool,
    seed: Option<u64>,
    cancel: Cancel,
    on_progress: Callback<Progress>,
    on_warning: Callback<str>,
}

impl Counter {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The method. The default is the fastest one for the board.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// The rows that are split into subtrees, 1 to [`MAX_SPLIT_ROWS`](crate::MAX_SPLIT_ROWS). Implies [`Method::Dfs`].
    /// The default is 2, or more for many threads and for large runs with a checkpoint or a shard.
    pub fn split_rows(self, rows: usize) -> Self {
        Self { split_rows: Some(rows), ..self }
    }

    /// The symmetry to use. Implies [`Method::Dfs`]. The default is [`Symmetry::Full`].
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry: Some(symmetry), ..self }
    }

    /// The instruction set. The default is [`Kernel::best`].
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Does only this share of the work.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Saves progress in this file, and resumes from it if it exists. If it is damaged, a copy is kept beside it, and
    /// the tasks that it has lost are counted again.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Leaves out of a [`count`](Self::count) the tasks that these checkpoints hold, and takes their method and split
    /// where those are open. The tasks count among [`Count::resumed_tasks`]. The total of a whole run includes them,
    /// but the subtotal of one shard of several does not, since a saved batch may reach into other shards. A folder
    /// stands for the `*.ckpt` in it, without the count's own [`checkpoint`](Self::checkpoint).
    pub fn skip(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { skip: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Keeps the time of every task in [`Count::timeline`], at 64 bytes a task outside the memory cap.
    pub fn timeline(self, timeline: bool) -> Self {
        Self { timeline, ..self }
    }

    /// Fixes the sample that [`estimate`](Self::estimate) and [`verify`](Self::verify) draw. The default is a new one
    /// each time.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Lets `cancel` stop the run. A checkpoint is saved first.
    pub fn cancel_with(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `callback` many times a second, on the thread that started the run. The workers do not wait for it.
    pub fn on_progress(self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// Calls `callback` with anything that the run gets past but a person should know, such as a torn record.
    pub fn on_warning(self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(callback)), ..self }
    }

    fn sample_seed(&self) -> u64 {
        use std::hash::{BuildHasher, RandomState};
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }

    fn warn(&self, message: &str) {
        if let Some(callback) = &self.on_warning {
            callback(message);
        }
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = f.debug_struct("Counter");
        settings.field("resources", &self.resources).field("method", &self.method).field("kernel", &self.kernel);
        settings.finish_non_exhaustive()
    }
}
