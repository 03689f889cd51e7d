//! Ruling out the sets d of a task whose lines lie too close together for their queens.

use crate::methods::colour::plan::Task;
use crate::methods::colour::plan::symmetry::{A, B, C, D};
use crate::methods::tally::lines::Set;
use crate::methods::tally::scatter::{Moments, needed};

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
    task.d.iter().partition(|&&d| rows + b.scatter(moments(D, d)) >= needed(queens))
}
