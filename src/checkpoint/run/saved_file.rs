//! One checkpoint, read without changing it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::checkpoint::file::Checkpoint;
use crate::checkpoint::file::format::{self, NOUN};
use crate::checkpoint::file::header::{Header, MEND};
use crate::checkpoint::file::ledger::{Kernels, Ledger, Record};
use crate::checkpoint::text::lines::hex;
use crate::checkpoint::text::stretch::Stretch;
use crate::sums::Sums;
use crate::{Error, FileFault, Result, Shard};

/// One of the files of a [`SavedRun`](crate::SavedRun), as it was when it was read.
#[derive(Clone, Debug)]
pub struct SavedFile {
    pub(crate) path: PathBuf,
    pub(crate) header: Header,
    /// For each record, its distance from the one before, its length, its subtotal, and its kernels with a bit for a
    /// slide sum, in groups of seven bits; then that sum. That is under 20 bytes, and a run may have millions of
    /// records.
    packed: Box<[u8]>,
    tasks_done: u64,
    pub(super) stretches: Vec<Stretch>,
    pub(super) digest: [u8; 32],
    modified: Option<SystemTime>,
}

impl SavedFile {
    /// Takes no lock, so a process that is writing the file never notices. Gives nothing if it has no header yet. Of a
    /// file with damaged lines it gives the sound part, and the error that says so.
    pub(super) fn read(path: &Path) -> Result<Option<(Self, Option<Error>)>> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, NOUN, cause))?;
        Ok(format::read(path, &file)?.map(|contents| {
            let fault = if contents.is_contradictory { FileFault::Contradiction } else { FileFault::Damaged };
            let sound = Self {
                stretches: contents.stretches.into_vec(),
                digest: contents.summary.sha256,
                modified: file.metadata().and_then(|metadata| metadata.modified()).ok(),
                ..Self::new(path, contents.header, &contents.ledger)
            };
            (sound, contents.summary.damage.map(|damage| fault.at(path, format!("{damage}; {MEND}"))))
        }))
    }

    /// The records that `checkpoint` has saved.
    pub(super) fn of(checkpoint: &Checkpoint) -> Self {
        Self::new(&checkpoint.path, checkpoint.header.clone(), &checkpoint.saved)
    }

    pub(super) fn new(path: &Path, header: Header, ledger: &Ledger) -> Self {
        let mut packed = Vec::new();
        let mut end = 0;
        for record in ledger.records() {
            let distance = record.steps.start - std::mem::replace(&mut end, record.steps.end);
            let flags = u128::from(record.kernels.0) << 1 | u128::from(record.sums.slide.is_some());
            for mut number in [distance.into(), record.len().into(), record.sums.solutions, flags] {
                while number >= 0x80 {
                    packed.push(number as u8 | 0x80);
                    number >>= 7;
                }
                packed.push(number as u8);
            }
            packed.extend(record.sums.slide.into_iter().flat_map(u64::to_le_bytes));
        }
        let path = path.to_owned();
        let packed = packed.as_slice().into();
        let tasks_done = ledger.tasks_done();
        Self { path, header, packed, tasks_done, stretches: Vec::new(), digest: [0; 32], modified: None }
    }

    /// In rising order. No two overlap.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record> {
        fn number(bytes: &mut &[u8]) -> Option<u128> {
            let (groups, rest) = bytes.split_at(bytes.iter().position(|&byte| byte < 0x80)? + 1);
            *bytes = rest;
            Some(groups.iter().rfold(0, |number, &byte| number << 7 | u128::from(byte & 0x7F)))
        }
        let mut bytes = &*self.packed;
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end + number(&mut bytes)? as u64;
            end = start + number(&mut bytes)? as u64;
            let solutions = number(&mut bytes)?;
            let flags = number(&mut bytes)?;
            let mut slide = None;
            if flags & 1 == 1 {
                let (word, rest) = bytes.split_first_chunk()?;
                slide = Some(u64::from_le_bytes(*word));
                bytes = rest;
            }
            Some(Record { steps: start..end, sums: Sums { solutions, slide }, kernels: Kernels((flags >> 1) as u8) })
        })
    }

    /// The path by which it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version of its format.
    pub fn format(&self) -> u32 {
        self.header.format
    }

    /// The shard that it saves.
    pub fn shard(&self) -> Shard {
        self.header.shard
    }

    /// The number of tasks that it holds.
    pub fn tasks_done(&self) -> u64 {
        self.tasks_done
    }

    /// How many of those have no recorded time, as when they were first saved in format 1.
    pub fn untimed_tasks(&self) -> u64 {
        self.stretches.iter().fold(self.tasks_done, |left, stretch| left.saturating_sub(stretch.tasks))
    }

    /// The sum over the tasks that it holds.
    pub fn subtotal(&self) -> u128 {
        self.records().map(|record| record.sums.solutions).sum()
    }

    /// The SHA-256 of its bytes, in hex.
    pub fn sha256(&self) -> String {
        hex(&self.digest)
    }

    /// When it was last saved to. A file of format 1 does not say, so this is when it was last modified.
    pub fn last_saved(&self) -> Option<SystemTime> {
        let modified =
            self.modified.map(|time| time.clamp(SystemTime::UNIX_EPOCH, crate::checkpoint::text::stretch::now()));
        self.stretches.iter().map(|stretch| stretch.saved).max().or(modified)
    }
}
