//! Dividing the sets of rows among tasks, so that those of one task share few stems. This is part of the checkpoint
//! format.
//!
//! A *stem* of a set is the set less two of its rows. Sets that have one stem are counted together, at little more than
//! the cost of one. So the sets are first gathered into *families* with a stem each, and tasks take whole families.

use std::cmp::Reverse;

use crate::methods::colour::lines::{Lines, Set, stems};

/// Part `part` of `parts` of `sets`, in rising order. The sets are of one size, and at least as many as the parts. They
/// have their stems once the lines `flipped` are added or taken out.
pub(crate) fn part(lines: &Lines, (sets, flipped): (&[Set], Set), [part, parts]: [usize; 2]) -> Vec<Set> {
    if parts == 1 {
        return sets.to_vec();
    }
    let order = by_family(lines, sets.iter().map(|set| set ^ flipped).collect());
    let even_cut = |part: usize| (sets.len() * part / parts).min(sets.len());
    let cut = |part: usize| {
        let starts_family = |&at: &usize| at == 0 || order[at - 1].0 != order[at].0;
        (even_cut(part)..even_cut(part + 1)).find(starts_family).unwrap_or(even_cut(part))
    };
    let mut mine = Vec::from_iter(order[cut(part)..cut(part + 1)].iter().map(|(_, set)| set ^ flipped));
    mine.sort_unstable();
    mine
}

/// Each set after the stem of its family, in rising order. The stem that most of the sets have takes them all, the
/// least stem if several tie, and so on with the rest.
fn by_family(lines: &Lines, mut sets: Vec<Set>) -> Vec<(Set, Set)> {
    let mut reach = vec![0u8; usize::from(lines.all()) + 1];
    let mut candidates = Vec::new();
    let mut order = Vec::new();
    for stem in sets.iter().flat_map(|&set| stems(set)) {
        candidates.extend((reach[usize::from(stem)] == 0).then_some(stem));
        reach[usize::from(stem)] += 1;
    }
    while !sets.is_empty() {
        // Sets of fewer than two rows have no stem, and are one family.
        let best = candidates.iter().max_by_key(|&&stem| (reach[usize::from(stem)], Reverse(stem))).unwrap_or(&0);
        for set in sets.extract_if(.., |set| *set & best == *best) {
            stems(set).for_each(|stem| reach[usize::from(stem)] -= 1);
            order.push((*best, set));
        }
    }
    order.sort_unstable();
    order
}
