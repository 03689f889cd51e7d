//! Taking what is damaged out of a checkpoint. The file as it was is always kept beside it.
//!
//! Every line's checksum covers the run's definition. So one sound line shows which run it is of, even with no header.
//! It does not show that the file is a checkpoint, since notes and archives may hold such lines too.

use std::path::PathBuf;

use super::format::{self, Contents, NOUN};
use super::header::{Header, KIND};
use crate::checkpoint::Warn;
use crate::checkpoint::text::lines::{Lines, Seal};
use crate::error::{shown, tasks};
use crate::files::Held;
use crate::{Error, FileFault, Result};

/// The word in the name of the copy of a damaged file.
pub(crate) const DAMAGED: &str = "damaged";

/// A damaged first line is taken to be no longer than this. A file with more before its `run` line is an archive.
const FIRST_LINE_BYTES: u64 = 80;

/// A file that does not start like a checkpoint is taken for one if it has this many sound lines for each other line.
const SOUND_PER_OTHER: usize = 4;

/// As [`format::read`], but a file whose header is damaged is read too if it can be told to be a checkpoint. `wanted`
/// is the header to try if its own `run` line is lost.
pub(crate) fn read(held: &Held, wanted: &Header) -> Result<Option<Contents>> {
    let path = &held.path;
    let file = || held.rewound().map_err(|cause| Error::unreadable(path, NOUN, cause));
    let (fault, refusal) = match format::read(path, file()?) {
        Err(error @ Error::Checkpoint { fault: fault @ (FileFault::Damaged | FileFault::Foreign), .. }) => {
            (fault, error)
        }
        outcome => return outcome,
    };
    let scan = Scan::of(Lines::new(path, NOUN, file()?)?)?;
    let header = scan.run_line.as_ref().unwrap_or(wanted);
    let mut contents = format::read_body(header.clone(), Lines::new(path, NOUN, file()?)?)?;
    contents.summary.damage = Some("the header is damaged".to_owned());
    let starts_like_one = fault == FileFault::Damaged;
    if scan.shows_a_checkpoint(starts_like_one, contents.lines) {
        Ok(Some(contents))
    } else if starts_like_one {
        let cause = format!("the header is damaged, and no line shows the file to be of this run ({wanted})");
        let remedy = "repeat the options that began it, with its --method, or move it away to start afresh";
        Err(fault.at(path, format!("{cause}; {remedy}")))
    } else if contents.lines > 0 {
        let cause = "this is not a checkpoint, though some of its lines are those of one, so it is left as it is";
        let remedy = "name another file, or if it is a checkpoint whose start is damaged, delete its other lines";
        Err(fault.at(path, format!("{cause}; {remedy}")))
    } else {
        Err(refusal)
    }
}

/// What a file with no sound header is made of.
#[derive(Default)]
struct Scan {
    lines: usize,
    has_other_than_zeros: bool,
    has_sound_first_line: bool,
    /// The first sound `run` line.
    run_line: Option<Header>,
    /// Whether more than a first line comes before it.
    is_run_line_late: bool,
}

impl Scan {
    fn of(mut lines: Lines) -> Result<Self> {
        let mut scan = Self::default();
        while let Some(line) = lines.next()? {
            if scan.lines == 0 {
                scan.has_sound_first_line = KIND.format_in(line.text).is_some();
            }
            if scan.run_line.is_none() {
                scan.run_line = Seal::default().open(line.text).and_then(|run| Header::parse(KIND.format, run));
                scan.is_run_line_late = scan.run_line.is_some() && (scan.lines > 1 || line.start > FIRST_LINE_BYTES);
            }
            scan.lines += 1;
            scan.has_other_than_zeros |= !line.is_zeros;
        }
        Ok(scan)
    }

    /// `sound_lines` is the number of sound lines other than the header's.
    fn shows_a_checkpoint(&self, starts_like_one: bool, sound_lines: usize) -> bool {
        // A file that starts in some other way and has a header further on, such as an archive, only contains one.
        if !self.has_sound_first_line && self.is_run_line_late {
            return false;
        }
        let sound_lines = sound_lines + usize::from(self.run_line.is_some());
        if starts_like_one {
            return sound_lines > 0 || !self.has_other_than_zeros;
        }
        let other_lines = self.lines.saturating_sub(sound_lines);
        sound_lines > 0 && sound_lines >= SOUND_PER_OTHER * other_lines
    }
}

/// Leaves a damaged file with only its sound `contents`, and says so.
pub(crate) fn rewrite(held: &mut Held, contents: &mut Contents, warn: Warn) -> Result<()> {
    let copy = copy_and_replace(held, DAMAGED, contents)?;
    contents.header = contents.header.upgraded();
    let kept = contents.ledger.tasks_done();
    let damage = contents.summary.damage.take().unwrap_or_default();
    let saved = contents.stretches.clone().into_vec().iter().fold(0, |sum, stretch| stretch.tasks.saturating_add(sum));
    // The work lines may be damaged too, and they count a task that was done twice as two.
    let lost = match saved.min(contents.header.steps()).saturating_sub(kept) {
        0 => "any that were lost".to_owned(),
        lost => format!("about {} lost, which", tasks(lost)),
    };
    let path = shown(&held.path);
    let copy = shown(&copy);
    let kept = tasks(kept);
    warn(&format!("{path}: {damage}; {kept} kept, and {lost} will be counted again; the damaged file is now {copy}"));
    contents.lines = contents.ledger.records().len() + contents.stretches.len();
    Ok(())
}

/// Leaves the file with only `contents`, and gives the path of its copy, which has `word` in its name.
pub(crate) fn copy_and_replace(held: &mut Held, word: &str, contents: &Contents) -> Result<PathBuf> {
    let text = format::text(&contents.header, &contents.stretches, &contents.ledger);
    held.replace_and_keep(&text, word).map_err(|cause| Error::unwritable(&held.path, NOUN, cause))
}
