//! A checkpoint on disk, held by the run that adds to it.
//!
//! Records are only ever appended, so a crash can tear the last one and nothing else. When many have piled up that
//! could be joined, a shorter file is written beside this one and renamed over it. The run also keeps all its records
//! in memory, so it can write the file again if that is taken away.

pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod ledger;
pub(crate) mod mend;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::checkpoint::Warn;
use crate::checkpoint::text::lines::MAX_BYTES;
use crate::checkpoint::text::stretch::{self, Stretch, Stretches};
use crate::error::shown;
use crate::files::{Held, write_beside};
use crate::{Error, FileFault, Kernel, Result};
use format::{Contents, NOUN};
use header::Header;
use ledger::{Ledger, Record};

/// The time between saves starts at the first of these and doubles up to the second, which is the most finished work
/// that a kill can lose. Each save waits for the disk, though no worker waits for it.
pub(crate) const PAUSES: (Duration, Duration) = (Duration::from_millis(25), Duration::from_secs(2));

/// The number of needless lines at which the file is rewritten.
const SLACK_LINES: usize = 4096;

pub(crate) struct Checkpoint {
    pub(crate) path: PathBuf,
    /// Nothing if the file may only be read.
    held: Option<Held>,
    /// Why it may only be read.
    refusal: Option<Error>,
    pub(crate) header: Header,
    pub(crate) saved: Ledger,
    unsaved: Ledger,
    stretches: Stretches,
    /// The work of this process, once it has begun.
    stretch: Option<Stretch>,
    lines: usize,
    last_save: Instant,
    pause: Duration,
}

impl Checkpoint {
    /// The most records that a run may set out to save, which at under 89 bytes each stay within the limit of a file.
    pub(crate) const MAX_RECORDS: usize = 750_000;

    /// Resumes the file at `path` if `check` accepts its header, or starts one with the header `wanted`. A damaged file
    /// of this run is mended. A file that is refused is left as it was.
    pub(crate) fn open(
        path: &Path,
        wanted: Header,
        check: impl FnOnce(&Header) -> Result<()>,
        warn: Warn,
    ) -> Result<Self> {
        let (mut held, refusal, mut contents) = match Held::open(path, NOUN, warn) {
            Ok(held) => {
                let contents = mend::read(&held, &wanted)?;
                (Some(held), None, contents)
            }
            // A finished file needs no writing, and may well have been made read-only.
            Err(refusal @ Error::Checkpoint { fault: FileFault::Unwritable(_), .. }) => {
                match File::open(path).ok().map(|file| format::read(path, &file)).transpose()?.flatten() {
                    Some(contents) if contents.summary.damage.is_none() => (None, Some(refusal), Some(contents)),
                    _ => return Err(refusal),
                }
            }
            Err(error) => return Err(error),
        };
        if let Some(contents) = &contents {
            check(&contents.header)?;
        }
        if let Some(held) = &mut held {
            match &mut contents {
                Some(contents) if contents.summary.damage.is_some() => mend::rewrite(held, contents, warn)?,
                Some(contents) => {
                    let end = contents.summary.end;
                    if end.intact_len < end.len {
                        warn(&format!("{}: the last record is torn, so its tasks will be counted again", shown(path)));
                    }
                    held.found(end).map_err(|cause| Error::unreadable(path, NOUN, cause))?;
                }
                None => held.restart(&wanted.text(), warn).map_err(|cause| Error::unwritable(path, NOUN, cause))?,
            }
        }
        let (saved, header, stretches, lines) = match contents {
            Some(Contents { ledger, header, stretches, lines, .. }) => (ledger, header, stretches, lines),
            None => (Ledger::new(wanted.batches()), wanted, Stretches::default(), 0),
        };
        Ok(Self {
            path: path.to_owned(),
            held,
            refusal,
            unsaved: Ledger::new(header.batches()),
            header,
            saved,
            stretches,
            stretch: None,
            lines,
            last_save: Instant::now(),
            pause: PAUSES.0,
        })
    }

    /// Begins a stretch of work. Fails if it could not be saved. A file of an older format is upgraded only now, so a
    /// finished one keeps the bytes that a report vouches for.
    pub(crate) fn begin(&mut self, kernel: Kernel, warn: Warn) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)?;
        let upgraded = self.header.upgraded();
        if let Some(held) = self.held.as_mut().filter(|_| upgraded != self.header) {
            let text = format::text(&upgraded, &self.stretches, &self.saved);
            held.replace(&text).map_err(|cause| Error::unwritable(&self.path, NOUN, cause))?;
            warn(&format!(
                "{}: it has been upgraded to format {}, with all its work",
                shown(&self.path),
                upgraded.format
            ));
            self.header = upgraded;
            self.lines = self.saved.records().len() + self.stretches.len();
        }
        self.stretch = Some(Stretch::begin(kernel));
        Ok(())
    }

    pub(crate) fn add(&mut self, record: Record, core_time: Duration) {
        if let Some(stretch) = &mut self.stretch {
            stretch.tasks += record.len();
            stretch.core_time += core_time;
        }
        self.unsaved.add(record);
    }

    pub(crate) fn save_if_due(&mut self, warn: Warn) -> Result<()> {
        if self.last_save.elapsed() >= self.pause { self.save(warn) } else { Ok(()) }
    }

    /// On success the path holds all the work that was added. After a failure the file may end in a torn record, so it
    /// must not be saved to again.
    pub(crate) fn save(&mut self, warn: Warn) -> Result<()> {
        let Some(mut held) = self.held.take() else { return Ok(()) };
        let unsaved = std::mem::replace(&mut self.unsaved, Ledger::new(self.header.batches()));
        if unsaved.records().len() > 0 {
            unsaved.records().for_each(|record| self.saved.add(record.clone()));
            let stretch = self.stretch.clone().map(|stretch| Stretch { saved: stretch::now(), ..stretch });
            let text = format::body(&self.header, stretch.as_slice(), &unsaved);
            stretch.into_iter().for_each(|stretch| self.stretches.add(stretch));
            if held.is_untouched() {
                self.append(&mut held, &text, warn).map_err(|cause| Error::unwritable(&self.path, NOUN, cause))?;
            }
            self.pause = (2 * self.pause).min(PAUSES.1);
        }
        if !held.is_untouched() {
            self.restore(&mut held, warn).map_err(|cause| self.rescue(&cause))?;
        }
        self.held = Some(held);
        self.last_save = Instant::now();
        Ok(())
    }

    fn append(&mut self, held: &mut Held, text: &str, warn: Warn) -> io::Result<()> {
        if held.len() + text.len() as u64 >= MAX_BYTES {
            let text = self.text();
            return if (text.len() as u64) < MAX_BYTES {
                held.replace(&text)
            } else {
                Err(io::ErrorKind::FileTooLarge.into())
            };
        }
        held.append(text, warn)?;
        self.lines += text.lines().count();
        let needed_lines = self.saved.records().len() + self.stretches.len();
        if self.lines > needed_lines + SLACK_LINES && held.is_untouched() {
            // The long file is whole and right, so a rewrite that fails costs only space.
            let _ = held.replace(&self.text());
            self.lines = needed_lines;
        }
        Ok(())
    }

    fn text(&self) -> String {
        format::text(&self.header, &self.stretches, &self.saved)
    }

    /// Writes all the work to the path again, unless what is there now would be lost. The error is the reason.
    fn restore(&mut self, held: &mut Held, warn: Warn) -> Result<(), String> {
        let reason = |error| match error {
            Error::Checkpoint { fault: FileFault::InUse, .. } => "another process is using the file there".to_owned(),
            Error::Checkpoint { fault: FileFault::Unwritable(kind) | FileFault::Unreadable(kind), .. } => {
                format!("it cannot be written again ({kind})")
            }
            _ => "the file there is not a checkpoint of this run".to_owned(),
        };
        let unwritable = |cause| reason(Error::unwritable(&self.path, NOUN, cause));
        if !held.is_at_its_path() {
            held.reopen(NOUN, warn).map_err(reason)?;
        }
        let is_ours = |Record { steps, .. }: &Record| {
            steps.clone().all(|step| self.saved.last_overlapping(&(step..step + 1)).is_some())
        };
        let written = match mend::read(held, &self.header).map_err(reason)? {
            None => held.restart(&self.text(), warn),
            Some(Contents { header, .. }) if !header.is_same_run(&self.header) || header.shard != self.header.shard => {
                return Err(format!("the file there belongs to another run ({header})"));
            }
            Some(Contents { ledger, summary, .. }) if ledger.records().all(is_ours) => {
                summary.damage.map(|_| held.keep_copy(mend::DAMAGED)).transpose().map_err(unwritable)?;
                held.replace(&self.text())
            }
            Some(_) => return Err("the file there holds work that this process has not done".to_owned()),
        };
        written.map_err(unwritable)?;
        self.lines = self.saved.records().len() + self.stretches.len();
        let event = "it was deleted or changed during the run, and has been written again with all the work";
        warn(&format!("{}: {event}", shown(&self.path)));
        Ok(())
    }

    /// Saves the work under a new name, and gives the error that says so.
    fn rescue(&self, reason: &str) -> Error {
        let outcome = match write_beside(&self.path, "rescued", self.text().as_bytes()).ok() {
            Some(path) => format!("the finished work is in {}, so resume with that", shown(&path)),
            None => "the finished work could not be saved beside it either, so count it again".to_owned(),
        };
        FileFault::Replaced.at(&self.path, format!("it was deleted or changed during the run, and {reason}; {outcome}"))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::ledger::Kernels;
    use super::*;
    use crate::plan::{Plan, Recipe};
    use crate::{Board, Shard};

    #[test]
    fn a_huge_run_saved_task_by_task_stays_small_and_locked() {
        let folder = tempfile::tempdir().unwrap();
        let board = Board::new(32).unwrap();
        let path = folder.path().join("run");
        let header = Header::new(&board, &Plan::new(&board, Recipe::Join), Shard::WHOLE);
        assert!(header.tasks > 65_000_000);
        let open = || Checkpoint::open(&path, header.clone(), |_| Ok(()), &|_| {});
        let mut checkpoint = open().unwrap();
        checkpoint.begin(Kernel::Scalar, &|_| {}).unwrap();
        // Even tasks and then odd ones, so that no save can join two of its own.
        for steps in (0..10).flat_map(|round| [0, 1].map(|first| (4000 * round + first..4000 * (round + 1)).step_by(2)))
        {
            for step in steps {
                let record = Record { steps: step..step + 1, sums: 3.into(), kernels: Kernels::of(Kernel::Scalar) };
                checkpoint.add(record, Duration::from_secs(2));
            }
            checkpoint.save(&|warning| panic!("{warning}")).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap().lines().count() < SLACK_LINES + 10);
        assert!(open().is_err_and(|error| error.to_string().contains("another process")));
        drop(checkpoint);
        let Checkpoint { saved, stretches, .. } = open().unwrap();
        assert_eq!((saved.tasks_done(), saved.sums().solutions), (40_000, 120_000));
        let [stretch] = &stretches.into_vec()[..] else { panic!("not one stretch") };
        assert_eq!((stretch.tasks, stretch.core_time.as_secs()), (40_000, 80_000));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
