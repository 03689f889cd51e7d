//! Running numbered jobs on a rayon pool. The runner knows nothing of queens.
//!
//! Each worker takes the next number from one atomic counter, so uneven jobs even out. It leaves its results in a tray
//! of its own, which the calling thread empties many times a second. Progress, checkpoints and timing all work from
//! those results, and no worker ever waits for them.

mod order;
mod shard;
mod steps;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use order::Order;
pub use shard::Shard;
pub(crate) use steps::Steps;

use crate::cancel::{Cancel, Stopped};
use crate::{Error, Result};

/// The time between two looks at the trays and at the caller's wish to cancel.
const TICK: Duration = Duration::from_millis(40);

/// When a task ran, and on which thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TaskTime {
    /// The worker, from 0.
    pub worker: usize,
    /// From the start of the run to the start of the task.
    pub start: Duration,
    /// How long the task took.
    pub duration: Duration,
}

pub(crate) struct Done {
    pub(crate) job: u64,
    pub(crate) count: u128,
    pub(crate) time: TaskTime,
    /// The CPU time that the job took.
    #[allow(dead_code)]
    pub(crate) cpu: Duration,
}

/// Whether workers should go on taking jobs. Those under way finish in either case.
#[derive(PartialEq, Eq)]
pub(crate) enum Intake {
    Open,
    Closed,
}

pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("nqueens-{index}"));
    builder.build().map_err(|cause| Error::Threads { threads, cause: cause.to_string() })
}

/// A panic elsewhere reaches the caller through rayon, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts jobs `0..jobs` with a thread for each of `workers`. `observe` sees each finished job once, also when the run
/// is cancelled, and is called at every tick.
pub(crate) fn run<W: Send>(
    workers: &mut [W],
    jobs: u64,
    cancel: &Cancel,
    count: impl Fn(&mut W, u64, &Cancel) -> Result<u128, Stopped> + Sync,
    mut observe: impl FnMut(&[Done]) -> Result<Intake>,
) -> Result<()> {
    if cancel.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let threads = workers.len().min(jobs.try_into().unwrap_or(usize::MAX));
    if threads == 0 {
        return Ok(());
    }
    let (started, next, stop) = (Instant::now(), AtomicU64::new(0), Cancel::new());
    let trays: Vec<Mutex<Vec<Done>>> = (0..threads).map(|_| Mutex::default()).collect();
    let work = |index: usize, worker: &mut W| -> Result<(), Stopped> {
        loop {
            let (job, start) = (next.fetch_add(1, Relaxed), started.elapsed());
            if job >= jobs {
                return Ok(());
            }
            stop.check()?;
            let clock = cpu_time::ThreadTime::now();
            let count = count(worker, job, &stop)?;
            let time = TaskTime { worker: index, start, duration: started.elapsed() - start };
            lock(&trays[index]).push(Done { job, count, time, cpu: clock.elapsed() });
        }
    };
    pool(threads)?.in_place_scope(|scope| {
        // If `observe` fails or panics, the scope still waits for the workers.
        let _stop_workers = CancelOnDrop(&stop);
        // Nothing is sent: the channel closes when the last worker is done.
        let (at_work, all_done) = channel::<()>();
        for (index, worker) in workers.iter_mut().enumerate().take(threads) {
            let (work, at_work) = (&work, at_work.clone());
            scope.spawn(move |_| drop((work(index, worker), at_work)));
        }
        drop(at_work);
        let mut done = Vec::new();
        loop {
            let is_over = all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
            if !is_over && cancel.is_cancelled() {
                stop.cancel();
            }
            done.clear();
            trays.iter().for_each(|tray| done.append(&mut lock(tray)));
            if observe(&done)? == Intake::Closed {
                next.fetch_max(jobs, Relaxed);
            }
            if is_over {
                return if stop.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) };
            }
        }
    })
}

pub(crate) struct CancelOnDrop<'a>(pub(crate) &'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_job_is_seen_once_and_counts_pass_64_bits() {
        let mut seen = Vec::new();
        let observe = |done: &[Done]| {
            seen.extend(done.iter().map(|done| (done.job, done.count)));
            Ok(Intake::Open)
        };
        run(&mut [(); 5], 1000, &Cancel::new(), |(), job, _| Ok(u128::from(job) << 64), observe).unwrap();
        seen.sort_unstable();
        assert!(seen.into_iter().eq((0..1000).map(|job| (job, u128::from(job) << 64))));
    }

    #[test]
    fn a_failing_observer_stops_endless_jobs() {
        let endless = |_: &mut (), _, stop: &Cancel| loop {
            stop.check()?;
            std::thread::yield_now();
        };
        let result = run(&mut [(); 2], 9, &Cancel::new(), endless, |_| Err(Error::Invalid("full".into())));
        assert!(matches!(result, Err(Error::Invalid(_))));
    }
}
