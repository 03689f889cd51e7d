//! The commands that measure a machine.

mod scale;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use nqueens::{Counter, MAX_SIZE, MAX_SPLIT_ROWS, MAX_THREADS};

use super::args::Hardware;
use super::console::Console;
use super::values::{MethodName, SymmetryName, name, within};

#[derive(Subcommand)]
pub enum Command {
    /// Measure speed-up over thread counts, and model it for more
    #[command(after_help = "\
Examples:
  nqueens scale 17 --plot scale.svg
  nqueens scale 18 --method join --threads 1,2,4 --format json")]
    Scale(ScaleArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::Scale(args) => scale::run(args, counter, console),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ScaleFormat {
    Text,
    Json,
    Csv,
    Markdown,
}

#[derive(Args)]
pub struct ScaleArgs {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    pub size: usize,
    /// Thread counts; 1 is always measured [default: powers of two up to the CPU count, and that count]
    #[arg(short, long, value_name = "LIST", value_parser = thread_list)]
    pub threads: Option<Numbers>,
    /// Split depths of dfs [default: 1,2,3, and the depth that a count on the most threads would take]
    #[arg(long, value_name = "LIST", value_parser = row_list)]
    pub split_rows: Option<Numbers>,
    /// Timed runs of each setting, 1 to 1000
    #[arg(long, value_name = "R", default_value = "5", value_parser = within(1..=1000))]
    pub runs: usize,
    /// Untimed runs of each setting before its first timed one
    #[arg(long, value_name = "W", default_value = "1", value_parser = within(0..=1000))]
    pub warmup: usize,
    /// The method to measure
    #[arg(long, default_value = "dfs", value_parser = name::<MethodName>())]
    pub method: MethodName,
    /// Symmetry that dfs uses [default: full]
    #[arg(long, value_parser = name::<SymmetryName>())]
    pub symmetry: Option<SymmetryName>,
    #[command(flatten)]
    pub hardware: Hardware,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<ScaleFormat>())]
    pub format: ScaleFormat,
    /// Draw the speed-up, the model and a timeline in this file
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

/// Different numbers, in rising order.
#[derive(Clone)]
pub struct Numbers(pub Vec<usize>);

fn numbers(text: &str, range: RangeInclusive<usize>) -> Result<Numbers, String> {
    let items = text.split(',').flat_map(str::split_whitespace);
    let mut numbers: Vec<usize> = items.map(within(range)).collect::<Result<_, _>>()?;
    numbers.sort_unstable();
    numbers.dedup();
    if numbers.is_empty() {
        Err("the list is empty; write numbers with commas between, such as 1,2".to_owned())
    } else {
        Ok(Numbers(numbers))
    }
}

pub fn thread_list(text: &str) -> Result<Numbers, String> {
    numbers(text, 1..=MAX_THREADS)
}

pub fn row_list(text: &str) -> Result<Numbers, String> {
    numbers(text, 1..=MAX_SPLIT_ROWS)
}
