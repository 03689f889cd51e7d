//! Reading the checkpoints of one run together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::format::{self, Contents, Header};
use super::ledger::{Kernels, Ledger, Record};
use crate::plan::Plan;
use crate::{Board, Error, Kernel, Method, Result, Shard};

/// The checkpoint files of one run, read without changing them.
///
/// [`merge`](crate::Counter::merge) adds them up, and [`verify`](crate::Counter::verify) rechecks them.
#[derive(Debug)]
pub struct SavedRun {
    pub(crate) plan: Plan,
    /// Never empty.
    pub(crate) files: Vec<SavedFile>,
    /// By shard. Work that several files hold is here once.
    shards: BTreeMap<u32, Ledger>,
}

#[derive(Debug)]
pub(crate) struct SavedFile {
    pub(crate) path: PathBuf,
    pub(crate) header: Header,
    pub(crate) ledger: Ledger,
}

impl SavedRun {
    /// Reads `paths`. Fails if one is damaged, if they are of different runs, or if two disagree about the same tasks.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut files: Vec<SavedFile> = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let bytes = super::file::read(path, &File::open(path).map_err(|cause| Error::unreadable(path, cause))?)?;
            match format::parse(&bytes) {
                Ok(Contents { header, ledger, .. }) => files.push(SavedFile { path: path.to_owned(), header, ledger }),
                Err(_) if format::ends_in_header(&bytes) => {}
                Err(cause) => return Err(Error::checkpoint(path, cause)),
            }
        }
        let first = files.first().ok_or_else(|| match paths.first() {
            Some(path) => Error::checkpoint(path.as_ref(), "it holds no run yet; run its count first"),
            None => Error::Invalid("no checkpoint was named; name at least one".to_owned()),
        })?;
        let plan = first.header.plan().map_err(|cause| Error::checkpoint(&first.path, cause))?;
        let mut by_shard: BTreeMap<u32, Vec<&SavedFile>> = BTreeMap::new();
        for file in &files {
            if file.header
                != (Header {
                    shard: Shard { index: file.header.shard.index, ..first.header.shard },
                    ..first.header.clone()
                })
            {
                let cause = format!(
                    "it is of a different run ({}) than {} ({})",
                    file.header,
                    first.path.display(),
                    first.header
                );
                return Err(Error::checkpoint(&file.path, format!("{cause}; name the files of one run only")));
            }
            by_shard.entry(file.header.shard.index).or_default().push(file);
        }
        let shards = by_shard.into_iter().map(|(shard, files)| Ok((shard, combine(&files)?))).collect::<Result<_>>()?;
        Ok(Self { plan, files, shards })
    }

    /// The board that the run counts.
    pub fn board(&self) -> &Board {
        &self.files[0].header.board
    }

    /// The method that the run uses.
    pub fn method(&self) -> Method {
        self.plan.recipe().method()
    }

    /// The number of tasks in the whole run.
    pub fn tasks(&self) -> u64 {
        self.plan.len()
    }

    /// The number of tasks that the files hold.
    pub fn tasks_done(&self) -> u64 {
        self.shards.values().map(Ledger::tasks_done).sum()
    }

    /// The number of shards in the whole run.
    pub fn shards(&self) -> u32 {
        self.files[0].header.shard.count
    }

    /// The shards that have tasks left, with or without a file, in rising order.
    pub fn unfinished_shards(&self) -> Vec<u32> {
        let done = |index: u32| self.shards.get(&index).map_or(0, Ledger::tasks_done);
        (0..self.shards())
            .filter(|&index| done(index) < Shard { index, count: self.shards() }.len(self.tasks()))
            .collect()
    }

    /// The kernels that did the work.
    pub fn kernels(&self) -> Vec<Kernel> {
        let records = self.shards.values().flat_map(Ledger::records);
        records.fold(Kernels::default(), |kernels, record| kernels.union(record.kernels)).iter().collect()
    }

    pub(crate) fn subtotal(&self) -> u128 {
        self.shards.values().map(Ledger::subtotal).sum()
    }
}

/// The work of several files of one shard. Longer records go first, so that a whole batch beats any part of it.
fn combine(files: &[&SavedFile]) -> Result<Ledger> {
    let mut records: Vec<(&SavedFile, &Record)> =
        files.iter().flat_map(|&file| file.ledger.records().map(move |record| (file, record))).collect();
    records.sort_by_key(|(_, record)| Reverse(record.len()));
    Ledger::reconcile(files[0].header.batch(), records.iter().map(|&(_, record)| record)).map_err(|position| {
        let (file, Record { steps, .. }) = records[position];
        let overlaps = |other: &Record| other.steps.start < steps.end && steps.start < other.steps.end;
        let (other, _) = records.iter().find(|(_, other)| overlaps(other)).unwrap_or(&records[position]);
        let cause =
            format!("it disagrees with {} about tasks {steps:?} of shard {}", other.path.display(), file.header.shard);
        Error::checkpoint(&file.path, format!("{cause}; verify each file alone to find the wrong one"))
    })
}
