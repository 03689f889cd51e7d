//! Classes of the sides of a board, by which the join tells a solution from its transpose.

use crate::bits;

/// A side's *pattern* tells, for each of its `half` lines from the edge inwards, in which half of the line its queen
/// stands. Reflecting the board along the side complements the pattern, so the two share a class: the one with more
/// members, or else the lower. Any order of the classes would be right; with this one the lists are about 6% cheaper
/// to join than with its reverse.
pub(crate) fn class(pattern: u32, half: usize) -> u32 {
    std::cmp::min_by_key(pattern, pattern ^ bits::first(half), |pattern| (pattern.count_zeros(), *pattern))
}

/// The test of its class that the top or the bottom half must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideTest {
    pub(crate) half: usize,
    pub(crate) low: u32,
    pub(crate) high: u32,
    /// The signature bits that mark a class equal to `low`, and one up to `high`. The other half has them swapped, so
    /// that a pair whose classes do not come after (`low`, `high`) is never disjoint.
    pub(crate) marks: [u64; 2],
}

impl SideTest {
    /// The marks of the halves whose left quadrant has the rows `pattern`, or nothing if none of them can count.
    #[inline(always)]
    pub(crate) fn marks(&self, pattern: u32) -> Option<u64> {
        let class = class(pattern, self.half);
        let mark = |index: usize, applies: bool| if applies { self.marks[index] } else { 0 };
        (class >= self.low).then(|| mark(0, class == self.low) | mark(1, class <= self.high))
    }
}
