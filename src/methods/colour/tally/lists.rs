//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```

use super::sieves::{Sieve, Sieves};
use crate::methods::colour::grid::Grid;
use crate::methods::colour::lines::{Set, members};
use crate::simd::slices::rack::{self, end_list};
use crate::simd::slices::{Head, LANES, LINE, Rack, Slices, Span, Stripes};

/// The room that a rack needs after its last list, since heads are read and written in whole lines.
const SLACK: usize = 2 * LINE;

/// The heads that are made at a time without sieves, which stay in the L1 cache.
const SOME: usize = 2048;

#[derive(Default)]
pub(crate) struct Level {
    pub(crate) rack: Rack,
    /// The heads of its lists, with their filling.
    pub(crate) len: usize,
    /// No list has more heads, unless sieves made it.
    longest: usize,
}

/// The row that gets a queen.
pub(crate) struct Row {
    queens: [Stripes<u32>; LANES],
    open: Set,
}

impl Row {
    pub(crate) fn new(grid: &Grid, row: usize) -> Self {
        Self { queens: grid.queens[row].map(rack::halves), open: grid.open[row] }
    }
}

/// Where the lists of every level are.
#[derive(Default)]
pub(crate) struct Index {
    pub(crate) spans: Vec<[Span; 2]>,
    /// The sets of roots that have lists: one or two.
    pub(super) twins: usize,
    sieves: Sieves,
}

impl Index {
    pub(crate) fn reset(&mut self, grid: &Grid, twins: usize) {
        self.spans.resize(self.spans.len().max(usize::from(grid.columns.all()) + 1), Default::default());
        self.twins = twins;
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.spans[..]) + self.sieves.bytes()
    }
}

/// The heads that a rack must have room for.
#[derive(Debug)]
pub(crate) struct Room(pub(crate) usize);

impl Level {
    /// Makes this the level of the `roots` of each twin.
    pub(crate) fn plant(&mut self, roots: [&[Head]; 2], index: &mut Index) {
        self.rack.make_room(roots[0].len() + roots[1].len() + 3 * LINE + SLACK);
        let (mut to, mut start) = (self.rack.stripes_mut(), LINE);
        for (span, roots) in index.spans[0].iter_mut().zip(roots) {
            for (at, &root) in (start..).zip(roots) {
                [to[0][at], to[1][at]] = rack::halves(root);
            }
            (*span, start) = (Span::new(start, roots.len()), end_list(&mut to, start + roots.len()));
        }
        (self.len, self.longest) = (start - LINE, roots[0].len().max(roots[1].len()));
    }

    /// Adds the lists of the first of `sets`, at least one, and returns how many. If that may take more room than the
    /// rack has, it adds none and says how much.
    #[inline(always)]
    pub(crate) fn add<L: Slices>(
        &mut self,
        slices: L,
        parent: &Level,
        row: &Row,
        sets: &[Set],
        index: &mut Index,
    ) -> Result<usize, Room> {
        if L::LINES == 2 {
            return self.add_by_sieves(slices, parent, row, sets, index);
        }
        let (mut end, enough) = (LINE + self.len, LINE + self.len + SOME);
        // The parents of one set are different lists of their level.
        let parents = index.twins * sets[0].count_ones() as usize;
        self.check_room(SOME + parent.len.min(parents * parent.longest.next_multiple_of(LINE)))?;
        let mut longest = if self.len == 0 { 0 } else { self.longest };
        let (from, mut to, mut made) = (parent.rack.stripes(), self.rack.stripes_mut(), 0);
        let (spans, twins) = (index.spans.as_mut_slice(), index.twins);
        while made < sets.len() && end < enough {
            let set = usize::from(sets[made]);
            for twin in [0, 1].into_iter().take(twins) {
                let start = end;
                for column in members(sets[made] & row.open) {
                    let (list, queen) = (spans[set ^ 1 << column][twin], row.queens[column % LANES]);
                    end = rack::sift_list(
                        (from, list),
                        (&mut to, end),
                        #[inline(always)]
                        |line, room| slices.sift(|_| (line, &queen), room),
                    );
                }
                longest = longest.max(end - start);
                (spans[set][twin], end) = (Span::new(start, end - start), end_list(&mut to, end));
            }
            made += 1;
        }
        (self.len, self.longest) = (end - LINE, longest);
        Ok(made)
    }

    /// The same for a back end that sifts two lines at once, which may be of different parents.
    #[inline(always)]
    fn add_by_sieves<L: Slices>(
        &mut self,
        slices: L,
        parent: &Level,
        row: &Row,
        sets: &[Set],
        Index { spans, twins, sieves }: &mut Index,
    ) -> Result<usize, Room> {
        let mut end = LINE + self.len;
        self.check_room(sieves.write(sets, row.open, spans, *twins, parent.len) * LINE)?;
        let (from, mut to, mut done) = (parent.rack.stripes(), self.rack.stripes_mut(), 0);
        let sifting = |sieve: Sieve| (rack::line(from, sieve.start()), &row.queens[sieve.column()]);
        for (&set, cuts) in sets.iter().zip(&sieves.cuts) {
            for (span, &cut) in spans[usize::from(set)].iter_mut().zip(cuts).take(*twins) {
                let start = end;
                for sieves in sieves.sieves[done..cut as usize].chunks_exact(2) {
                    end += slices.sift(|line| sifting(sieves[line]), rack::room(&mut to, end));
                }
                (*span, end, done) = (Span::new(start, end - start), end_list(&mut to, end), cut as usize);
            }
        }
        self.len = end - LINE;
        Ok(sieves.cuts.len())
    }

    #[inline(always)]
    fn check_room(&self, heads: usize) -> Result<(), Room> {
        let room = LINE + self.len + heads + SLACK;
        if room <= self.rack.len() { Ok(()) } else { Err(Room(room)) }
    }
}
