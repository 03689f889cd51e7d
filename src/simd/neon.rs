//! The NEON back end, for 64-bit Arm.

use std::arch::aarch64::*;

use super::{Arithmetic, Simd, Vector, compress_shuffles};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    /// The shuffles number the bytes of a lane from its low end, so a big-endian CPU gets the scalar kernel.
    pub(crate) fn detect() -> Option<Self> {
        (cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon")).then_some(Self(()))
    }
}

impl Simd for Neon {
    type Proof = Self;
    type V32 = U32x4;
    type V64 = U64x2;

    const FAST_POPCOUNT: bool = true;

    fn proof(self) -> Self {
        self
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "neon")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found this feature.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn bit_counts(self, vector: U32x4) -> U32x4 {
        // SAFETY: a vector proves that the CPU has its instructions.
        U32x4(unsafe { vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u32(vector.0)))) })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct U32x4(uint32x4_t);
#[derive(Clone, Copy)]
pub(crate) struct U64x2(uint64x2_t);

bitwise_operators!(U32x4, vandq_u32, vorrq_u32, veorq_u32, vdupq_n_u32(u32::MAX));
bitwise_operators!(U64x2, vandq_u64, vorrq_u64, veorq_u64, vdupq_n_u64(u64::MAX));

impl Vector for U32x4 {
    type Proof = Neon;
    memory_access!(u32);

    #[inline(always)]
    fn splat(_: Neon, word: u32) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { vaddvq_u32(vandq_u32(vceqzq_u32(self.0), Self::load(Neon(()), &[1, 2, 4, 8], 0).0)) }
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u32], at: usize) {
        static SHUFFLES: [[u8; 16]; 16] = compress_shuffles();
        let order = &SHUFFLES[lanes as usize % 16];
        // SAFETY: a vector proves that the CPU has its instructions, and `order` is as long as a register.
        Self(unsafe { vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(self.0), vld1q_u8(order.as_ptr()))) })
            .store(words, at);
    }
}

impl Vector for U64x2 {
    type Proof = Neon;
    memory_access!(u64);

    #[inline(always)]
    fn splat(_: Neon, word: u64) -> Self {
        // SAFETY: the token proves that the CPU has this instruction.
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: a vector proves that the CPU has its instructions.
        unsafe { vaddvq_u64(vandq_u64(vceqzq_u64(self.0), Self::load(Neon(()), &[1, 2], 0).0)) as u32 }
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u64], at: usize) {
        static SHUFFLES: [[u8; 16]; 4] = compress_shuffles();
        let order = &SHUFFLES[lanes as usize % 4];
        // SAFETY: a vector proves that the CPU has its instructions, and `order` is as long as a register.
        Self(unsafe { vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u64(self.0), vld1q_u8(order.as_ptr()))) })
            .store(words, at);
    }
}

impl Arithmetic for U32x4 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { vaddq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn negate(self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { vsubq_u32(vdupq_n_u32(0), self.0) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { vshlq_u32(self.0, vdupq_n_s32(bits as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { vshlq_u32(self.0, vdupq_n_s32(-(bits as i32))) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // SAFETY: a vector proves that the CPU has its instructions.
        Self(unsafe { vminq_u32(self.0, other.0) })
    }
}
