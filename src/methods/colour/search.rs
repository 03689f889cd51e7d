//! Counting a task, one block of its sets a and c at a time.

use super::block::{Block, Colour, Memory};
use super::columns::Columns;
use super::limits::{Limits, blocks};
use super::plan::{A, B, C, Cell, D, Task};
use super::sweep::Sweep;
use super::tails::Tails;
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::Sliced;

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    limits: Limits,
    /// Of black, and of white.
    columns: [Columns; 2],
    memory: Memory,
}

impl Search {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, columns: Default::default(), memory: Memory::new(limits.heads) }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.memory.bytes() + self.columns.iter().map(Columns::bytes).sum::<usize>()
    }

    /// The number of solutions that `task` stands for. Each of `cells` gets its own count on the way.
    pub(super) fn count<S: Sliced>(
        &mut self,
        simd: S,
        task: &Task,
        cancel: &Cancel,
        cells: &mut [Cell],
    ) -> Result<u128, Stopped> {
        let (plan, [black_columns, white_columns]) = (task.plan, &mut self.columns);
        let ([[even_even, even_odd], [odd_even, odd_odd]], all) = (&plan.grids, plan.lines(D).all());
        black_columns.reset(plan.lines(D), task.d.iter().copied());
        white_columns.reset(plan.lines(D), task.d.iter().map(|d| d ^ all));
        let (black_tails, white_tails) = simd.enter(
            #[inline(always)]
            || {
                (
                    Box::new(Tails::new(simd, odd_odd, black_columns)),
                    Box::new(Tails::new(simd, even_odd, white_columns)),
                )
            },
        );
        let black = Sweep { simd, grid: odd_odd, columns: black_columns, tails: black_tails, cancel };
        let white = Sweep { simd, grid: even_odd, columns: white_columns, tails: white_tails, cancel };
        let mut colours = [
            Colour { sweep: black, root_grid: even_even, root_columns: task.b, is_white: false },
            Colour { sweep: white, root_grid: odd_even, root_columns: task.b ^ plan.lines(B).all(), is_white: true },
        ];
        // The colour with fewer queens is the cheaper, and where it has no placement the other need not be counted.
        colours.sort_by_key(|colour| colour.root_columns.count_ones() as usize + colour.sweep.columns.queens());

        let [first, second] = colours.each_ref().map(|colour| task.groups(if colour.is_white { A } else { C }));
        let side = self.limits.block_side(black_columns.width());
        let mut solutions = 0;
        for first in blocks(first, side) {
            for second in blocks(second, side) {
                let mut block =
                    Block { task, colours: &mut colours, groups: [first, second], tally: self.limits.tally };
                solutions += block.count(&mut self.memory, cells)?;
            }
        }
        Ok(solutions * u128::from(plan.mirror_weight(B, task.b)))
    }
}
