//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```
//!
//! Lists are short and their lengths vary, so those loops would mispredict at every turn. Instead the work for many
//! sets is first written down, a [`Sieve`] for every eight heads, and then done in one long loop.

use super::grid::{Grid, Head};
use super::lines::{Set, members};
use crate::simd::slices::LANES;
use crate::simd::{Simd, Vector};

/// The heads that one [`Sieve`] tests.
const LINE: usize = 8;

/// The sieves of a list that are written at once, needed or not.
const SHEAF: usize = 16;

/// Sieves whose heads are all loaded before any is stored, so that no load waits for the address of a store.
const BUNDLE: usize = 4;

/// Sieves written down before they are run. Their heads stay in the L1 cache.
const BATCH: usize = 512;

/// The most heads in a level: a [`Sieve`] has 20 bits to find them.
pub(super) const MOST_HEADS: usize = 1 << 20;

/// The room that a level needs beyond its heads, since lists are read and written in whole lines and words.
pub(super) const SLACK: usize = (2 * LANES + BUNDLE + 2) * LINE;

/// A line of heads and a column to test them against. From the top: 20 bits for where the line starts, 4 for the
/// column, and 8 for the heads that its list has left.
#[derive(Clone, Copy, Default)]
struct Sieve(u32);

impl Sieve {
    #[inline(always)]
    fn new(start: usize, column: usize, heads: usize) -> Self {
        Self((start << 12 | column << 8 | heads) as u32)
    }

    /// The sieve for a later line of the same list.
    #[inline(always)]
    fn after(self, lines: usize) -> Self {
        Self(self.0.wrapping_add((lines * ((LINE << 12) - LINE)) as u32))
    }

    #[inline(always)]
    fn start(self) -> usize {
        (self.0 >> 12) as usize
    }

    #[inline(always)]
    fn column(self) -> usize {
        (self.0 >> 8) as usize % LANES
    }

    /// The heads of the line that belong to the list.
    #[inline(always)]
    fn lanes(self) -> u32 {
        const FIRST: [u8; 256] = {
            let (mut table, mut heads) = ([u8::MAX; 256], 0);
            while heads < LINE {
                table[heads] = (1 << heads) - 1;
                heads += 1;
            }
            table
        };
        FIRST[self.0 as usize % 256].into()
    }
}

/// Where a list is in its level.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(super) type Spans = [[Span; 2]];

#[derive(Default)]
pub(super) struct Level {
    /// Lists stand side by side up to `end`.
    pub(super) heads: Vec<Head>,
    pub(super) end: usize,
}

impl Level {
    /// Makes room for `heads` more, unless that would pass `limit`.
    pub(super) fn make_room(&mut self, heads: usize, limit: usize) -> bool {
        let needed = self.end + heads + SLACK;
        if needed > self.heads.len() && needed <= limit {
            let len = (2 * needed).min(limit);
            self.heads.reserve_exact(len - self.heads.len());
            self.heads.resize(len, 0);
        }
        needed <= self.heads.len()
    }

    /// Adds a list, for which there is room.
    pub(super) fn push(&mut self, heads: &[Head]) -> Span {
        self.heads[self.end..][..heads.len()].copy_from_slice(heads);
        self.end += heads.len();
        Span { start: (self.end - heads.len()) as u32, len: heads.len() as u32 }
    }
}

/// The work of making the lists of some sets.
#[derive(Default)]
pub(super) struct Batch {
    sieves: Vec<Sieve>,
    len: usize,
    /// For each set, the number of sieves up to the end of each twin's list.
    cuts: Vec<[u32; 2]>,
    /// The end of the level before each sieve.
    ends: Vec<u32>,
}

impl Batch {
    pub(super) fn bytes(&self) -> usize {
        (self.sieves.capacity() + self.ends.capacity() + 2 * self.cuts.capacity()) * size_of::<u32>()
    }

    /// The most heads that the batch can make.
    pub(super) fn most_heads(&self) -> usize {
        self.len * LINE
    }

    /// Writes down the work for the first of `sets`, and returns how many that is: at least one. The new row has the
    /// `open` columns.
    #[inline(always)]
    pub(super) fn prepare(&mut self, parent: &Level, sets: &[Set], open: Set, spans: &Spans) -> usize {
        // The parents of one set are different lists of their level.
        let room = BATCH + parent.end / LINE + 2 * LANES + SHEAF + BUNDLE;
        if self.sieves.len() < room {
            self.sieves.resize(room, Sieve::default());
            self.ends.resize(room, 0);
        }
        self.cuts.clear();
        let (sieves, mut len) = (self.sieves.as_mut_slice(), 0);
        for &set in sets {
            let mut cuts = [0; 2];
            for (twin, cut) in cuts.iter_mut().enumerate() {
                for column in members(set & open) {
                    let span = spans[usize::from(set ^ 1 << column)][twin];
                    let (mut start, mut left) = (span.start as usize, span.len as usize);
                    loop {
                        let heads = left.min(SHEAF * LINE);
                        let first = Sieve::new(start, column, heads);
                        for (line, sieve) in sieves[len..len + SHEAF].iter_mut().enumerate() {
                            *sieve = first.after(line);
                        }
                        (len, start, left) = (len + (heads + LINE - 1) / LINE, start + heads, left - heads);
                        if left == 0 {
                            break;
                        }
                    }
                }
                *cut = len as u32;
            }
            self.cuts.push(cuts);
            if len >= BATCH {
                break;
            }
        }
        sieves[len..len + BUNDLE].fill(Sieve::default());
        self.len = len;
        self.cuts.len()
    }

    /// Adds the prepared lists of `sets` to `level`, which has room for them, with their new queens in `row`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        (parent, level): (&Level, &mut Level),
        (grid, row): (&Grid, usize),
        sets: &[Set],
        spans: &mut Spans,
    ) {
        let (from, to, queens) = (parent.heads.as_slice(), level.heads.as_mut_slice(), &grid.queens[row]);
        let (mut end, len, every) = (level.end, self.len.next_multiple_of(BUNDLE), crate::bits::first(S::V64::LANES));
        let bundles = self.sieves[..len].as_chunks::<BUNDLE>().0.iter();
        for (sieves, ends) in bundles.zip(self.ends.as_chunks_mut::<BUNDLE>().0) {
            let mut tested = [[(simd.splat::<S::V64>(0), 0); LINE]; BUNDLE];
            for (sieve, tested) in sieves.iter().zip(&mut tested) {
                let (line, queen) = (&from[sieve.start()..][..LINE], simd.splat::<S::V64>(queens[sieve.column()]));
                for at in (0..LINE).step_by(S::V64::LANES) {
                    let heads: S::V64 = simd.load(line, at);
                    tested[at] = (heads | queen, heads.disjoint(queen, sieve.lanes() >> at & every));
                }
            }
            for (before, tested) in ends.iter_mut().zip(tested) {
                *before = end as u32;
                for at in (0..LINE).step_by(S::V64::LANES) {
                    let (heads, kept) = tested[at];
                    heads.store_lanes(kept, to, end);
                    end += S::V64::count(kept);
                }
            }
        }
        self.ends[len] = end as u32;

        let mut start = level.end as u32;
        for (&set, cuts) in sets.iter().zip(&self.cuts) {
            let [middle, end] = cuts.map(|cut| self.ends[cut as usize]);
            spans[usize::from(set)] = [Span { start, len: middle - start }, Span { start: middle, len: end - middle }];
            start = end;
        }
        level.end = end;
    }
}
