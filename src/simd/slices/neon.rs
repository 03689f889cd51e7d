//! Bit slices on NEON: a register for each twin, and a byte of eight heads for each lane.

use std::arch::aarch64::*;

use super::words::{byte_mask, word_layout};
use super::{LANES, Sliced, Slices, Tally, starts};
use crate::simd::neon::Neon;

impl Sliced for Neon {
    fn slices(self) -> impl Slices {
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
    word_layout!();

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
    fn free<const N: usize>(
        self,
        planes: &Self::Planes,
        first: [u8; 2],
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N] {
        let ([rising, falling], mut free) = (starts(first), [self.no_heads(); N]);
        for (twin, planes) in planes.iter().enumerate() {
            // SAFETY: the token proves that the CPU has these instructions.
            unsafe {
                let by_row = vbicq_u8(open, vorrq_u8(self.bytes(&planes[rising..]), self.bytes(&planes[falling..])));
                free.iter_mut().zip(rows).for_each(|(free, rows)| free[twin] = vqtbl1q_u8(by_row, rows));
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: Self::Heads, other: Self::Heads) -> Self::Heads {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { [vandq_u8(one[0], other[0]), vandq_u8(one[1], other[1])] }
    }

    #[inline(always)]
    fn add_count(self, sum: Self::Sum, heads: Self::Heads) -> Self::Sum {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe { [vaddq_u8(sum[0], vcntq_u8(heads[0])), vaddq_u8(sum[1], vcntq_u8(heads[1]))] }
    }

    #[inline(always)]
    fn add_lanes(self, sum: Self::Sum, more: Self::Sum, lanes: uint8x16_t) -> Self::Sum {
        let more = self.both(more, [lanes; 2]);
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { [vaddq_u8(sum[0], more[0]), vaddq_u8(sum[1], more[1])] }
    }

    #[inline(always)]
    fn add_to(self, sum: Self::Sum, tally: &mut Tally) {
        for (counters, sum) in tally.0.chunks_exact_mut(LANES).zip(sum) {
            let (low, high) = counters.split_at_mut(LANES / 2);
            // SAFETY: the token proves that the CPU has these instructions, and each half is as long as a register.
            unsafe {
                vst1q_u16(low.as_mut_ptr(), vqaddq_u16(vld1q_u16(low.as_ptr()), vmovl_u8(vget_low_u8(sum))));
                vst1q_u16(high.as_mut_ptr(), vqaddq_u16(vld1q_u16(high.as_ptr()), vmovl_high_u8(sum)));
            }
        }
    }
}
