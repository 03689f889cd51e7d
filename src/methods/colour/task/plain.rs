//! The second route: cells from the tallies of plain backtracking.

use super::slide::tag;
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::plan::{Cell, Task};
use crate::methods::tally::lines::Set;
use crate::methods::tally::plain::placements;
use crate::sums::Sums;

/// What the cells of `task` with the sets `a` and `c` and any of `d` stand for.
fn cells(task: &Task, [a, c]: [Set; 2], d: &[Set], cancel: &Cancel) -> Result<Sums, Stopped> {
    let plan = task.plan;
    let size = task.plan.board.size();
    let rows = plan.spread([a, c]);
    let columns = Vec::from_iter(d.iter().map(|&d| plan.spread([task.b, d])));
    let mut products = Vec::from_iter(d.iter().map(|&d| u128::from(plan.symmetries.weight([a, task.b, c, d]))));
    let weights = products.clone();
    let mut slide = plan.has_slide_sums().then_some(0u64);
    for (colour, flipped) in [0, plan.board.all_columns()].into_iter().enumerate() {
        let any = columns.iter().fold(0, |any, set| any | set ^ flipped);
        let counts = placements(&plan.board, colour, rows ^ flipped, any, cancel)?;
        for ((set, product), &weight) in columns.iter().zip(&mut products).zip(&weights) {
            let tally = counts.get(&(set ^ flipped)).copied().unwrap_or(0);
            let tags = || tag(size, rows ^ flipped).wrapping_add(tag(size, set ^ flipped));
            slide = slide.map(|sum| sum.wrapping_add(tags().wrapping_mul(weight as u64 * tally)));
            *product *= u128::from(tally);
        }
    }
    Ok(Sums { solutions: products.iter().sum(), slide })
}

pub(crate) fn cell(task: &Task, cell: &Cell, cancel: &Cancel) -> Result<u128, Stopped> {
    Ok(cells(task, cell.rows, &[cell.d], cancel)?.solutions)
}

/// What the cells of `task` with any of the sets `a` and `c` stand for.
pub(crate) fn rectangle(task: &Task, a: &[Set], c: &[Set], cancel: &Cancel) -> Result<Sums, Stopped> {
    a.iter().flat_map(|&a| c.iter().map(move |&c| cells(task, [a, c], task.d, cancel))).sum()
}
