//! Ruling out cells whose lines lie too close together for their queens.
//!
//! The *scatter* of some numbers is the sum of their squared distances from their mean. A queen's diagonals are
//! `row + column` and `row - column`, so the scatters of the two kinds add up to twice those of the rows and the
//! columns. The diagonals of q queens of one colour are at least 2 apart, which is a scatter of at least q(q² - 1)/3
//! for each kind. So the rows and the columns together must have that much.
//!
//! This only bites where one colour has far more queens, and those cells have the most roots.

use crate::bits;
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::Task;
use crate::methods::colour::plan::symmetry::{A, B, C, D};

/// Sums over some lines.
#[derive(Clone, Copy)]
struct Moments {
    count: usize,
    sum: usize,
    squares: usize,
}

impl Moments {
    fn of(positions: u32) -> Self {
        let lines = bits::members(positions);
        Self { count: lines.clone().count(), sum: lines.clone().sum(), squares: lines.map(|line| line * line).sum() }
    }

    /// The scatter of both together, times their number.
    fn scatter(self, other: Self) -> usize {
        (self.count + other.count) * (self.squares + other.squares) - (self.sum + other.sum).pow(2)
    }
}

/// Those sets d of `task` with which a colour might have a placement in some cell, and the others.
pub(crate) fn divide(task: &Task, is_white: bool) -> (Vec<Set>, Vec<Set>) {
    let size = task.plan.board.size();
    let black = (task.b.count_ones() + task.d[0].count_ones()) as usize;
    let queens = if is_white { size - black } else { black };
    let moments = |place: usize, set: Set| {
        let lines = task.plan.lines(place);
        Moments::of(lines.spread(if is_white { set ^ lines.all() } else { set }))
    };
    let b = moments(B, task.b);
    let c = Vec::from_iter(task.c.iter().map(|&c| moments(C, c)));
    let widest = |a: Moments| c.iter().map(|&c| a.scatter(c)).max().unwrap_or(0);
    let rows = task.a.iter().map(|&a| widest(moments(A, a))).max().unwrap_or(0);
    let needed = (queens.pow(4) - queens.pow(2)) / 3;
    task.d.iter().partition(|&&d| rows + b.scatter(moments(D, d)) >= needed)
}
