//! Predicting a count, its time and its memory from random samples: of its tasks, and of descents of its search tree.
//!
//! `population` says what there is to draw, and `draws` in what order. `sampling` runs the draws until the time is up.
//! `times` scales their times up to the whole run, and `solutions` predicts the count. `advice` divides the run into
//! shards, and `recount` says what verifying it would cost.

mod advice;
mod descents;
mod draws;
mod population;
mod recount;
mod sample;
mod sampling;
mod solutions;
mod times;

use std::time::Duration;

pub use advice::Advice;
use population::Population;

use crate::plan::{Request, Worker};
use crate::workers::{BASE_BYTES, Resources};
use crate::{Board, Error, Kernel, Method, Result, Shard, machine};

/// A prediction from [`Counter::estimate`](crate::Counter::estimate).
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
    /// The low end of an interval for that time. It allows for the luck of the sample, as a 95% interval does, and for
    /// a machine whose speed drifts.
    pub core_seconds_low: f64,
    /// The high end of that interval.
    pub core_seconds_high: f64,
    /// The expected time from start to end on this machine when it is otherwise idle, in seconds.
    pub wall_seconds: f64,
    /// The CPU time of the longest task in the sample, in seconds. One that was not sampled may be longer. It is
    /// scaled to the tasks that a run with a checkpoint or shards would count one by one.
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
    /// Whether the sample was cut short, which only
    /// [`Counter::estimate_until_cancelled`](crate::Counter::estimate_until_cancelled) allows. The tasks that were
    /// under way are then missing. They tend to be the long ones, so the times may be low.
    pub interrupted: bool,
    /// The expected CPU time of a run with a checkpoint or shards. It is more than `core_seconds` where other runs
    /// count tasks in bundles, as [`Method::Colour`] does up to n=22.
    pub saved_core_seconds: f64,
    /// The expected CPU time of recounting that whole run with [`Counter::verify`](crate::Counter::verify) on this
    /// machine. It is scaled from the count by the usual speeds of the two kernels.
    pub verify_core_seconds: f64,
    /// The kernel that such a recount would take, unless it is given one.
    pub verify_kernel: Kernel,
    /// The number of tasks that a run with a checkpoint or shards would have.
    saved_tasks: u64,
    /// The memory of the largest worker.
    worker_bytes: u64,
    /// The least in which a worker can use the method.
    least_worker_bytes: u64,
}

/// The count that is to be predicted, and how to sample it.
pub(crate) struct Estimator<'a> {
    pub(crate) board: &'a Board,
    pub(crate) resources: &'a Resources,
    pub(crate) request: Request,
    pub(crate) shard: Shard,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
}

impl Estimator<'_> {
    /// If it is cancelled, the estimate comes from the tasks that had finished. With none, that is an error.
    pub(crate) fn run(&self) -> Result<Estimate> {
        let resources = self.resources;
        let (kernel, backend) = resources.backend()?;
        let population = Population::new(self)?;
        let method = population.method();
        let mut workers = resources.workers(method, self.board.size())?;
        let threads = workers.len();
        // More threads than CPUs would only stretch the time of each task.
        workers.truncate(machine::cpus());

        // A signal waits for the descents too, so that what was sampled is not lost.
        let _under_way = resources.cancel.begin();
        let sampled = self.sample(&population, &mut workers, backend)?;
        if sampled.tasks == 0 && resources.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if let Some(share) = sampled.times.share_of_busy_cpu() {
            resources.warn(&format!(
                "the machine is busy: the sample got {:.0}% of the CPU time that it asked for; \
                 the times are for an idle machine, and may still be high",
                100.0 * share
            ));
        }
        let [solutions_low, solutions, solutions_high] = self.solutions(&population, &sampled.counts)?;
        let [core_seconds_low, core_seconds, core_seconds_high] =
            sampled.times.total_with_interval(population.len(), population.size());

        let busy_threads = (population.planned_tasks * method.threads_per_task() as u64).clamp(1, threads as u64);
        let evenly_shared = core_seconds / busy_threads.min(workers.len() as u64) as f64;
        let longest_draw = sampled.times.longest() / method.threads_per_task().min(workers.len()) as f64;
        let worker_bytes = workers.iter().map(Worker::bytes).max().unwrap_or(0) as u64;
        let saved_core_seconds = core_seconds * population.cost_of_saving();
        let (verify_kernel, verify_factor) = recount::kernel_and_factor(method, kernel);
        Ok(Estimate {
            solutions,
            solutions_low,
            solutions_high,
            core_seconds,
            core_seconds_low,
            core_seconds_high,
            wall_seconds: evenly_shared.max(longest_draw),
            longest_task_seconds: sampled.longest_saved_task.min(core_seconds),
            peak_bytes: BASE_BYTES + worker_bytes * busy_threads,
            method,
            kernel,
            threads,
            tasks: population.tasks(),
            sampled_tasks: sampled.tasks,
            interrupted: resources.cancel.is_cancelled(),
            saved_core_seconds,
            verify_core_seconds: saved_core_seconds * verify_factor,
            verify_kernel,
            saved_tasks: population.saved_tasks,
            worker_bytes,
            least_worker_bytes: method.least_bytes(self.board.size()) as u64,
        })
    }
}
