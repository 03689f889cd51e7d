//! What a run may use and whom it tells: threads, memory and a kernel, and the caller's wish to stop, to see progress
//! and to hear warnings. Counting, estimating, verifying and checking all get their workers here.

mod progress;

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use progress::Progress;
pub(crate) use progress::Tracker;

use crate::error::tasks;
use crate::plan::{Plan, Recipe, Request, Worker};
use crate::runner::{Done, Intake, Job, Runner, lock};
use crate::simd::kernel::Backend;
use crate::sums::Sums;
use crate::{Board, Cancel, Error, Kernel, MAX_THREADS, Method, Pinning, Result, machine};

/// The memory of the process apart from its workers.
pub(crate) const BASE_BYTES: u64 = 8 << 20;

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Where a setting is absent, or is 0 threads, the machine decides.
#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub(crate) threads: usize,
    pub(crate) memory: Option<u64>,
    pub(crate) pinning: Option<Pinning>,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) cancel: Cancel,
    pub(crate) on_progress: Callback<Progress>,
    pub(crate) on_warning: Callback<str>,
}

impl Resources {
    pub(crate) fn warn(&self, message: &str) {
        if let Some(callback) = &self.on_warning {
            callback(message);
        }
    }

    /// The kernel to count with, and its fastest build on this CPU.
    pub(crate) fn backend(&self) -> Result<(Kernel, Backend)> {
        let kernel = self.kernel.unwrap_or_else(Kernel::best);
        Ok((kernel, kernel.backend()?))
    }

    /// The CPU of each worker, as the system numbers them, or nothing if they are not pinned.
    pub(crate) fn pinned_cpus(&self) -> Result<Option<Vec<usize>>> {
        self.pinning.map(|pinning| pinning.place(self.asked_threads()?)).transpose()
    }

    fn asked_threads(&self) -> Result<usize> {
        match self.threads {
            0 => machine::default_threads(),
            threads @ ..=MAX_THREADS => Ok(threads),
            threads => Err(Error::Invalid(format!("{threads} threads are too many; choose 1 to {MAX_THREADS}"))),
        }
    }

    /// The threads that start, are reported and share the memory.
    pub(crate) fn thread_count(&self) -> Result<usize> {
        self.asked_threads().map(machine::startable_threads)
    }

    /// The plan of a new count. Where the memory cannot hold the ring on every thread, a count that is free to choose
    /// takes the colour split, which needs less.
    pub(crate) fn plan(&self, request: Request, board: &Board) -> Result<Plan> {
        let threads = self.thread_count()?;
        let plan = request.plan(board, threads)?;
        let method = plan.recipe().method();
        let fits = || self.worker_shares(method, board.size()).is_ok_and(|(workers, _)| workers == threads);
        let is_free = request.method.is_none() && !request.is_long_run;
        Ok(if method == Method::Ring && is_free && !fits() { Plan::new(board, Recipe::Colour) } else { plan })
    }

    /// A worker for each thread on a board of `size`, or as many as the memory cap can hold.
    pub(crate) fn workers(&self, method: Method, size: usize) -> Result<Vec<Worker>> {
        let (workers, share) = self.worker_shares(method, size)?;
        let threads = self.thread_count()?;
        if threads < self.asked_threads()? {
            self.warn(&format!(
                "only {threads} threads are started, which is {} for each CPU",
                machine::THREADS_PER_CPU
            ));
        }
        if workers < threads {
            self.warn(&format!("the memory cap holds only {workers} of {threads} threads; raise it to use them all"));
        }
        Ok((0..workers).map(|_| Worker::new(share)).collect())
    }

    /// The number of workers, and the bytes that each may use.
    pub(crate) fn worker_shares(&self, method: Method, size: usize) -> Result<(usize, usize)> {
        // Threads that cannot be pinned are refused here too, before a run has made any file.
        self.pinned_cpus()?;
        let least = method.least_bytes(size) as u64;
        let threads = self.thread_count()? as u64;
        let cap = self.memory.unwrap_or_else(|| machine::default_memory().max(BASE_BYTES + least));
        let workers = threads.min(cap.saturating_sub(BASE_BYTES) / least);
        if workers == 0 {
            let enough = (BASE_BYTES + least).div_ceil(1 << 20);
            let cause = format!("a memory cap of {cap} bytes is too small for the {method} method");
            let needs_less = if method == Method::Ring && least > Method::Colour.least_bytes(size) as u64 {
                ", and the colour method needs less"
            } else {
                ""
            };
            return Err(Error::Invalid(format!("{cause}; the least that will do is {enough}MiB{needs_less}")));
        }
        Ok((workers as usize, usize::try_from((cap - BASE_BYTES) / workers).unwrap_or(usize::MAX)))
    }

    /// A runner for `jobs` with these settings.
    pub(crate) fn runner(&self, jobs: u64) -> Result<Runner<'_>> {
        Ok(Runner { cpus: self.pinned_cpus()?.unwrap_or_default(), ..Runner::new(jobs, &self.cancel) })
    }

    /// Counts `jobs`, each the `bundle` of tasks of `plan` that it stands for, on `workers` that help each other. If
    /// the run `is_saved`, a stop brings a warning about the work that is lost all the same.
    pub(crate) fn run_tasks(
        &self,
        workers: &mut [Worker],
        (plan, backend): (&Plan, Backend),
        jobs: u64,
        is_saved: bool,
        bundle: impl Fn(u64) -> Range<u64> + Sync,
        observe: impl FnMut(&[Done<Sums>]) -> Result<Intake>,
    ) -> Result<()> {
        // The CPU time of each job that was cut off.
        let cut_off = Mutex::new(Vec::new());
        let count = |job: &mut Job<Worker>| {
            let sums = Worker::share_bundle(job, plan, bundle(job.number), backend);
            if sums.is_err() {
                let cpu = job.cpu();
                lock(&cut_off).push(cpu);
            }
            sums
        };
        let runner = Runner { threads_per_job: plan.recipe().method().threads_per_task(), ..self.runner(jobs)? };
        let outcome = runner.run(workers, count, observe);
        let cut_off = lock(&cut_off);
        if is_saved && !cut_off.is_empty() && matches!(outcome, Err(Error::Cancelled)) {
            let tasks = tasks(cut_off.len() as u64);
            let seconds = cut_off.iter().sum::<Duration>().as_secs_f64();
            self.warn(&format!("dropped {seconds:.1} s of work on {tasks} under way; only a finished task is saved"));
        }
        outcome
    }
}
