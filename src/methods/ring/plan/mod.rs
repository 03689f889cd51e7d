//! Numbering the tasks. A task is one set b, with some of the sets p and q and all the sets d that symmetry leaves
//! beside it, and every cut that counts. It is made from its number alone. This numbering is part of the checkpoint
//! format.
//!
//! Turning or mirroring either ring changes no sum over its cuts, so p and b are one set of each class. Transposing, and
//! turning both rings by one line, can bring any of the four sets to b's place. So the classes are put in an order, and
//! only those patterns count in which no set has a later place than b.

mod classes;

use classes::Classes;

use super::lines::{Ring, Set};

/// The most sets p, and the most sets q, in a task whose sets have so many `members`. More fill the lanes better, and
/// make longer tasks: one of n=30 should end within a few minutes. From n=28 the sets q are whole families.
fn most_sets(size: usize, members: usize) -> [usize; 2] {
    match (size, members) {
        (..=26, _) => [40, 64],
        (28, ..=7) => [40, 36],
        (28, 8) => [24, 56],
        (28, _) => [12, 42],
        (_, ..=8) => [12, 36],
        (_, 9) => [12, 28],
        _ => [4, 21],
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(super) ring: Ring,
    /// For each number of members that heavy's sets can have, from the greatest.
    classes: Vec<Classes>,
    /// For each set b: the number of its first task, and its place among which of those classes.
    firsts: Vec<(u64, usize, usize)>,
    len: u64,
}

/// The patterns with one set b, and any of some sets p, q and d. None of those lists is empty.
#[derive(Clone)]
pub(super) struct Task<'a> {
    pub(super) number: u64,
    pub(super) ring: Ring,
    classes: &'a Classes,
    pub(super) b: Set,
    /// These two lists are in the order of their families.
    pub(super) p: Vec<Set>,
    pub(super) q: Vec<Set>,
    pub(super) d: Vec<Set>,
}

impl Plan {
    pub(crate) fn new(size: usize) -> Self {
        let ring = Ring::new(size);
        // Heavy has at least half the queens. One colour never has room for them all, unless there are none.
        let members = ring.half().div_ceil(2)..ring.half().max(1);
        let classes = Vec::from_iter(members.rev().map(|members| Classes::new(ring, members)));
        let mut firsts = Vec::new();
        let mut len = 0;
        for (which, classes) in classes.iter().enumerate() {
            for place in 0..classes.b.len() {
                let [p, q] = parts(ring, classes, place);
                firsts.push((len, which, place));
                len += (p.len() * q.len()) as u64;
            }
        }
        Self { ring, classes, firsts, len }
    }

    pub(crate) fn size(&self) -> usize {
        self.ring.size()
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn task(&self, number: u64) -> Task<'_> {
        let (first, which, place) = self.firsts[self.firsts.partition_point(|&(first, ..)| first <= number) - 1];
        let classes = &self.classes[which];
        let [p, q] = parts(self.ring, classes, place);
        let part = (number - first) as usize;
        let mut d = q.concat();
        d.sort_unstable();
        let b = classes.b[place];
        Task { number, ring: self.ring, classes, b, p: p[part / q.len()].clone(), q: q[part % q.len()].clone(), d }
    }
}

/// The parts that the sets p of a `place` are divided into, and those of the sets q.
fn parts(ring: Ring, classes: &Classes, place: usize) -> [Vec<Vec<Set>>; 2] {
    let [p, q] = most_sets(ring.size(), classes.b[place].count_ones() as usize);
    [packed(&classes.families_of_p(place), p), packed(&classes.families_of_q(place), q)]
}

/// `families` in parts of at `most` so many sets. A family that is too long is first cut evenly.
fn packed(families: &[Vec<Set>], most: usize) -> Vec<Vec<Set>> {
    let mut parts: Vec<Vec<Set>> = Vec::new();
    for sets in families.iter().flat_map(|family| evenly(family, family.len().div_ceil(most))) {
        match parts.last_mut().filter(|part| part.len() + sets.len() <= most) {
            Some(part) => part.extend(sets),
            None => parts.push(sets.to_vec()),
        }
    }
    parts
}

/// `sets` in so many `parts`, of about one length.
pub(super) fn evenly(sets: &[Set], parts: usize) -> impl Iterator<Item = &[Set]> {
    (0..parts).map(move |part| &sets[sets.len() * part / parts..sets.len() * (part + 1) / parts])
}

/// A cell stands for the product of three weights.
impl Task<'_> {
    /// Whether `set` has b's place in the order.
    fn ties(&self, set: Set) -> bool {
        self.classes.place(set) == self.classes.place(self.b)
    }

    pub(super) fn weight_of_rows(&self, p: Set, q: Set) -> u16 {
        if self.ties(p) || self.ties(q) { 1 } else { 2 }
    }

    pub(super) fn weight_of_columns(&self, d: Set) -> u16 {
        if self.ties(d) { 1 } else { 2 }
    }

    /// A pattern also stands for the one with the colours swapped, unless the plan has that too.
    pub(super) fn weight_of_sides(&self) -> u16 {
        if self.ring.least(self.b ^ self.ring.all()) == self.b { 1 } else { 2 }
    }
}
