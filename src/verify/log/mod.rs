//! The log of a verification: which sample it draws, and what it has counted again so far.
//!
//! It holds recounts and no verdicts, so whoever reads it compares them with the files afresh.

mod text;

use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) use text::{Logged, Population, Recounted};
use text::{NOUN, foreign};

use crate::checkpoint::Warn;
use crate::checkpoint::disk::Held;
use crate::checkpoint::file::PAUSES;
use crate::checkpoint::text::lines::{MAX_BYTES, Seal};
use crate::checkpoint::text::stretch::{self, Stretch};
use crate::error::shown;
use crate::files::{are_one_file, refuse_checkpoint_name};
use crate::{Error, FileFault, Kernel, Method, Result, Shard};

/// The time between two `work` lines. They are never thinned out, and one such line is as long as four recounts.
const WORK_PAUSE: Duration = Duration::from_secs(60);

/// A log that this process holds and adds to.
pub(crate) struct Log {
    held: Held,
    /// The text to put in its place before anything is added, if it is of an older format.
    upgrade: Option<String>,
    seal: Seal,
    stretch: Option<Stretch>,
    opened: Instant,
    last_save: Instant,
    last_work_line: Option<Instant>,
}

impl Log {
    /// Resumes the log at `path`, or starts one, and gives what it holds. The seed is `seed`, else the log's, else
    /// `new_seed`. A file that is refused is left as it was.
    pub(crate) fn open(
        path: &Path,
        population: &Population,
        method: Method,
        share: Shard,
        (seed, new_seed): (Option<u64>, u64),
        warn: Warn,
    ) -> Result<(Self, Logged)> {
        // Locking a checkpoint could keep its own run from starting.
        if population.run.files().iter().any(|file| are_one_file(path, file.path())) {
            return Err(foreign(path));
        }
        if !std::fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0) {
            refuse_checkpoint_name(path, NOUN)?;
        }
        let mut held = Held::open(path, NOUN, warn)?;
        let unreadable = |cause| Error::unreadable(path, NOUN, cause);
        let logged = match Logged::parse(path, held.rewound().map_err(unreadable)?, population)? {
            Some(logged) => {
                check(&logged, method, share, seed)?;
                held.found(logged.end).map_err(unreadable)?;
                logged
            }
            None => {
                let logged = Logged::new(path, method, share, seed.unwrap_or(new_seed));
                held.restart(&logged.text(population), warn).map_err(|cause| Error::unwritable(path, NOUN, cause))?;
                logged
            }
        };
        let log = Self {
            held,
            upgrade: logged.is_of_older_format().then(|| logged.text(population)),
            seal: logged.seal(population),
            stretch: None,
            opened: Instant::now(),
            last_save: Instant::now(),
            last_work_line: None,
        };
        Ok((log, logged))
    }

    /// Begins a stretch of work. A log of an older format is upgraded only now, so a finished one keeps the bytes that
    /// a report vouches for.
    pub(crate) fn begin(&mut self, kernel: Kernel, warn: Warn) -> Result<()> {
        if let Some(text) = self.upgrade.take() {
            self.held.replace(&text, warn).map_err(|cause| Error::unwritable(&self.held.path, NOUN, cause))?;
            warn(&format!("{}: it has been upgraded to today's format, with all its recounts", shown(&self.held.path)));
        }
        self.stretch = Some(Stretch::begin(kernel));
        Ok(())
    }

    /// Takes note of the cost of one task.
    pub(crate) fn charge(&mut self, core_time: Duration) {
        if let Some(stretch) = &mut self.stretch {
            stretch.tasks += 1;
            stretch.core_time += core_time;
        }
    }

    /// A log is saved as often as a checkpoint is.
    pub(crate) fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.last_save.duration_since(self.opened).clamp(PAUSES.0, PAUSES.1)
    }

    pub(crate) fn save(&mut self, recounts: impl Iterator<Item = Recounted>, warn: Warn) -> Result<()> {
        let text: String = recounts.map(|recounted| self.seal.close(&recounted.line())).collect();
        let is_work_due = !text.is_empty() && self.last_work_line.is_none_or(|time| time.elapsed() >= WORK_PAUSE);
        let work = if is_work_due { self.work_line() } else { String::new() };
        self.append(&(work + &text), warn)
    }

    /// The last save, which brings the stretch up to date.
    pub(crate) fn close(&mut self, recounts: impl Iterator<Item = Recounted>, warn: Warn) -> Result<()> {
        let work = self.work_line();
        self.append(&work, warn)?;
        self.save(recounts, warn)
    }

    fn work_line(&mut self) -> String {
        self.last_work_line = Some(Instant::now());
        let stretch = self.stretch.clone().filter(|stretch| stretch.tasks > 0);
        stretch.map_or(String::new(), |stretch| self.seal.close(&Stretch { saved: stretch::now(), ..stretch }.line()))
    }

    fn append(&mut self, text: &str, warn: Warn) -> Result<()> {
        let path = self.held.path.clone();
        if !self.held.is_untouched() {
            let cause = "the log was deleted or changed during the run; repeat the command";
            return Err(FileFault::Replaced.at(&path, cause));
        } else if self.held.len() + text.len() as u64 >= MAX_BYTES {
            let cause = format!("the log has reached its limit of {} MiB", MAX_BYTES >> 20);
            return Err(FileFault::TooLarge.at(&path, format!("{cause}; share the sample among logs with --shard")));
        } else if !text.is_empty() {
            self.held.append(text, warn).map_err(|cause| Error::unwritable(&path, NOUN, cause))?;
        }
        self.last_save = Instant::now();
        Ok(())
    }
}

/// Fails with the first setting in which the log differs.
fn check(logged: &Logged, method: Method, share: Shard, seed: Option<u64>) -> Result<()> {
    let (what, option) = if logged.method != method {
        ("a recount by another method", format!("--method {}", logged.method))
    } else if seed.is_some_and(|seed| seed != logged.seed) {
        ("a sample with another seed", format!("--seed {}", logged.seed))
    } else if logged.share != share {
        ("another shard of the sample", format!("--seed {} --shard {}", logged.seed, logged.share))
    } else {
        return Ok(());
    };
    Err(FileFault::OtherRun.at(&logged.path, format!("the log is of {what}; pass {option}, or name a new log")))
}
