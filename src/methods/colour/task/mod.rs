//! Counting a task: both colours are tallied for one block of its cells at a time, and multiplied.

mod block;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod plain;
pub(crate) mod products;
pub(crate) mod scatter;
mod slide;
pub(crate) mod weights;

use block::{Block, Memory};
use layout::{Blocks, Layout, Side};
use limits::Limits;

use super::plan::symmetry::{B, D};
use super::plan::{Cell, Task};
use super::tally::columns::Columns;
use super::tally::sweep::Sweep;
use crate::cancel::{Cancel, Stopped};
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

    /// Counts those `blocks` of `task` that no other worker takes. Each of `cells` gets its own count on the way.
    pub(crate) fn count<L: Slices>(
        &mut self,
        slices: L,
        task: &Task,
        blocks: &Blocks,
        cancel: &Cancel,
        cells: &mut [Cell],
    ) -> Result<Sums, Stopped> {
        let (plan, limits) = (task.plan, self.limits);
        let layout = blocks.layout.get_or_init(|| Layout::new(task, limits, L::SHORT_LIST));
        let mut numbers = std::iter::from_fn(|| blocks.take().map(|number| layout.block(number))).peekable();
        let mut sums = Sums { solutions: 0, slide: plan.has_slide_sums().then_some(0) };
        while let Some(&(number, _)) = numbers.peek() {
            cancel.check()?;
            let band = &layout.bands[number];
            for (columns, side) in self.columns.iter_mut().zip(&layout.sides) {
                let flipped = if side.is_white { plan.lines(D).all() } else { 0 };
                columns.reset(plan.lines(D), band.d.iter().map(|d| d ^ flipped), side.tail);
            }
            let mut sweeps = [0, 1].map(|side| {
                let Side { is_white, .. } = layout.sides[side];
                let (grids, flipped) = (plan.grids_of(is_white), if is_white { plan.lines(B).all() } else { 0 });
                Sweep::new(slices, grids, task.b ^ flipped, &self.columns[side], cancel)
            });
            let task = &Task { d: &band.d, ..task.clone() };
            while let Some((_, groups)) = numbers.next_if(|&(next, _)| next == number) {
                let (is_white_first, has_both, sweeps) = (layout.sides[0].is_white, band.has_both, &mut sweeps);
                let mut block = Block { task, sweeps, groups, is_white_first, has_both, tally: limits.tally };
                sums += block.count(&mut self.memory, cells)?;
            }
        }
        Ok(sums)
    }
}
