//! One checkpoint, read without changing it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::file::Checkpoint;
use super::format::{self, NOUN};
use super::header::Header;
use super::ledger::{Kernels, Ledger, Record};
use super::stretch::Stretch;
use crate::{Error, Result, Shard};

/// One of the files of a [`SavedRun`](crate::SavedRun), as it was when it was read.
#[derive(Clone, Debug)]
pub struct SavedFile {
    pub(crate) path: PathBuf,
    pub(crate) header: Header,
    /// For each record, its distance from the one before, its length, its subtotal and its kernels, in groups of seven
    /// bits. That is about ten bytes, and a run may have millions of records.
    packed: Box<[u8]>,
    tasks_done: u64,
    pub(super) stretches: Vec<Stretch>,
    pub(super) digest: [u8; 32],
    modified: Option<SystemTime>,
}

impl SavedFile {
    /// Takes no lock, so a process that is writing the file never notices. Gives nothing if it has no header yet.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, NOUN, cause))?;
        Ok(format::read(path, &file)?.map(|contents| Self {
            stretches: contents.stretches.into_vec(),
            digest: contents.sha256,
            modified: file.metadata().and_then(|metadata| metadata.modified()).ok(),
            ..Self::new(path, contents.header, &contents.ledger)
        }))
    }

    /// The records that `checkpoint` has saved.
    pub(super) fn of(checkpoint: &Checkpoint) -> Self {
        Self::new(&checkpoint.path, checkpoint.header.clone(), &checkpoint.saved)
    }

    pub(super) fn new(path: &Path, header: Header, ledger: &Ledger) -> Self {
        let (mut packed, mut end) = (Vec::new(), 0);
        for record in ledger.records() {
            let distance = record.steps.start - std::mem::replace(&mut end, record.steps.end);
            for mut number in [distance.into(), record.len().into(), record.subtotal, record.kernels.0.into()] {
                while number >= 0x80 {
                    packed.push(number as u8 | 0x80);
                    number >>= 7;
                }
                packed.push(number as u8);
            }
        }
        let (path, packed, tasks_done) = (path.to_owned(), packed.into(), ledger.tasks_done());
        Self { path, header, packed, tasks_done, stretches: Vec::new(), digest: [0; 32], modified: None }
    }

    /// In rising order. No two overlap.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record> {
        let (mut bytes, mut end) = (self.packed.iter(), 0);
        let mut number = move || {
            let mut number = 0;
            for (shift, &byte) in (0..).step_by(7).zip(&mut bytes) {
                number |= u128::from(byte & 0x7F) << shift;
                if byte < 0x80 {
                    return Some(number);
                }
            }
            None
        };
        std::iter::from_fn(move || {
            let start = end + number()? as u64;
            end = start + number()? as u64;
            Some(Record { steps: start..end, subtotal: number()?, kernels: Kernels(number()? as u8) })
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

    /// The sum over those tasks.
    pub fn subtotal(&self) -> u128 {
        self.records().map(|record| record.subtotal).sum()
    }

    /// The SHA-256 of its bytes, in hex.
    pub fn sha256(&self) -> String {
        hex(&self.digest)
    }

    /// When it was last saved to. A file of format 1 does not say, so this is when it was last modified.
    pub fn last_saved(&self) -> Option<SystemTime> {
        let modified = self.modified.map(|time| time.clamp(SystemTime::UNIX_EPOCH, super::stretch::now()));
        self.stretches.iter().map(|stretch| stretch.saved).max().or(modified)
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
