//! The text of a log. `docs/checkpoint-format.md` is its specification.

use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::checkpoint::Warn;
use crate::checkpoint::file::format::{parse_record, record_text};
use crate::checkpoint::file::header::other_version;
use crate::checkpoint::file::ledger::Record;
use crate::checkpoint::text::lines::{End, Lines, Seal, field, hex, named};
use crate::checkpoint::text::stretch::WorkLines;
use crate::error::shown;
use crate::{Error, FileFault, Method, Result, SavedRun, Shard, Stretch};

const MAGIC: &str = "nqueens verify log ";
const NEWEST_FORMAT: u32 = 2;
pub(super) const NOUN: &str = "log";

/// The batches that a sample is drawn from.
pub(crate) struct Population<'a> {
    pub(crate) run: &'a SavedRun,
    pub(crate) len: usize,
    /// Stands for their tasks, and not for their sums. So a log still fits once a wrong batch has been counted again.
    digest: String,
}

impl<'a> Population<'a> {
    pub(crate) fn of(run: &'a SavedRun) -> Self {
        let (mut hasher, mut len) = (Sha256::new(), 0);
        for (file, Record { steps, .. }) in run.batches() {
            hasher.update(format!("{} {steps:?}\n", file.shard()));
            len += 1;
        }
        Self { run, len, digest: hex(&hasher.finalize()[..8]) }
    }
}

/// The recount of some tasks of one of the batches drawn.
pub(crate) struct Recounted {
    /// Which batch of the whole sample, from 0.
    pub(crate) draw: u64,
    pub(crate) shard: Shard,
    /// The cells of those tasks that plain enumeration agreed with.
    pub(crate) cells: u64,
    pub(crate) record: Record,
}

impl Recounted {
    pub(super) fn line(mut self, format: u32) -> String {
        self.record.sums.slide = self.record.sums.slide.filter(|_| format > 1);
        let cells = if format > 1 && self.cells > 0 { format!(" cells={}", self.cells) } else { String::new() };
        format!("recount {} {} {}{cells}", self.draw, self.shard, record_text(&self.record))
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, cells) = text.split_once(" cells=").unwrap_or((text, "0"));
        let mut fields = text.strip_prefix("recount ")?.splitn(3, ' ');
        let (draw, shard) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Self { draw, shard, cells: cells.parse().ok()?, record: parse_record(fields.next()?)? })
    }
}

/// The sound part of a log.
pub(crate) struct Logged {
    pub(crate) path: PathBuf,
    pub(crate) format: u32,
    pub(crate) method: Method,
    pub(crate) share: Shard,
    pub(crate) seed: u64,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) sha256: String,
    pub(super) end: End,
    recounts: Vec<Recounted>,
    damage: Option<String>,
}

impl Logged {
    /// One that holds nothing yet.
    pub(super) fn new(path: &Path, method: Method, share: Shard, seed: u64) -> Self {
        let (path, stretches, sha256, end) = (path.to_owned(), Vec::new(), String::new(), End::default());
        let (format, recounts) = (NEWEST_FORMAT, Vec::new());
        Self { path, format, method, share, seed, stretches, sha256, end, recounts, damage: None }
    }

    /// Takes no lock, and changes nothing.
    pub(crate) fn read(path: &Path, population: &Population) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, NOUN, cause))?;
        Self::parse(path, &file, population)?
            .ok_or_else(|| FileFault::Unfinished.at(path, "the log holds no sample yet; run its verify command first"))
    }

    /// Gives nothing if the file stops within its header. Fails if it is of other batches than `population`.
    pub(super) fn parse(path: &Path, file: &File, population: &Population) -> Result<Option<Self>> {
        let damaged = || FileFault::Damaged.at(path, "the log's header is damaged; name a new log");
        let mut lines = Lines::new(path, NOUN, file)?;
        let Some(first) = lines.next()?.filter(|line| line.is_ended || !MAGIC.as_bytes().starts_with(line.text)) else {
            return Ok(None);
        };
        let format = first.text.strip_prefix(MAGIC.as_bytes()).and_then(|text| str::from_utf8(text).ok()?.parse().ok());
        let format = match format {
            Some(format @ 1..=NEWEST_FORMAT) => format,
            Some(format @ 1..) => return Err(other_version(path, "format", format, NEWEST_FORMAT)),
            _ => return Err(foreign(path)),
        };
        let Some(second) = lines.next()? else { return Ok(None) };
        let Some(sample) = Seal::default().open(second.text) else {
            return if second.is_ended { Err(damaged()) } else { Ok(None) };
        };
        check(path, sample, population)?;
        let settings = || {
            let share = field(sample, "shard").map_or(Some(Shard::WHOLE), |shard| shard.parse().ok())?;
            let (method, seed) = (named(Method::ALL, field(sample, "recount")?)?, field(sample, "seed")?.parse().ok()?);
            Some(Self { format, ..Self::new(path, method, share, seed) })
        };
        let mut logged = settings().filter(|logged| logged.sample_line(population) == sample).ok_or_else(damaged)?;
        let (seal, mut work) = (Seal::under(sample), WorkLines::default());
        let summary = lines.finish(|line| {
            let text = seal.open(line).unwrap_or_default();
            Recounted::parse(text).map(|recounted| logged.recounts.push(recounted)).is_some() || work.take(text)
        })?;
        let (stretches, sha256) = (work.into_stretches().into_vec(), hex(&summary.sha256));
        Ok(Some(Self { stretches, sha256, end: summary.end, damage: summary.damage, ..logged }))
    }

    pub(super) fn sample_line(&self, population: &Population) -> String {
        let Self { method, seed, share, .. } = self;
        let share = if self.format > 1 { format!(" shard={share}") } else { String::new() };
        format!(
            "sample {} batches={} recount={method} seed={seed}{share}",
            population.run.definition(),
            population.digest
        )
    }

    /// The first two lines.
    pub(super) fn header(&self, population: &Population) -> String {
        format!("{MAGIC}{}\n{}", self.format, Seal::default().close(&self.sample_line(population)))
    }

    /// The size of the least sample that has all its recounts.
    pub(crate) fn draws(&self) -> usize {
        self.recounts.iter().map(|recounted| (recounted.draw as usize).saturating_add(1)).max().unwrap_or(0)
    }

    /// Offers each recount to `take`, and warns of those that it refuses and of damaged lines.
    pub(crate) fn replay(&self, mut take: impl FnMut(&Recounted) -> bool, warn: Warn) {
        let refused = self.recounts.iter().filter(|recounted| !take(recounted)).count();
        let misfit = (refused > 0).then(|| "a line repeats another, or is not of its batch".to_owned());
        for cause in self.damage.iter().chain(&misfit) {
            warn(&format!("{}: {cause}; only the sound lines of the log count", shown(&self.path)));
        }
    }
}

pub(super) fn foreign(path: &Path) -> Error {
    FileFault::Foreign.at(path, "this is not a log of verify; name another file")
}

/// Fails unless the line `sample` is of `population`.
fn check(path: &Path, sample: &str, population: &Population) -> Result<()> {
    let ours = population.run.definition();
    let theirs = sample.trim_start_matches("sample ").split(" batches=").next().unwrap_or_default();
    let cause = if theirs != ours {
        format!("the log is of another run ({}) than the files ({ours}); name another log", theirs.escape_debug())
    } else if field(sample, "batches") != Some(&population.digest) {
        "the log is of other files, or they have changed since; name the same files, with any dropped batches counted \
         again, or another log"
            .to_owned()
    } else {
        return Ok(());
    };
    Err(FileFault::OtherRun.at(path, cause))
}
