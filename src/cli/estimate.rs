//! `nqueens estimate`.

use anyhow::Result;
use nqueens::{Counter, Estimate};
use serde::Serialize;

use super::args::{EstimateArgs, with};
use super::console::Console;
use super::meter::Meter;
use super::values::Format;
use super::{human, output};

/// Below this many tasks the interval is too hopeful, since a few large tasks hold much of the count.
const SMALL_SAMPLE: u64 = 100;

#[derive(Serialize)]
struct Record {
    n: usize,
    solutions: String,
    solutions_low: String,
    solutions_high: String,
    core_seconds: f64,
    wall_seconds: f64,
    peak_bytes: u64,
    method: String,
    kernel: String,
    threads: usize,
    tasks: u64,
    sampled_tasks: u64,
    shard: Option<String>,
}

pub fn run(args: &EstimateArgs, counter: Counter, console: Console) -> Result<()> {
    let board = args.work.squares.board(args.size, console)?;
    let counter = with(args.work.apply(counter), Counter::seed, args.seed.map(|seed| seed as u64));
    let estimate = Meter::new(console).attach(counter).estimate(&board, args.seconds)?;
    let record = record(args, &estimate);
    match args.format {
        Format::Json => output::json(&record)?,
        Format::Csv => output::csv([record], true)?,
        Format::Text => print_text(&record)?,
    }
    if estimate.sampled_tasks < estimate.tasks.min(SMALL_SAMPLE) {
        console.note(format_args!(
            "{} make a rough sample; raise --seconds for a better one",
            human::plural(estimate.sampled_tasks, "task")
        ));
    }
    Ok(())
}

fn record(args: &EstimateArgs, estimate: &Estimate) -> Record {
    Record {
        n: args.size,
        solutions: estimate.solutions.to_string(),
        solutions_low: estimate.solutions_low.to_string(),
        solutions_high: estimate.solutions_high.to_string(),
        core_seconds: estimate.core_seconds,
        wall_seconds: estimate.wall_seconds,
        peak_bytes: estimate.peak_bytes,
        method: estimate.method.to_string(),
        kernel: estimate.kernel.to_string(),
        threads: estimate.threads,
        tasks: estimate.tasks,
        sampled_tasks: estimate.sampled_tasks,
        shard: args.work.shard.map(|shard| shard.to_string()),
    }
}

fn print_text(record: &Record) -> Result<()> {
    let Record { n, solutions, solutions_low, solutions_high, tasks, sampled_tasks, method, kernel, .. } = record;
    let solutions = if sampled_tasks == tasks {
        format!("{solutions} (exact: every task ran)")
    } else {
        format!("about {solutions} (95% interval {solutions_low} to {solutions_high})")
    };
    output::fields(&[
        ("estimate for", record.shard.as_ref().map_or(format!("n={n}"), |shard| format!("shard {shard} of n={n}"))),
        ("solutions", solutions),
        ("core time", human::seconds(record.core_seconds)),
        (
            "wall time",
            format!(
                "{} on this machine, with {}",
                human::seconds(record.wall_seconds),
                human::plural(record.threads, "thread")
            ),
        ),
        ("peak memory", human::bytes(record.peak_bytes)),
        ("sample", format!("{sampled_tasks} of {tasks} tasks, by {method} with the {kernel} kernel")),
    ])
}
