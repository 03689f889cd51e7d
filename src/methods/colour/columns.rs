//! The sets of columns that a sweep wants tallies for, and the smaller sets on the way to them.

use super::lines::{Set, members};
use crate::simd::slices::RUN;

#[derive(Default)]
pub(super) struct Columns {
    /// The wanted sets. The tally of each has its number in this list.
    pub(super) wanted: Vec<Set>,
    /// By size: the subsets of the wanted sets, in rising order.
    pub(super) levels: Vec<Vec<Set>>,
    /// By set. For a wanted one, the number of its tally. For any other of that size, a spare tally. For a smaller one,
    /// the columns that lead on from it to a wanted set.
    pub(super) table: Vec<u16>,
}

impl Columns {
    /// `wanted` are subsets of `all`, and of one size. There is at least one.
    pub(super) fn reset(&mut self, all: Set, wanted: impl Iterator<Item = Set>) {
        self.wanted.clear();
        self.wanted.extend(wanted);
        let (size, spare) = (self.wanted[0].count_ones(), self.wanted.len() as u16);
        self.table.clear();
        self.table.extend((0..=all).map(|set| if set.count_ones() == size { spare } else { 0 }));
        self.levels.resize_with(size as usize, Vec::new);
        self.levels.iter_mut().for_each(Vec::clear);
        for (number, &set) in self.wanted.iter().enumerate() {
            self.table[usize::from(set)] = number as u16;
        }
        for set in (0..=all).rev().filter(|set| set.count_ones() <= size) {
            let entry = self.table[usize::from(set)];
            match self.levels.get_mut(set.count_ones() as usize) {
                Some(level) if entry != 0 => level.push(set),
                None if entry != spare => {}
                _ => continue,
            }
            members(set).for_each(|column| self.table[usize::from(set ^ 1 << column)] |= 1 << column);
        }
        self.levels.iter_mut().for_each(|level| level.reverse());
    }

    /// The number of queens in a wanted set.
    pub(super) fn queens(&self) -> usize {
        self.levels.len()
    }

    /// The number of tallies, with the spare one, in whole runs.
    pub(super) fn width(&self) -> usize {
        (self.wanted.len() + 1).next_multiple_of(RUN)
    }
}
