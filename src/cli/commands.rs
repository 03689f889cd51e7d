//! The commands, and the shorthand that leaves `count` out.

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::count::CountArgs;
use super::estimate::EstimateArgs;
use super::values::{TextOrJson, When, name};
use super::{benchmarks, boards, runs};

/// Count and list the solutions of the N-Queens problem, on every core
#[derive(Parser)]
#[command(
    version,
    override_usage = "nqueens N [OPTIONS]\n       nqueens <COMMAND> [OPTIONS]",
    after_help = "\
Examples:
  nqueens 18                        Count the solutions for n=18 (short for `nqueens count 18`)
  nqueens list 6                    Print the boards
  nqueens estimate 23               Predict count, time and memory in five seconds
  nqueens 22 --checkpoint q22.ckpt  A long run that can be killed and resumed
  nqueens scale 17 --plot s.svg     Measure how the count speeds up with threads

Exit status: 0 done, 1 failed, 2 wrong usage, 128 + signal when interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print nothing on standard error but errors
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
    /// Show a bar on a terminal, or slow plain lines in a log
    #[arg(long, global = true, display_order = 100, value_name = "WHEN", default_value = "auto")]
    #[arg(value_parser = name::<When>())]
    pub progress: When,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count the solutions for one size or a range
    #[command(after_help = "\
Examples:
  nqueens count 4..14 --format csv
  nqueens count 16 --split-rows 2 --threads 4
  nqueens count 12 --unique
  nqueens count 24 --symmetric half-turn
  nqueens count 8 --place b4,d5 --block 0:0
  nqueens count 20 --shard 3/16 --checkpoint q20-3.ckpt")]
    Count(CountArgs),
    #[command(flatten)]
    Boards(boards::Command),
    /// Predict count, time and memory from a sample of tasks
    #[command(after_help = "Example:\n  nqueens estimate 23 --seconds 10")]
    Estimate(EstimateArgs),
    #[command(flatten)]
    Runs(runs::Command),
    #[command(flatten)]
    Benchmarks(benchmarks::Command),
    /// Show the CPUs, default thread count, usable kernels and memory
    Info {
        /// How to print them
        #[arg(long, default_value = "text", value_parser = name::<TextOrJson>())]
        format: TextOrJson,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(nqueens completions bash)")]
    Completions {
        /// The shell
        #[arg(value_parser = name::<clap_complete::Shell>())]
        shell: clap_complete::Shell,
    },
}

impl Arguments {
    /// The arguments of this process. With no command among them, the command is `count`.
    pub fn from_environment() -> Result<Self, clap::Error> {
        // A negative number is then refused for its value, and not as an unknown flag.
        let take_negatives =
            |arg: clap::Arg| if arg.get_action().takes_values() { arg.allow_negative_numbers(true) } else { arg };
        let syntax = Self::command().mut_subcommands(|command| command.mut_args(take_negatives));
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let mut at = 1;
        while let Some(word) = words.get(at).map(|word| word.to_string_lossy().trim().to_lowercase()) {
            match word.as_str() {
                "-q" | "--quiet" => at += 1,
                "--progress" => at += 2,
                word if word.starts_with("--progress=") => at += 1,
                "-h" | "--help" | "help" | "-v" | "--version" => break,
                // Followed by more, a stray word is a misspelt command, which clap can suggest a name for.
                word if word.starts_with(char::is_alphabetic)
                    && at + 1 < words.len()
                    && syntax.find_subcommand(word).is_none() =>
                {
                    break;
                }
                word => {
                    if syntax.find_subcommand(word).is_some() {
                        words[at] = word.into()
                    } else {
                        words.insert(at, "count".into())
                    }
                    break;
                }
            }
        }
        Self::from_arg_matches(&syntax.try_get_matches_from(words)?)
    }
}
