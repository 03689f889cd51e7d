//! The text of a checkpoint file. `docs/checkpoint-format.md` is its specification.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;

use super::header::{Cut, Header, KIND, damaged_header};
use super::ledger::{Kernels, Ledger, Reconciler, Record};
use crate::checkpoint::text::lines::{Lines, Seal, Summary, field, named, range};
use crate::checkpoint::text::preamble::{Preamble, other_version};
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
    let steps = range(fields.next()?)?;
    let solutions = fields.next()?.parse().ok()?;
    // A kernel that this release does not know cannot be chosen for a recount either, so it may be left out.
    let kernels = fields.next()?.split('+').filter_map(|name| NAMES.iter().find(|(_, known)| known == name));
    let kernels = kernels.fold(Kernels::default(), |kernels, &(kernel, _)| kernels.union(Kernels::of(kernel)));
    let sums = Sums { solutions, slide: fields.next().map(|digits| u64::from_str_radix(digits, 16)).transpose().ok()? };
    (solutions < MAX_SUBTOTAL && fields.next().is_none()).then_some(Record { steps, sums, kernels })
}

/// A whole file, in today's format whatever `header` was read in.
pub(crate) fn text(header: &Header, stretches: &Stretches, ledger: &Ledger) -> String {
    let header = header.upgraded();
    header.text() + &body(&header, &stretches.clone().into_vec(), ledger)
}

/// The lines that follow the header.
pub(crate) fn body(header: &Header, stretches: &[Stretch], ledger: &Ledger) -> String {
    let seal = header.seal();
    let records = ledger.records().map(|record| format!("done {}", record_text(record)));
    stretches.iter().map(Stretch::line).chain(records).map(|line| seal.close(&line)).collect()
}

/// Reads `file`, which was opened at `path`, to its end. Gives nothing if it stops within its header, as when a process
/// is killed before its first write is through.
pub(crate) fn read(path: &Path, file: &File) -> Result<Option<Contents>> {
    let mut lines = Lines::new(path, NOUN, file)?;
    read_header(&mut lines)?.map(|header| read_body(header, lines)).transpose()
}

fn read_header(lines: &mut Lines) -> Result<Option<Header>> {
    let path = lines.path;
    let (format, run) = match KIND.read(lines)? {
        Preamble::Sound { format, line } => (format, line),
        Preamble::Cut => return Ok(None),
        Preamble::Damaged => return Err(damaged_header(path)),
        Preamble::Foreign => {
            let cause = format!("this is not a checkpoint, which is UTF-8 text that starts with \"{}\"", KIND.magic);
            return Err(FileFault::Foreign.at(path, format!("{cause}; name another file")));
        }
    };
    let run = run.as_str();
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
pub(crate) fn read_body(header: Header, lines: Lines) -> Result<Contents> {
    let mut body = Body::under(header);
    let mut summary = lines.finish(|line| body.take(line))?;
    let Body { header, reconciler, work, sound_lines, disputed, least_format, .. } = body;
    let mut ledger = reconciler.ledger;
    let is_contradictory = !disputed.is_empty();
    if is_contradictory {
        // Nothing says which of the lines is right.
        ledger.retain(|record| !disputed.contains(&header.batches().of(record.steps.start)));
        summary.damage = Some("a line contradicts an earlier line".to_owned());
    } else if least_format > header.format {
        // The first line has no checksum and the others have, so they are kept whole.
        summary
            .damage
            .get_or_insert(format!("the first line says format {}, but later lines are newer", header.format));
    }
    Ok(Contents { header, ledger, stretches: work.into_stretches(), lines: sound_lines, summary, is_contradictory })
}

/// What the lines after the header have given so far.
struct Body {
    header: Header,
    seal: Seal,
    reconciler: Reconciler,
    work: WorkLines,
    sound_lines: usize,
    /// The batches in which records contradict each other.
    disputed: BTreeSet<u64>,
    /// The earliest format that has all these kinds of lines.
    least_format: u32,
    /// Records of format 1 may stand under a newer header, which has replaced a damaged one. This is theirs.
    older: Option<(Seal, Header)>,
}

impl Body {
    fn under(header: Header) -> Self {
        let older = Header { format: 1, cut: Cut::Steps, ..header.clone() };
        Self {
            seal: header.seal(),
            reconciler: Reconciler::new(header.batches()),
            work: WorkLines::default(),
            sound_lines: 0,
            disputed: BTreeSet::new(),
            least_format: 1,
            older: (header.cut != Cut::Steps).then(|| (older.seal(), older)),
            header,
        }
    }

    /// False if `line` is not sound.
    fn take(&mut self, line: &[u8]) -> bool {
        if self.sound_lines == 0
            && let Some((_, older)) = self.older.take_if(|(seal, _)| seal.open(line).is_some())
        {
            *self = Self::under(older);
        }
        let text = self.seal.open(line).unwrap_or_default();
        let batches = self.header.batches();
        let is_in_one_batch = |Record { steps, .. }: &Record| {
            steps.end <= self.header.steps() && batches.of(steps.start) == batches.of(steps.end - 1)
        };
        let least_format = match text.strip_prefix("done ").and_then(parse_record).filter(is_in_one_batch) {
            Some(record) => {
                if !self.reconciler.agrees(&record) {
                    self.disputed.insert(batches.of(record.steps.start));
                }
                if record.sums.slide.is_some() { 3 } else { 1 }
            }
            None if self.work.take(text) => 2,
            None => return false,
        };
        self.least_format = self.least_format.max(least_format);
        self.sound_lines += 1;
        true
    }
}
