//! Counting a task, one block of its sets a and c at a time.

mod block;
pub(crate) mod limits;
pub(crate) mod plain;
pub(crate) mod products;
pub(crate) mod scatter;

use super::plan::symmetry::{A, B, D};
use super::plan::{Cell, Task};
use super::tally::columns::Columns;
use super::tally::groups::cover;
use super::tally::sweep::Sweep;
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::Slices;
use block::{Block, Colour, Memory};
use limits::{Limits, blocks};

/// A try at improving the groups takes about as long as 1% of this many cells.
const CELLS_PER_TRY: usize = 100_000;

/// Two queens of one colour attack each other about this many times in n. It is fitted to the lengths of real lists.
const ATTACK: f64 = 3.4;

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    limits: Limits,
    /// Of black, and of white.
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

    /// The number of solutions that `task` stands for. Each of `cells` gets its own count on the way.
    pub(crate) fn count<L: Slices>(
        &mut self,
        slices: L,
        task: &Task,
        cancel: &Cancel,
        cells: &mut [Cell],
    ) -> Result<u128, Stopped> {
        let d = scatter::possible_columns(task);
        let parts = d.chunks(d.len().div_ceil(d.len().div_ceil(self.limits.most_columns()).max(1)).max(1));
        parts.map(|d| self.count_columns(slices, &Task { d, ..task.clone() }, cancel, cells)).sum()
    }

    /// The same for a task with few enough sets d.
    fn count_columns<L: Slices>(
        &mut self,
        slices: L,
        task: &Task,
        cancel: &Cancel,
        cells: &mut [Cell],
    ) -> Result<u128, Stopped> {
        cancel.check()?;
        let (plan, [black_columns, white_columns]) = (task.plan, &mut self.columns);
        let ([[even_even, even_odd], [odd_even, odd_odd]], all) = (&plan.grids, plan.lines(D).all());
        let (size, roots, others) = (plan.board.size(), task.b.count_ones(), task.d[0].count_ones());
        let white_tail = last_rows::<L>(size, plan.lines(B).len() as u32 - roots, all.count_ones() - others);
        black_columns.reset(plan.lines(D), task.d.iter().copied(), last_rows::<L>(size, roots, others));
        white_columns.reset(plan.lines(D), task.d.iter().map(|d| d ^ all), white_tail);
        let (black, white) =
            (Sweep::new(slices, odd_odd, black_columns, cancel), Sweep::new(slices, even_odd, white_columns, cancel));
        let mut colours = [
            Colour { sweep: black, root_grid: even_even, root_columns: task.b, is_white: false },
            Colour { sweep: white, root_grid: odd_even, root_columns: task.b ^ plan.lines(B).all(), is_white: true },
        ];
        // The colour with fewer queens is the cheaper, and where it has no placement the other need not be counted.
        colours.sort_by_key(|colour| colour.root_columns.count_ones() as usize + colour.sweep.columns.queens());

        let tries = task.a.len() * task.c.len() * task.d.len() / CELLS_PER_TRY;
        let white_rows = Vec::from_iter(task.a.iter().map(|a| a ^ plan.lines(A).all()));
        let [first, second] = colours.each_ref().map(|Colour { sweep, is_white, .. }| {
            cover(&sweep.grid.rows, if *is_white { &white_rows } else { &task.c }, sweep.columns.tail, tries)
        });
        let side = self.limits.block_side(black_columns.width());
        let mut solutions = 0;
        for first in blocks(&first, side) {
            for second in blocks(&second, side) {
                let mut block =
                    Block { task, colours: &mut colours, groups: [first, second], tally: self.limits.tally };
                solutions += block.count(&mut self.memory, cells)?;
            }
        }
        Ok(solutions)
    }
}

/// How many rows to leave to the tails, for a colour that has `roots` queens on even columns and `others` on odd ones.
/// A third row takes several times the bit operations, and saves most of the work on lists.
fn last_rows<L: Slices>(size: usize, roots: u32, others: u32) -> usize {
    let (listed, factorial) = (others.saturating_sub(2), |count: u32| (1..=count).map(f64::from).product::<f64>());
    // With two rows left a list has every order of its queens, less those in which some pair attacks.
    let pairs = f64::from((roots + listed) * (roots + listed).saturating_sub(1) / 2);
    let heads = factorial(roots) * factorial(listed) * (-ATTACK * pairs / size.max(1) as f64).exp();
    if heads < L::SHORT_LIST { 3 } else { 2 }
}
