//! From the times of some tasks to the time of all.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

/// With fewer later tasks than this, leaving out the first ones would add more chance than it removes bias.
const LEAST_LATER_TASKS: u64 = 16;

/// The machine is busy if tasks had a CPU for less than this share of their time.
const BUSY_SHARE: f64 = 0.8;

/// A sample of fewer seconds says nothing about that: one interruption may be all of it.
const LEAST_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Times {
    all: Sum,
    /// Without each worker's first task, which pays for memory and tables that a real run also pays for only once.
    later: Sum,
    longest: f64,
    /// For each worker, from the start of its first task to the end of its last. The gaps count, since a thread often
    /// loses its CPU just when it reads its clock.
    at_work: HashMap<usize, Range<Duration>>,
}

#[derive(Default)]
struct Sum {
    tasks: u64,
    cpu_seconds: f64,
}

impl Sum {
    fn add(&mut self, cpu: Duration) {
        self.tasks += 1;
        self.cpu_seconds += cpu.as_secs_f64();
    }
}

impl Times {
    /// The tasks of a worker come in the order in which it ran them.
    pub(super) fn add(&mut self, worker: usize, time: Range<Duration>, cpu: Duration) {
        self.all.add(cpu);
        if self.at_work.contains_key(&worker) {
            self.later.add(cpu);
        }
        self.at_work.entry(worker).or_insert(time.clone()).end = time.end;
        self.longest = self.longest.max(cpu.as_secs_f64());
    }

    /// The expected CPU seconds of all `tasks`.
    pub(super) fn total(&self, tasks: u64) -> f64 {
        let typical = if self.later.tasks >= LEAST_LATER_TASKS { &self.later } else { &self.all };
        self.all.cpu_seconds + typical.cpu_seconds / typical.tasks.max(1) as f64 * (tasks - self.all.tasks) as f64
    }

    pub(super) fn longest(&self) -> f64 {
        self.longest
    }

    /// The share of their time for which the tasks had a CPU, if that shows the machine to be busy.
    pub(super) fn share_of_busy_cpu(&self) -> Option<f64> {
        let seconds: f64 = self.at_work.values().map(|time| (time.end - time.start).as_secs_f64()).sum();
        let share = self.all.cpu_seconds / seconds;
        (seconds >= LEAST_SECONDS && share < BUSY_SHARE).then_some(share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tasks of one second of CPU time, but for a first of eleven, that take `stretch` times as long by the clock.
    fn times(tasks: u32, stretch: u32) -> Times {
        let (mut times, mut clock) = (Times::default(), Duration::ZERO);
        for task in 0..tasks {
            let cpu = Duration::from_secs(if task == 0 { 11 } else { 1 });
            times.add(0, clock..clock + cpu * stretch, cpu);
            clock += cpu * stretch;
        }
        times
    }

    #[test]
    fn starting_up_is_counted_once() {
        assert_eq!([times(20, 1).total(1000), times(20, 1).total(20), times(0, 1).total(0)], [1010.0, 30.0, 0.0]);
        assert_eq!(times(20, 1).longest(), 11.0);
    }

    #[test]
    fn a_small_sample_keeps_its_first_tasks() {
        assert_eq!(times(10, 1).total(1000), 2000.0);
    }

    #[test]
    fn a_busy_machine_is_noticed_and_does_not_stretch_the_time() {
        assert_eq!((times(20, 2).total(1000), times(20, 2).share_of_busy_cpu()), (1010.0, Some(0.5)));
        assert_eq!(times(20, 1).share_of_busy_cpu(), None);
    }
}
