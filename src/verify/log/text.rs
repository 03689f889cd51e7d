//! The text of a whole log. `docs/checkpoint-format.md` is its specification.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::entry::Drawn;
use crate::checkpoint::Warn;
use crate::checkpoint::text::lines::{Lines, Seal, field, hex, named};
use crate::checkpoint::text::preamble::{Kind, Preamble};
use crate::checkpoint::text::stretch::WorkLines;
use crate::error::shown;
use crate::files::End;
use crate::verify::batch::Differed;
use crate::verify::recounts::{Recounted, Recounts};
use crate::verify::sample::Population;
use crate::{Error, FileFault, Method, Result, SavedRun, Shard, Stretch};

const KIND: Kind = Kind { magic: "nqueens verify log", format: 3, second_line: "sample n=", result_line: "recount " };
pub(super) const NOUN: &str = "log";

/// The sound part of a log.
pub(in crate::verify) struct Logged {
    pub(crate) path: PathBuf,
    pub(crate) format: u32,
    pub(crate) method: Method,
    pub(crate) share: Shard,
    pub(crate) seed: u64,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) recounts: Recounts,
    pub(crate) differed: Vec<Differed>,
    pub(crate) sha256: String,
    pub(super) end: End,
    pub(super) damage: Option<String>,
    /// The definition of the run.
    run: String,
    samples: Vec<Drawn>,
}

impl Logged {
    /// One that holds nothing yet.
    pub(super) fn new(path: &Path, run: &SavedRun, method: Method, share: Shard, seed: u64) -> Self {
        Self {
            path: path.to_owned(),
            format: KIND.format,
            method,
            share,
            seed,
            stretches: Vec::new(),
            recounts: Recounts::default(),
            differed: Vec::new(),
            sha256: String::new(),
            end: End::default(),
            damage: None,
            run: run.definition(),
            samples: Vec::new(),
        }
    }

    /// Takes no lock, and changes nothing.
    pub(crate) fn read(path: &Path, run: &SavedRun) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, NOUN, cause))?;
        Self::parse(path, &file, run)?
            .ok_or_else(|| FileFault::Unfinished.at(path, "the log holds no sample yet; run its verify command first"))
    }

    /// Gives nothing if the file stops within its header. Fails if it is of another run.
    pub(super) fn parse(path: &Path, file: &File, run: &SavedRun) -> Result<Option<Self>> {
        let damaged = || FileFault::Damaged.at(path, "the log's header is damaged; name a new log");
        let mut lines = Lines::new(path, NOUN, file)?;
        let (format, header) = match KIND.read(&mut lines)? {
            Preamble::Sound { format, line } => (format, line),
            Preamble::Cut => return Ok(None),
            Preamble::Damaged => return Err(damaged()),
            Preamble::Foreign => return Err(foreign(path)),
        };
        check_run(path, &header, run)?;
        let mut logged = Self::of_header(path, run, format, &header).ok_or_else(damaged)?;

        let seal = Seal::under(&header);
        let mut recounts = Vec::new();
        let mut work = WorkLines::default();
        let summary = lines.finish(|line| {
            let text = seal.open(line).unwrap_or_default();
            if let Some(recounted) = logged.recount_in(text) {
                recounts.push(recounted);
            } else if let Some(drawn) = Drawn::parse(text) {
                logged.samples.push(drawn);
            } else if let Some(differed) = Differed::parse(text) {
                logged.differed.push(differed);
            } else {
                return work.take(text);
            }
            true
        })?;
        Ok(Some(Self {
            recounts: Recounts::new(recounts),
            stretches: work.into_stretches().into_vec(),
            sha256: hex(&summary.sha256),
            end: summary.end,
            damage: summary.damage,
            ..logged
        }))
    }

    /// Nothing unless `header` is just what a second line of that format would be.
    fn of_header(path: &Path, run: &SavedRun, format: u32, header: &str) -> Option<Self> {
        // A log of format 1 is always of a whole sample, and does not say so.
        let mut header = if format == 1 { format!("{header} shard={}", Shard::WHOLE) } else { header.to_owned() };
        let method = named(Method::ALL, field(&header, "recount")?)?;
        let share = field(&header, "shard")?.parse().ok()?;
        let seed = field(&header, "seed")?.parse().ok()?;
        let mut logged = Self { format, ..Self::new(path, run, method, share, seed) };
        if logged.is_of_older_format() {
            let from = field(&header, "batches")?.to_owned();
            header = header.replacen(&format!(" batches={from}"), "", 1);
            logged.samples.push(Drawn { batches: 0, from });
        }
        (logged.header() == header).then_some(logged)
    }

    /// An older log has one sample, which its header names. Only the draws of its recounts show how large that is.
    fn recount_in(&mut self, text: &str) -> Option<Recounted> {
        if !self.is_of_older_format() {
            return Recounted::parse(text);
        }
        let (draw, recounted) = Recounted::parse_with_draw(text)?;
        let sample = &mut self.samples[0];
        sample.batches = sample.batches.max((draw / self.share.count as usize).saturating_add(1));
        Some(recounted)
    }

    /// The second line, as today's format has it.
    fn header(&self) -> String {
        let Self { run, method, seed, share, .. } = self;
        format!("sample {run} recount={method} seed={seed} shard={share}")
    }

    /// What closes the lines of [`text`](Self::text), and any that are added to it.
    pub(super) fn seal(&self) -> Seal {
        Seal::under(&self.header())
    }

    pub(super) fn is_of_older_format(&self) -> bool {
        self.format < KIND.format
    }

    /// The whole log, in today's format.
    pub(super) fn text(&self) -> String {
        let seal = self.seal();
        let lines = (self.samples.iter().map(Drawn::line))
            .chain(self.stretches.iter().map(Stretch::line))
            .chain(self.recounts.iter().map(Recounted::line))
            .chain(self.differed.iter().map(Differed::line));
        KIND.preamble(&self.header()) + &String::from_iter(lines.map(|line| seal.close(&line)))
    }

    /// The batches in its share of the largest sample that was drawn from `population`.
    pub(crate) fn drawn_from(&self, population: &Population) -> usize {
        let samples = self.samples.iter().filter(|drawn| drawn.from == population.digest);
        samples.map(|drawn| drawn.batches).max().unwrap_or(0)
    }

    pub(crate) fn warn_of_damage(&self, warn: Warn) {
        if let Some(damage) = &self.damage {
            warn(&format!("{}: {damage}; only the sound lines of the log count", shown(&self.path)));
        }
    }
}

pub(super) fn foreign(path: &Path) -> Error {
    FileFault::Foreign.at(path, "this is not a log of verify; name another file")
}

fn check_run(path: &Path, header: &str, run: &SavedRun) -> Result<()> {
    let ours = run.definition();
    let ends_the_run = |field: &str| field.starts_with("batches=") || field.starts_with("recount=");
    let theirs = Vec::from_iter(header.split(' ').skip(1).take_while(|field| !ends_the_run(field))).join(" ");
    if theirs == ours {
        return Ok(());
    }
    let cause = format!("the log is of another run ({}) than the files ({ours})", theirs.escape_debug());
    Err(FileFault::OtherRun.at(path, format!("{cause}; name another log")))
}
