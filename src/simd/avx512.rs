//! The AVX-512 back end.
//!
//! It is compiled twice: with the extensions that count and shuffle bits (VPOPCNTDQ, BITALG, VBMI, VBMI2 and GFNI),
//! which came together in Ice Lake and Zen 4, and without them, for Skylake and Cascade Lake.

use std::arch::x86_64::*;

use super::avx2::{Avx2, nibble_counts};
use super::{Arithmetic, Simd, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const POPCOUNT: bool>(Avx2<false>);

impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
    pub(crate) fn detect() -> Option<Self> {
        let has_bit_extensions = is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("gfni");
        let usable = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && (!POPCOUNT || has_bit_extensions);
        Avx2::detect().filter(|_| usable).map(Self)
    }

    pub(super) fn narrow(self) -> Avx2<false> {
        self.0
    }
}

impl<const POPCOUNT: bool> Simd for Avx512<POPCOUNT> {
    type Proof = Avx512<false>;
    type V32 = U32x16;
    type V64 = U64x8;

    const FAST_EXTRACT: bool = true;
    const FAST_POPCOUNT: bool = POPCOUNT;

    fn proof(self) -> Avx512<false> {
        Avx512(self.0)
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,popcnt,bmi1,bmi2")]
        fn without_popcount<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,popcnt,bmi1,bmi2")]
        #[target_feature(enable = "avx512vpopcntdq,avx512bitalg,avx512vbmi,avx512vbmi2,gfni")]
        fn with_popcount<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each feature of the function that `POPCOUNT` picks.
        unsafe { if POPCOUNT { with_popcount(work) } else { without_popcount(work) } }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: the token proves that the CPU has BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn bit_counts(self, vector: U32x16) -> U32x16 {
        // SAFETY: the token proves that the CPU has these instructions, and VPOPCNTDQ if `POPCOUNT`.
        U32x16(unsafe {
            if POPCOUNT {
                _mm512_popcnt_epi32(vector.0)
            } else {
                let counts = _mm512_broadcast_i32x4(nibble_counts());
                let nibble = _mm512_set1_epi8(0xF);
                let low = _mm512_shuffle_epi8(counts, _mm512_and_si512(vector.0, nibble));
                let high = _mm512_shuffle_epi8(counts, _mm512_and_si512(_mm512_srli_epi32::<4>(vector.0), nibble));
                _mm512_sad_epu8(_mm512_add_epi8(low, high), _mm512_setzero_si512())
            }
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct U32x16(__m512i);
#[derive(Clone, Copy)]
pub(crate) struct U64x8(__m512i);

bitwise_operators!(U32x16, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi8(-1));
bitwise_operators!(U64x8, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_set1_epi8(-1));

impl Vector for U32x16 {
    type Proof = Avx512<false>;
    memory_access!(u32);

    #[inline(always)]
    fn disjoint(self, other: Self, lanes: u32) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_mask_testn_epi32_mask(lanes as u16, self.0, other.0).into() }
    }

    #[inline(always)]
    fn splat(_: Avx512<false>, word: u32) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_testn_epi32_mask(self.0, self.0).into() }
    }

    /// The merging form: on Zen 4 and 5 the zeroing form waits for its old destination, and the storing form is slow.
    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u32], at: usize) {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_mask_compress_epi32(self.0, lanes as u16, self.0) }).store(words, at);
    }

    #[inline(always)]
    fn nonzeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_test_epi32_mask(self.0, self.0).into() }
    }
}

impl Vector for U64x8 {
    type Proof = Avx512<false>;
    memory_access!(u64);

    #[inline(always)]
    fn disjoint(self, other: Self, lanes: u32) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_mask_testn_epi64_mask(lanes as u8, self.0, other.0).into() }
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u64], at: usize) {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_mask_compress_epi64(self.0, lanes as u8, self.0) }).store(words, at);
    }

    #[inline(always)]
    fn splat(_: Avx512<false>, word: u64) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { _mm512_testn_epi64_mask(self.0, self.0).into() }
    }
}

impl Arithmetic for U32x16 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    /// Two instructions, where the compiler finds three. Each constant is a truth table.
    #[inline(always)]
    fn add_bits(&mut self, one: Self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe {
            self.0 = _mm512_ternarylogic_epi32::<0x96>(self.0, one.0, other.0);
            Self(_mm512_ternarylogic_epi32::<0xD4>(one.0, other.0, self.0))
        }
    }

    #[inline(always)]
    fn negate(self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_sub_epi32(_mm512_setzero_si512(), self.0) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_sllv_epi32(self.0, _mm512_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_srlv_epi32(self.0, _mm512_set1_epi32(bits as i32)) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { _mm512_min_epu32(self.0, other.0) })
    }
}
