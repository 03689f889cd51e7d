//! Running numbered jobs on the threads of one rayon pool. The runner knows nothing of queens.
//!
//! Each thread takes the next number from one atomic counter, so uneven jobs even out. It leaves its results in a
//! queue, which the calling thread empties many times a second without waiting for any worker. Progress, checkpoints
//! and timing all work from those results. A worker waits only if the queue is full, which bounds the memory, and gives
//! the calling thread its turn on a crowded CPU. A thread that finds no job left to start steals pieces of those under
//! way (`job`).

mod job;
mod order;
mod pool;
mod shard;
mod steps;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub use job::TaskTime;
use job::{Crew, this_thread};
pub(crate) use job::{Done, Job};
pub(crate) use order::Order;
pub(crate) use pool::pool;
pub use shard::Shard;
pub(crate) use steps::Steps;

use crate::cancel::Cancel;
use crate::{Error, Result, machine};

/// The time between two looks at the queue and at the caller's wish to cancel.
const TICK: Duration = Duration::from_millis(40);

/// The queue holds this many results, and so many more for each thread. That is enough for tasks of some microseconds
/// to go on through a save.
const QUEUE: usize = 2048;
const QUEUE_PER_THREAD: usize = 128;

/// Whether workers should go on taking jobs. Those under way finish in either case.
#[derive(PartialEq, Eq)]
pub(crate) enum Intake {
    Open,
    Closed,
}

/// The jobs `0..jobs`, and how to run them.
pub(crate) struct Runner<'a> {
    pub(crate) jobs: u64,
    /// No more threads are started than this many for each job.
    pub(crate) threads_per_job: usize,
    /// Worker `i` is pinned to `cpus[i]`, if there is one.
    pub(crate) cpus: Vec<usize>,
    pub(crate) cancel: &'a Cancel,
}

impl<'a> Runner<'a> {
    /// For jobs that come in one piece, on threads that are not pinned.
    pub(crate) fn new(jobs: u64, cancel: &'a Cancel) -> Self {
        Self { jobs, threads_per_job: 1, cpus: Vec::new(), cancel }
    }

    /// Counts the jobs with a thread for each of `workers`. `observe` is called at every tick, and sees each finished
    /// job once, also when the run is cancelled or a job fails. A job that fails stops the others, and fails the run.
    pub(crate) fn run<W: Send, T: Send>(
        &self,
        workers: &mut [W],
        count: impl Fn(&mut Job<W>) -> Result<T> + Sync,
        mut observe: impl FnMut(&[Done<T>]) -> Result<Intake>,
    ) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let useful_threads = usize::try_from(self.jobs).unwrap_or(usize::MAX).saturating_mul(self.threads_per_job);
        let workers = Vec::from_iter(workers.iter_mut().take(useful_threads).map(Mutex::new));
        let threads = workers.len();
        if threads == 0 {
            return Ok(());
        }
        let crew = Crew { workers, started: Instant::now(), stop: Cancel::new() };
        let next = AtomicU64::new(0);
        let take_jobs = |outbox: &Outbox<Done<T>>| -> Result<()> {
            if let Some(&cpu) = self.cpus.get(this_thread()) {
                machine::pin_this_thread(cpu)?;
            }
            while let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < self.jobs) {
                crew.stop.check()?;
                let mut job = Job::begin(number, &crew);
                let count = count(&mut job)?;
                outbox.post(job.end(count));
            }
            Ok(())
        };
        let failure = OnceLock::new();
        let work = |outbox: &Outbox<Done<T>>| {
            match catch_unwind(AssertUnwindSafe(|| take_jobs(outbox))).unwrap_or_else(|panic| Err(panicked(panic))) {
                Ok(()) => return,
                Err(Error::Cancelled) => {}
                Err(error) => drop(failure.set(error)),
            }
            crew.stop.cancel();
        };

        let capacity = self.jobs.min((QUEUE + QUEUE_PER_THREAD * threads) as u64) as usize;
        let outcome = pool(threads)?.in_place_scope(|scope| {
            // If `observe` fails or panics, the workers are still waited for.
            let _stop_workers = CancelOnDrop(&crew.stop);
            let (queue, results) = sync_channel(capacity);
            // This channel closes when rayon drops the closure, after the last thread has run it.
            let (bell, rung) = sync_channel(1);
            let outbox = Outbox { queue, bell };
            scope.spawn_broadcast(move |_, _| work(&outbox));
            let mut done = Vec::new();
            loop {
                let is_over = rung.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
                if !is_over && self.cancel.is_cancelled() {
                    crew.stop.cancel();
                }
                done.clear();
                done.extend(results.try_iter().take(capacity));
                if observe(&done)? == Intake::Closed {
                    next.fetch_max(self.jobs, Relaxed);
                }
                if is_over {
                    return if crew.stop.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) };
                }
            }
        });
        failure.into_inner().map_or(outcome, Err)
    }
}

/// The workers' end of the queue of results.
struct Outbox<T> {
    queue: SyncSender<T>,
    /// Wakes the calling thread before its next tick.
    bell: SyncSender<()>,
}

impl<T> Outbox<T> {
    fn post(&self, result: T) {
        if let Err(TrySendError::Full(result)) = self.queue.try_send(result) {
            // These fail only if the bell is already ringing, or if the run has failed and reads no more.
            let _ = self.bell.try_send(());
            let _ = self.queue.send(result);
        }
    }
}

fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    Error::Panic { message: message.unwrap_or("no message").to_owned() }
}

/// A panic elsewhere ends the run with an error of its own, so a poisoned lock needs no report.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct CancelOnDrop<'a>(pub(crate) &'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
