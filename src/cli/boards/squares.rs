//! From N, `--board`, `--place` and `--block` to a board.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use nqueens::{Board, MAX_SIZE, Mark, Square};

use super::{file, marks, notation, picture};
use crate::cli::console::Console;
use crate::cli::values::{self, Sizes, one_of, within};
use crate::cli::wrong_usage;

/// Notes on queens that rule out every solution. A board may have hundreds of such queens.
const MOST_NOTES: usize = 8;

#[derive(Args)]
pub struct Squares {
    /// Read the board from a grid, JSON or FEN; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// What marks in that file mean: open, queen or blocked, as in X=queen or 1=open,0=blocked
    #[arg(long, value_name = "MARK=MEANING,...", requires = "board", allow_hyphen_values = true, value_parser = marks::parse)]
    marks: Vec<marks::Named>,
    /// Short for --marks '*=MEANING'; if * is open, . is blocked
    #[arg(long, value_name = "MEANING", requires = "board", value_parser = one_of(marks::MEANINGS))]
    star: Option<Mark>,
    /// Queens already placed, as ROW:COL or (ROW,COL) from 0:0, or as chess squares: 0:3,b4
    #[arg(long, value_name = "SQUARES")]
    place: Vec<String>,
    /// Squares that must stay empty; a1-a4 is a range
    #[arg(long, value_name = "SQUARES")]
    block: Vec<String>,
}

#[derive(Args)]
pub struct OneBoard {
    /// The board size, 0 to 32; not needed with --board
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE), required_unless_present = "board")]
    size: Option<usize>,
    #[command(flatten)]
    squares: Squares,
}

#[derive(Args)]
pub struct Boards {
    /// The board size, 0 to 32, or a range A..B with both ends; not needed with --board
    #[arg(value_name = "N", value_parser = values::sizes, required_unless_present = "board")]
    sizes: Option<Sizes>,
    #[command(flatten)]
    squares: Squares,
}

impl OneBoard {
    pub fn get(&self, console: Console) -> Result<Board> {
        self.squares.board(self.size, console)
    }
}

impl Boards {
    /// Whether the size was written as a range, even of one size.
    pub fn is_range(&self) -> bool {
        self.sizes.as_ref().is_some_and(|sizes| sizes.is_range)
    }

    pub fn get(&self, console: Console) -> Result<Vec<Board>> {
        match self.sizes.as_ref().map(|sizes| sizes.range.clone()) {
            Some(sizes) if sizes.start() < sizes.end() => self.squares.boards(sizes, console),
            one => Ok(vec![self.squares.board(one.map(|sizes| *sizes.start()), console)?]),
        }
    }
}

impl Squares {
    /// Whether no option was given, so that the board is an open one.
    pub fn is_empty(&self) -> bool {
        self.board.is_none() && self.place.is_empty() && self.block.is_empty()
    }

    /// The one board, which a person who is watching is shown. Without `size` there must be a file.
    pub fn board(&self, size: Option<usize>, console: Console) -> Result<Board> {
        let board = match &self.board {
            Some(path) => file::read(path, &self.named_marks(), size, console)?,
            None => Board::new(size.unwrap_or(0))?,
        };
        let board = self.added_to(board, console)?;
        if !self.is_empty() && board.size() > 0 {
            console.summary(picture::draw(&board));
        }
        Ok(board)
    }

    fn named_marks(&self) -> Vec<(&str, Mark)> {
        let named = self.marks.iter().flat_map(|named| &named.0).map(|(mark, meaning)| (mark.as_str(), *meaning));
        named.chain(self.star.map(|meaning| ("*", meaning))).collect()
    }

    fn boards(&self, sizes: RangeInclusive<usize>, console: Console) -> Result<Vec<Board>> {
        if self.board.is_some() {
            return Err(wrong_usage("the board of --board has one size, not a range; leave N out"));
        }
        sizes.map(|size| self.added_to(Board::new(size)?, console)).collect()
    }

    /// `board` with these squares too, and a note if the squares themselves rule out every solution.
    fn added_to(&self, mut board: Board, console: Console) -> Result<Board> {
        let mut placed = named(board.queens());
        let mut blocked = named(board.blocked());
        placed.extend(notation::read(&self.place, board.size())?);
        blocked.extend(notation::read(&self.block, board.size())?);
        placed.keys().try_for_each(|&square| board.place(square))?;
        blocked.keys().try_for_each(|&square| board.block(square))?;
        let faults = placed.iter().flat_map(|(square, name)| {
            let attacked = placed.range(square..).find(|(other, _)| square.attacks(**other));
            let on_blocked =
                blocked.contains_key(square).then(|| format!("the queen on {name} stands on a blocked square"));
            on_blocked
                .into_iter()
                .chain(attacked.map(|(_, other)| format!("the queens on {name} and {other} attack each other")))
        });
        faults.take(MOST_NOTES).for_each(|fault| console.note(format_args!("{fault}, so there is no solution")));
        Ok(board)
    }
}

fn named(squares: Vec<Square>) -> BTreeMap<Square, String> {
    squares.into_iter().map(|square| (square, square.to_string())).collect()
}
