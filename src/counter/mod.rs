//! The front door of the library: `Counter` holds the settings, and hands each call to the room that does the work.

mod checks;
mod copies;
mod count;
mod listing;
mod prepare;
mod verify;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::checkpoint::Paths;
use crate::checks::Checks;
use crate::estimate::{Estimate, Estimator};
use crate::plan::{Plan, Recipe, Request};
use crate::workers::Resources;
use crate::{Board, Cancel, Error, Kernel, Method, Pinning, Progress, Result, Shard, Symmetry};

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
    request: Request,
    shard: Option<Shard>,
    paths: Paths,
    verify: crate::verify::Settings,
    checks: Checks,
    timeline: bool,
    seed: Option<u64>,
}

impl Counter {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of workers, up to [`MAX_THREADS`](crate::MAX_THREADS). The default, 0, takes
    /// `RAYON_NUM_THREADS`, else `SLURM_CPUS_PER_TASK`, else the CPUs that this process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// A cap on the memory of the run. A tight cap slows every method but [`Method::Dfs`], and then takes workers away.
    /// The default is half of what the machine, its cgroup and `ulimit` allow.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.resources.memory = Some(bytes);
        self
    }

    /// Keeps each worker of a count, an estimate or a recheck on a CPU of its own. That needs Linux, and no more
    /// threads than this process has CPUs. The default leaves the workers to the system.
    pub fn pin(mut self, pinning: Pinning) -> Self {
        self.resources.pinning = Some(pinning);
        self
    }

    /// The method. The default is the one that is expected to be fastest for the board.
    pub fn method(mut self, method: Method) -> Self {
        self.request.method = Some(method);
        self
    }

    /// The rows that are split into subtrees, 1 to [`MAX_SPLIT_ROWS`](crate::MAX_SPLIT_ROWS). Implies [`Method::Dfs`].
    /// The default is 2, or more for many threads and for large runs with a checkpoint or a shard.
    pub fn split_rows(mut self, rows: usize) -> Self {
        self.request.split_rows = Some(rows);
        self
    }

    /// The symmetry to use. Implies [`Method::Dfs`]. The default is [`Symmetry::Full`].
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.request.symmetry = Some(symmetry);
        self
    }

    /// The instruction set. The default is [`Kernel::best`].
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.resources.kernel = Some(kernel);
        self
    }

    /// Does only this share of the work.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self.request.is_long_run = true;
        self
    }

    /// Saves progress in this file, and resumes from it if it exists. If it is damaged, a copy is kept beside it, and
    /// the tasks that it has lost are counted again. One of an older format is upgraded before work is added to it.
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.checkpoint = Some(path.into());
        self.request.is_long_run = true;
        self
    }

    /// Leaves out of a [`count`](Self::count) the tasks that these checkpoints hold, and takes their method and split
    /// where those are open. The tasks count among [`resumed_tasks`](crate::Count::resumed_tasks). The total of a whole
    /// run includes them, but the subtotal of one shard of several does not, since a saved batch may reach into other
    /// shards. A folder stands for the `*.ckpt` in it, without the count's own [`checkpoint`](Self::checkpoint).
    pub fn skip(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.paths.skip = paths.into_iter().map(Into::into).collect();
        self.request.is_long_run |= !self.paths.skip.is_empty();
        self
    }

    /// Also counts, or only lists, the solutions that differ by more than a rotation or reflection. The board must be
    /// whole.
    pub fn unique(mut self, unique: bool) -> Self {
        self.checks.unique = unique;
        self
    }

    /// Whether to search for the solutions that a half turn leaves unchanged, for
    /// [`Check::HalfTurn`](crate::Check::HalfTurn). The default is to search where their number is not published and
    /// the search is a small share of the run. [`unique`](Self::unique) always searches.
    pub fn half_turn_check(mut self, search: bool) -> Self {
        self.checks.half_turn = Some(search);
        self
    }

    /// Keeps the time of every task in [`Count::timeline`](crate::Count::timeline), at 64 bytes a task outside the
    /// memory cap.
    pub fn timeline(self, timeline: bool) -> Self {
        Self { timeline, ..self }
    }

    /// Fixes the sample that [`estimate`](Self::estimate) and [`verify`](Self::verify) draw. The default is a new one
    /// each time.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Lets `cancel` stop the run. A checkpoint is saved first.
    pub fn cancel_with(mut self, cancel: Cancel) -> Self {
        self.resources.cancel = cancel;
        self
    }

    /// Calls `callback` many times a second, on the thread that started the run. The workers wait for it only
    /// once thousands of finished tasks have piled up.
    pub fn on_progress(mut self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.resources.on_progress = Some(Arc::new(callback));
        self
    }

    /// Calls `callback` with anything that the run gets past but a person should know, such as a torn record.
    pub fn on_warning(mut self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.resources.on_warning = Some(Arc::new(callback));
        self
    }

    /// Runs random tasks of `board` for about `budget`, and scales up how long they took. On a large board it runs a
    /// few tasks however long they take, with a warning. The count comes from those tasks, or from random descents of
    /// the search tree where these say more. No checkpoint is read or written.
    pub fn estimate(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        let estimate = self.estimate_until_cancelled(board, budget)?;
        if estimate.interrupted { Err(Error::Cancelled) } else { Ok(estimate) }
    }

    /// As [`estimate`](Self::estimate), but if it is cancelled, it predicts from the tasks that had finished, and sets
    /// [`Estimate::interrupted`]. It gives [`Error::Cancelled`] only if none had.
    pub fn estimate_until_cancelled(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Estimator { board, resources: &self.resources, request: self.request, shard, seed: self.sample_seed(), budget }
            .run()
    }

    /// The number of threads that these settings come to. It is at most 128 for each CPU, however many were asked for.
    /// A tight [`memory`](Self::memory) cap may still take some away.
    pub fn thread_count(&self) -> Result<usize> {
        self.resources.thread_count()
    }

    /// The CPU of each worker, as the system numbers them, or nothing without [`pin`](Self::pin).
    pub fn pinned_cpus(&self) -> Result<Option<Vec<usize>>> {
        self.resources.pinned_cpus()
    }

    /// The rows that a new count of `board` would split with these settings, or nothing if it would not use
    /// [`Method::Dfs`]. A resumed count keeps its checkpoint's.
    pub fn split_rows_for(&self, board: &Board) -> Result<Option<usize>> {
        Ok(match self.request.recipe(board, self.resources.thread_count()?)? {
            Recipe::Dfs { rows, .. } => Some(rows.min(board.size())),
            _ => None,
        })
    }

    /// The plan of a new count of `board`.
    fn plan(&self, board: &Board) -> Result<Plan> {
        self.resources.plan(self.request, board)
    }

    fn sample_seed(&self) -> u64 {
        use std::hash::{BuildHasher, RandomState};
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings = f.debug_struct("Counter");
        settings.field("threads", &self.resources.threads).field("memory", &self.resources.memory);
        settings.field("kernel", &self.resources.kernel).field("request", &self.request);
        settings.finish_non_exhaustive()
    }
}
