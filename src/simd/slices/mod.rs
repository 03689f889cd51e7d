//! Lists of heads and their bit slices: the vector operations of the colour split, with a back end per instruction set.
//!
//! A *head* is a set of diagonals. Transposing a *word* of 4 to 16 heads gives a *plane* for each diagonal, with a bit
//! for each head that has it. A square is free in the heads that have neither of its diagonals.
//!
//! A vector has 16 lanes, each of which follows one row, and each lane serves two lists of heads, the *twins*.
//! Those are the lists of two sets of roots, or the halves of one list.

pub(crate) mod arena;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod filter;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;

pub(crate) use arena::{Arena, CHUNK, Chunk, Head, Span, Stripes};
pub(crate) use filter::{Filter, Queen};

pub(crate) const LANES: usize = 16;

/// The tallies that [`Slices::transpose`] takes at once.
pub(crate) const TILE: usize = 8;

/// No back end has a longer [`Slices::PASS`].
pub(crate) const MOST_WORDS: usize = 28;

/// A count in progress, which starts as no heads and zero. A back end may keep a part of it in the heads, uncounted.
pub(crate) type Running<L> = (<L as Slices>::Heads, <L as Slices>::Sum);

/// A counter for each lane of each twin, in the order of [`Slices::place`]. One that fills up stays full.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Tally(pub(crate) [u16; 2 * LANES]);

/// A build of a kernel, and the slices that it uses.
pub(crate) trait Sliced {
    fn slices(self) -> impl Slices;
}

/// Proof that the CPU has the instructions of these operations.
pub(crate) trait Slices: Copy {
    /// The heads of each twin in one word.
    const HEADS: usize;
    /// The most words that are taken at once with two last rows. They are whole chunks, and a [`Self::Sum`] holds the
    /// count of twice as many.
    const PASS: usize;
    /// The heads that are filtered at once. They are two chunks, or one, or a part that divides one.
    const FILTERED: usize = CHUNK;
    /// Below this many heads, it is quicker to count one more row by slices than to filter it.
    const SHORT_LIST: f64;

    /// The 64 planes of a word.
    type Planes: Copy;
    /// A row, below 16, for each lane.
    type Rows: Copy;
    /// A set of rows, or of lanes.
    type Mask: Copy;
    /// For each lane of each twin, a set of the heads of a word.
    type Heads: Copy;
    /// For each lane of each twin, a count.
    type Sum: Copy;

    /// As [`super::Simd::enter`].
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Adds the `diagonals` of a queen to the first stripe of those heads that have neither of them, among the first
    /// [`Self::FILTERED`] of `chunks`. Puts these heads first in `kept`, and returns their number.
    fn filter(self, chunks: [Chunk; 2], diagonals: u32, kept: Stripes<&mut [u32; 2 * CHUNK]>) -> usize;

    /// Transposes a chunk of each twin, and puts its words first in `planes`, as many pairs of them as fit.
    fn transpose_chunk(self, twins: [Chunk; 2], planes: &mut [Self::Planes]);

    fn no_planes(self) -> Self::Planes;
    fn rows(self, rows: [u8; LANES]) -> Self::Rows;
    fn mask(self, members: u16) -> Self::Mask;
    fn no_heads(self) -> Self::Heads;
    fn zero(self) -> Self::Sum;

    /// The heads that leave a square of `column` free, for the lanes' rows in each of `rows`. Row `r` has the rising
    /// diagonal `r + column`, and the falling diagonal `r + 15 - column`. Only the `open` rows are ever free.
    fn free<const N: usize>(
        self,
        planes: &Self::Planes,
        column: usize,
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N];

    fn both(self, one: Self::Heads, other: Self::Heads) -> Self::Heads;

    /// `sum` plus the number of `heads`.
    fn add_count(self, sum: Self::Sum, heads: Self::Heads) -> Self::Sum;

    /// Adds to a `count` the heads that are in both of one pair, and those that are in both of another.
    #[inline(always)]
    fn add_pairs(self, count: Running<Self>, [one, other]: [[Self::Heads; 2]; 2]) -> Running<Self> {
        let sum = self.add_count(count.1, self.both(one[0], one[1]));
        (count.0, self.add_count(sum, self.both(other[0], other[1])))
    }

    #[inline(always)]
    fn total(self, count: Running<Self>) -> Self::Sum {
        count.1
    }

    /// `sum` plus `more` in some `lanes`.
    fn add_lanes(self, sum: Self::Sum, more: Self::Sum, lanes: Self::Mask) -> Self::Sum;

    fn add_to(self, sum: Self::Sum, tally: &mut Tally);

    /// Where a [`Tally`] keeps `lane` of `twin`.
    fn place(twin: usize, lane: usize) -> usize;

    /// Each counter's values in a tile of tallies.
    #[inline(always)]
    fn transpose(self, tallies: &[Tally; TILE]) -> [[u16; TILE]; 2 * LANES] {
        std::array::from_fn(|place| std::array::from_fn(|tally| tallies[tally].0[place]))
    }
}

/// Where the rising and the falling planes of a column start. The remainder changes nothing, and spares the bounds
/// checks.
#[inline(always)]
fn starts(column: usize) -> [usize; 2] {
    [column % LANES, 32 + 15 - column % LANES]
}

/// A byte for each lane, full for the `members` and empty for the rest.
#[inline(always)]
fn byte_mask(members: u16) -> [u8; LANES] {
    std::array::from_fn(|lane| if members >> lane & 1 == 1 { u8::MAX } else { 0 })
}
