//! Groups: up to 16 sets of rows that differ only in their last two or three rows, and so share all their lists.
//!
//! The rows that they have in common are the group's *stem*. A group costs the same however many of its lanes are in
//! use, so the sets should be covered with few groups and few stems. A search finds few `stems`, the sets are
//! matched to lanes, and the stems are put in a `tree`. That fills about four lanes in five. No subtotal depends on it.

use super::stems::Search;
use super::tree;
use crate::methods::colour::lines::{Lines, Set};
use crate::simd::slices::LANES;

/// What the lists of a stem cost, with two last rows and with three, where the tails of a group cost 10.
const STEM_COST: [usize; 2] = [12, 4];

/// This many tries take about a tenth of a second, and cannot be cancelled.
const MOST_TRIES: usize = 15_000;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// The shared rows, in the order in which they get their queens.
    pub(crate) stem: Vec<u8>,
    /// The set of rows of each lane.
    pub(crate) sets: Vec<Set>,
}

impl Group {
    /// The rows of each lane that are not in the stem.
    pub(crate) fn tails(&self) -> impl Iterator<Item = Set> {
        let stem: Set = self.stem.iter().map(|row| 1 << row).sum();
        self.sets.iter().map(move |set| set ^ stem)
    }
}

/// Divides `sets`, which are of one size, into groups with `tail` last rows, and makes `tries` at improving them.
/// No set has fewer rows than that. Neighbouring groups start their stems alike.
pub(crate) fn cover(rows: &Lines, sets: &[Set], tail: usize, tries: usize) -> Vec<Group> {
    if tail < 2 {
        return sets.chunks(LANES).map(|sets| Group { stem: Vec::new(), sets: sets.to_vec() }).collect();
    }
    let mut search = Search::new(sets, rows.all(), tail);
    let priced = |stems: &[Set]| {
        let drafts = drafts(sets, stems);
        (10 * drafts.len() + STEM_COST[tail - 2] * stems.len(), drafts)
    };
    let first = priced(&search.stems);
    // A few stems leave little to try, and one leaves nothing.
    let tries = tries.min(MOST_TRIES).min(30 * search.stems.len().saturating_sub(1).pow(2));
    let others = (0..tries).filter_map(|_| search.step().map(priced));
    let (_, best) = others.fold(first, |best, other| if other.0 < best.0 { other } else { best });
    let stems = Vec::from_iter(best.iter().map(|draft| draft.stem));
    let group = |(draft, stem): (&Draft, Vec<u8>)| Group { stem, sets: draft.sets[..draft.len].to_vec() };
    let mut groups = Vec::from_iter(best.iter().zip(tree::paths(rows, &stems)).map(group));
    groups.sort_by(|one, other| one.stem.cmp(&other.stem));
    groups
}

/// A group while it may still change.
#[derive(Clone, Copy)]
struct Draft {
    stem: Set,
    sets: [Set; LANES],
    len: usize,
}

/// A group for each of `stems`, and as few more as will hold all `sets`.
fn drafts(sets: &[Set], stems: &[Set]) -> Vec<Draft> {
    let empty = |&stem: &Set| Draft { stem, sets: [0; LANES], len: 0 };
    let (mut drafts, mut loose) = (Vec::from_iter(stems.iter().map(empty)), sets.to_vec());
    loop {
        let mut is_dead_end = vec![false; drafts.len()];
        loose.retain(|&set| {
            let is_seated = seat(&mut drafts, set, &mut is_dead_end);
            if is_seated {
                is_dead_end.fill(false);
            }
            !is_seated
        });
        let reach = |&&stem: &&Set| loose.iter().filter(|&set| set & stem == stem).count();
        match stems.iter().max_by_key(reach).filter(|_| !loose.is_empty()) {
            Some(stem) => drafts.push(empty(stem)),
            None => return drafts.into_iter().filter(|draft| draft.len > 0).collect(),
        }
    }
}

impl Draft {
    fn push(&mut self, set: Set) {
        self.sets[self.len] = set;
        self.len += 1;
    }
}

/// Finds `set` a lane, if need be by moving other sets from group to group (an augmenting path).
fn seat(drafts: &mut [Draft], set: Set, is_tried: &mut [bool]) -> bool {
    let suits = |draft: &Draft| set & draft.stem == draft.stem;
    if let Some(draft) = drafts.iter_mut().find(|draft| draft.len < LANES && suits(draft)) {
        draft.push(set);
        return true;
    }
    for full in 0..drafts.len() {
        if suits(&drafts[full])
            && !std::mem::replace(&mut is_tried[full], true)
            && let Some(lane) = (0..LANES).find(|&lane| seat(drafts, drafts[full].sets[lane], is_tried))
        {
            drafts[full].sets[lane] = set;
            return true;
        }
    }
    false
}
