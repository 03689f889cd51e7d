//! Products: multiplying the tallies of one colour by those of the other.
//!
//! The lanes of the two colours run over different sets of rows. So each sweep's tallies are turned into a *strip* for
//! each lane, with a count for each set of columns, and the cells of two sets of rows are a dot product of two strips.

use std::ops::Range;

use super::groups::Group;
use crate::simd::slices::{RUN, Slices, Tally};

/// Moves the tallies of `groups` to `strips`, and leaves zeros. `strips` has one twin's strips, lane after lane, and
/// then the other's. Returns the greatest count.
#[inline(always)]
pub(super) fn unload<L: Slices>(slices: L, groups: &[Group], tallies: &mut [Tally], strips: &mut [u16]) -> u16 {
    let (width, mut greatest) = (tallies.len() / groups.len(), Tally::default());
    let (runs, strips) = (width / RUN, strips.as_chunks_mut::<RUN>().0);
    let (mut first, per_twin) = (0, strips.len() / 2);
    for (group, tallies) in groups.iter().zip(tallies.chunks_exact_mut(width)) {
        for (run, tallies) in tallies.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let counts = slices.transpose(tallies);
            for lane in 0..group.sets.len().min(16) {
                let at = first + lane * runs + run;
                (strips[at], strips[per_twin + at]) = (counts[L::place(0, lane)], counts[L::place(1, lane)]);
            }
            for tally in tallies {
                greatest.0.iter_mut().zip(tally.0).for_each(|(greatest, count)| *greatest = count.max(*greatest));
                *tally = Tally::default();
            }
        }
        first += group.sets.len() * runs;
    }
    greatest.0.into_iter().max().unwrap_or(0)
}

/// The sum of the products of two strips, where each range of them counts as often as `weights` say. A strip has under
/// 2^14 counts of 16 bits, so that fits.
#[inline(always)]
pub(super) fn dot(one: &[u16], other: &[u16], weights: &[(Range<usize>, u8)]) -> u64 {
    let mut total = 0;
    for (range, weight) in weights {
        let mut sum = 0;
        for (&one, &other) in one[range.clone()].iter().zip(&other[range.clone()]) {
            sum += u64::from(u32::from(one) * u32::from(other));
        }
        total += sum * u64::from(*weight);
    }
    total
}
