//! Numbering the tasks. A task is one set b, with some of the sets a and c and all the sets d that symmetry leaves
//! beside it. It is made from its number alone. This numbering is part of the checkpoint format.

pub(crate) mod parts;
pub(crate) mod symmetry;

use std::ops::Range;

use crate::Board;
use crate::methods::tally::grid::Grid;
use crate::methods::tally::lines::{Lines, Set};
use parts::part;
use symmetry::{A, B, C, D, Symmetries};

/// The largest board that has bundles. They have no part in the checkpoint format.
const LARGEST_BUNDLED: usize = 22;

/// About the most pairs of sets a, and of sets c, in a task. More fill the lanes better, and make fewer and longer
/// tasks: n=20 needs enough for 256 workers, and from n=27 one should end within a minute or so.
fn most_pairs(size: usize, b: Set) -> [usize; 2] {
    let pairs: usize = match size {
        ..=20 => 16,
        21 => 48,
        22..=23 => 128,
        24..=26 => 256,
        27..=28 => 192,
        29..=30 => 96,
        _ => 64,
    };
    let black = (2 * b.count_ones() as usize).saturating_sub(size % 2);
    let lead = black.abs_diff(size - black);
    // The colour with more queens costs far more, so it gets more sets for its lanes, and fewer to make roots from.
    let more = pairs * (4 + lead.min(4)) / 4;
    let fewer = (2 * pairs).div_ceil(2 + lead);
    if 2 * black <= size { [more, fewer] } else { [fewer, more] }
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) board: Board,
    /// By the parity of their rows, and of their columns.
    pub(crate) grids: [[Grid; 2]; 2],
    pub(crate) symmetries: Symmetries,
    /// For each of a, b, c and d, by the size of b: the sets that the board allows, in rising order.
    sets: [Vec<Vec<Set>>; 4],
    /// Each set b that has tasks, after the number of its first.
    firsts: Vec<(u64, Set)>,
    len: u64,
}

/// The cells with one set b, and any of some sets a, c and d. None of those lists is empty.
#[derive(Clone)]
pub(crate) struct Task<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) a: Vec<Set>,
    pub(crate) b: Set,
    pub(crate) c: Vec<Set>,
    pub(crate) d: &'a [Set],
}

/// One cell of a task.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// The sets a and c.
    pub(crate) rows: [Set; 2],
    pub(crate) d: Set,
    /// What it stands for, so with its weight.
    pub(crate) solutions: u128,
}

impl Plan {
    pub(crate) fn new(board: &Board) -> Self {
        let grids = [0, 1].map(|rows| [0, 1].map(|columns| Grid::new(board, rows, columns)));
        let symmetries = Symmetries::new(board);
        let sets = Default::default();
        let mut plan = Self { board: board.clone(), grids, symmetries, sets, firsts: Vec::new(), len: 0 };
        if board.is_hopeless() {
            return plan;
        }
        plan.sets = [A, B, C, D].map(|place| plan.allowed_sets(place));
        for &b in plan.sets[B].iter().flatten().filter(|&&b| plan.symmetries.bounds(B, b).contains(&b)) {
            let [a_parts, c_parts] = plan.parts(b);
            if a_parts * c_parts > 0 && !plan.beside(D, b).is_empty() {
                plan.firsts.push((plan.len, b));
                plan.len += (a_parts * c_parts) as u64;
            }
        }
        plan
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// A colour can slide only where every square is open.
    pub(crate) fn has_slide_sums(&self) -> bool {
        self.board.is_whole() && self.board.size() >= 2
    }

    /// The lines that a, b, c or d is a set of.
    pub(crate) fn lines(&self, place: usize) -> &Lines {
        &self.grids[place / 2][0].rows
    }

    /// A set of even lines and one of odd lines, as a mask of their positions on the board.
    pub(crate) fn spread(&self, [even, odd]: [Set; 2]) -> u32 {
        self.lines(A).spread(even) | self.lines(C).spread(odd)
    }

    /// The grids of a colour: the one with the even columns, and the one with the odd.
    pub(crate) fn grids_of(&self, is_white: bool) -> [&Grid; 2] {
        [&self.grids[usize::from(is_white)][0], &self.grids[usize::from(!is_white)][1]]
    }

    /// A line with no open white square must be in the set, and one with no open black square must not.
    fn allowed_sets(&self, place: usize) -> Vec<Vec<Set>> {
        let size = self.board.size();
        let parity = place / 2;
        let all = self.lines(place).all();
        let reached = |other_parity: usize| -> Set {
            if place == A || place == C {
                let open = self.grids[parity][other_parity].open.iter().enumerate();
                open.map(|(row, &open)| Set::from(open != 0) << row).sum()
            } else {
                self.grids[other_parity][parity].open.iter().fold(0, |columns, open| columns | open)
            }
        };
        let black = reached(parity);
        let white = reached(1 - parity);
        let mut sets = vec![Vec::new(); size.div_ceil(2) + 1];
        for set in (0..=all).filter(|&set| set & !black == 0 && set | white == all) {
            if self.symmetries.mirror_weight(place, set) > 0 {
                sets[set.count_ones() as usize + parity * (size % 2)].push(set);
            }
        }
        sets
    }

    /// The sets that symmetry leaves in `place` beside `b`.
    pub(crate) fn beside(&self, place: usize, b: Set) -> &[Set] {
        let sets = &self.sets[place][b.count_ones() as usize];
        let bounds = self.symmetries.bounds(place, b);
        &sets[sets.partition_point(|set| set < bounds.start())..sets.partition_point(|set| set <= bounds.end())]
    }

    /// The number of parts that the sets a beside `b` are divided into, and that of the sets c.
    fn parts(&self, b: Set) -> [usize; 2] {
        let [a, c] = most_pairs(self.board.size(), b);
        [self.beside(A, b).len().div_ceil(2 * a), self.beside(C, b).len().div_ceil(2 * c)]
    }

    /// The number of cells in all the tasks.
    pub(crate) fn cells(&self) -> f64 {
        self.firsts.iter().map(|&(_, b)| self.cells_beside(b)).sum()
    }

    fn cells_beside(&self, b: Set) -> f64 {
        [A, C, D].map(|place| self.beside(place, b).len() as f64).iter().product()
    }

    /// For each bundle, a number to which its time is roughly proportional.
    pub(crate) fn bundle_sizes(&self) -> Vec<f64> {
        /// The cells of a larger bundle share more work. This is fitted to the times of all bundles of n=22.
        const GROWTH: f64 = 0.8;
        self.firsts.iter().map(|&(_, b)| self.cells_beside(b).powf(GROWTH)).collect()
    }

    /// The first task of each *bundle*: all the tasks of one set b, which share more when they are counted together.
    /// Nothing on a large board, where that gains little and a bundle would take hours.
    pub(crate) fn bundle_starts(&self) -> Option<Vec<u64>> {
        (self.board.size() <= LARGEST_BUNDLED).then(|| self.firsts.iter().map(|&(first, _)| first).collect())
    }

    /// One task that has all the cells of `tasks`, which are a single task or a bundle.
    pub(crate) fn joined(&self, tasks: Range<u64>) -> Task<'_> {
        if tasks.end == tasks.start + 1 {
            return self.task(tasks.start);
        }
        let (first, b) = self.first_and_b(tasks.start);
        let [a_parts, c_parts] = self.parts(b);
        assert_eq!(tasks, first..first + (a_parts * c_parts) as u64, "only all the tasks of a set b can be joined");
        Task { plan: self, a: self.beside(A, b).to_vec(), b, c: self.beside(C, b).to_vec(), d: self.beside(D, b) }
    }

    /// The set b of task `index`, after the number of its first task.
    fn first_and_b(&self, index: u64) -> (u64, Set) {
        self.firsts[self.firsts.partition_point(|&(first, _)| first <= index) - 1]
    }

    pub(crate) fn task(&self, index: u64) -> Task<'_> {
        let (first, b) = self.first_and_b(index);
        let [a_parts, c_parts] = self.parts(b);
        let number = (index - first) as usize;
        // White has its last queens on the rows that a leaves.
        let a = part(self.lines(A), (self.beside(A, b), self.lines(A).all()), [number / c_parts, a_parts]);
        let c = part(self.lines(C), (self.beside(C, b), 0), [number % c_parts, c_parts]);
        Task { plan: self, a, b, c, d: self.beside(D, b) }
    }
}
