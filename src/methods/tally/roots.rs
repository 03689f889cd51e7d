//! Roots: the placements on exactly some rows and columns of one grid.
//!
//! A depth-first search would mispredict at every queen. So partial placements are extended a batch at a time, with no
//! branch that depends on them. The deepest batch goes first, which bounds the memory.

use super::grid::Grid;
use super::lines::{Set, members};
use super::parts::Part;
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::{Head, LANES};

/// The most partial placements that are extended at once.
const BATCH: usize = 256;

/// A search that can pause, since there may be millions of roots.
pub(crate) struct Roots<'a> {
    grid: &'a Grid,
    /// By the number of columns left: the next row. Central rows go first, since they rule out the most.
    rows: [u8; LANES + 1],
    /// Partial placements and the columns that they have left. Those nearer the end have fewer.
    stack: Vec<(Head, Set)>,
    part: Part,
}

impl<'a> Roots<'a> {
    /// `rows` and `columns` are as many.
    pub(crate) fn new(grid: &'a Grid, rows: Set, columns: Set, part: Part) -> Self {
        let mut roots = Self { grid, rows: [0; LANES + 1], stack: vec![(0, columns)], part };
        roots.rows[1..].iter_mut().zip(members(rows)).for_each(|(place, row)| *place = row as u8);
        roots
    }

    /// Appends the next roots to `found`, until it has `most` or they run out.
    #[inline(always)]
    pub(crate) fn fill(&mut self, found: &mut Vec<Head>, most: usize, cancel: &Cancel) -> Result<(), Stopped> {
        while let Some(&(head, columns)) = self.stack.last().filter(|_| found.len() < most) {
            if columns != 0 {
                cancel.check()?;
                self.extend(columns.count_ones() as usize);
                continue;
            }
            self.stack.pop();
            if self.part.index == 0 {
                found.push(head);
                self.part.index = self.part.of;
            }
            self.part.index -= 1;
        }
        Ok(())
    }

    /// Replaces a batch from the top of the stack, where `left` columns are left, with its children.
    #[inline(always)]
    fn extend(&mut self, left: usize) {
        let row = usize::from(self.rows[left]);
        let len = self.stack.len();
        let first = self
            .stack
            .partition_point(|(_, columns)| columns.count_ones() as usize > left)
            .max(len.saturating_sub(BATCH));
        let queens = &self.grid.queens[row];
        let open = self.grid.open[row];
        let mut kept = 0;
        self.stack.resize(len + (len - first) * left, (0, 0));
        let (parents, children) = self.stack[first..].split_at_mut(len - first);
        for &(head, columns) in &*parents {
            for column in members(columns & open) {
                let queen = queens[column % LANES];
                children[kept] = (head | queen, columns ^ 1 << column);
                kept += usize::from(head & queen == 0);
            }
        }
        self.stack.copy_within(len..len + kept, first);
        self.stack.truncate(first + kept);
    }
}
