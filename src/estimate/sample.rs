//! From the counts of some tasks to the count of all.

/// The fewest draws that say anything about their spread. They run even if the time is up.
pub(super) const LEAST_SAMPLE: u64 = 8;

/// Student's t at 97.5%: the standard errors on each side of a 95% interval. The series is within 2% from three
/// degrees of `freedom`.
pub(super) fn students_t(freedom: f64) -> f64 {
    1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3)
}

/// The counts of tasks drawn without replacement.
#[derive(Default)]
pub(super) struct Sample {
    len: u64,
    /// The counts that were not 0.
    hits: u64,
    sum: u128,
    sum_of_squares: f64,
}

impl Sample {
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn hits(&self) -> u64 {
        self.hits
    }

    pub(super) fn add(&mut self, count: u128) {
        self.len += 1;
        self.hits += u64::from(count > 0);
        self.sum += count;
        self.sum_of_squares += (count as f64).powi(2);
    }

    pub(super) fn mean(&self) -> f64 {
        self.sum as f64 / self.len as f64
    }

    /// The standard deviation of one count, times Student's t at 97.5%.
    pub(super) fn margin_of_one(&self) -> f64 {
        let freedom = (self.len as f64 - 1.0).max(1.0);
        // A single count shows no spread, so that is taken to be as large as the count.
        let squares = if self.len > 1 {
            self.sum_of_squares - self.len as f64 * self.mean().powi(2)
        } else {
            self.sum_of_squares
        };
        let variance = squares.max(0.0) / freedom;
        students_t(freedom) * variance.sqrt()
    }

    /// The low end of a 95% interval for the sum over all `tasks`, the expected sum, and the high end.
    pub(super) fn total_with_interval(&self, tasks: u64) -> [u128; 3] {
        if self.len >= tasks {
            return [self.sum; 3];
        }
        let len = self.len as f64;
        let unseen = (tasks - self.len) as f64;
        let margin = self.margin_of_one() * (unseen * tasks as f64 / len).sqrt();
        // A sample that saw nothing leaves room for solutions in three tasks out of `len` (the rule of three).
        self.with_unseen(self.mean() * unseen, if self.sum == 0 { 3.0 * unseen / len } else { margin })
    }

    /// The same, where `tasks` are a random part of `all_tasks`, whose sum is known to be `total` within `margin`.
    pub(super) fn share_with_interval(&self, tasks: u64, all_tasks: u64, (total, margin): (f64, f64)) -> [u128; 3] {
        let unseen = (tasks - self.len) as f64;
        let share = unseen / (all_tasks - self.len) as f64;
        // Which tasks a shard happens to have adds to the margin. A whole run has them all.
        let of_chance = self.margin_of_one() * (unseen * (1.0 - share)).sqrt();
        self.with_unseen((total - self.sum as f64).max(0.0) * share, of_chance.hypot(margin * share))
    }

    fn with_unseen(&self, expected: f64, margin: f64) -> [u128; 3] {
        [-margin, 0.0, margin].map(|offset| self.sum + (expected + offset).round() as u128)
    }
}

#[cfg(test)]
mod tests {
    use super::super::draws::Draws;
    use super::*;
    use crate::plan::{Plan, Recipe, Worker};
    use crate::runner::Order;
    use crate::{Board, Cancel, Kernel, Symmetry};

    #[test]
    fn the_interval_holds_the_total_about_95_times_in_100() {
        let board = Board::new(14).unwrap();
        let backend = Kernel::best().backend().unwrap();
        for recipe in [Recipe::Join, Recipe::Dfs { rows: 4, symmetry: Symmetry::Full }] {
            let plan = Plan::new(&board, recipe);
            let mut worker = Worker::new(64 << 20);
            let count = |index| worker.count(&plan, index, recipe.method(), backend, &Cancel::new()).unwrap().solutions;
            let counts: Vec<u128> = (0..plan.len()).map(count).collect();
            let holds = |draw: &dyn Fn(u64) -> u64| {
                let mut sample = Sample::default();
                (0..200).for_each(|job| sample.add(counts[draw(job) as usize]));
                let [low, _, high] = sample.total_with_interval(plan.len());
                (low..=high).contains(&365_596)
            };
            let plain = (0..2000).filter(|&seed| holds(&|job| Order::new(plan.len(), seed).at(job))).count();
            assert!((1860..=1940).contains(&plain), "{recipe:?}: {plain} of 2000");
            let spread = (0..2000).filter(|&seed| holds(&|job| Draws::new(plan.len(), seed).at(job))).count();
            assert!(spread >= 1880, "{recipe:?}: {spread} of 2000");

            // A shard of 400 tasks, of which 100 ran.
            let holds = |&seed: &u64| {
                let count = |step| counts[Order::new(plan.len(), seed).at(step) as usize];
                let mut sample = Sample::default();
                (0..100).for_each(|step| sample.add(count(step)));
                let [low, _, high] = sample.share_with_interval(400, plan.len(), (365_596.0, 0.0));
                (low..=high).contains(&(0..400).map(count).sum())
            };
            let shards = (0..2000).filter(holds).count();
            assert!((1820..=1960).contains(&shards), "{recipe:?}: {shards} of 2000");
        }
    }

    #[test]
    fn an_empty_handed_sample_does_not_claim_that_there_is_nothing() {
        let mut sample = Sample::default();
        (0..10).for_each(|_| sample.add(0));
        assert_eq!(sample.total_with_interval(110), [0, 0, 30]);
        assert_eq!(sample.total_with_interval(10), [0, 0, 0]);
    }

    #[test]
    fn totals_pass_64_bits() {
        let mut light = Sample::default();
        let mut heavy = Sample::default();
        (0..100).for_each(|task| light.add((3 << 40) + (task % 2) * (2 << 40)));
        let [low, expected, high] = light.total_with_interval(1 << 23);
        assert!(expected == 1 << 65 && low.midpoint(high).abs_diff(expected) < 1 << 16);
        // The spread is a quarter of the mean, and two standard errors are a fifth of that.
        assert_eq!(((high - expected) as f64 / expected as f64 * 100.0).round(), 5.0);
        (0..10).for_each(|task| heavy.add((1 << 64) + task));
        assert_eq!(heavy.total_with_interval(10), [(10 << 64) + 45; 3]);
    }
}
