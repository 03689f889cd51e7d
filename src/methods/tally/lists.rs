//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```

use super::grid::Grid;
use super::lines::{Set, members};
use crate::simd::slices::arena::{self, end_list};
use crate::simd::slices::{Arena, CHUNK, Filter, Head, LANES, Queen, Slices, Span};

/// The room that an arena needs after its last list, since heads are read and written in whole chunks.
const SLACK: usize = 2 * CHUNK;

/// The heads that are made at a time, which stay in the L1 cache.
const SOME: usize = 2048;

#[derive(Default)]
pub(crate) struct Level {
    pub(crate) arena: Arena,
    /// The heads of its lists, with their padding.
    pub(crate) len: usize,
    /// No list has more heads.
    longest: usize,
}

/// The row that gets a queen.
pub(crate) struct Row {
    queens: [Queen; LANES],
    open: Set,
}

impl Row {
    pub(crate) fn new(grid: &Grid, row: usize) -> Self {
        Self { queens: grid.queens[row].map(Queen::new), open: grid.open[row] }
    }
}

/// By set of columns: where one twin has its list. Sets of different sizes are in different levels.
type Spans = [Span; 1 << Set::BITS];

/// Where the lists of every level are.
pub(crate) struct Index {
    /// Of each twin. Any set has a place, which spares the bounds checks.
    spans: [Box<Spans>; 2],
    /// The sets of roots that have lists: one or two.
    pub(super) twins: usize,
}

impl Index {
    pub(crate) fn new(twins: usize) -> Self {
        // An array of this size must never lie on the stack, where a build without optimisation would put it.
        let spans = [(); 2].map(|()| vec![Span::default(); 1 << Set::BITS].try_into().expect("it has that length"));
        Self { spans, twins }
    }

    /// The lists of both twins.
    #[inline(always)]
    pub(crate) fn lists(&self, set: Set) -> [Span; 2] {
        [self.spans[0][usize::from(set)], self.spans[1][usize::from(set)]]
    }

    /// Makes the lists of `set` empty.
    pub(super) fn clear(&mut self, set: Set) {
        self.spans.iter_mut().for_each(|spans| spans[usize::from(set)] = Span::default());
    }

    pub(super) fn bytes(&self) -> usize {
        self.spans.len() * size_of::<Spans>()
    }
}

/// The heads that an arena must have room for.
#[derive(Debug)]
pub(crate) struct Room(pub(crate) usize);

impl Level {
    /// Makes this the level of the `roots` of each twin.
    pub(crate) fn plant(&mut self, roots: [&[Head]; 2], index: &mut Index) {
        self.arena.make_room(roots[0].len() + roots[1].len() + 3 * CHUNK + SLACK);
        let mut to = self.arena.stripes_mut();
        let mut start = CHUNK;
        for (spans, roots) in index.spans.iter_mut().zip(roots) {
            for (at, &root) in (start..).zip(roots) {
                [to[0][at], to[1][at]] = arena::halves(root);
            }
            spans[0] = Span::new(start, roots.len());
            start = end_list(&mut to, start + roots.len());
        }
        self.len = start - CHUNK;
        self.longest = roots[0].len().max(roots[1].len());
    }

    /// Adds the lists of the first of `sets`, at least one, and returns how many. If that may take more room than the
    /// arena has, it adds none and says how much.
    #[inline(always)]
    pub(crate) fn add<L: Slices>(
        &mut self,
        slices: L,
        parent: &Level,
        row: &Row,
        sets: &[Set],
        index: &mut Index,
    ) -> Result<usize, Room> {
        // The parents of one set are different lists of their level.
        let parents = index.twins * sets[0].count_ones() as usize;
        self.check_room(SOME + parent.len.min(parents * parent.longest.next_multiple_of(CHUNK)))?;
        let enough = CHUNK + self.len + SOME;
        let mut longest = if self.len == 0 { 0 } else { self.longest };
        let mut filter = Filter::new(&parent.arena, &mut self.arena, CHUNK + self.len);
        let mut made = 0;
        while made < sets.len() && filter.end() < enough {
            let set = sets[made];
            for spans in index.spans.iter_mut().take(index.twins) {
                for column in members(set & row.open) {
                    filter.append(slices, spans[usize::from(set ^ 1 << column)], row.queens[column % LANES]);
                }
                let list = filter.end_list();
                longest = longest.max(list.len());
                spans[usize::from(set)] = list;
            }
            made += 1;
        }
        self.len = filter.end() - CHUNK;
        self.longest = longest;
        Ok(made)
    }

    #[inline(always)]
    fn check_room(&self, heads: usize) -> Result<(), Room> {
        let room = CHUNK + self.len + heads + SLACK;
        if room <= self.arena.len() { Ok(()) } else { Err(Room(room)) }
    }
}
