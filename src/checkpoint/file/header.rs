//! What a file is a checkpoint of, and how two runs differ.

use std::fmt::{self, Write};
use std::path::Path;

use super::ledger::Batches;
use crate::checkpoint::text::lines::{Seal, field, named};
use crate::checkpoint::text::preamble::{Kind, other_version};
use crate::error::shown;
use crate::plan::{Plan, Recipe, choose};
use crate::{Board, Error, FileFault, MAX_SPLIT_ROWS, Method, Result, Shard, Square, Symmetry};

pub(crate) const KIND: Kind =
    Kind { magic: "nqueens checkpoint", format: 3, second_line: "run n=", result_line: "done" };

/// The most batches in a shard. More would make a batch quicker to recheck, and the file longer. Part of the format.
pub(crate) const BATCHES: u64 = 4096;

/// Far above any plan, and low enough that no position overflows.
const MAX_TASKS: u64 = 1 << 62;

/// What to do about a damaged file.
pub(crate) const MEND: &str =
    "repeat the count command that made it, which keeps what is sound and counts the rest again";

/// Where the batches of a shard begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    /// At the same positions in every shard, so that runs with different shards can be compared.
    Positions,
    /// At multiples of some number of the shard's own steps, as in format 1. A subtotal cannot be divided, so a file
    /// keeps this cut when it is upgraded.
    Steps,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// The format that it was read in.
    pub(crate) format: u32,
    pub(crate) cut: Cut,
    pub(crate) board: Board,
    pub(crate) recipe: Recipe,
    /// The version of the method's numbering of tasks.
    pub(crate) plan_version: u32,
    /// The tasks of the whole run.
    pub(crate) tasks: u64,
    pub(crate) shard: Shard,
}

impl Header {
    pub(crate) fn new(board: &Board, plan: &Plan, shard: Shard) -> Self {
        let recipe = plan.recipe();
        let board = board.clone();
        let plan_version = recipe.method().plan_version();
        Self { format: KIND.format, cut: Cut::Positions, board, recipe, plan_version, tasks: plan.len(), shard }
    }

    /// The tasks of the shard.
    pub(crate) fn steps(&self) -> u64 {
        self.shard.len(self.tasks)
    }

    /// The header of the same file in today's format, with the same batches.
    pub(crate) fn upgraded(&self) -> Self {
        // The two cuts are the same in a whole run, and where each batch is one task.
        let cuts_agree = self.shard == Shard::WHOLE || self.block() <= self.shard.count.into();
        Self { format: KIND.format, cut: if cuts_agree { Cut::Positions } else { self.cut }, ..self.clone() }
    }

    /// The positions in a block.
    pub(crate) fn block(&self) -> u64 {
        self.tasks.div_ceil(BATCHES).max(1)
    }

    pub(crate) fn batches(&self) -> Batches {
        match self.cut {
            Cut::Steps => Batches { shard: Shard::WHOLE, width: self.steps().div_ceil(BATCHES).max(1) },
            Cut::Positions => Batches { shard: self.shard, width: self.block() },
        }
    }

    /// The first two lines of a file in today's format.
    pub(crate) fn text(&self) -> String {
        KIND.preamble(&self.line())
    }

    pub(crate) fn seal(&self) -> Seal {
        Seal::under(&self.line())
    }

    /// The fields that all files of a run share.
    pub(crate) fn definition(&self) -> String {
        let rows: Vec<String> = self.board.rows().iter().map(|open| format!("{open:x}")).collect();
        let open = if self.board.is_whole() { "all".to_owned() } else { rows.join(",") };
        let mut line = format!("n={} open={open} method={}", self.board.size(), self.recipe.method());
        if let Recipe::Dfs { rows, symmetry } = self.recipe {
            let _ = write!(line, " rows={rows} symmetry={symmetry}");
        }
        line + &format!(" plan={} tasks={}", self.plan_version, self.tasks)
    }

    fn line(&self) -> String {
        let unit = if self.cut == Cut::Steps { "batch" } else { "block" };
        format!("run {} shard={} {unit}={}", self.definition(), self.shard, self.batches().width)
    }

    /// Reads what the other fields follow from, and accepts the line only if they do.
    pub(crate) fn parse(format: u32, line: &str) -> Option<Self> {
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
        let cut = match format {
            1 => Cut::Steps,
            3.. if field(line, "batch").is_some() => Cut::Steps,
            _ => Cut::Positions,
        };
        let header = Self {
            format,
            cut,
            board,
            recipe,
            plan_version: field(line, "plan")?.parse().ok().filter(|&version| version > 0)?,
            tasks: field(line, "tasks")?.parse().ok().filter(|&tasks| tasks < MAX_TASKS)?,
            shard: field(line, "shard")?.parse().ok()?,
        };
        (header.line() == line && recipe.method().takes(&header.board)).then_some(header)
    }

    /// The plan that the records of the file at `path` number. When a method gets a new plan version, this is where
    /// its earlier ones must still be made.
    pub(crate) fn plan(&self, path: &Path) -> Result<Plan> {
        let found = self.plan_version;
        let known = self.recipe.method().plan_version();
        if found != known {
            return Err(other_version(path, "plan", found, known));
        }
        let plan = Plan::new(&self.board, self.recipe);
        if (plan.recipe(), plan.len()) == (self.recipe, self.tasks) { Ok(plan) } else { Err(damaged_header(path)) }
    }

    /// Whether a position is the same task in both, whatever their shards and formats.
    pub(crate) fn is_same_run(&self, other: &Self) -> bool {
        (&self.board, self.recipe, self.plan_version, self.tasks)
            == (&other.board, other.recipe, other.plan_version, other.tasks)
    }

    /// The error for the file at `path`, which has this header and is not of the same run as the one at `other_path`.
    pub(crate) fn clash(&self, path: &Path, other: &Self, other_path: &Path) -> Error {
        let here = self.beside(other);
        let there = other.beside(self);
        let remedy = if self.board == other.board && self.recipe.method() != other.recipe.method() {
            // A shard that left the method open took today's default, so it is the other that began the run.
            let default = choose::fastest_method(&self.board);
            let age = |header: &Self| {
                let method = header.recipe.method();
                (header.format, method == default, Method::ALL.iter().position(|&known| known == method))
            };
            let (first, first_path) = if age(self) < age(other) { (self, path) } else { (other, other_path) };
            let method = first.recipe.method();
            let first_path = shown(first_path);
            format!("to finish the run of {first_path}, pass --method {method} to its other shards, with new files")
        } else {
            "name the files of one run only".to_owned()
        };
        let other_path = shown(other_path);
        FileFault::OtherRun.at(path, format!("it is of a different run ({here}) than {other_path} ({there}); {remedy}"))
    }

    /// The error for the file at `path`, which has this header, where the settings ask for `wanted`.
    pub(crate) fn misfit(&self, path: &Path, wanted: &Self) -> Error {
        let here = self.beside(wanted);
        let there = wanted.beside(self);
        let remedy = match self.recipe.method() {
            method if self.board == wanted.board && method != wanted.recipe.method() => {
                format!("pass --method {method}")
            }
            _ => "repeat that run's options".to_owned(),
        };
        let cause = format!("it belongs to another run ({here}), not to this one ({there})");
        FileFault::OtherRun.at(path, format!("{cause}; {remedy}, or name another file"))
    }

    /// This run in words, with whatever else sets it apart from `other`.
    fn beside(&self, other: &Self) -> String {
        let mut words = self.to_string();
        let rows = self.board.rows().iter().zip(other.board.rows());
        if self.board.size() == other.board.size()
            && let Some((row, (ours, theirs))) = rows.enumerate().find(|(_, (ours, theirs))| ours != theirs)
        {
            let column = (ours ^ theirs).trailing_zeros() as usize;
            let state = if ours >> column & 1 == 1 { "open" } else { "closed" };
            let _ = write!(words, ", square {} {state}", Square::new(row, column));
        } else if (&self.board, self.recipe) == (&other.board, other.recipe) && !self.is_same_run(other) {
            let _ = write!(words, ", plan {} with {} tasks", self.plan_version, self.tasks);
        }
        words
    }

    /// The arguments of `nqueens count` that give this run.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut words = vec![self.board.size().to_string(), "--method".to_owned(), self.recipe.method().to_string()];
        if let Recipe::Dfs { rows, symmetry } = self.recipe {
            words.extend(["--split-rows".to_owned(), rows.max(1).to_string()]);
            words.extend(["--symmetry".to_owned(), symmetry.to_string()]);
        }
        for (option, squares) in [("--place", self.board.queens()), ("--block", self.board.blocked())] {
            if !squares.is_empty() {
                words.extend([option.to_owned(), Vec::from_iter(squares.iter().map(Square::to_string)).join(",")]);
            }
        }
        words
    }
}

/// In the words of the command line.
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

pub(crate) fn damaged_header(path: &Path) -> Error {
    FileFault::Damaged.at(path, format!("the header is damaged; {MEND}"))
}
