//! `nqueens merge`.

use anyhow::{Result, bail};
use nqueens::{Counter, SavedRun};

use super::record::{Destination, Record};
use super::{MergeArgs, resubmit};
use crate::cli::console::Console;
use crate::cli::human;
use crate::cli::meter::Meter;
use crate::cli::report::Report;

pub fn run(args: &MergeArgs, counter: Counter, console: Console) -> Result<()> {
    let destination = args.report.as_deref().map(|path| Destination::check(path, &args.files)).transpose()?;
    let saved = SavedRun::open(&args.files)?;
    let merged = Meter::new(console).attach(args.checks.apply(counter)).merge(&saved)?;
    let Some(count) = merged else { bail!(gap(&saved)) };
    if let Some(destination) = destination {
        destination.write(&Record::new(&saved, &count))?;
    }
    let report = Report { board: saved.board(), count: &count, shard: None };
    report.print(args.format, false, true)?;
    report.warn(console);
    let files = human::plural(saved.files().len(), "file");
    console.summary(format_args!("n={}, {files}, {}; {}", saved.board().size(), count.method, report.check()));
    Ok(())
}

/// What is missing, and what to do about it.
fn gap(saved: &SavedRun) -> String {
    let (done, tasks, shards) = (saved.tasks_done(), saved.tasks(), saved.shards());
    let array = resubmit::array(&saved.unfinished_shards());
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
