//! Lists of heads and their bit slices: the vector operations of the colour split, with a back end per instruction set.
//!
//! A *head* is a set of diagonals. Transposing a *word* of 4 to 16 heads gives a *plane* for each diagonal, with a bit
//! for each head that has it. A square is free in the heads that have neither of its diagonals.
//!
//! A vector has 16 lanes, each of which follows one row, and each lane serves two lists of heads, the *twins*.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod rack;
mod scalar;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use rack::{Head, Rack, SLACK, Span};

pub(crate) const LANES: usize = 16;

/// The tallies that [`Slices::transpose`] takes at once.
pub(crate) const RUN: usize = 8;

/// The [`Slices::LINE`] of a back end that sifts a whole list at once.
pub(crate) const WHOLE: usize = usize::MAX;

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
    /// The heads that are sifted at once, or [`WHOLE`].
    const LINE: usize;
    /// The heads of each twin in one word.
    const HEADS: usize;
    /// The most words that are taken at once with two last rows, up to 8, and with three, up to 4. The vectors of one
    /// column should stay in registers.
    const WORDS: [usize; 2];
    /// Below this many heads, it is quicker to count one more row by slices than to sift it.
    const SHORT_LIST: f64;

    /// A head of one queen, ready to sift with.
    type Queen;
    /// The 64 planes of a word.
    type Planes: Copy;
    /// A row, below 16, for each lane.
    type Rows: Copy;
    /// A set of rows, or of lanes.
    type Mask: Copy;
    /// For each lane of each twin, a set of the heads of a word.
    type Heads: Copy;
    /// For each lane of each twin, a count. It holds that of 24 words.
    type Sum: Copy;

    /// As [`super::Simd::enter`].
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn queen(queen: Head) -> Self::Queen;
    fn put(self, head: Head, rack: &mut [u64], at: usize);

    /// Adds `queen` to each head in the first line of a list that leaves her square free, and puts those from `end` on.
    /// Returns the new end. Both racks need room for that line, and their [`SLACK`].
    fn sift(self, from: (&[u64], Span), queen: &Self::Queen, to: &mut [u64], end: usize) -> usize;

    /// Transposes one of the first eight words of each twin. The places past the end of a list leave no square free.
    fn planes(self, rack: &[u64], twins: [Span; 2], word: usize) -> Self::Planes;

    fn rows(self, rows: [u8; LANES]) -> Self::Rows;
    fn mask(self, members: u16) -> Self::Mask;
    fn no_heads(self) -> Self::Heads;
    fn zero(self) -> Self::Sum;

    /// The heads that leave a square of one column free, for the lanes' rows in each of `rows`. Row `r` has rising
    /// diagonal `first[0] + r` and falling diagonal `first[1] + r`, where those are at most 16 and 15. Only the `open`
    /// rows are ever free.
    fn free<const N: usize>(
        self,
        planes: &Self::Planes,
        first: [u8; 2],
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N];

    fn both(self, one: Self::Heads, other: Self::Heads) -> Self::Heads;

    /// `sum` plus the number of `heads`.
    fn add_count(self, sum: Self::Sum, heads: Self::Heads) -> Self::Sum;

    /// `sum` plus `more` in some `lanes`.
    fn add_lanes(self, sum: Self::Sum, more: Self::Sum, lanes: Self::Mask) -> Self::Sum;

    fn add_to(self, sum: Self::Sum, tally: &mut Tally);

    /// Where a [`Tally`] keeps `lane` of `twin`.
    fn place(twin: usize, lane: usize) -> usize;

    /// Each counter's values in a run of tallies.
    #[inline(always)]
    fn transpose(self, tallies: &[Tally; RUN]) -> [[u16; RUN]; 2 * LANES] {
        std::array::from_fn(|place| std::array::from_fn(|tally| tallies[tally].0[place]))
    }
}

/// Where the planes of a column start. The remainders change nothing, and spare the bounds checks.
#[inline(always)]
fn starts(first: [u8; 2]) -> [usize; 2] {
    [usize::from(first[0]) % 32, 32 + usize::from(first[1]) % 16]
}
