//! Bit slices in plain Rust: a byte for each lane, with eight heads in it.

use super::rack::place;
use super::{LANES, LINE, Line, Sifting, Sliced, Slices, Stripes, Tally, byte_mask, starts};
use crate::simd::Simd;
use crate::simd::scalar::Scalar;

/// The lanes of one twin, and then those of the other.
type Bytes = [u8; 2 * LANES];

impl Sliced for Scalar {
    fn slices(self) -> impl Slices {
        self
    }
}

/// The planes of one half of eight heads: three rounds that swap ever larger blocks of bits between them.
#[inline(always)]
fn transposed(mut heads: [u32; 8]) -> [u8; 32] {
    for (distance, low) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
        for first in 0..8 {
            if first & distance == 0 {
                let moving = (heads[first] >> distance ^ heads[first + distance]) & low;
                heads[first] ^= moving << distance;
                heads[first + distance] ^= moving;
            }
        }
    }
    let mut planes = [0; 32];
    for (number, four) in planes.as_chunks_mut().0.iter_mut().enumerate() {
        *four = heads[place(4 * number)].to_le_bytes();
    }
    planes
}

impl Slices for Scalar {
    const HEADS: usize = 8;
    const PASS: usize = 14;
    /// Like AVX-512, so that every CPU can test sieves.
    const LINES: usize = 2;
    const SHORT_LIST: f64 = 8.0;

    type Planes = [[u8; 64]; 2];
    type Rows = [u8; LANES];
    type Mask = [u8; LANES];
    type Heads = Bytes;
    type Sum = Bytes;

    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        twin * LANES + lane
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::enter(self, work)
    }

    #[inline(always)]
    fn sift<'a>(self, lines: impl Fn(usize) -> Sifting<'a>, kept: Stripes<&mut [u32; 2 * LINE]>) -> usize {
        let mut len = 0;
        for ([rising, falling], queen) in [lines(0), lines(1)] {
            for (rising, falling) in rising.iter().zip(falling) {
                (kept[0][len], kept[1][len]) = (rising | queen[0], falling | queen[1]);
                len += usize::from(rising & queen[0] | falling & queen[1] == 0);
            }
        }
        len
    }

    #[inline(always)]
    fn transpose_line(self, twins: [Line; 2], planes: &mut [Self::Planes]) {
        for (word, planes) in planes[..2].iter_mut().enumerate() {
            for (planes, twin) in planes.iter_mut().zip(twins) {
                for (planes, stripe) in planes.as_chunks_mut().0.iter_mut().zip(twin) {
                    *planes = transposed(stripe.as_chunks().0[word]);
                }
            }
        }
    }

    fn no_planes(self) -> Self::Planes {
        [[0; _]; _]
    }

    fn rows(self, rows: [u8; LANES]) -> Self::Rows {
        rows
    }

    fn mask(self, members: u16) -> Self::Mask {
        byte_mask(members)
    }

    fn no_heads(self) -> Bytes {
        Bytes::default()
    }

    #[inline(always)]
    fn zero(self) -> Bytes {
        Bytes::default()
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
            let by_row: [u8; LANES] =
                std::array::from_fn(|row| open[row] & !(planes[rising + row] | planes[falling + row]));
            for (free, rows) in free.iter_mut().zip(rows) {
                for (lane, row) in rows.into_iter().enumerate() {
                    free[Self::place(twin, lane)] = by_row[usize::from(row) % LANES];
                }
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: Bytes, other: Bytes) -> Bytes {
        std::array::from_fn(|place| one[place] & other[place])
    }

    #[inline(always)]
    fn add_count(self, sum: Bytes, heads: Bytes) -> Bytes {
        std::array::from_fn(|place| sum[place].wrapping_add(heads[place].count_ones() as u8))
    }

    #[inline(always)]
    fn add_lanes(self, sum: Bytes, more: Bytes, lanes: Self::Mask) -> Bytes {
        std::array::from_fn(|place| sum[place].wrapping_add(more[place] & lanes[place % LANES]))
    }

    #[inline(always)]
    fn add_to(self, sum: Bytes, tally: &mut Tally) {
        tally.0.iter_mut().zip(sum).for_each(|(counter, sum)| *counter = counter.saturating_add(sum.into()));
    }
}
