//! Running numbered jobs on rayon's threads. The runner knows nothing of queens.
//!
//! Each worker takes the next number from one atomic counter, so uneven jobs even out. It leaves its results in a tray
//! of its own, which the calling thread empties many times a second. Progress, checkpoints and timing all work from
//! those results, and no worker ever waits for them. Where jobs come in pieces, a worker that finds none left to start
//! helps with those under way (`crew`).

mod crew;
mod order;
mod pool;
mod shard;
mod steps;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crew::Crew;
pub(crate) use crew::Sharing;
pub(crate) use order::Order;
pub(crate) use pool::pool;
pub use shard::Shard;
pub(crate) use steps::Steps;

use crate::cancel::{Cancel, Stopped};
use crate::{Error, Result, machine};

/// The time between two looks at the trays and at the caller's wish to cancel.
const TICK: Duration = Duration::from_millis(40);

/// No more threads are started than this many for each job, since few jobs have more pieces.
const MOST_HANDS: u64 = 64;

/// When a thread worked on a task.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TaskTime {
    /// The worker, from 0.
    pub worker: usize,
    /// From the start of the run to the start of the task.
    pub start: Duration,
    /// How long the thread worked on it.
    pub duration: Duration,
    /// The CPU time that it used for that.
    pub cpu: Duration,
    /// Whether another thread began the task. Threads with no task left to start help with those of
    /// [`Method::Colour`](crate::Method::Colour).
    pub is_help: bool,
}

pub(crate) struct Done<T> {
    pub(crate) job: u64,
    pub(crate) count: T,
    /// That of the worker that began it.
    pub(crate) time: TaskTime,
    pub(crate) help: Vec<TaskTime>,
    /// The CPU time that the job took, with any help.
    pub(crate) cpu: Duration,
}

impl<T> Done<T> {
    pub(crate) fn times(&self) -> impl Iterator<Item = TaskTime> {
        [self.time].into_iter().chain(self.help.iter().copied())
    }
}

/// Whether workers should go on taking jobs. Those under way finish in either case.
#[derive(PartialEq, Eq)]
pub(crate) enum Intake {
    Open,
    Closed,
}

/// A panic elsewhere reaches the caller through rayon, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts jobs `0..jobs` with a thread for each of `workers`. `observe` sees each finished job once, also when the run
/// is cancelled, and is called at every tick.
pub(crate) fn run<W: Send, T: Send>(
    workers: &mut [W],
    jobs: u64,
    cancel: &Cancel,
    count: impl Fn(&mut W, u64, &Cancel) -> Result<T, Stopped> + Sync,
    observe: impl FnMut(&[Done<T>]) -> Result<Intake>,
) -> Result<()> {
    run_on(&[], workers, jobs, cancel, count, observe)
}

/// [`run`], with worker `i` pinned to `cpus[i]` if there is one.
pub(crate) fn run_on<W: Send, T: Send>(
    cpus: &[usize],
    workers: &mut [W],
    jobs: u64,
    cancel: &Cancel,
    count: impl Fn(&mut W, u64, &Cancel) -> Result<T, Stopped> + Sync,
    observe: impl FnMut(&[Done<T>]) -> Result<Intake>,
) -> Result<()> {
    let count = |worker: &mut W, job: u64, (): &(), cancel: &Cancel| count(worker, job, cancel);
    run_shared(cpus, workers, Jobs { len: jobs, sharing: None }, cancel, count, observe)
}

/// The jobs `0..len`. The workers of one job share a `P`, from which they take its pieces.
pub(crate) struct Jobs<P, T> {
    pub(crate) len: u64,
    /// Nothing if each job must be counted whole.
    pub(crate) sharing: Option<Sharing<P, T>>,
}

/// [`run_on`], where `count` takes pieces of its job until there are none left, and returns the sum of those.
pub(crate) fn run_shared<W: Send, P: Default + Send + Sync, T: Send>(
    cpus: &[usize],
    workers: &mut [W],
    Jobs { len: jobs, sharing }: Jobs<P, T>,
    cancel: &Cancel,
    count: impl Fn(&mut W, u64, &P, &Cancel) -> Result<T, Stopped> + Sync,
    mut observe: impl FnMut(&[Done<T>]) -> Result<Intake>,
) -> Result<()> {
    if cancel.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let most_hands = jobs.saturating_mul(if sharing.is_some() { MOST_HANDS } else { 1 });
    let threads = workers.len().min(most_hands.try_into().unwrap_or(usize::MAX));
    if threads == 0 {
        return Ok(());
    }
    let (started, crew, stop) = (Instant::now(), Crew::new(threads, jobs, sharing), Cancel::new());
    let trays: Vec<Mutex<Vec<Done<T>>>> = (0..threads).map(|_| Mutex::default()).collect();
    let work = |index: usize, worker: &mut W| -> Result<(), Stopped> {
        while let Some(turn) = crew.take(index) {
            stop.check()?;
            let (start, clock) = (started.elapsed(), cpu_time::ThreadTime::now());
            let count = count(worker, turn.job(), turn.pieces(), &stop)?;
            let (duration, cpu) = (started.elapsed() - start, clock.elapsed());
            let time = TaskTime { worker: index, start, duration, cpu, is_help: turn.is_help };
            lock(&trays[index]).extend(crew.hand_in(turn, count, time));
        }
        Ok(())
    };
    // Nothing is sent: the channel closes when the last worker is done.
    let ((at_work, all_done), refusal) = (channel::<()>(), OnceLock::new());
    let shifts = workers.iter_mut().enumerate().zip(vec![at_work; threads]).map(|((index, worker), at_work)| {
        let (work, stop, refusal) = (&work, &stop, &refusal);
        move || {
            if let Some(Err(error)) = cpus.get(index).map(|&cpu| machine::pin_this_thread(cpu)) {
                refusal.get_or_init(|| error);
                stop.cancel();
            }
            drop((work(index, worker), at_work));
        }
    });
    let outcome = pool::beside(shifts.collect(), || {
        // If `observe` fails or panics, the workers are still waited for.
        let _stop_workers = CancelOnDrop(&stop);
        let mut done = Vec::new();
        loop {
            let is_over = all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
            if !is_over && cancel.is_cancelled() {
                stop.cancel();
            }
            done.clear();
            trays.iter().for_each(|tray| done.append(&mut lock(tray)));
            if observe(&done)? == Intake::Closed {
                crew.close();
            }
            if is_over {
                return if stop.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) };
            }
        }
    });
    refusal.into_inner().map_or(outcome, Err)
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
        let observe = |done: &[Done<u128>]| {
            seen.extend(done.iter().map(|done| (done.job, done.count)));
            Ok(Intake::Open)
        };
        run(&mut [(); 5], 1000, &Cancel::new(), |(), job, _| Ok(u128::from(job) << 64), observe).unwrap();
        seen.sort_unstable();
        assert!(seen.into_iter().eq((0..1000).map(|job| (job, u128::from(job) << 64))));
    }

    #[test]
    fn a_failing_observer_stops_endless_jobs() {
        let endless = |_: &mut (), _, stop: &Cancel| -> Result<(), Stopped> {
            loop {
                stop.check()?;
                std::thread::yield_now();
            }
        };
        let result = run(&mut [(); 2], 9, &Cancel::new(), endless, |_| Err(Error::Invalid("full".into())));
        assert!(matches!(result, Err(Error::Invalid(_))));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn pinned_workers_run_on_their_cpus_and_the_caller_stays_free() {
        let allowed = || machine::Pinning::Compact.order().unwrap();
        let (cpus, mut seen) = (allowed(), Vec::new());
        let all_at_work = std::sync::Barrier::new(cpus.len());
        let count = |(): &mut (), _, _: &Cancel| {
            all_at_work.wait();
            Ok(if allowed().len() == 1 { rustix::thread::sched_getcpu() as u128 } else { u128::MAX })
        };
        let backwards: Vec<usize> = cpus.iter().rev().copied().collect();
        run_on(&backwards, &mut vec![(); cpus.len()], cpus.len() as u64, &Cancel::new(), count, |done| {
            seen.extend(done.iter().map(|done| (done.time.worker, done.count as usize)));
            Ok(Intake::Open)
        })
        .unwrap();
        seen.sort_unstable();
        assert_eq!(seen, Vec::from_iter(backwards.into_iter().enumerate()));
        assert_eq!(allowed(), cpus);
    }

    #[test]
    fn a_cpu_that_is_refused_fails_the_run() {
        let outcome = run_on(&[1 << 20], &mut [()], 9, &Cancel::new(), |(), _, _| Ok(0), |_| Ok(Intake::Open));
        assert!(outcome.unwrap_err().to_string().contains("cannot pin"));
    }
}
