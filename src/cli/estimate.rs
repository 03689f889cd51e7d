//! `nqueens estimate`.

mod cluster;

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use nqueens::{Counter, Error, Estimate, Kernel, PlannedChecks};
use serde::Serialize;

use super::args::{Work, with};
use super::boards::OneBoard;
use super::console::Console;
use super::meter::Meter;
use super::values::{self, Format, name, within};
use super::{human, output};
use cluster::{Advice, Cluster};

/// A sample is rough if the core time may be more than this many times the estimate.
const ROUGH_FACTOR: f64 = 1.5;

/// A sample that goes on for this much longer than it was given shows its progress, also in a log.
const OVERRUN: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct EstimateArgs {
    #[command(flatten)]
    pub board: OneBoard,
    /// How long to sample; a large board takes longer, for its first few tasks
    #[arg(long, value_name = "S", default_value = "5", value_parser = values::seconds)]
    pub seconds: Duration,
    /// Draw the sample from this seed [default: a new one each time]
    #[arg(long, value_parser = within(0..=usize::MAX))]
    pub seed: Option<usize>,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    cluster: Cluster,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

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
    longest_task_seconds: f64,
}

/// What follows the advice, since new columns go last.
#[derive(Serialize)]
struct Outlook {
    /// Absent for a shard.
    small_shards: Option<u32>,
    core_seconds_low: f64,
    core_seconds_high: f64,
    interrupted: bool,
    saved_core_seconds: f64,
    verify_core_seconds: f64,
    #[serde(skip)]
    verify_kernel: Kernel,
    #[serde(skip)]
    machine_cores: usize,
    #[serde(skip)]
    checks: PlannedChecks,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    record: &'a Record,
    #[serde(flatten)]
    advice: Option<&'a Advice>,
    #[serde(flatten)]
    outlook: &'a Outlook,
    checks: Vec<String>,
}

pub fn run(args: &EstimateArgs, counter: Counter, console: Console) -> Result<()> {
    args.cluster.check()?;
    let board = args.board.get(console)?;
    let counter = with(args.work.apply(counter), Counter::seed, args.seed.map(|seed| seed as u64));
    let checks = counter.planned_checks(&board)?;
    let due = args.seconds.saturating_add(OVERRUN);
    let estimate = Meter::new(console).due_by(due).attach(counter).estimate_until_cancelled(&board, args.seconds);
    if matches!(estimate, Err(Error::Cancelled)) {
        console.say("interrupted before any task of the sample had finished, so there is no estimate");
    }
    let estimate = estimate?;
    let record = record(args, board.size(), &estimate);
    let advice = args.cluster.advise(&estimate)?;
    let machine_cores = args.cluster.job_cores.unwrap_or(estimate.threads);
    let small_shards = args.work.shard.is_none().then(|| estimate.small_shards(machine_cores));
    let Estimate { core_seconds_low, core_seconds_high, interrupted, saved_core_seconds, .. } = estimate;
    let outlook = Outlook {
        small_shards,
        core_seconds_low,
        core_seconds_high,
        interrupted,
        saved_core_seconds,
        verify_core_seconds: estimate.verify_core_seconds,
        verify_kernel: estimate.verify_kernel,
        machine_cores,
        checks,
    };
    match (args.format, advice.as_ref()) {
        (Format::Json, advice) => {
            output::json(&Json { record: &record, advice, outlook: &outlook, checks: outlook.checks.names() })?
        }
        (Format::Csv, Some(advice)) => output::csv([(&record, advice, &outlook)], true)?,
        (Format::Csv, None) => output::csv([(&record, &outlook)], true)?,
        (Format::Text, advice) => print_text(&record, advice, &outlook)?,
    }
    if advice.is_some_and(|advice| !advice.fits_time_limit) {
        console.warn(format_args!(
            "jobs may overrun the time limit however many there are, and one that ends within a task loses that task; \
             tasks took up to {}, so ask for a longer limit",
            human::seconds(estimate.longest_task_seconds)
        ));
    }
    let sample = human::plural(estimate.sampled_tasks, "task");
    if interrupted {
        console.say(format_args!(
            "interrupted after {sample}; those under way were dropped, and they tend to be long, so the times may be low"
        ));
        return Err(Error::Cancelled.into());
    }
    if core_seconds_high > ROUGH_FACTOR * estimate.core_seconds {
        console.note(format_args!("{sample} make a rough sample; raise --seconds for a narrower interval"));
    }
    Ok(())
}

fn record(args: &EstimateArgs, size: usize, estimate: &Estimate) -> Record {
    Record {
        n: size,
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
        longest_task_seconds: estimate.longest_task_seconds,
    }
}

fn print_text(record: &Record, advice: Option<&Advice>, outlook: &Outlook) -> Result<()> {
    let Record { n, solutions, solutions_low, solutions_high, tasks, sampled_tasks, method, kernel, .. } = record;
    let solutions = if sampled_tasks == tasks {
        format!("{solutions} (exact: every task ran)")
    } else {
        format!("about {solutions} (95% interval {solutions_low} to {solutions_high})")
    };
    let unseen = if sampled_tasks == tasks { "" } else { ", or more outside the sample" };
    let [low, core_time, high] =
        [outlook.core_seconds_low, record.core_seconds, outlook.core_seconds_high].map(human::seconds);
    let cut_short = if outlook.interrupted { " (interrupted)" } else { "" };
    let mut fields = vec![
        ("estimate for", record.shard.as_ref().map_or(format!("n={n}"), |shard| format!("shard {shard} of n={n}"))),
        ("solutions", solutions),
        ("core time", format!("{core_time} (likely {low} to {high})")),
        (
            "wall time",
            format!(
                "{} on this machine, with {}",
                human::seconds(record.wall_seconds),
                human::plural(record.threads, "thread")
            ),
        ),
        ("peak memory", human::bytes(record.peak_bytes)),
        ("sample", format!("{sampled_tasks} of {tasks} tasks, by {method} with the {kernel} kernel{cut_short}")),
        ("longest task", format!("{}{unseen}", human::seconds(record.longest_task_seconds))),
        ("checks", format!("{}{}", outlook.checks, if record.shard.is_some() { ", at the merge" } else { "" })),
    ];
    if outlook.saved_core_seconds > record.core_seconds {
        let time = human::seconds(outlook.saved_core_seconds);
        fields.push(("if saved", format!("about {time} of core time with a checkpoint or in shards")));
    }
    let time = human::seconds(outlook.verify_core_seconds);
    let kernel = outlook.verify_kernel;
    fields.push(("to verify", format!("about {time} of core time to recount all of it, with the {kernel} kernel")));
    if let Some(shards) = outlook.small_shards.filter(|&shards| shards > 1) {
        let each = human::seconds(outlook.saved_core_seconds / f64::from(shards) / outlook.machine_cores as f64);
        let cores = human::plural(outlook.machine_cores, "core");
        fields.push(("some machines", format!("{shards} shards for examples/machines.sh, each {each} on {cores}")));
    }
    fields.extend(advice.into_iter().flat_map(Advice::fields));
    output::fields(&fields)
}
