//! The two lines that every file starts with. The first names its kind and format, and the second says what it is of.

use std::path::Path;

use super::lines::{Lines, Seal};
use crate::{Error, FileFault, Result};

/// A first line with more wrong bytes than this is taken for other text.
const MOST_WRONG_BYTES: usize = 2;

/// A kind of file: a checkpoint, or the log of a verification.
pub(crate) struct Kind {
    /// The first line, without the number of the format.
    pub(crate) magic: &'static str,
    /// The only format that is written. All earlier ones are read.
    pub(crate) format: u32,
    /// What the second line starts with.
    pub(crate) second_line: &'static str,
    /// What a line of results starts with.
    pub(crate) result_line: &'static str,
}

/// What the start of a file turned out to be.
pub(crate) enum Preamble {
    /// `line` is the second line, without its checksum.
    Sound {
        format: u32,
        line: String,
    },
    /// The file stops within the two lines, as when a process is killed before its first write is through.
    Cut,
    Damaged,
    /// It does not look like a file of this kind.
    Foreign,
}

impl Kind {
    /// The start of a new file, whose second line is `line`.
    pub(crate) fn preamble(&self, line: &str) -> String {
        format!("{} {}\n{}", self.magic, self.format, Seal::default().close(line))
    }

    /// Fails if the file is of a later format, or cannot be read.
    pub(crate) fn read(&self, lines: &mut Lines) -> Result<Preamble> {
        let path = lines.path;
        let Some(first) = lines.next()? else { return Ok(Preamble::Cut) };
        if !first.is_ended && self.magic.as_bytes().starts_with(first.text) {
            return Ok(Preamble::Cut);
        }
        let format = match self.format_in(first.text) {
            Some(format) if format > self.format => return Err(other_version(path, "format", format, self.format)),
            Some(format) => format,
            None if self.resembles(first.text) => return Ok(Preamble::Damaged),
            None => return Ok(Preamble::Foreign),
        };
        let Some(second) = lines.next()? else { return Ok(Preamble::Cut) };
        Ok(match Seal::default().open(second.text) {
            Some(line) => Preamble::Sound { format, line: line.to_owned() },
            None if !second.is_ended && self.could_begin_second_line(second.text) => Preamble::Cut,
            None => Preamble::Damaged,
        })
    }

    /// The format that `line` names, if it is a sound first line.
    pub(crate) fn format_in(&self, line: &[u8]) -> Option<u32> {
        str::from_utf8(line).ok()?.strip_prefix(self.magic)?.trim().parse().ok().filter(|&format| format > 0)
    }

    /// A crash leaves zeros, and a bad disk or wire changes a byte here and there, which may be the line end.
    fn resembles(&self, line: &[u8]) -> bool {
        let sound = format!("{} {}\n{}", self.magic, self.format, self.second_line);
        let wrong_bytes = line.iter().zip(sound.bytes()).filter(|&(&found, byte)| found != 0 && found != byte).count();
        wrong_bytes <= MOST_WRONG_BYTES && (line.len() >= self.magic.len() || line.starts_with(&[0]))
    }

    fn could_begin_second_line(&self, text: &[u8]) -> bool {
        text.iter().zip(self.second_line.bytes()).all(|(&found, expected)| found == expected)
            && memchr::memmem::find(text, self.result_line.as_bytes()).is_none()
    }
}

/// `what` is the thing that has versions: the format, or the plan.
pub(crate) fn other_version(path: &Path, what: &str, found: u32, known: u32) -> Error {
    let (age, remedy) =
        if found > known { ("newer", "upgrade nqueens") } else { ("older", "use the release that began the run") };
    FileFault::Version.at(path, format!("its {what} is version {found}, {age} than this program's {known}; {remedy}"))
}
