//! Bit slices on NEON: a register for each twin, and a byte of eight heads for each lane.

use std::arch::aarch64::*;

use super::arena::EVEN;
use super::{CHUNK, Chunk, LANES, Sliced, Slices, Stripes, Tally, byte_mask, starts};
use crate::simd::neon::Neon;
use crate::simd::{Simd, compress_shuffles};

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

    /// Swaps the bits of `other` under `low` with the bits of `one` that stand `DISTANCE` above them.
    #[inline(always)]
    fn swap<const DISTANCE: i32>(self, one: uint32x4_t, other: uint32x4_t, low: u32) -> (uint32x4_t, uint32x4_t) {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let low = vdupq_n_u32(low);
            (vbslq_u32(low, one, vshlq_n_u32::<DISTANCE>(other)), vbslq_u32(low, vshrq_n_u32::<DISTANCE>(one), other))
        }
    }
}

impl Slices for Neon {
    const HEADS: usize = 8;
    const PASS: usize = 14;
    const SHORT_LIST: f64 = 8.0;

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
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::enter(self, work)
    }

    /// One sum across the lanes gives the masks of a whole chunk, with a byte for each four heads.
    #[inline(always)]
    fn filter(self, [chunk, _]: [Chunk; 2], diagonals: u32, kept: Stripes<&mut [u32; 2 * CHUNK]>) -> usize {
        static SHUFFLES: [[u8; 16]; 16] = compress_shuffles();
        static KEPT: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let mut len = 0;
        // SAFETY: the token proves that the CPU has these instructions. A chunk is four registers long, and each
        // round keeps no more heads than one holds.
        unsafe {
            let queen = vdupq_n_u32(diagonals);
            let mut free = vdupq_n_u32(0);
            let old = chunk.map(|half| std::mem::transmute::<[u32; CHUNK], [uint32x4_t; 4]>(*half));
            for (four, shift) in [0, 8, 16, 24].into_iter().enumerate() {
                let attacked = vtstq_u32(old[0][four], queen);
                let bits = [1 << shift, 2 << shift, 4 << shift, 8 << shift];
                free = vorrq_u32(free, vbicq_u32(vld1q_u32(bits.as_ptr()), attacked));
            }
            for (four, free) in vaddvq_u32(free).to_le_bytes().into_iter().enumerate() {
                let free = usize::from(free % 16);
                for (stripe, heads) in [vorrq_u32(old[0][four], queen), old[1][four]].into_iter().enumerate() {
                    let heads = vqtbl1q_u8(vreinterpretq_u8_u32(heads), self.bytes(&SHUFFLES[free]));
                    vst1q_u8(kept[stripe].as_mut_ptr().add(len).cast(), heads);
                }
                len += usize::from(KEPT[free]);
            }
        }
        len
    }

    /// Each of three rounds moves one digit of a head's number from the number of its register to that of its bit.
    #[inline(always)]
    fn transpose_chunk(self, twins: [Chunk; 2], planes: &mut [Self::Planes]) {
        for (word, planes) in planes[..2].iter_mut().enumerate() {
            for (planes, twin) in planes.iter_mut().zip(twins) {
                for (direction, planes) in planes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                    // SAFETY: the token proves that the CPU has these instructions. Half of each head of a word is two
                    // registers, and so are their planes.
                    unsafe {
                        let even = vld1q_u32_x2(twin[direction][8 * word..].as_ptr());
                        let odd = vld1q_u32_x2(twin[1 - direction][8 * word..].as_ptr());
                        let one = vbslq_u32(vdupq_n_u32(EVEN), even.0, odd.0);
                        let other = vbslq_u32(vdupq_n_u32(EVEN), even.1, odd.1);
                        let (low, high) = self.swap::<4>(one, other, 0x0F0F_0F0F);
                        let (low, high) = self.swap::<2>(vzip1q_u32(low, high), vzip2q_u32(low, high), 0x3333_3333);
                        let (low, high) = self.swap::<1>(vzip1q_u32(low, high), vzip2q_u32(low, high), 0x5555_5555);
                        vst1q_u8_x2(
                            planes.as_mut_ptr(),
                            uint8x16x2_t(vreinterpretq_u8_u32(low), vreinterpretq_u8_u32(high)),
                        );
                    }
                }
            }
        }
    }

    fn no_planes(self) -> Self::Planes {
        [[0; _]; _]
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
        column: usize,
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N] {
        let [rising, falling] = starts(column);
        let mut free = [self.no_heads(); N];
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
