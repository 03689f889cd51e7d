//! Recounts, found by the tasks that they are of. So one counts for as long as the run holds its batch, whichever files
//! its sample was drawn from.

use std::ops::Range;

use crate::Shard;
use crate::checkpoint::Record;

/// The recount of some tasks of one batch.
pub(super) struct Recounted {
    pub(super) shard: Shard,
    /// The cells of those tasks that plain enumeration agreed with.
    pub(super) cells: u64,
    pub(super) record: Record,
}

/// Puts the steps of all shards in one order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    shard: (u32, u32),
    step: u64,
}

impl Place {
    pub(super) fn new(shard: Shard, step: u64) -> Self {
        Self { shard: (shard.count, shard.index), step }
    }
}

impl Recounted {
    pub(super) fn start(&self) -> Place {
        Place::new(self.shard, self.record.steps.start)
    }
}

/// Those of one log, in the order of their starts.
#[derive(Default)]
pub(super) struct Recounts(Vec<Recounted>);

impl Recounts {
    pub(super) fn new(mut recounts: Vec<Recounted>) -> Self {
        recounts.sort_by_key(Recounted::start);
        Self(recounts)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Recounted> {
        self.0.iter()
    }

    /// Those that make up as much as possible of the batch `steps`, with no task twice. Recounts can overlap, since two
    /// files of one shard may hold different parts of a batch.
    pub(super) fn of_batch(&self, shard: Shard, steps: &Range<u64>) -> Vec<&Recounted> {
        let first_from = |step| self.0.partition_point(|it| it.start() < Place::new(shard, step));
        let starting_inside = &self.0[first_from(steps.start)..first_from(steps.end)];
        let inside = Vec::from_iter(starting_inside.iter().filter(|it| it.record.steps.end <= steps.end));
        let next_after = |at: usize| inside.partition_point(|it| it.record.steps.start < inside[at].record.steps.end);

        // The most tasks that the recounts from each index on can make up.
        let mut most = vec![0; inside.len() + 1];
        let most_with = |at: usize, most: &[u64]| inside[at].record.len() + most[next_after(at)];
        for at in (0..inside.len()).rev() {
            most[at] = most_with(at, &most).max(most[at + 1]);
        }
        let mut chosen = Vec::new();
        let mut at = 0;
        while at < inside.len() {
            if most_with(at, &most) == most[at] {
                chosen.push(inside[at]);
                at = next_after(at);
            } else {
                at += 1;
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkpoint::Kernels;

    #[test]
    fn a_batch_gets_the_recounts_that_make_up_the_most_of_it() {
        let recounted = |steps| {
            let record = Record { steps, sums: 0.into(), kernels: Kernels::default() };
            Recounted { shard: Shard::WHOLE, cells: 0, record }
        };
        let recounts = Recounts::new([10..12, 0..5, 3..10, 0..3, 0..3].map(recounted).into());
        let chosen = |shard, steps| {
            let chosen = recounts.of_batch(shard, &steps).into_iter();
            Vec::from_iter(chosen.map(|it| (it.record.steps.start, it.record.steps.end)))
        };
        assert_eq!(chosen(Shard::WHOLE, 0..10), [(0, 3), (3, 10)]);
        assert_eq!(chosen(Shard::WHOLE, 0..5), [(0, 5)]);
        assert_eq!(chosen(Shard::WHOLE, 4..20), [(10, 12)]);
        assert_eq!(chosen(Shard::new(0, 2).unwrap(), 0..10), []);
    }
}
