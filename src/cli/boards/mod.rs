//! The commands that print boards, and the options that describe one.

mod list;
mod squares;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use nqueens::Counter;
pub use squares::{Boards, OneBoard};

use super::args::Threads;
use super::console::Console;
use super::values::{name, within};

#[derive(Subcommand)]
pub enum Command {
    /// Print the boards, in lexicographic order
    #[command(after_help = "\
Examples:
  nqueens list 4 --format json
  nqueens list 24 --limit 1
  nqueens list 8 --unique --format columns")]
    List(ListArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::List(args) => list::run(args, counter, console),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ListFormat {
    Board,
    Columns,
    Json,
}

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub board: OneBoard,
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
    pub threads: Threads,
}
