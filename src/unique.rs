//! Counting solutions up to rotation and reflection, by Burnside's lemma.
//!
//! The number of classes is the mean, over the eight symmetries, of the solutions that each leaves unchanged. From n=2
//! on, a reflection leaves none: a queen off its axis would attack her image. So only the turns need a search, and it
//! is small, since each queen brings her images with her.

use crate::cancel::{Cancel, Stopped};
use crate::runner::{self, Intake};
use crate::{Error, Result, bits};

#[derive(Clone, Copy)]
enum Turn {
    Half,
    Quarter,
}

/// The number of classes among the `total` solutions of the whole board of `size`.
pub(crate) fn classes(size: usize, total: u128, threads: usize, cancel: &Cancel) -> Result<u128> {
    if size < 2 {
        return Ok(total);
    }
    let unchanged = |turn: Turn| unchanged_by(turn, size, threads, cancel);
    let sum = total + unchanged(Turn::Half)? + 2 * unchanged(Turn::Quarter)?;
    if sum.is_multiple_of(8) { Ok(sum / 8) } else { Err(Error::Asymmetric { size, counted: total }) }
}

/// The number of solutions that `turn` leaves unchanged, for `size` from 2.
fn unchanged_by(turn: Turn, size: usize, threads: usize, cancel: &Cancel) -> Result<u128> {
    let empty = Lines { size, turn, rows: 0, columns: 0, falling: 0, rising: 0 };
    // On an odd board the middle row is its own image, so its queen stands on the centre.
    let empty = if size % 2 == 1 { empty.with_queen(size / 2, size / 2).unwrap_or(empty) } else { empty };
    // The mirror image of such a solution is another, so the first row's queen stays on the left.
    let firsts = (0..size / 2).filter_map(|column| empty.with_images(0, column));
    let tasks: Vec<Lines> =
        firsts.flat_map(|first| if first.is_full() { vec![first] } else { first.children().collect() }).collect();
    let mut solutions = 0;
    let count = |(): &mut (), task: u64, cancel: &Cancel| tasks[task as usize].count(cancel);
    runner::run(&mut vec![(); threads], tasks.len() as u64, cancel, count, |done| {
        solutions += 2 * done.iter().map(|done| done.count).sum::<u128>();
        Ok(Intake::Open)
    })?;
    Ok(solutions)
}

/// The lines that hold a queen.
#[derive(Clone, Copy)]
struct Lines {
    size: usize,
    turn: Turn,
    rows: u32,
    columns: u32,
    /// By `column - row + size - 1`.
    falling: u64,
    /// By `column + row`.
    rising: u64,
}

impl Lines {
    fn is_full(&self) -> bool {
        self.rows == bits::first(self.size)
    }

    fn free(&self, row: usize) -> u32 {
        let attacked = self.columns | (self.falling >> (self.size - 1 - row) | self.rising >> row) as u32;
        if self.rows >> row & 1 == 1 { 0 } else { bits::first(self.size) & !attacked }
    }

    fn with_queen(mut self, row: usize, column: usize) -> Option<Self> {
        let is_free = self.free(row) >> column & 1 == 1;
        self.rows |= 1 << row;
        self.columns |= 1 << column;
        self.falling |= 1 << (column + self.size - 1 - row);
        self.rising |= 1 << (column + row);
        is_free.then_some(self)
    }

    fn with_images(self, row: usize, column: usize) -> Option<Self> {
        let last = self.size - 1;
        let pair = |lines: Self, row: usize, column: usize| {
            lines.with_queen(row, column)?.with_queen(last - row, last - column)
        };
        match self.turn {
            Turn::Half => pair(self, row, column),
            Turn::Quarter => pair(pair(self, row, column)?, column, last - row),
        }
    }

    /// The ways to fill the first empty row.
    fn children(self) -> impl Iterator<Item = Self> {
        let row = self.rows.trailing_ones() as usize;
        bits::members(self.free(row)).filter_map(move |column| self.with_images(row, column))
    }

    fn count(self, cancel: &Cancel) -> Result<u128, Stopped> {
        cancel.check()?;
        if self.is_full() { Ok(1) } else { self.children().map(|child| child.count(cancel)).sum() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_turn_counts_match_oeis_a032522() {
        let published = [0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620, 375664];
        for (size, published) in (2..).zip(published) {
            assert_eq!(unchanged_by(Turn::Half, size, 2, &Cancel::new()).unwrap(), published, "n={size}");
        }
    }

    #[test]
    fn quarter_turn_counts_match_oeis_a033148() {
        let published = [
            (4, 2),
            (5, 2),
            (12, 8),
            (13, 8),
            (16, 64),
            (17, 128),
            (20, 480),
            (21, 704),
            (24, 3328),
            (25, 3264),
            (28, 32896),
            (29, 43776),
            (32, 406784),
        ];
        for size in 2..=32 {
            let published = published.iter().find(|entry| entry.0 == size).map_or(0, |entry| entry.1);
            assert_eq!(unchanged_by(Turn::Quarter, size, 2, &Cancel::new()).unwrap(), published, "n={size}");
        }
    }

    #[test]
    fn a_total_that_fills_no_whole_classes_is_an_error() {
        assert_eq!(classes(8, 92, 1, &Cancel::new()).unwrap(), 12);
        assert!(matches!(classes(8, 94, 1, &Cancel::new()), Err(Error::Asymmetric { size: 8, counted: 94 })));
    }
}
