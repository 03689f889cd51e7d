//! The batches that a verification draws, and how far their recounts have come.

use std::collections::HashMap;
use std::ops::Range;

use super::findings::Difference;
use super::log::Recounted;
use crate::checkpoint::{Kernels, Ledger, Record};
use crate::runner::{Order, Steps};
use crate::sums::Sums;
use crate::{SavedFile, SavedRun, Shard};

#[derive(Clone)]
pub(super) struct Batch<'a> {
    pub(super) file: &'a SavedFile,
    pub(super) saved: Record,
    /// Its place among all the saved batches.
    pub(super) rank: u64,
    tasks_left: u64,
    recounted: Sums,
    pub(super) recounted_with: Kernels,
}

impl Batch<'_> {
    pub(super) fn is_finished(&self) -> bool {
        self.tasks_left == 0
    }
}

pub(super) struct Sample<'a> {
    /// The share of the draws that it has.
    share: Shard,
    /// The cells that plain enumeration has agreed with.
    pub(super) cells: u64,
    /// In the order of the draws, so that a sample which is cut short is still a random one.
    pub(super) batches: Vec<Batch<'a>>,
    /// Numbers the tasks of all the batches.
    steps: Steps,
    /// The tasks that have been recounted, by those numbers.
    done: Ledger,
    unlogged: Vec<Recounted>,
}

/// The first `len` draws of `seed` from the `population` of batches of `saved`, or all if there are fewer.
pub(super) fn draw(saved: &SavedRun, population: usize, len: usize, seed: u64) -> Vec<Batch<'_>> {
    let order = Order::new(population as u64, seed);
    let draws: HashMap<u64, u64> = (0..len.min(population) as u64).map(|draw| (order.at(draw), draw)).collect();
    let drawn = (0..).zip(saved.batches()).filter(|(rank, _)| draws.contains_key(rank));
    let mut batches = Vec::from_iter(drawn.map(|(rank, (file, saved))| Batch {
        file,
        rank,
        tasks_left: saved.len(),
        saved,
        recounted: Sums::ZERO,
        recounted_with: Kernels::default(),
    }));
    batches.sort_by_cached_key(|batch| draws[&batch.rank]);
    batches
}

impl<'a> Sample<'a> {
    /// Every M-th of the batches `drawn`.
    pub(super) fn new(drawn: &[Batch<'a>], share: Shard) -> Self {
        let batches = Vec::from_iter(drawn.iter().skip(share.index as usize).step_by(share.count as usize).cloned());
        let steps = Steps::new(batches.iter().map(|batch| batch.saved.steps.clone()));
        Self { share, cells: 0, batches, steps, done: Ledger::unbatched(), unlogged: Vec::new() }
    }

    /// Leads from the number of a task in the sample to its batch and its step.
    pub(super) fn steps(&self) -> Steps {
        self.steps.clone()
    }

    /// The numbers of the tasks that are left.
    pub(super) fn gaps(&self) -> Vec<Range<u64>> {
        self.done.gaps(self.steps.len())
    }

    /// Takes in a line of the log. False if it is not of its batch, or is there twice.
    pub(super) fn resume(&mut self, Recounted { draw, shard, cells, record }: &Recounted) -> bool {
        let number = draw / u64::from(self.share.count);
        // The log may be of a larger sample.
        let Some(batch) = self.batches.get_mut(number as usize) else { return true };
        if self.share.position(number) != *draw || batch.file.shard() != *shard || !batch.saved.spans(&record.steps) {
            return false;
        }
        let start = self.steps.first(number as usize) + (record.steps.start - batch.saved.steps.start);
        let numbers = start..start + record.len();
        if self.done.last_overlapping(&numbers).is_some() {
            return false;
        }
        self.done.add(Record { steps: numbers, ..record.clone() });
        batch.tasks_left -= record.len();
        batch.recounted += record.sums;
        self.cells = self.cells.saturating_add(*cells);
        batch.recounted_with = batch.recounted_with.union(record.kernels);
        true
    }

    /// Takes in a recount of tasks of batch `number`.
    pub(super) fn add(&mut self, number: usize, record: Record, cells: u64, will_log: bool) {
        let draw = self.share.position(number as u64);
        let shard = self.batches[number].file.shard();
        let recounted = Recounted { draw, shard, cells, record };
        assert!(self.resume(&recounted), "a task was dealt out twice");
        self.unlogged.extend(will_log.then_some(recounted));
    }

    /// What has been added since the last call, with neighbours joined.
    pub(super) fn take_unlogged(&mut self) -> impl Iterator<Item = Recounted> {
        self.unlogged.sort_by_key(|recounted| (recounted.draw, recounted.record.steps.start));
        self.unlogged.dedup_by(|next, joined| {
            let follows = (joined.draw, joined.record.steps.end) == (next.draw, next.record.steps.start);
            if follows {
                joined.record.steps.end = next.record.steps.end;
                joined.record.sums += next.record.sums;
                joined.cells += next.cells;
            }
            follows
        });
        self.unlogged.drain(..)
    }

    pub(super) fn finished(&self) -> impl Iterator<Item = &Batch<'a>> {
        self.batches.iter().filter(|batch| batch.is_finished())
    }

    /// The draws before the first unfinished one. Later ones that finished are the quick ones, and no fair sample.
    pub(super) fn fair_batches(&self) -> usize {
        self.batches.iter().take_while(|batch| batch.is_finished()).count()
    }

    /// By shard and step.
    pub(super) fn differences(&self) -> Vec<Difference> {
        let mut wrong = Vec::from_iter(self.finished().filter(|batch| !batch.recounted.agrees(batch.saved.sums)));
        wrong.sort_by_key(|batch| batch.rank);
        let difference = |batch: &Batch| Difference {
            path: batch.file.path().to_owned(),
            tasks: batch.saved.steps.clone(),
            shard: batch.file.shard(),
            saved: batch.saved.sums.solutions,
            recounted: batch.recounted.solutions,
            saved_slide_sum: batch.saved.sums.slide,
            recounted_slide_sum: batch.recounted.slide,
        };
        wrong.into_iter().map(difference).collect()
    }
}
