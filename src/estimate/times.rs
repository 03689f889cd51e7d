//! From the times of some tasks to the time of all.
//!
//! Each draw has a size, which is 1 where nothing is known of it. The sample gives the seconds for a unit of size, and
//! the draws that did not run are taken to go at that rate (a ratio estimator). So a sample that happens to have too
//! many large draws does no harm, and the margin comes only from how far their times stray from their sizes.

use std::ops::Range;
use std::time::Duration;

use super::sample::{LEAST_SAMPLE, students_t};
use crate::machine::CpuShare;

/// A shared machine may be this many times faster or slower during a sample of seconds than over a whole run. The
/// sample cannot see that.
const DRIFT: f64 = 1.4;

/// With fewer later tasks than this, leaving out the first ones would add more chance than it removes bias.
const LEAST_LATER_TASKS: u64 = 16;

#[derive(Default)]
pub(super) struct Times {
    all: Sum,
    /// Without each worker's first task, which pays for memory and tables that a real run also pays for only once.
    later: Sum,
    longest: f64,
    cpu_share: CpuShare,
}

/// Sums over some draws, from which their rate and its margin follow. There may be too many draws to keep.
#[derive(Default)]
struct Sum {
    draws: u64,
    cpu_seconds: f64,
    size: f64,
    seconds_squared: f64,
    seconds_by_size: f64,
    size_squared: f64,
}

impl Sum {
    fn add(&mut self, seconds: f64, size: f64) {
        self.draws += 1;
        self.cpu_seconds += seconds;
        self.size += size;
        self.seconds_squared += seconds * seconds;
        self.seconds_by_size += seconds * size;
        self.size_squared += size * size;
    }

    /// The seconds for a unit of size.
    fn rate(&self) -> f64 {
        self.cpu_seconds / self.size
    }

    /// The margin of a 95% interval for the rate, as a share of it.
    fn margin(&self) -> f64 {
        let draws = self.draws as f64;
        if self.draws < LEAST_SAMPLE || self.cpu_seconds == 0.0 {
            // These cannot show their spread. Times usually have a standard deviation of about their mean.
            return 2.0 / draws.sqrt();
        }
        // The sum of (seconds - rate × size)².
        let residuals =
            self.seconds_squared - 2.0 * self.rate() * self.seconds_by_size + self.rate().powi(2) * self.size_squared;
        let variance = residuals.max(0.0) / (draws - 1.0);
        students_t(draws - 1.0) * (variance * draws).sqrt() / self.cpu_seconds
    }
}

impl Times {
    /// The tasks of a worker come in the order in which it ran them.
    pub(super) fn add(&mut self, worker: usize, time: Range<Duration>, cpu: Duration, size: f64) {
        self.all.add(cpu.as_secs_f64(), size);
        if self.cpu_share.has(worker) {
            self.later.add(cpu.as_secs_f64(), size);
        }
        self.cpu_share.add(worker, time.start.as_secs_f64()..time.end.as_secs_f64(), cpu.as_secs_f64());
        self.longest = self.longest.max(cpu.as_secs_f64());
    }

    /// The expected CPU seconds of all `draws`, whose sizes add up to `size`, between the ends of its interval.
    pub(super) fn total_with_interval(&self, draws: u64, size: f64) -> [f64; 3] {
        let mut total = self.all.cpu_seconds;
        let mut luck = 0.0;
        if self.all.draws < draws {
            let typical = if self.later.draws >= LEAST_LATER_TASKS { &self.later } else { &self.all };
            total += typical.rate() * (size - self.all.size).max(0.0);
            luck = typical.margin() * (1.0 - self.all.draws as f64 / draws as f64).sqrt();
        }
        // The two errors are independent. Both are taken as factors, since a sample that misses the few long tasks is
        // low by more than one that has too many is high.
        let factor = luck.hypot(DRIFT.ln()).exp();
        [total / factor, total, total * factor]
    }

    pub(super) fn longest(&self) -> f64 {
        self.longest
    }

    /// The share of their time for which the tasks had a CPU, if that shows the machine to be busy.
    pub(super) fn share_of_busy_cpu(&self) -> Option<f64> {
        self.cpu_share.if_busy()
    }
}

#[cfg(test)]
mod tests {
    use super::super::draws::Draws;
    use super::*;
    use crate::random::Random;

    impl Times {
        fn total(&self, draws: u64) -> f64 {
            self.total_with_interval(draws, draws as f64)[1]
        }
    }

    /// A random factor from 1 / `most` to `most`.
    fn factor(random: &mut Random, most: f64) -> f64 {
        most.powf(random.below(2001) as f64 / 1000.0 - 1.0)
    }

    /// Seconds and sizes like those of the bundles of n=22. They come in classes, in each of which the sizes rise
    /// steeply, and each class has its own rate. Together they take about 200 s.
    fn skewed_bundles() -> Vec<(f64, f64)> {
        let mut random = Random(1);
        let mut bundles = Vec::new();
        for (len, rate) in [(67, 3e-6), (165, 1.6e-6), (330, 6e-7), (462, 4e-7)] {
            let sizes = (1..=len).map(|rank| f64::from(rank).powf(2.4));
            bundles.extend(sizes.map(|size| (size * rate * factor(&mut random, 1.5), size)));
        }
        bundles
    }

    /// Of 1000 samples of `budget` seconds, each on a machine that is up to `drift` times too fast or too slow: how
    /// many intervals hold the true time, and the median of their high ends over their low ends.
    fn coverage(bundles: &[(f64, f64)], budget: f64, drift: f64) -> (usize, f64) {
        let len = bundles.len() as u64;
        let truth: f64 = bundles.iter().map(|(seconds, _)| seconds).sum();
        let interval = |seed: u64| {
            let speed = factor(&mut Random(!seed), drift);
            let draws = Draws::new(len, seed);
            let mut times = Times::default();
            while times.all.draws < LEAST_SAMPLE || times.all.cpu_seconds < budget {
                let (seconds, size) = bundles[draws.at(times.all.draws) as usize];
                times.add(0, Duration::ZERO..Duration::ZERO, Duration::from_secs_f64(seconds * speed), size);
            }
            times.total_with_interval(len, bundles.iter().map(|(_, size)| size).sum())
        };
        let intervals = Vec::from_iter((0..1000).map(interval));
        let mut widths = Vec::from_iter(intervals.iter().map(|[low, _, high]| high / low));
        widths.sort_by(f64::total_cmp);
        (intervals.iter().filter(|&&[low, _, high]| (low..=high).contains(&truth)).count(), widths[500])
    }

    #[test]
    fn the_interval_holds_the_time_of_skewed_bundles_on_a_drifting_machine_and_is_narrow() {
        let (held, width) = coverage(&skewed_bundles(), 10.0, 1.35);
        assert!(held >= 950 && width < 2.2, "{held} of 1000, with a width of {width}");
    }

    #[test]
    fn the_least_sample_and_unknown_sizes_widen_the_interval_enough() {
        let sized = skewed_bundles();
        let unknown = Vec::from_iter(sized.iter().map(|&(seconds, _)| (seconds, 1.0)));
        for (bundles, budget) in [(&sized, 0.0), (&unknown, 0.0), (&unknown, 10.0)] {
            let (held, width) = coverage(bundles, budget, 1.3);
            assert!(held >= 930 && width > 2.0, "{held} of 1000, with a width of {width}");
        }
    }

    #[test]
    fn a_single_draw_gives_a_wide_interval_and_all_leave_only_the_drift() {
        let [low, total, high] = times(1, 1).total_with_interval(100, 100.0);
        assert!(total == 1100.0 && low < total / 5.0 && high > total * 5.0);
        let [_, total, high] = times(20, 1).total_with_interval(20, 20.0);
        assert!((high / total - DRIFT).abs() < 1e-9);
    }

    /// Tasks of one second of CPU time, but for a first of eleven, that take `stretch` times as long by the clock.
    fn times(tasks: u32, stretch: u32) -> Times {
        let mut times = Times::default();
        let mut clock = Duration::ZERO;
        for task in 0..tasks {
            let cpu = Duration::from_secs(if task == 0 { 11 } else { 1 });
            times.add(0, clock..clock + cpu * stretch, cpu, 1.0);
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
