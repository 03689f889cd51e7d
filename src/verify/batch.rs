//! A saved batch, and how far its recount has come.

use std::path::Path;

use super::findings::Difference;
use super::recounts::Recounted;
use crate::checkpoint::{Kernels, Record};
use crate::sums::Sums;
use crate::{SavedFile, Shard};

pub(super) struct Batch<'a> {
    pub(super) file: &'a SavedFile,
    pub(super) saved: Record,
    /// Its place among all the saved batches.
    pub(super) rank: u64,
    /// The cells that plain enumeration has agreed with.
    pub(super) cells: u64,
    pub(super) recounted_with: Kernels,
    recounted: Sums,
    tasks_left: u64,
}

/// What a file said of a batch, and the other sums that its recount came to.
pub(super) struct Differed {
    pub(super) shard: Shard,
    pub(super) saved: Record,
    pub(super) recounted: Record,
}

impl<'a> Batch<'a> {
    pub(super) fn new(file: &'a SavedFile, saved: Record, rank: u64) -> Self {
        let tasks_left = saved.len();
        Self { file, saved, rank, cells: 0, recounted_with: Kernels::default(), recounted: Sums::ZERO, tasks_left }
    }

    /// Takes in a recount of tasks that it has had none of.
    pub(super) fn add(&mut self, Recounted { cells, record, .. }: &Recounted) {
        self.tasks_left -= record.len();
        self.recounted += record.sums;
        self.recounted_with = self.recounted_with.union(record.kernels);
        self.cells = self.cells.saturating_add(*cells);
    }

    pub(super) fn is_finished(&self) -> bool {
        self.tasks_left == 0
    }

    /// Nothing if the recount is unfinished, or agrees.
    pub(super) fn differed(&self) -> Option<Differed> {
        (self.is_finished() && !self.recounted.agrees(self.saved.sums)).then(|| Differed {
            shard: self.file.shard(),
            saved: self.saved.clone(),
            recounted: Record { steps: self.saved.steps.clone(), sums: self.recounted, kernels: self.recounted_with },
        })
    }

    pub(super) fn difference(&self) -> Option<Difference> {
        self.differed().map(|differed| differed.in_file(self.file.path()))
    }
}

impl Differed {
    /// Whether both tell of the same sums for the same batch.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.shard == other.shard && self.saved == other.saved && self.recounted.sums == other.recounted.sums
    }

    pub(super) fn in_file(&self, path: &Path) -> Difference {
        Difference {
            path: path.to_owned(),
            tasks: self.saved.steps.clone(),
            shard: self.shard,
            saved: self.saved.sums.solutions,
            recounted: self.recounted.sums.solutions,
            saved_slide_sum: self.saved.sums.slide,
            recounted_slide_sum: self.recounted.sums.slide,
        }
    }
}
