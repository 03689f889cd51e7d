//! The syntax of the command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use nqueens::{Counter, MAX_SIZE, MAX_SPLIT_ROWS, MAX_THREADS, Shard};

use super::values::{self, Format, KernelName, ListFormat, MethodName, Numbers, ScaleFormat, Sizes, SymmetryName};
use super::values::{TextOrJson, When, name, within};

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
  nqueens count 8 --place b4,d5 --block 0:0
  nqueens count 20 --shard 3/16 --checkpoint q20-3.ckpt")]
    Count(CountArgs),
    /// Print the boards, in lexicographic order
    #[command(after_help = "\
Examples:
  nqueens list 4 --format json
  nqueens list 24 --limit 1
  nqueens list 8 --unique --format columns")]
    List(ListArgs),
    /// Predict count, time and memory from a sample of tasks
    #[command(after_help = "Example:\n  nqueens estimate 23 --seconds 10")]
    Estimate(EstimateArgs),
    /// Measure speed-up over thread counts, and model it for more
    #[command(after_help = "\
Examples:
  nqueens scale 17 --plot scale.svg
  nqueens scale 18 --method join --threads 1,2,4 --format json")]
    Scale(ScaleArgs),
    /// Add up the checkpoint files of a sharded run
    #[command(after_help = "Example:\n  nqueens merge q20-*.ckpt")]
    Merge(MergeArgs),
    /// Recount a sample of a checkpoint by another route
    #[command(after_help = "Example:\n  nqueens verify q20-*.ckpt --sample 100")]
    Verify(VerifyArgs),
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

#[derive(Args)]
pub struct Threads {
    /// Worker threads, 1 to 4096; 0 takes RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK, else the usable CPUs
    #[arg(short, long, value_name = "T", default_value = "0", value_parser = within(0..=MAX_THREADS))]
    pub threads: usize,
}

#[derive(Args)]
pub struct Hardware {
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = name::<KernelName>())]
    kernel: KernelName,
    /// Cap on the whole run, such as 512MiB or 8G [default: half the memory]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

#[derive(Args)]
pub struct Squares {
    /// Queens already placed, as ROW:COL from 0:0 or as chess squares: 0:3,b4
    #[arg(long, value_name = "CELLS")]
    pub place: Vec<String>,
    /// Squares that must stay empty
    #[arg(long, value_name = "CELLS")]
    pub block: Vec<String>,
}

/// The options that shape the work of a count.
#[derive(Args)]
pub struct Work {
    #[command(flatten)]
    threads: Threads,
    /// dfs searches the subtrees of the first rows; join pairs half boards; auto takes the faster
    #[arg(long, default_value = "auto", value_parser = name::<MethodName>())]
    method: MethodName,
    /// Rows split into subtrees, 1 to 6; implies dfs [default: 2, or more for many threads and saved runs]
    #[arg(long, value_name = "K", value_parser = within(1..=MAX_SPLIT_ROWS))]
    split_rows: Option<usize>,
    /// Symmetry to use; implies dfs [default: full]
    #[arg(long, value_parser = name::<SymmetryName>())]
    symmetry: Option<SymmetryName>,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    pub squares: Squares,
    /// Do only part I of M, with I from 0
    #[arg(long, value_name = "I/M", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub struct CountArgs {
    /// The board size, 0 to 32, or a range A..B with both ends
    #[arg(value_name = "N", value_parser = values::sizes)]
    pub sizes: Sizes,
    #[command(flatten)]
    pub work: Work,
    /// Count solutions up to rotation and reflection
    #[arg(long, conflicts_with_all = ["place", "block"])]
    pub unique: bool,
    /// Save progress in FILE; resume if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

#[derive(Args)]
pub struct ListArgs {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    pub size: usize,
    /// Rows of . and Q, the queens' columns, or LeetCode 51's JSON
    #[arg(long, default_value = "board", value_parser = name::<ListFormat>())]
    pub format: ListFormat,
    /// Stop after K boards
    #[arg(long, value_name = "K", value_parser = within(0..=usize::MAX))]
    pub limit: Option<usize>,
    /// Print only the first board of each class of rotations and reflections
    #[arg(long, conflicts_with_all = ["place", "block"])]
    pub unique: bool,
    #[command(flatten)]
    pub squares: Squares,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct EstimateArgs {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    pub size: usize,
    /// How long to sample; a large board takes longer, for its first few tasks
    #[arg(long, value_name = "S", default_value = "5", value_parser = values::seconds)]
    pub seconds: Duration,
    /// Draw the sample from this seed [default: a new one each time]
    #[arg(long, value_parser = within(0..=usize::MAX))]
    pub seed: Option<usize>,
    #[command(flatten)]
    pub work: Work,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<Format>())]
    pub format: Format,
}

#[derive(Args)]
pub struct ScaleArgs {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    pub size: usize,
    /// Thread counts; 1 is always measured [default: powers of two up to the CPU count, and that count]
    #[arg(short, long, value_name = "LIST", value_parser = values::thread_list)]
    pub threads: Option<Numbers>,
    /// Split depths of dfs [default: 1,2,3, and the depth that a count on the most threads would take]
    #[arg(long, value_name = "LIST", value_parser = values::row_list)]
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

#[derive(Args)]
pub struct MergeArgs {
    /// The checkpoint files of one run
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Count solutions up to rotation and reflection
    #[arg(long)]
    pub unique: bool,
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

/// `counter` with `setting` applied, if there is a value for it.
pub fn with<T>(counter: Counter, setting: impl FnOnce(Counter, T) -> Counter, value: Option<T>) -> Counter {
    match value {
        Some(value) => setting(counter, value),
        None => counter,
    }
}

impl Hardware {
    pub fn apply(&self, counter: Counter) -> Counter {
        with(with(counter, Counter::kernel, self.kernel.get()), Counter::memory, self.memory)
    }
}

impl Work {
    pub fn apply(&self, counter: Counter) -> Counter {
        let counter = self.hardware.apply(counter).threads(self.threads.threads);
        let counter = with(counter, Counter::method, self.method.get());
        let counter = with(counter, Counter::split_rows, self.split_rows);
        let counter = with(counter, Counter::symmetry, self.symmetry.map(SymmetryName::get));
        with(counter, Counter::shard, self.shard)
    }
}
