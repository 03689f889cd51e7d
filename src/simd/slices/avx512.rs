//! Bit slices on AVX-512: 32 bits for each lane, with 16 heads of each twin.
//!
//! A rack is four *stripes*, each with 16 bits of every head, so that 32 heads are sifted at once. All this needs GFNI,
//! VBMI2 and BITALG, so Skylake and Cascade Lake take the slices of AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Head, LANES, RUN, Sliced, Slices, Span, Tally, starts};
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
        let (mut order, mut $place) = ([0u8; 64], 0);
        while $place < 64 {
            order[$place] = $from as u8;
            $place += 1;
        }
        // SAFETY: any bits are a valid register.
        unsafe { transmute::<[u8; 64], __m512i>(order) }
    }};
}

/// Makes a matrix of the low bytes of each eight heads, and one of their high bytes. GFNI reads rows from the last
/// byte.
const BY_BYTE: __m512i = shuffle!(|place| place / 16 * 16 + 2 * (7 - place % 8) + place / 8 % 2);

/// Gathers the four bytes of each plane from those matrices, once they are transposed.
const BY_PLANE: __m512i = shuffle!(|place| place % 4 * 16 + place / 4);

const STRIPES: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes([u32; 64]);

/// The same set with a bit for each member, and with two.
#[derive(Clone, Copy)]
pub(crate) struct Mask(u16, u32);

/// Where head `at` is in each stripe of `rack`, as an offset in 16-bit words. `heads` must fit from there.
#[inline(always)]
fn stripes(rack: &[u64], at: usize, heads: usize) -> [usize; STRIPES] {
    assert!(at + heads <= rack.len(), "a vector must lie within its rack");
    [at, at + rack.len(), at + 2 * rack.len(), at + 3 * rack.len()]
}

impl Slices for Avx512<true> {
    const LINE: usize = 32;
    const HEADS: usize = 16;
    const WORDS: [usize; 2] = [8, 4];
    const SHORT_LIST: f64 = 50.0;

    /// For each stripe, her bits twice over, since only words of 32 bits are broadcast for free.
    type Queen = [u32; STRIPES];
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

    #[inline(always)]
    fn queen(queen: Head) -> Self::Queen {
        std::array::from_fn(|stripe| u32::from((queen >> (16 * stripe)) as u16) * 0x0001_0001)
    }

    #[inline(always)]
    fn put(self, head: Head, rack: &mut [u64], at: usize) {
        for (stripe, at) in stripes(rack, at, 1).into_iter().enumerate() {
            // SAFETY: `stripes` found that this is within the rack.
            unsafe { rack.as_mut_ptr().cast::<u16>().add(at).write((head >> (16 * stripe)) as u16) }
        }
    }

    #[inline(always)]
    fn sift(self, (from, list): (&[u64], Span), queen: &Self::Queen, to: &mut [u64], end: usize) -> usize {
        assert!(
            list.start() + Self::LINE <= from.len() && end + Self::LINE <= to.len(),
            "a vector must lie within its rack"
        );
        let (mut heads, mut queens, mut attacks) = ([self.zero(); STRIPES], [self.zero(); STRIPES], self.zero());
        // SAFETY: the token proves that the CPU has these instructions, and each stripe has room for a line.
        unsafe {
            for stripe in 0..STRIPES {
                let source = from.as_ptr().cast::<u16>().add(stripe * from.len()).add(list.start());
                (heads[stripe], queens[stripe]) =
                    (_mm512_loadu_si512(source.cast()), _mm512_set1_epi32(queen[stripe] as i32));
                // The constant is the truth table of "the first, or both of the others".
                attacks = _mm512_ternarylogic_epi32::<0xF8>(attacks, heads[stripe], queens[stripe]);
            }
            let filled = _bzhi_u32(u32::MAX, list.len().min(Self::LINE) as u32);
            let kept = _mm512_mask_testn_epi16_mask(filled, attacks, attacks);
            for stripe in 0..STRIPES {
                let heads = _mm512_or_si512(heads[stripe], queens[stripe]);
                let target = to.as_mut_ptr().cast::<u16>().add(stripe * to.len()).add(end);
                _mm512_storeu_si512(target.cast(), _mm512_mask_compress_epi16(heads, kept, heads));
            }
            end + kept.count_ones() as usize
        }
    }

    #[inline(always)]
    fn planes(self, rack: &[u64], [one, other]: [Span; 2], word: usize) -> Self::Planes {
        let (one, other) = (one.skip(word * Self::HEADS), other.skip(word * Self::HEADS));
        let (ones, others) = (stripes(rack, one.start(), Self::HEADS), stripes(rack, other.start(), Self::HEADS));
        let (heads, mut planes) = (rack.as_ptr().cast::<u16>(), [self.zero(); STRIPES]);
        // SAFETY: the token proves that the CPU has these instructions, `stripes` found room for each half of a
        // register, and any bits are valid planes.
        unsafe {
            for stripe in 0..STRIPES {
                let one = _mm512_castsi256_si512(_mm256_loadu_si256(heads.add(ones[stripe]).cast()));
                let both = _mm512_inserti64x4::<1>(one, _mm256_loadu_si256(heads.add(others[stripe]).cast()));
                // Multiplying the unit vectors by a matrix of bits gives its columns.
                let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
                let columns = _mm512_gf2p8affine_epi64_epi8::<0>(units, _mm512_permutexvar_epi8(BY_BYTE, both));
                planes[stripe] = _mm512_permutexvar_epi8(BY_PLANE, columns);
            }
            // An absent head takes every rising diagonal.
            let absent = _mm512_set1_epi32(!(one.filled(Self::HEADS) | other.filled(Self::HEADS) << 16) as i32);
            transmute([_mm512_or_si512(planes[0], absent), _mm512_or_si512(planes[1], absent), planes[2], planes[3]])
        }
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
        let (rising, falling) = (&planes.0[rising..][..LANES], &planes.0[falling..][..LANES]);
        // SAFETY: the token proves that the CPU has these instructions, and each slice is as long as a register.
        unsafe {
            let (rising, falling) =
                (_mm512_loadu_si512(rising.as_ptr().cast()), _mm512_loadu_si512(falling.as_ptr().cast()));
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
    fn transpose(self, tallies: &[Tally; RUN]) -> [[u16; RUN]; 2 * LANES] {
        self.narrow().transpose(tallies)
    }
}
