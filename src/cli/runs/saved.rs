//! `nqueens merge` and `nqueens verify`: the commands that read checkpoints.

use anyhow::{Result, bail};
use nqueens::{Counter, Difference, SavedRun, Verification};

use super::{MergeArgs, VerifyArgs};
use crate::cli::args::with;
use crate::cli::console::Console;
use crate::cli::meter::Meter;
use crate::cli::report::Report;
use crate::cli::values::TextOrJson;
use crate::cli::{human, output};

pub fn merge(args: &MergeArgs, counter: Counter, console: Console) -> Result<()> {
    let saved = SavedRun::open(&args.files)?;
    let Some(count) = args.checks.apply(counter).merge(&saved)? else {
        let (done, tasks) = (saved.tasks_done(), saved.tasks());
        let remedy = match saved.shards() {
            1 => "repeat its count command to resume it".to_owned(),
            shards => format!(
                "run the unfinished shards of {shards}, or name their files: --array={}",
                array(&saved.unfinished_shards())
            ),
        };
        bail!(
            "the run is incomplete, with {done} of {tasks} tasks done ({}); {remedy}",
            human::percent_done(done as f64 / tasks as f64)
        );
    };
    let report = Report { board: saved.board(), count: &count, shard: None };
    report.print(args.format, false, true)?;
    report.warn(console);
    let shards = human::plural(saved.shards(), "shard");
    console.summary(format_args!("n={}, {shards}, {}; {}", saved.board().size(), count.method, report.check()));
    Ok(())
}

/// Rising numbers as `sbatch --array=` takes them, such as `1,4-6`.
fn array(numbers: &[u32]) -> String {
    let span = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => human::names(run).join(","),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(span).collect::<Vec<_>>().join(",")
}

pub fn verify(args: &VerifyArgs, counter: Counter, console: Console) -> Result<()> {
    let saved = SavedRun::open(&args.files)?;
    let counter = with(args.hardware.apply(counter).threads(args.threads.threads), Counter::method, args.method.get());
    let counter = with(counter, Counter::seed, args.seed.map(|seed| seed as u64));
    let found = Meter::new(console).attach(counter).verify(&saved, args.sample)?;
    // A difference fails the command even if the reader has closed the pipe.
    let printed = print_verification(&found, saved.board().size(), args.format);
    if !found.differences.is_empty() {
        let remedy = "delete the lines for those tasks and resume, and suspect the rest";
        bail!("the recount differs in {} of {} batches; {remedy}", found.differences.len(), found.checked_batches);
    }
    printed
}

fn print_verification(found: &Verification, size: usize, format: TextOrJson) -> Result<()> {
    let (checked, differing, kernels) = (found.checked_batches, found.differences.len(), human::names(&found.kernels));
    match format {
        TextOrJson::Json => output::json(&serde_json::json!({
            "n": size,
            "saved_batches": found.saved_batches,
            "checked_batches": checked,
            "method": found.method.to_string(),
            "kernels": kernels,
            "differences": found.differences.iter().map(|difference| serde_json::json!({
                "file": difference.path.to_string_lossy(),
                "start": difference.tasks.start,
                "end": difference.tasks.end,
                "saved": difference.saved.to_string(),
                "recounted": difference.recounted.to_string(),
            })).collect::<Vec<_>>(),
        })),
        TextOrJson::Text => {
            for Difference { path, tasks, saved, recounted, .. } in &found.differences {
                output::print(format!(
                    "{}: tasks {tasks:?} differ: saved {saved}, recounted {recounted}\n",
                    path.display()
                ))?;
            }
            let verdict = if differing == 0 { "all agree".to_owned() } else { format!("{differing} wrong") };
            let route = format!("{} with {}", found.method, kernels.join(" and "));
            output::print(format!("recounted {checked} of {} batches by {route}: {verdict}\n", found.saved_batches))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shards_are_named_as_slurm_takes_them() {
        assert_eq!(super::array(&[0, 2, 3, 5, 6, 7, 8, 10]), "0,2,3,5-8,10");
    }
}
