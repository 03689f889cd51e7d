//! Groups: up to 16 sets of rows that differ only in two rows each, and so share all their lists.
//!
//! The rows that they have in common are the group's *stem*. A group costs the same however many of its lanes are in
//! use, so the sets are covered with as few stems as a greedy choice finds. No subtotal depends on that choice.

use std::cmp::Reverse;

use super::lines::{Lines, Set, members};
use crate::simd::slices::LANES;

#[derive(Clone, Debug)]
pub(super) struct Group {
    /// The shared rows, in the order in which they get their queens.
    pub(super) stem: Vec<u8>,
    /// The set of rows of each lane.
    pub(super) sets: Vec<Set>,
}

impl Group {
    /// The rows of each lane that are not in the stem.
    pub(super) fn tails(&self) -> impl Iterator<Item = Set> {
        let stem: Set = self.stem.iter().map(|row| 1 << row).sum();
        self.sets.iter().map(move |set| set ^ stem)
    }
}

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn pairs(set: Set) -> impl Iterator<Item = Set> {
    members(set).flat_map(move |high| members(set & ((1 << high) - 1)).map(move |low| 1 << high | 1 << low))
}

/// Divides `sets`, which are of one size, into groups. Neighbouring groups start their stems alike.
pub(super) fn cover(rows: &Lines, sets: &[Set]) -> Vec<Group> {
    if sets.first().is_none_or(|set| set.count_ones() < 2) {
        return sets.chunks(LANES).map(|sets| Group { stem: Vec::new(), sets: sets.to_vec() }).collect();
    }
    let mut is_left = vec![false; usize::from(rows.all()) + 1];
    let mut reach = vec![0u8; is_left.len()];
    for &set in sets {
        is_left[usize::from(set)] = true;
        pairs(set).for_each(|tail| reach[usize::from(set ^ tail)] += 1);
    }
    let stems: Vec<Set> = (0..=rows.all()).filter(|&stem| reach[usize::from(stem)] > 0).collect();

    let mut groups = Vec::new();
    loop {
        let worth = |&stem: &Set| usize::from(reach[usize::from(stem)]).min(LANES);
        let Some(stem) = stems.iter().copied().max_by_key(worth).filter(|best| worth(best) > 0) else { break };
        let mut sets: Vec<Set> =
            pairs(rows.all() ^ stem).map(|tail| stem | tail).filter(|&set| is_left[usize::from(set)]).collect();
        // Of too many, take those that other stems would serve worst.
        sets.sort_by_cached_key(|&set| pairs(set).map(|tail| u32::from(reach[usize::from(set ^ tail)])).sum::<u32>());
        sets.truncate(LANES);
        for &set in &sets {
            is_left[usize::from(set)] = false;
            pairs(set).for_each(|tail| reach[usize::from(set ^ tail)] -= 1);
        }
        groups.push((stem, Group { stem: Vec::new(), sets }));
    }
    order(&mut groups);
    groups.into_iter().map(|(_, group)| group).collect()
}

/// Moves the rows that each group has left to its stem, always taking the row that most groups share, and of those the
/// most central.
fn order(mut groups: &mut [(Set, Group)]) {
    while groups.first().is_some_and(|&(left, _)| left != 0) {
        let sharing = |row: usize| groups.iter().filter(|(left, _)| left >> row & 1 == 1).count();
        let (count, row) = (0..LANES).map(|row| (sharing(row), row)).max().unwrap_or_default();
        groups.sort_by_key(|(left, _)| Reverse(left >> row & 1));
        let (with_row, others) = groups.split_at_mut(count);
        for (left, group) in with_row.iter_mut() {
            *left ^= 1 << row;
            group.stem.push(row as u8);
        }
        order(with_row);
        groups = others;
    }
}
