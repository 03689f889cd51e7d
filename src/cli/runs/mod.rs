//! The commands that read checkpoints.

mod merge;
mod pace;
mod record;
mod resubmit;
mod shell;
mod status;
mod verify;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::{Args, Subcommand};
use nqueens::{Counter, Shard};

use super::args::{Hardware, Threads};
use super::console::Console;
use super::report::Checks;
use super::time_limit;
use super::values::{Format, MethodName, TextOrJson, name, within};

#[derive(Subcommand)]
pub enum Command {
    /// Show how far a run is, and how to finish it
    #[command(after_help = "Example:\n  nqueens status q20/")]
    Status(StatusArgs),
    /// Add up the checkpoint files of a sharded run
    #[command(after_help = "Example:\n  nqueens merge q20/ --report q20.json --verified q20.log")]
    Merge(MergeArgs),
    /// Recount a sample of a checkpoint by another route
    #[command(after_help = "Example:\n  nqueens verify q20/ --sample 100 --seed 1 --log q20.log")]
    Verify(VerifyArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::Status(args) => status::run(args, &counter),
            Self::Merge(args) => merge::run(args, counter, console),
            Self::Verify(args) => verify::run(args, counter, console),
        }
    }
}

fn sample(text: &str) -> Result<usize, String> {
    if text.trim().eq_ignore_ascii_case("all") { Ok(usize::MAX) } else { within(1..=usize::MAX)(text) }
}

/// In UTC, as in `2026-03-01T12:00:00Z`.
fn date(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

#[derive(Args)]
pub struct StatusArgs {
    /// The checkpoint files of one run, running or not, or folders of *.ckpt
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// List every shard, damaged file and command
    #[arg(long)]
    pub all: bool,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<TextOrJson>())]
    pub format: TextOrJson,
}

#[derive(Args)]
pub struct MergeArgs {
    /// The checkpoint files of one run, or folders of *.ckpt
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub checks: Checks,
    /// Also write the record that a referee needs
    #[arg(long, value_name = "OUT.json")]
    pub report: Option<PathBuf>,
    /// Compare the files with these logs of verify, and put the recounts in the report
    #[arg(long, value_name = "LOG", num_args = 1.., requires = "report")]
    pub verified: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// The checkpoint files of one run, or folders of *.ckpt
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Batches to count again, or `all`
    #[arg(long, value_name = "K", default_value = "32", value_parser = sample)]
    pub sample: usize,
    /// Draw the sample from this seed [default: the log's, or a new one]
    #[arg(long, value_name = "S", value_parser = within(0..=usize::MAX))]
    pub seed: Option<usize>,
    /// Keep the recounts in FILE; resume if it exists
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Recount only every M-th batch of the sample, from number I; all shards take the same --seed
    #[arg(long, value_name = "I/M", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
    /// Take the batches that differ out of their files, keeping a copy of each
    #[arg(long)]
    pub drop: bool,
    /// Stop after S seconds, or a time such as 90min or 12:00:00, and judge the batches finished by then
    #[arg(long, visible_alias = "time-limit", value_name = "S", value_parser = time_limit::parse_or_seconds)]
    pub seconds: Option<Duration>,
    /// Random cells of each colour or ring task that are also counted by plain enumeration, 0 to 10000 [default: 8]
    #[arg(long, value_name = "K", value_parser = within(0..=usize::MAX))]
    pub cells: Option<usize>,
    /// The method of the recount; auto takes the run's own, and another is far slower
    #[arg(long, default_value = "auto", value_parser = name::<MethodName>())]
    pub method: MethodName,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub hardware: Hardware,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<TextOrJson>())]
    pub format: TextOrJson,
}
