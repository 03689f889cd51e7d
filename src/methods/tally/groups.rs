//! Groups: up to 16 sets of rows that differ only in their last two or three rows, and so share all their lists.
//!
//! The rows that they have in common are the group's *stem*. A group costs the same however many of its lanes are in
//! use, except that a *half group*, of up to 8 sets, costs little more than half. So the sets should be covered with
//! few groups and few stems. A search finds few `stems`, a matching assigns each set to one, and the stems are put in a
//! `tree`. No subtotal depends on any of this.

use super::lines::{Lines, Set};
use super::{stems, tree};
use crate::cancel::Cancel;
use crate::simd::slices::LANES;

/// The most sets in a half group.
pub(crate) const HALF: usize = LANES / 2;

/// What the tails of a group cost, and those of a half group.
const GROUP_COST: usize = 10;
const HALF_COST: usize = 7;

/// This many tries take about a tenth of a second.
const MOST_TRIES: usize = 15_000;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// The shared rows, in the order in which they get their queens.
    pub(crate) stem: Vec<u8>,
    /// The set of rows of each lane.
    pub(crate) sets: Vec<Set>,
}

impl Group {
    /// A half group has each set in two lanes, which share the work on it.
    #[inline(always)]
    pub(crate) fn is_half(&self) -> bool {
        self.sets.len() <= HALF
    }

    /// The rows of each lane that are not in the stem.
    pub(crate) fn tails(&self) -> impl Iterator<Item = Set> {
        let stem: Set = self.stem.iter().map(|row| 1 << row).sum();
        self.sets.iter().map(move |set| set ^ stem)
    }
}

/// Divides `sets`, which are of one size, into groups with `tail` last rows, and makes `tries` at improving them,
/// unless `cancel` cuts those short. No set has fewer rows than that. Neighbouring groups start their stems alike.
pub(crate) fn cover(rows: &Lines, sets: &[Set], tail: usize, tries: usize, cancel: &Cancel) -> Vec<Group> {
    if tail < 2 {
        return sets.chunks(LANES).map(|sets| Group { stem: Vec::new(), sets: sets.to_vec() }).collect();
    }
    let stems = stems::few(sets, rows.all(), tail, tries.min(MOST_TRIES), cancel);
    // Half groups suit stems that have few sets, and whole ones those that have many.
    let [by_groups, by_halves] = [LANES, HALF].map(|step| drafts(sets, &stems, step));
    let cost = |drafts: &Vec<Draft>| -> usize { drafts.iter().map(|draft| tails_cost(draft.sets.len())).sum() };
    let drafts = std::cmp::min_by_key(by_groups, by_halves, cost);

    let stems = Vec::from_iter(drafts.iter().map(|draft| draft.stem));
    let mut groups = Vec::new();
    for (draft, stem) in drafts.iter().zip(tree::paths(rows, &stems)) {
        groups.extend(draft.sets.chunks(LANES).map(|sets| Group { stem: stem.clone(), sets: sets.to_vec() }));
    }
    groups.sort_by(|one, other| one.stem.cmp(&other.stem));
    groups
}

/// What the tails of so many `sets` with one stem cost.
fn tails_cost(sets: usize) -> usize {
    let halves = sets.div_ceil(HALF);
    halves / 2 * GROUP_COST + halves % 2 * HALF_COST
}

/// The sets of one stem, while they may still change.
struct Draft {
    stem: Set,
    sets: Vec<Set>,
    /// The most sets that it may take, in whole half groups.
    room: usize,
}

/// Assigns each of `sets` to one of `stems`. Each stem starts with room for a `step` of sets, and gets more only where
/// it must.
fn drafts(sets: &[Set], stems: &[Set], step: usize) -> Vec<Draft> {
    let mut drafts = Vec::from_iter(stems.iter().map(|&stem| Draft { stem, sets: Vec::new(), room: step }));
    let mut loose = sets.to_vec();
    loop {
        let mut is_tried = vec![false; drafts.len()];
        loose.retain(|&set| {
            let is_assigned = assign(&mut drafts, set, &mut is_tried);
            if is_assigned {
                is_tried.fill(false);
            }
            !is_assigned
        });
        if loose.is_empty() {
            drafts.retain(|draft| !draft.sets.is_empty());
            return drafts;
        }
        // The most sets for the cost.
        let worth = |draft: &&mut Draft| {
            let reach = loose.iter().filter(|&set| set & draft.stem == draft.stem).count();
            let cost = tails_cost(draft.room + step) - tails_cost(draft.room);
            (GROUP_COST * reach.min(step) / cost, reach)
        };
        drafts.iter_mut().max_by_key(worth).expect("each set has a stem").room += step;
    }
}

/// Finds room for `set`, if need be by moving other sets from stem to stem (an augmenting path). Each draft is
/// tried once.
fn assign(drafts: &mut [Draft], set: Set, is_tried: &mut [bool]) -> bool {
    let suits = |draft: &Draft| set & draft.stem == draft.stem;
    if let Some(draft) = drafts.iter_mut().find(|draft| suits(draft) && draft.sets.len() < draft.room) {
        draft.sets.push(set);
        return true;
    }
    for full in 0..drafts.len() {
        if suits(&drafts[full])
            && !std::mem::replace(&mut is_tried[full], true)
            && let Some(place) = (0..drafts[full].room).find(|&at| assign(drafts, drafts[full].sets[at], is_tried))
        {
            drafts[full].sets[place] = set;
            return true;
        }
    }
    false
}
