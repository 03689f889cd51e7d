//! The second route: each cut is opened into a real board, and its cells get their tallies from plain backtracking.

use crate::cancel::{Cancel, Stopped};
use crate::methods::ring::lines::{Cuts, Set, spread};
use crate::methods::ring::plan::Task;
use crate::methods::tally::plain::placements;
use crate::{Board, bits};

/// What the cells of `task` stand for that have the sets `p` and `q`, any of `d`, and any of some cuts of the rows and
/// of the columns.
pub(super) fn cells(
    task: &Task,
    [p, q]: [Set; 2],
    d: &[Set],
    [row_cuts, column_cuts]: [Cuts; 2],
    cancel: &Cancel,
) -> Result<u128, Stopped> {
    let ring = task.ring;
    let board = Board::new(ring.size()).expect("a ring is no larger than a board");
    let opened = |even: Set, odd: Set, cut: usize| ring.opened(spread(even, 0) | spread(odd, 1), cut);
    let weight = |&d: &Set| u128::from(task.weight_of_sides() * task.weight_of_rows(p, q) * task.weight_of_columns(d));
    let mut solutions = 0;
    for row_cut in bits::members(row_cuts) {
        for column_cut in bits::members(column_cuts) {
            let rows = opened(p, q, row_cut);
            let columns = Vec::from_iter(d.iter().map(|&d| opened(task.b, d, column_cut)));
            let mut products = Vec::from_iter(d.iter().map(weight));
            for (side, flipped) in [0, board.all_columns()].into_iter().enumerate() {
                let colour = (side + row_cut + column_cut) % 2;
                let any = columns.iter().fold(0, |any, set| any | set ^ flipped);
                let tallies = placements(&board, colour, rows ^ flipped, any, cancel)?;
                for (set, product) in columns.iter().zip(&mut products) {
                    *product *= u128::from(tallies.get(&(set ^ flipped)).copied().unwrap_or(0));
                }
            }
            solutions += products.iter().sum::<u128>();
        }
    }
    Ok(solutions)
}

/// What the cells of `task` with any of the sets `p` and `q` stand for.
pub(in crate::methods::ring) fn rectangle(task: &Task, p: &[Set], q: &[Set], cancel: &Cancel) -> Result<u128, Stopped> {
    let cuts = |p: Set| [p, task.b].map(|set| task.ring.cuts(set));
    p.iter().flat_map(|&p| q.iter().map(move |&q| cells(task, [p, q], &task.d, cuts(p), cancel))).sum()
}
