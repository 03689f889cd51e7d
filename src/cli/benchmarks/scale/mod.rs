//! `nqueens scale`: how a count speeds up with threads, and why.

mod measure;
mod model;
mod plot;
mod report;
mod tables;

use std::time::Duration;

use anyhow::Result;
use nqueens::{Board, Count, Counter, Error, Machine};

use super::{ScaleArgs, ScaleFormat};
use crate::cli::args::with;
use crate::cli::console::Console;
use crate::cli::meter::Meter;
use crate::cli::values::SymmetryName;
use crate::cli::{human, output, wrong_usage};
use measure::{Run, Setting, Sweep};
use report::{Report, Setup};

pub fn run(args: &ScaleArgs, counter: Counter, console: Console) -> Result<()> {
    let (board, machine) = (Board::new(args.size)?, Machine::detect()?);
    let counter = with(args.hardware.apply(counter).timeline(true), Counter::method, args.method.get());
    let counter = with(counter, Counter::symmetry, args.symmetry.map(SymmetryName::get));
    let settings = settings(args, &counter, &board, machine.logical_cpus)?;
    args.plot.as_deref().map(plot::check_path).transpose()?;

    let (meter, runs) = (Meter::new(console), settings.len() * (args.warmup + args.runs));
    let (mut started, mut first): (usize, Option<Count>) = (0, None);
    let sweep = Sweep::measure(&settings, args.warmup, args.runs, |setting| {
        let (meter, done) = (meter.clone(), started);
        let detail = format!("run {}/{runs} on {}", done + 1, human::plural(setting.threads, "thread"));
        let counter = configure(&counter, setting).on_progress(move |progress| {
            let share = (done as f64 + progress.done as f64 / progress.total.max(1) as f64) / runs as f64;
            meter.show(
                share,
                &detail,
                Duration::try_from_secs_f64(meter.elapsed().as_secs_f64() * (1.0 - share) / share).ok(),
            );
        });
        started += 1;
        let mut count = counter.count(&board)?;
        if count.threads < setting.threads {
            let cause = format!("the memory cap holds only {} of {} threads", count.threads, setting.threads);
            return Err(wrong_usage(format!("{cause}; raise --memory, or measure fewer")));
        }
        let run = Run::new(count.elapsed, std::mem::take(&mut count.timeline), count.solutions);
        first.get_or_insert(count);
        Ok(run)
    })?;
    drop(meter);

    if let Some(count) = first.filter(|_| !sweep.measured.is_empty()) {
        let report = Report::new(Setup::new(args.size, &count, &machine), &sweep);
        match args.format {
            ScaleFormat::Json => output::json(&report)?,
            ScaleFormat::Csv => output::csv(report.csv_rows(), true)?,
            ScaleFormat::Text => output::print(tables::render(&report, tables::text))?,
            ScaleFormat::Markdown => output::print(tables::render(&report, tables::markdown))?,
        }
        report.warnings.iter().for_each(|warning| console.warn(warning));
        args.plot.as_deref().map(|path| plot::write(path, &report, &sweep)).transpose()?;
    }
    if sweep.is_interrupted {
        console.say(format_args!(
            "interrupted; {} of {} settings have a timed run",
            sweep.measured.len(),
            settings.len()
        ));
        return Err(Error::Cancelled.into());
    }
    Ok(())
}

fn configure(counter: &Counter, setting: Setting) -> Counter {
    // A board with no rows has none to split, but takes any depth.
    with(counter.clone().threads(setting.threads), Counter::split_rows, setting.split_rows.map(|rows| rows.max(1)))
}

/// Every thread count at every depth. One thread comes first at each depth, as the base of the others.
fn settings(args: &ScaleArgs, counter: &Counter, board: &Board, cpus: usize) -> Result<Vec<Setting>> {
    let powers_of_two = (0..=cpus.ilog2()).map(|power| 1 << power);
    let mut threads = args.threads.clone().map_or_else(|| powers_of_two.chain([cpus]).collect(), |list| list.0);
    threads.insert(0, 1);
    threads.dedup();
    let counter = counter.clone().threads(threads[threads.len() - 1]);
    let asked = match (&args.split_rows, counter.split_rows_for(board)?) {
        (Some(list), _) => list.0.clone(),
        (None, Some(default)) => vec![1, 2, 3, default.max(3)],
        (None, None) => Vec::new(),
    };
    let clamped = asked.into_iter().map(|rows| counter.clone().split_rows(rows).split_rows_for(board));
    let mut depths: Vec<Option<usize>> = clamped.collect::<Result<_, _>>()?;
    depths.dedup();
    depths.resize(depths.len().max(1), None);
    Ok(depths
        .into_iter()
        .flat_map(|split_rows| threads.iter().map(move |&threads| Setting { threads, split_rows }))
        .collect())
}
