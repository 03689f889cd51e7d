//! The classes of the sets of one size: their order, and the families of the sets p and q. This is part of the
//! checkpoint format.
//!
//! A sweep is fast when many of its sets have one stem. The images of a stem are in the same classes as the stem itself,
//! so stems are chosen a class at a time, those with the largest families first. The classes of sets then come in the
//! order of their stems. An early class stands beside nearly every set b, and a late one, with small families, beside
//! few.

use std::collections::BTreeMap;

use crate::methods::ring::lines::{Ring, Set};
use crate::methods::tally::families::gather;
use crate::methods::tally::lines::stems;

#[derive(Debug)]
struct Class {
    /// In rising order.
    sets: Vec<Set>,
    /// The least set of each class of stems that the complements of its sets have.
    light_stems: Vec<Set>,
}

#[derive(Debug)]
pub(super) struct Classes {
    ring: Ring,
    /// In the order of their least sets.
    classes: Vec<Class>,
    /// The set b of each *place* in the order. A place has one class, or a class and that of its complements.
    pub(super) b: Vec<Set>,
    /// By set.
    places: Vec<u16>,
    /// All the sets.
    families: Vec<Vec<Set>>,
}

impl Classes {
    /// Those of the sets with so many `members`.
    pub(super) fn new(ring: Ring, members: usize) -> Self {
        let is_least = |&set: &Set| set.count_ones() as usize == members && ring.images(set).all(|image| image >= set);
        let class = |set: Set| Class { sets: ring.class(set), light_stems: stem_classes(ring, set ^ ring.all()) };
        let classes = Vec::from_iter((0..=ring.all()).filter(is_least).map(class));

        let offers = Vec::from_iter(classes.iter().map(|class| stem_classes(ring, class.sets[0])));
        let rounds = gather(
            ring.all(),
            Vec::from_iter(classes.iter().zip(&offers)),
            |(_, offers)| offers.iter().copied(),
            |(_, offers), stem| offers.contains(&stem),
            // The sets for each stem of the class, times the size of the ring.
            |(class, _), stem| (class.sets.len() * ring.symmetries(stem)) as u32,
        );
        let mut families = Vec::new();
        let mut round_of = BTreeMap::new();
        for (round, (stem, taken)) in rounds.iter().enumerate() {
            round_of.extend(taken.iter().map(|(class, _)| (class.sets[0], round)));
            let mut sets = Vec::from_iter(taken.iter().flat_map(|(class, _)| &class.sets).copied());
            sets.sort_unstable();
            for stem in ring.class(*stem) {
                families.push(sets.extract_if(.., |set| *set & stem == stem).collect());
            }
        }

        // The least set of the other class in the same place, if there is one, and otherwise of the same.
        let is_balanced = 2 * members == ring.half();
        let partner = |set: Set| if is_balanced { ring.least(set ^ ring.all()) } else { set };
        let mut b = Vec::from_iter(round_of.keys().copied().filter(|&set| set <= partner(set)));
        // Where both colours have as many queens, a class that is its own partner saves nothing by swapping them. So it
        // comes early, where little is counted.
        b.sort_by_key(|&b| (partner(b) != b, round_of[&b].max(round_of[&partner(b)])));
        let mut places = vec![u16::MAX; usize::from(ring.all()) + 1];
        for (place, &b) in b.iter().enumerate() {
            ring.images(b).chain(ring.images(partner(b))).for_each(|set| places[usize::from(set)] = place as u16);
        }
        Self { ring, classes, b, places, families }
    }

    pub(super) fn place(&self, set: Set) -> usize {
        self.places[usize::from(set)].into()
    }

    /// The families of all the sets up to `place`. Some may be empty.
    pub(super) fn families_of_q(&self, place: usize) -> Vec<Vec<Set>> {
        let up_to_place = |family: &Vec<Set>| family.iter().copied().filter(|&set| self.place(set) <= place).collect();
        self.families.iter().map(up_to_place).collect()
    }

    /// One set of each class up to `place`, in families. Light has its last queens on the rows that p leaves, so it is
    /// the complements that have one stem.
    pub(super) fn families_of_p(&self, place: usize) -> Vec<Vec<Set>> {
        let classes = self.classes.iter().filter(|class| self.place(class.sets[0]) <= place).collect();
        let rounds = gather(
            self.ring.all(),
            classes,
            |class| class.light_stems.iter().copied(),
            |class, stem| class.light_stems.contains(&stem),
            |_, _| 1,
        );
        let least_without = |class: &Class, stem: Set| class.sets.iter().copied().find(|set| set & stem == 0);
        rounds
            .iter()
            .map(|(stem, taken)| taken.iter().flat_map(|class| least_without(class, *stem)).collect())
            .collect()
    }
}

/// The least set of the class of each stem of `set`, once.
fn stem_classes(ring: Ring, set: Set) -> Vec<Set> {
    let mut classes = Vec::from_iter(stems(set).map(|stem| ring.least(stem)));
    classes.sort_unstable();
    classes.dedup();
    classes
}
