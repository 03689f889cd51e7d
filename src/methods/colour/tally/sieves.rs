//! Making lists in batches, for a back end that sifts a long line of heads at once.
//!
//! Most lists are then a line or two, so a loop over each would mispredict at every turn, and then wait for the cache.
//! Instead the work for many sets is first written down, a [`Sieve`] for each line of heads, and done in one long loop.

use super::level::{Level, Room, Spans};
use crate::methods::colour::lines::{Set, members};
use crate::simd::slices::{LANES, Slices, Span};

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
    fn first(self, heads: usize) -> Span {
        Span::new((self.0 >> 32) as usize, heads.min(self.0 as u32 as usize >> 4))
    }

    #[inline(always)]
    fn column(self) -> usize {
        self.0 as usize % LANES
    }
}

/// The work of making the lists of some sets.
#[derive(Default)]
pub(crate) struct Batch {
    sieves: Vec<Sieve>,
    len: usize,
    /// For each set, the number of sieves up to the end of each twin's list.
    cuts: Vec<[u32; 2]>,
    /// The end of the level before each sieve.
    ends: Vec<u32>,
}

impl Batch {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.sieves[..]) + size_of_val(&self.ends[..])
    }

    /// [`Level::add`], in lines of `line` heads.
    #[inline(always)]
    pub(crate) fn add<L: Slices>(
        &mut self,
        (slices, line): (L, usize),
        level: &mut Level,
        (parent, queens, open): (&Level, &[L::Queen; LANES], Set),
        sets: &[Set],
        spans: &mut Spans,
    ) -> Result<usize, Room> {
        self.prepare(line, parent, sets, open, spans);
        level.check_room(self.len * line)?;
        let (from, to, mut end) = (parent.rack.0.as_slice(), level.rack.0.as_mut_slice(), level.end);
        for (sieve, before) in self.sieves[..self.len].iter().zip(&mut self.ends) {
            *before = end as u32;
            end = slices.sift((from, sieve.first(line)), &queens[sieve.column()], to, end);
        }
        self.ends[self.len] = end as u32;
        for (&set, cuts) in sets.iter().zip(&self.cuts) {
            let [middle, end] = cuts.map(|cut| self.ends[cut as usize] as usize);
            spans[usize::from(set)] = [Span::new(level.end, middle - level.end), Span::new(middle, end - middle)];
            level.end = end;
        }
        Ok(self.cuts.len())
    }

    /// Writes down the work for the first of `sets`, at least one, with a new row that has the `open` columns.
    #[inline(always)]
    fn prepare(&mut self, line: usize, parent: &Level, sets: &[Set], open: Set, spans: &Spans) {
        // The parents of one set are different lists of their level.
        let room = (BATCH + parent.end) / line + 2 * LANES + SHEAF;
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
                    let (mut first, end) = (Sieve::new(list, column), len + list.len().div_ceil(line));
                    loop {
                        for (number, sieve) in sieves[len..len + SHEAF].iter_mut().enumerate() {
                            *sieve = first.skip(number * line);
                        }
                        (first, len) = (first.skip(SHEAF * line), len + SHEAF);
                        if len >= end {
                            break;
                        }
                    }
                    len = end;
                }
                *cut = len as u32;
            }
            self.cuts.push(cuts);
            if len * line >= BATCH {
                break;
            }
        }
        self.len = len;
    }
}
