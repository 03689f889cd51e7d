//! The number of solutions, from the counts of the sampled tasks or from descents, whichever says more.

use std::cmp::Reverse;

use super::population::Population;
use super::sample::Sample;
use super::{Estimator, descents};
use crate::runner::{Intake, Job, Runner};
use crate::{Cancel, Result, machine};

/// Jobs of descents for each second of the budget, which take about a tenth of it on one core.
const JOBS_A_SECOND: f64 = 40.0;

/// Enough jobs to give a spread, and few enough to wait for after a cancel.
const LEAST_JOBS: u64 = 40;

/// Enough for a margin far below that of the times.
const MOST_JOBS: u64 = 2000;

/// A sample with solutions in this many of its parts has an interval that can be trusted.
const ENOUGH_HITS: u64 = 40;

impl Estimator<'_> {
    /// The count of `population`, between the ends of its interval. `counts` are those of the draws that ran.
    pub(super) fn solutions(&self, population: &Population, counts: &Sample) -> Result<[u128; 3]> {
        let by_tasks = counts.total_with_interval(population.len());
        if counts.len() >= population.len() {
            return Ok(by_tasks);
        }
        let sums = self.descend()?;
        let by_descents =
            counts.share_with_interval(population.len(), population.len_of_whole_run(), descents::total(&sums));
        // On a board with few solutions either may find next to none, and its interval is then narrow by mistake.
        let worth = |sample: &Sample, [low, _, high]: [u128; 3]| (sample.hits().min(ENOUGH_HITS), Reverse(high - low));
        Ok(if sums.hits() > 0 && worth(&sums, by_descents) > worth(counts, by_tasks) { by_descents } else { by_tasks })
    }

    /// The sums of some jobs of descents. A cancel stops them only once there are enough for an estimate.
    fn descend(&self) -> Result<Sample> {
        let jobs = ((self.budget.as_secs_f64() * JOBS_A_SECOND) as u64).clamp(LEAST_JOBS, MOST_JOBS);
        let mut threads = vec![(); self.resources.thread_count()?.min(machine::cpus())];
        let mut sums = Sample::default();
        let descend = |job: &mut Job<()>| Ok(descents::job(self.board, self.seed, job.number));
        Runner::new(jobs, &Cancel::new()).run(&mut threads, descend, |done| {
            done.iter().for_each(|done| sums.add(done.count));
            let should_stop = self.resources.cancel.is_cancelled() && sums.len() >= LEAST_JOBS;
            Ok(if should_stop { Intake::Closed } else { Intake::Open })
        })?;
        Ok(sums)
    }
}
