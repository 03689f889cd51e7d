//! Numbering the sets of columns that the top half can use, one of each family of symmetric sets.
//!
//! Each such set makes a [`Cut`]. A task is mostly just one cut ([`Rule::cuts_a_task`]), and is made from its number
//! alone. This numbering is part of the checkpoint format.

use super::cut::{Cut, Rule};
use crate::bits::{self, binomial, mirrored};
use crate::board::{Board, columns_of};

/// Consecutive cuts that are numbered alike.
#[derive(Clone, Copy, Debug)]
enum Family {
    /// Cuts under [`Rule::Sides`] whose top left quadrant holds this many queens.
    Sides(usize),
    /// Cuts under [`Rule::Cross`] whose top half has this many columns left of the centre.
    Cross(usize),
    /// The cuts of a board that lacks a symmetry: the top half takes `forced` and `chosen` columns of `optional`.
    Plain { forced: u32, optional: u32, chosen: usize },
}

impl Family {
    fn rule(self) -> Rule {
        match self {
            Self::Sides(_) => Rule::Sides,
            Self::Cross(_) => Rule::Cross,
            Self::Plain { .. } => Rule::All,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    board: Board,
    /// For each family: the number of its first task, itself, and how many cuts it has.
    families: Vec<(u64, Family, u64)>,
    /// The number of tasks.
    len: u64,
}

impl Plan {
    /// The version of the numbering of tasks, which stored checkpoints depend on.
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn new(board: &Board) -> Self {
        let mut plan = Self { board: board.clone(), families: Vec::new(), len: 0 };
        let size = board.size();
        let half = board.size() / 2;
        if board.is_hopeless() {
            return plan;
        }
        if size >= 2 && board.has_all_symmetries() {
            for queens in 0..=half / 2 {
                let classes = if 2 * queens == half { binomial(half, queens) / 2 } else { binomial(half, queens) };
                plan.add(Family::Sides(queens), unordered_pairs(classes) << u8::from(2 * queens == half));
            }
            for left in (0..=half / 2).filter(|_| size % 2 == 1) {
                let sets = binomial(half, left);
                plan.add(Family::Cross(left), if 2 * left == half { unordered_pairs(sets) } else { sets * sets });
            }
        } else {
            let (top, bottom) = board.rows().split_at(size - half);
            let forced = columns_of(top) & !columns_of(bottom);
            let optional = columns_of(top) & columns_of(bottom);
            if let Some(chosen) = top.len().checked_sub(forced.count_ones() as usize) {
                plan.add(Family::Plain { forced, optional, chosen }, binomial(optional.count_ones() as usize, chosen));
            }
        }
        plan
    }

    fn add(&mut self, family: Family, cuts: u64) {
        self.families.push((self.len, family, cuts));
        self.len += cuts.div_ceil(family.rule().cuts_a_task(self.board.size()));
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn size(&self) -> usize {
        self.board.size()
    }

    pub(crate) fn column_sets(&self) -> u64 {
        self.families.iter().map(|(.., cuts)| cuts).sum()
    }

    pub(super) fn task(&self, index: u64) -> impl Iterator<Item = Cut> {
        let (first, family, cuts) = self.families[self.families.partition_point(|(first, ..)| *first <= index) - 1];
        let len = family.rule().cuts_a_task(self.board.size());
        ((index - first) * len..cuts).take(len as usize).map(move |rank| self.cut(family, rank))
    }

    #[cfg(test)]
    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> {
        (0..self.len).flat_map(|index| self.task(index))
    }

    fn cut(&self, family: Family, rank: u64) -> Cut {
        let size = self.board.size();
        let half = self.board.size() / 2;
        let rule = family.rule();
        let side = bits::first(half);
        let centre = (size as u32 % 2) << half;
        // Both sides are read from the edge of the board inwards.
        let columns = |left: u32, right: u32| left | centre | mirrored(right, size);
        match family {
            Family::Sides(queens) => {
                let (rank, opposed) = if 2 * queens == half { (rank / 2, rank % 2 == 1) } else { (rank, false) };
                let (low, high) = unordered_pair(rank);
                let left = bits::subset(side, queens, low);
                let right = bits::subset(side, queens, high);
                let top = columns(left, if opposed { right } else { right ^ side });
                let mut board = self.board.clone();
                if centre != 0 {
                    board.put_queen(half, half);
                }
                Cut::new(board, top, if low == high { 2 } else { 4 }, rule)
            }
            Family::Cross(left) => {
                let sets = binomial(half, left);
                let (low, high) = if 2 * left == half { unordered_pair(rank) } else { (rank % sets, rank / sets) };
                let top = columns(bits::subset(side, left, low), bits::subset(side, half - left, high));
                // The centre column's queen is in the top half, which stands for the bottom half as well.
                Cut::new(self.board.clone(), top, if top == mirrored(top, size) { 2 } else { 4 }, rule)
            }
            Family::Plain { forced, optional, chosen } => {
                let top = forced | bits::subset(optional, chosen, rank);
                Cut::new(self.board.clone(), top, self.plain_weight(top), rule)
            }
        }
    }

    /// The number of images of `top` under the symmetries of the board if it is the least of them, and otherwise 0.
    fn plain_weight(&self, top: u32) -> u8 {
        let size = self.board.size();
        let bottom = top ^ self.board.all_columns();
        // On an odd board the halves differ in height, so nothing may swap them.
        let even = size.is_multiple_of(2);
        let images = [
            (true, top),
            (self.board.has_mirror(), mirrored(top, size)),
            (even && self.board.has_flip(), bottom),
            (even && self.board.has_half_turn(), mirrored(bottom, size)),
        ];
        let mut orbit: Vec<u32> = images.into_iter().filter_map(|(holds, image)| holds.then_some(image)).collect();
        orbit.sort_unstable();
        orbit.dedup();
        if orbit[0] == top { orbit.len() as u8 } else { 0 }
    }
}

/// The number of pairs `low <= high < values`.
fn unordered_pairs(values: u64) -> u64 {
    values * (values + 1) / 2
}

/// Pair number `rank` of (0, 0), (0, 1), (1, 1), (0, 2), (1, 2), ...
fn unordered_pair(rank: u64) -> (u64, u64) {
    let high = ((8 * rank + 1).isqrt() - 1) / 2;
    (rank - unordered_pairs(high), high)
}
