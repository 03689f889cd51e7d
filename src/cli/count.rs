//! `nqueens count`, and the forms in which a count is printed.

use std::sync::Once;
use std::time::Duration;

use anyhow::Result;
use nqueens::{Board, Count, Counter, Progress, Shard};
use serde::Serialize;

use super::args::{CountArgs, with};
use super::console::Console;
use super::meter::Meter;
use super::values::Format;
use super::{human, is_interrupt, output, wrong_usage};

/// A run expected to last longer than this is told about checkpoints.
const LONG_RUN: Duration = Duration::from_secs(600);

pub fn run(args: &CountArgs, counter: Counter, console: Console) -> Result<()> {
    if args.sizes.range.clone().count() > 1 && args.checkpoint.is_some() {
        return Err(wrong_usage("a checkpoint holds one board, not a range; count each size with a file of its own"));
    }
    let boards: Vec<Board> =
        args.sizes.range.clone().map(|size| args.work.squares.board(size, console)).collect::<Result<_>>()?;
    let counter = with(args.work.apply(counter).unique(args.unique), Counter::checkpoint, args.checkpoint.as_ref());
    for (index, board) in boards.iter().enumerate() {
        let count = count_with_progress(counter.clone(), board, args.checkpoint.is_some(), console).inspect_err(
            |error| match (is_interrupt(error), &args.checkpoint) {
                (true, Some(path)) => {
                    console.say(format_args!("interrupted; saved in {}, so the same command resumes", path.display()))
                }
                (true, None) => console.say("interrupted"),
                (false, _) => {}
            },
        )?;
        if count.resumed_tasks > 0 {
            console.note(format_args!("resumed: the checkpoint held {} of {} tasks", count.resumed_tasks, count.tasks));
        }
        let report = Report { size: board.size(), count: &count, shard: args.work.shard };
        report.print(args.format, args.sizes.is_range, index == 0)?;
        if !args.sizes.is_range {
            console.summary(report.summary());
        }
    }
    Ok(())
}

fn count_with_progress(counter: Counter, board: &Board, has_checkpoint: bool, console: Console) -> Result<Count> {
    let (meter, hint) = (Meter::new(console), Once::new());
    let counter = meter.attach(counter).on_progress(move |progress| {
        if !has_checkpoint && will_be_long(progress) {
            let hint_text =
                "this count will take over ten minutes; with --checkpoint FILE it could be stopped and resumed";
            hint.call_once(|| meter.warn(hint_text));
        }
        meter.show_tasks(progress);
    });
    Ok(counter.count(board)?)
}

/// Takes the tasks under way as done, so that it can tell before any is, and errs on the short side.
fn will_be_long(progress: &Progress) -> bool {
    let least_rounds = progress.total as f64 / (progress.done + progress.threads as u64) as f64;
    progress.elapsed >= Duration::from_secs(1) && progress.elapsed.as_secs_f64() * least_rounds > LONG_RUN.as_secs_f64()
}

pub struct Report<'a> {
    pub size: usize,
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
            n: self.size,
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
