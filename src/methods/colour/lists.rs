//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```

use super::lines::{Set, members};
use super::sieves::Batch;
use crate::simd::slices::{Head, LANES, Rack, SLACK, Slices, Span, WHOLE};

/// The heads that are made in one go, which stay in the L1 cache.
const SOME: usize = 1024;

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(super) type Spans = [[Span; 2]];

#[derive(Default)]
pub(super) struct Level {
    pub(super) rack: Rack,
    /// Lists stand side by side up to here.
    pub(super) end: usize,
    /// No list has more heads, unless the level was made in batches.
    longest: usize,
}

/// The heads that a rack must have room for.
#[derive(Debug)]
pub(super) struct Room(pub(super) usize);

impl Level {
    pub(super) fn clear(&mut self) {
        (self.end, self.longest) = (0, 0);
    }

    /// Makes this the level of the roots of the twins, and returns their lists.
    #[inline(always)]
    pub(super) fn plant<L: Slices>(&mut self, slices: L, twins: [&[Head]; 2]) -> [Span; 2] {
        let [one, other] = twins.map(<[Head]>::len);
        (self.end, self.longest) = (one + other, one.max(other));
        self.rack.make_room(self.end + SLACK);
        for (at, &head) in twins[0].iter().chain(twins[1]).enumerate() {
            slices.put(head, &mut self.rack.0, at);
        }
        [Span::new(0, one), Span::new(one, other)]
    }

    /// Adds the lists of the first of `sets`, at least one, and returns how many. If that may take more room than the
    /// rack has, it adds none and says how much. The new row has `queens`, on its `open` columns.
    #[inline(always)]
    pub(super) fn add<L: Slices>(
        &mut self,
        slices: L,
        (parent, queens, open): (&Level, &[L::Queen; LANES], Set),
        sets: &[Set],
        (spans, batch): (&mut Spans, &mut Batch),
    ) -> Result<usize, Room> {
        if L::LINE != WHOLE {
            return batch.add((slices, L::LINE), self, (parent, queens, open), sets, spans);
        }
        // The parents of one set are different lists of their level.
        self.check_room(SOME + parent.end.min(2 * parent.longest * sets[0].count_ones() as usize))?;
        let (from, to, enough) = (parent.rack.0.as_slice(), self.rack.0.as_mut_slice(), self.end + SOME);
        let (mut end, mut longest, mut made) = (self.end, self.longest, 0);
        while made < sets.len() && end < enough {
            let set = usize::from(sets[made]);
            for twin in [0, 1] {
                let start = end;
                for column in members(sets[made] & open) {
                    end = slices.sift((from, spans[set ^ 1 << column][twin]), &queens[column % LANES], to, end);
                }
                (spans[set][twin], longest) = (Span::new(start, end - start), longest.max(end - start));
            }
            made += 1;
        }
        (self.end, self.longest) = (end, longest);
        Ok(made)
    }

    #[inline(always)]
    pub(super) fn check_room(&self, heads: usize) -> Result<(), Room> {
        let room = self.end + heads + SLACK;
        if room <= self.rack.len() { Ok(()) } else { Err(Room(room)) }
    }
}
