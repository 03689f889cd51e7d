//! Dividing an estimated run into the jobs of a cluster, one shard to a job.

use std::time::Duration;

use super::Estimate;
use crate::workers::BASE_BYTES;
use crate::{Error, MAX_THREADS, Result, Shard};

/// The allowance for an estimate that is low, or a node that is slow.
const TIME_MARGIN: f64 = 1.25;

/// The allowance for a task that needs more time or memory than any in the sample.
const TASK_MARGIN: u32 = 2;

/// The size of a job array that Slurm takes by default.
const USUAL_ARRAY: u64 = 1000;

/// A job of fewer seconds is not worth queueing just to use more cores.
const SHORTEST_JOB: f64 = 60.0;

/// A lost machine loses its shard, so a run is cut into a hundred. But a shard of under ten seconds is mostly the
/// login, and one of over ten minutes is too much to lose.
const SMALL_SHARDS: f64 = 100.0;
const SMALL_SHARD_SECONDS: (f64, f64) = (10.0, 600.0);

/// With fewer tasks for each core, much of a shard is spent waiting for its last.
const LEAST_TASKS_A_CORE: u64 = 4;

/// A folder of more files than this is slow to look through.
const MOST_SMALL_SHARDS: u64 = 10_000;

/// A way to run a count on a cluster, from [`Estimate::advise`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The number of shards, and so of jobs.
    pub shards: u32,
    /// The cores, and so the threads, of each job.
    pub job_cores: usize,
    /// A memory cap for each job, in whole MiB.
    pub job_memory_bytes: u64,
    /// The expected time of a job, in seconds.
    pub job_seconds: f64,
    /// The expected time of all jobs on the given cores, without any wait in a queue, in seconds.
    pub run_seconds: f64,
    /// False if jobs may overrun the time limit however many there are.
    pub fits_time_limit: bool,
}

impl Estimate {
    /// How to divide the estimated work for `cores` cores in all, each as fast as this machine's, so that every job
    /// ends within `time_limit`. Unless `job_cores` is given, a job has one core, or as many more as it takes to stay
    /// within 1000 jobs.
    pub fn advise(&self, cores: usize, job_cores: Option<usize>, time_limit: Option<Duration>) -> Result<Advice> {
        let limit = time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
        let most = cores.min(MAX_THREADS);
        let mut advice = match job_cores.unwrap_or(1) {
            job_cores if (1..=most).contains(&job_cores) => self.divide(cores, job_cores, limit),
            job_cores => {
                return Err(Error::Invalid(format!(
                    "a job cannot have {job_cores} of {cores} cores; choose 1 to {most}"
                )));
            }
        };
        while job_cores.is_none() && u64::from(advice.shards) > USUAL_ARRAY && 2 * advice.job_cores <= most {
            advice = self.divide(cores, 2 * advice.job_cores, limit);
        }
        Ok(advice)
    }

    /// The number of shards to deal out one at a time to machines of `machine_cores` cores, so that a machine that is
    /// lost with its shard costs little.
    pub fn small_shards(&self, machine_cores: usize) -> u32 {
        let cores = machine_cores.max(1);
        let seconds = self.saved_core_seconds / cores as f64;
        let shard_seconds = (seconds / SMALL_SHARDS).clamp(SMALL_SHARD_SECONDS.0, SMALL_SHARD_SECONDS.1);
        let most = self.saved_tasks / LEAST_TASKS_A_CORE / (cores / self.method.threads_per_task().min(cores)) as u64;
        ((seconds / shard_seconds).round() as u64).min(most).clamp(1, MOST_SMALL_SHARDS) as u32
    }

    fn divide(&self, cores: usize, job_cores: usize, limit: f64) -> Advice {
        let at_once = (cores / job_cores) as u64;
        let most = self.saved_tasks.clamp(1, Shard::MAX_COUNT.into());
        let fits = |shards: u64| self.longest_job(shards, job_cores) <= limit;
        let needed = least(most, fits);
        // Whole rounds of jobs leave no core idle.
        let worthwhile = (self.saved_core_seconds / job_cores as f64 / SHORTEST_JOB) as u64;
        let shards = needed.unwrap_or(1).next_multiple_of(at_once).min(worthwhile).clamp(needed.unwrap_or(1), most);
        let helpers = self.method.threads_per_task().min(job_cores) as f64;
        let job_seconds =
            (self.saved_core_seconds / (shards as f64 * job_cores as f64)).max(self.mean_task() / helpers);
        let worker_bytes = (u64::from(TASK_MARGIN) * self.worker_bytes).max(self.least_worker_bytes);
        Advice {
            shards: shards as u32,
            job_cores,
            job_memory_bytes: (BASE_BYTES + job_cores as u64 * worker_bytes).next_multiple_of(1 << 20),
            job_seconds,
            run_seconds: (job_seconds * shards.div_ceil(at_once) as f64).max(self.longest_task_seconds / helpers),
            fits_time_limit: needed.is_some(),
        }
    }

    fn mean_task(&self) -> f64 {
        self.saved_core_seconds / self.saved_tasks.max(1) as f64
    }

    /// The seconds within which the unluckiest of `shards` jobs should end.
    fn longest_job(&self, shards: u64, job_cores: usize) -> f64 {
        let work = self.saved_core_seconds / shards as f64;
        let task = f64::from(TASK_MARGIN) * self.longest_task_seconds;
        // A shard is a random draw of tasks, so the variance of its work is at most that work times the longest task.
        let unlucky_work = work + 3.0 * (work * self.longest_task_seconds).sqrt();
        let tasks_a_core = self.saved_tasks.div_ceil(shards * job_cores as u64);
        (TIME_MARGIN * unlucky_work / job_cores as f64 + task).min(tasks_a_core as f64 * task)
    }
}

/// The least number from 1 to `most` that `fits`, given that all above it do.
fn least(most: u64, fits: impl Fn(u64) -> bool) -> Option<u64> {
    let mut low = 1;
    let mut high = most;
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if fits(middle) { (low, middle) } else { (middle + 1, high) };
    }
    fits(low).then_some(low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Counter, Method};

    const HOUR: Duration = Duration::from_secs(3600);

    /// A run of `core_hours` in a million tasks, of which the longest is three times the mean.
    fn estimate(core_hours: f64) -> Estimate {
        let small = Counter::new().method(Method::Join).estimate(&Board::new(6).unwrap(), HOUR).unwrap();
        let saved_core_seconds = 3600.0 * core_hours;
        let saved_tasks = 1_000_000;
        let longest_task_seconds = 3.0 * saved_core_seconds / saved_tasks as f64;
        Estimate { saved_core_seconds, longest_task_seconds, saved_tasks, worker_bytes: 50 << 20, ..small }
    }

    #[test]
    fn jobs_fill_whole_rounds_and_end_within_the_limit() {
        let advice = estimate(10_000.0).advise(256, None, Some(24 * HOUR)).unwrap();
        // Two rounds would be jobs of 19.5 hours, which leave less than the margin.
        assert_eq!((advice.shards, advice.job_cores, advice.fits_time_limit), (768, 1, true));
        assert_eq!((advice.job_seconds, advice.run_seconds), (46_875.0, 140_625.0));
        assert_eq!(advice.job_memory_bytes, BASE_BYTES + (100 << 20));
        assert_eq!(estimate(10_000.0).advise(256, None, None).unwrap().shards, 256);
    }

    #[test]
    fn jobs_get_more_cores_where_there_would_be_too_many() {
        let advice = estimate(10_000.0).advise(256, None, Some(4 * HOUR)).unwrap();
        assert!(advice.job_cores == 4 && advice.shards <= 1000 && advice.shards.is_multiple_of(64), "{advice:?}");
        assert_eq!(advice.job_memory_bytes, BASE_BYTES + (400 << 20));
        let asked = estimate(10_000.0).advise(256, Some(1), Some(4 * HOUR)).unwrap();
        assert!(asked.job_cores == 1 && asked.shards > 3125, "{asked:?}");
    }

    #[test]
    fn a_short_run_is_not_cut_into_moments() {
        assert_eq!([0.0, 0.001, 0.5].map(|hours| estimate(hours).advise(256, None, None).unwrap().shards), [1, 1, 30]);
    }

    #[test]
    fn small_shards_last_from_ten_seconds_to_ten_minutes() {
        assert_eq!(
            [0.0, 1.0, 16.0, 1600.0, 1e6].map(|hours| estimate(hours).small_shards(16)),
            [1, 23, 100, 600, 10_000]
        );
        let few_tasks = |method| Estimate { saved_tasks: 640, method, ..estimate(1600.0) }.small_shards(16);
        assert_eq!([Method::Join, Method::Colour].map(few_tasks), [10, 160]);
    }

    #[test]
    fn a_limit_that_a_task_may_overrun_does_not_fit() {
        let fits = |seconds| estimate(10_000.0).advise(64, None, Some(Duration::from_secs(seconds))).unwrap();
        assert_eq!([100, 200, 220].map(|seconds| fits(seconds).fits_time_limit), [false, false, true]);
    }

    #[test]
    fn any_advice_can_be_followed() {
        for (hours, cores) in [(1e-6, 1), (1.0, 3), (1e4, 1_000_000), (1e9, 7), (1e9, 100_000)] {
            for limit in [None, Some(Duration::from_nanos(1)), Some(HOUR), Some(Duration::MAX)] {
                let advice = estimate(hours).advise(cores, None, limit).unwrap();
                assert!(Shard::new(0, advice.shards).is_ok() && advice.job_cores <= cores.min(MAX_THREADS));
                assert!(!advice.fits_time_limit || limit.is_none_or(|limit| advice.job_seconds < limit.as_secs_f64()));
            }
        }
        for (cores, job_cores) in [(0, None), (4, Some(0)), (4, Some(5)), (10_000, Some(5000))] {
            assert!(matches!(estimate(1.0).advise(cores, job_cores, None), Err(Error::Invalid(_))));
        }
    }
}
