//! Cutting a task into blocks. They are independent, so any worker may count any of them.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::limits::{Limits, cuts};
use super::scatter;
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::Task;
use crate::methods::colour::plan::symmetry::{A, B, D};
use crate::methods::colour::tally::groups::{Group, cover};

/// A try at improving the groups takes about as long as 1 to 2% of this many cells.
const CELLS_PER_TRY: usize = 20_000;

/// Two queens of one colour attack each other about this many times in n. It is fitted to the lengths of real lists.
const ATTACK: f64 = 3.4;

/// What the workers of one task share. They must have the same limits and kernel.
#[derive(Default)]
pub(crate) struct Blocks {
    pub(super) layout: OnceLock<Layout>,
    next: AtomicUsize,
}

impl Blocks {
    /// How many no worker has taken. Until they are laid out, that is taken to be one.
    pub(crate) fn left(&self) -> usize {
        self.layout.get().map_or(1, |layout| layout.len().saturating_sub(self.next.load(Relaxed)))
    }

    /// The number of a block that no other worker gets.
    pub(super) fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&number| number < self.layout.get().map_or(0, Layout::len))
    }
}

/// A block is one of the bands, and one cut of each side.
pub(crate) struct Layout {
    pub(super) bands: Vec<Band>,
    /// The colour with fewer queens first.
    pub(super) sides: [Side; 2],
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

impl Layout {
    /// Lists under `short_list` heads are left to the tails.
    pub(crate) fn new(task: &Task, limits: Limits, short_list: f64) -> Self {
        let (plan, size) = (task.plan, task.plan.board.size());
        let black = [task.b, task.d[0]].map(|set| set.count_ones() as usize);
        let white = [plan.lines(B).len() - black[0], plan.lines(D).len() - black[1]];
        let is_white_first = 2 * (black[0] + black[1]) > size;

        let (possible, ruled_out) = scatter::divide(task, !is_white_first);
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
            let tail = last_rows(size, roots, others, short_list).min(others);
            let groups = cover(rows, &sets, tail, tries);
            Side { is_white, tail, cuts: cuts(&groups, most_sets[side]), groups }
        };
        Self { sides: [0, 1].map(side), bands }
    }

    pub(crate) fn len(&self) -> usize {
        self.bands.len() * self.sides[0].cuts.len() * self.sides[1].cuts.len()
    }

    /// The number of the band of block `number`, and its groups of each side.
    pub(crate) fn block(&self, mut number: usize) -> (usize, [&[Group]; 2]) {
        let groups = self.sides.each_ref().map(|Side { groups, cuts, .. }| {
            let cut = cuts[number % cuts.len()].clone();
            number /= cuts.len();
            &groups[cut]
        });
        (number, groups)
    }
}

/// How many rows to leave to the tails, for a colour that has `roots` queens on even columns and `others` on odd ones.
/// A third row takes several times the bit operations, and saves most of the work on lists.
fn last_rows(size: usize, roots: usize, others: usize, short_list: f64) -> usize {
    let (listed, factorial) =
        (others.saturating_sub(2), |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>());
    // With two rows left a list has every order of its queens, less those in which some pair attacks.
    let pairs = ((roots + listed) * (roots + listed).saturating_sub(1) / 2) as f64;
    let heads = factorial(roots) * factorial(listed) * (-ATTACK * pairs / size.max(1) as f64).exp();
    if heads < short_list { 3 } else { 2 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::methods::colour::Plan;
    use crate::runner::Order;

    /// The share of a run for which `workers` are busy, if a block takes as long as it has cells. A worker goes on with
    /// its task, or begins the next, or helps the one with the most blocks left.
    fn busy(tasks: &[Vec<usize>], workers: usize) -> f64 {
        let (mut left, mut begun) = (Vec::from_iter(tasks.iter().map(Vec::as_slice)), 0);
        let mut workers: Vec<(usize, Option<usize>)> = vec![(0, None); workers];
        while let Some((time, task)) = workers.iter_mut().min() {
            if task.is_none_or(|task| left[task].is_empty()) {
                *task = if begun < tasks.len() { Some(begun) } else { (0..begun).max_by_key(|&it| left[it].len()) };
                begun = tasks.len().min(begun + 1);
            }
            match task.and_then(|task| left[task].split_off_first()) {
                Some(cells) => *time += cells,
                None if begun == tasks.len() && left.iter().all(|blocks| blocks.is_empty()) => break,
                None => {}
            }
        }
        let times = || workers.iter().map(|&(time, _)| time as f64);
        times().sum::<f64>() / (times().fold(0.0, f64::max) * workers.len() as f64)
    }

    #[test]
    #[ignore = "measures the figures of docs/performance.md"]
    fn blocks_keep_a_large_server_busy() {
        for size in [22, 24] {
            let plan = Plan::new(&Board::new(size).unwrap());
            let blocks = |position| {
                let task = plan.task(Order::new(plan.len(), 0).at(position));
                let layout = Layout::new(&task, Limits::within(1 << 30), 50.0);
                let sets = |groups: &[Group]| groups.iter().map(|group| group.sets.len()).sum::<usize>();
                let cells =
                    |(band, [one, other]): (usize, [_; 2])| layout.bands[band].d.len() * sets(one) * sets(other);
                Vec::from_iter((0..layout.len()).map(|number| cells(layout.block(number))))
            };
            let tasks = Vec::from_iter((0..plan.len()).map(blocks));
            let whole = Vec::from_iter(tasks.iter().map(|blocks| vec![blocks.iter().sum()]));
            for workers in [192, 384] {
                println!(
                    "n={size}, {workers} workers: {:.3}, whole tasks {:.3}",
                    busy(&tasks, workers),
                    busy(&whole, workers)
                );
            }
            assert!(busy(&tasks, 192) >= 0.95);
        }
    }
}
