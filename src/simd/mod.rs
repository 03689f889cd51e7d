//! The few vector operations that the searches are written over, and one back end per instruction set.
//!
//! A back end is a token that can only be made once the CPU is known to have its
//! instructions, and a vector can only be made from a token. So holding either is the proof that each intrinsic needs.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Implements `&`, `|`, `^` and `!` for vector types, given one intrinsic for each of the first three and a register
/// of ones.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bitwise_operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident, $ones:expr) => {
        bitwise_operators!($vector, BitAnd::bitand = $and, BitOr::bitor = $or, BitXor::bitxor = $xor);
        impl std::ops::Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                // SAFETY: a vector proves that the CPU has its instructions.
                self ^ Self(unsafe { $ones })
            }
        }
    };
    ($vector:ident, $($operator:ident :: $method:ident = $intrinsic:ident),+) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a vector proves that the CPU has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}

/// Implements the parts of [`Vector`] that only move words between memory and a register.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! memory_access {
    ($word:ty) => {
        type Word = $word;
        const LANES: usize = size_of::<Self>() / size_of::<$word>();

        #[inline(always)]
        fn load(_: Self::Proof, words: &[$word], at: usize) -> Self {
            super::check_room(words.len(), at, Self::LANES);
            // SAFETY: a whole register fits from `at`, and any bits are a valid register.
            Self(unsafe { std::ptr::read_unaligned(words.as_ptr().add(at).cast()) })
        }

        #[inline(always)]
        fn store(self, words: &mut [$word], at: usize) {
            super::check_room(words.len(), at, Self::LANES);
            // SAFETY: a whole register fits from `at`, and any bits are valid words.
            unsafe { std::ptr::write_unaligned(words.as_mut_ptr().add(at).cast(), self.0) }
        }
    };
}

/// A bounds check that costs one comparison inside a loop, where slicing costs two or three.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn check_room(len: usize, at: usize, lanes: usize) {
    assert!(at < len.saturating_sub(lanes - 1), "a vector must lie within its buffer");
}

/// Asks for `words[at]` to be brought into the L2 cache. It is only a hint, so `at` may lie past the end.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "stable Rust has no prefetch there"))]
pub(crate) fn prefetch(words: &[u32], at: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(words.as_ptr().wrapping_add(at).cast());
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
pub(crate) mod kernel;
#[cfg(target_arch = "aarch64")]
pub(crate) mod neon;
pub(crate) mod scalar;
pub(crate) mod slices;
#[cfg(test)]
mod tests;

/// The most lanes that any vector has. Buffers keep this much slack, since a store always writes a whole vector.
pub(crate) const MAX_LANES: usize = 16;

/// A back end: proof that the CPU has an instruction set.
pub(crate) trait Simd: Copy {
    type Proof: Copy;
    type V32: Arithmetic<Proof = Self::Proof>;
    type V64: Vector<Word = u64, Proof = Self::Proof>;

    /// Whether [`Self::extract`] is one fast instruction. Otherwise it is too slow for an inner loop.
    const FAST_EXTRACT: bool = false;

    /// Whether [`Self::bit_counts`] costs about as little as [`Arithmetic::add_bits`].
    const FAST_POPCOUNT: bool = false;

    fn proof(self) -> Self::Proof;

    /// Runs `work` compiled for this instruction set. That reaches only code inlined into it, so mark the closure and
    /// everything that it calls `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The bits of `word` under `mask`, moved to the low end in order.
    fn extract(self, word: u64, mask: u64) -> u64 {
        (0..64).rev().filter(|bit| mask >> bit & 1 == 1).fold(0, |packed, bit| packed << 1 | word >> bit & 1)
    }

    /// A vector whose lanes add up to the number of bits set in `vector`.
    fn bit_counts(self, vector: Self::V32) -> Self::V32;

    #[inline(always)]
    fn splat<V: Vector<Proof = Self::Proof>>(self, word: V::Word) -> V {
        V::splat(self.proof(), word)
    }

    #[inline(always)]
    fn load<V: Vector<Proof = Self::Proof>>(self, words: &[V::Word], at: usize) -> V {
        V::load(self.proof(), words, at)
    }
}

pub(crate) trait Bitwise:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}
impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bitwise for T {}

/// A register of equal words. A set of lanes is a mask with bit `i` for lane `i`.
pub(crate) trait Vector: Bitwise {
    type Proof: Copy;
    type Word: Bitwise + Default + Eq + Into<u64>;
    const LANES: usize;

    fn splat(proof: Self::Proof, word: Self::Word) -> Self;
    fn load(proof: Self::Proof, words: &[Self::Word], at: usize) -> Self;
    fn store(self, words: &mut [Self::Word], at: usize);

    /// The lanes that are zero.
    fn zeros(self) -> u32;

    /// Stores `lanes` side by side from `at`. The rest of a vector's worth of words may be overwritten.
    fn store_lanes(self, lanes: u32, words: &mut [Self::Word], at: usize);

    /// Those of `lanes` in which `self` and `other` share no bit.
    #[inline(always)]
    fn disjoint(self, other: Self, lanes: u32) -> u32 {
        (self & other).zeros() & lanes
    }

    /// The lanes that are not zero.
    #[inline(always)]
    fn nonzeros(self) -> u32 {
        self.zeros() ^ crate::bits::first(Self::LANES)
    }

    /// The size of a set of lanes.
    #[inline(always)]
    fn count(lanes: u32) -> usize {
        if Self::LANES == 1 { lanes as usize } else { lanes.count_ones() as usize }
    }
}

/// Lane-wise operations on 32-bit words. Sums wrap, and a shift is by less than 32 bits.
pub(crate) trait Arithmetic: Vector<Word = u32> {
    fn plus(self, other: Self) -> Self;
    fn negate(self) -> Self;
    fn shift_up(self, bits: u32) -> Self;
    fn shift_down(self, bits: u32) -> Self;
    fn least(self, other: Self) -> Self;

    /// The sum of the lanes, which must fit 32 bits.
    #[inline(always)]
    fn total(self) -> u32 {
        let mut lanes = [0; MAX_LANES];
        self.store(&mut lanes, 0);
        lanes.iter().sum()
    }

    /// A full adder at every bit position: adds both vectors to `self`, and returns the carries.
    #[inline(always)]
    fn add_bits(&mut self, one: Self, other: Self) -> Self {
        let either = one ^ other;
        let carries = one & other | either & *self;
        *self = *self ^ either;
        carries
    }

    /// The bits of `self` under `mask`, and those of `other` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self, other: Self) -> Self {
        self & mask | other & !mask
    }
}

/// For each set of lanes, the shuffle that moves them to the front. A register has `PARTS` parts to shuffle.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const fn compress_shuffles<const SETS: usize, const PARTS: usize>() -> [[u8; PARTS]; SETS] {
    let parts_per_lane = PARTS / SETS.ilog2() as usize;
    let mut table = [[0; PARTS]; SETS];
    let mut set = 0;
    while set < SETS {
        let mut place = 0;
        let mut part = 0;
        while part < PARTS {
            if set >> (part / parts_per_lane) & 1 == 1 {
                table[set][place] = part as u8;
                place += 1;
            }
            part += 1;
        }
        set += 1;
    }
    table
}
