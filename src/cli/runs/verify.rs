//! `nqueens verify`.

use anyhow::{Context, Result, bail};
use nqueens::{Counter, Difference, Dropped, Error, SavedRun, Verification};

use super::VerifyArgs;
use crate::cli::args::with;
use crate::cli::console::{Console, shown};
use crate::cli::meter::Meter;
use crate::cli::report::slide_sum;
use crate::cli::values::TextOrJson;
use crate::cli::{human, output};

pub const CONFIDENCE: f64 = 0.95;

pub fn run(args: &VerifyArgs, counter: Counter, console: Console) -> Result<()> {
    let saved = SavedRun::open(&args.files)?;
    let counter = with(args.hardware.apply(counter).threads(args.threads.threads), Counter::method, args.method.get());
    let counter = with(counter, Counter::seed, args.seed.map(|seed| seed as u64));
    let counter = with(with(counter, Counter::verify_log, args.log.as_ref()), Counter::verify_time_limit, args.seconds);
    let counter = with(with(counter, Counter::verify_cells, args.cells), Counter::verify_shard, args.shard);
    let found = Meter::new(console).attach(counter).verify(&saved, args.sample);
    let sequel = match &args.log {
        Some(path) => format!("saved in {}, so the same command resumes", shown(path)),
        None => "with --log FILE it could be resumed".to_owned(),
    };
    if matches!(found, Err(Error::Cancelled)) {
        console.say(format_args!("interrupted; {sequel}"));
    }
    let found = found?;
    let checked = found.checked_batches;
    let drawn = found.drawn_batches;
    if found.resumed_batches > 0 {
        console.note(format_args!("resumed: the log held {} of {drawn} batches", found.resumed_batches));
    }
    if checked == 0 && drawn > 0 {
        bail!("the time ran out before any batch was recounted, so nothing is verified; {sequel}");
    } else if checked < drawn {
        console.note(format_args!("the time ran out after {checked} of the {drawn} batches drawn; {sequel}"));
    }
    if found.checked_cells > 0 {
        console
            .note(format_args!("plain enumeration agrees with the recount in all {} cells drawn", found.checked_cells));
    }
    // A reader that has stalled must not keep the files from being mended.
    let dropped = if args.drop { saved.drop_batches(&found.differences) } else { Ok(Vec::new()) };
    // A difference fails the command even if the reader has closed the pipe.
    let printed = match args.format {
        TextOrJson::Json => print_json(&found, dropped.as_deref().unwrap_or_default(), args, saved.board().size()),
        TextOrJson::Text => print_text(&found),
    };
    if !found.differences.is_empty() {
        let verdict = format!("the recount differs in {} of {checked} batches", found.differences.len());
        for Dropped { path, copy, tasks, .. } in
            dropped.with_context(|| format!("{verdict}, and not all were dropped"))?
        {
            let path = shown(&path);
            let tasks = human::plural(tasks, "task");
            let copy = shown(&copy);
            console.note(format_args!("{path}: dropped {tasks}; the file as it was is {copy}"));
        }
        let others = if checked < found.saved_batches { "; suspect the other batches too" } else { "" };
        bail!("{verdict}; {}{others}", remedy(args, found.seed));
    }
    printed
}

/// What to do about differences. Only a log can tell a report of them.
fn remedy(args: &VerifyArgs, seed: u64) -> String {
    let count = "repeat the count commands, which `nqueens status` gives";
    let dropping = "to take them out of their files";
    match (args.drop, &args.log) {
        (false, None) => format!("repeat this with --seed {seed} --log FILE --drop {dropping}, and then {count}"),
        (false, Some(_)) => format!("repeat this with --drop {dropping}, and then {count}"),
        (true, None) => format!("they are out of their files, so {count}; without --log, no report will list them"),
        (true, Some(log)) => {
            format!("they are out of their files, so {count}, and merge with --verified {}", shown(log))
        }
    }
}

/// `path_field` is the name that its path gets.
pub fn difference_json(difference: &Difference, path_field: &str) -> serde_json::Value {
    serde_json::json!({
        path_field: difference.path.to_string_lossy(),
        "start": difference.tasks.start,
        "end": difference.tasks.end,
        "saved": difference.saved.to_string(),
        "recounted": difference.recounted.to_string(),
        "saved_slide_sum": difference.saved_slide_sum.map(slide_sum),
        "recounted_slide_sum": difference.recounted_slide_sum.map(slide_sum),
        "shard": difference.shard.to_string(),
    })
}

fn print_json(found: &Verification, dropped: &[Dropped], args: &VerifyArgs, size: usize) -> Result<()> {
    let caught = found.wrong_batches_caught(CONFIDENCE);
    output::json(&serde_json::json!({
        "n": size,
        "saved_batches": found.saved_batches,
        "checked_batches": found.checked_batches,
        "method": found.method.to_string(),
        "kernels": human::names(&found.kernels),
        "differences": Vec::from_iter(found.differences.iter().map(|it| difference_json(it, "file"))),
        "seed": found.seed.to_string(),
        "drawn_batches": found.drawn_batches,
        "resumed_batches": found.resumed_batches,
        "complete": found.checked_batches == found.drawn_batches,
        "checked_cells": found.checked_cells,
        "confidence": CONFIDENCE,
        "wrong_batches_caught": caught,
        "wrong_share_caught": caught.map(|wrong| wrong as f64 / found.saved_batches as f64),
        "shard": args.shard.map(|shard| shard.to_string()),
        "dropped": Vec::from_iter(dropped.iter().map(|dropped| serde_json::json!({
            "file": dropped.path.to_string_lossy(),
            "copy": dropped.copy.to_string_lossy(),
            "tasks": dropped.tasks,
        }))),
    }))
}

fn print_text(found: &Verification) -> Result<()> {
    let all = found.saved_batches;
    let checked = found.checked_batches;
    let differing = found.differences.len();
    if all == 0 {
        return output::print("these files have no tasks, so there is nothing to recount\n");
    }
    if found.drawn_batches == 0 {
        return output::print("this shard has no batch of the sample, so there is nothing to recount\n");
    }
    found.differences.iter().try_for_each(|difference| output::print(format!("{difference}\n")))?;
    let verdict = if differing == 0 { "all agree".to_owned() } else { format!("{differing} wrong") };
    let route = format!("{} with {}", found.method, human::names(&found.kernels).join(" and "));
    let reach = match found.wrong_batches_caught(CONFIDENCE) {
        _ if checked == all => "every batch (100%) was recounted, so any wrong one would have been caught".to_owned(),
        None => format!("this sample (seed {}) ended too soon to say what it would have caught", found.seed),
        Some(wrong) => format!(
            "this sample (seed {}) had a {}% chance or more to catch a fault in {} of the batches ({wrong} of {all})",
            found.seed,
            100.0 * CONFIDENCE,
            percent_up(wrong as f64 / all as f64),
        ),
    };
    output::print(format!("recounted {checked} of {all} batches by {route}: {verdict}\n{reach}\n"))
}

/// Two significant digits, rounded up so as to claim no more than is true.
fn percent_up(share: f64) -> String {
    let decimals = (1.0 - (100.0 * share).log10().floor()).max(0.0);
    let scale = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (100.0 * share * scale - 1e-9).ceil() / scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_share_is_never_understated() {
        assert_eq!([1.0, 0.3, 0.0891, 0.000_123].map(super::percent_up), ["100%", "30%", "9.0%", "0.013%"]);
    }
}
