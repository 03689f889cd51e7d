//! Dividing the sets a, or the sets c, among the tasks of one set b. This is part of the checkpoint format.

use crate::methods::tally::families::gather;
use crate::methods::tally::lines::{Lines, Set, stems};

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

/// Each set after the stem of its family, in rising order.
fn by_family(lines: &Lines, sets: Vec<Set>) -> Vec<(Set, Set)> {
    let families = gather(lines.all(), sets, stems, |set, stem| set & stem == stem, |_, _| 1);
    let mut order = Vec::from_iter(families.iter().flat_map(|(stem, sets)| sets.iter().map(|&set| (*stem, set))));
    order.sort_unstable();
    order
}
