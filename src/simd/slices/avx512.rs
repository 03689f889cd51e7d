//! Bit slices on AVX-512: 32 bits for each lane, with 16 heads of each twin.
//!
//! They need GFNI, VBMI2 and BITALG, so Skylake and Cascade Lake take the slices of AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::arena::{EVEN, place};
use super::{CHUNK, Chunk, LANES, Running, Sliced, Slices, Stripes, TILE, Tally, starts};
use crate::simd::Simd;
use crate::simd::avx512::Avx512;

impl Sliced for Avx512<false> {
    fn slices(self) -> impl Slices {
        self.narrow()
    }
}

impl Sliced for Avx512<true> {
    fn slices(self) -> impl Slices {
        self
    }
}

/// A shuffle that takes byte `$from` to each `$place`.
macro_rules! shuffle {
    (|$place:ident| $from:expr) => {{
        let mut order = [0u8; 64];
        let mut $place = 0;
        while $place < 64 {
            order[$place] = $from as u8;
            $place += 1;
        }
        // SAFETY: any bits are a valid register.
        unsafe { transmute::<[u8; 64], __m512i>(order) }
    }};
}

/// Makes a matrix of each byte of the first eight heads of a chunk, and of the last eight.
const BY_BYTE: __m512i = shuffle!(|to| to / 8 % 2 * 32 + to % 8 * 4 + to / 16);

/// Once those are transposed for each twin, these gather the four bytes of the first 16 planes, and of the last.
const BY_PLANE: [__m512i; 2] = [shuffle!(|to| plane_byte(to)), shuffle!(|to| plane_byte(64 + to))];

const fn plane_byte(byte: usize) -> usize {
    let twin = byte / 2 % 2;
    let eight = byte % 2;
    let bit = place(byte / 4);
    64 * twin + bit / 8 * 16 + eight * 8 + bit % 8
}

/// The numbers of the heads of two chunks.
const NUMBERS: __m512i = shuffle!(|to| to);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes([u32; 64]);

/// The same set with a bit for each member, and with two.
#[derive(Clone, Copy)]
pub(crate) struct Mask(u16, u32);

impl Avx512<true> {
    #[inline(always)]
    fn stripe(self, stripe: &[u32; CHUNK]) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction, and the array is as long as a register.
        unsafe { _mm512_loadu_epi32(stripe.as_ptr().cast()) }
    }
}

impl Slices for Avx512<true> {
    const HEADS: usize = 16;
    const PASS: usize = 16;
    const FILTERED: usize = 2 * CHUNK;
    const SHORT_LIST: f64 = 50.0;

    type Planes = Planes;
    type Rows = __m512i;
    type Mask = Mask;
    type Heads = __m512i;
    type Sum = __m512i;

    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        2 * lane + twin
    }

    #[inline(always)]
    fn rows(self, rows: [u8; LANES]) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction, and any bits are a valid register.
        unsafe { _mm512_cvtepu8_epi32(transmute::<[u8; LANES], __m128i>(rows)) }
    }

    #[inline(always)]
    fn mask(self, members: u16) -> Mask {
        // SAFETY: the token proves that the CPU has BMI2.
        Mask(members, 3 * unsafe { _pdep_u32(members.into(), 0x5555_5555) })
    }

    #[inline(always)]
    fn no_heads(self) -> __m512i {
        self.zero()
    }

    #[inline(always)]
    fn zero(self) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::enter(self, work)
    }

    /// Few heads are kept, and compressing and storing them is slow. So those of both chunks share that.
    #[inline(always)]
    fn filter(self, [one, other]: [Chunk; 2], diagonals: u32, kept: Stripes<&mut [u32; 2 * CHUNK]>) -> usize {
        let hers = [self.stripe(one[0]), self.stripe(other[0])];
        let rest = [self.stripe(one[1]), self.stripe(other[1])];
        // SAFETY: the token proves that the CPU has these instructions, and a chunk is as long as a register.
        unsafe {
            let queen = _mm512_set1_epi32(diagonals as i32);
            let free = [_mm512_testn_epi32_mask(hers[0], queen), _mm512_testn_epi32_mask(hers[1], queen)];
            let free = _mm512_kunpackw(free[1].into(), free[0].into());
            // Zeroing the rest would be as good, but waits for the register's last value on Zen 4 and 5.
            let numbers = _mm512_castsi512_si256(NUMBERS);
            let numbers = _mm256_mask_compress_epi8(numbers, free, numbers);
            let mut keep = |at: usize, numbers: __m128i| {
                let order = _mm512_cvtepu8_epi32(numbers);
                let hers = _mm512_or_si512(_mm512_permutex2var_epi32(hers[0], order, hers[1]), queen);
                let rest = _mm512_permutex2var_epi32(rest[0], order, rest[1]);
                _mm512_storeu_epi32(kept[0][at..][..CHUNK].as_mut_ptr().cast(), hers);
                _mm512_storeu_epi32(kept[1][at..][..CHUNK].as_mut_ptr().cast(), rest);
            };
            keep(0, _mm256_castsi256_si128(numbers));
            let len = free.count_ones() as usize;
            if len > CHUNK {
                keep(CHUNK, _mm256_extracti128_si256::<1>(numbers));
            }
            len
        }
    }

    #[inline(always)]
    fn transpose_chunk(self, twins: [Chunk; 2], planes: &mut [Planes]) {
        /// The truth table of `if a { b } else { c }`.
        const SELECT: i32 = 0xCA;
        let mut all = [[self.zero(); 2]; 2];
        // SAFETY: the token proves that the CPU has these instructions, and any bits are valid planes.
        unsafe {
            let even = _mm512_set1_epi32(EVEN as i32);
            for (direction, planes) in all.iter_mut().enumerate() {
                let mut columns = [self.zero(); 2];
                for (columns, twin) in columns.iter_mut().zip(twins) {
                    let stripes = [self.stripe(twin[direction]), self.stripe(twin[1 - direction])];
                    let diagonals = _mm512_ternarylogic_epi32::<SELECT>(even, stripes[0], stripes[1]);
                    let matrices = _mm512_permutexvar_epi8(BY_BYTE, diagonals);
                    // Multiplying the unit vectors by a matrix of bits gives its columns.
                    let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
                    *columns = _mm512_gf2p8affine_epi64_epi8::<0>(units, matrices);
                }
                for (planes, order) in planes.iter_mut().zip(BY_PLANE) {
                    *planes = _mm512_permutex2var_epi8(columns[0], order, columns[1]);
                }
            }
            planes[0] = transmute::<[[__m512i; 2]; 2], Planes>(all);
        }
    }

    fn no_planes(self) -> Planes {
        Planes([0; _])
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
        let rising = &planes.0[rising..][..LANES];
        let falling = &planes.0[falling..][..LANES];
        // SAFETY: the token proves that the CPU has these instructions, and each slice is as long as a register.
        unsafe {
            let rising = _mm512_loadu_si512(rising.as_ptr().cast());
            let falling = _mm512_loadu_si512(falling.as_ptr().cast());
            // The constant is the truth table of "neither".
            let by_row = _mm512_maskz_ternarylogic_epi32::<0x01>(open.0, rising, falling, falling);
            for (free, rows) in free.iter_mut().zip(rows) {
                *free = _mm512_permutexvar_epi32(rows, by_row);
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm512_and_si512(one, other) }
    }

    #[inline(always)]
    fn add_count(self, sum: __m512i, heads: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe { _mm512_add_epi16(sum, _mm512_popcnt_epi16(heads)) }
    }

    /// It keeps the heads that were met an odd number of times, and counts only the carries: five operations, not six.
    #[inline(always)]
    fn add_pairs(self, (before, carries): Running<Self>, [one, other]: [[__m512i; 2]; 2]) -> Running<Self> {
        /// The truth tables of `a ^ (b & c)`, and of `(a & !b) | (b & !c)`: a bit fell from 1 to 0.
        const FLIP: i32 = 0x78;
        const FELL: i32 = 0x74;
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe {
            let between = _mm512_ternarylogic_epi32::<FLIP>(before, one[0], one[1]);
            let after = _mm512_ternarylogic_epi32::<FLIP>(between, other[0], other[1]);
            (after, self.add_count(carries, _mm512_ternarylogic_epi32::<FELL>(before, between, after)))
        }
    }

    #[inline(always)]
    fn total(self, (odd, carries): Running<Self>) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction.
        self.add_count(unsafe { _mm512_add_epi16(carries, carries) }, odd)
    }

    #[inline(always)]
    fn add_lanes(self, sum: __m512i, more: __m512i, lanes: Mask) -> __m512i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm512_mask_add_epi16(sum, lanes.1, sum, more) }
    }

    #[inline(always)]
    fn add_to(self, sum: __m512i, tally: &mut Tally) {
        // SAFETY: the token proves that the CPU has this instruction. A tally is one aligned register of any bits.
        unsafe {
            let counters = &mut *(&raw mut *tally).cast::<__m512i>();
            *counters = _mm512_adds_epu16(*counters, sum);
        }
    }

    #[inline(always)]
    fn transpose(self, tallies: &[Tally; TILE]) -> [[u16; TILE]; 2 * LANES] {
        self.narrow().transpose(tallies)
    }
}
