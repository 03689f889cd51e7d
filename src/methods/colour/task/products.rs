//! Products: multiplying the tallies of one colour by those of the other.
//!
//! The lanes of the two colours run over different sets of rows. So each sweep's tallies are turned into a *strip* for
//! each lane, with a count for each set of columns, and the cells of two sets of rows are a dot product of two strips.

use std::ops::Range;

use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::Task;
use crate::methods::colour::tally::tails::Lanes;
use crate::simd::slices::{RUN, Slices, Tally};

/// Moves the tallies of `groups` to `strips`, and leaves zeros. `strips` has one twin's strips, lane after lane, and
/// then the other's. Returns the greatest count.
#[inline(always)]
pub(crate) fn unload<L: Slices>(slices: L, groups: &[Lanes<L>], tallies: &mut [Tally], strips: &mut [u16]) -> u16 {
    let (width, mut greatest) = (tallies.len() / groups.len(), Tally::default());
    let (runs, strips) = (width / RUN, strips.as_chunks_mut::<RUN>().0);
    let (mut first, per_twin) = (0, strips.len() / 2);
    for (Lanes { group, .. }, tallies) in groups.iter().zip(tallies.chunks_exact_mut(width)) {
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

/// The ranges of a task's sets d that have one weight, unless a or c ties with b: each d that ties is a range alone.
pub(crate) fn ranges(task: &Task) -> Vec<Range<usize>> {
    let (is_plain, mut end) = (|&d: &Set| !task.plan.symmetries.ties(d, task.b), 0);
    let range = |sets: &[Set]| {
        end += sets.len();
        end - sets.len()..end
    };
    task.d.chunk_by(|one, next| is_plain(one) && is_plain(next)).map(range).collect()
}

/// What the cells of `task` with the sets `a` and `c` stand for, given a strip of each colour and its [`ranges`]. A
/// strip has under 2^14 counts of 16 bits, so that fits.
#[inline(always)]
pub(crate) fn multiply(task: &Task, [a, c]: [Set; 2], strips: [&[u16]; 2], ranges: &[Range<usize>]) -> u64 {
    let (symmetries, mut total) = (&task.plan.symmetries, 0);
    let is_tie = symmetries.ties(a, task.b) || symmetries.ties(c, task.b);
    for range in ranges {
        let (mut start, step) = (range.start, if is_tie { 1 } else { range.len() });
        while start < range.end {
            let mut sum = 0;
            for (&one, &other) in strips[0][start..start + step].iter().zip(&strips[1][start..start + step]) {
                sum += u64::from(u32::from(one) * u32::from(other));
            }
            if sum > 0 {
                total += sum * u64::from(symmetries.weight([a, task.b, c, task.d[start]]));
            }
            start += step;
        }
    }
    total
}
