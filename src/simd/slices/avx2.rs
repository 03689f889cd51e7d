//! Bit slices on AVX2: half a register for each twin, and a byte with four heads for each lane, since bits are counted
//! by looking up nibbles.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::arena::EVEN;
use super::{CHUNK, Chunk, LANES, Sliced, Slices, Stripes, TILE, Tally, byte_mask, starts};
use crate::simd::avx2::{Avx2, nibble_counts};
use crate::simd::{Simd, compress_shuffles};

impl<const EXTRACT: bool> Sliced for Avx2<EXTRACT> {
    fn slices(self) -> impl Slices {
        self.proof()
    }
}

/// A byte for each diagonal, with a nibble for each twin.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Planes([u8; 64]);

/// Hides that the halves of `vector` are alike. The compiler would work on one half and then copy it, which takes an
/// operation that a load gives for nothing.
#[inline]
#[target_feature(enable = "avx")]
fn opaque(mut vector: __m256i) -> __m256i {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags)) };
    vector
}

impl Avx2<false> {
    /// The first 16 of `bytes`, in each half of a register.
    #[inline(always)]
    fn twice(self, bytes: &[u8]) -> __m256i {
        // SAFETY: the token proves that the CPU has these instructions, and the slice is as long as half a register.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes[..LANES].as_ptr().cast())) }
    }

    /// The stripes of eight heads of `chunk`, from the `first`.
    #[inline(always)]
    fn eight(self, chunk: Chunk, first: usize) -> Stripes<__m256i> {
        let stripes = [&chunk[0][first..first + 8], &chunk[1][first..first + 8]];
        // SAFETY: the token proves that the CPU has this instruction, and each slice is as long as a register.
        unsafe { [_mm256_loadu_si256(stripes[0].as_ptr().cast()), _mm256_loadu_si256(stripes[1].as_ptr().cast())] }
    }

    /// The rising diagonals of those heads, and the falling ones.
    #[inline(always)]
    fn by_direction(self, chunk: Chunk, first: usize) -> [__m256i; 2] {
        let [one, other] = self.eight(chunk, first);
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let even = _mm256_set1_epi32(EVEN as i32);
            [_mm256_blendv_epi8(other, one, even), _mm256_blendv_epi8(one, other, even)]
        }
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
}

impl Slices for Avx2<false> {
    const HEADS: usize = 4;
    const PASS: usize = 28;
    const SHORT_LIST: f64 = 9.0;

    type Planes = Planes;
    type Rows = __m256i;
    type Mask = __m256i;
    type Heads = __m256i;
    type Sum = __m256i;

    /// Widening takes the low eight lanes of both twins first.
    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        lane / 8 * 16 + twin * 8 + lane % 8
    }

    #[inline(always)]
    fn rows(self, rows: [u8; LANES]) -> __m256i {
        self.twice(&rows)
    }

    #[inline(always)]
    fn mask(self, members: u16) -> __m256i {
        self.rows(byte_mask(members))
    }

    #[inline(always)]
    fn no_heads(self) -> Self::Heads {
        self.zero()
    }

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::enter(self, work)
    }

    #[inline(always)]
    fn filter(self, [chunk, _]: [Chunk; 2], diagonals: u32, kept: Stripes<&mut [u32; 2 * CHUNK]>) -> usize {
        static SHUFFLES: [[u8; 8]; 256] = compress_shuffles();
        let mut len = 0;
        // SAFETY: the token proves that the CPU has these instructions. A chunk is two registers long, and each
        // round keeps no more heads than one holds.
        unsafe {
            let queen = _mm256_set1_epi32(diagonals as i32);
            for first in [0, 8] {
                let [hers, other] = self.eight(chunk, first);
                let is_free = _mm256_cmpeq_epi32(_mm256_and_si256(hers, queen), self.zero());
                let free = _mm256_movemask_ps(_mm256_castsi256_ps(is_free)) as usize;
                let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(SHUFFLES[free])));
                for (stripe, heads) in [_mm256_or_si256(hers, queen), other].into_iter().enumerate() {
                    let heads = _mm256_permutevar8x32_epi32(heads, order);
                    _mm256_storeu_si256(kept[stripe].as_mut_ptr().add(len).cast(), heads);
                }
                len += free.count_ones() as usize;
            }
        }
        len
    }

    /// Each of three rounds moves one digit of a head's number from the number of its register to that of its bit.
    /// The halves of a register are two words.
    #[inline(always)]
    fn transpose_chunk(self, [one, other]: [Chunk; 2], planes: &mut [Planes]) {
        for (first, planes) in [0, 8].into_iter().zip(planes.as_chunks_mut::<2>().0) {
            let one = self.by_direction(one, first);
            let other = self.by_direction(other, first);
            for direction in 0..2 {
                // SAFETY: the token proves that the CPU has these instructions, and the planes of a word are two
                // registers long.
                unsafe {
                    let (low, high) = self.swap::<4>(one[direction], other[direction], 0x0F);
                    let (low, high) =
                        self.swap::<2>(_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high), 0x33);
                    let (low, high) =
                        self.swap::<1>(_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high), 0x55);
                    let words =
                        [_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high)];
                    for (planes, word) in planes.iter_mut().zip(words) {
                        _mm256_storeu_si256(planes.0[32 * direction..].as_mut_ptr().cast(), word);
                    }
                }
            }
        }
    }

    fn no_planes(self) -> Planes {
        Planes([0; _])
    }

    #[inline(always)]
    fn free<const N: usize>(
        self,
        planes: &Planes,
        column: usize,
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N] {
        let [rising, falling] = starts(column);
        let mut free = [self.no_heads(); N];
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let attacked = _mm256_or_si256(self.twice(&planes.0[rising..]), opaque(self.twice(&planes.0[falling..])));
            let by_twin = _mm256_srlv_epi32(attacked, _mm256_setr_epi32(0, 0, 0, 0, 4, 4, 4, 4));
            let by_row = _mm256_andnot_si256(by_twin, _mm256_and_si256(open, _mm256_set1_epi8(0xF)));
            for (free, rows) in free.iter_mut().zip(rows) {
                *free = _mm256_shuffle_epi8(by_row, rows);
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: the token proves that the CPU has this instruction.
        unsafe { _mm256_and_si256(one, other) }
    }

    #[inline(always)]
    fn add_count(self, sum: __m256i, heads: __m256i) -> __m256i {
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe { _mm256_add_epi8(sum, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(nibble_counts()), heads)) }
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
    fn transpose(self, tallies: &[Tally; TILE]) -> [[u16; TILE]; 2 * LANES] {
        let mut tiles = [[0; TILE]; 2 * LANES];
        for (side, tiles) in tiles.chunks_exact_mut(LANES).enumerate() {
            let mut rows = [self.zero(); TILE];
            // SAFETY: the token proves that the CPU has these instructions, and any bits are valid in these types.
            unsafe {
                for (row, &tally) in rows.iter_mut().zip(tallies) {
                    *row = transmute::<Tally, [__m256i; 2]>(tally)[side];
                }
                for _ in 0..3 {
                    let before = rows;
                    for row in 0..TILE / 2 {
                        rows[2 * row] = _mm256_unpacklo_epi16(before[row], before[row + TILE / 2]);
                        rows[2 * row + 1] = _mm256_unpackhi_epi16(before[row], before[row + TILE / 2]);
                    }
                }
                for (place, row) in rows.into_iter().enumerate() {
                    [tiles[place], tiles[place + TILE]] = transmute::<__m256i, [[u16; TILE]; 2]>(row);
                }
            }
        }
        tiles
    }
}
