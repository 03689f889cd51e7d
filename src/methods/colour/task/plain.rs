//! The second route: visiting every placement by plain backtracking, with none of the search's parts and no vectors.

use std::collections::HashMap;

use super::slide::mark;
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::{Cell, Task};
use crate::sums::Sums;
use crate::{Board, bits};

/// The placements of one colour on some rows of a board.
struct Placements<'a> {
    /// Each row, and the columns open to it.
    rows: Vec<(usize, u32)>,
    size: usize,
    /// By the set of columns used.
    counts: HashMap<u32, u64>,
    cancel: &'a Cancel,
}

impl Placements<'_> {
    /// A rising diagonal is numbered by `row + column`, and a falling one by `column + size - 1 - row`.
    fn visit(&mut self, queens: usize, columns: u32, rising: u64, falling: u64) -> Result<(), Stopped> {
        self.cancel.check()?;
        let Some(&(row, open)) = self.rows.get(queens) else {
            *self.counts.entry(columns).or_default() += 1;
            return Ok(());
        };
        let up = self.size - 1 - row;
        for column in bits::members(open & !columns & !((rising >> row | falling >> up) as u32)) {
            self.visit(queens + 1, columns | 1 << column, rising | 1 << (row + column), falling | 1 << (up + column))?;
        }
        Ok(())
    }
}

/// The ways to put a queen of `colour` in each of `rows`, within `columns`, by the set of columns that they use.
fn placements(
    board: &Board,
    colour: usize,
    rows: u32,
    columns: u32,
    cancel: &Cancel,
) -> Result<HashMap<u32, u64>, Stopped> {
    let open = |row: usize| (row, board.rows()[row] & columns & 0x5555_5555 << ((row + colour) % 2));
    let mut rows: Vec<(usize, u32)> = bits::members(rows).map(open).collect();
    rows.sort_by_key(|&(row, open)| (open.count_ones(), (2 * row).abs_diff(board.size())));
    let mut placements = Placements { rows, size: board.size(), counts: HashMap::new(), cancel };
    placements.visit(0, 0, 0, 0).map(|()| placements.counts)
}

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
            let marks = || mark(size, rows ^ flipped).wrapping_add(mark(size, set ^ flipped));
            slide = slide.map(|sum| sum.wrapping_add(marks().wrapping_mul(weight as u64 * tally)));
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
