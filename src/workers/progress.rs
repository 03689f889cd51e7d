//! How far along a run is.

use std::time::{Duration, Instant};

use super::Resources;
use crate::cancel::UnderWay;

/// A snapshot of a run, for [`Counter::on_progress`](crate::Counter::on_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Tasks finished, with those that a checkpoint held.
    pub done: u64,
    /// Tasks in all.
    pub total: u64,
    /// Threads at work.
    pub threads: usize,
    /// The time since this call started.
    pub elapsed: Duration,
    /// The expected time to the end, once a task has finished. Tasks come in a scrambled order, so those that are done
    /// are a fair sample of the rest.
    pub remaining: Option<Duration>,
    /// True in a long search for symmetric solutions. Where one follows a total, the other fields start again, and are
    /// those of that search.
    pub checking: bool,
}

/// It must live until the run's last save.
pub(crate) struct Tracker<'a> {
    resources: &'a Resources,
    started: Instant,
    resumed: u64,
    pub(crate) progress: Progress,
    _under_way: UnderWay<'a>,
}

impl<'a> Tracker<'a> {
    pub(crate) fn new(resources: &'a Resources, resumed: u64, total: u64, threads: usize) -> Self {
        let progress =
            Progress { done: resumed, total, threads, elapsed: Duration::ZERO, remaining: None, checking: false };
        Self { resources, started: Instant::now(), resumed, progress, _under_way: resources.cancel.begin() }
    }

    pub(crate) fn advance(&mut self, tasks: usize) {
        let progress = &mut self.progress;
        progress.done += tasks as u64;
        progress.elapsed = self.started.elapsed();
        progress.remaining =
            remaining(progress.elapsed, progress.done - self.resumed, progress.total - progress.done, progress.threads);
        if let Some(callback) = &self.resources.on_progress {
            callback(&self.progress);
        }
    }
}

fn remaining(elapsed: Duration, done: u64, left: u64, threads: usize) -> Option<Duration> {
    // On average each task under way is half done.
    let under_way = left.min(threads as u64) as f64 / 2.0;
    let seconds = elapsed.as_secs_f64() * (left as f64 - under_way) / (done as f64 + under_way);
    Duration::try_from_secs_f64(seconds).ok().filter(|_| done > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_tasks_done() {
        let ten = Duration::from_secs(10);
        assert_eq!(remaining(ten, 0, 100, 2), None);
        assert_eq!(remaining(ten, 9, 91, 2), Some(9 * ten));
        assert_eq!(remaining(ten, 100, 0, 2), Some(Duration::ZERO));
    }
}
