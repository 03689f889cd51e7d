//! The AVX2 back end.
//!
//! It is compiled twice: with `pext`, which the join gains from, and without, for AMD before Zen 3, where that is
//! microcoded.

use std::arch::x86_64::*;

use super::{Arithmetic, Simd, Vector, compress_shuffles};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2<const EXTRACT: bool>(());

impl<const EXTRACT: bool> Avx2<EXTRACT> {
    pub(crate) fn detect() -> Option<Self> {
        let usable = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        // SAFETY: every x86-64 CPU has this leaf of CPUID.
        #[allow(unused_unsafe, reason = "older compilers need it")]
        let signature = || unsafe { __cpuid(1) }.eax;
        (usable && (!EXTRACT || has_fast_extract(signature()))).then_some(Self(()))
    }
}

/// The slow ones are AMD's and Hygon's families 15h to 18h. No other maker uses those numbers.
fn has_fast_extract(signature: u32) -> bool {
    let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
    !(0x15..=0x18).contains(&family)
}

impl<const EXTRACT: bool> Simd for Avx2<EXTRACT> {
    type Proof = Avx2<false>;
    type V32 = U32x8;
    type V64 = U64x4;

    const FAST_EXTRACT: bool = EXTRACT;

    fn proof(self) -> Avx2<false> {
        Avx2(())
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: the token proves that the CPU has BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn bit_counts(self, vector: U32x8) -> U32x8 {
        // SAFETY: a vector proves that the CPU has its instructions.
        U32x8(unsafe {
            let counts = _mm256_broadcastsi128_si256(nibble_counts());
            let nibble = _mm256_set1_epi8(0xF);
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(vector.0, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi32::<4>(vector.0), nibble));
            _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256())
        })
    }
}

/// The number of bits in each value from 0 to 15.
#[inline]
#[target_feature(enable = "sse2")]
pub(super) fn nibble_counts() -> __m128i {
    _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)
}

#[derive(Clone, Copy)]
pub(crate) struct U32x8(__m256i);
#[derive(Clone, Copy)]
pub(crate) struct U64x4(__m256i);

bitwise_operators!(U32x8, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi8(-1));
bitwise_operators!(U64x4, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi8(-1));

impl U32x8 {
    #[inline(always)]
    fn shuffle(self, order: [u8; 8]) -> __m256i {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            _mm256_permutevar8x32_epi32(self.0, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(order))))
        }
    }
}

impl Vector for U32x8 {
    type Proof = Avx2<false>;
    memory_access!(u32);

    #[inline(always)]
    fn splat(_: Avx2<false>, word: u32) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) as u32 }
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u32], at: usize) {
        static SHUFFLES: [[u8; 8]; 256] = compress_shuffles();
        Self(self.shuffle(SHUFFLES[lanes as usize % 256])).store(words, at);
    }
}

impl Vector for U64x4 {
    type Proof = Avx2<false>;
    memory_access!(u64);

    #[inline(always)]
    fn splat(_: Avx2<false>, word: u64) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))) as u32 }
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u64], at: usize) {
        static SHUFFLES: [[u8; 8]; 16] = compress_shuffles();
        Self(U32x8(self.0).shuffle(SHUFFLES[lanes as usize % 16])).store(words, at);
    }
}

impl Arithmetic for U32x8 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn negate(self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm256_sub_epi32(_mm256_setzero_si256(), self.0) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm256_sllv_epi32(self.0, _mm256_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm256_srlv_epi32(self.0, _mm256_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm256_min_epu32(self.0, other.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::has_fast_extract;

    #[test]
    fn extract_is_avoided_on_amd_before_zen_3() {
        let excavator = 0x0066_0F01;
        let zen_1 = 0x0080_0F12;
        let zen_2 = 0x0083_0F10;
        let hygon = 0x0090_0F01;
        let haswell = 0x0003_06C3;
        let alder_lake = 0x0009_0672;
        let zen_3 = 0x00A0_0F11;
        let zen_5 = 0x00B0_0F21;
        assert_eq!([excavator, zen_1, zen_2, hygon].map(has_fast_extract), [false; 4]);
        assert_eq!([haswell, alder_lake, zen_3, zen_5].map(has_fast_extract), [true; 4]);
    }
}
