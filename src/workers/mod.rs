//! The threads and the memory of a run.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::Counter;
use crate::error::tasks;
use crate::plan::{Bundles, Plan, Worker};
use crate::runner::{Done, Intake, Job, Runner, lock};
use crate::simd::kernel::Backend;
use crate::sums::Sums;
use crate::{Error, MAX_THREADS, Method, Pinning, Result, machine};

/// The memory of the process apart from its workers.
pub(super) const BASE_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Resources {
    threads: usize,
    memory: Option<u64>,
    pinning: Option<Pinning>,
}

impl Counter {
    /// The number of workers, up to [`MAX_THREADS`]. The default, 0, takes `RAYON_NUM_THREADS`, else
    /// `SLURM_CPUS_PER_TASK`, else the CPUs that this process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// A cap on the memory of the run. A tight cap slows the join and the colour split, and then takes workers away.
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

    /// The CPU of each worker, as the system numbers them, or nothing without [`pin`](Self::pin).
    pub fn pinned_cpus(&self) -> Result<Option<Vec<usize>>> {
        self.resources.pinning.map(|pinning| pinning.place(self.thread_count()?)).transpose()
    }

    pub(super) fn thread_count(&self) -> Result<usize> {
        match self.resources.threads {
            0 => machine::default_threads(),
            threads @ ..=MAX_THREADS => Ok(threads),
            threads => Err(Error::Invalid(format!("{threads} threads are too many; choose 1 to {MAX_THREADS}"))),
        }
    }

    /// A worker for each thread, or as many as the memory cap can hold.
    pub(super) fn workers(&self, method: Method) -> Result<Vec<Worker>> {
        let ((workers, share), threads) = (self.worker_shares(method)?, self.thread_count()?);
        if workers < threads {
            self.warn(&format!("the memory cap holds only {workers} of {threads} threads; raise it to use them all"));
        }
        Ok((0..workers).map(|_| Worker::new(share)).collect())
    }

    /// The number of workers, and the bytes that each may use.
    pub(super) fn worker_shares(&self, method: Method) -> Result<(usize, usize)> {
        // Threads that cannot be pinned are refused here too, before a run has made any file.
        self.pinned_cpus()?;
        let (least, threads) = (method.least_bytes() as u64, self.thread_count()? as u64);
        let cap = self.resources.memory.unwrap_or_else(|| machine::default_memory().max(BASE_BYTES + least));
        let workers = threads.min(cap.saturating_sub(BASE_BYTES) / least);
        if workers == 0 {
            let enough = (BASE_BYTES + least).div_ceil(1 << 20);
            let cause = format!("a memory cap of {cap} bytes is too small for the {method} method");
            return Err(Error::Invalid(format!("{cause}; the least that will do is {enough}MiB")));
        }
        Ok((workers as usize, usize::try_from((cap - BASE_BYTES) / workers).unwrap_or(usize::MAX)))
    }

    /// A runner for `jobs` with these settings.
    pub(super) fn runner(&self, jobs: u64) -> Result<Runner<'_>> {
        Ok(Runner { cpus: self.pinned_cpus()?.unwrap_or_default(), ..Runner::new(jobs, &self.cancel) })
    }

    /// How the tasks of `plan` are dealt out with these settings.
    pub(super) fn bundles(&self, plan: &Plan) -> Bundles {
        let is_in_one_go = self.checkpoint.is_none() && self.shard.is_none() && self.skip.is_empty();
        if is_in_one_go { Bundles::fastest(plan) } else { Bundles::of_single_tasks(plan) }
    }

    /// Counts `jobs`, each the `bundle` of tasks of `plan` that it stands for, on `workers` that help each other.
    pub(super) fn run_tasks(
        &self,
        workers: &mut [Worker],
        (plan, backend): (&Plan, Backend),
        jobs: u64,
        bundle: impl Fn(u64) -> Range<u64> + Sync,
        observe: impl FnMut(&[Done<Sums>]) -> Result<Intake>,
    ) -> Result<()> {
        // The CPU time of each job that was cut off.
        let cut_off = Mutex::new(Vec::new());
        let count = |job: &mut Job<Worker>| {
            Worker::share_bundle(job, plan, bundle(job.number), backend).inspect_err(|_| lock(&cut_off).push(job.cpu()))
        };
        let runner = Runner { threads_per_job: plan.recipe().method().threads_per_task(), ..self.runner(jobs)? };
        let outcome = runner.run(workers, count, observe);
        let cut_off = lock(&cut_off);
        if self.checkpoint.is_some() && !cut_off.is_empty() && matches!(outcome, Err(Error::Cancelled)) {
            let tasks = tasks(cut_off.len() as u64);
            let seconds = cut_off.iter().sum::<Duration>().as_secs_f64();
            self.warn(&format!("dropped {seconds:.1} s of work on {tasks} under way; only a finished task is saved"));
        }
        outcome
    }
}
