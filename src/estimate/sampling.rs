//! Running draws until the time is up.

use std::time::{Duration, Instant};

use super::Estimator;
use super::population::Population;
use super::sample::{LEAST_SAMPLE, Sample};
use super::times::Times;
use crate::plan::Worker;
use crate::runner::{Done, Intake, Job};
use crate::simd::kernel::Backend;
use crate::sums::Sums;
use crate::workers::Tracker;
use crate::{Error, Result};

/// A sample that goes on for this much longer than it was given says so.
const OVERRUN: Duration = Duration::from_secs(1);

/// What the finished draws came to.
#[derive(Default)]
pub(super) struct Sampled {
    pub(super) counts: Sample,
    pub(super) times: Times,
    /// The number of tasks in them.
    pub(super) tasks: u64,
    /// In seconds, as a task of a run with a checkpoint or shards.
    pub(super) longest_saved_task: f64,
}

impl Sampled {
    fn add(&mut self, population: &Population, done: &Done<Sums>) {
        let draw = population.draw(done.job);
        self.counts.add(done.count.solutions);
        self.times.add(done.time.worker, done.time.start..done.time.start + done.time.duration, done.cpu, draw.size);
        self.tasks += draw.task_count();
        let seconds = population.seconds_of_saved_task(&draw, done.cpu.as_secs_f64());
        self.longest_saved_task = self.longest_saved_task.max(seconds);
    }
}

impl Estimator<'_> {
    /// Runs draws for about the budget, and at least [`LEAST_SAMPLE`] of them. If it is cancelled, it keeps those that
    /// had finished.
    pub(super) fn sample(&self, population: &Population, workers: &mut [Worker], backend: Backend) -> Result<Sampled> {
        let count = |job: &mut Job<Worker>| {
            let tasks = population.draw(job.number).tasks;
            let stop = job.stop;
            job.worker().count_bundle(&population.plan, tasks, backend, stop)
        };
        let tasks_a_draw = population.tasks() as f64 / population.len().max(1) as f64;
        let mut sampled = Sampled::default();
        let mut schedule = Schedule::new(population.len(), workers.len(), self.budget);
        let mut tracker = Tracker::new(self.resources, 0, 0, workers.len());
        let mut has_warned = false;
        let started = Instant::now();
        let outcome = self.resources.runner(population.len())?.run(workers, count, |done| {
            done.iter().for_each(|done| sampled.add(population, done));
            let elapsed = started.elapsed();
            schedule.update(sampled.counts.len(), elapsed);
            // Progress is in tasks, as that of a count is.
            let tasks_to_come = ((schedule.planned - schedule.done) as f64 * tasks_a_draw).ceil() as u64;
            tracker.progress.total = sampled.tasks + tasks_to_come;
            tracker.advance((sampled.tasks - tracker.progress.done) as usize);
            if !has_warned && schedule.will_overrun(elapsed) {
                has_warned = true;
                self.resources.warn(&format!(
                    "the sample will overrun its {} s: it needs {} whole tasks, and those of this board are long",
                    self.budget.as_secs_f64(),
                    tracker.progress.total
                ));
            }
            // Draws under way at the deadline finish, since dropping them would drop the long ones.
            Ok(if schedule.close_if_due(elapsed) { Intake::Closed } else { Intake::Open })
        });
        match outcome {
            Ok(()) | Err(Error::Cancelled) => Ok(sampled),
            Err(error) => Err(error),
        }
    }
}

/// How many draws there will be time for.
struct Schedule {
    /// The draws that there are in all.
    most: u64,
    threads: u64,
    budget: Duration,
    done: u64,
    /// The draws that are expected to be done at the end.
    planned: u64,
    /// Whether no more are started.
    is_closed: bool,
}

impl Schedule {
    fn new(most: u64, threads: usize, budget: Duration) -> Self {
        Self { most, threads: threads as u64, budget, done: 0, planned: most.min(LEAST_SAMPLE), is_closed: false }
    }

    fn begun(&self) -> u64 {
        self.done + self.threads
    }

    fn update(&mut self, done: u64, elapsed: Duration) {
        self.done = done;
        if !self.is_closed {
            let share_of_budget = elapsed.div_duration_f64(self.budget).clamp(1e-9, 1.0);
            self.planned = ((done as f64 / share_of_budget) as u64).max(LEAST_SAMPLE).max(self.begun());
        }
        self.planned = self.planned.clamp(done, self.most);
    }

    /// Returns whether it is closed.
    fn close_if_due(&mut self, elapsed: Duration) -> bool {
        self.is_closed |= self.begun() >= LEAST_SAMPLE && self.done > 0 && elapsed >= self.budget;
        self.is_closed
    }

    /// Takes the draws under way as done, so that it can tell before any is, and errs on the short side.
    fn will_overrun(&self, elapsed: Duration) -> bool {
        let least_rounds = LEAST_SAMPLE.min(self.planned) as f64 / self.begun() as f64;
        let least_time = elapsed.mul_f64(least_rounds.max(1.0));
        self.done < self.planned && elapsed >= OVERRUN && least_time > self.budget.saturating_add(OVERRUN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_is_foreseen_from_the_first_tasks() {
        let overruns = |done, planned, seconds| {
            let schedule = Schedule { done, planned, ..Schedule::new(1000, 2, Duration::from_secs(5)) };
            schedule.will_overrun(Duration::from_secs_f64(seconds))
        };
        assert!(overruns(0, 8, 2.0) && overruns(20, 22, 6.5));
        assert!(!overruns(0, 8, 1.2) && !overruns(4, 10, 2.0) && !overruns(200, 202, 5.1) && !overruns(22, 22, 6.5));
    }
}
