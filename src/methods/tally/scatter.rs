//! Ruling out cells whose lines lie too close together for their queens.
//!
//! The *scatter* of some numbers is the sum of their squared distances from their mean. A queen's diagonals are
//! `row + column` and `row - column`, so the scatters of the two kinds add up to twice those of the rows and the
//! columns. The diagonals of q queens of one colour are at least 2 apart, which is a scatter of at least q(q² - 1)/3
//! for each kind. So the rows and the columns together must have that much.
//!
//! This only bites where one colour has far more queens, and those cells have the most roots.

use crate::bits;

/// Sums over some lines.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    count: usize,
    sum: usize,
    squares: usize,
}

impl Moments {
    pub(crate) fn of(positions: u32) -> Self {
        let lines = bits::members(positions);
        Self { count: lines.clone().count(), sum: lines.clone().sum(), squares: lines.map(|line| line * line).sum() }
    }

    /// The scatter of both together, times their number.
    pub(crate) fn scatter(self, other: Self) -> usize {
        (self.count + other.count) * (self.squares + other.squares) - (self.sum + other.sum).pow(2)
    }
}

/// The least that the scatters of the rows and of the columns of so many `queens` add up to, times their number.
pub(crate) fn needed(queens: usize) -> usize {
    (queens.pow(4) - queens.pow(2)) / 3
}
