//! Taking what is damaged out of a checkpoint. The file as it was is always kept beside it.
//!
//! Every line's checksum covers the run's definition. So one sound line shows whose file it is, even with no header.

use std::path::PathBuf;

use super::format::{self, Contents, NOUN};
use super::header::{Header, MAGIC, NEWEST_FORMAT};
use crate::checkpoint::Warn;
use crate::checkpoint::disk::Held;
use crate::checkpoint::text::lines::{Lines, Seal};
use crate::error::{shown, tasks};
use crate::{Error, FileFault, Result};

/// The word in the name of the copy of a damaged file.
pub(crate) const DAMAGED: &str = "damaged";

/// The `run` line starts within this many bytes. A file that has one further on, such as an archive, only contains a
/// checkpoint.
const RUN_LINE_START: u64 = 2 * MAGIC.len() as u64;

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
    let (mut lines, mut own, mut is_blank) = (Lines::new(path, NOUN, file()?)?, None, true);
    while let Some(line) = lines.next()? {
        is_blank &= line.is_zeros;
        if let Some(run) = Seal::default().open(line.text) {
            own = [NEWEST_FORMAT, 1].into_iter().find_map(|format| Header::parse(format, run));
            if own.is_none() || line.start > RUN_LINE_START {
                return Err(refusal);
            }
            break;
        }
    }
    let is_known = own.is_some() || is_blank;
    let mut contents = format::read_body(own.unwrap_or_else(|| wanted.clone()), Lines::new(path, NOUN, file()?)?)?;
    contents.summary.damage = Some("the header is damaged".to_owned());
    match fault {
        _ if is_known || contents.lines > 0 => Ok(Some(contents)),
        FileFault::Foreign => Err(refusal),
        _ => Err(fault.at(
            path,
            format!(
                "the header is damaged, and no line shows the file to be of this run ({wanted}); repeat the options \
                 that began it, with its --method, or move it away to start afresh"
            ),
        )),
    }
}

/// Leaves a damaged file with only its sound `contents`, and says so.
pub(crate) fn rewrite(held: &mut Held, contents: &mut Contents, warn: Warn) -> Result<()> {
    let (copy, kept) = (copy_and_replace(held, DAMAGED, contents, warn)?, contents.ledger.tasks_done());
    let damage = contents.summary.damage.take().unwrap_or_default();
    let saved = contents.stretches.clone().into_vec().iter().fold(0, |sum, stretch| stretch.tasks.saturating_add(sum));
    // The work lines may be damaged too, and they count a task that was done twice as two.
    let lost = match saved.min(contents.header.steps()).saturating_sub(kept) {
        0 => "any that were lost".to_owned(),
        lost => format!("about {} lost, which", tasks(lost)),
    };
    let (path, copy, kept) = (shown(&held.path), shown(&copy), tasks(kept));
    warn(&format!("{path}: {damage}; {kept} kept, and {lost} will be counted again; the damaged file is now {copy}"));
    contents.lines = contents.ledger.records().len() + contents.stretches.len();
    Ok(())
}

/// Leaves the file with only `contents`, and gives the path of its copy, which has `word` in its name.
pub(crate) fn copy_and_replace(held: &mut Held, word: &str, contents: &Contents, warn: Warn) -> Result<PathBuf> {
    let text = format::text(&contents.header, &contents.stretches, &contents.ledger);
    held.replace_and_keep(&text, word, warn).map_err(|cause| Error::unwritable(&held.path, NOUN, cause))
}
