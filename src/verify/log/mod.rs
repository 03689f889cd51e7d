//! The log of a verification: which samples it drew, what it has counted again so far, and what has differed.
//!
//! It never says that a batch is right, so whoever reads it compares its recounts with the files afresh.

mod entry;
mod text;

use std::path::Path;
use std::time::{Duration, Instant};

use entry::Drawn;
pub(super) use text::Logged;
use text::{NOUN, foreign};

use super::batch::Differed;
use super::recounts::Recounted;
use super::sample::Population;
use crate::checkpoint::Warn;
use crate::checkpoint::file::PAUSES;
use crate::checkpoint::file::mend::DAMAGED;
use crate::checkpoint::text::lines::{MAX_BYTES, Seal};
use crate::checkpoint::text::stretch::{self, Stretch};
use crate::error::shown;
use crate::files::{Held, are_one_file, refuse_checkpoint_name};
use crate::{Error, FileFault, Kernel, Method, Result, SavedRun, Shard};

/// The time between two `work` lines. They are never thinned out, and one such line is as long as four recounts.
const WORK_PAUSE: Duration = Duration::from_secs(60);

/// A log that this process holds and adds to.
pub(super) struct Log {
    held: Held,
    /// What it held when it was opened.
    pub(super) found: Logged,
    needs_upgrade: bool,
    seal: Seal,
    stretch: Option<Stretch>,
    opened: Instant,
    last_save: Instant,
    last_work_line: Option<Instant>,
}

impl Log {
    /// Resumes the log at `path`, or starts one. The seed is `seed`, else the log's, else `new_seed`. A file that
    /// is refused is left as it was.
    pub(super) fn open(
        path: &Path,
        run: &SavedRun,
        method: Method,
        share: Shard,
        (seed, new_seed): (Option<u64>, u64),
        warn: Warn,
    ) -> Result<Self> {
        // Locking a checkpoint could keep its own run from starting.
        if run.files().iter().any(|file| are_one_file(path, file.path())) {
            return Err(foreign(path));
        }
        if !std::fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0) {
            refuse_checkpoint_name(path, NOUN)?;
        }
        let mut held = Held::open(path, NOUN, warn)?;
        let unreadable = |cause| Error::unreadable(path, NOUN, cause);
        let logged = match Logged::parse(path, held.rewound().map_err(unreadable)?, run)? {
            Some(logged) => {
                check(&logged, method, share, seed)?;
                held.found(logged.end).map_err(unreadable)?;
                logged
            }
            None => {
                let logged = Logged::new(path, run, method, share, seed.unwrap_or(new_seed));
                held.restart(&logged.text(), warn).map_err(|cause| Error::unwritable(path, NOUN, cause))?;
                logged
            }
        };
        logged.warn_of_damage(warn);
        Ok(Self {
            held,
            needs_upgrade: logged.is_of_older_format(),
            seal: logged.seal(),
            found: logged,
            stretch: None,
            opened: Instant::now(),
            last_save: Instant::now(),
            last_work_line: None,
        })
    }

    /// Takes note that its share of a sample of `population` has so many `batches`, unless it has had as many.
    pub(super) fn note_sample(&mut self, population: &Population, batches: usize, warn: Warn) -> Result<()> {
        if batches <= self.found.drawn_from(population) {
            return Ok(());
        }
        let drawn = Drawn { batches, from: population.digest.clone() };
        self.append(&self.seal.close(&drawn.line()), warn)
    }

    /// Begins a stretch of work. Fails now if the log cannot be upgraded to hold it.
    pub(super) fn begin(&mut self, kernel: Kernel, warn: Warn) -> Result<()> {
        self.stretch = Some(Stretch::begin(kernel));
        self.upgrade(warn)
    }

    /// This waits until there is something to add, so a finished log keeps the bytes that a report vouches for.
    fn upgrade(&mut self, warn: Warn) -> Result<()> {
        if !std::mem::take(&mut self.needs_upgrade) {
            return Ok(());
        }
        let path = &self.found.path;
        let unwritable = |cause| Error::unwritable(path, NOUN, cause);
        let text = self.found.text();
        let kept = if self.found.damage.is_some() {
            let copy = self.held.replace_and_keep(&text, DAMAGED).map_err(unwritable)?;
            format!("its sound lines; the damaged log is now {}", shown(&copy))
        } else {
            self.held.replace(&text).map_err(unwritable)?;
            "all its recounts".to_owned()
        };
        warn(&format!("{}: it has been upgraded to today's format, with {kept}", shown(path)));
        Ok(())
    }

    /// Takes note of the cost of one task.
    pub(super) fn charge(&mut self, core_time: Duration) {
        if let Some(stretch) = &mut self.stretch {
            stretch.tasks += 1;
            stretch.core_time += core_time;
        }
    }

    /// A log is saved as often as a checkpoint is.
    pub(super) fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.last_save.duration_since(self.opened).clamp(PAUSES.0, PAUSES.1)
    }

    pub(super) fn save(&mut self, recounts: &[Recounted], warn: Warn) -> Result<()> {
        let text: String = recounts.iter().map(|recounted| self.seal.close(&recounted.line())).collect();
        let is_work_due = !text.is_empty() && self.last_work_line.is_none_or(|time| time.elapsed() >= WORK_PAUSE);
        let work = if is_work_due { self.work_line() } else { String::new() };
        self.append(&(work + &text), warn)
    }

    /// The last save. It brings the stretch up to date, and keeps what `differed`, which the files may soon not show.
    pub(super) fn close(&mut self, recounts: &[Recounted], differed: &[Differed], warn: Warn) -> Result<()> {
        let work = self.work_line();
        self.append(&work, warn)?;
        self.save(recounts, warn)?;
        let news = differed.iter().filter(|new| !self.found.differed.iter().any(|known| new.repeats(known)));
        let text: String = news.map(|differed| self.seal.close(&differed.line())).collect();
        self.append(&text, warn)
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
            self.upgrade(warn)?;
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
