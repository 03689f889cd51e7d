//! The ratio of two sets of times, and whether it can be told from 1.
//!
//! Times have a floor and a long tail, so nothing is assumed of their distribution. Each time of one set is divided by
//! each of the other, and the Mann–Whitney test says how many of those ratios a 95% interval leaves out at either end.

use serde::Serialize;

use crate::cli::benchmarks::scale::stats::median;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Faster,
    Slower,
    Noise,
    /// The runs do not overlap, but so few could fall that way by chance.
    TooFewRuns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub of_medians: f64,
    pub low: f64,
    pub high: f64,
    pub verdict: Verdict,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Noise => "inside the noise",
            Self::TooFewRuns => "too few runs to tell",
        }
    }
}

impl Ratio {
    /// Below 1 if `seconds` are shorter than `first`. With too few runs for an interval, it spans all the ratios.
    pub fn new(seconds: &[f64], first: &[f64]) -> Self {
        let mut ratios: Vec<f64> = seconds.iter().flat_map(|time| first.iter().map(move |base| time / base)).collect();
        let left_out = critical_u(seconds.len(), first.len());
        let of_medians = median(seconds) / median(first);
        let ends = [left_out.unwrap_or(0), ratios.len() - 1 - left_out.unwrap_or(0)];
        let [low, high] = ends.map(|rank| *ratios.select_nth_unstable_by(rank, f64::total_cmp).1);
        let low = low.min(of_medians);
        let high = high.max(of_medians);
        let verdict = match left_out {
            _ if (low..=high).contains(&1.0) && low < high => Verdict::Noise,
            None => Verdict::TooFewRuns,
            Some(_) if high < 1.0 => Verdict::Faster,
            Some(_) if low > 1.0 => Verdict::Slower,
            Some(_) => Verdict::Noise,
        };
        Self { of_medians, low, high, verdict }
    }
}

/// The two-sided 5% point of U for sets of these sizes, by the normal approximation with a correction for continuity.
/// There is none if even sets that do not overlap are too likely.
fn critical_u(one: usize, other: usize) -> Option<usize> {
    let pairs = (one * other) as f64;
    let runs = (one + other) as f64;
    let u = pairs / 2.0 - 1.96 * (pairs * (runs + 1.0) / 12.0).sqrt() - 0.5;
    (u >= 0.0).then_some(u as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same point, by going through every way to interleave the two sets.
    fn exact_u(one: usize, other: usize) -> Option<usize> {
        let orders = (0..1u32 << (one + other)).filter(|order| order.count_ones() as usize == one);
        let u = |order: u32| {
            (0..32).filter(|at| order >> at & 1 == 1).map(|at| (!order & ((1 << at) - 1)).count_ones()).sum()
        };
        let mut all: Vec<u32> = orders.map(u).collect();
        all.sort_unstable();
        (all[all.len() / 40] as usize).checked_sub(1)
    }

    #[test]
    fn the_interval_is_never_narrower_than_the_exact_one_and_at_most_a_step_wider() {
        let steps = |u: Option<usize>| u.map_or(0, |u| u + 1);
        for (one, other) in (1..=9).flat_map(|one| (1..=9).map(move |other| (one, other))) {
            let ours = steps(critical_u(one, other));
            let exact = steps(exact_u(one, other));
            assert!(ours == exact || ours + 1 == exact, "{one} and {other} runs: {ours}, {exact}");
        }
        assert_eq!([3, 4, 5].map(|runs| critical_u(runs, runs)), [None, Some(0), Some(2)]);
    }

    #[test]
    fn a_ratio_matches_a_worked_example() {
        // The 25 ratios start 4/16, 5/16, 6/16 and end 7/9, 7/8, 8/9, 8/8. Two go at each end.
        let ratio = Ratio::new(&[6.0, 4.0, 8.0, 5.0, 7.0], &[10.0, 16.0, 8.0, 9.0, 10.0]);
        assert_eq!(ratio, Ratio { of_medians: 0.6, low: 0.375, high: 0.875, verdict: Verdict::Faster });
    }

    #[test]
    fn each_verdict_has_its_own_cause() {
        let first = [10.0, 11.0, 12.0, 13.0, 14.0];
        let verdict = |seconds: &[f64]| Ratio::new(seconds, &first).verdict;
        assert_eq!(verdict(&first.map(|time| time * 2.0)), Verdict::Slower);
        assert_eq!(verdict(&first.map(|time| time * 1.1)), Verdict::Noise);
        assert_eq!(verdict(&[20.0, 21.0]), Verdict::TooFewRuns);
        assert_eq!(Ratio::new(&[1.0; 5], &[1.0; 5]).verdict, Verdict::Noise);
    }
}
