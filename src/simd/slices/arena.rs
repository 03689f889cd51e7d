//! Heads, and memory for lists of them.
//!
//! A head has two halves. The first holds its even rising and its odd falling diagonals, and the second the others. A
//! square on an odd column has one even and one odd diagonal, so both are in the same half, and only that half needs a
//! look to tell whether the square is free.

/// The diagonals that some queens of one colour hold.
pub(crate) type Head = u64;

/// The heads that are read at once. Half of each is one cache line.
pub(crate) const CHUNK: usize = 16;

/// The first halves of some heads, and their second halves.
pub(crate) type Stripes<T> = [T; 2];

pub(crate) type Chunk<'a> = Stripes<&'a [u32; CHUNK]>;

/// Half of a head that holds every diagonal. It leaves no square free, so it pads a chunk and counts for nothing.
pub(super) const FULL: u32 = u32::MAX;

/// The bit of `diagonal` in its half of a head. In this order, the planes come out of a transposition in theirs.
pub(super) const fn place(diagonal: usize) -> usize {
    diagonal % 4 * 8 + diagonal / 4 % 4 * 2 + diagonal / 16
}

/// The bits of a stripe that stand for even diagonals.
pub(super) const EVEN: u32 = 0x00FF_00FF;

/// The head of one queen. Her diagonals are below 32.
pub(crate) fn head([rising, falling]: [usize; 2]) -> Head {
    let stripes = [rising % 2, 1 - falling % 2];
    1 << (32 * stripes[0] + place(rising)) | 1 << (32 * stripes[1] + place(falling))
}

#[inline(always)]
pub(crate) fn halves(head: Head) -> Stripes<u32> {
    [head as u32, (head >> 32) as u32]
}

/// Room for lists of heads. Each list starts a chunk, and pads its last. The first chunk is in no list, and is all
/// padding.
#[derive(Default)]
pub(crate) struct Arena {
    /// Both stripes, from the first word that starts a cache line.
    words: Vec<u32>,
}

impl Arena {
    /// The number of heads that it has room for.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.words.len().saturating_sub(CHUNK) / 2
    }

    /// If it has to grow, its heads are lost.
    pub(crate) fn make_room(&mut self, heads: usize) {
        if self.len() < heads {
            self.words = Vec::new();
            // The stripes must not be a multiple of 4 KiB apart, where they would share cache sets.
            self.words = vec![0; 2 * (heads.next_multiple_of(1024) + 528) + CHUNK];
            end_list(&mut self.stripes_mut(), 0);
        }
    }

    #[inline(always)]
    fn first(&self) -> usize {
        self.words.as_ptr().addr().wrapping_neg() / size_of::<u32>() % CHUNK
    }

    #[inline(always)]
    pub(crate) fn stripes(&self) -> Stripes<&[u32]> {
        let (one, other) = self.words[self.first()..].split_at(self.len());
        [one, &other[..self.len()]]
    }

    #[inline(always)]
    pub(crate) fn stripes_mut(&mut self) -> Stripes<&mut [u32]> {
        let first = self.first();
        let len = self.len();
        let (one, other) = self.words[first..].split_at_mut(len);
        [one, &mut other[..len]]
    }
}

/// The heads from `at` on.
#[inline(always)]
pub(crate) fn chunk(stripes: Stripes<&[u32]>, at: usize) -> Chunk<'_> {
    let from = |stripe: usize| stripes[stripe][at..at + CHUNK].first_chunk().expect("that is a chunk");
    [from(0), from(1)]
}

/// Pads the last chunk of a list that ends at `end`, and returns where the next list starts.
#[inline(always)]
pub(crate) fn end_list(stripes: &mut Stripes<&mut [u32]>, end: usize) -> usize {
    stripes.iter_mut().for_each(|stripe| stripe[end..end + CHUNK].fill(FULL));
    end.next_multiple_of(CHUNK)
}

/// Where a list is in its arena. An empty one is at the chunk of padding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn new(start: usize, len: usize) -> Self {
        let start = std::hint::select_unpredictable(len == 0, 0, start);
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

    /// Two lists that share its heads, of which the first is whole words of `heads`. It may reach into the padding.
    #[inline(always)]
    pub(crate) fn halves(self, heads: usize) -> [Self; 2] {
        let half = self.len().div_ceil(2 * heads) * heads;
        [Self::new(self.start(), half), Self::new(self.start() + half, self.len().saturating_sub(half))]
    }

    /// Where the list has its head `number`. Past its end, that is the chunk of padding.
    #[inline(always)]
    pub(crate) fn at(self, number: usize) -> usize {
        std::hint::select_unpredictable(number < self.len(), self.start() + number, 0)
    }
}
