//! The commands that measure a machine.

mod bench;
mod compare;
mod options;
mod plot;
mod scale;
mod table;
mod text;

use std::io::{IsTerminal, stdout};
use std::time::Duration;

use anyhow::Result;
use clap::Subcommand;
use nqueens::{Count, Counter, Machine};

use super::console::Console;
use super::meter::Meter;
use super::wrong_usage;
use crate::escape::escaped;

#[derive(Subcommand)]
pub enum Command {
    /// Measure speed-up over thread counts, and model it for more
    #[command(after_help = "\
Examples:
  nqueens scale 17 --plot scale.svg
  nqueens scale 18 --method join --threads 1,2,4..8 --pin spread
  nqueens scale 28 --shard 0/100000 --weak --runs 1 --warmup 0
  nqueens scale 17 --weak --label laptop --format json > laptop.json")]
    Scale(scale::ScaleArgs),
    /// Put saved sweeps side by side, in one table and one plot
    #[command(after_help = "\
Example:
  nqueens scale 17 --kernel scalar --label scalar --format json > scalar.json
  nqueens scale 17 --label vector --format json > vector.json
  nqueens compare scalar.json vector.json --plot kernels.svg")]
    Compare(compare::CompareArgs),
    /// Score this machine on a minute of fixed work
    #[command(after_help = "Examples:\n  nqueens bench\n  nqueens bench --format json")]
    Bench(bench::BenchArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::Scale(args) => scale::run(args, counter, console),
            Self::Compare(args) => compare::run(args, console),
            Self::Bench(args) => bench::run(args, counter, console),
        }
    }
}

/// Shows that `share` of all the runs is done, and expects the rest to go at the same pace.
fn show_share(meter: &Meter, share: f64, detail: &str) {
    meter.show(share, detail, Duration::try_from_secs_f64(meter.elapsed().as_secs_f64() * (1.0 - share) / share).ok());
}

/// Warnings are a part of every result, so that they are saved with it. If that goes to a file or a pipe, the person
/// at the terminal sees them here.
fn repeat_warnings(warnings: &[String], console: Console) {
    if !stdout().is_terminal() {
        warnings.iter().for_each(|warning| console.warn(escaped(warning)));
    }
}

/// The warning for a machine with fast and slow cores.
fn unlike_cores(machine: &Machine, is_pinned: bool) -> Option<String> {
    let remedy = if is_pinned {
        "the fast ones are taken first, so efficiency falls where the slow ones join"
    } else {
        "one thread may run on either kind, so use --pin, which takes the fast ones first"
    };
    (machine.slow_cpus > 0).then(|| format!("the cores differ, with {} slower; {remedy}", machine.slow_cpus))
}

/// A count goes on with fewer threads than it was given, but its time would then be put down to the wrong number.
fn check_threads(count: &Count, threads: usize) -> Result<()> {
    if count.threads < threads {
        let cause = format!("the memory cap holds only {} of {threads} threads", count.threads);
        return Err(wrong_usage(format!("{cause}; raise --memory, or measure fewer")));
    }
    Ok(())
}
