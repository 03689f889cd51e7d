//! A level: the lists of heads for one number of queens, side by side in one rack.

use crate::simd::slices::{Head, Rack, SLACK, Slices, Span};

/// The lists of both twins, by set of columns. Sets of different sizes are in different levels.
pub(crate) type Spans = [[Span; 2]];

#[derive(Default)]
pub(crate) struct Level {
    pub(crate) rack: Rack,
    /// Lists stand side by side up to here.
    pub(crate) end: usize,
    /// No list has more heads, unless the level was made in batches.
    pub(crate) longest: usize,
}

/// The heads that a rack must have room for.
#[derive(Debug)]
pub(crate) struct Room(pub(crate) usize);

impl Level {
    pub(crate) fn clear(&mut self) {
        (self.end, self.longest) = (0, 0);
    }

    /// Makes this the level of the roots of the twins, and returns their lists.
    #[inline(always)]
    pub(crate) fn plant<L: Slices>(&mut self, slices: L, twins: [&[Head]; 2]) -> [Span; 2] {
        let [one, other] = twins.map(<[Head]>::len);
        (self.end, self.longest) = (one + other, one.max(other));
        self.rack.make_room(self.end + SLACK);
        for (at, &head) in twins[0].iter().chain(twins[1]).enumerate() {
            slices.put(head, &mut self.rack.0, at);
        }
        [Span::new(0, one), Span::new(one, other)]
    }

    #[inline(always)]
    pub(crate) fn check_room(&self, heads: usize) -> Result<(), Room> {
        let room = self.end + heads + SLACK;
        if room <= self.rack.len() { Ok(()) } else { Err(Room(room)) }
    }
}
