//! Keeping a search within its memory. Tight limits make it slower, and never change a count.

use std::ops::Range;

use crate::methods::tally::groups::Group;
use crate::methods::tally::sweep::Scratch;
use crate::simd::slices::{LANES, TILE, Tally};

/// As much as the join needs, so that a cap which holds one method holds the other.
pub(crate) const LEAST_BYTES: usize = 8 << 20;

/// Larger blocks gain under 3%.
const MOST_BLOCK_BYTES: usize = 64 << 20;
pub(super) const MOST_SIDE: usize = 1024;

/// A task has about this many blocks at least, for idle workers to take.
const FEWEST_BLOCKS: usize = 8;

/// The pairs of sets of rows in a block, for each of its sets d. Large blocks share more lists, and small ones keep
/// their strips in the cache. That counts for more where strips are short, since their tallies are quickly made.
const PAIRS_PER_SET: usize = 16;

/// Blocks with fewer pairs than this would spend their time on setting up.
const FEWEST_PAIRS: usize = 50 * 50;

/// The sides of a block differ at most by this factor.
const MOST_SKEW: usize = 8;

/// The most that the endings of both colours take for one set d.
const ENDING_BYTES: usize = 1024;

/// A group counts as at least this many sets in a block, which bounds the tallies.
const SPARSEST: usize = 4;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Heads in one level of lists.
    pub(crate) heads: usize,
    /// Bytes of tallies, strips and endings.
    pub(crate) block_bytes: usize,
    /// A tally that reaches this may have lost count.
    pub(crate) tally: u16,
}

impl Limits {
    /// `bytes` is at least [`LEAST_BYTES`].
    pub(crate) fn within(bytes: usize) -> Self {
        let half = (bytes - Scratch::FIXED_BYTES) / 2;
        Self { heads: Scratch::heads_within(half), block_bytes: half.min(MOST_BLOCK_BYTES), tally: u16::MAX }
    }

    /// The most sets d that are counted together: those for which a block of one group by one fits.
    pub(crate) fn most_columns(self) -> usize {
        (self.block_bytes / bytes_per_set([LANES; 2])).max(1)
    }

    /// The most sets of rows on each side of a block with `width` sets d, where the task has `sets`. The second colour
    /// has a `lead` of so many queens. It costs more, so it gets the longer side, whose groups share more lists.
    pub(crate) fn block_sides(self, width: usize, sets: [usize; 2], lead: usize) -> [usize; 2] {
        let skew = MOST_SKEW.min(1 << lead);
        let pairs = (sets[0] * sets[1] / FEWEST_BLOCKS).min(PAIRS_PER_SET * width).max(FEWEST_PAIRS);
        let fits = |&sides: &[usize; 2]| {
            sides[0].min(sets[0]) * sides[1].min(sets[1]) <= pairs
                && width.next_multiple_of(TILE) * bytes_per_set(sides) <= self.block_bytes
        };
        (LANES..=MOST_SIDE).rev().map(|long| [LANES.max(long / skew), long]).find(fits).unwrap_or([LANES; 2])
    }
}

/// What a block with so many sets of rows on its sides takes for one set d.
fn bytes_per_set([short, long]: [usize; 2]) -> usize {
    size_of::<u16>() * long * (short + 3) + size_of::<Tally>() * long / SPARSEST + ENDING_BYTES
}

/// Cuts `groups` into ranges that have at most `side` sets, and are about equal.
pub(crate) fn cuts(groups: &[Group], side: usize) -> Vec<Range<usize>> {
    let size = |group: &Group| group.sets.len().max(SPARSEST);
    let mut cuts = Vec::new();
    let mut start = 0;
    while start < groups.len() {
        let left = groups[start..].iter().map(size).sum::<usize>();
        let mut taken = 0;
        let aim = left.div_ceil(left.div_ceil(side));
        let fits = |group: &&Group| {
            let is_short = taken < aim;
            taken += size(group);
            is_short && taken <= side
        };
        let end = start + groups[start..].iter().take_while(fits).count();
        cuts.push(std::mem::replace(&mut start, end)..end);
    }
    cuts
}
