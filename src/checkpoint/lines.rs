//! Lines that end in a checksum, read one at a time so that no file is ever held whole.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use crc32fast::Hasher;

/// Far more than any sound line has. The rest of a longer one is passed over.
const MAX_LINE: usize = 4096;

/// Makes and checks the checksums of lines. They cover the line that defines the run too, so no other run can take one.
#[derive(Clone, Default)]
pub(super) struct Seal(Hasher);

impl Seal {
    pub(super) fn under(run: &str) -> Self {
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
    pub(super) fn close(&self, text: &str) -> String {
        format!("{text} {:08x}\n", self.checksum(text))
    }

    /// `line` without its checksum, if that is right.
    pub(super) fn open<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        let (text, digits) = str::from_utf8(line).ok()?.rsplit_once(' ')?;
        let is_hex = digits.len() == 8 && digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        (is_hex && u32::from_str_radix(digits, 16) == Ok(self.checksum(text))).then_some(text)
    }
}

pub(super) struct Line<'a> {
    /// From 1, as an editor counts.
    pub(super) number: usize,
    /// The offset of its first byte.
    pub(super) start: u64,
    /// Without the spaces around it, or the byte order mark that some editors add.
    pub(super) text: &'a [u8],
    /// False if the file stops before the line end, as it does when a write is cut short.
    pub(super) is_ended: bool,
}

/// The lines that are not blank. They end in LF, CRLF or CR.
pub(super) struct Lines<R> {
    reader: BufReader<R>,
    text: Vec<u8>,
    line_ends: usize,
    last_byte: u8,
    /// The bytes read so far.
    pub(super) offset: u64,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader: BufReader::new(reader), text: Vec::new(), line_ends: 0, last_byte: b'\n', offset: 0 }
    }

    /// Whether a line that is written after those read would stand by itself.
    pub(super) fn is_at_line_start(&self) -> bool {
        b"\r\n".contains(&self.last_byte)
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        loop {
            let (number, start) = (self.line_ends + 1, self.offset);
            let is_ended = self.read_line()?;
            if start == 0 && self.text.starts_with("\u{feff}".as_bytes()) {
                self.text.drain(.."\u{feff}".len());
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(Some(Line { number, start, text: self.text.trim_ascii(), is_ended }));
            } else if !is_ended {
                return Ok(None);
            }
        }
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.text.clear();
        loop {
            let bytes = match self.reader.fill_buf() {
                Ok([]) => return Ok(false),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let end = bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let (kept, taken) = end.map_or((bytes.len(), bytes.len()), |end| (end, end + 1));
            self.text.extend(&bytes[..kept.min(MAX_LINE - self.text.len())]);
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
pub(super) fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

pub(super) fn named<T: std::fmt::Display>(values: impl IntoIterator<Item = T>, name: &str) -> Option<T> {
    values.into_iter().find(|value| value.to_string() == name)
}

/// Reads `A..B`, with A below B.
pub(super) fn range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}
