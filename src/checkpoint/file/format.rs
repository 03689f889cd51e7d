//! The text of a checkpoint file. `docs/checkpoint-format.md` is its specification.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;

use super::header::{Header, MAGIC, NEWEST_FORMAT, damaged_header, other_version};
use super::ledger::{Kernels, Ledger, Reconciler, Record};
use crate::checkpoint::text::lines::{Lines, Seal, Summary, field, named, range};
use crate::checkpoint::text::stretch::{Stretch, Stretches, WorkLines};
use crate::sums::Sums;
use crate::{FileFault, Kernel, Method, Result};

pub(crate) const NOUN: &str = "checkpoint";

/// Far above any true count, and low enough that no sum of records overflows.
const MAX_SUBTOTAL: u128 = 1 << 96;

/// The sound part of a file.
pub(crate) struct Contents {
    pub(crate) header: Header,
    pub(crate) ledger: Ledger,
    pub(crate) stretches: Stretches,
    /// The number of sound lines after the header.
    pub(crate) lines: usize,
    pub(crate) summary: Summary,
    /// Whether the damage in the summary is that sound lines contradict each other.
    pub(crate) is_contradictory: bool,
}

/// `A..B SUBTOTAL KERNELS`, and `SLIDE` if it has one.
pub(crate) fn record_text(Record { steps, sums, kernels }: &Record) -> String {
    let kernels: Vec<String> = kernels.iter().map(|kernel| kernel.to_string()).collect();
    let slide = sums.slide.map_or(String::new(), |slide| format!(" {slide:016x}"));
    format!("{}..{} {} {}{slide}", steps.start, steps.end, sums.solutions, kernels.join("+"))
}

pub(crate) fn parse_record(text: &str) -> Option<Record> {
    static NAMES: LazyLock<Vec<(Kernel, String)>> =
        LazyLock::new(|| Kernel::ALL.into_iter().map(|kernel| (kernel, kernel.to_string())).collect());
    let mut fields = text.split(' ');
    let (steps, solutions) = (range(fields.next()?)?, fields.next()?.parse().ok()?);
    // A kernel that this release does not know cannot be chosen for a recount either, so it may be left out.
    let kernels = fields.next()?.split('+').filter_map(|name| NAMES.iter().find(|(_, known)| known == name));
    let kernels = kernels.fold(Kernels::default(), |kernels, &(kernel, _)| kernels.union(Kernels::of(kernel)));
    let sums = Sums { solutions, slide: fields.next().map(|digits| u64::from_str_radix(digits, 16)).transpose().ok()? };
    (solutions < MAX_SUBTOTAL && fields.next().is_none()).then_some(Record { steps, sums, kernels })
}

/// A whole file.
pub(crate) fn text(header: &Header, stretches: &Stretches, ledger: &Ledger) -> String {
    header.text() + &body(header, &stretches.clone().into_vec(), ledger)
}

/// The lines that follow the header. Format 1 has no place for the stretches.
pub(crate) fn body(header: &Header, stretches: &[Stretch], ledger: &Ledger) -> String {
    let (seal, stretches) = (header.seal(), stretches.iter().filter(|_| header.format > 1).map(Stretch::line));
    let records = ledger.records().map(|record| format!("done {}", record_text(record)));
    stretches.chain(records).map(|line| seal.close(&line)).collect()
}

/// Reads `file`, which was opened at `path`, to its end. Gives nothing if it stops within its header, as when a process
/// is killed before its first write is through.
pub(crate) fn read(path: &Path, file: &File) -> Result<Option<Contents>> {
    let mut lines = Lines::new(path, NOUN, file)?;
    read_header(&mut lines)?.map(|header| read_body(header, lines)).transpose()
}

fn read_header(lines: &mut Lines) -> Result<Option<Header>> {
    let path = lines.path;
    let Some(first) = lines.next()? else { return Ok(None) };
    if !first.is_ended && MAGIC.as_bytes().starts_with(first.text) {
        return Ok(None);
    }
    let Some(format) = first.text.strip_prefix(MAGIC.as_bytes()) else {
        // A crash leaves zeros, and a bad disk or wire changes a byte here and there.
        let strange = first.text.iter().zip(MAGIC.bytes()).filter(|&(&found, byte)| found != 0 && found != byte);
        if 4 * strange.count() <= first.text.len().min(MAGIC.len()) {
            return Err(damaged_header(path));
        }
        let cause = format!("this is not a checkpoint, which is UTF-8 text that starts with \"{MAGIC}\"");
        return Err(FileFault::Foreign.at(path, format!("{cause}; name another file")));
    };
    let format = match String::from_utf8_lossy(format).trim().parse() {
        Ok(format @ 1..=NEWEST_FORMAT) => format,
        Ok(format) if format > NEWEST_FORMAT => return Err(other_version(path, "format", format, NEWEST_FORMAT)),
        _ => return Err(damaged_header(path)),
    };
    let Some(second) = lines.next()? else { return Ok(None) };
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

/// Takes what is sound under `header` from the remaining `lines`.
pub(crate) fn read_body(mut header: Header, lines: Lines) -> Result<Contents> {
    let (mut seal, mut reconciler) = (header.seal(), Reconciler::new(header.batches()));
    let mut older = Some(Header { format: 1, ..header.clone() }).map(|older| (older.seal(), older));
    let (mut work, mut good_lines, mut disputed) = (WorkLines::default(), 0, BTreeSet::new());
    let mut summary = lines.finish(|line| {
        // Records of format 1 may stand under a newer header, which has replaced a damaged one.
        if let Some((its_seal, older)) = older.take_if(|(seal, _)| good_lines == 0 && seal.open(line).is_some()) {
            (seal, reconciler, header) = (its_seal, Reconciler::new(older.batches()), older);
        }
        let (text, batches) = (seal.open(line).unwrap_or_default(), header.batches());
        let record = text.strip_prefix("done ").and_then(parse_record).filter(|Record { steps, .. }| {
            steps.end <= header.steps() && batches.of(steps.start) == batches.of(steps.end - 1)
        });
        disputed.extend(record.iter().filter(|record| !reconciler.agrees(record)).map(|it| batches.of(it.steps.start)));
        let is_good = record.is_some() || header.format > 1 && work.take(text);
        good_lines += usize::from(is_good);
        is_good
    })?;
    let (mut ledger, is_contradictory) = (reconciler.ledger, !disputed.is_empty());
    if is_contradictory {
        // Nothing says which of the lines is right.
        ledger.retain(|record| !disputed.contains(&header.batches().of(record.steps.start)));
        summary.damage = Some("a line contradicts an earlier line".to_owned());
    }
    Ok(Contents { header, ledger, stretches: work.into_stretches(), lines: good_lines, summary, is_contradictory })
}
