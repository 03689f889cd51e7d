//! Cutting a task into blocks. They are independent, so any worker may count any of them.

use std::ops::Range;
use std::sync::Mutex;

use super::limits::{Limits, cuts};
use super::{plain, scatter};
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::plan::symmetry::{A, B, D};
use crate::methods::colour::plan::{Cell, Task};
use crate::methods::tally::groups::{Group, cover};
use crate::methods::tally::lines::Set;
use crate::methods::tally::tails::last_rows;
use crate::random::Random;
use crate::runner::lock;

/// A try at improving the groups takes about as long as 1 to 2% of this many cells.
const CELLS_PER_TRY: usize = 20_000;

/// A block is one of the bands, and one cut of each side.
pub(crate) struct Layout<'a> {
    pub(crate) task: Task<'a>,
    bands: Vec<Band>,
    /// The colour with fewer queens first.
    pub(super) sides: [Side; 2],
    /// Those that are audited, with what the blocks have found in them so far.
    pub(super) cells: Mutex<Vec<Cell>>,
}

/// Sets d that are counted together.
pub(super) struct Band {
    pub(super) d: Vec<Set>,
    /// If not, the second colour has no placement here, and the first is counted only for the slide sum.
    pub(super) has_both: bool,
}

/// The sets of rows that one colour has in its lanes.
pub(super) struct Side {
    pub(super) is_white: bool,
    /// The number of last rows.
    pub(super) tail: usize,
    groups: Vec<Group>,
    cuts: Vec<Range<usize>>,
}

impl<'a> Layout<'a> {
    /// Lists under `short_list` heads are left to the tails.
    pub(crate) fn new(task: Task<'a>, limits: Limits, short_list: f64, cancel: &Cancel) -> Self {
        let plan = task.plan;
        let size = task.plan.board.size();
        let black = [task.b, task.d[0]].map(|set| set.count_ones() as usize);
        let white = [plan.lines(B).len() - black[0], plan.lines(D).len() - black[1]];
        let is_white_first = 2 * (black[0] + black[1]) > size;

        let (possible, ruled_out) = scatter::divide(&task, !is_white_first);
        let mut bands = Vec::new();
        for (sets, has_both) in [(possible, true), (ruled_out, false)] {
            if !sets.is_empty() && (has_both || plan.has_slide_sums()) {
                let width = sets.len().div_ceil(sets.len().div_ceil(limits.most_columns()));
                bands.extend(sets.chunks(width).map(|d| Band { d: d.to_vec(), has_both }));
            }
        }

        let widths = || bands.iter().map(|band| band.d.len());
        let tries = task.a.len() * task.c.len() * widths().sum::<usize>() / CELLS_PER_TRY;
        let sets = if is_white_first { [task.a.len(), task.c.len()] } else { [task.c.len(), task.a.len()] };
        let lead = (2 * (black[0] + black[1])).abs_diff(size);
        let most_sets = limits.block_sides(widths().max().unwrap_or(0), sets, lead);
        let side = |side: usize| {
            let is_white = is_white_first == (side == 0);
            let (rows, sets, [roots, others]) = match is_white {
                true => (plan.lines(A), task.a.iter().map(|a| a ^ plan.lines(A).all()).collect(), white),
                false => (plan.lines(D), task.c.clone(), black),
            };
            let tail = last_rows(size, roots, others, short_list);
            let groups = cover(rows, &sets, tail, tries, cancel);
            Side { is_white, tail, cuts: cuts(&groups, most_sets[side]), groups }
        };
        Self { sides: [0, 1].map(side), bands, task, cells: Mutex::default() }
    }

    /// The number of blocks. A task that is ruled out whole has one, which is empty.
    pub(crate) fn len(&self) -> usize {
        (self.bands.len() * self.sides[0].cuts.len() * self.sides[1].cuts.len()).max(1)
    }

    /// Picks so many random `cells`, for the blocks to count apart.
    pub(crate) fn draw_cells(&self, cells: usize, mut random: Random) {
        let mut any = |sets: &[Set]| sets[random.below(sets.len())];
        let Task { a, c, d, .. } = &self.task;
        lock(&self.cells).extend((0..cells).map(|_| Cell { rows: [any(a), any(c)], d: any(d), solutions: 0 }));
    }

    /// How many of those cells plain backtracking counts otherwise, once all blocks are counted.
    pub(crate) fn differing_cells(&self, cancel: &Cancel) -> Result<usize, Stopped> {
        let differs = |cell: &Cell| Ok(usize::from(plain::cell(&self.task, cell, cancel)? != cell.solutions));
        lock(&self.cells).iter().map(differs).sum()
    }

    #[cfg(test)]
    pub(crate) fn cells_by_block(&self) -> Vec<usize> {
        let sets = |groups: &[Group]| -> usize { groups.iter().map(|group| group.sets.len()).sum() };
        let blocks = (0..self.len()).filter_map(|number| self.block(number));
        blocks.map(|(band, [one, other])| band.d.len() * sets(one) * sets(other)).collect()
    }

    /// The band of block `number`, and its groups of each side. Nothing if it is empty.
    pub(super) fn block(&self, mut number: usize) -> Option<(&Band, [&[Group]; 2])> {
        let groups = self.sides.each_ref().map(|Side { groups, cuts, .. }| {
            let cut = cuts[number % cuts.len()].clone();
            number /= cuts.len();
            &groups[cut]
        });
        Some((self.bands.get(number)?, groups))
    }
}
