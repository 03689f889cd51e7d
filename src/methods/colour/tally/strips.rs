//! Strips: the tallies of one set of rows, with a count for each set of columns.
//!
//! A sweep counts with a lane for each set of rows, and the two colours have different sets in their lanes. So its
//! tallies are transposed before they are multiplied.

use super::tails::Lanes;
use crate::simd::slices::{LANES, RUN, Slices, Tally};

/// Moves the tallies of `groups` to `strips`, and leaves zeros. `strips` has one twin's strips, lane after lane, and
/// then the other's. If it has room for only one, that gets the sum of both. Returns the greatest count.
#[inline(always)]
pub(crate) fn unload<L: Slices>(slices: L, groups: &[Lanes<L>], tallies: &mut [Tally], strips: &mut [u16]) -> u16 {
    let (width, mut greatest) = (tallies.len() / groups.len(), [0; RUN]);
    let (runs, strips) = (width / RUN, strips.as_chunks_mut::<RUN>().0);
    let (mut first, per_twin) = (0, runs * groups.iter().map(|lanes| lanes.group.sets.len()).sum::<usize>());
    let (strips, others) = strips.split_at_mut(per_twin);
    for (Lanes { group, .. }, tallies) in groups.iter().zip(tallies.chunks_exact_mut(width)) {
        for (run, tallies) in tallies.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let counts = slices.transpose(tallies);
            // The bound changes nothing, and spares the checks of `place`.
            for lane in 0..group.sets.len().min(LANES) {
                let (at, [mut one, other]) = (first + lane * runs + run, [0, 1].map(|it| counts[L::place(it, lane)]));
                match others.get_mut(at) {
                    Some(strip) => *strip = other,
                    None => one = std::array::from_fn(|set| one[set].saturating_add(other[set])),
                }
                strips[at] = one;
                greatest = std::array::from_fn(|set| greatest[set].max(one[set]).max(other[set]));
            }
            *tallies = Default::default();
        }
        first += group.sets.len() * runs;
    }
    greatest.into_iter().max().unwrap_or(0)
}
