//! Lists: for each set of columns, the heads that extend a root with queens on those columns and on given rows.
//!
//! A *level* holds the lists for one number of queens. With one more row, the list of a set comes from those of its
//! subsets: the heads that leave the new row's square in the missing column free.
//!
//! ```text
//! list(S) = for each column c of S:  { head | queen(row, c)  for head in list(S - c)  if head & queen(row, c) == 0 }
//! ```

use super::level::{Level, Room, Spans};
use super::sieves::Batch;
use crate::methods::colour::lines::{Set, members};
use crate::simd::slices::{LANES, Slices, Span, WHOLE};

/// The heads that are made in one go, which stay in the L1 cache.
const SOME: usize = 1024;

impl Level {
    /// Adds the lists of the first of `sets`, at least one, and returns how many. If that may take more room than the
    /// rack has, it adds none and says how much. The new row has `queens`, on its `open` columns.
    #[inline(always)]
    pub(crate) fn add<L: Slices>(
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
}
