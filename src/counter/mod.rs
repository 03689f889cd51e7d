//! The front door of the library: settings, and what they resolve to.

mod count;
mod estimate;
mod progress;
mod verify;

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

pub use count::Count;
pub use estimate::Estimate;
pub use progress::Progress;
pub use verify::{Difference, Verification};

use crate::plan::{Recipe, Worker};
use crate::{Board, Cancel, Error, Kernel, MAX_SPLIT_ROWS, MAX_THREADS, Method, Result, Shard, Solution, Symmetry};
use crate::{choose, list, machine};

/// The memory of the process apart from its workers.
const BASE_BYTES: u64 = 8 << 20;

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
    threads: usize,
    method: Option<Method>,
    split_rows: Option<usize>,
    symmetry: Option<Symmetry>,
    kernel: Option<Kernel>,
    memory: Option<u64>,
    shard: Option<Shard>,
    checkpoint: Option<PathBuf>,
    unique: bool,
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

    /// The number of workers, up to [`MAX_THREADS`]. The default, 0, takes `RAYON_NUM_THREADS`, else
    /// `SLURM_CPUS_PER_TASK`, else the CPUs that this process may use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The method. The default is the faster one for the board.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// The rows that are split into subtrees, 1 to [`MAX_SPLIT_ROWS`]. Implies [`Method::Dfs`]. The default is 2, or
    /// more for many threads and for large runs with a checkpoint or a shard.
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

    /// A cap on the memory of the run. A tight cap slows the join, and then takes workers away. The default is half of
    /// what the machine or its cgroup has.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Does only this share of the work.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Saves progress in this file, and resumes from it if it exists.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Also counts, or only lists, the solutions that differ by more than a rotation or reflection. The board must be
    /// whole.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Keeps the time of every task in [`Count::timeline`], at 40 bytes a task outside the memory cap.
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

    /// Finds the solutions of `board` in parallel, and gives them to `read` in lexicographic order, some at a time, on
    /// the calling thread. The search stops when `read` breaks. Of the settings, only the threads, `unique` and
    /// cancelling apply.
    pub fn list(&self, board: &Board, read: impl FnMut(&[Solution]) -> ControlFlow<()>) -> Result<()> {
        self.check_unique(board)?;
        list::stream(board, self.unique, self.thread_count()?, &self.cancel, read)
    }

    /// The rows that a new count of `board` would split with these settings, or nothing if it would use the join. A
    /// resumed count keeps its checkpoint's.
    pub fn split_rows_for(&self, board: &Board) -> Result<Option<usize>> {
        Ok(match self.recipe(board)? {
            Recipe::Dfs { rows, .. } => Some(rows.min(board.size())),
            Recipe::Join => None,
        })
    }

    fn thread_count(&self) -> Result<usize> {
        match self.threads {
            0 => machine::default_threads(),
            threads @ ..=MAX_THREADS => Ok(threads),
            threads => Err(Error::Invalid(format!("{threads} threads are too many; choose 1 to {MAX_THREADS}"))),
        }
    }

    fn check_unique(&self, board: &Board) -> Result<()> {
        if self.unique && !board.is_whole() {
            let cause = "unique solutions are only defined for a board with no placed queens or blocked squares";
            return Err(Error::Invalid(format!("{cause}; drop one or the other")));
        }
        Ok(())
    }

    /// The method that the settings ask for or imply.
    fn asked_method(&self) -> Result<Option<Method>> {
        let implies_dfs = self.split_rows.is_some() || self.symmetry.is_some();
        if implies_dfs && self.method == Some(Method::Join) {
            let cause = "split rows and symmetry are settings of the dfs method, and do not apply to the join";
            return Err(Error::Invalid(format!("{cause}; drop them, or choose dfs")));
        }
        if let Some(rows) = self.split_rows.filter(|rows| !(1..=MAX_SPLIT_ROWS).contains(rows)) {
            return Err(Error::Invalid(format!("cannot split {rows} rows; choose 1 to {MAX_SPLIT_ROWS}")));
        }
        Ok(self.method.or(implies_dfs.then_some(Method::Dfs)))
    }

    fn recipe(&self, board: &Board) -> Result<Recipe> {
        if self.asked_method()?.unwrap_or_else(|| choose::faster_method(board)) == Method::Join {
            return Ok(Recipe::Join);
        }
        let symmetry = self.symmetry.unwrap_or_default();
        let rows = match self.split_rows {
            Some(rows) => rows,
            None if self.checkpoint.is_some() || self.shard.is_some() => choose::rows_for_long_run(board),
            None => choose::rows_for_threads(board, symmetry, self.thread_count()?),
        };
        Ok(Recipe::Dfs { rows, symmetry })
    }

    /// A worker for each thread, or as many as the memory cap can hold.
    fn workers(&self, method: Method) -> Result<Vec<Worker>> {
        let ((workers, share), threads) = (self.worker_shares(method)?, self.thread_count()?);
        if workers < threads {
            self.warn(&format!("the memory cap holds only {workers} of {threads} threads; raise it to use them all"));
        }
        Ok((0..workers).map(|_| Worker::new(share)).collect())
    }

    /// The number of workers, and the bytes that each may use.
    fn worker_shares(&self, method: Method) -> Result<(usize, usize)> {
        let (least, threads) = (Worker::least_bytes(method) as u64, self.thread_count()? as u64);
        let cap = self.memory.unwrap_or_else(|| machine::default_memory().max(BASE_BYTES + least));
        let workers = threads.min(cap.saturating_sub(BASE_BYTES) / least);
        if workers == 0 {
            let enough = (BASE_BYTES + least).div_ceil(1 << 20);
            let cause = format!("a memory cap of {cap} bytes is too small for the {method} method");
            return Err(Error::Invalid(format!("{cause}; the least that will do is {enough}MiB")));
        }
        Ok((workers as usize, usize::try_from((cap - BASE_BYTES) / workers).unwrap_or(usize::MAX)))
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
        settings.field("threads", &self.threads).field("method", &self.method).field("kernel", &self.kernel);
        settings.finish_non_exhaustive()
    }
}
