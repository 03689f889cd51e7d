//! The commands that read checkpoints.

mod saved;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use nqueens::Counter;

use super::args::{Hardware, Threads};
use super::console::Console;
use super::report::Checks;
use super::values::{Format, MethodName, TextOrJson, name, within};

#[derive(Subcommand)]
pub enum Command {
    /// Add up the checkpoint files of a sharded run
    #[command(after_help = "Example:\n  nqueens merge q20-*.ckpt")]
    Merge(MergeArgs),
    /// Recount a sample of a checkpoint by another route
    #[command(after_help = "Example:\n  nqueens verify q20-*.ckpt --sample 100")]
    Verify(VerifyArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::Merge(args) => saved::merge(args, counter, console),
            Self::Verify(args) => saved::verify(args, counter, console),
        }
    }
}

#[derive(Args)]
pub struct MergeArgs {
    /// The checkpoint files of one run
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub checks: Checks,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// The checkpoint files of one run
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Batches to count again; more than there are checks them all
    #[arg(long, value_name = "K", default_value = "32", value_parser = within(1..=usize::MAX))]
    pub sample: usize,
    /// Draw the sample from this seed [default: a new one each time]
    #[arg(long, value_parser = within(0..=usize::MAX))]
    pub seed: Option<usize>,
    /// The method of the recount; auto takes the run's own, and the other is far slower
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
