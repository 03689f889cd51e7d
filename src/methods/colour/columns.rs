//! The sets of columns that a sweep wants tallies for, and the smaller sets on the way to them.

use super::lines::{Lines, Set, members};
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
    steps: Vec<Step>,
    starts: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) number: u16,
    pub(super) column: u8,
    pub(super) apart: u8,
}

impl Columns {
    /// `wanted` are subsets of `all`, and of one size. There is at least one.
    pub(super) fn reset(&mut self, lines: &Lines, wanted: impl Iterator<Item = Set>) {
        let all = lines.all();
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

        self.steps.clear();
        self.starts.clear();
        self.starts.push(0);
        let Some(level) = self.queens().checked_sub(2) else { return };
        for &set in &self.levels[level] {
            let mut before = 0;
            for column in members(self.table[usize::from(set)]) {
                let others = before & self.table[usize::from(set | 1 << column)];
                self.steps.push(Step { number: others.count_ones() as u16, column: column as u8, apart: 0 });
                self.steps.extend(members(others).map(|other| Step {
                    number: self.table[usize::from(set | 1 << column | 1 << other)],
                    column: other as u8,
                    apart: (lines.position(column).abs_diff(lines.position(other)) / 2) as u8,
                }));
                before |= 1 << column;
            }
            self.table[usize::from(set)] = self.starts.len() as u16;
            self.starts.push(self.steps.len() as u32);
        }
    }

    #[inline(always)]
    pub(super) fn steps(&self, set: Set) -> &[Step] {
        let number = usize::from(self.table[usize::from(set)]);
        &self.steps[self.starts[number - 1] as usize..self.starts[number] as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        let sets =
            self.wanted.capacity() + self.levels.iter().map(Vec::capacity).sum::<usize>() + self.table.capacity();
        sets * size_of::<Set>() + (self.steps.capacity() + self.starts.capacity()) * size_of::<u32>()
    }

    /// The number of queens in a wanted set.
    pub(super) fn queens(&self) -> usize {
        self.levels.len()
    }

    /// The number of tallies, with the spare one, in whole runs.
    pub(super) fn width(&self) -> usize {
        self.wanted.len().next_multiple_of(RUN)
    }
}
