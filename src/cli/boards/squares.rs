//! From `--place` and `--block` to a board.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use nqueens::{Board, MAX_SIZE, Square};

use crate::cli::console::Console;
use crate::cli::values::{self, Sizes, within};

#[derive(Args)]
struct Squares {
    /// Queens already placed, as ROW:COL from 0:0 or as chess squares: 0:3,b4
    #[arg(long, value_name = "CELLS")]
    place: Vec<String>,
    /// Squares that must stay empty
    #[arg(long, value_name = "CELLS")]
    block: Vec<String>,
}

#[derive(Args)]
pub struct OneBoard {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    size: usize,
    #[command(flatten)]
    squares: Squares,
}

#[derive(Args)]
pub struct Boards {
    /// The board size, 0 to 32, or a range A..B with both ends
    #[arg(value_name = "N", value_parser = values::sizes)]
    sizes: Sizes,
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
        self.sizes.is_range
    }

    pub fn get(&self, console: Console) -> Result<Vec<Board>> {
        self.sizes.range.clone().map(|size| self.squares.board(size, console)).collect()
    }
}

impl Squares {
    /// The board of `size`, with a note if the squares themselves rule out every solution.
    fn board(&self, size: usize, console: Console) -> Result<Board> {
        let (mut board, placed, blocked) = (Board::new(size)?, read(&self.place, size)?, read(&self.block, size)?);
        placed.keys().try_for_each(|&square| board.place(square))?;
        blocked.keys().try_for_each(|&square| board.block(square))?;
        for (&square, name) in &placed {
            if blocked.contains_key(&square) {
                console.note(format_args!("the queen on {name} stands on a blocked square, so there is no solution"));
            }
            if let Some((_, other)) = placed.range(square..).find(|(other, _)| square.attacks(**other)) {
                console
                    .note(format_args!("the queens on {name} and {other} attack each other, so there is no solution"));
            }
        }
        Ok(board)
    }
}

/// Each square of `lists` once, with the name that the user gave it.
fn read(lists: &[String], size: usize) -> nqueens::Result<BTreeMap<Square, String>> {
    let mut squares = BTreeMap::new();
    for item in lists.iter().flat_map(|list| list.split(',')) {
        // Spaces may stand inside a square, as in "0 : 3", or between squares, as in "b4 d5".
        let are_apart = item.split_whitespace().all(|word| Square::parse(word, nqueens::MAX_SIZE).is_ok());
        for name in if are_apart { item.split_whitespace().collect() } else { vec![item.trim()] } {
            squares.entry(Square::parse(name, size)?).or_insert_with(|| name.to_owned());
        }
    }
    Ok(squares)
}
