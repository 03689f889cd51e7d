//! The threads and the memory of a run.

use std::collections::BTreeSet;
use std::ops::Add;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Counter;
use crate::cancel::{Cancel, Stopped};
use crate::error::tasks;
use crate::methods::colour::Blocks;
use crate::plan::{Plan, Worker};
use crate::runner::{self, Done, Intake, Jobs, Sharing, lock};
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

    /// [`runner::run`] with these settings.
    pub(super) fn run<W: Send, T: Send>(
        &self,
        workers: &mut [W],
        jobs: u64,
        count: impl Fn(&mut W, u64, &Cancel) -> Result<T, Stopped> + Sync,
        observe: impl FnMut(&[Done<T>]) -> Result<Intake>,
    ) -> Result<()> {
        runner::run_on(&self.pinned_cpus()?.unwrap_or_default(), workers, jobs, &self.cancel, count, observe)
    }

    /// Counts `len` jobs, each the `task` of `plan` that it stands for, on `workers` that help each other.
    pub(super) fn run_tasks(
        &self,
        workers: &mut [Worker],
        (plan, backend): (&Plan, Backend),
        len: u64,
        task: impl Fn(u64) -> u64 + Sync,
        observe: impl FnMut(&[Done<Sums>]) -> Result<Intake>,
    ) -> Result<()> {
        let sharing = matches!(plan, Plan::Colour(_)).then_some(Sharing { left: Blocks::left, add: Sums::add });
        // The job and the time of each turn that was cut off.
        let cut_off = Mutex::new(Vec::new());
        let count = |worker: &mut Worker, job: u64, blocks: &Blocks, cancel: &Cancel| {
            let begun = Instant::now();
            let share = worker.count_share(plan, task(job), blocks, backend, cancel);
            share.inspect_err(|_| lock(&cut_off).push((job, begun.elapsed())))
        };
        let cpus = self.pinned_cpus()?.unwrap_or_default();
        let outcome = runner::run_shared(&cpus, workers, Jobs { len, sharing }, &self.cancel, count, observe);
        let (jobs, times): (BTreeSet<u64>, Vec<Duration>) = lock(&cut_off).drain(..).unzip();
        if self.checkpoint.is_some() && !jobs.is_empty() && matches!(outcome, Err(Error::Cancelled)) {
            let (tasks, seconds) = (tasks(jobs.len() as u64), times.iter().sum::<Duration>().as_secs_f64());
            self.warn(&format!("dropped {seconds:.1} s of work on {tasks} under way; only a finished task is saved"));
        }
        outcome
    }
}
