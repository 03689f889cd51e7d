//! Reading the checkpoints of one run together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::cover::{Cover, Subtotal};
use super::file::Checkpoint;
use super::header::Header;
use super::ledger::{Kernels, Reconciler, Record};
use super::overlap::disagreement;
use super::saved_file::SavedFile;
use crate::plan::Plan;
use crate::{Board, Cancel, Error, FileFault, Kernel, Method, Result, Shard};

/// The checkpoint files of one run, read without changing them. They may differ in their formats and shard counts.
///
/// [`merge`](crate::Counter::merge) adds them up, and [`verify`](crate::Counter::verify) rechecks them.
#[derive(Debug)]
pub struct SavedRun {
    pub(crate) plan: Plan,
    /// Never empty.
    files: Vec<SavedFile>,
    /// For each shard count and index, the numbers of its files. Of files with the same bytes, only the first is here.
    by_shard: BTreeMap<(u32, u32), Vec<usize>>,
    pub(super) cover: Cover,
}

impl SavedRun {
    /// Reads `paths`. Fails if one is damaged, if they are of different runs, or if two disagree about the same tasks.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Self::read(paths, &Cancel::new())?.ok_or_else(|| match paths.first() {
            Some(path) => FileFault::Unfinished.at(path.as_ref(), "it holds no run yet; run its count first"),
            None => Error::Invalid("no checkpoint was named; name at least one".to_owned()),
        })
    }

    /// Gives nothing if no file has a header yet.
    pub(crate) fn read(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Option<Self>> {
        let (mut files, mut by_shard) = (Vec::<SavedFile>::new(), BTreeMap::<_, Vec<usize>>::new());
        let (mut names, mut digests) = (HashSet::new(), HashSet::new());
        for path in paths.iter().map(AsRef::as_ref).filter(|&path| names.insert(path)) {
            cancel.check().map_err(|_| Error::Cancelled)?;
            let Some(file) = SavedFile::read(path)? else { continue };
            if let Some(first) = files.first().filter(|first| !first.header.is_same_run(&file.header)) {
                return Err(file.header.clash(path, &first.header, &first.path));
            }
            if digests.insert(file.digest) {
                by_shard.entry((file.shard().count, file.shard().index)).or_default().push(files.len());
            }
            files.push(file);
        }
        let Some(first) = files.first() else { return Ok(None) };
        let plan = first.header.plan(&first.path)?;
        let of_shard = |numbers: &Vec<usize>| Vec::from_iter(numbers.iter().map(|&number| &files[number]));
        by_shard.values().filter(|numbers| numbers.len() > 1).try_for_each(|numbers| compare(&of_shard(numbers)))?;
        let cover = Cover::new(&Vec::from_iter(by_shard.values().flat_map(of_shard)))?;
        Ok(Some(Self { plan, files, by_shard, cover }))
    }

    pub(crate) fn header(&self) -> &Header {
        &self.files[0].header
    }

    /// The files that hold a run, in the order in which they were named.
    pub fn files(&self) -> &[SavedFile] {
        &self.files
    }

    /// The files of each shard that has any.
    pub(super) fn files_by_shard(&self) -> impl Iterator<Item = Vec<&SavedFile>> {
        self.by_shard.values().map(|numbers| numbers.iter().map(|&number| &self.files[number]).collect())
    }

    /// The board that the run counts.
    pub fn board(&self) -> &Board {
        &self.header().board
    }

    /// The method that the run uses.
    pub fn method(&self) -> Method {
        self.plan.recipe().method()
    }

    /// All that the numbering of the tasks depends on, as a checkpoint's header gives it: `n=8 open=all method=…`.
    pub fn definition(&self) -> String {
        self.header().definition()
    }

    /// The arguments of `nqueens count` that give this run, whatever the defaults are.
    pub fn arguments(&self) -> Vec<String> {
        self.header().arguments()
    }

    /// The number of tasks in the whole run.
    pub fn tasks(&self) -> u64 {
        self.plan.len()
    }

    /// The number of tasks that the files account for. Each counts once.
    pub fn tasks_done(&self) -> u64 {
        self.cover.done.len()
    }

    /// The number of tasks that several files hold, apart from exact copies of a file.
    pub fn tasks_repeated(&self) -> u64 {
        self.cover.repeated
    }

    /// The number of tasks that were saved but are not done, because their subtotal includes some tasks that another
    /// file holds too, and the two cannot be told apart. A count that [skips](crate::Counter::skip) the files
    /// does them.
    pub fn tasks_tangled(&self) -> u64 {
        self.cover.tangled
    }

    /// The number of shards in the whole run. Where the files differ in that, the greatest.
    pub fn shards(&self) -> u32 {
        self.by_shard.keys().next_back().map_or(1, |&(count, _)| count)
    }

    /// The kernels that did the work.
    pub fn kernels(&self) -> Vec<Kernel> {
        let records = self.files.iter().flat_map(SavedFile::records);
        records.fold(Kernels::default(), |kernels, record| kernels.union(record.kernels)).iter().collect()
    }

    /// The sums of the tasks that are done, in up to 4096 blocks that are the same for any shards. Where a record of
    /// format 1 reaches across blocks, those come as one.
    pub fn subtotals(&self) -> Vec<Subtotal> {
        self.cover.subtotals()
    }

    pub(crate) fn subtotal(&self) -> u128 {
        self.cover.subtotal()
    }

    /// Those of `steps` of `shard` that are not done.
    pub(crate) fn gaps(&self, shard: Shard, steps: Vec<Range<u64>>) -> Vec<Range<u64>> {
        let mut gaps: Vec<Range<u64>> = Vec::new();
        for step in steps.into_iter().flatten().filter(|&step| !self.cover.done.contains(shard.position(step))) {
            match gaps.last_mut() {
                Some(gap) if gap.end == step => gap.end += 1,
                _ => gaps.push(step..step + 1),
            }
        }
        gaps
    }

    /// The number of tasks that these files and `checkpoint` account for together, and their sum.
    pub(crate) fn together_with(&self, checkpoint: &Checkpoint) -> Result<(u64, u128)> {
        let own = SavedFile::of(checkpoint);
        let cover = Cover::new(&Vec::from_iter(self.files_by_shard().flatten().chain([&own])))?;
        Ok((cover.done.len(), cover.subtotal()))
    }

    /// Every record once, in an order that does not depend on that of the files.
    pub(crate) fn batches(&self) -> impl Iterator<Item = (&SavedFile, Record)> {
        self.files_by_shard().flat_map(|files| {
            let mut batches = records_of(&files);
            batches.sort_by_key(|(_, record)| (record.steps.start, record.steps.end));
            batches.dedup_by_key(|(_, record)| (record.steps.clone(), record.subtotal));
            batches
        })
    }
}

fn records_of<'a>(files: &[&'a SavedFile]) -> Vec<(&'a SavedFile, Record)> {
    files.iter().flat_map(|&file| file.records().map(move |record| (file, record))).collect()
}

/// Fails if one of several files of a shard has more for a part of a batch than another has for the whole.
fn compare(files: &[&SavedFile]) -> Result<()> {
    let mut records = records_of(files);
    records.sort_by_key(|(_, record)| Reverse(record.len()));
    let mut reconciler = Reconciler::new(files[0].header.batches());
    let Some((file, Record { steps, .. })) = records.iter().find(|(_, record)| !reconciler.agrees(record)) else {
        return Ok(());
    };
    let overlaps = |other: &Record| other.steps.start < steps.end && steps.start < other.steps.end;
    let other = records.iter().find(|(_, other)| overlaps(other)).map_or(file, |(other, _)| other);
    Err(disagreement(file, steps, other))
}
