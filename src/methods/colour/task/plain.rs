//! The second route: visiting every placement by plain backtracking, with none of the search's parts and no vectors.

use std::collections::HashMap;

use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::symmetry::{A, B, C, D};
use crate::methods::colour::plan::{Cell, Task};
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

/// The number of solutions in the cell of `task` with sets `a` and `c` and each of `d`.
fn cells(task: &Task, [a, c]: [Set; 2], d: &[Set], cancel: &Cancel) -> Result<Vec<u128>, Stopped> {
    let (plan, all) = (task.plan, task.plan.board.all_columns());
    let rows = plan.lines(A).spread(a) | plan.lines(C).spread(c);
    let columns: Vec<u32> = d.iter().map(|&d| plan.lines(B).spread(task.b) | plan.lines(D).spread(d)).collect();
    let black = placements(&plan.board, 0, rows, columns.iter().fold(0, |any, set| any | set), cancel)?;
    let white = placements(&plan.board, 1, rows ^ all, columns.iter().fold(0, |any, set| any | set ^ all), cancel)?;
    let count = |counts: &HashMap<u32, u64>, set: u32| u128::from(counts.get(&set).copied().unwrap_or(0));
    Ok(columns.into_iter().map(|set| count(&black, set) * count(&white, set ^ all)).collect())
}

pub(crate) fn cell(task: &Task, cell: &Cell, cancel: &Cancel) -> Result<u128, Stopped> {
    Ok(cells(task, cell.rows, &[cell.d], cancel)?[0])
}

/// What the cells of `task` with any of the sets `a` and `c` stand for.
pub(crate) fn rectangle(task: &Task, a: &[Set], c: &[Set], cancel: &Cancel) -> Result<u128, Stopped> {
    let mut solutions = 0;
    for (&a, &c) in a.iter().flat_map(|a| c.iter().map(move |c| (a, c))) {
        for (cell, &d) in cells(task, [a, c], task.d, cancel)?.into_iter().zip(task.d) {
            solutions += cell * u128::from(task.plan.symmetries.weight([a, task.b, c, d]));
        }
    }
    Ok(solutions)
}
