//! Recounting a sample of saved batches by another route.

mod findings;
mod log;
mod logged;
mod route;
mod sample;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub use findings::{Difference, Verification};
pub use logged::{LoggedVerification, VerifyLog};
use sample::Sample;

use crate::Counter;
use crate::cancel::Stopped;
use crate::checkpoint::{Kernels, Record};
use crate::plan::Worker;
use crate::random::{Random, mix};
use crate::runner::{self, Intake, Steps};
use crate::simd::kernel::Backend;
use crate::sums::Sums;
use crate::workers::Tracker;
use crate::{Cancel, Error, FileFault, Kernel, Method, Result, SavedRun, Shard};
use log::{Log, Population};

#[derive(Clone, Debug, Default)]
pub(crate) struct Audit {
    log: Option<PathBuf>,
    time_limit: Option<Duration>,
    cells: Option<usize>,
    share: Option<Shard>,
}

/// A task to count again.
struct Job {
    task: u64,
    method: Method,
    /// How many to count by the second route too, and what draws them.
    cells: (usize, Random),
    backend: Backend,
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

    /// Makes [`verify`](Self::verify) recount only every M-th batch of its sample, so that M machines can share one.
    /// All need the same files, sample size and [seed](Self::seed).
    pub fn verify_shard(mut self, share: Shard) -> Self {
        self.audit.share = Some(share);
        self
    }

    /// Counts `sample` random batches of `saved` again, or all if there are fewer. Unless a kernel is set, each gets
    /// the fastest that had no part in it. If the method is set and is not the run's own, the recount is far slower,
    /// and shares no search with it.
    pub fn verify(&self, saved: &SavedRun, sample: usize) -> Result<Verification> {
        self.verify_by(saved, sample, |worker, Job { task, method, cells, backend }, cancel| {
            worker.audit(&saved.plan, task, method, cells, backend, cancel)
        })
    }

    /// `audit` gives the sums of a task, and the number of its cells on which the two routes differ.
    fn verify_by(
        &self,
        saved: &SavedRun,
        sample: usize,
        audit: impl Fn(&mut Worker, Job, &Cancel) -> Result<(Sums, usize), Stopped> + Sync,
    ) -> Result<Verification> {
        let (started, warn) = (Instant::now(), |message: &str| self.resources.warn(message));
        if sample == 0 {
            return Err(Error::Invalid("a sample of 0 batches checks nothing; choose 1 or more".to_owned()));
        }
        if self.audit.share.is_some() && self.seed.is_none() {
            return Err(Error::Invalid(
                "the shards of a verification must draw one sample; give each the same --seed".to_owned(),
            ));
        }
        let (method, cells) = self.route(saved)?;
        let mut workers = self.resources.workers(method)?;
        self.resources.kernel.map(Kernel::backend).transpose()?;
        if saved.files().iter().all(|file| file.tasks_done() == 0)
            && let Some(file) = saved.files().iter().find(|file| file.header.steps() > 0)
        {
            return Err(FileFault::Unfinished.at(file.path(), "it holds no finished task yet; verify it later"));
        }
        let population = Population::of(saved);
        let (mut sample, mut log, seed) = self.draw(&population, sample, method)?;
        let resumed_batches = sample.finished().count();

        // Any other task than a subtree is searched one queen at a time, with no vectors.
        let is_plain = saved.method() != Method::Dfs && method == Method::Dfs;
        let kernels = Vec::from_iter(sample.batches.iter().map(|batch| self.kernel_other_than(batch.saved.kernels)));
        let left = Vec::from_iter(sample.batches.iter().zip(&kernels).filter(|(batch, _)| !batch.is_finished()));
        if !is_plain {
            let pairs = left.iter().map(|&(batch, &kernel)| (batch.saved.kernels, kernel));
            self.warn_of_kernels(saved.method(), method, &Vec::from_iter(pairs));
        }
        if let Some((log, &(_, &kernel))) = log.as_mut().zip(left.first()) {
            log.begin(if is_plain { Kernel::Scalar } else { kernel });
        }
        let backends: Vec<_> = kernels.iter().map(|kernel| kernel.backend()).collect::<Result<_>>()?;
        let (todo, steps) = (Steps::new(sample.gaps()), sample.steps());
        let shards = Vec::from_iter(sample.batches.iter().map(|batch| batch.file.shard()));
        let wrong_task = OnceLock::new();
        let recount_task = |running: &mut runner::Job<Worker>| -> Result<Sums, Stopped> {
            let (draw, step) = steps.get(todo.get(running.number).1);
            let cancel = running.stop;
            let task = shards[draw].task(saved.tasks(), step);
            let job = Job { task, method, cells: (cells, Random(seed ^ mix(task))), backend: backends[draw] };
            let (sums, differing) = audit(&mut running.worker(), job, cancel)?;
            if differing > 0 {
                // The task stays out of the log, so that a resumed verification meets it again.
                wrong_task.get_or_init(|| (task, kernels[draw]));
                return Err(Stopped);
            }
            Ok(sums)
        };
        let mut tracker = Tracker::new(&self.resources, steps.len() - todo.len(), steps.len(), workers.len());
        let is_late = || self.audit.time_limit.is_some_and(|limit| started.elapsed() >= limit);
        let outcome = self.resources.runner(todo.len())?.run(&mut workers, recount_task, |done| {
            for done in done {
                let (draw, step) = steps.get(todo.get(done.job).1);
                let record = Record { steps: step..step + 1, sums: done.count, kernels: Kernels::of(kernels[draw]) };
                sample.add(draw, record, cells as u64, log.is_some());
                log.iter_mut().for_each(|log| log.charge(done.cpu));
            }
            if let Some(log) = log.as_mut().filter(|log| log.is_due()) {
                log.save(sample.take_unlogged(), &warn)?;
            }
            if let Some(&(task, kernel)) = wrong_task.get() {
                return Err(Error::RoutesDiffer { task, kernel });
            }
            tracker.advance(done.len());
            // Closing the intake would wait for the tasks under way, which may take hours.
            if is_late() { Err(Error::Cancelled) } else { Ok(Intake::Open) }
        });
        if let (Some(log), Ok(()) | Err(Error::Cancelled)) = (&mut log, &outcome) {
            log.close(sample.take_unlogged(), &warn)?;
        }
        match outcome {
            Err(Error::Cancelled) if !self.resources.cancel.is_cancelled() => {}
            Err(error) => {
                sample.differences().iter().for_each(|difference| warn(&difference.to_string()));
                return Err(error);
            }
            Ok(()) => {}
        }

        let used = sample.finished().fold(Kernels::default(), |used, batch| used.union(batch.recounted_with));
        Ok(Verification {
            saved_batches: population.len,
            drawn_batches: sample.batches.len(),
            checked_batches: sample.finished().count(),
            resumed_batches,
            checked_cells: sample.cells,
            seed,
            method,
            kernels: if is_plain { vec![Kernel::Scalar] } else { used.iter().collect() },
            differences: sample.differences(),
            fair_batches: sample.fair_batches(),
        })
    }

    /// The sample with what the log holds of it, the log, and the seed.
    fn draw<'a>(
        &self,
        population: &Population<'a>,
        len: usize,
        method: Method,
    ) -> Result<(Sample<'a>, Option<Log>, u64)> {
        let (seed, share) = (self.sample_seed(), self.audit.share.unwrap_or(Shard::WHOLE));
        let draw = |seed| Sample::new(&sample::draw(population.run, population.len, len, seed), share);
        let Some(path) = &self.audit.log else { return Ok((draw(seed), None, seed)) };
        let warn = |message: &str| self.resources.warn(message);
        let (log, logged) = Log::open(path, population, method, share, (self.seed, seed), &warn)?;
        let mut sample = draw(logged.seed);
        logged.replay(|recounted| sample.resume(recounted), &warn);
        Ok((sample, Some(log), logged.seed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn a_cell_on_which_the_routes_differ_is_a_wrong_count_and_stays_out_of_the_log() {
        let folder = tempfile::tempdir().unwrap();
        let (path, counter) = (folder.path().join("run"), Counter::new().verify_log(folder.path().join("log")));
        Counter::new().method(Method::Colour).checkpoint(&path).count(&Board::new(10).unwrap()).unwrap();
        let saved = SavedRun::open(&[path]).unwrap();
        for _ in 0..2 {
            let outcome = counter.verify_by(&saved, usize::MAX, |worker, job, cancel| {
                let (sums, _) = worker.audit(&saved.plan, job.task, job.method, job.cells, job.backend, cancel)?;
                Ok((sums, usize::from(job.task == 3)))
            });
            let error = outcome.unwrap_err();
            assert!(
                matches!(error, Error::RoutesDiffer { task: 3, .. }) && error.to_string().starts_with("WRONG COUNT")
            );
        }
    }
}
