//! Predicting a count, its time and its memory from random samples: of its tasks, and of descents of its search tree.

mod advice;
mod descents;
mod draws;
mod sample;
mod times;

use std::cmp::Reverse;
use std::time::Duration;

pub use advice::Advice;
use draws::Draws;
use sample::Sample;
use times::Times;

use super::Counter;
use crate::cancel::Stopped;
use crate::plan::{Plan, Recipe, Worker};
use crate::runner::{Intake, Job, Runner};
use crate::sums::Sums;
use crate::workers::BASE_BYTES;
use crate::workers::Tracker;
use crate::{Board, Kernel, MAX_SPLIT_ROWS, Method, Progress, Result, Shard};

/// The fewest tasks that say anything about their spread. They run even if the time is up.
const LEAST_SAMPLE: u64 = 8;

/// Rows of a subtree that is counted in well under a second, so that a sample of them keeps to its time.
const SAMPLED_SUBTREE_ROWS: usize = 13;

/// A sample that goes on for this much longer than it was given says so.
const OVERRUN: Duration = Duration::from_secs(1);

/// Jobs of descents for each second of the budget, which take about a tenth of it on one core. The least give a spread,
/// and the most a margin far below that of the times.
const JOBS_A_SECOND: f64 = 40.0;
const DESCENT_JOBS: (u64, u64) = (40, 2000);

/// A sample with solutions in this many of its parts has an interval that can be trusted.
const ENOUGH_HITS: u64 = 40;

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
    /// The expected CPU time of all tasks together, in seconds.
    pub core_seconds: f64,
    /// The expected time from start to end on this machine when it is otherwise idle, in seconds.
    pub wall_seconds: f64,
    /// The CPU time of the longest task in the sample, in seconds. One that was not sampled may be longer. For
    /// [`Method::Dfs`] it is scaled to the split that a checkpoint or a shard would get.
    pub longest_task_seconds: f64,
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
    /// The number of tasks that a run with a checkpoint or shards would have.
    saved_tasks: u64,
    /// The memory of the largest worker.
    worker_bytes: u64,
}

impl Counter {
    /// Runs random tasks of `board` for about `budget`, and scales up how long they took. On a large board it runs a
    /// few tasks however long they take, with a warning. The count comes from those tasks, or from random descents of
    /// the search tree where these say more. No checkpoint is read or written.
    pub fn estimate(&self, board: &Board, budget: Duration) -> Result<Estimate> {
        let (kernel, shard) = (self.resources.kernel.unwrap_or_else(Kernel::best), self.shard.unwrap_or(Shard::WHOLE));
        let (backend, mut plan) = (kernel.backend()?, self.plan(board)?);
        let (recipe, method) = (plan.recipe(), plan.recipe().method());
        let mut workers = self.resources.workers(method)?;
        let threads = workers.len();
        let busy_threads = (shard.len(plan.len()) * method.threads_per_task() as u64).clamp(1, threads as u64);
        // More threads than CPUs would only stretch the time of each task.
        workers.truncate(crate::machine::cpus());
        let mut saved_tasks = shard.len(plan.len());
        // A deeper split is the same work in smaller parts, though not the same shards.
        if let (Recipe::Dfs { rows, symmetry }, Shard::WHOLE) = (recipe, shard) {
            saved_tasks = Plan::new(board, self.clone().shard(shard).request.recipe(board, threads)?).len();
            let rows = board.size().saturating_sub(SAMPLED_SUBTREE_ROWS).clamp(rows, MAX_SPLIT_ROWS);
            plan = Plan::new(board, Recipe::Dfs { rows, symmetry });
        }

        let bundles = self.request.bundles(&plan);
        let tasks = shard.len(bundles.len());
        let draws = Draws::new(tasks, self.sample_seed());
        let count_task = |job: &mut Job<Worker>| {
            let (draw, stop) = (draws.at(job.number), job.stop);
            // The whole run is sampled by task number, in which neighbours are alike. A shard has no such order.
            let number = if shard == Shard::WHOLE { draw } else { shard.task(bundles.len(), draw) };
            job.worker().count_bundle(&plan, bundles.get(number), backend, stop)
        };
        let (sample, times) = self.sample(&mut workers, tasks, budget, count_task)?;
        if let Some(share) = times.share_of_busy_cpu() {
            self.resources.warn(&format!(
                "the machine is busy: the sample got {:.0}% of the CPU time that it asked for; \
                 the times are for an idle machine, and may still be high",
                100.0 * share
            ));
        }

        let [solutions_low, solutions, solutions_high] =
            self.solutions(board, &sample, tasks, bundles.len(), budget)?;
        let core_seconds = times.total(tasks);
        let worker_bytes = workers.iter().map(Worker::bytes).max().unwrap_or(0) as u64;
        let shortest_run = times.longest() / method.threads_per_task().min(workers.len()) as f64;
        Ok(Estimate {
            solutions,
            solutions_low,
            solutions_high,
            core_seconds,
            wall_seconds: (core_seconds / busy_threads.min(workers.len() as u64) as f64).max(shortest_run),
            longest_task_seconds: (times.longest() * tasks as f64 / saved_tasks.max(1) as f64).min(core_seconds),
            peak_bytes: BASE_BYTES + worker_bytes * busy_threads,
            method,
            kernel,
            threads,
            tasks,
            sampled_tasks: sample.len(),
            saved_tasks,
            worker_bytes,
        })
    }

    /// The count of `tasks` of the plan's `all_tasks`, between the ends of its interval.
    fn solutions(
        &self,
        board: &Board,
        sample: &Sample,
        tasks: u64,
        all_tasks: u64,
        budget: Duration,
    ) -> Result<[u128; 3]> {
        let by_tasks = sample.total_with_interval(tasks);
        if sample.len() >= tasks {
            return Ok(by_tasks);
        }
        let jobs = ((budget.as_secs_f64() * JOBS_A_SECOND) as u64).clamp(DESCENT_JOBS.0, DESCENT_JOBS.1);
        let (seed, mut sums) = (self.sample_seed(), Sample::default());
        let mut threads = vec![(); self.resources.thread_count()?.min(crate::machine::cpus())];
        let descend = |job: &mut Job<()>| Ok(descents::job(board, seed, job.number));
        Runner::new(jobs, &self.resources.cancel).run(&mut threads, descend, |done| {
            done.iter().for_each(|done| sums.add(done.count));
            Ok(Intake::Open)
        })?;
        let by_descents = sample.share_with_interval(tasks, all_tasks, descents::total(&sums));
        // On a board with few solutions either may find next to none, and its interval is then narrow by mistake.
        let worth = |sample: &Sample, [low, _, high]: [u128; 3]| (sample.hits().min(ENOUGH_HITS), Reverse(high - low));
        Ok(if sums.hits() > 0 && worth(&sums, by_descents) > worth(sample, by_tasks) { by_descents } else { by_tasks })
    }

    /// Runs the first of `tasks` jobs, for about `budget`.
    fn sample(
        &self,
        workers: &mut [Worker],
        tasks: u64,
        budget: Duration,
        count_task: impl Fn(&mut Job<Worker>) -> Result<Sums, Stopped> + Sync,
    ) -> Result<(Sample, Times)> {
        let (mut sample, mut times, threads) = (Sample::default(), Times::default(), workers.len() as u64);
        let mut tracker = Tracker::new(&self.resources, 0, tasks.min(LEAST_SAMPLE), workers.len());
        let (mut is_closed, mut has_warned) = (false, false);
        // Tasks under way at the deadline finish, since dropping them would drop the long ones.
        self.resources.runner(tasks)?.run(workers, count_task, |done| {
            for done in done {
                sample.add(done.count.solutions);
                times.add(done.time.worker, done.time.start..done.time.start + done.time.duration, done.cpu);
            }
            let (progress, begun) = (&mut tracker.progress, sample.len() + threads);
            if !is_closed {
                let share_of_budget = progress.elapsed.div_duration_f64(budget).clamp(1e-9, 1.0);
                progress.total = ((sample.len() as f64 / share_of_budget) as u64).max(LEAST_SAMPLE).max(begun);
            }
            progress.total = progress.total.clamp(sample.len(), tasks);
            tracker.advance(done.len());
            if !has_warned && will_overrun(&tracker.progress, budget) {
                has_warned = true;
                self.resources.warn(&format!(
                    "the sample will overrun its {} s: it needs {} whole tasks, and those of this board are long",
                    budget.as_secs_f64(),
                    tracker.progress.total
                ));
            }
            is_closed |= begun >= LEAST_SAMPLE && sample.len() > 0 && tracker.progress.elapsed >= budget;
            Ok(if is_closed { Intake::Closed } else { Intake::Open })
        })?;
        Ok((sample, times))
    }
}

/// Takes the tasks under way as done, so that it can tell before any is, and errs on the short side.
fn will_overrun(progress: &Progress, budget: Duration) -> bool {
    let least_rounds = LEAST_SAMPLE.min(progress.total) as f64 / (progress.done + progress.threads as u64) as f64;
    let least_time = progress.elapsed.mul_f64(least_rounds.max(1.0));
    progress.done < progress.total && progress.elapsed >= OVERRUN && least_time > budget.saturating_add(OVERRUN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_is_foreseen_from_the_first_tasks() {
        let overruns = |done, total, seconds| {
            let elapsed = Duration::from_secs_f64(seconds);
            let progress = Progress { done, total, threads: 2, elapsed, remaining: None, checking: false };
            will_overrun(&progress, Duration::from_secs(5))
        };
        assert!(overruns(0, 8, 2.0) && overruns(20, 22, 6.5));
        assert!(!overruns(0, 8, 1.2) && !overruns(4, 10, 2.0) && !overruns(200, 202, 5.1) && !overruns(22, 22, 6.5));
    }
}
