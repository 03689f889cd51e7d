//! A board as queens and blocked squares, and as a grid of those that reads back as an equal board.

use std::fmt;

use crate::plural::plural;
use crate::{Board, MAX_SIZE, Square, bits};

/// Rows of `.`, `Q` for a placed queen and `x` for a blocked square, which parse to an equal board unless the size is
/// 0.
///
/// A board from a checkpoint holds only its open squares. It shows a queen wherever a row has one square left and
/// nothing open attacks it, and an `x` on each closed square that those queens do not attack.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (queens, blocked) = self.marks();
        let mark = |row: usize, column: usize| match (queens[row] >> column & 1, blocked[row] >> column & 1) {
            (1, _) => 'Q',
            (_, 1) => 'x',
            _ => '.',
        };
        let row = |row| (0..self.size).map(|column| mark(row, column)).collect::<String>();
        f.write_str(&(0..self.size).map(row).collect::<Vec<_>>().join("\n"))
    }
}

impl Board {
    /// The squares that the board shows as `Q`, top row first.
    pub fn queens(&self) -> Vec<Square> {
        self.squares(self.marks().0)
    }

    /// The squares that the board shows as `x`, top row first.
    pub fn blocked(&self) -> Vec<Square> {
        self.squares(self.marks().1)
    }

    /// The line that stands above a drawing of the board. Unlike other titles, it puts no mark in doubt when the
    /// drawing is [parsed](Self::parse).
    ///
    /// ```
    /// let board: nqueens::Board = "1Q2/4/4/xx2".parse()?;
    /// assert_eq!(board.heading(), "the 4x4 board, with 1 queen and 2 blocked squares");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn heading(&self) -> String {
        let queens = plural(self.queens().len(), "queen");
        let blocked = plural(self.blocked().len(), "blocked square");
        format!("the {0}x{0} board, with {queens} and {blocked}", self.size)
    }

    fn squares(&self, rows: [u32; MAX_SIZE]) -> Vec<Square> {
        let squares = |row| bits::members(rows[row] & self.all_columns()).map(move |column| Square::new(row, column));
        (0..self.size).flat_map(squares).collect()
    }

    /// Queens and blocked squares, never both on one square, that leave just the open squares of this board.
    fn marks(&self) -> ([u32; MAX_SIZE], [u32; MAX_SIZE]) {
        // A queen on a blocked square has no mark of its own. It shows as the squares that it closes.
        let mut queens = std::array::from_fn(|row| self.placed[row] & !self.blocked[row]);
        if (self.placed, self.blocked) == ([0; MAX_SIZE], [0; MAX_SIZE]) && !self.is_whole() {
            queens = std::array::from_fn(|row| if self.acts_as_queen(row) { self.open[row] } else { 0 });
        }
        let mut attacked = Self::whole(self.size);
        for (row, &columns) in queens.iter().enumerate() {
            bits::members(columns).for_each(|column| attacked.put_queen(row, column));
        }
        let blocked: [u32; MAX_SIZE] =
            std::array::from_fn(|row| self.blocked[row] | attacked.open[row] & !self.open[row]);
        if queens.iter().zip(blocked).any(|(queens, blocked)| queens & blocked != 0) {
            return ([0; MAX_SIZE], self.open.map(|open| !open));
        }
        (queens, blocked)
    }

    /// Whether `row` has one open square, and a queen there would close nothing more.
    fn acts_as_queen(&self, row: usize) -> bool {
        self.open[row].is_power_of_two() && {
            let mut with_queen = self.clone();
            with_queen.put_queen(row, self.open[row].trailing_zeros() as usize);
            with_queen == *self
        }
    }
}
