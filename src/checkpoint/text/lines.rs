//! Lines that end in a checksum, read one at a time so that no file is ever held whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use crc32fast::Hasher;
use sha2::{Digest, Sha256};

use crate::files::End;
use crate::{Error, FileFault, Result};

/// The longest file that is read or written.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// Far more than any sound line has. The rest of a longer one is passed over.
const MAX_LINE: usize = 4096;

/// Makes and checks the checksums of lines. They cover the line that defines the run too, so no other run can take one.
#[derive(Clone, Default)]
pub(crate) struct Seal(Hasher);

impl Seal {
    pub(crate) fn under(run: &str) -> Self {
        let mut hasher = Hasher::new();
        hasher.update(run.as_bytes());
        Self(hasher)
    }

    fn checksum(&self, text: &str) -> u32 {
        let mut hasher = self.0.clone();
        hasher.update(text.as_bytes());
        hasher.finalize()
    }

    /// `text` with its checksum and line end.
    pub(crate) fn close(&self, text: &str) -> String {
        format!("{text} {:08x}\n", self.checksum(text))
    }

    /// `line` without its checksum, if that is right.
    pub(crate) fn open<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        let (text, [b' ', digits @ ..]) = line.split_last_chunk::<9>()? else { return None };
        let is_hex = digits.iter().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        let text = str::from_utf8(text).ok()?;
        let digits = str::from_utf8(digits).ok()?;
        (is_hex && u32::from_str_radix(digits, 16) == Ok(self.checksum(text))).then_some(text)
    }
}

pub(crate) struct Line<'a> {
    /// From 1, as an editor counts.
    pub(crate) number: usize,
    /// The offset of its first byte.
    pub(crate) start: u64,
    /// Without the spaces around it, or the byte order mark that some editors add.
    pub(crate) text: &'a [u8],
    /// False if the file stops before the line end, as it does when a write is cut short.
    pub(crate) is_ended: bool,
    /// Whether all its bytes are 0, also those past `text`.
    pub(crate) is_zeros: bool,
}

/// What is known of a file once it has been read through.
pub(crate) struct Summary {
    pub(crate) end: End,
    pub(crate) sha256: [u8; 32],
    /// Says which lines are damaged, if any are. A torn last line is not.
    pub(crate) damage: Option<String>,
}

/// A file that is hashed as it is read, and that fails once it is past the limit. A pipe has no length to ask for.
struct Source<'a> {
    file: &'a File,
    len: u64,
    hasher: Sha256,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        self.hasher.update(&buffer[..len]);
        self.len += len as u64;
        if self.len > MAX_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(len) }
    }
}

/// The lines that are not blank. They end in LF, CRLF or CR.
pub(crate) struct Lines<'a> {
    pub(crate) path: &'a Path,
    noun: &'a str,
    reader: BufReader<Source<'a>>,
    text: Vec<u8>,
    is_zeros: bool,
    line_ends: usize,
    last_byte: u8,
    /// The bytes read so far.
    offset: u64,
}

impl<'a> Lines<'a> {
    /// `file` was opened at `path`, and `noun` is what it is for.
    pub(crate) fn new(path: &'a Path, noun: &'a str, file: &'a File) -> Result<Self> {
        let reader = BufReader::new(Source { file, len: 0, hasher: Sha256::new() });
        let lines =
            Self { path, noun, reader, text: Vec::new(), is_zeros: true, line_ends: 0, last_byte: b'\n', offset: 0 };
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
            return Err(lines.failure(io::ErrorKind::FileTooLarge.into()));
        }
        Ok(lines)
    }

    fn failure(&self, cause: io::Error) -> Error {
        if cause.kind() != io::ErrorKind::FileTooLarge {
            return Error::unreadable(self.path, self.noun, cause);
        }
        let cause = format!("it is longer than {} MiB, the limit for a {}", MAX_BYTES >> 20, self.noun);
        FileFault::TooLarge.at(self.path, format!("{cause}; name another file"))
    }

    /// Offers each remaining line to `take`. One that it refuses is torn if it lacks its line end, and otherwise
    /// damaged.
    pub(crate) fn finish(mut self, mut take: impl FnMut(&[u8]) -> bool) -> Result<Summary> {
        let mut torn_from = None;
        let mut damaged = None;
        while let Some(line) = self.next()? {
            match take(line.text) {
                true => {}
                false if line.is_ended => damaged.get_or_insert((line.number, 0u64)).1 += 1,
                false => torn_from = Some(line.start),
            }
        }
        let len = self.offset;
        let is_open = torn_from.is_none() && !b"\r\n".contains(&self.last_byte);
        Ok(Summary {
            end: End { len, intact_len: torn_from.unwrap_or(len), is_open },
            sha256: self.reader.into_inner().hasher.finalize().into(),
            damage: damaged.map(|(first, lines)| match lines {
                1 => format!("line {first} is damaged"),
                _ => format!("line {first} is damaged, and {} more", lines - 1),
            }),
        })
    }

    pub(crate) fn next(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            let number = self.line_ends + 1;
            let start = self.offset;
            let is_ended = self.read_line().map_err(|cause| self.failure(cause))?;
            if start == 0 && self.text.starts_with("\u{feff}".as_bytes()) {
                self.text.drain(.."\u{feff}".len());
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(Some(Line {
                    number,
                    start,
                    text: self.text.trim_ascii(),
                    is_ended,
                    is_zeros: self.is_zeros,
                }));
            } else if !is_ended {
                return Ok(None);
            }
        }
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.text.clear();
        self.is_zeros = true;
        loop {
            let bytes = match self.reader.fill_buf() {
                Ok([]) => return Ok(false),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let (kept, taken) = end.map_or((bytes.len(), bytes.len()), |end| (end, end + 1));
            self.text.extend(&bytes[..kept.min(MAX_LINE - self.text.len())]);
            self.is_zeros &= bytes[..kept].iter().all(|&byte| byte == 0);
            let completes_crlf = self.last_byte == b'\r' && bytes[0] == b'\n';
            self.last_byte = bytes[taken - 1];
            self.reader.consume(taken);
            self.offset += taken as u64;
            if end.is_some() {
                self.line_ends += usize::from(!completes_crlf);
                return Ok(true);
            }
        }
    }
}

/// The value of `name` in a line of `name=value` fields.
pub(crate) fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

pub(crate) fn named<T: std::fmt::Display>(values: impl IntoIterator<Item = T>, name: &str) -> Option<T> {
    values.into_iter().find(|value| value.to_string() == name)
}

/// Reads `A..B`, with A below B.
pub(crate) fn range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once('.')?;
    Some(start.parse().ok()?..end.strip_prefix('.')?.parse().ok()?).filter(|range| !range.is_empty())
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
