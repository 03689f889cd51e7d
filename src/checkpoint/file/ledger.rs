//! Which tasks of a shard are done, and their subtotals.
//!
//! Tasks are grouped into a few thousand batches, and neighbouring results within a batch are added up. So the ledger
//! stays small however many tasks there are, and any batch can still be rechecked alone.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::sums::Sums;
use crate::{Kernel, Shard};

/// A set of kernels, with a bit for each of [`Kernel::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kernels(pub(crate) u8);

impl Kernels {
    /// The fastest kernel of this CPU that is none of these, or if there is none, its fastest.
    pub(crate) fn fastest_other(self) -> Kernel {
        Kernel::usable().into_iter().rfind(|&kernel| !self.contains(kernel)).unwrap_or_else(Kernel::best)
    }

    pub(crate) fn of(kernel: Kernel) -> Self {
        Self(1 << kernel as u8)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn contains(self, kernel: Kernel) -> bool {
        self.union(Self::of(kernel)) == self
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Kernel> {
        Kernel::ALL.into_iter().filter(move |&kernel| self.contains(kernel))
    }
}

/// The sums of consecutive tasks of a shard, all in one batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) steps: Range<u64>,
    pub(crate) sums: Sums,
    pub(crate) kernels: Kernels,
}

impl Record {
    pub(crate) fn len(&self) -> u64 {
        self.steps.end - self.steps.start
    }

    pub(crate) fn overlaps(&self, steps: &Range<u64>) -> bool {
        self.steps.start < steps.end && steps.start < self.steps.end
    }

    pub(crate) fn spans(&self, steps: &Range<u64>) -> bool {
        self.steps.start <= steps.start && steps.end <= self.steps.end
    }
}

/// How the steps of a shard fall into batches: two share one if `shard` puts them in the same `width` positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batches {
    pub(crate) shard: Shard,
    pub(crate) width: u64,
}

impl Batches {
    pub(crate) fn of(self, step: u64) -> u64 {
        self.shard.position(step) / self.width
    }

    fn starts_at(self, step: u64) -> bool {
        step == 0 || self.of(step - 1) != self.of(step)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    batches: Batches,
    /// By first step. No two overlap, and none could be joined to the next.
    records: BTreeMap<u64, Record>,
}

/// Makes a ledger of records that may repeat each other.
pub(crate) struct Reconciler {
    pub(crate) ledger: Ledger,
    /// The records as they came, before any joining. Nearly all come in rising order, and those need no hashing.
    rising: Vec<Record>,
    others: HashMap<Range<u64>, Sums>,
}

impl Reconciler {
    pub(crate) fn new(batches: Batches) -> Self {
        Self { ledger: Ledger::new(batches), rising: Vec::new(), others: HashMap::new() }
    }

    /// Adds `record` unless it overlaps an earlier one. False if it contradicts the earlier ones.
    pub(crate) fn agrees(&mut self, record: &Record) -> bool {
        let as_first_seen = if self.rising.last().is_none_or(|last| last.steps.start < record.steps.start) {
            self.rising.push(record.clone());
            record.sums
        } else {
            match self.rising.binary_search_by_key(&record.steps.start, |earlier| earlier.steps.start) {
                Ok(at) if self.rising[at].steps == record.steps => self.rising[at].sums,
                _ => *self.others.entry(record.steps.clone()).or_insert(record.sums),
            }
        };
        as_first_seen.agrees(record.sums)
            && match self.ledger.last_overlapping(&record.steps) {
                None => {
                    self.ledger.add(record.clone());
                    true
                }
                Some(earlier) if earlier.steps == record.steps => earlier.sums.agrees(record.sums),
                Some(earlier) => !earlier.spans(&record.steps) || earlier.sums.solutions >= record.sums.solutions,
            }
    }
}

impl Ledger {
    pub(crate) fn new(batches: Batches) -> Self {
        Self { batches, records: BTreeMap::new() }
    }

    /// One that joins any neighbours.
    pub(crate) fn unbatched() -> Self {
        Self::new(Batches { shard: Shard::WHOLE, width: u64::MAX })
    }

    pub(crate) fn last_overlapping(&self, steps: &Range<u64>) -> Option<&Record> {
        if self.is_beyond_all(steps.start) {
            return None;
        }
        let (_, before_end) = self.records.range(..steps.end).next_back()?;
        (before_end.steps.end > steps.start).then_some(before_end)
    }

    /// The usual case, which takes no search.
    fn is_beyond_all(&self, step: u64) -> bool {
        self.records.last_key_value().is_none_or(|(_, last)| last.steps.end <= step)
    }

    /// Adds a record of tasks that are not in the ledger yet.
    pub(crate) fn add(&mut self, mut record: Record) {
        if self.is_beyond_all(record.steps.start) && self.batches.starts_at(record.steps.start) {
            self.records.insert(record.steps.start, record);
            return;
        }
        let join = |first: &mut Record, second: Record| {
            first.steps.end = second.steps.end;
            first.sums += second.sums;
            first.kernels = first.kernels.union(second.kernels);
        };
        if !self.batches.starts_at(record.steps.end)
            && let Some(next) = self.records.remove(&record.steps.end)
        {
            join(&mut record, next);
        }
        match self.records.range_mut(..record.steps.start).next_back() {
            Some((_, previous))
                if previous.steps.end == record.steps.start && !self.batches.starts_at(record.steps.start) =>
            {
                join(previous, record);
            }
            _ => drop(self.records.insert(record.steps.start, record)),
        }
    }

    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(&Record) -> bool) {
        self.records.retain(|_, record| keeps(record));
    }

    pub(crate) fn records(&self) -> impl ExactSizeIterator<Item = &Record> {
        self.records.values()
    }

    pub(crate) fn tasks_done(&self) -> u64 {
        self.records().map(Record::len).sum()
    }

    pub(crate) fn sums(&self) -> Sums {
        self.records().map(|record| record.sums).sum()
    }

    /// The steps below `len` that no record covers.
    pub(crate) fn gaps(&self, len: u64) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.records().map(|record| record.steps.end));
        let ends = self.records().map(|record| record.steps.start).chain([len]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Order;

    const TENS: Batches = Batches { shard: Shard::WHOLE, width: 10 };

    fn record(steps: Range<u64>, subtotal: u128) -> Record {
        Record { steps, sums: subtotal.into(), kernels: Kernels::of(Kernel::Scalar) }
    }

    #[test]
    fn tasks_in_any_order_join_into_batches_and_sums_pass_64_bits() {
        let mut ledger = Ledger::new(TENS);
        let big = u128::from(u64::MAX);
        for step in (0..25).map(|position| Order::new(25, 7).at(position)).filter(|&step| step != 13) {
            ledger.add(record(step..step + 1, big));
        }
        let expected =
            [record(0..10, 10 * big), record(10..13, 3 * big), record(14..20, 6 * big), record(20..25, 5 * big)];
        assert!(ledger.records().eq(&expected));
        assert_eq!((ledger.sums().solutions, ledger.gaps(27)), (24 * big, vec![13..14, 25..27]));
    }

    #[test]
    fn work_present_twice_counts_once_or_is_refused() {
        let reconcile = |last| {
            let mut reconciler = Reconciler::new(TENS);
            let agrees = [record(0..3, 5), record(3..7, 6), last].iter().all(|record| reconciler.agrees(record));
            agrees.then(|| reconciler.ledger.sums().solutions)
        };
        for agreeing in [record(0..3, 5), record(0..7, 11), record(2..5, 4), record(5..9, 100)] {
            assert_eq!(reconcile(agreeing), Some(11));
        }
        for contradicting in [record(0..3, 4), record(0..7, 12), record(2..5, 12)] {
            assert_eq!(reconcile(contradicting), None);
        }
    }
}
