//! One job under way: its worker, its time, and the sharing of its pieces with threads that have nothing else to do.

use std::iter::Sum;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::lock;
use crate::cancel::Cancel;
use crate::{Error, Result};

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
    /// Whether another thread began the task. Threads with no task left to start help with any that comes in pieces.
    pub is_help: bool,
    /// The number of pieces that the task came in, each of which any thread could take.
    pub pieces: u32,
}

/// A finished job.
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

/// What all the jobs of a run share.
pub(super) struct Crew<'w, W> {
    /// That of each thread, by its number in the pool. Only that thread takes its lock.
    pub(super) workers: Vec<Mutex<&'w mut W>>,
    pub(super) started: Instant,
    pub(super) stop: Cancel,
}

pub(crate) struct Job<'a, 'w, W> {
    pub(crate) number: u64,
    /// Set when the job should give up.
    pub(crate) stop: &'a Cancel,
    crew: &'a Crew<'w, W>,
    stopwatch: Stopwatch,
    /// Once its pieces have been shared: the time of this thread, and those of any others.
    own_time: Option<TaskTime>,
    help: Vec<TaskTime>,
}

impl<'a, 'w, W: Send> Job<'a, 'w, W> {
    pub(super) fn begin(number: u64, crew: &'a Crew<'w, W>) -> Self {
        let stopwatch = Stopwatch::start(crew.started);
        Self { number, stop: &crew.stop, crew, stopwatch, own_time: None, help: Vec::new() }
    }

    /// The worker of this thread.
    pub(crate) fn worker(&mut self) -> MutexGuard<'_, &'w mut W> {
        lock(&self.crew.workers[this_thread()])
    }

    /// Ends the job with the sum of its `pieces`. This thread takes them one by one. It also leaves tickets in its
    /// rayon queue, and an idle thread that steals one takes pieces too, with its own worker.
    ///
    /// `count` must not call rayon. It runs under the lock of its thread's worker, and a thread that waits in rayon takes
    /// other tickets meanwhile, which would wait for that lock for ever.
    pub(crate) fn share<S: Sum + Send>(
        &mut self,
        pieces: usize,
        count: impl Fn(&mut W, usize) -> Result<S> + Sync,
    ) -> Result<S> {
        let crew = self.crew;
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&piece| piece < pieces);
        let count_from = |first: Option<usize>| -> Result<S> {
            // The scope keeps a panic to itself until all its threads are done.
            let _stop_on_panic = StopOnPanic(&crew.stop);
            let mut worker = lock(&crew.workers[this_thread()]);
            let mine = first.into_iter().chain(std::iter::from_fn(take));
            mine.map(|piece| crew.stop.check().map_err(Error::from).and_then(|()| count(&mut worker, piece))).sum()
        };
        let helpers = Mutex::new(Vec::new());
        let help = || {
            if let Some(first) = take() {
                let stopwatch = Stopwatch::start(crew.started);
                let sum = count_from(Some(first));
                lock(&helpers).push((sum, stopwatch.read(true, pieces)));
            }
        };
        let own_sum = rayon::in_place_scope(|scope| {
            let first = take();
            (1..pieces.min(crew.workers.len())).for_each(|_| scope.spawn(|_| help()));
            let sum = count_from(first);
            // While the scope waits for the helpers, this thread may help with other jobs.
            self.own_time = Some(self.stopwatch.read(false, pieces));
            sum
        });
        let (sums, times): (Vec<_>, _) = lock(&helpers).drain(..).unzip();
        self.help = times;
        sums.into_iter().chain([own_sum]).sum()
    }

    /// The CPU time that it has taken so far, with any help.
    pub(crate) fn cpu(&self) -> Duration {
        self.own_time().cpu + self.help.iter().map(|time| time.cpu).sum::<Duration>()
    }

    fn own_time(&self) -> TaskTime {
        self.own_time.unwrap_or_else(|| self.stopwatch.read(false, 1))
    }

    pub(super) fn end<T>(mut self, count: T) -> Done<T> {
        let time = *self.own_time.insert(self.own_time());
        Done { job: self.number, count, time, cpu: self.cpu(), help: self.help }
    }
}

struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

pub(super) fn this_thread() -> usize {
    rayon::current_thread_index().expect("jobs run in the pool")
}

/// Times the thread that starts it.
struct Stopwatch {
    run_started: Instant,
    start: Duration,
    cpu: ThreadTime,
}

impl Stopwatch {
    fn start(run_started: Instant) -> Self {
        Self { run_started, start: run_started.elapsed(), cpu: ThreadTime::now() }
    }

    fn read(&self, is_help: bool, pieces: usize) -> TaskTime {
        let duration = self.run_started.elapsed() - self.start;
        let cpu = self.cpu.elapsed();
        TaskTime { worker: this_thread(), start: self.start, duration, cpu, is_help, pieces: pieces as u32 }
    }
}
