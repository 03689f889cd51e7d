//! Dealing jobs out to workers, and then pieces of the jobs under way to those that would stand idle.
//!
//! Rayon steals work only within one pool, and a run has many small ones (`pool`). So each worker shows its job in a
//! place of its own, where any other can join in. Whoever ends the last turn at a job reports it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{Done, TaskTime, lock};

/// How the workers of one job count it together.
pub(crate) struct Sharing<P, T> {
    /// The number of pieces that no worker has taken.
    pub(crate) left: fn(&P) -> usize,
    pub(crate) add: fn(T, T) -> T,
}

pub(super) struct Crew<P, T> {
    jobs: u64,
    next: AtomicU64,
    sharing: Option<Sharing<P, T>>,
    places: Vec<Place<P, T>>,
}

/// The job that one worker began, until it has found no piece left.
type Place<P, T> = Mutex<Option<Arc<Job<P, T>>>>;

struct Job<P, T> {
    number: u64,
    pieces: P,
    turns: Mutex<Turns<T>>,
}

struct Turns<T> {
    /// A turn that is stopped or panics stays open, so a job that lacks a piece is never reported.
    open: usize,
    ended: Vec<(T, TaskTime)>,
}

/// One worker's part in a job.
pub(super) struct Turn<P, T> {
    job: Arc<Job<P, T>>,
    pub(super) is_help: bool,
}

impl<P, T> Turn<P, T> {
    pub(super) fn job(&self) -> u64 {
        self.job.number
    }

    pub(super) fn pieces(&self) -> &P {
        &self.job.pieces
    }
}

impl<P: Default, T> Crew<P, T> {
    pub(super) fn new(workers: usize, jobs: u64, sharing: Option<Sharing<P, T>>) -> Self {
        Self { jobs, next: AtomicU64::new(0), sharing, places: (0..workers).map(|_| Mutex::default()).collect() }
    }

    /// No more jobs are begun.
    pub(super) fn close(&self) {
        self.next.fetch_max(self.jobs, Relaxed);
    }

    /// A new job for `worker`, or else the one with the most pieces left.
    pub(super) fn take(&self, worker: usize) -> Option<Turn<P, T>> {
        // The place is held from before the number is taken, so that a helper cannot miss the last job.
        let mut place = lock(&self.places[worker]);
        let number = self.next.fetch_add(1, Relaxed);
        if number < self.jobs {
            let turns = Mutex::new(Turns { open: 1, ended: Vec::new() });
            let job = place.insert(Arc::new(Job { number, pieces: P::default(), turns }));
            return Some(Turn { job: Arc::clone(job), is_help: false });
        }
        drop(place);
        let left = self.sharing.as_ref()?.left;
        loop {
            let lefts =
                self.places.iter().map(|place| (lock(place).as_ref().map_or(0, |job| left(&job.pieces)), place));
            let (_, place) = lefts.filter(|&(left, _)| left > 0).max_by_key(|&(left, _)| left)?;
            // While a job is in its place, the turn that began it is open.
            if let Some(job) = lock(place).as_ref() {
                lock(&job.turns).open += 1;
                return Some(Turn { job: Arc::clone(job), is_help: true });
            }
        }
    }

    /// Ends a turn, and gives its job if that is now done.
    pub(super) fn hand_in(&self, Turn { job, is_help }: Turn<P, T>, count: T, time: TaskTime) -> Option<Done<T>> {
        if !is_help {
            *lock(&self.places[time.worker]) = None;
        }
        let mut turns = lock(&job.turns);
        let at = if is_help { turns.ended.len() } else { 0 };
        turns.ended.insert(at, (count, time));
        turns.open -= 1;
        if turns.open > 0 {
            return None;
        }
        let mut ended = turns.ended.drain(..);
        let (mut count, time) = ended.next()?;
        let (mut help, mut cpu) = (Vec::new(), time.cpu);
        for (more, time) in ended {
            count = (self.sharing.as_ref()?.add)(count, more);
            cpu += time.cpu;
            help.push(time);
        }
        Some(Done { job: job.number, count, time, help, cpu })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::super::{Intake, Jobs, run_shared};
    use super::*;
    use crate::Cancel;
    use crate::cancel::Stopped;

    const WORKERS: usize = 12;

    /// One job with a piece for each worker, none of which ends until all are taken. Gives what is reported of it.
    fn share(count_piece: impl Fn(u64) -> Result<u64, Stopped> + Sync) -> Vec<(u64, usize)> {
        let left = |taken: &AtomicU64| WORKERS.saturating_sub(taken.load(Relaxed) as usize);
        let jobs = Jobs { len: 1, sharing: Some(Sharing { left, add: |one, other| one + other }) };
        let (all_taken, mut seen) = (Barrier::new(WORKERS), Vec::new());
        let count = |(): &mut (), _, taken: &AtomicU64, _: &Cancel| {
            let piece = taken.fetch_add(1, Relaxed);
            all_taken.wait();
            count_piece(piece)
        };
        run_shared(&[], &mut [(); WORKERS], jobs, &Cancel::new(), count, |done| {
            assert!(done.iter().all(|done| !done.time.is_help && done.help.iter().all(|time| time.is_help)));
            seen.extend(done.iter().map(|done| (done.count, done.help.len())));
            Ok(Intake::Open)
        })
        .unwrap();
        seen
    }

    #[test]
    fn workers_of_several_pools_share_a_job_that_is_reported_once() {
        assert_eq!(share(|piece| Ok(1 << piece)), [((1 << WORKERS) - 1, WORKERS - 1)]);
    }

    #[test]
    fn a_job_that_lacks_a_piece_is_never_reported() {
        for lost in [0, 5] {
            assert_eq!(share(|piece| if piece == lost { Err(Stopped) } else { Ok(1) }), []);
        }
    }
}
