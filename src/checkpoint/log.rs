//! The log of a verification: which sample it draws, and what it has counted again so far.
//!
//! It holds recounts and no verdicts, so a resumed verification compares them with the files afresh.

use std::path::Path;
use std::time::Instant;

use sha2::{Digest, Sha256};

use super::Warn;
use super::disk::{Held, are_one_file};
use super::file::PAUSES;
use super::format::{End, parse_record, record_text};
use super::ledger::Record;
use super::lines::{Lines, Seal, field};
use super::saved::SavedRun;
use super::saved_file::hex;
use crate::{Error, FileFault, Method, Result, Shard};

const MAGIC: &str = "nqueens verify log 1";
const NOUN: &str = "log";

/// The recount of some tasks of one of the batches drawn.
pub(crate) struct Recounted {
    /// Which batch of the sample, from 0.
    pub(crate) draw: u64,
    pub(crate) shard: Shard,
    pub(crate) record: Record,
}

pub(crate) struct Log {
    held: Held,
    seal: Seal,
    pub(crate) seed: u64,
    opened: Instant,
    last_save: Instant,
}

impl Log {
    /// Resumes the log at `path`, or starts one. The seed is `seed`, else the log's, else `new_seed`. Also gives what
    /// has been recounted, with the number of each line. A file that is refused is left as it was.
    pub(crate) fn open(
        path: &Path,
        saved: &SavedRun,
        method: Method,
        (seed, new_seed): (Option<u64>, u64),
        warn: Warn,
    ) -> Result<(Self, Vec<(usize, Recounted)>)> {
        let foreign = || FileFault::Foreign.at(path, "this is not a log of verify; name a new file, or an earlier log");
        // Locking a checkpoint could keep its own run from starting.
        if saved.files().iter().any(|file| are_one_file(path, file.path())) {
            return Err(foreign());
        }
        let mut held = Held::open(path, NOUN, warn)?;
        let (mut lines, unreadable) = (Lines::new(&held.file), |cause| Error::unreadable(path, NOUN, cause));
        match lines.next().map_err(unreadable)? {
            Some(line) if line.text == MAGIC.as_bytes() => {}
            Some(line) if line.is_ended || !MAGIC.as_bytes().starts_with(line.text) => return Err(foreign()),
            _ => {}
        }
        let found = match lines.next().map_err(unreadable)? {
            Some(line) => match Seal::default().open(line.text) {
                None if line.is_ended => {
                    return Err(FileFault::Damaged.at(path, "the log's header is damaged; name a new log"));
                }
                text => text.map(str::to_owned),
            },
            None => None,
        };
        let seed = seed.or_else(|| field(found.as_ref()?, "seed")?.parse().ok()).unwrap_or(new_seed);
        let wanted = format!("sample {} batches={} recount={method} seed={seed}", saved.definition(), digest(saved));
        let (seal, mut recounts, mut torn_from) = (Seal::under(&wanted), Vec::new(), None);
        if let Some(found) = &found {
            check(path, found, &wanted)?;
        }
        while let Some(line) = lines.next().map_err(unreadable)? {
            match seal.open(line.text).and_then(parse) {
                Some(recounted) => recounts.push((line.number, recounted)),
                None if !line.is_ended => torn_from = Some(line.start),
                None => return Err(Self::damaged(path, line.number)),
            }
        }
        let (len, is_open) = (lines.offset, torn_from.is_none() && !lines.is_at_line_start());
        if found.is_some() {
            held.found(End { len, intact_len: torn_from.unwrap_or(len), is_open }).map_err(unreadable)?;
        } else {
            let text = format!("{MAGIC}\n{}", Seal::default().close(&wanted));
            held.restart(&text, warn).map_err(|cause| Error::unwritable(path, NOUN, cause))?;
        }
        Ok((Self { held, seal, seed, opened: Instant::now(), last_save: Instant::now() }, recounts))
    }

    pub(crate) fn damaged(path: &Path, line: usize) -> Error {
        let cause = format!("line {line} of the log is damaged; delete that line, and its tasks will be counted again");
        FileFault::Damaged.at(path, cause)
    }

    /// A log is saved as often as a checkpoint is.
    pub(crate) fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.last_save.duration_since(self.opened).clamp(PAUSES.0, PAUSES.1)
    }

    pub(crate) fn save(&mut self, recounts: impl Iterator<Item = Recounted>, warn: Warn) -> Result<()> {
        let line = |Recounted { draw, shard, record }| format!("recount {draw} {shard} {}", record_text(&record));
        let (text, path): (String, _) =
            (recounts.map(|it| self.seal.close(&line(it))).collect(), self.held.path.clone());
        if !self.held.is_untouched() {
            let cause = "the log was deleted or changed during the run; repeat the command";
            return Err(FileFault::Replaced.at(&path, cause));
        }
        if !text.is_empty() {
            self.held.append(&text, warn).map_err(|cause| Error::unwritable(&path, NOUN, cause))?;
        }
        self.last_save = Instant::now();
        Ok(())
    }
}

/// Stands for the list of batches that the sample is drawn from.
fn digest(saved: &SavedRun) -> String {
    let mut hasher = Sha256::new();
    for (file, Record { steps, .. }) in saved.batches() {
        hasher.update(format!("{} {steps:?}\n", file.shard()));
    }
    hex(&hasher.finalize()[..8])
}

/// Fails with the first thing in which two `sample` lines differ.
fn check(path: &Path, found: &str, wanted: &str) -> Result<()> {
    let differs = |name| field(found, name).filter(|&value| Some(value) != field(wanted, name));
    let cause = if found.split(" batches=").next() != wanted.split(" batches=").next() {
        "the log is of another run; name a new log".to_owned()
    } else if differs("batches").is_some() {
        "the log is of other files, or they have changed since; name the same files, or a new log".to_owned()
    } else if let Some(method) = differs("recount") {
        format!("the log is of a recount by another method; pass --method {}, or name a new log", method.escape_debug())
    } else if let Some(seed) = differs("seed") {
        format!("the log is of a sample with another seed; pass --seed {}, or name a new log", seed.escape_debug())
    } else {
        return Ok(());
    };
    Err(FileFault::OtherRun.at(path, cause))
}

fn parse(text: &str) -> Option<Recounted> {
    let mut fields = text.strip_prefix("recount ")?.splitn(3, ' ');
    let (draw, shard) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    Some(Recounted { draw, shard, record: parse_record(fields.next()?)? })
}
