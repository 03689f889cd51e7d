//! Bit slices on AVX2: half a register for each twin, and a byte of eight heads for each lane.
//!
//! Bits are counted by looking up nibbles, so a set of heads is split into its two nibbles once, before its many uses.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::words::{byte_mask, word_layout};
use super::{LANES, RUN, Sliced, Slices, Span, Tally, starts};
use crate::simd::Simd;
use crate::simd::avx2::{Avx2, nibble_counts};

impl<const EXTRACT: bool> Sliced for Avx2<EXTRACT> {
    fn slices(self) -> impl Slices {
        self.proof()
    }
}

impl Avx2<false> {
    /// The 16 bytes from `at` of each of two slices.
    #[inline(always)]
    fn halves<T: Copy>(self, low: &[T], high: &[T], at: usize) -> __m256i {
        let range = at..at + 16 / size_of::<T>();
        // SAFETY: the token proves that the CPU has these instructions, and each slice is 16 bytes long.
        unsafe { _mm256_loadu2_m128i(high[range.clone()].as_ptr().cast(), low[range].as_ptr().cast()) }
    }

    /// Swaps the bits of `other` under `low` with the bits of `one` that stand `DISTANCE` above them.
    #[inline(always)]
    fn swap<const DISTANCE: i32>(self, one: __m256i, other: __m256i, low: i8) -> (__m256i, __m256i) {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let differ = _mm256_xor_si256(_mm256_srli_epi64::<DISTANCE>(one), other);
            let moving = _mm256_and_si256(differ, _mm256_set1_epi8(low));
            (_mm256_xor_si256(one, _mm256_slli_epi64::<DISTANCE>(moving)), _mm256_xor_si256(other, moving))
        }
    }

    #[inline(always)]
    fn nibbles(self, bytes: __m256i) -> [__m256i; 2] {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let low = _mm256_set1_epi8(0xF);
            [_mm256_and_si256(bytes, low), _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), low)]
        }
    }
}

impl Slices for Avx2<false> {
    word_layout!();

    type Rows = __m256i;
    type Mask = __m256i;
    type Heads = [__m256i; 2];
    type Sum = __m256i;

    /// Widening takes the low eight lanes of both twins first.
    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        lane / 8 * 16 + twin * 8 + lane % 8
    }

    #[inline(always)]
    fn rows(self, rows: [u8; LANES]) -> __m256i {
        self.halves(&rows, &rows, 0)
    }

    #[inline(always)]
    fn mask(self, members: u16) -> __m256i {
        self.rows(byte_mask(members))
    }

    #[inline(always)]
    fn no_heads(self) -> Self::Heads {
        [self.zero(); 2]
    }

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm256_setzero_si256() }
    }

    /// The rounds of [`super::words::planes`], for both twins at once. The digits in a name say which heads it holds.
    #[inline(always)]
    fn planes(self, rack: &[u64], [one, other]: [Span; 2]) -> Self::Planes {
        let absent = [one, other].map(|twin| !twin.filled(8) as i8);
        let (one, other) = (&rack[one.start()..][..8], &rack[other.start()..][..8]);
        let (h01, h45) = self.swap::<4>(self.halves(one, other, 0), self.halves(one, other, 4), 0x0F);
        let (h23, h67) = self.swap::<4>(self.halves(one, other, 2), self.halves(one, other, 6), 0x0F);
        let ((h01, h23), (h45, h67)) = (self.swap::<2>(h01, h23, 0x33), self.swap::<2>(h45, h67, 0x33));
        // SAFETY: the token proves that the CPU has these instructions, and any bits are valid bytes.
        unsafe {
            let (h02, h13) = self.swap::<1>(_mm256_unpacklo_epi64(h01, h23), _mm256_unpackhi_epi64(h01, h23), 0x55);
            let (h46, h57) = self.swap::<1>(_mm256_unpacklo_epi64(h45, h67), _mm256_unpackhi_epi64(h45, h67), 0x55);
            let (h01, h23) = (_mm256_unpacklo_epi64(h02, h13), _mm256_unpackhi_epi64(h02, h13));
            let (h45, h67) = (_mm256_unpacklo_epi64(h46, h57), _mm256_unpackhi_epi64(h46, h57));
            // An absent head takes every diagonal below 32, and each square has one of those.
            transmute([
                _mm256_or_si256(_mm256_permute2x128_si256::<0x20>(h01, h23), _mm256_set1_epi8(absent[0])),
                _mm256_permute2x128_si256::<0x20>(h45, h67),
                _mm256_or_si256(_mm256_permute2x128_si256::<0x31>(h01, h23), _mm256_set1_epi8(absent[1])),
                _mm256_permute2x128_si256::<0x31>(h45, h67),
            ])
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
        let [one, other] = planes;
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let attacked = _mm256_or_si256(self.halves(one, other, rising), self.halves(one, other, falling));
            let [low, high] = self.nibbles(_mm256_andnot_si256(attacked, open));
            for (free, rows) in free.iter_mut().zip(rows) {
                *free = [_mm256_shuffle_epi8(low, rows), _mm256_shuffle_epi8(high, rows)];
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: Self::Heads, other: Self::Heads) -> Self::Heads {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { [_mm256_and_si256(one[0], other[0]), _mm256_and_si256(one[1], other[1])] }
    }

    #[inline(always)]
    fn add_count(self, sum: __m256i, [low, high]: Self::Heads) -> __m256i {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let counts = _mm256_broadcastsi128_si256(nibble_counts());
            _mm256_add_epi8(sum, _mm256_add_epi8(_mm256_shuffle_epi8(counts, low), _mm256_shuffle_epi8(counts, high)))
        }
    }

    #[inline(always)]
    fn add_lanes(self, sum: __m256i, more: __m256i, lanes: __m256i) -> __m256i {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe { _mm256_add_epi8(sum, _mm256_and_si256(more, lanes)) }
    }

    #[inline(always)]
    fn add_to(self, sum: __m256i, tally: &mut Tally) {
        // SAFETY: the token proves that the CPU has these instructions. A tally is two aligned registers of any bits.
        unsafe {
            let [low, high] = &mut *(&raw mut *tally).cast::<[__m256i; 2]>();
            *low = _mm256_adds_epu16(*low, _mm256_unpacklo_epi8(sum, self.zero()));
            *high = _mm256_adds_epu16(*high, _mm256_unpackhi_epi8(sum, self.zero()));
        }
    }

    /// Three perfect shuffles transpose 8 by 8 counters within each half of a register.
    #[inline(always)]
    fn transpose(self, tallies: &[Tally; RUN]) -> [[u16; RUN]; 2 * LANES] {
        let mut runs = [[0; RUN]; 2 * LANES];
        for (side, runs) in runs.chunks_exact_mut(LANES).enumerate() {
            let mut rows = [self.zero(); RUN];
            // SAFETY: the token proves that the CPU has these instructions, and any bits are valid in these types.
            unsafe {
                for (row, &tally) in rows.iter_mut().zip(tallies) {
                    *row = transmute::<Tally, [__m256i; 2]>(tally)[side];
                }
                for _ in 0..3 {
                    let before = rows;
                    for row in 0..RUN / 2 {
                        rows[2 * row] = _mm256_unpacklo_epi16(before[row], before[row + RUN / 2]);
                        rows[2 * row + 1] = _mm256_unpackhi_epi16(before[row], before[row + RUN / 2]);
                    }
                }
                for (place, row) in rows.into_iter().enumerate() {
                    [runs[place], runs[place + RUN]] = transmute::<__m256i, [[u16; RUN]; 2]>(row);
                }
            }
        }
        runs
    }
}
