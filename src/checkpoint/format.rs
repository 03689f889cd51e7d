//! The text of a checkpoint file. `docs/checkpoint-format.md` is its specification.

use std::fmt::{self, Write};

use super::ledger::{Kernels, Ledger, Record};
use crate::plan::{Plan, Recipe};
use crate::{Board, Kernel, MAX_SPLIT_ROWS, Method, Shard, Symmetry};

pub(super) const MAGIC: &str = "nqueens checkpoint";
const VERSION: u32 = 1;

/// The most batches in a shard. More would make a batch quicker to recheck, and the file longer. Part of version 1.
const BATCHES: u64 = 4096;

/// Far above any true count, and low enough that no sum of records overflows.
const MAX_SUBTOTAL: u128 = 1 << 96;

/// What a file is a checkpoint of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) board: Board,
    pub(crate) recipe: Recipe,
    /// The tasks of the whole run.
    pub(crate) tasks: u64,
    pub(crate) shard: Shard,
}

/// What a file holds.
pub(super) struct Contents {
    pub(super) header: Header,
    pub(super) ledger: Ledger,
    pub(super) lines: usize,
    /// The length of the file without a torn last record.
    pub(super) intact_len: usize,
}

impl Header {
    pub(crate) fn new(board: &Board, plan: &Plan, shard: Shard) -> Self {
        Self { board: board.clone(), recipe: plan.recipe(), tasks: plan.len(), shard }
    }

    /// The tasks of the shard.
    pub(crate) fn steps(&self) -> u64 {
        self.shard.len(self.tasks)
    }

    pub(super) fn batch(&self) -> u64 {
        self.steps().div_ceil(BATCHES).max(1)
    }

    /// The first two lines of a file.
    pub(super) fn text(&self) -> String {
        format!("{MAGIC} {VERSION}\n{}", sealed("", &self.line()))
    }

    /// The lines of `ledger`'s records.
    pub(super) fn records_text(&self, ledger: &Ledger) -> String {
        let run = self.line();
        let line = |Record { steps, subtotal, kernels }: &Record| {
            let kernels: Vec<String> = kernels.iter().map(|kernel| kernel.to_string()).collect();
            sealed(&run, &format!("done {}..{} {subtotal} {}", steps.start, steps.end, kernels.join("+")))
        };
        ledger.records().map(line).collect()
    }

    fn line(&self) -> String {
        let rows: Vec<String> = self.board.rows().iter().map(|open| format!("{open:x}")).collect();
        let open = if self.board.is_whole() { "all".to_owned() } else { rows.join(",") };
        let mut line = format!("run n={} open={open} method={}", self.board.size(), self.recipe.method());
        if let Recipe::Dfs { rows, symmetry } = self.recipe {
            let _ = write!(line, " rows={rows} symmetry={symmetry}");
        }
        let version = self.recipe.method().plan_version();
        line + &format!(" plan={version} tasks={} shard={} batch={}", self.tasks, self.shard, self.batch())
    }

    /// Reads what the other fields follow from, and accepts the line only if they do.
    fn parse(line: &str) -> Option<Self> {
        let mut board = Board::new(field(line, "n")?.parse().ok()?).ok()?;
        for (row, open) in (0..board.size()).zip(field(line, "open")?.split(',').filter(|&open| open != "all")) {
            board.close(row, !u32::from_str_radix(open, 16).ok()?);
        }
        let recipe = match Recipe::of(named(Method::ALL, field(line, "method")?)?) {
            Some(recipe) => recipe,
            None => Recipe::Dfs {
                rows: field(line, "rows")?
                    .parse()
                    .ok()
                    .filter(|&rows| rows <= MAX_SPLIT_ROWS && (rows > 0 || board.size() == 0))?,
                symmetry: named([Symmetry::None, Symmetry::Mirror, Symmetry::Full], field(line, "symmetry")?)?,
            },
        };
        let header = Self {
            board,
            recipe,
            tasks: field(line, "tasks")?.parse().ok()?,
            shard: field(line, "shard")?.parse().ok()?,
        };
        (header.line() == line).then_some(header)
    }

    /// The plan that the records number. Fails if it is not the one that the header describes.
    pub(crate) fn plan(&self) -> Result<Plan, String> {
        let plan = Plan::new(&self.board, self.recipe);
        if *self == Self::new(&self.board, &plan, self.shard) { Ok(plan) } else { Err(damaged_header()) }
    }
}

/// In the words of the command line, to say how two runs differ.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n={}", self.board.size())?;
        if !self.board.is_whole() {
            write!(f, " with {} open squares", self.board.rows().iter().map(|open| open.count_ones()).sum::<u32>())?;
        }
        write!(f, ", method {}", self.recipe.method())?;
        if let Recipe::Dfs { rows, symmetry } = self.recipe {
            write!(f, ", {rows} split rows, symmetry {symmetry}")?;
        }
        write!(f, ", shard {}", self.shard)
    }
}

fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

fn named<T: fmt::Display>(values: impl IntoIterator<Item = T>, name: &str) -> Option<T> {
    values.into_iter().find(|value| value.to_string() == name)
}

/// `line` with its checksum and line end. A record's checksum covers its `run` line too, so no other run can take it.
fn sealed(run: &str, line: &str) -> String {
    format!("{line} {:08x}\n", crc32fast::hash([run, line].concat().as_bytes()))
}

/// `line` without its checksum, if that is right.
fn unsealed<'a>(run: &str, line: &'a [u8]) -> Option<&'a str> {
    let line = str::from_utf8(line).ok()?.trim();
    let (text, _) = line.rsplit_once(' ')?;
    (sealed(run, text).trim_end() == line).then_some(text)
}

fn parse_record(line: &str, header: &Header) -> Option<Record> {
    let ["done", steps, subtotal, kernels] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let (start, end) = steps.split_once("..")?;
    let (start, end, subtotal): (u64, u64, u128) = (start.parse().ok()?, end.parse().ok()?, subtotal.parse().ok()?);
    // A kernel that this release does not know cannot be chosen for a recount either, so it may be left out.
    let kernels = kernels.split('+').filter_map(|name| named(Kernel::ALL, name)).map(Kernels::of);
    let is_sound = start < end && end <= header.steps() && start / header.batch() == (end - 1) / header.batch();
    let record = Record { steps: start..end, subtotal, kernels: kernels.fold(Kernels::default(), Kernels::union) };
    (is_sound && subtotal < MAX_SUBTOTAL).then_some(record)
}

const NEW_HEADER: &str = "to keep the records, start the command that made them on a new file, stop it, and put that \
                          file's first two lines in place of these";

fn damaged_header() -> String {
    format!("the header is damaged; {NEW_HEADER}")
}

/// Whether `bytes` end before the second line does, as when a process is killed before its first write is through.
pub(super) fn ends_in_header(bytes: &[u8]) -> bool {
    bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() < 2
}

/// `bytes` without the byte order mark that some editors add, and without leading blank lines.
pub(super) fn body(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

pub(super) fn not_ours() -> String {
    format!("this is not a checkpoint, which is UTF-8 text that starts with \"{MAGIC}\"; name another file")
}

/// Reads a whole file. The error says what is wrong and what to do.
pub(super) fn parse(bytes: &[u8]) -> Result<Contents, String> {
    let skipped = &bytes[..bytes.len() - body(bytes).len()];
    let first_number = 1 + skipped.iter().filter(|&&byte| byte == b'\n').count();
    let numbered = (first_number..).zip(body(bytes).split_inclusive(|&byte| byte == b'\n'));
    let mut lines = numbered.filter(|(_, line)| !line.trim_ascii().is_empty());
    let version = lines.next().and_then(|(_, line)| line.strip_prefix(MAGIC.as_bytes())).ok_or_else(not_ours)?;
    let run = lines.next().and_then(|(_, line)| unsealed("", line));
    let method = run.and_then(|run| named(Method::ALL, field(run, "method")?));
    let versions: [(&str, Option<u32>, u32); 2] = [
        ("format", String::from_utf8_lossy(version).trim().parse().ok(), VERSION),
        ("plan", run.and_then(|run| field(run, "plan")?.parse().ok()), method.map_or(0, Method::plan_version)),
    ];
    for (what, found, known) in versions {
        match found {
            Some(found) if found == known => {}
            Some(found) if found > known => {
                return Err(format!(
                    "its {what} is version {found}, newer than this program's {known}; upgrade nqueens"
                ));
            }
            _ => return Err(damaged_header()),
        }
    }
    let header = run.and_then(Header::parse).ok_or_else(damaged_header)?;

    let (run, mut records, mut damaged, mut intact_len) = (header.line(), Vec::new(), Vec::new(), bytes.len());
    for (number, line) in lines {
        match unsealed(&run, line).and_then(|line| parse_record(line, &header)) {
            Some(record) => records.push((number, record)),
            None if !line.ends_with(b"\n") => intact_len -= line.len(),
            None => damaged.push(number),
        }
    }
    if records.is_empty() && damaged.len() > 1 {
        return Err(format!("no record belongs to the run that the header names ({header}); {NEW_HEADER}"));
    } else if let Some(number) = damaged.first() {
        let remedy = "delete that line to keep the good records, and its tasks will be counted again";
        return Err(format!("line {number} is damaged, or is of another run; {remedy}"));
    }
    let ledger = Ledger::reconcile(header.batch(), records.iter().map(|(_, record)| record)).map_err(|position| {
        let (number, Record { steps, .. }) = &records[position];
        format!(
            "line {number} contradicts an earlier line; delete every line about tasks {steps:?} to count them again"
        )
    })?;
    Ok(Contents { header, ledger, lines: records.len(), intact_len })
}
