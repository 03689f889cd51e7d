//! Numbering the tasks. A task is one set b, with a class of sets a, a class of sets c, and every set d that symmetry
//! leaves. It is made from its number alone. This numbering is part of the checkpoint format.

use std::ops::Range;
use std::sync::OnceLock;

use super::grid::Grid;
use super::groups::{Group, cover, knob};
use super::lines::{Lines, Set};
use super::symmetry::{Label, Symmetries};
use crate::Board;

/// The places of a, b, c and d in an array of four.
pub(super) const A: usize = 0;
pub(super) const B: usize = 1;
pub(super) const C: usize = 2;
pub(super) const D: usize = 3;

/// How many of the most central even lines, and odd lines, make a class. More make smaller tasks, which lose less to
/// symmetry and fill their groups worse.
fn central_lines(size: usize) -> [usize; 2] {
    if size % 2 == 1 { [knob("H0", 3.0) as usize, knob("H1", 3.0) as usize] } else { [knob("H0", 3.0) as usize; 2] }
        .map(|lines| lines.min(size / 5))
}

/// The sets of one size and class that the board allows.
#[derive(Debug, Default)]
struct Class {
    sets: Vec<Set>,
    groups: OnceLock<Vec<Group>>,
}

/// Consecutive tasks that differ only in b.
#[derive(Debug)]
struct Section {
    first: u64,
    queens: u8,
    /// Of a, b and c.
    classes: [u8; 3],
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(super) board: Board,
    /// By the parity of their rows, and of their columns.
    pub(super) grids: [[Grid; 2]; 2],
    symmetries: Symmetries,
    /// For each of a, b, c and d: by the size of a, and then by class.
    classes: [Vec<Vec<Class>>; 4],
    sections: Vec<Section>,
    pub(super) len: u64,
}

/// The cells with any of some sets a and c, and one set b.
pub(super) struct Task<'a> {
    pub(super) plan: &'a Plan,
    label: Label,
    pub(super) b: Set,
    pub(super) d: Vec<Set>,
    /// How many cells each range of `d` stands for, apart from [`Plan::mirror_weight`].
    pub(super) weights: Vec<(Range<usize>, u8)>,
}

/// One cell of a task.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The sets a and c.
    pub(super) rows: [Set; 2],
    /// The place of its set in [`Task::d`].
    pub(super) d: usize,
    /// With no weight.
    pub(super) solutions: u128,
}

impl Plan {
    pub(crate) fn new(board: &Board) -> Self {
        let grids = [0, 1].map(|rows| [0, 1].map(|columns| Grid::new(board, rows, columns)));
        let (symmetries, classes) = (Symmetries::new(board), Default::default());
        let mut plan = Self { board: board.clone(), grids, symmetries, classes, sections: Vec::new(), len: 0 };
        if board.is_hopeless() {
            return plan;
        }
        plan.classes = [A, B, C, D].map(|which| plan.allowed_sets(which));
        for queens in 0..plan.classes[A].len() {
            let [a, b, c] = [A, B, C].map(|which| plan.filled_classes(which, queens).collect::<Vec<_>>());
            for &b in &b {
                for (&a, &c) in a.iter().flat_map(|a| c.iter().map(move |c| (a, c))) {
                    if plan.weighted_classes(Label { queens, classes: [a, b, c, 0] }).next().is_some() {
                        let classes = [a, b, c].map(|class| class as u8);
                        plan.sections.push(Section { first: plan.len, queens: queens as u8, classes });
                        plan.len += plan.classes[B][queens][b].sets.len() as u64;
                    }
                }
            }
        }
        plan
    }

    /// The lines that a, b, c or d is a set of.
    pub(super) fn lines(&self, which: usize) -> &Lines {
        &self.grids[which / 2][0].rows
    }

    /// A line with no open white square must be in the set, and one with no open black square must not.
    fn allowed_sets(&self, which: usize) -> Vec<Vec<Class>> {
        let (size, parity, lines) = (self.board.size(), which / 2, self.lines(which));
        let reached = |other_parity: usize| -> Set {
            if which.is_multiple_of(2) {
                let open = self.grids[parity][other_parity].open.iter().enumerate();
                open.map(|(row, &open)| Set::from(open != 0) << row).sum()
            } else {
                self.grids[other_parity][parity].open.iter().fold(0, |columns, open| columns | open)
            }
        };
        let (black, white, central) = (reached(parity), reached(1 - parity), central_lines(size)[parity]);
        let by_class = |_| (0..1 << central).map(|_| Class::default()).collect();
        let mut classes: Vec<Vec<Class>> = (0..=size.div_ceil(2)).map(by_class).collect();
        for set in (0..=lines.all()).filter(|&set| set & !black == 0 && set | white == lines.all()) {
            if self.mirror_weight(which, set) > 0 {
                let queens = set.count_ones() as usize + parity * (size % 2);
                classes[queens][usize::from(set) >> (lines.len() - central)].sets.push(set);
            }
        }
        classes
    }

    /// How many sets `set` stands for as a, b, c or d.
    pub(super) fn mirror_weight(&self, which: usize, set: Set) -> u8 {
        if which > B || !self.symmetries.mirrors[which] {
            return 1;
        }
        let image = self.lines(which).mirrored(set);
        u8::from(set >= image) + u8::from(set > image)
    }

    fn filled_classes(&self, which: usize, queens: usize) -> impl Iterator<Item = usize> {
        let classes = &self.classes[which][queens];
        (0..classes.len()).filter(|&class| !classes[class].sets.is_empty())
    }

    /// The classes of d that count beside the other three of `label`, with their weights.
    fn weighted_classes(&self, mut label: Label) -> impl Iterator<Item = (usize, u8)> {
        let full = self.classes[D][label.queens].len() - 1;
        let weighted = self.filled_classes(D, label.queens).map(move |class| {
            label.classes[D] = class;
            (class, self.symmetries.weight(label, full))
        });
        weighted.filter(|&(_, weight)| weight > 0)
    }

    pub(super) fn task(&self, index: u64) -> Task<'_> {
        let section = &self.sections[self.sections.partition_point(|section| section.first <= index) - 1];
        let ([a, b, c], queens) = (section.classes.map(usize::from), usize::from(section.queens));
        let (label, b) = (
            Label { queens, classes: [a, b, c, 0] },
            self.classes[B][queens][b].sets[(index - section.first) as usize],
        );
        let mut task = Task { plan: self, label, b, d: Vec::new(), weights: Vec::new() };
        for (class, weight) in self.weighted_classes(label) {
            let start = task.d.len();
            task.d.extend(&self.classes[D][queens][class].sets);
            match task.weights.last_mut() {
                Some((range, same)) if *same == weight => range.end = task.d.len(),
                _ => task.weights.push((start..task.d.len(), weight)),
            }
        }
        task
    }
}

impl<'a> Task<'a> {
    fn class(&self, which: usize) -> &'a Class {
        &self.plan.classes[which][self.label.queens][self.label.classes[which]]
    }

    /// The sets a, or the sets c.
    pub(super) fn row_sets(&self, which: usize) -> &'a [Set] {
        &self.class(which).sets
    }

    /// The groups of the sets c, which black sweeps, or of the complements of the sets a, which white sweeps.
    pub(super) fn groups(&self, which: usize) -> &'a [Group] {
        self.class(which).groups.get_or_init(|| {
            let lines = self.plan.lines(which);
            let flipped = if which == A { lines.all() } else { 0 };
            cover(lines, &self.row_sets(which).iter().map(|set| set ^ flipped).collect::<Vec<_>>())
        })
    }
}

#[cfg(test)]
impl Plan {
    /// The number of cells that all the tasks stand for.
    pub(super) fn weighted_cells(&self) -> u128 {
        let cells = |section: &Section| -> u128 {
            let task = self.task(section.first);
            let sets = |which| task.row_sets(which).iter().map(move |&set| u128::from(self.mirror_weight(which, set)));
            let d = task.weights.iter().map(|(range, weight)| range.len() as u128 * u128::from(*weight));
            [A, B, C].map(|which| sets(which).sum::<u128>()).iter().product::<u128>() * d.sum::<u128>()
        };
        self.sections.iter().map(cells).sum()
    }
}
