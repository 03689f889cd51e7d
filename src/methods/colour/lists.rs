//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```

use super::grid::{DEAD, Grid, Head};
use super::lines::{Set, members};
use crate::simd::slices::{LANES, MAX_HEADS};
use crate::simd::{Simd, Vector};

/// Lists start on a multiple of this many heads, which is a cache line, and dead heads fill the gaps.
const LINE: usize = 8;

/// The room that a level needs beyond its heads: the padding of two lists, and a line to align the first.
pub(super) const SLACK: usize = 4 * MAX_HEADS + LINE;

/// Where a list is in its level.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: u32,
    pub(super) len: u32,
}

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(super) type Spans = [[Span; 2]];

#[derive(Default)]
pub(super) struct Level {
    heads: Vec<Head>,
    end: usize,
}

impl Level {
    pub(super) fn capacity(&self) -> usize {
        self.heads.len()
    }

    /// Makes room for more heads. Each list keeps its span.
    pub(super) fn grow(&mut self, capacity: usize) {
        self.heads.reserve_exact(capacity - self.heads.len());
        self.heads.resize(capacity, DEAD);
    }

    pub(super) fn clear(&mut self) {
        self.end = self.first();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.end < LINE
    }

    fn first(&self) -> usize {
        self.heads.as_ptr().addr().wrapping_neg() / size_of::<Head>() % LINE
    }

    /// A list, with the dead heads after it, up to a multiple of `unit`.
    #[inline(always)]
    pub(super) fn list(&self, span: Span, unit: usize) -> &[Head] {
        &self.heads[span.start as usize..][..(span.len as usize + unit - 1) / unit * unit]
    }

    /// Adds a list, for which there is room.
    pub(super) fn push(&mut self, heads: &[Head]) -> Span {
        let start = self.end;
        self.heads[start..][..heads.len()].copy_from_slice(heads);
        let span = Span { start: start as u32, len: heads.len() as u32 };
        self.end = pad::<MAX_HEADS>(&mut self.heads, span);
        span
    }

    /// Adds the lists of `sets` with a queen in `row`, each padded to a multiple of `UNIT`. Stops when the level has
    /// `enough` heads, or no room for the next list, and returns how many it added.
    #[inline(always)]
    pub(super) fn extend<S: Simd, const UNIT: usize>(
        &mut self,
        simd: S,
        parent: &Self,
        (grid, row): (&Grid, usize),
        sets: &[Set],
        spans: &mut Spans,
        enough: usize,
    ) -> usize {
        let (heads, queens, open) = (self.heads.as_mut_slice(), &grid.queens[row], grid.open[row]);
        let every = crate::bits::first(S::V64::LANES);
        for (done, &set) in sets.iter().enumerate() {
            let (mut end, mut lists) = (self.end, [Span::default(); 2]);
            if end >= enough {
                return done;
            }
            for (twin, list) in lists.iter_mut().enumerate() {
                let start = end;
                for column in members(set & open) {
                    let from = parent.list(spans[usize::from(set ^ 1 << column)][twin], LINE);
                    if end + from.len() + MAX_HEADS > heads.len() {
                        return done;
                    }
                    let queen: S::V64 = simd.splat(queens[column % LANES]);
                    for line in from.as_chunks::<LINE>().0 {
                        for at in (0..LINE).step_by(S::V64::LANES) {
                            let some: S::V64 = simd.load(line, at);
                            let kept = some.disjoint(queen, every);
                            (some | queen).store_lanes(kept, heads, end);
                            end += S::V64::count(kept);
                        }
                    }
                }
                if end + MAX_HEADS > heads.len() {
                    return done;
                }
                *list = Span { start: start as u32, len: (end - start) as u32 };
                end = pad::<UNIT>(heads, *list);
            }
            (spans[usize::from(set)], self.end) = (lists, end);
        }
        sets.len()
    }
}

/// Pads the list at `span`, and returns where the next one starts.
#[inline(always)]
fn pad<const UNIT: usize>(heads: &mut [Head], span: Span) -> usize {
    let (start, len) = (span.start as usize, span.len as usize);
    heads[start + len..][..UNIT].fill(DEAD);
    start + (len + UNIT - 1) / UNIT * UNIT
}
