//! Keeping a search within its memory. Tight limits make it slower, and never change a count.

use super::groups::{Group, knob};
use crate::simd::slices::{LANES, Tally};

/// What a worker needs besides its lists and blocks: its tables by set of columns at n=32, and its stack.
const FIXED_BYTES: usize = 6 << 20;

/// Half of the rest holds the least block at n=32.
pub(super) const LEAST_BYTES: usize = FIXED_BYTES + (24 << 20);

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// Heads in one level of lists.
    pub(super) heads: usize,
    /// Bytes of tallies and strips. A block of one group by one is counted whatever it takes.
    pub(super) block_bytes: usize,
    /// A tally that reaches this may have lost count.
    pub(super) tally: u16,
}

impl Limits {
    pub(super) fn within(bytes: usize) -> Self {
        let spare = bytes - FIXED_BYTES;
        Self {
            heads: (spare / 2 / (LANES * 8)).min(knob("HEADS", 900.0) as usize * 1000),
            block_bytes: (spare / 2).min(knob("BLOCK", 24.0) as usize * (1 << 20)),
            tally: u16::MAX,
        }
    }
}

impl Limits {
    /// The most sets of rows on each side of a block whose strips have `width` counts.
    pub(super) fn block_side(self, width: usize) -> usize {
        let bytes = |side: usize| width * (size_of::<u16>() * side * (side + 3) + size_of::<Tally>() * side / SPARSEST);
        (LANES..).step_by(4).find(|&side| bytes(side + 4) > self.block_bytes).unwrap_or(LANES)
    }
}

/// A group counts as at least this many sets in a block, which bounds the tallies.
const SPARSEST: usize = 4;

/// Runs of `groups` that have at most `side` sets, and are about equal.
pub(super) fn blocks(mut groups: &[Group], side: usize) -> impl Iterator<Item = &[Group]> {
    let size = |group: &Group| group.sets.len().max(SPARSEST);
    std::iter::from_fn(move || {
        let (left, mut taken) = (groups.iter().map(size).sum::<usize>(), 0);
        let aim = left.div_ceil(left.div_ceil(side).max(1));
        let fits = |group: &&Group| {
            let is_short = taken < aim;
            taken += size(group);
            is_short && taken <= side
        };
        let len = groups.iter().take_while(fits).count();
        groups.split_off(..len).filter(|block| !block.is_empty())
    })
}
