//! The commands that print boards, and the options that describe one.

mod file;
mod find;
mod list;
mod marks;
mod notation;
mod picture;
mod pulse;
mod squares;

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use nqueens::Counter;
use squares::Squares;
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
  nqueens list 8 --unique --format columns
  nqueens list --board puzzle.txt")]
    List(ListArgs),
    /// Print one solution, at once even for millions of queens
    #[command(after_help = "\
Examples:
  nqueens find 50
  nqueens find 1000000 --format columns
  nqueens find 32 --place 0:5,7:7 --block a1-a8
  nqueens find --board puzzle.txt")]
    Find(FindArgs),
}

impl Command {
    pub fn run(&self, counter: Counter, console: Console) -> Result<()> {
        match self {
            Self::List(args) => list::run(args, counter, console),
            Self::Find(args) => find::run(args, console),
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

#[derive(Args)]
pub struct FindArgs {
    /// The board size: 0 to 10,000,000, or to 32 with placed or blocked squares; not needed with --board
    #[arg(value_name = "N", value_parser = find::size, required_unless_present = "board")]
    size: Option<usize>,
    #[command(flatten)]
    squares: Squares,
    /// Rows of . and Q, the queens' columns, or LeetCode 51's JSON; past N=10,000, only columns
    #[arg(long, default_value = "board", value_parser = name::<ListFormat>())]
    format: ListFormat,
}
