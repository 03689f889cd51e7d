//! The text of a checkpoint file. `docs/checkpoint-format.md` is its specification.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::header::{Header, MAGIC, NEW_HEADER, NEWEST_FORMAT, damaged_header, other_version};
use super::ledger::{Kernels, Ledger, Reconciler, Record};
use super::lines::{Lines, Seal, field, named, range};
use super::stretch::{Stretch, Stretches};
use crate::{Error, FileFault, Kernel, Method, Result};

pub(super) const NOUN: &str = "checkpoint";

/// The longest file that is read or written.
pub(super) const MAX_BYTES: u64 = 64 << 20;

/// Far above any true count, and low enough that no sum of records overflows.
const MAX_SUBTOTAL: u128 = 1 << 96;

/// What a file holds.
pub(super) struct Contents {
    pub(super) header: Header,
    pub(super) ledger: Ledger,
    pub(super) stretches: Stretches,
    pub(super) lines: usize,
    pub(super) end: End,
    pub(super) sha256: [u8; 32],
}

/// How a file ends.
#[derive(Clone, Copy, Default)]
pub(super) struct End {
    pub(super) len: u64,
    /// The length without a torn last line.
    pub(super) intact_len: u64,
    /// Whether the last good line lacks its line end.
    pub(super) is_open: bool,
}

/// `A..B SUBTOTAL KERNELS`.
pub(super) fn record_text(Record { steps, subtotal, kernels }: &Record) -> String {
    let kernels: Vec<String> = kernels.iter().map(|kernel| kernel.to_string()).collect();
    format!("{}..{} {subtotal} {}", steps.start, steps.end, kernels.join("+"))
}

pub(super) fn parse_record(text: &str) -> Option<Record> {
    static NAMES: LazyLock<Vec<(Kernel, String)>> =
        LazyLock::new(|| Kernel::ALL.into_iter().map(|kernel| (kernel, kernel.to_string())).collect());
    let mut fields = text.split(' ');
    let (steps, subtotal) = (range(fields.next()?)?, fields.next()?.parse().ok()?);
    // A kernel that this release does not know cannot be chosen for a recount either, so it may be left out.
    let kernels = fields.next()?.split('+').filter_map(|name| NAMES.iter().find(|(_, known)| known == name));
    let kernels = kernels.fold(Kernels::default(), |kernels, &(kernel, _)| kernels.union(Kernels::of(kernel)));
    (subtotal < MAX_SUBTOTAL && fields.next().is_none()).then_some(Record { steps, subtotal, kernels })
}

/// The lines that follow the header. Format 1 has no place for the stretches.
pub(super) fn body(header: &Header, stretches: &[Stretch], ledger: &Ledger) -> String {
    let (seal, stretches) = (header.seal(), stretches.iter().filter(|_| header.format > 1).map(Stretch::line));
    let records = ledger.records().map(|record| format!("done {}", record_text(record)));
    stretches.chain(records).map(|line| seal.close(&line)).collect()
}

/// Reads `file`, which was opened at `path`, to its end. Gives nothing if it stops within its header, as when a process
/// is killed before its first write is through.
pub(super) fn read(path: &Path, file: &File) -> Result<Option<Contents>> {
    let mut source = Source { file, len: 0, hasher: Sha256::new() };
    let too_large = || {
        let cause = format!("it is longer than {} MiB, the limit for a checkpoint", MAX_BYTES >> 20);
        FileFault::TooLarge.at(path, format!("{cause}; name another file, or cut off what was added"))
    };
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(too_large());
    }
    // A pipe has no length to ask for.
    let contents = parse(path, &mut Lines::new(&mut source));
    if source.len > MAX_BYTES {
        return Err(too_large());
    }
    Ok(contents?.map(|contents| Contents { sha256: source.hasher.finalize().into(), ..contents }))
}

/// A file that is hashed as it is read, and that fails once it is past the limit.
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

fn parse_header(path: &Path, lines: &mut Lines<impl Read>) -> Result<Option<Header>> {
    let unreadable = |cause| Error::unreadable(path, NOUN, cause);
    let Some(first) = lines.next().map_err(unreadable)? else { return Ok(None) };
    if !first.is_ended && MAGIC.as_bytes().starts_with(first.text) {
        return Ok(None);
    }
    let Some(format) = first.text.strip_prefix(MAGIC.as_bytes()) else {
        let cause = format!("this is not a checkpoint, which is UTF-8 text that starts with \"{MAGIC}\"");
        return Err(FileFault::Foreign.at(path, format!("{cause}; name another file")));
    };
    let format = match String::from_utf8_lossy(format).trim().parse() {
        Ok(format @ 1..=NEWEST_FORMAT) => format,
        Ok(format) if format > NEWEST_FORMAT => return Err(other_version(path, "format", format, NEWEST_FORMAT)),
        _ => return Err(damaged_header(path)),
    };
    let Some(second) = lines.next().map_err(unreadable)? else { return Ok(None) };
    let Some(run) = Seal::default().open(second.text) else {
        let is_cut = second.text.iter().zip(b"run n=").all(|(found, expected)| found == expected)
            && !second.text.windows(4).any(|word| word == b"done");
        return if is_cut && !second.is_ended { Ok(None) } else { Err(damaged_header(path)) };
    };
    // A later release may have other methods, and other fields for a later plan.
    match (field(run, "method").map(|name| (name, named(Method::ALL, name))), field(run, "plan").map(str::parse)) {
        (Some((name, None)), _) => {
            Err(FileFault::Version.at(path, format!("this program has no method {name:?}; upgrade nqueens")))
        }
        (Some((_, Some(method))), Some(Ok(plan))) if plan > method.plan_version() => {
            Err(other_version(path, "plan", plan, method.plan_version()))
        }
        _ => Header::parse(format, run).map(Some).ok_or_else(|| damaged_header(path)),
    }
}

fn parse(path: &Path, lines: &mut Lines<impl Read>) -> Result<Option<Contents>> {
    let Some(mut header) = parse_header(path, lines)? else { return Ok(None) };
    let (mut seal, mut reconciler) = (header.seal(), Reconciler::new(header.batches()));
    let (mut stretches, mut good_lines, mut torn_from, mut damaged) = (Stretches::default(), 0, None, None);
    while let Some(line) = lines.next().map_err(|cause| Error::unreadable(path, NOUN, cause))? {
        if good_lines == 0 && seal.open(line.text).is_none() {
            // The remedy for a damaged header gives a file of format 1 the header of a newer one.
            let older = Header { format: 1, ..header.clone() };
            if older.seal().open(line.text).is_some() {
                (seal, reconciler, header) = (older.seal(), Reconciler::new(older.batches()), older);
            }
        }
        let (text, batches) = (seal.open(line.text).unwrap_or_default(), header.batches());
        let record = text.strip_prefix("done ").and_then(parse_record).filter(|Record { steps, .. }| {
            steps.end <= header.steps() && batches.of(steps.start) == batches.of(steps.end - 1)
        });
        if let Some(record) = record {
            if !reconciler.agrees(&record) {
                let remedy = format!("delete every line about tasks {:?} to count them again", record.steps);
                let cause = format!("line {} contradicts an earlier line; {remedy}", line.number);
                return Err(FileFault::Contradiction.at(path, cause));
            }
            good_lines += 1;
        } else if let Some(stretch) = Stretch::parse(text).filter(|_| header.format > 1) {
            stretches.add(stretch);
            good_lines += 1;
        } else if !line.is_ended {
            torn_from = Some(line.start);
        } else {
            let (_, bad_lines) = damaged.get_or_insert((line.number, 0));
            *bad_lines += 1;
        }
        // Read on only as far as it takes to tell one bad line from a wrong header.
        if damaged.is_some_and(|(_, bad_lines)| good_lines > 0 || bad_lines > 100) {
            break;
        }
    }
    let cause = match damaged {
        Some((_, 2..)) if good_lines == 0 => {
            format!("no record belongs to the run that the header names ({header}); {NEW_HEADER}")
        }
        Some((number, _)) => format!(
            "line {number} is damaged, or is of another run; delete that line to keep the good records, and its tasks \
             will be counted again"
        ),
        None => {
            let (len, is_open) = (lines.offset, torn_from.is_none() && !lines.is_at_line_start());
            let end = End { len, intact_len: torn_from.unwrap_or(len), is_open };
            let (ledger, lines) = (reconciler.ledger, good_lines);
            return Ok(Some(Contents { header, ledger, stretches, lines, end, sha256: [0; 32] }));
        }
    };
    Err(FileFault::Damaged.at(path, cause))
}
