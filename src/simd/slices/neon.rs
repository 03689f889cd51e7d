//! Bit slices on NEON: a register for each twin, and a byte of eight heads for each lane.

use std::arch::aarch64::*;

use super::{LANES, Sliced, Slices, Tally, byte_mask, byte_planes};
use crate::simd::neon::Neon;

impl Sliced for Neon {
    type Slices = Self;

    fn slices(self) -> Self {
        self
    }
}

impl Neon {
    #[inline(always)]
    fn bytes(self, bytes: &[u8]) -> uint8x16_t {
        // SAFETY: the token proves that the CPU has this instruction, and the slice is as long as a register.
        unsafe { vld1q_u8(bytes[..LANES].as_ptr()) }
    }
}

impl Slices for Neon {
    const HEADS: usize = 8;
    const WORDS: usize = 4;

    type Planes = [[u8; 64]; 2];
    type Rows = uint8x16_t;
    type Mask = uint8x16_t;
    type Heads = [uint8x16_t; 2];
    type Sum = [uint8x16_t; 2];

    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        twin * LANES + lane
    }

    #[inline(always)]
    fn rows(self, rows: [u8; LANES]) -> uint8x16_t {
        self.bytes(&rows)
    }

    #[inline(always)]
    fn mask(self, members: u16) -> uint8x16_t {
        self.bytes(&byte_mask(members))
    }

    #[inline(always)]
    fn no_heads(self) -> Self::Heads {
        self.zero()
    }

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        [self.bytes(&[0; LANES]); 2]
    }

    #[inline(always)]
    fn planes(self, [one, other]: [&[u64]; 2], lens: [usize; 2]) -> Self::Planes {
        [byte_planes(one, lens[0]), byte_planes(other, lens[1])]
    }

    #[inline(always)]
    fn free(
        self,
        planes: &Self::Planes,
        first: [usize; 2],
        open: uint8x16_t,
        rows: [uint8x16_t; 2],
    ) -> [Self::Heads; 2] {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let by_row = |planes: &[u8; 64]| {
                vbicq_u8(open, vorrq_u8(self.bytes(&planes[first[0]..]), self.bytes(&planes[first[1]..])))
            };
            let (one, other) = (by_row(&planes[0]), by_row(&planes[1]));
            rows.map(|rows| [vqtbl1q_u8(one, rows), vqtbl1q_u8(other, rows)])
        }
    }

    #[inline(always)]
    fn add_common(self, sum: Self::Sum, one: Self::Heads, other: Self::Heads) -> Self::Sum {
        // SAFETY: the token proves that the CPU has these instructions.
        let add = |twin: usize| unsafe { vaddq_u8(sum[twin], vcntq_u8(vandq_u8(one[twin], other[twin]))) };
        [add(0), add(1)]
    }

    #[inline(always)]
    fn add_to(self, sum: Self::Sum, lanes: uint8x16_t, tally: &mut Tally) {
        for (counters, sum) in tally.0.chunks_exact_mut(LANES).zip(sum) {
            let (low, high) = counters.split_at_mut(LANES / 2);
            // SAFETY: the token proves that the CPU has these instructions, and each half is as long as a register.
            unsafe {
                let sum = vandq_u8(sum, lanes);
                vst1q_u16(low.as_mut_ptr(), vqaddq_u16(vld1q_u16(low.as_ptr()), vmovl_u8(vget_low_u8(sum))));
                vst1q_u16(high.as_mut_ptr(), vqaddq_u16(vld1q_u16(high.as_ptr()), vmovl_high_u8(sum)));
            }
        }
    }
}
