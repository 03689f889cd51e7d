//! Recounting a sample of saved batches by another route.

mod sample;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use sample::{Batch, Sample};

use super::Counter;
use super::progress::Tracker;
use crate::cancel::Stopped;
use crate::checkpoint::{Kernels, Log};
use crate::error::shown;
use crate::plan::Worker;
use crate::random::{Random, mix};
use crate::runner::{Intake, Steps};
use crate::{Cancel, Error, FileFault, Kernel, Method, Result, SavedRun};

#[derive(Clone, Debug, Default)]
pub(super) struct Audit {
    log: Option<PathBuf>,
    time_limit: Option<Duration>,
    cells: Option<usize>,
}

/// The cells of each task of the colour split that the second route counts, unless the caller says otherwise.
const CELLS: usize = 8;

/// The most cells of one task. Each costs a little for every strip of the task.
const MAX_CELLS: usize = 10_000;

/// What [`Counter::verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The number of batches, whole or partial, in the files. One that several files hold counts once.
    pub saved_batches: usize,
    /// The number in the sample.
    pub drawn_batches: usize,
    /// The number that were counted again: all that were drawn, unless the time ran out.
    pub checked_batches: usize,
    /// How many of those the log already held.
    pub resumed_batches: usize,
    /// The cells of [`Method::Colour`] that this call also counted by plain enumeration. All agreed with the search,
    /// for otherwise the call is an error.
    pub checked_cells: u64,
    /// The seed that draws this sample again.
    pub seed: u64,
    /// The method of the recount.
    pub method: Method,
    /// The kernels of the recount.
    pub kernels: Vec<Kernel>,
    /// The batches whose recount differs. Empty if all is well.
    pub differences: Vec<Difference>,
    /// The draws before the first unfinished one. Later ones that finished are the quick ones, and no fair sample.
    fair_batches: usize,
}

/// A saved subtotal that a recount does not bear out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The file that holds it.
    pub path: PathBuf,
    /// Its tasks, as the file numbers them.
    pub tasks: Range<u64>,
    /// What the file says.
    pub saved: u128,
    /// What the recount found.
    pub recounted: u128,
}

impl Verification {
    /// The fewest wrong batches of which a sample of this size catches one, with a chance of at least `confidence`.
    /// Nothing if the sample is empty.
    pub fn wrong_batches_caught(&self, confidence: f64) -> Option<usize> {
        let (all, drawn, mut missed) = (self.saved_batches, self.fair_batches, 1.0);
        // The chance that each further wrong batch, too, is among those not drawn.
        (1..=all).filter(|_| drawn > 0).find(|&wrong| {
            missed *= (all + 1 - wrong).saturating_sub(drawn) as f64 / (all + 1 - wrong) as f64;
            missed <= 1.0 - confidence
        })
    }
}

impl Counter {
    /// Keeps the recounts of [`verify`](Self::verify) in this file, and resumes from it if it exists. Unless a
    /// [seed](Self::seed) is set, the log's is used. A larger sample goes on from a smaller one.
    pub fn verify_log(mut self, path: impl Into<PathBuf>) -> Self {
        self.audit.log = Some(path.into());
        self
    }

    /// Ends [`verify`](Self::verify) after this long, with the batches that are finished by then.
    pub fn verify_time_limit(mut self, limit: Duration) -> Self {
        self.audit.time_limit = Some(limit);
        self
    }

    /// How many random cells of each task of [`Method::Colour`] that [`verify`](Self::verify) recounts are also counted
    /// by plain enumeration, which shares no search with it. The default is 8, and the most 10,000.
    pub fn verify_cells(mut self, cells: usize) -> Self {
        self.audit.cells = Some(cells);
        self
    }

    /// Counts `sample` random batches of `saved` again, or all if there are fewer. Unless a kernel is set, each gets
    /// the fastest that had no part in it. If the method is set and is not the run's own, the recount is far slower,
    /// and shares no search with it.
    pub fn verify(&self, saved: &SavedRun, sample: usize) -> Result<Verification> {
        let (started, warn) = (Instant::now(), |message: &str| self.warn(message));
        if sample == 0 {
            return Err(Error::Invalid("a sample of 0 batches checks nothing; choose 1 or more".to_owned()));
        }
        let (method, cells) = self.route(saved)?;
        let mut workers = self.workers(method)?;
        self.kernel.map(Kernel::backend).transpose()?;
        if saved.files().iter().all(|file| file.tasks_done() == 0)
            && let Some(file) = saved.files().iter().find(|file| file.header.steps() > 0)
        {
            return Err(FileFault::Unfinished.at(file.path(), "it holds no finished task yet; verify it later"));
        }
        let (mut sample, mut log, seed) = self.draw(saved, sample, method)?;
        let resumed_batches = sample.finished().count();

        let kernels = Vec::from_iter(sample.batches.iter().map(|batch| self.kernel_other_than(batch.saved.kernels)));
        let is_same_route =
            |(batch, &kernel): (&Batch, _)| !batch.is_finished() && batch.saved.kernels.contains(kernel);
        if method == saved.method() && cells == 0 && sample.batches.iter().zip(&kernels).any(is_same_route) {
            warn("some batches are recounted with the kernel that counted them; another method is a better check");
        }
        let backends: Vec<_> = kernels.iter().map(|kernel| kernel.backend()).collect::<Result<_>>()?;
        let (todo, steps) = (Steps::new(sample.gaps()), sample.steps());
        let shards = Vec::from_iter(sample.batches.iter().map(|batch| batch.file.shard()));
        let (wrong_task, mut checked_cells) = (OnceLock::new(), 0);
        let recount_task = |worker: &mut Worker, job: u64, cancel: &Cancel| -> Result<u128, Stopped> {
            let (draw, step) = steps.get(todo.get(job).1);
            let task = shards[draw].task(saved.tasks(), step);
            let sample = (cells, Random(seed ^ mix(task)));
            let (subtotal, differing) = worker.audit(&saved.plan, task, method, sample, backends[draw], cancel)?;
            if differing > 0 {
                // The task stays out of the log, so that a resumed verification meets it again.
                wrong_task.get_or_init(|| (task, kernels[draw]));
                return Err(Stopped);
            }
            Ok(subtotal.solutions)
        };
        let mut tracker = Tracker::new(self, steps.len() - todo.len(), steps.len(), workers.len());
        let is_late = || self.audit.time_limit.is_some_and(|limit| started.elapsed() >= limit);
        let outcome = self.run(&mut workers, todo.len(), recount_task, |done| {
            for done in done {
                let (draw, step) = steps.get(todo.get(done.job).1);
                sample.add(draw, step, done.count, kernels[draw], log.is_some());
            }
            if let Some(log) = log.as_mut().filter(|log| log.is_due()) {
                log.save(sample.take_unlogged(), &warn)?;
            }
            if let Some(&(task, kernel)) = wrong_task.get() {
                return Err(Error::RoutesDiffer { task, kernel });
            }
            checked_cells += (cells * done.len()) as u64;
            tracker.advance(done.len());
            // Closing the intake would wait for the tasks under way, which may take hours.
            if is_late() { Err(Error::Cancelled) } else { Ok(Intake::Open) }
        });
        if let (Some(log), Ok(()) | Err(Error::Cancelled)) = (&mut log, &outcome) {
            log.save(sample.take_unlogged(), &warn)?;
        }
        match outcome {
            Err(Error::Cancelled) if !self.cancel.is_cancelled() => {}
            Err(error) => {
                for Difference { path, tasks, saved, recounted } in sample.differences() {
                    warn(&format!("{}: tasks {tasks:?} differ: saved {saved}, recounted {recounted}", shown(&path)));
                }
                return Err(error);
            }
            Ok(()) => {}
        }

        let used = sample.finished().fold(Kernels::default(), |used, batch| used.union(batch.recounted_with));
        // Any other task than a subtree is searched one queen at a time, with no vectors.
        let is_scalar = saved.method() != Method::Dfs && method == Method::Dfs;
        Ok(Verification {
            saved_batches: sample.population,
            drawn_batches: sample.batches.len(),
            checked_batches: sample.finished().count(),
            resumed_batches,
            checked_cells,
            seed,
            method,
            kernels: if is_scalar { vec![Kernel::Scalar] } else { used.iter().collect() },
            differences: sample.differences(),
            fair_batches: sample.batches.iter().take_while(|batch| batch.is_finished()).count(),
        })
    }

    /// The method of the recount, and the cells of each task that are checked beside it.
    fn route(&self, saved: &SavedRun) -> Result<(Method, usize)> {
        let (own, cells) = (saved.method(), self.audit.cells.unwrap_or(CELLS));
        if cells > MAX_CELLS {
            return Err(Error::Invalid(format!("{cells} cells of each task are too many; choose 0 to {MAX_CELLS}")));
        }
        let mut method = self.asked_method()?.unwrap_or(own);
        if method != own && own != Method::Dfs && method != Method::Dfs {
            self.warn(&format!("{method} cannot count a task of {own}, so the recount is by dfs"));
            method = Method::Dfs;
        }
        Ok((method, if (own, method) == (Method::Colour, Method::Colour) { cells } else { 0 }))
    }

    /// The sample with what the log holds of it, the log, and the seed.
    fn draw<'a>(&self, saved: &'a SavedRun, len: usize, method: Method) -> Result<(Sample<'a>, Option<Log>, u64)> {
        let seed = self.sample_seed();
        let Some(path) = &self.audit.log else { return Ok((Sample::draw(saved, len, seed), None, seed)) };
        let (log, recounts) = Log::open(path, saved, method, (self.seed, seed), &|message| self.warn(message))?;
        let (mut sample, seed) = (Sample::draw(saved, len, log.seed), log.seed);
        match recounts.into_iter().find(|(_, recounted)| !sample.resume(recounted)) {
            Some((line, _)) => Err(Log::damaged(path, line)),
            None => Ok((sample, Some(log), seed)),
        }
    }

    fn kernel_other_than(&self, used: Kernels) -> Kernel {
        let other = || Kernel::usable().into_iter().rfind(|&kernel| !used.contains(kernel));
        self.kernel.or_else(other).unwrap_or_else(Kernel::best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_sample_catches_follows_from_drawing_without_replacement() {
        let caught = |saved_batches, fair_batches| {
            let (drawn_batches, checked_batches, kernels, differences) = (0, 0, Vec::new(), Vec::new());
            let (resumed_batches, seed, method) = (0, 0, Method::Dfs);
            Verification {
                saved_batches,
                drawn_batches,
                checked_batches,
                resumed_batches,
                checked_cells: 0,
                seed,
                method,
                kernels,
                differences,
                fair_batches,
            }
            .wrong_batches_caught(0.95)
        };
        // Of 10, a sample of 5 misses three wrong ones in 21 of 252 cases, and four in 6.
        assert_eq!([caught(10, 5), caught(10, 10), caught(10, 1), caught(10, 0)], [Some(4), Some(1), Some(10), None]);
        // The rule of three.
        assert!((9900..10_000).contains(&caught(1_000_000, 300).unwrap()));
    }
}
