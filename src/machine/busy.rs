//! Telling that other programs keep the machine busy, so that a measurement says little.

use std::collections::HashMap;
use std::ops::Range;

/// The machine is busy if workers had a CPU for less than this share of their time.
const BUSY_SHARE: f64 = 0.8;

/// Fewer seconds of work say nothing about that: one interruption may be all of them.
const LEAST_SECONDS: f64 = 0.25;

/// How much of their time some workers had a CPU for. The program uses this too, but it is no part of the library's
/// interface.
#[derive(Default)]
pub struct CpuShare {
    cpu_seconds: f64,
    /// For each worker, from the start of its first task to the end of its last. The gaps count, since a thread often
    /// loses its CPU just when it reads its clock.
    at_work: HashMap<usize, Range<f64>>,
}

impl CpuShare {
    /// Takes in a task that ran during `seconds` by the clock.
    pub fn add(&mut self, worker: usize, seconds: Range<f64>, cpu_seconds: f64) {
        self.cpu_seconds += cpu_seconds;
        let span = self.at_work.entry(worker).or_insert(seconds.clone());
        span.start = span.start.min(seconds.start);
        span.end = span.end.max(seconds.end);
    }

    /// Whether a task of `worker` has been added.
    pub(crate) fn has(&self, worker: usize) -> bool {
        self.at_work.contains_key(&worker)
    }

    /// The share, if it shows the machine to be busy.
    pub fn if_busy(&self) -> Option<f64> {
        let seconds: f64 = self.at_work.values().map(|span| span.end - span.start).sum();
        let share = self.cpu_seconds / seconds;
        (seconds >= LEAST_SECONDS && share < BUSY_SHARE).then_some(share)
    }
}
