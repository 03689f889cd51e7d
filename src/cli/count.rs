//! `nqueens count`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use nqueens::{Board, Count, Counter, Error, Progress, Turn};
use serde_json::json;

use super::args::{Pin, Work, with};
use super::boards::Boards;
use super::console::{Console, shown};
use super::meter::Meter;
use super::report::{Checks, Report};
use super::values::{Format, name, one_of};
use super::{output, wrong_usage};

/// A run expected to last longer than this is told about checkpoints.
const LONG_RUN: Duration = Duration::from_secs(600);

const TURNS: &[(&str, Turn)] = &[("half-turn", Turn::Half), ("quarter-turn", Turn::Quarter)];

#[derive(Args)]
#[command(mut_arg("unique", |unique| unique.conflicts_with_all(["place", "block"])))]
pub struct CountArgs {
    #[command(flatten)]
    pub boards: Boards,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub checks: Checks,
    #[command(flatten)]
    pub pin: Pin,
    /// Count only the solutions that this turn leaves unchanged, which is far quicker
    #[arg(long, value_name = "TURN", value_parser = one_of(TURNS))]
    #[arg(conflicts_with_all = ["unique", "half_turn_check", "checkpoint", "skip", "shard", "how"])]
    #[arg(conflicts_with_all = ["method", "split_rows", "symmetry", "kernel"])]
    pub symmetric: Option<Turn>,
    /// Save progress in FILE; resume if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Leave out the tasks that these checkpoints, or the *.ckpt in these folders, hold
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub skip: Vec<PathBuf>,
    /// Count nothing, but write FOLDER/definition for shards to --skip; refuse a folder of another run
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["checkpoint", "skip", "unique", "symmetric"])]
    pub prepare: Option<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

pub fn run(args: &CountArgs, counter: Counter, console: Console) -> Result<()> {
    let boards = args.boards.get(console)?;
    if let Some(turn) = args.symmetric {
        return count_symmetric(args, &boards, turn, args.work.apply(counter), console);
    }
    let has_files = args.checkpoint.is_some() || !args.skip.is_empty() || args.prepare.is_some();
    if boards.len() > 1 && has_files {
        return Err(wrong_usage("a checkpoint holds one board, not a range; count each size with a file of its own"));
    }
    if let Some(folder) = &args.prepare {
        return Ok(Meter::new(console).attach(args.work.apply(counter)).prepare(&boards[0], folder)?);
    }
    let counter = with(args.checks.apply(args.work.apply(counter)), Counter::checkpoint, args.checkpoint.as_ref());
    let counter = args.pin.apply(counter).skip(&args.skip);
    for (index, board) in boards.iter().enumerate() {
        let count = count_with_progress(counter.clone(), board, args, console)?;
        if count.resumed_tasks > 0 {
            let files = if args.skip.is_empty() { "the checkpoint" } else { "the files" };
            console.note(format_args!("resumed: {files} held {} of {} tasks", count.resumed_tasks, count.tasks));
        }
        let report = Report { board, count: &count, shard: args.work.shard };
        let has_skipped = !args.skip.is_empty();
        if args.boards.is_range() && args.format == Format::Text && (count.complete || !has_skipped) {
            output::print(report.table_row(boards[boards.len() - 1].size(), index == 0))?;
        } else {
            report.print(args.format, has_skipped, index == 0)?;
        }
        report.warn(console);
        if !args.boards.is_range() {
            console.summary(report.summary());
        }
    }
    Ok(())
}

fn count_symmetric(args: &CountArgs, boards: &[Board], turn: Turn, counter: Counter, console: Console) -> Result<()> {
    let name = TURNS[usize::from(turn == Turn::Quarter)].0;
    for (index, board) in boards.iter().enumerate() {
        let n = board.size();
        let started = Instant::now();
        let solutions = Meter::new(console).attach(counter.clone()).count_symmetric(board, turn)?.to_string();
        let record =
            json!({"n": n, "solutions": solutions, "symmetric": name, "seconds": started.elapsed().as_secs_f64()});
        match args.format {
            Format::Json => output::json(&record),
            Format::Csv => output::csv([record], index == 0),
            Format::Text if !args.boards.is_range() => output::print(solutions + "\n"),
            Format::Text if index == 0 => output::print(format!(" n  {name:>12}\n{n:2}  {solutions:>12}\n")),
            Format::Text => output::print(format!("{n:2}  {solutions:>12}\n")),
        }?;
    }
    Ok(())
}

fn count_with_progress(counter: Counter, board: &Board, args: &CountArgs, console: Console) -> Result<Count> {
    let meter = Meter::new(console);
    let hint = Once::new();
    let has_checkpoint = args.checkpoint.is_some();
    let last = Arc::new(Mutex::new(None));
    let latest = Arc::clone(&last);
    let counter = meter.attach(counter).on_progress(move |progress| {
        if !has_checkpoint && will_be_long(progress) {
            let hint_text =
                "this count will take over ten minutes; with --checkpoint FILE it could be stopped and resumed";
            hint.call_once(|| meter.warn(hint_text));
        }
        if let (false, Ok(mut latest)) = (progress.checking, latest.lock()) {
            *latest = Some(*progress);
        }
        meter.show_tasks(progress);
    });
    let outcome = counter.count(board);
    // The bar goes with the counter.
    drop(counter);
    if matches!(outcome, Err(Error::Cancelled)) {
        console.say(interruption(args, last.lock().ok().and_then(|last| *last)));
    }
    Ok(outcome?)
}

/// `last` is the last progress of the count. All that it reports has been saved.
fn interruption(args: &CountArgs, last: Option<Progress>) -> String {
    let Some(path) = args.checkpoint.as_ref().filter(|path| path.exists()) else { return "interrupted".to_owned() };
    let tasks = last.map_or("nothing new is".to_owned(), |last| format!("{} of {} tasks are", last.done, last.total));
    let skipped = if args.skip.is_empty() { "" } else { " and the skipped files" };
    format!("interrupted; {tasks} saved in {}{skipped}, and the same command resumes", shown(path))
}

/// Takes the tasks under way as done, so that it can tell before any is, and errs on the short side.
fn will_be_long(progress: &Progress) -> bool {
    let least_rounds = progress.total as f64 / (progress.done + progress.threads as u64) as f64;
    progress.elapsed >= Duration::from_secs(1) && progress.elapsed.as_secs_f64() * least_rounds > LONG_RUN.as_secs_f64()
}
