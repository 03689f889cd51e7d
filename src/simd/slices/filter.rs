//! Filtering: copying those heads of a list that leave a square free, with a queen added on it.

use std::marker::PhantomData;

use super::Slices;
use super::arena::{Arena, CHUNK, FULL, Head, Span, Stripes, halves};

/// A queen whose two diagonals are in the same stripe.
#[derive(Clone, Copy)]
pub(crate) struct Queen {
    stripe: u32,
    diagonals: u32,
}

impl Queen {
    pub(crate) fn new(head: Head) -> Self {
        let [first, second] = halves(head);
        assert!(first == 0 || second == 0, "a queen on an odd column has her diagonals in one stripe");
        Self { stripe: u32::from(first == 0), diagonals: first | second }
    }
}

/// Writes lists at the end of one arena, from those of another.
pub(crate) struct Filter<'a> {
    /// By the stripe of a queen: the starts of that stripe and of the other, in each arena.
    from: [Stripes<*const u32>; 2],
    to: [Stripes<*mut u32>; 2],
    /// From any head up to this one, a chunk can be read.
    last_readable: usize,
    /// From any head up to this one, two chunks can be written.
    last_writable: usize,
    /// Where the list that is being written starts, and where it ends so far.
    start: usize,
    end: usize,
    arenas: PhantomData<(&'a Arena, &'a mut Arena)>,
}

impl<'a> Filter<'a> {
    /// The first list starts at `start`.
    #[inline(always)]
    pub(crate) fn new(from: &'a Arena, to: &'a mut Arena, start: usize) -> Self {
        assert!(from.len() >= CHUNK && to.len() >= start + 2 * CHUNK, "arenas have room");
        let last_readable = from.len() - CHUNK;
        let last_writable = to.len() - 2 * CHUNK;
        let from = from.stripes().map(<[u32]>::as_ptr);
        let to = to.stripes_mut().map(<[u32]>::as_mut_ptr);
        Self {
            from: [from, [from[1], from[0]]],
            to: [to, [to[1], to[0]]],
            last_readable,
            last_writable,
            start,
            end: start,
            arenas: PhantomData,
        }
    }

    /// Appends the heads of `list` that leave the square of `queen` free, with her on it.
    #[inline(always)]
    pub(crate) fn append<L: Slices>(&mut self, slices: L, list: Span, queen: Queen) {
        let mut at = list.start();
        let stop = at + list.len();
        assert!(stop <= self.last_readable, "a list lies in its arena");
        assert!(self.end + list.len() <= self.last_writable, "arenas have room");
        let from = self.from[queen.stripe as usize % 2];
        let to = self.to[queen.stripe as usize % 2];
        loop {
            // Past the end of the list, the chunk of padding is read.
            let next = std::hint::select_unpredictable(at + CHUNK < stop, at + CHUNK, 0);
            // SAFETY: `at` and `next` are at most `stop`, and `end` has grown by no more than `at` has. So all are
            // within the checks, and the arenas are borrowed.
            let (chunks, room) = unsafe {
                let chunk = |at: usize| [&*from[0].add(at).cast(), &*from[1].add(at).cast()];
                ([chunk(at), chunk(next)], [&mut *to[0].add(self.end).cast(), &mut *to[1].add(self.end).cast()])
            };
            self.end += slices.filter(chunks, queen.diagonals, room).min(L::FILTERED);
            at += L::FILTERED;
            if at >= stop {
                return;
            }
        }
    }

    /// Ends the list, and starts the next.
    #[inline(always)]
    pub(crate) fn end_list(&mut self) -> Span {
        assert!(self.end <= self.last_writable, "arenas have room");
        for stripe in self.to[0] {
            // SAFETY: the check above, and the arena is borrowed.
            unsafe { stripe.add(self.end).cast::<[u32; CHUNK]>().write([FULL; CHUNK]) };
        }
        let list = Span::new(self.start, self.end - self.start);
        self.end = self.end.next_multiple_of(CHUNK);
        self.start = self.end;
        list
    }

    /// Where the lists end, with their padding.
    #[inline(always)]
    pub(crate) fn end(&self) -> usize {
        self.end
    }
}
