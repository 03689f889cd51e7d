//! What the times of one setting come to.

use serde::{Deserialize, Serialize};

use crate::cli::human;

/// Runs of one setting that differ by more than this share of their median are noisy.
pub const NOISY_SPREAD: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The threads share one board.
    #[default]
    Strong,
    /// There is a copy of the board for each thread.
    Weak,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::Weak { "weak" } else { "strong" }
    }

    pub fn speedup_name(self) -> &'static str {
        if self == Self::Weak { "scaled speed-up" } else { "speed-up" }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Speed {
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub speedup: f64,
    pub efficiency: f64,
    /// The share of the work that would have to be serial to explain the speed-up: by Amdahl's law, as Karp and Flatt
    /// have it, or in a weak sweep by Gustafson's.
    pub serial_fraction: Option<f64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Load {
    /// The share of the workers' time that went into tasks.
    pub busy: f64,
    pub tasks: usize,
    pub longest_task_seconds: f64,
}

/// Of at least one number.
pub fn median(numbers: &[f64]) -> f64 {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

impl Speed {
    /// From the `seconds` of runs on `threads`, and those on one thread.
    pub fn new(mode: Mode, threads: usize, seconds: &[f64], base: &[f64]) -> Self {
        let threads = threads as f64;
        let median_seconds = median(seconds);
        let speedup = median(base) / median_seconds * if mode == Mode::Weak { threads } else { 1.0 };
        let loss = if mode == Mode::Weak { threads - speedup } else { threads / speedup - 1.0 };
        Self {
            median_seconds,
            min_seconds: seconds.iter().copied().fold(f64::INFINITY, f64::min),
            max_seconds: seconds.iter().copied().fold(0.0, f64::max),
            speedup,
            efficiency: speedup / threads,
            serial_fraction: (threads > 1.0).then(|| loss / (threads - 1.0)),
        }
    }

    /// The range, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.max_seconds - self.min_seconds) / self.median_seconds
    }

    pub fn range(&self) -> String {
        format!("{} to {}", human::seconds(self.min_seconds), human::seconds(self.max_seconds))
    }
}

/// The warning for runs whose widest [`Speed::spread`] is `spread`, without its remedy.
pub fn noise(spread: f64) -> String {
    format!("the samples are noisy, with a range of up to {:.0}% of the median", 100.0 * spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weak_sweep_matches_a_worked_example() {
        // Five boards take 10 s where one takes 8, so one thread would need 40 s, which is 4 times as long.
        let speed = Speed::new(Mode::Weak, 5, &[11.0, 9.0, 10.0], &[8.5, 7.5]);
        assert_eq!((speed.speedup, speed.efficiency, speed.spread()), (4.0, 0.8, 0.2));
        // Gustafson's law gives that for a serial quarter: 0.25 + 0.75 × 5.
        assert_eq!(speed.serial_fraction, Some(0.25));
    }
}
