//! Recounting a sample of saved batches by another route.
//!
//! `route` picks the method and the kernels, `sample` draws the batches, and `log` keeps the recounts, so that a
//! verification can be resumed. `logged` reads such logs later, for a report. Both find the `recounts` of a `batch` by
//! its tasks alone.

mod batch;
mod cost;
mod findings;
mod log;
mod logged;
mod recounts;
mod route;
mod sample;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use batch::Batch;
pub use findings::{Difference, Verification};
use log::Log;
pub(crate) use logged::compare_with_logs;
pub use logged::{LoggedVerification, VerifyLog};
use route::Route;
use sample::{Population, Sample};

use crate::checkpoint::{Kernels, Record, SavedRun};
use crate::plan::Worker;
use crate::random::{Random, mix};
use crate::runner::{self, Intake, Steps};
use crate::simd::kernel::Backend;
use crate::sums::Sums;
use crate::workers::{Resources, Tracker};
use crate::{Cancel, Error, FileFault, Kernel, Method, Result, Shard};

/// The settings that only a verification has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) log: Option<PathBuf>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) cells: Option<usize>,
    pub(crate) share: Option<Shard>,
}

pub(crate) struct Verifier<'a> {
    pub(crate) saved: &'a SavedRun,
    pub(crate) settings: &'a Settings,
    pub(crate) resources: &'a Resources,
    /// The method and the seed that the caller asked for.
    pub(crate) method: Option<Method>,
    pub(crate) seed: Option<u64>,
    /// The seed if neither the caller nor a log has one.
    pub(crate) default_seed: u64,
}

/// A task to count again.
struct Job {
    task: u64,
    method: Method,
    /// How many to count by the second route too, and what draws them.
    cells: (usize, Random),
    backend: Backend,
}

/// Gives the sums of a task, and the number of its cells on which the two routes differ.
type Audit<'a> = &'a (dyn Fn(&mut Worker, Job, &Cancel) -> Result<(Sums, usize)> + Sync);

/// A verification under way.
struct Session<'a> {
    started: Instant,
    route: Route,
    seed: u64,
    sample: Sample<'a>,
    log: Option<Log>,
}

impl<'a> Verifier<'a> {
    /// Recounts `batches` random batches, or all if there are fewer.
    pub(crate) fn run(&self, batches: usize) -> Result<Verification> {
        self.run_by(batches, &|worker, job, cancel| self.audit(worker, job, cancel))
    }

    fn audit(&self, worker: &mut Worker, job: Job, cancel: &Cancel) -> Result<(Sums, usize)> {
        worker.audit(&self.saved.plan, job.task, job.method, job.cells, job.backend, cancel)
    }

    fn run_by(&self, batches: usize, audit: Audit) -> Result<Verification> {
        self.check_request(batches)?;
        let route = self.route()?;
        let mut workers = self.resources.workers(route.method, self.saved.board().size())?;
        let population = Population::of(self.saved);
        let mut session = self.open(&population, batches, route)?;
        let resumed_batches = session.sample.finished().count();

        let outcome = self.recount(&mut session, &mut workers, audit);
        let sample = session.sample;
        if let Err(error) = outcome {
            sample.differences().iter().for_each(|difference| self.resources.warn(&difference.to_string()));
            return Err(error);
        }
        let used = sample.finished().fold(Kernels::default(), |used, batch| used.union(batch.recounted_with));
        Ok(Verification {
            saved_batches: population.len,
            drawn_batches: sample.batches.len(),
            checked_batches: sample.finished().count(),
            resumed_batches,
            checked_cells: sample.cells(),
            seed: session.seed,
            method: route.method,
            kernels: if route.is_plain { vec![Kernel::Scalar] } else { used.iter().collect() },
            differences: sample.differences(),
            fair_batches: sample.fair_batches(),
        })
    }

    fn check_request(&self, batches: usize) -> Result<()> {
        if batches == 0 {
            return Err(Error::Invalid("a sample of 0 batches checks nothing; choose 1 or more".to_owned()));
        }
        if self.settings.share.is_some() && self.seed.is_none() {
            let refusal = "the shards of a verification must draw one sample; give each the same --seed";
            return Err(Error::Invalid(refusal.to_owned()));
        }
        self.resources.backend()?;
        let files = self.saved.files();
        if files.iter().all(|file| file.tasks_done() == 0)
            && let Some(file) = files.iter().find(|file| file.header.steps() > 0)
        {
            return Err(FileFault::Unfinished.at(file.path(), "it holds no finished task yet; verify it later"));
        }
        Ok(())
    }

    /// Draws the sample, and fills in what the log holds of it.
    fn open(&self, population: &Population<'a>, batches: usize, route: Route) -> Result<Session<'a>> {
        let started = Instant::now();
        let warn = |message: &str| self.resources.warn(message);
        let share = self.settings.share.unwrap_or(Shard::WHOLE);
        let draw = |seed| Sample::new(population.run, population.draws(batches, seed, share));
        let Some(path) = &self.settings.log else {
            let seed = self.seed.unwrap_or(self.default_seed);
            return Ok(Session { started, route, seed, sample: draw(seed), log: None });
        };
        let mut log = Log::open(path, self.saved, route.method, share, (self.seed, self.default_seed), &warn)?;
        let seed = log.found.seed;
        let mut sample = draw(seed);
        sample.resume(&log.found.recounts);
        log.note_sample(population, sample.batches.len(), &warn)?;
        Ok(Session { started, route, seed, sample, log: Some(log) })
    }

    /// Counts the tasks of the sample that are left, until they are done or the time is up.
    fn recount(&self, session: &mut Session, workers: &mut [Worker], audit: Audit) -> Result<()> {
        let &mut Session { started, route, seed, ref mut sample, ref mut log } = session;
        let warn = |message: &str| self.resources.warn(message);
        let steps = sample.steps();
        let todo = Steps::new(sample.gaps());
        if let Some(forecast) = cost::forecast(self.saved, route, todo.len(), workers.len()) {
            warn(&forecast);
        }
        let kernels = self.kernels(route, &sample.batches);
        let backends: Vec<_> = kernels.iter().map(|kernel| kernel.backend()).collect::<Result<_, _>>()?;
        let first_left = sample.batches.iter().position(|batch| !batch.is_finished());
        if let Some((log, draw)) = log.as_mut().zip(first_left) {
            log.begin(kernels[draw], &warn)?;
        }

        let shards = Vec::from_iter(sample.batches.iter().map(|batch| batch.file.shard()));
        let recount_task = |running: &mut runner::Job<Worker>| -> Result<Sums> {
            let (draw, step) = steps.get(todo.get(running.number).1);
            let cancel = running.stop;
            let task = shards[draw].task(self.saved.tasks(), step);
            let cells = (route.cells, Random(seed ^ mix(task)));
            let job = Job { task, method: route.method, cells, backend: backends[draw] };
            let (sums, differing) = audit(&mut running.worker(), job, cancel)?;
            if differing > 0 {
                // The task stays out of the log, so that a resumed verification meets it again.
                return Err(Error::RoutesDiffer { task, kernel: kernels[draw] });
            }
            Ok(sums)
        };
        let mut tracker = Tracker::new(self.resources, steps.len() - todo.len(), steps.len(), workers.len());
        let is_late = || self.settings.time_limit.is_some_and(|limit| started.elapsed() >= limit);
        let outcome = self.resources.runner(todo.len())?.run(workers, recount_task, |done| {
            for done in done {
                let (draw, step) = steps.get(todo.get(done.job).1);
                let record = Record { steps: step..step + 1, sums: done.count, kernels: Kernels::of(kernels[draw]) };
                sample.add(draw, record, route.cells as u64, log.is_some());
                log.iter_mut().for_each(|log| log.charge(done.cpu));
            }
            if let Some(log) = log.as_mut().filter(|log| log.is_due()) {
                log.save(&sample.take_unlogged(), &warn)?;
            }
            tracker.advance(done.len());
            // Closing the intake would wait for the tasks under way, which may take hours.
            if is_late() { Err(Error::Cancelled) } else { Ok(Intake::Open) }
        });

        // Whatever stopped the run, what it finished is good. A log that has failed saves no more.
        let has_log_failed = matches!(outcome, Err(Error::Checkpoint { .. }));
        let differed = Vec::from_iter(sample.batches.iter().filter_map(Batch::differed));
        let closed = match log {
            Some(log) if !has_log_failed => log.close(&sample.take_unlogged(), &differed, &warn),
            _ => Ok(()),
        };
        match outcome {
            Err(Error::Cancelled) if !self.resources.cancel.is_cancelled() => closed,
            outcome => Error::most_serious(outcome, closed, &warn),
        }
    }
}

#[cfg(test)]
mod tests;
