//! Bit slices on AVX-512: 32 bits for each lane, with 16 heads of each twin.
//!
//! They need GFNI, VBMI and BITALG, so Skylake and Cascade Lake take the slices of AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LANES, RUN, Sliced, Slices, Tally, absent};
use crate::simd::avx2::Avx2;
use crate::simd::avx512::Avx512;

impl Sliced for Avx512<false> {
    type Slices = Avx2<false>;

    fn slices(self) -> Avx2<false> {
        self.narrow()
    }
}

impl Sliced for Avx512<true> {
    type Slices = Self;

    fn slices(self) -> Self {
        self
    }
}

/// A shuffle that takes byte `$from` to each `$place`.
macro_rules! shuffle {
    (|$place:ident| $from:expr) => {{
        let (mut order, mut $place) = ([0u8; 64], 0);
        while $place < 64 {
            order[$place] = $from as u8;
            $place += 1;
        }
        // SAFETY: any bits are a valid register.
        unsafe { transmute::<[u8; 64], __m512i>(order) }
    }};
}

/// Gathers the same byte of eight heads into one word. GFNI reads the rows of a matrix from the last byte.
const BY_BYTE: __m512i = shuffle!(|place| (7 - place % 8) * 8 + place / 8);

/// Undoes [`super::head_bit`], and deals the planes so that interleaving within 128 bits leaves them in order.
const BY_DIAGONAL: __m512i = shuffle!(|place| {
    let number = place / 4 % 4 * 16 + place / 16 * 4 + place % 4;
    number % 8 * 8 + number / 8
});

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes([u32; 64]);

/// The same set with a bit for each member, and with two.
#[derive(Clone, Copy)]
pub(crate) struct Mask(u16, u32);

impl Avx512<true> {
    /// The 64 planes of eight heads, a byte each, in the order of [`BY_DIAGONAL`].
    #[inline(always)]
    fn byte_planes(self, heads: &[u64]) -> __m512i {
        // SAFETY: the token proves that the CPU has these instructions, and the slice is as long as a register.
        unsafe {
            let matrices = _mm512_permutexvar_epi8(BY_BYTE, _mm512_loadu_si512(heads[..8].as_ptr().cast()));
            // Multiplying the unit vectors by a matrix of bits gives its columns.
            let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
            _mm512_permutexvar_epi8(BY_DIAGONAL, _mm512_gf2p8affine_epi64_epi8::<0>(units, matrices))
        }
    }
}

impl Slices for Avx512<true> {
    const HEADS: usize = 16;
    const WORDS: usize = 8;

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
    fn planes(self, [one, other]: [&[u64]; 2], lens: [usize; 2]) -> Planes {
        let (a, b) = (self.byte_planes(one), self.byte_planes(&one[8..]));
        let (c, d) = (self.byte_planes(other), self.byte_planes(&other[8..]));
        // SAFETY: the token proves that the CPU has these instructions, and any bits are valid planes.
        unsafe {
            let (one_low, one_high) = (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b));
            let (other_low, other_high) = (_mm512_unpacklo_epi8(c, d), _mm512_unpackhi_epi8(c, d));
            // An absent head takes every diagonal below 32, and each square has one of those.
            let absent = _mm512_set1_epi32(i32::from(absent(lens[0])) | i32::from(absent(lens[1])) << 16);
            transmute([
                _mm512_or_si512(_mm512_unpacklo_epi16(one_low, other_low), absent),
                _mm512_or_si512(_mm512_unpackhi_epi16(one_low, other_low), absent),
                _mm512_unpacklo_epi16(one_high, other_high),
                _mm512_unpackhi_epi16(one_high, other_high),
            ])
        }
    }

    #[inline(always)]
    fn free(self, planes: &Planes, first: [usize; 2], open: Mask, rows: [__m512i; 2]) -> [__m512i; 2] {
        let (rising, falling) = (&planes.0[first[0]..][..LANES], &planes.0[first[1]..][..LANES]);
        // SAFETY: the token proves that the CPU has these instructions, and each slice is as long as a register.
        unsafe {
            let (rising, falling) =
                (_mm512_loadu_si512(rising.as_ptr().cast()), _mm512_loadu_si512(falling.as_ptr().cast()));
            // The constant is the truth table of "neither".
            let free = _mm512_maskz_ternarylogic_epi32::<0x01>(open.0, rising, falling, falling);
            [_mm512_permutexvar_epi32(rows[0], free), _mm512_permutexvar_epi32(rows[1], free)]
        }
    }

    #[inline(always)]
    fn add_common(self, sum: __m512i, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe { _mm512_add_epi16(sum, _mm512_popcnt_epi16(_mm512_and_si512(one, other))) }
    }

    #[inline(always)]
    fn add_to(self, sum: __m512i, lanes: Mask, tally: &mut Tally) {
        // SAFETY: the token proves that the CPU has this instruction. A tally is one aligned register of any bits.
        unsafe {
            let counters = &mut *(&raw mut *tally).cast::<__m512i>();
            *counters = _mm512_mask_adds_epu16(*counters, lanes.1, *counters, sum);
        }
    }

    #[inline(always)]
    fn transpose(self, tallies: &[Tally; RUN]) -> [[u16; RUN]; 2 * LANES] {
        self.narrow().transpose(tallies)
    }
}
