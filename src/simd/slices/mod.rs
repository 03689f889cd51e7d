//! Bit slices: the vector operations of the colour split's last two rows, and one back end per instruction set.
//!
//! A *head* is a set of diagonals in one word. Transposing some heads gives a *plane* for each diagonal, with a bit for
//! each head that has it. A square is free in the heads that have neither of its diagonals.
//!
//! A vector has 16 lanes, each of which follows one row, and each lane serves two lists of heads, the *twins*.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;

use super::Simd;

pub(crate) const LANES: usize = 16;

/// The tallies that [`Slices::transpose`] takes at once.
pub(crate) const RUN: usize = 8;

/// A counter for each lane of each twin, in the order of [`Slices::place`]. One that fills up stays full.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Tally(pub(crate) [u16; 2 * LANES]);

/// The bit of a head for diagonal `number`, below 64. Read as 8 by 8, the bits are transposed, which saves the back
/// ends without GFNI a shuffle of bytes.
#[inline(always)]
pub(crate) const fn head_bit(number: usize) -> u64 {
    1 << (number % 8 * 8 + number / 8)
}

/// A back end that has bit slices.
pub(crate) trait Sliced: Simd {
    type Slices: Slices;

    fn slices(self) -> Self::Slices;
}

/// Proof that the CPU has the instructions of these operations.
pub(crate) trait Slices: Copy {
    /// The heads of each twin in one word.
    const HEADS: usize;
    /// The most words that stay in registers. A [`Self::Sum`] holds twice as many.
    const WORDS: usize;

    /// The 64 planes of a word.
    type Planes: Copy;
    /// A row, below 16, for each lane.
    type Rows: Copy;
    /// A set of rows, or of lanes.
    type Mask: Copy;
    /// For each lane of each twin, a set of the heads of a word.
    type Heads: Copy;
    /// For each lane of each twin, a small count.
    type Sum: Copy;

    /// Where a [`Tally`] keeps `lane` of `twin`.
    fn place(twin: usize, lane: usize) -> usize;

    fn rows(self, rows: [u8; LANES]) -> Self::Rows;
    fn mask(self, members: u16) -> Self::Mask;
    fn no_heads(self) -> Self::Heads;
    fn zero(self) -> Self::Sum;

    /// Transposes the first [`Self::HEADS`] of each twin. Only the first `lens` of them leave any square free.
    fn planes(self, twins: [&[u64]; 2], lens: [usize; 2]) -> Self::Planes;

    /// The heads that leave a square of one column free, for the lanes' rows in each of `rows`. The diagonals of row
    /// `r` are `first[0] + r` and `first[1] + r`, where the first is below 32 and the second is not. Only the `open` rows are ever free.
    fn free(
        self,
        planes: &Self::Planes,
        first: [usize; 2],
        open: Self::Mask,
        rows: [Self::Rows; 2],
    ) -> [Self::Heads; 2];

    /// Adds the number of heads that are in both sets.
    fn add_common(self, sum: Self::Sum, one: Self::Heads, other: Self::Heads) -> Self::Sum;

    fn add_to(self, sum: Self::Sum, lanes: Self::Mask, tally: &mut Tally);

    /// Each counter's values in a run of tallies.
    #[inline(always)]
    fn transpose(self, tallies: &[Tally; RUN]) -> [[u16; RUN]; 2 * LANES] {
        std::array::from_fn(|place| std::array::from_fn(|tally| tallies[tally].0[place]))
    }
}

/// The 64 planes of eight heads, a byte each: three rounds that swap ever larger blocks of bits between the heads.
#[inline(always)]
fn byte_planes(heads: &[u64], len: usize) -> [u8; 64] {
    let mut words = [0; 8];
    words.copy_from_slice(&heads[..8]);
    for (distance, low) in [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333), (4, 0x0F0F_0F0F_0F0F_0F0F_u64)] {
        for first in 0..8 {
            if first & distance == 0 {
                let moving = (words[first] >> distance ^ words[first + distance]) & low;
                words[first] ^= moving << distance;
                words[first + distance] ^= moving;
            }
        }
    }
    let mut planes = [0; 64];
    let absent = u64::from(absent(len)) % 256 * 0x0101_0101_0101_0101;
    for (planes, word) in planes.chunks_exact_mut(8).zip(words) {
        planes.copy_from_slice(&(word | absent).to_le_bytes());
    }
    planes
}

/// The heads of a word from number `len` on, where `len` is at most 16.
#[inline(always)]
fn absent(len: usize) -> u16 {
    (u32::MAX << len) as u16
}

/// A byte for each lane, full for the `members` and empty for the rest.
#[inline(always)]
fn byte_mask(members: u16) -> [u8; LANES] {
    std::array::from_fn(|lane| if members >> lane & 1 == 1 { u8::MAX } else { 0 })
}
