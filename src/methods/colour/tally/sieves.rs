//! Sieves: the work of making some lists, written down before it is done.
//!
//! Most lists are a few lines long, so a loop over each would mispredict at every turn, and then wait for the cache.
//! Written down, all the lines that go into a new list take one loop, two at a time.

use crate::methods::colour::lines::{Set, members};
use crate::simd::slices::{LANES, LINE, Span};

/// The sieves of a list that are written at once, needed or not.
const SHEAF: usize = 16;

/// The lines that are written down at a time. The heads that are kept of them stay in the L1 cache.
const MOST_LINES: usize = 512;

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(crate) type Spans = [[Span; 2]];

/// A line of heads, and the column to try in them: its start, with that column in the low bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Sieve(u32);

const _: () = assert!(LANES == LINE, "the start of a line has room for a column");

impl Sieve {
    #[inline(always)]
    pub(super) fn start(self) -> usize {
        self.0 as usize / LINE * LINE
    }

    #[inline(always)]
    pub(super) fn column(self) -> usize {
        self.0 as usize % LINE
    }
}

#[derive(Default)]
pub(crate) struct Sieves {
    pub(super) sieves: Vec<Sieve>,
    /// For each set, the number of sieves up to the end of each twin's list.
    pub(super) cuts: Vec<[u32; 2]>,
}

impl Sieves {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.sieves[..]) + self.cuts.capacity() * size_of::<[u32; 2]>()
    }

    /// Writes down the work for the first of `sets`, at least one, with a new row that has the `open` columns. Their
    /// parents are in a level of `heads`. Returns the number of sieves.
    #[inline(always)]
    pub(super) fn write(&mut self, sets: &[Set], open: Set, spans: &Spans, twins: usize, heads: usize) -> usize {
        // The parents of one set are different lists of their level.
        let room = MOST_LINES + heads / LINE + 2 + SHEAF;
        if self.sieves.len() < room {
            self.sieves = vec![Sieve::default(); room];
        }
        self.cuts.clear();
        let (sieves, mut len) = (self.sieves.as_mut_slice(), 0);
        // If the compiler knew that the first is zero, it would not write a sheaf as one vector.
        let offsets: [u32; SHEAF] = std::hint::black_box(std::array::from_fn(|line| (line * LINE) as u32));
        for &set in sets {
            let mut cuts = [0; 2];
            for (twin, cut) in cuts.iter_mut().enumerate().take(twins) {
                for column in members(set & open) {
                    let list = spans[usize::from(set) ^ 1 << column][twin];
                    let (first, lines) = ((list.start() + column) as u32, list.len().div_ceil(LINE));
                    sieves[len..len + SHEAF].copy_from_slice(&offsets.map(|offset| Sieve(first + offset)));
                    for line in SHEAF..lines {
                        sieves[len + line] = Sieve(first + (line * LINE) as u32);
                    }
                    len += lines;
                }
                // A line that lacks its pair gets the first of the rack, which keeps nothing.
                sieves[len] = Sieve::default();
                len += len % 2;
                *cut = len as u32;
            }
            self.cuts.push(cuts);
            if len >= MOST_LINES {
                break;
            }
        }
        len
    }
}
