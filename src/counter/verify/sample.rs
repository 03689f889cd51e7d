//! The batches that a verification draws, and how far their recounts have come.

use std::collections::HashMap;
use std::ops::Range;

use super::Difference;
use crate::checkpoint::{Kernels, Ledger, Record, Recounted};
use crate::runner::{Order, Steps};
use crate::{Kernel, SavedFile, SavedRun};

pub(super) struct Batch<'a> {
    pub(super) file: &'a SavedFile,
    pub(super) saved: Record,
    /// Its place among all the saved batches.
    rank: u64,
    tasks_left: u64,
    recounted: u128,
    pub(super) recounted_with: Kernels,
}

impl Batch<'_> {
    pub(super) fn is_finished(&self) -> bool {
        self.tasks_left == 0
    }
}

pub(super) struct Sample<'a> {
    /// The number of batches that it was drawn from.
    pub(super) population: usize,
    /// In the order of the draws, so that a sample which is cut short is still a random one.
    pub(super) batches: Vec<Batch<'a>>,
    /// Numbers the tasks of all the batches.
    steps: Steps,
    /// The tasks that have been recounted, by those numbers.
    done: Ledger,
    unlogged: Vec<Recounted>,
}

impl<'a> Sample<'a> {
    pub(super) fn draw(saved: &'a SavedRun, len: usize, seed: u64) -> Self {
        let population = saved.batches().count();
        let order = Order::new(population as u64, seed);
        let draws: HashMap<u64, u64> = (0..len.min(population) as u64).map(|draw| (order.at(draw), draw)).collect();
        let drawn = (0..).zip(saved.batches()).filter(|(rank, _)| draws.contains_key(rank));
        let mut batches = Vec::from_iter(drawn.map(|(rank, (file, saved))| Batch {
            file,
            rank,
            tasks_left: saved.len(),
            saved,
            recounted: 0,
            recounted_with: Kernels::default(),
        }));
        batches.sort_by_cached_key(|batch| draws[&batch.rank]);
        let steps = Steps::new(batches.iter().map(|batch| batch.saved.steps.clone()));
        Self { population, batches, steps, done: Ledger::unbatched(), unlogged: Vec::new() }
    }

    /// Leads from the number of a task in the sample to its draw and its step.
    pub(super) fn steps(&self) -> Steps {
        self.steps.clone()
    }

    /// The numbers of the tasks that are left.
    pub(super) fn gaps(&self) -> Vec<Range<u64>> {
        self.done.gaps(self.steps.len())
    }

    /// Takes in a line of the log. False if it is not of its batch, or is there twice.
    pub(super) fn resume(&mut self, Recounted { draw, shard, record }: &Recounted) -> bool {
        // The log may be of a larger sample.
        let Some(batch) = self.batches.get_mut(*draw as usize) else { return true };
        if batch.file.shard() != *shard || !batch.saved.spans(&record.steps) {
            return false;
        }
        let start = self.steps.first(*draw as usize) + (record.steps.start - batch.saved.steps.start);
        let numbers = start..start + record.len();
        if self.done.last_overlapping(&numbers).is_some() {
            return false;
        }
        self.done.add(Record { steps: numbers, ..record.clone() });
        batch.tasks_left -= record.len();
        batch.recounted += record.subtotal;
        batch.recounted_with = batch.recounted_with.union(record.kernels);
        true
    }

    /// Takes in the recount of one task.
    pub(super) fn add(&mut self, draw: usize, step: u64, subtotal: u128, kernel: Kernel, will_log: bool) {
        let record = Record { steps: step..step + 1, subtotal, kernels: Kernels::of(kernel) };
        let recounted = Recounted { draw: draw as u64, shard: self.batches[draw].file.shard(), record };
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
                joined.record.subtotal += next.record.subtotal;
            }
            follows
        });
        self.unlogged.drain(..)
    }

    pub(super) fn finished(&self) -> impl Iterator<Item = &Batch<'a>> {
        self.batches.iter().filter(|batch| batch.is_finished())
    }

    /// By shard and step.
    pub(super) fn differences(&self) -> Vec<Difference> {
        let mut wrong = Vec::from_iter(self.finished().filter(|batch| batch.recounted != batch.saved.subtotal));
        wrong.sort_by_key(|batch| batch.rank);
        let difference = |batch: &Batch| Difference {
            path: batch.file.path().to_owned(),
            tasks: batch.saved.steps.clone(),
            saved: batch.saved.subtotal,
            recounted: batch.recounted,
        };
        wrong.into_iter().map(difference).collect()
    }
}
