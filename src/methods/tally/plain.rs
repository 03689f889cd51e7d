//! The second route to a tally: visiting every placement by plain backtracking, with none of a sweep's parts and no
//! vectors.

use std::collections::HashMap;

use crate::cancel::{Cancel, Stopped};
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

/// The ways to put a queen of `colour` (0 for black) in each of `rows`, within `columns`, by the set of columns that they use.
pub(crate) fn placements(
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
