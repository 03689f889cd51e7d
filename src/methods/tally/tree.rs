//! The order in which the rows of each stem get their queens.
//!
//! Stems that start alike share those levels, so the stems are the leaves of a tree. A level costs as much as its
//! parent has heads, and the deepest cost most. So the tree is built from the leaves: they get few parents, and small
//! ones, and so do those in turn. No subtotal depends on this.

use super::lines::{Lines, Set, members};

/// A queen on an edge row leaves this many percent more heads than one on the centre.
const EDGE: usize = 80;

/// Making a level costs about this many percent of what making a child of it costs.
const PARENT: usize = 70;

/// The rows of each of `stems`, which are of one size, in their order.
pub(crate) fn paths(rows: &Lines, stems: &[Set]) -> Vec<Vec<u8>> {
    if stems.first().is_none_or(|&stem| stem == 0) {
        return vec![Vec::new(); stems.len()];
    }
    let parents = parents(rows, stems);
    let mut paths = paths(rows, &parents);
    for ((path, stem), parent) in paths.iter_mut().zip(stems).zip(parents) {
        path.push((stem ^ parent).ilog2() as u8);
    }
    paths
}

/// How many heads the level of `set` has, beside others of its size.
fn heads(rows: &Lines, set: Set) -> f64 {
    let outwards = |row: usize| 1.0 - (row as f64 + 0.5) / rows.len() as f64;
    members(set).map(|row| 1.0 + EDGE as f64 / 100.0 * outwards(row).powi(2)).product()
}

/// Always takes the parent that saves most, against each of its children having a parent of its own.
fn parents(rows: &Lines, sets: &[Set]) -> Vec<Set> {
    let making = PARENT as f64 / 100.0;
    let mut orphans = sets.to_vec();
    orphans.sort_unstable();
    orphans.dedup();
    // For each set and each parent that would save it something: the parent, the set, and the saving.
    let mut offers: Vec<(Set, Set, f64)> = Vec::new();
    for set in orphans {
        let alone = (1.0 + making) * heads(rows, set & (set - 1));
        offers.extend(members(set).map(|row| set ^ 1 << row).map(|parent| (parent, set, alone - heads(rows, parent))));
    }
    offers.retain(|&(_, _, saving)| saving > 0.0);
    offers.sort_by_key(|&(parent, ..)| parent);
    let mut parents = sets.to_vec();
    let worth = |offers: &[(Set, Set, f64)]| {
        offers.iter().map(|offer| offer.2).sum::<f64>() - making * heads(rows, offers[0].0)
    };
    while let Some(best) =
        offers.chunk_by(|one, other| one.0 == other.0).max_by(|one, other| worth(one).total_cmp(&worth(other)))
    {
        let best = best.to_vec();
        for &(parent, child, _) in &best {
            parents.iter_mut().filter(|set| **set == child).for_each(|set| *set = parent);
            offers.retain(|offer| offer.1 != child);
        }
    }
    parents
}
