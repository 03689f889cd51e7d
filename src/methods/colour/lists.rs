//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```
//!
//! Lists are short and their lengths vary, so those loops would mispredict at every turn, and then wait for the cache.
//! Instead the work for many sets is first written down, a [`Sieve`] for each line of heads, and done in one long loop.

use super::lines::{Set, members};
use crate::simd::slices::{Head, LANES, Rack, SLACK, Slices, Span};

/// The sieves of a list that are written at once, needed or not.
const SHEAF: usize = 8;

/// The heads that are tested in one batch. Those that are kept stay in the L1 cache.
const BATCH: usize = 4096;

/// The rest of a list, whose first line is to be tested against a column. From the top: 32 bits for its start, 28 for
/// its length, and 4 for the column.
#[derive(Clone, Copy, Default)]
struct Sieve(u64);

impl Sieve {
    #[inline(always)]
    fn new(list: Span, column: usize) -> Self {
        Self((list.start() as u64) << 32 | (list.len() << 4 | column) as u64)
    }

    /// Is nonsense if the list is not that long.
    #[inline(always)]
    fn skip(self, heads: usize) -> Self {
        Self(self.0.wrapping_add(heads as u64 * ((1 << 32) - (1 << 4))))
    }

    #[inline(always)]
    fn list(self) -> Span {
        Span::new((self.0 >> 32) as usize, self.0 as u32 as usize >> 4)
    }

    #[inline(always)]
    fn column(self) -> usize {
        self.0 as usize % LANES
    }
}

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(super) type Spans = [[Span; 2]];

#[derive(Default)]
pub(super) struct Level {
    pub(super) rack: Rack,
    /// Lists stand side by side up to here.
    pub(super) end: usize,
}

impl Level {
    /// Makes this the level of the roots of the twins, and returns their lists.
    #[inline(always)]
    pub(super) fn plant<L: Slices>(&mut self, slices: L, twins: [&[Head]; 2]) -> [Span; 2] {
        let [one, other] = twins.map(<[Head]>::len);
        self.end = one + other;
        self.rack.make_room(self.end + SLACK);
        for (at, &head) in twins[0].iter().chain(twins[1]).enumerate() {
            slices.put(head, &mut self.rack.0, at);
        }
        [Span::new(0, one), Span::new(one, other)]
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
        size_of_val(&self.sieves[..]) + size_of_val(&self.ends[..])
    }

    /// Writes down the work for the first of `sets`, with a new row that has the `open` columns. Returns how many sets
    /// that is, which is at least one, and the most heads that they can have.
    #[inline(always)]
    pub(super) fn prepare<L: Slices>(
        &mut self,
        parent: &Level,
        sets: &[Set],
        open: Set,
        spans: &Spans,
    ) -> (usize, usize) {
        // The parents of one set are different lists of their level.
        let room = (BATCH + parent.end) / L::LINE + 2 * LANES + SHEAF;
        if self.sieves.len() < room {
            (self.sieves, self.ends) = (vec![Sieve::default(); room], vec![0; room]);
        }
        self.cuts.clear();
        let (sieves, mut len) = (self.sieves.as_mut_slice(), 0);
        for &set in sets {
            let mut cuts = [0; 2];
            for (twin, cut) in cuts.iter_mut().enumerate() {
                for column in members(set & open) {
                    let list = spans[usize::from(set ^ 1 << column)][twin];
                    let (mut first, end) = (Sieve::new(list, column), len + list.len().div_ceil(L::LINE));
                    loop {
                        for (line, sieve) in sieves[len..len + SHEAF].iter_mut().enumerate() {
                            *sieve = first.skip(line * L::LINE);
                        }
                        (first, len) = (first.skip(SHEAF * L::LINE), len + SHEAF);
                        if len >= end {
                            break;
                        }
                    }
                    len = end;
                }
                *cut = len as u32;
            }
            self.cuts.push(cuts);
            if len * L::LINE >= BATCH {
                break;
            }
        }
        self.len = len;
        (self.cuts.len(), len * L::LINE)
    }

    /// Adds the prepared lists of `sets` to `level`, which has room for them. `queens` are those of the new row.
    #[inline(always)]
    pub(super) fn run<L: Slices>(
        &mut self,
        slices: L,
        (parent, level): (&Level, &mut Level),
        queens: &[L::Queen; LANES],
        sets: &[Set],
        spans: &mut Spans,
    ) {
        let (from, to, mut end) = (parent.rack.0.as_slice(), level.rack.0.as_mut_slice(), level.end);
        for (sieve, before) in self.sieves[..self.len].iter().zip(&mut self.ends) {
            *before = end as u32;
            end = slices.sift((from, sieve.list()), &queens[sieve.column()], to, end);
        }
        self.ends[self.len] = end as u32;
        for (&set, cuts) in sets.iter().zip(&self.cuts) {
            let [middle, end] = cuts.map(|cut| self.ends[cut as usize] as usize);
            spans[usize::from(set)] = [Span::new(level.end, middle - level.end), Span::new(middle, end - middle)];
            level.end = end;
        }
    }
}
