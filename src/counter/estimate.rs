//! Predicting a count, its time and its memory from a random sample of its tasks.

use std::time::Duration;

use super::Counter;
use super::progress::Tracker;
use super::resources::BASE_BYTES;
use crate::plan::{Plan, Recipe, Worker};
use crate::runner::{Intake, Order};
use crate::{Board, Cancel, Kernel, MAX_SPLIT_ROWS, Method, Result, Shard};

/// The fewest tasks that say anything about their spread. They run even if the time is up.
const LEAST_SAMPLE: u64 = 8;

/// Rows of a subtree that is counted in well under a second, so that a sample of them keeps to its time.
const SAMPLED_SUBTREE_ROWS: usize = 13;

/// A prediction from [`Counter::estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The expected count. It is exact if every task was sampled.
    pub solutions: u128,
    /// The low end of a 95% interval for the count.
    pub solutions_low: u128,
    /// The high end of that interval.
    pub solutions_high: u128,
    /// The expected time of all tasks together, in seconds.
    pub core_seconds: f64,
    /// The expected time from start to end on this machine, in seconds.
    pub wall_seconds: f64,
    /// The expected peak memory. A task larger than any in the sample may need more, up to the cap.
    pub peak_bytes: u64,
    /// The method that ran.
    pub method: Method,
    /// The kernel that ran.
    pub kernel: Kernel,
    /// The threads that the count would use.
    pub threads: usize,
    /// The number of tasks that the sample was drawn from.
    pub tasks: u64,
    /// The number of tasks that ran.
    pub sampled_tasks: u64,
}

impl Counter {
    /// Runs random tasks of `board` for about `budget`, and scales up what they found and how long they took. On a
    /// large board it runs a few tasks however long they take. No checkpoint is read or written.
    pub fn estimate(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        let (kernel, shard) = (self.kernel.unwrap_or_else(Kernel::best), self.shard.unwrap_or(Shard::WHOLE));
        let (backend, recipe) = (kernel.backend()?, self.recipe(board)?);
        let (mut plan, method) = (Plan::new(board, recipe), recipe.method());
        let mut workers = self.workers(method)?;
        let threads = workers.len();
        let busy_threads = shard.len(plan.len()).clamp(1, threads as u64);
        // More threads than CPUs would only stretch the time of each task.
        workers.truncate(num_cpus::get());
        // A deeper split is the same work in smaller parts, though not the same shards.
        if let (Recipe::Dfs { rows, symmetry }, Shard::WHOLE) = (recipe, shard) {
            let rows = board.size().saturating_sub(SAMPLED_SUBTREE_ROWS).clamp(rows, MAX_SPLIT_ROWS);
            plan = Plan::new(board, Recipe::Dfs { rows, symmetry });
        }

        let tasks = shard.len(plan.len());
        let (order, draws) = (Order::new(plan.len(), 0), Order::new(tasks, self.sample_seed()));
        let count_task = |worker: &mut Worker, job: u64, cancel: &Cancel| {
            worker.count(&plan, order.at(shard.position(draws.at(job))), method, backend, cancel)
        };
        let (mut sample, mut seconds) = (Sample::default(), 0.0);
        let mut tracker = Tracker::new(self, 0, tasks.min(LEAST_SAMPLE), workers.len());
        // Tasks under way at the deadline finish, since dropping them would drop the long ones.
        self.run(&mut workers, tasks, count_task, |done| {
            for done in done {
                sample.add(done.count);
                seconds += done.time.duration.as_secs_f64();
            }
            let progress = &mut tracker.progress;
            let share_of_budget = progress.elapsed.div_duration_f64(budget).clamp(1e-9, 1.0);
            progress.total =
                ((sample.len as f64 / share_of_budget) as u64).max(LEAST_SAMPLE).max(sample.len).min(tasks);
            tracker.advance(done.len());
            let is_enough = sample.len + tracker.progress.threads as u64 >= LEAST_SAMPLE && sample.len > 0;
            Ok(if is_enough && tracker.progress.elapsed >= budget { Intake::Closed } else { Intake::Open })
        })?;

        let [solutions_low, solutions, solutions_high] = sample.total_with_interval(tasks);
        let core_seconds = seconds * tasks as f64 / sample.len.max(1) as f64;
        let largest = workers.iter().map(Worker::bytes).max().unwrap_or(0) as u64;
        Ok(Estimate {
            solutions,
            solutions_low,
            solutions_high,
            core_seconds,
            wall_seconds: core_seconds / busy_threads.min(workers.len() as u64) as f64,
            peak_bytes: BASE_BYTES + largest * busy_threads,
            method,
            kernel,
            threads,
            tasks,
            sampled_tasks: sample.len,
        })
    }
}

/// The counts of tasks drawn without replacement.
#[derive(Default)]
struct Sample {
    len: u64,
    sum: u128,
    sum_of_squares: f64,
}

impl Sample {
    fn add(&mut self, count: u128) {
        self.len += 1;
        self.sum += count;
        self.sum_of_squares += (count as f64).powi(2);
    }

    /// The low end of a 95% interval for the sum over all `tasks`, the expected sum, and the high end.
    fn total_with_interval(&self, tasks: u64) -> [u128; 3] {
        if self.len >= tasks {
            return [self.sum; 3];
        }
        let (len, unseen) = (self.len as f64, (tasks - self.len) as f64);
        let (mean, freedom) = (self.sum as f64 / len, (len - 1.0).max(1.0));
        let variance = (self.sum_of_squares - len * mean * mean).max(0.0) / freedom;
        // Student's t at 97.5%, as a series that is within 2% from three degrees of freedom.
        let t = 1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
        let margin = t * (variance * unseen * tasks as f64 / len).sqrt();
        // A sample that saw nothing leaves room for solutions in three tasks out of `len` (the rule of three).
        let margin = if self.sum == 0 { 3.0 * unseen / len } else { margin };
        [-margin, 0.0, margin].map(|offset| self.sum + (mean * unseen + offset).round() as u128)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Symmetry;

    #[test]
    fn the_interval_holds_the_total_about_95_times_in_100() {
        let (board, backend) = (Board::new(14).unwrap(), Kernel::best().backend().unwrap());
        for recipe in [Recipe::Join, Recipe::Dfs { rows: 4, symmetry: Symmetry::Full }] {
            let (plan, mut worker) = (Plan::new(&board, recipe), Worker::new(64 << 20));
            let count = |index| worker.count(&plan, index, recipe.method(), backend, &Cancel::new()).unwrap();
            let counts: Vec<u128> = (0..plan.len()).map(count).collect();
            let holds = |&seed: &u64| {
                let (mut sample, draws) = (Sample::default(), Order::new(plan.len(), seed));
                (0..200).for_each(|job| sample.add(counts[draws.at(job) as usize]));
                let [low, _, high] = sample.total_with_interval(plan.len());
                (low..=high).contains(&365_596)
            };
            let hits = (0..2000).filter(holds).count();
            assert!((1860..=1940).contains(&hits), "{recipe:?}: {hits} of 2000");
        }
    }

    #[test]
    fn an_empty_handed_sample_does_not_claim_that_there_is_nothing() {
        let mut sample = Sample::default();
        (0..10).for_each(|_| sample.add(0));
        assert_eq!(sample.total_with_interval(110), [0, 0, 30]);
        assert_eq!(sample.total_with_interval(10), [0, 0, 0]);
    }
}
