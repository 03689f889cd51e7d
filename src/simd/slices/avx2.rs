//! Bit slices on AVX2: half a register for each twin, and a byte with four heads for each lane, since bits are counted
//! by looking up nibbles.
//!
//! A rack is two *stripes*, each with 32 bits of every head, so that eight heads are sifted at once.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::words::byte_mask;
use super::{Head, LANES, RUN, SLACK, Sliced, Slices, Span, Tally, WHOLE, starts};
use crate::simd::avx2::{Avx2, nibble_counts};
use crate::simd::{Simd, check_room, compress_shuffles};

impl<const EXTRACT: bool> Sliced for Avx2<EXTRACT> {
    fn slices(self) -> impl Slices {
        self.proof()
    }
}

/// A head as it is stored. Its bits are shuffled so that the planes come out in order: each step swaps two digits in
/// the binary number of every bit.
#[inline(always)]
fn encode(mut head: Head) -> [u32; 2] {
    for (distance, low) in [
        (16, 0x0000_0000_FFFF_0000),
        (14, 0x0000_CCCC_0000_CCCC),
        (7, 0x00AA_00AA_00AA_00AA),
        (3, 0x0A0A_0A0A_0A0A_0A0A),
        (1, 0x2222_2222_2222_2222),
    ] {
        let moving = (head >> distance ^ head) & low;
        head ^= moving | moving << distance;
    }
    [head as u32, (head >> 32) as u32]
}

/// Where head `at` is in each stripe of `rack`, as an offset in 32-bit words. `heads` must fit from there.
#[inline(always)]
fn stripes(rack: &[u64], at: usize, heads: usize) -> [usize; 2] {
    check_room(rack.len(), at, heads);
    [at, at + rack.len()]
}

/// A byte for each diagonal, with a nibble for each twin.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Planes([u8; 64]);

impl Avx2<false> {
    /// The first 16 of `bytes`, in each half of a register.
    #[inline(always)]
    fn twice(self, bytes: &[u8]) -> __m256i {
        // SAFETY: the token proves that the CPU has these instructions, and the slice is as long as half a register.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes[..LANES].as_ptr().cast())) }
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
    const LINE: usize = WHOLE;
    const HEADS: usize = 4;
    const WORDS: [usize; 2] = [6, 4];
    const SHORT_LIST: f64 = 0.0;

    type Queen = [u32; 2];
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
    fn queen(queen: Head) -> Self::Queen {
        encode(queen)
    }

    #[inline(always)]
    fn put(self, head: Head, rack: &mut [u64], at: usize) {
        for (at, half) in stripes(rack, at, 1).into_iter().zip(encode(head)) {
            // SAFETY: `stripes` found that this is within the rack.
            unsafe { rack.as_mut_ptr().cast::<u32>().add(at).write(half) }
        }
    }

    #[inline(always)]
    fn sift(self, (from, list): (&[u64], Span), queen: &Self::Queen, to: &mut [u64], mut end: usize) -> usize {
        static SHUFFLES: [[u8; 8]; 256] = compress_shuffles();
        let (sources, targets) = (stripes(from, list.start() + list.len(), 8), stripes(to, end + list.len(), 8));
        let (from, to) = (from.as_ptr().cast::<u32>(), to.as_mut_ptr().cast::<u32>());
        // SAFETY: the token proves that the CPU has these instructions. In each stripe, `stripes` found room for a
        // register after the list, and after as many new heads.
        unsafe {
            let sources = sources.map(|after| from.add(after - list.len()));
            let targets = targets.map(|after| to.add(after - list.len() - end));
            let queen = [_mm256_set1_epi32(queen[0] as i32), _mm256_set1_epi32(queen[1] as i32)];
            let (mut left, mut at) = (_mm256_set1_epi32(list.len() as i32), 0);
            loop {
                let low = _mm256_loadu_si256(sources[0].add(at).cast());
                let high = _mm256_loadu_si256(sources[1].add(at).cast());
                let attacks = _mm256_or_si256(_mm256_and_si256(low, queen[0]), _mm256_and_si256(high, queen[1]));
                // A place past the end is compared with all ones, which two diagonals never are.
                let absent = _mm256_cmpgt_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8), left);
                let free = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(attacks, absent))) as usize;
                let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(SHUFFLES[free % 256])));
                for (stripe, heads) in [low, high].into_iter().enumerate() {
                    let heads = _mm256_or_si256(_mm256_permutevar8x32_epi32(heads, order), queen[stripe]);
                    _mm256_storeu_si256(targets[stripe].add(end).cast(), heads);
                }
                (end, at) = (end + free.count_ones() as usize, at + 8);
                if at >= list.len() {
                    return end;
                }
                left = _mm256_sub_epi32(left, _mm256_set1_epi32(8));
            }
        }
    }

    /// Each of three rounds moves one digit of a head's number from the number of its register to that of its bit.
    #[inline(always)]
    fn planes(self, rack: &[u64], twins: [Span; 2], word: usize) -> Planes {
        let (first, mut heads) = (word * Self::HEADS % SLACK, [self.zero(); 2]);
        // SAFETY: the token proves that the CPU has these instructions, `stripes` found room for any word, and any
        // bits are valid planes.
        unsafe {
            let numbers = _mm256_add_epi32(_mm256_setr_epi32(1, 2, 3, 4, 1, 2, 3, 4), _mm256_set1_epi32(first as i32));
            for (heads, twin) in heads.iter_mut().zip(twins) {
                let [low, high] = stripes(rack, twin.start(), SLACK).map(|at| rack.as_ptr().cast::<u32>().add(at));
                // An absent head takes every diagonal.
                let absent = _mm256_cmpgt_epi32(numbers, _mm256_set1_epi32(twin.len() as i32));
                *heads = _mm256_or_si256(_mm256_loadu2_m128i(high.add(first).cast(), low.add(first).cast()), absent);
            }
            let (low, high) = self.swap::<4>(heads[0], heads[1], 0x0F);
            let (low, high) = self.swap::<2>(_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high), 0x33);
            let (low, high) = self.swap::<1>(_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high), 0x55);
            transmute([low, high])
        }
    }

    #[inline(always)]
    fn free<const N: usize>(
        self,
        planes: &Planes,
        first: [u8; 2],
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N] {
        let ([rising, falling], mut free) = (starts(first), [self.no_heads(); N]);
        // SAFETY: the token proves that the CPU has these instructions.
        unsafe {
            let attacked = _mm256_or_si256(self.twice(&planes.0[rising..]), self.twice(&planes.0[falling..]));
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
