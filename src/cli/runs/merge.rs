//! `nqueens merge`.

use anyhow::{Result, bail};
use nqueens::files::Destination;
use nqueens::{Counter, LoggedVerification, SavedRun};

use super::record::{Record, is_report};
use super::{MergeArgs, resubmit};
use crate::cli::console::{Console, shown};
use crate::cli::human;
use crate::cli::meter::Meter;
use crate::cli::report::Report;

pub fn run(args: &MergeArgs, counter: Counter, console: Console) -> Result<()> {
    let destination = args.report.as_deref().map(|path| Destination::check(path, "report", is_report)).transpose()?;
    let saved = SavedRun::survey(&args.files)?;
    if let [first, others @ ..] = saved.damaged_files() {
        let others = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
        let gap = if saved.tasks_done() < saved.tasks() { format!(". Also, {}", gap(&saved)) } else { String::new() };
        bail!("{}{others}: {}; `nqueens status` gives the commands{gap}", shown(&first.path), first.cause);
    } else if saved.tasks_done() < saved.tasks() {
        bail!(gap(&saved));
    }
    let counter = Meter::new(console).attach(args.checks.apply(counter));
    let verified = (!args.verified.is_empty()).then(|| counter.verified(&saved, &args.verified)).transpose()?;
    verified.iter().try_for_each(refuse_differences)?;
    let Some(count) = counter.merge(&saved)? else { bail!(gap(&saved)) };
    let written = destination.map_or(Ok(()), |destination| -> Result<()> {
        let record = Record::new(&saved, &count, &counter.planned_checks_of(&saved), verified.as_ref());
        Ok(destination.write((serde_json::to_string_pretty(&record)? + "\n").as_bytes())?)
    });
    // The bar goes with the counter.
    drop(counter);
    let report = Report { board: saved.board(), count: &count, shard: None };
    // The total is good without its report. A lost report fails the command even if the reader has closed the pipe.
    if let Err(unprinted) = report.print(args.format, false, true) {
        return written.and(Err(unprinted));
    }
    report.warn(console);
    let files = human::plural(saved.files().len(), "file");
    console.summary(format_args!("n={}, {files}, {}; {}", saved.board().size(), count.method, report.check()));
    written
}

fn refuse_differences(verified: &LoggedVerification) -> Result<()> {
    let Some(first) = verified.differences.first() else { return Ok(()) };
    bail!(
        "the logs differ from the files in {} of {} batches, so there is no total ({first}); repeat the verify command \
         with --drop, and then the count commands",
        verified.differences.len(),
        verified.checked_batches
    )
}

/// What is missing, and what to do about it.
fn gap(saved: &SavedRun) -> String {
    let done = saved.tasks_done();
    let tasks = saved.tasks();
    let shards = saved.shards();
    let array = human::ranges(&saved.unfinished_shards());
    let remedy = match shards {
        _ if resubmit::needs_skip(saved) => format!(
            "name the other files, or run the unfinished shards of {shards} with --skip, as `nqueens status` shows: \
             --array={array}"
        ),
        1 => "repeat its count command to resume it".to_owned(),
        _ => format!("run the unfinished shards of {shards}, or name their files: --array={array}"),
    };
    let tangle = resubmit::tangle(saved).map_or(String::new(), |tangle| format!("; {tangle}"));
    let share = human::percent_done(done as f64 / tasks as f64);
    format!("the run is incomplete, with {done} of {tasks} tasks done ({share}){tangle}; {remedy}")
}
