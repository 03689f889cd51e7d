//! Memory for lists of heads.

/// The diagonals that some queens of one colour hold: the rising ones in the low half, the falling ones in the high.
pub(crate) type Head = u64;

/// The room that a rack needs after its last list, since heads are read and written in whole vectors.
pub(crate) const SLACK: usize = 32;

/// Room for heads, which each back end lays out in its own way.
#[derive(Default)]
pub(crate) struct Rack(pub(crate) Vec<u64>);

impl Rack {
    /// The number of heads that it has room for.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// If it has to grow, its heads are lost.
    pub(crate) fn make_room(&mut self, heads: usize) {
        if self.len() < heads {
            self.0 = Vec::new();
            // A layout in stripes must not have them a multiple of 4 KiB apart, where they would share cache sets.
            self.0 = vec![0; heads.next_multiple_of(512) + 288];
        }
    }
}

/// Where a list is in its rack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    #[inline(always)]
    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len as usize
    }

    /// The list without its first `heads`, or without all if it has fewer.
    #[inline(always)]
    pub(crate) fn skip(self, heads: usize) -> Self {
        let heads = heads.min(self.len());
        Self::new(self.start() + heads, self.len() - heads)
    }

    /// Which of the first `heads` places, up to 32, the list fills.
    #[inline(always)]
    pub(super) fn filled(self, heads: usize) -> u32 {
        crate::bits::first(self.len().min(heads))
    }
}
