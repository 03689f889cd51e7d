//! Reading the checkpoints of one run together.

mod cover;
mod dropped;
mod folder;
mod overlap;
mod saved_file;
mod status;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::checkpoint::Warn;
use crate::checkpoint::file::Checkpoint;
use crate::checkpoint::file::header::Header;
use crate::checkpoint::file::ledger::{Kernels, Reconciler, Record};
use crate::error::shown;
use crate::plan::Plan;
use crate::sums::Sums;
use crate::{Board, Cancel, Error, FileFault, Kernel, Method, Result, Shard};
use cover::Cover;
pub use cover::Subtotal;
pub use dropped::Dropped;
use overlap::{Piece, disagreement};
pub use saved_file::SavedFile;
pub use status::{ShardState, ShardStatus};

/// The checkpoint files of one run, read without changing them. They may differ in their formats and shard counts.
///
/// [`merge`](crate::Counter::merge) adds them up, and [`verify`](crate::Counter::verify) rechecks them.
#[derive(Debug)]
pub struct SavedRun {
    pub(crate) plan: Arc<Plan>,
    /// Never empty.
    files: Vec<SavedFile>,
    /// For each shard count and index, the numbers of its files. Of files with the same bytes, only the first is here.
    by_shard: BTreeMap<(u32, u32), Vec<usize>>,
    cover: Cover,
    damaged: Vec<DamagedFile>,
}

/// A file that [`SavedRun::survey`] could read only in part, or not at all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DamagedFile {
    /// The path by which it was named.
    pub path: PathBuf,
    /// What is wrong with it, and what to do.
    pub cause: String,
}

impl SavedRun {
    /// Reads `paths`, among which a folder stands for the `*.ckpt` in it. Fails if a file is damaged, if they are of
    /// different runs, or if two disagree about the same tasks.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Self::open_bearing(paths, |_| false)
    }

    /// As [`open`](Self::open), but goes on past [damaged files](Self::damaged_files), with whatever records of theirs
    /// are sound. At least one file must have a sound header.
    pub fn survey(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Self::open_bearing(paths, |fault| fault != FileFault::Unreadable(ErrorKind::NotFound))
    }

    fn open_bearing(paths: &[impl AsRef<Path>], bears: fn(FileFault) -> bool) -> Result<Self> {
        let paths = folder::expand(paths)?;
        Self::read(&paths, bears, &Cancel::new())?.ok_or_else(|| match paths.first() {
            Some(path) => FileFault::Unfinished.at(path, "it holds no run yet; run its count first"),
            None => Error::Invalid("no checkpoint was named; name at least one".to_owned()),
        })
    }

    /// The sound records of the files that a count with the checkpoint `own` skips.
    pub(crate) fn skipped(paths: &[PathBuf], own: Option<&Path>, cancel: &Cancel, warn: Warn) -> Result<Option<Self>> {
        let bears = |fault| matches!(fault, FileFault::Damaged | FileFault::Contradiction);
        let skipped = Self::read(&folder::expand_without(paths, own, warn)?, bears, cancel)?;
        for DamagedFile { path, .. } in skipped.iter().flat_map(Self::damaged_files) {
            warn(&format!("{}: it is damaged, so only its sound records are skipped", shown(path)));
        }
        Ok(skipped)
    }

    /// Gives nothing if no file has a header yet. `bears` says which faults of a single file are only noted.
    fn read(paths: &[PathBuf], bears: fn(FileFault) -> bool, cancel: &Cancel) -> Result<Option<Self>> {
        let mut files = Vec::<SavedFile>::new();
        let mut by_shard = BTreeMap::<_, Vec<usize>>::new();
        let mut digests = HashSet::new();
        let mut copies = Vec::new();
        let mut faults = Vec::new();
        for (path, read) in paths.iter().zip(folder::read_all(paths, cancel)?) {
            let (file, fault) = match read {
                Ok(Some((file, fault))) => (Some(file), fault),
                Ok(None) => continue,
                Err(fault) => (None, Some(fault)),
            };
            match fault {
                Some(Error::Checkpoint { path, cause, fault }) if bears(fault) => {
                    faults.push((fault, DamagedFile { path, cause }));
                }
                Some(error) => return Err(error),
                None => {}
            }
            let Some(file) = file else { continue };
            if let Some(first) = files.first().filter(|first| !first.header.is_same_run(&file.header)) {
                return Err(file.header.clash(path, &first.header, &first.path));
            }
            if digests.insert(file.digest) {
                by_shard.entry((file.shard().count, file.shard().index)).or_default().push(files.len());
            } else {
                copies.push(files.len());
            }
            files.push(file);
        }
        let Some(first) = files.first() else {
            return faults.pop().map_or(Ok(None), |(fault, file)| Err(fault.at(&file.path, file.cause)));
        };
        let plan = Arc::new(first.header.plan(&first.path)?);
        let of_shard = |numbers: &Vec<usize>| Vec::from_iter(numbers.iter().map(|&number| &files[number]));
        by_shard.values().filter(|numbers| numbers.len() > 1).try_for_each(|numbers| compare(&of_shard(numbers)))?;
        let mut cover = Cover::new(&Vec::from_iter(by_shard.values().flat_map(of_shard)))?;
        cover.repeated.extend(of_shard(&copies).into_iter().flat_map(Piece::all).flat_map(|piece| piece.positions()));
        Ok(Some(Self { plan, files, by_shard, cover, damaged: faults.into_iter().map(|(_, file)| file).collect() }))
    }

    /// What [`survey`](Self::survey) went past. Those with a sound header are among the [`files`](Self::files) too.
    pub fn damaged_files(&self) -> &[DamagedFile] {
        &self.damaged
    }

    pub(crate) fn header(&self) -> &Header {
        &self.files[0].header
    }

    /// The files that hold a run, in the order in which they were named.
    pub fn files(&self) -> &[SavedFile] {
        &self.files
    }

    /// The files of each shard that has any.
    fn files_by_shard(&self) -> impl Iterator<Item = Vec<&SavedFile>> {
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

    /// The number of tasks that several files hold.
    pub fn tasks_repeated(&self) -> u64 {
        self.cover.repeated.len()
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

    pub(crate) fn sums(&self) -> Sums {
        self.cover.sums()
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
    pub(crate) fn together_with(&self, checkpoint: &Checkpoint) -> Result<(u64, Sums)> {
        let own = SavedFile::of(checkpoint);
        let cover = Cover::new(&Vec::from_iter(self.files_by_shard().flatten().chain([&own])))?;
        Ok((cover.done.len(), cover.sums()))
    }

    /// Every record once, in an order that does not depend on that of the files.
    pub(crate) fn batches(&self) -> impl Iterator<Item = (&SavedFile, Record)> {
        self.files_by_shard().flat_map(|files| {
            let mut batches = records_of(&files);
            batches.sort_by_key(|(_, record)| (record.steps.start, record.steps.end, record.sums.slide.is_none()));
            batches.dedup_by_key(|(_, record)| (record.steps.clone(), record.sums.solutions));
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
    let other = records.iter().find(|(_, other)| other.overlaps(steps)).map_or(file, |(other, _)| other);
    Err(disagreement(file, steps, other))
}
