//! Counting a task: both colours are tallied for one block of its cells at a time, and multiplied.

mod block;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod plain;
mod products;
pub(crate) mod scatter;
mod slide;
pub(crate) mod weights;

use block::{Block, Memory};
use layout::Layout;
use limits::Limits;

use super::plan::symmetry::{B, D};
use super::plan::{Cell, Task};
use crate::cancel::{Cancel, Stopped};
use crate::methods::tally::columns::Columns;
use crate::methods::tally::lines::Set;
use crate::methods::tally::sweep::Sweep;
use crate::runner::lock;
use crate::simd::slices::Slices;
use crate::sums::Sums;

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    limits: Limits,
    /// Of each side.
    columns: [Columns; 2],
    memory: Memory,
}

impl Search {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, columns: Default::default(), memory: Memory::new(limits.heads) }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.memory.bytes() + self.columns.iter().map(Columns::bytes).sum::<usize>()
    }

    /// Cuts `task` into blocks that suit this search, or any other with the same limits.
    pub(crate) fn lay_out<'a, L: Slices>(&self, _: L, task: Task<'a>, cancel: &Cancel) -> Layout<'a> {
        Layout::new(task, self.limits, L::SHORT_LIST, cancel)
    }

    /// Counts block `number` of `layout`. Each of its audited cells that lies in the block gets its own count on the way.
    pub(crate) fn count<L: Slices>(
        &mut self,
        slices: L,
        layout: &Layout,
        number: usize,
        cancel: &Cancel,
    ) -> Result<Sums, Stopped> {
        cancel.check()?;
        let Task { plan, b, .. } = layout.task;
        let Some((band, groups)) = layout.block(number) else { return Ok(Sums::from(0)) };
        // White has the lines that black leaves.
        let own = |place: usize, set: Set, is_white: bool| if is_white { set ^ plan.lines(place).all() } else { set };
        for (columns, side) in self.columns.iter_mut().zip(&layout.sides) {
            columns.reset(plan.lines(D), band.d.iter().map(|&d| own(D, d, side.is_white)), side.tail);
        }
        let sweeps = [0, 1].map(|side| {
            let is_white = layout.sides[side].is_white;
            Sweep::new(slices, plan.grids_of(is_white), own(B, b, is_white), &self.columns[side], cancel)
        });
        let mut block = Block {
            task: &Task { d: &band.d, ..layout.task.clone() },
            sweeps,
            groups,
            is_white_first: layout.sides[0].is_white,
            has_both: band.has_both,
            tally: self.limits.tally,
        };
        let mut cells = Vec::from_iter(lock(&layout.cells).iter().map(|&cell| Cell { solutions: 0, ..cell }));
        let sums = block.count(&mut self.memory, &mut cells)?;
        lock(&layout.cells).iter_mut().zip(cells).for_each(|(cell, here)| cell.solutions += here.solutions);
        Ok(sums)
    }
}
