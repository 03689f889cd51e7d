//! Dividing the sets of rows among tasks, so that those of one task share few stems. This is part of the checkpoint
//! format.
//!
//! A *stem* of a set is the set less two of its rows. Sets that have one stem are counted together, at little more than
//! the cost of one. So the sets are first gathered into *families* with a stem each, and tasks take whole families.

use std::cmp::Reverse;

use super::lines::Set;

/// Gathers `items`, each of which offers some different `stems`, into families. The stem whose offers have the most
/// `worth` takes all the items that offer it, the least stem if several tie, and so on with the rest. Items that offer
/// no stem are one family, of the empty stem. Gives each stem with its items, in the order in which they were taken.
///
/// The stems are subsets of `all`.
pub(crate) fn gather<T: Copy, S: Iterator<Item = Set>>(
    all: Set,
    mut items: Vec<T>,
    stems: impl Fn(T) -> S,
    offers: impl Fn(T, Set) -> bool,
    worth: impl Fn(T, Set) -> u32,
) -> Vec<(Set, Vec<T>)> {
    let mut reach = vec![0; usize::from(all) + 1];
    let mut candidates = Vec::new();
    for &item in &items {
        for stem in stems(item) {
            candidates.extend((reach[usize::from(stem)] == 0).then_some(stem));
            reach[usize::from(stem)] += worth(item, stem);
        }
    }
    let mut families = Vec::new();
    while !items.is_empty() {
        let best = candidates.iter().copied().max_by_key(|&stem| (reach[usize::from(stem)], Reverse(stem)));
        let family = Vec::from_iter(items.extract_if(.., |item| best.is_none_or(|stem| offers(*item, stem))));
        for &item in &family {
            stems(item).for_each(|stem| reach[usize::from(stem)] -= worth(item, stem));
        }
        families.push((best.unwrap_or(0), family));
    }
    families
}
