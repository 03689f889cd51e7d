//! The text of a log. `docs/checkpoint-format.md` is its specification.

use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::checkpoint::Warn;
use crate::checkpoint::file::format::{parse_record, record_text};
use crate::checkpoint::file::ledger::Record;
use crate::checkpoint::text::lines::{End, Lines, Seal, field, hex, named};
use crate::checkpoint::text::preamble::{Kind, Preamble};
use crate::checkpoint::text::stretch::WorkLines;
use crate::error::shown;
use crate::{Error, FileFault, Method, Result, SavedRun, Shard, Stretch};

const KIND: Kind = Kind { magic: "nqueens verify log", format: 2, second_line: "sample n=", result_line: "recount " };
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
        let mut hasher = Sha256::new();
        let mut len = 0;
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
    pub(super) fn line(&self) -> String {
        let cells = if self.cells > 0 { format!(" cells={}", self.cells) } else { String::new() };
        format!("recount {} {} {}{cells}", self.draw, self.shard, record_text(&self.record))
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, cells) = text.split_once(" cells=").unwrap_or((text, "0"));
        let mut fields = text.strip_prefix("recount ")?.splitn(3, ' ');
        let draw = fields.next()?.parse().ok()?;
        let shard = fields.next()?.parse().ok()?;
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
        Self {
            path: path.to_owned(),
            format: KIND.format,
            method,
            share,
            seed,
            stretches: Vec::new(),
            sha256: String::new(),
            end: End::default(),
            recounts: Vec::new(),
            damage: None,
        }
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
        let (format, sample) = match KIND.read(&mut lines)? {
            Preamble::Sound { format, line } => (format, line),
            Preamble::Cut => return Ok(None),
            Preamble::Damaged => return Err(damaged()),
            Preamble::Foreign => return Err(foreign(path)),
        };
        let sample = sample.as_str();
        check(path, sample, population)?;
        let settings = || {
            let share = field(sample, "shard").map_or(Some(Shard::WHOLE), |shard| shard.parse().ok())?;
            let method = named(Method::ALL, field(sample, "recount")?)?;
            let seed = field(sample, "seed")?.parse().ok()?;
            Some(Self { format, ..Self::new(path, method, share, seed) })
        };
        // A log of format 1 is always of a whole sample, and does not say so.
        let in_full = if format == 1 { format!("{sample} shard={}", Shard::WHOLE) } else { sample.to_owned() };
        let mut logged = settings().filter(|logged| logged.sample_line(population) == in_full).ok_or_else(damaged)?;
        let seal = Seal::under(sample);
        let mut work = WorkLines::default();
        let summary = lines.finish(|line| {
            let text = seal.open(line).unwrap_or_default();
            Recounted::parse(text).map(|recounted| logged.recounts.push(recounted)).is_some() || work.take(text)
        })?;
        let stretches = work.into_stretches().into_vec();
        let sha256 = hex(&summary.sha256);
        Ok(Some(Self { stretches, sha256, end: summary.end, damage: summary.damage, ..logged }))
    }

    /// The second line, as today's format has it.
    fn sample_line(&self, population: &Population) -> String {
        let Self { method, seed, share, .. } = self;
        let run = population.run.definition();
        format!("sample {run} batches={} recount={method} seed={seed} shard={share}", population.digest)
    }

    /// What closes the lines of [`text`](Self::text), and any that are added to it.
    pub(super) fn seal(&self, population: &Population) -> Seal {
        Seal::under(&self.sample_line(population))
    }

    pub(super) fn is_of_older_format(&self) -> bool {
        self.format < KIND.format
    }

    /// The whole log, in today's format.
    pub(super) fn text(&self, population: &Population) -> String {
        let seal = self.seal(population);
        let lines = self.stretches.iter().map(Stretch::line).chain(self.recounts.iter().map(Recounted::line));
        KIND.preamble(&self.sample_line(population)) + &String::from_iter(lines.map(|line| seal.close(&line)))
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
