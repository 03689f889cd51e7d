//! The batches that a verification draws, and how far their recounts have come.

use std::collections::HashMap;
use std::ops::Range;

use sha2::{Digest, Sha256};

use super::batch::Batch;
use super::findings::Difference;
use super::recounts::{Recounted, Recounts};
use crate::checkpoint::text::lines::hex;
use crate::checkpoint::{Ledger, Record};
use crate::runner::{Order, Steps};
use crate::{SavedRun, Shard};

/// The batches that a sample is drawn from.
pub(super) struct Population<'a> {
    pub(super) run: &'a SavedRun,
    pub(super) len: usize,
    /// Stands for their tasks, and not for their sums. So it is the same once a wrong batch has been counted again.
    pub(super) digest: String,
}

impl<'a> Population<'a> {
    pub(super) fn of(run: &'a SavedRun) -> Self {
        let mut hasher = Sha256::new();
        let mut len = 0;
        for (file, Record { steps, .. }) in run.batches() {
            hasher.update(format!("{} {steps:?}\n", file.shard()));
            len += 1;
        }
        Self { run, len, digest: hex(&hasher.finalize()[..8]) }
    }

    /// The ranks of the batches that `share` gets of the first `len` draws of `seed`.
    pub(super) fn draws(&self, len: usize, seed: u64, share: Shard) -> impl Iterator<Item = u64> + use<> {
        let order = Order::new(self.len as u64, seed);
        let draws = u64::from(share.index)..len.min(self.len) as u64;
        draws.step_by(share.count as usize).map(move |draw| order.at(draw))
    }
}

pub(super) struct Sample<'a> {
    /// In the order of the draws, so that a sample which is cut short is still a random one.
    pub(super) batches: Vec<Batch<'a>>,
    /// Numbers the tasks of all the batches.
    steps: Steps,
    /// The tasks that have been recounted, by those numbers.
    done: Ledger,
    /// Each with the number of its batch.
    unlogged: Vec<(usize, Recounted)>,
}

impl<'a> Sample<'a> {
    /// The batches of `run` that have these `ranks`.
    pub(super) fn new(run: &'a SavedRun, ranks: impl Iterator<Item = u64>) -> Self {
        let numbers: HashMap<u64, usize> = ranks.zip(0..).collect();
        let drawn = (0..).zip(run.batches()).filter(|(rank, _)| numbers.contains_key(rank));
        let mut batches = Vec::from_iter(drawn.map(|(rank, (file, saved))| Batch::new(file, saved, rank)));
        batches.sort_by_cached_key(|batch| numbers[&batch.rank]);
        let steps = Steps::new(batches.iter().map(|batch| batch.saved.steps.clone()));
        Self { batches, steps, done: Ledger::unbatched(), unlogged: Vec::new() }
    }

    /// Leads from the number of a task in the sample to its batch and its step.
    pub(super) fn steps(&self) -> Steps {
        self.steps.clone()
    }

    /// The numbers of the tasks that are left.
    pub(super) fn gaps(&self) -> Vec<Range<u64>> {
        self.done.gaps(self.steps.len())
    }

    /// Takes in whatever a log holds of its batches.
    pub(super) fn resume(&mut self, recounts: &Recounts) {
        for number in 0..self.batches.len() {
            let batch = &self.batches[number];
            for recounted in recounts.of_batch(batch.file.shard(), &batch.saved.steps) {
                self.take_in(number, recounted);
            }
        }
    }

    /// Takes in a new recount of tasks of batch `number`.
    pub(super) fn add(&mut self, number: usize, record: Record, cells: u64, will_log: bool) {
        let recounted = Recounted { shard: self.batches[number].file.shard(), cells, record };
        self.take_in(number, &recounted);
        self.unlogged.extend(will_log.then_some((number, recounted)));
    }

    fn take_in(&mut self, number: usize, recounted: &Recounted) {
        let batch = &mut self.batches[number];
        let record = &recounted.record;
        let start = self.steps.first(number) + (record.steps.start - batch.saved.steps.start);
        let numbers = start..start + record.len();
        assert!(self.done.last_overlapping(&numbers).is_none(), "a task was dealt out twice");
        self.done.add(Record { steps: numbers, ..record.clone() });
        batch.add(recounted);
    }

    /// What has been added since the last call, with neighbours joined.
    pub(super) fn take_unlogged(&mut self) -> Vec<Recounted> {
        self.unlogged.sort_by_key(|(number, recounted)| (*number, recounted.start()));
        self.unlogged.dedup_by(|(next_number, next), (number, joined)| {
            let follows = number == next_number && joined.record.steps.end == next.record.steps.start;
            if follows {
                joined.record.steps.end = next.record.steps.end;
                joined.record.sums += next.record.sums;
                joined.cells += next.cells;
            }
            follows
        });
        self.unlogged.drain(..).map(|(_, recounted)| recounted).collect()
    }

    pub(super) fn finished(&self) -> impl Iterator<Item = &Batch<'a>> {
        self.batches.iter().filter(|batch| batch.is_finished())
    }

    /// The draws before the first unfinished one. Later ones that finished are the quick ones, and no fair sample.
    pub(super) fn fair_batches(&self) -> usize {
        self.batches.iter().take_while(|batch| batch.is_finished()).count()
    }

    /// The cells that plain enumeration has agreed with.
    pub(super) fn cells(&self) -> u64 {
        self.batches.iter().map(|batch| batch.cells).fold(0, u64::saturating_add)
    }

    /// By shard and step.
    pub(super) fn differences(&self) -> Vec<Difference> {
        let mut finished = Vec::from_iter(self.finished());
        finished.sort_by_key(|batch| batch.rank);
        finished.into_iter().filter_map(Batch::difference).collect()
    }
}
