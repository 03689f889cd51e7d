//! The forms in which a count is printed, and the options that say what it reports.

use anyhow::Result;
use clap::Args;
use nqueens::{Board, Count, Counter, Shard};
use serde::Serialize;

use super::console::Console;
use super::values::Format;
use super::{human, output};

#[derive(Args)]
pub struct Checks {
    /// Count solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
}

impl Checks {
    pub fn apply(&self, counter: Counter) -> Counter {
        counter.unique(self.unique)
    }
}

pub struct Report<'a> {
    pub board: &'a Board,
    pub count: &'a Count,
    pub shard: Option<Shard>,
}

/// A line of JSON or CSV. Counts are strings, since JavaScript and jq round numbers past 2^53.
#[derive(Serialize)]
struct Record {
    n: usize,
    solutions: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<String>,
    complete: bool,
    method: String,
    kernel: String,
    threads: usize,
    tasks: u64,
    seconds: f64,
    split_rows: Option<usize>,
    symmetry: Option<String>,
    shard: Option<String>,
    resumed_tasks: u64,
    matches_published: Option<bool>,
}

impl Report<'_> {
    /// `is_first` is false for the later sizes of a range, which share the heading of the first.
    pub fn print(&self, format: Format, as_table: bool, is_first: bool) -> Result<()> {
        let number = self.count.unique.unwrap_or(self.count.solutions);
        match (format, self.part()) {
            (Format::Json, _) => output::json(&self.record()),
            (Format::Csv, _) => output::csv([self.record()], is_first),
            (Format::Text, _) if as_table => output::print(self.table_row(is_first)),
            (Format::Text, Some(shard)) => output::print(format!("{number} (subtotal of shard {shard})\n")),
            (Format::Text, None) => output::print(format!("{number}\n")),
        }
    }

    /// Says what a person must not miss.
    pub fn warn(&self, _console: Console) {}

    pub fn summary(&self) -> String {
        let count = self.count;
        let split = count.split_rows.map_or(String::new(), |rows| format!(" ({} split)", human::plural(rows, "row")));
        let (threads, time) = (human::plural(count.threads, "thread"), human::seconds(count.elapsed.as_secs_f64()));
        format!("{}{split}, {} kernel, {threads}, {time}; {}", count.method, count.kernel, self.check())
    }

    pub fn check(&self) -> &'static str {
        match (self.count.matches_published, self.count.complete) {
            (true, _) => "matches the published total (OEIS A000170)",
            (false, true) => "no published total to check against",
            (false, false) => "a subtotal, to be merged with the other shards",
        }
    }

    /// The shard, if it is one of several.
    fn part(&self) -> Option<Shard> {
        self.shard.filter(|_| !self.count.complete)
    }

    fn record(&self) -> Record {
        let count = self.count;
        Record {
            n: self.board.size(),
            solutions: count.solutions.to_string(),
            unique: count.unique.map(|unique| unique.to_string()),
            complete: count.complete,
            method: count.method.to_string(),
            kernel: count.kernel.to_string(),
            threads: count.threads,
            tasks: count.tasks,
            seconds: count.elapsed.as_secs_f64(),
            split_rows: count.split_rows,
            symmetry: count.symmetry.map(|symmetry| symmetry.to_string()),
            shard: self.shard.map(|shard| shard.to_string()),
            resumed_tasks: count.resumed_tasks,
            matches_published: count.matches_published.then_some(true),
        }
    }

    fn table_row(&self, with_heading: bool) -> String {
        let record = self.record();
        let line = |[n, solutions, unique, method, seconds, published]: [&str; 6]| {
            let unique = if record.unique.is_some() { format!("  {unique:>18}") } else { String::new() };
            format!("{n:>2}  {solutions:>19}{unique}  {method:<6}  {seconds:>10}  {published}\n")
        };
        let counted = self.part().map_or("solutions".to_owned(), |shard| format!("subtotal of {shard}"));
        let heading = line(["n", &counted, "unique", "method", "seconds", "published"]);
        let (n, seconds) = (record.n.to_string(), format!("{:.3}", record.seconds));
        let published = if self.count.matches_published { "matches" } else { "-" };
        let row =
            line([&n, &record.solutions, record.unique.as_deref().unwrap_or(""), &record.method, &seconds, published]);
        if with_heading { heading + &row } else { row }
    }
}
