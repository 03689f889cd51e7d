//! Roots: the placements on exactly some rows and columns of one grid, found depth first.

use super::grid::{Grid, Head};
use super::lines::{Set, members};
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::LANES;

/// Every `of`-th root, from number `index`. Tallies are sums over roots, so they can be counted a part at a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) index: u64,
    pub(super) of: u64,
}

/// A partial placement, and the columns that are still to be tried in its next row.
#[derive(Clone, Copy, Default)]
struct Frame {
    head: Head,
    columns: Set,
    untried: Set,
}

/// A search that can pause, since there may be millions of roots.
pub(super) struct Roots<'a> {
    grid: &'a Grid,
    rows: [u8; LANES],
    stack: [Frame; LANES + 1],
    depth: usize,
    part: Part,
}

impl<'a> Roots<'a> {
    /// `rows` and `columns` are as many.
    pub(super) fn new(grid: &'a Grid, rows: Set, columns: Set, part: Part) -> Self {
        let mut roots = Self::none(grid);
        // Central rows go first, since they rule out the most.
        for (place, row) in (0..rows.count_ones() as usize).rev().zip(members(rows)) {
            roots.rows[place] = row as u8;
        }
        (roots.stack[0], roots.depth, roots.part) = (roots.frame(0, 0, columns), 1, part);
        roots
    }

    pub(super) fn none(grid: &'a Grid) -> Self {
        Self { grid, rows: [0; LANES], stack: Default::default(), depth: 0, part: Part { index: 0, of: 1 } }
    }

    #[inline(always)]
    fn frame(&self, depth: usize, head: Head, columns: Set) -> Frame {
        let row = usize::from(self.rows[depth % LANES]) % LANES;
        let is_free = |(column, &queen): (usize, &Head)| Set::from(head & queen == 0) << column;
        let free: Set = self.grid.queens[row].iter().enumerate().map(is_free).sum();
        Frame { head, columns, untried: free & columns & self.grid.open[row] }
    }

    /// Appends the next roots to `found`, until it has `most` or they run out.
    #[inline(always)]
    pub(super) fn fill(&mut self, found: &mut Vec<Head>, most: usize, cancel: &Cancel) -> Result<(), Stopped> {
        while self.depth > 0 && found.len() < most {
            let Frame { head, columns, untried } = self.stack[self.depth - 1];
            if columns == 0 {
                if self.part.index == 0 {
                    found.push(head);
                    self.part.index = self.part.of;
                }
                self.part.index -= 1;
            }
            if untried == 0 {
                cancel.check()?;
                self.depth -= 1;
                continue;
            }
            let (row, column) = (usize::from(self.rows[self.depth - 1]), untried.trailing_zeros() as usize);
            self.stack[self.depth - 1].untried ^= 1 << column;
            self.stack[self.depth] =
                self.frame(self.depth, head | self.grid.queens[row][column], columns ^ 1 << column);
            self.depth += 1;
        }
        Ok(())
    }
}
