//! Groups: up to 16 sets of rows that differ only in their last two or three rows, and so share all their lists.
//!
//! The rows that they have in common are the group's *stem*. A group costs the same however many of its lanes are in
//! use, so the sets should be covered with few groups and few stems. A greedy choice fills about three lanes in four.
//! It is improved by breaking up a few groups at a time, and covering their sets again. No subtotal depends on this.

use super::tree;
use crate::methods::colour::lines::{Lines, Set, members, stems};
use crate::random::Random;
use crate::simd::slices::LANES;

/// What the lists of a stem cost, with two last rows and with three, where the tails of a group cost 10.
const STEM_COST: [usize; 2] = [12, 4];

/// This many tries take about a tenth of a second, and cannot be cancelled.
const MOST_TRIES: usize = 3000;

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
    let mut coverer = Coverer { tail, reach: vec![0; usize::from(rows.all()) + 1], random: Random(0) };
    let mut best = Vec::new();
    coverer.add_greedily(&mut best, sets.to_vec());
    for _ in 0..tries.min(4 * best.len().pow(2)).min(MOST_TRIES) {
        let other = coverer.vary(best.clone());
        if coverer.cost(&other) <= coverer.cost(&best) {
            best = other;
        }
    }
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

struct Coverer {
    tail: usize,
    /// By stem: the number of sets that have it and wait for a group.
    reach: Vec<u16>,
    random: Random,
}

impl Coverer {
    fn cost(&self, drafts: &[Draft]) -> usize {
        let mut stems: Vec<Set> = drafts.iter().map(|draft| draft.stem).collect();
        stems.sort_unstable();
        stems.dedup();
        10 * drafts.len() + STEM_COST[self.tail - 2] * stems.len()
    }

    /// Visits each stem that `set` could have, with its reach.
    #[inline(always)]
    fn for_stems(&mut self, set: Set, mut visit: impl FnMut(Set, &mut u16)) {
        let mut visit = |stem: Set| visit(stem, &mut self.reach[usize::from(stem)]);
        if self.tail == 2 {
            return stems(set).for_each(visit);
        }
        for high in members(set) {
            let below = set & ((1 << high) - 1);
            stems(below).for_each(|stem| visit(set ^ 1 << high ^ below ^ stem));
        }
    }

    /// Covers `sets` with new groups, always for the stem that reaches the most.
    fn add_greedily(&mut self, drafts: &mut Vec<Draft>, mut sets: Vec<Set>) {
        let mut stems = Vec::new();
        for &set in &sets {
            self.for_stems(set, |stem, reach| {
                stems.extend((*reach == 0).then_some(stem));
                *reach += 1;
            });
        }
        // Of too many sets, a stem takes those that other stems would serve worst.
        sets.sort_by_cached_key(|&set| {
            let mut served = 0;
            self.for_stems(set, |_, reach| served += u32::from(*reach));
            served
        });
        while !sets.is_empty() {
            let salt = self.random.word() as Set | 1;
            let worth = |&stem: &Set| (self.reach[usize::from(stem)], stem.wrapping_mul(salt));
            let stem = stems.iter().copied().max_by_key(worth).unwrap_or_default();
            // A stem that reaches many sets takes whole groups of them, and leaves the rest to compete again.
            let reach = usize::from(self.reach[usize::from(stem)]);
            let len = if reach > LANES { reach / LANES * LANES } else { reach };
            for (index, set) in sets.extract_if(.., |set| *set & stem == stem).take(len).enumerate() {
                self.for_stems(set, |_, reach| *reach -= 1);
                drafts.extend((index % LANES == 0).then_some(Draft { stem, sets: [0; LANES], len: 0 }));
                drafts.last_mut().into_iter().for_each(|draft| draft.push(set));
            }
        }
    }

    /// Breaks up a small group and one or two others, and covers their sets again.
    fn vary(&mut self, mut drafts: Vec<Draft>) -> Vec<Draft> {
        drafts.sort_by_key(|draft| draft.len);
        let mut loose = Vec::new();
        for round in 0..drafts.len().min(2 + self.random.below(2)) {
            let draft = drafts.remove(self.random.below(if round == 0 { drafts.len().min(3) } else { drafts.len() }));
            loose.extend(&draft.sets[..draft.len]);
        }
        let mut is_dead_end = vec![false; drafts.len()];
        loose.retain(|&set| {
            let is_seated = seat(&mut drafts, set, &mut is_dead_end);
            if is_seated {
                is_dead_end.fill(false);
            }
            !is_seated
        });
        self.add_greedily(&mut drafts, loose);
        drafts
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
