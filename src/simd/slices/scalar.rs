//! Bit slices in plain Rust: two bytes for each lane, each with eight heads of one twin.

use super::arena::{EVEN, place};
use super::{CHUNK, Chunk, LANES, Sliced, Slices, Stripes, Tally, byte_mask, starts};
use crate::simd::Simd;
use crate::simd::scalar::Scalar;

/// Lane after lane, with a byte for each twin.
type Bytes = [u8; 2 * LANES];

impl Sliced for Scalar {
    fn slices(self) -> impl Slices {
        self
    }
}

/// Three rounds that swap ever larger blocks of bits between eight heads. Each then holds the planes of four diagonals.
#[inline(always)]
fn transpose(heads: &mut [u32; 8]) {
    for (distance, low) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
        for first in 0..8 {
            if first & distance == 0 {
                let moving = (heads[first] >> distance ^ heads[first + distance]) & low;
                heads[first] ^= moving << distance;
                heads[first + distance] ^= moving;
            }
        }
    }
}

/// Combines two vectors place by place. Unlike `array::from_fn`, a loop is always inlined.
#[inline(always)]
fn zip(mut one: Bytes, other: &[u8], combine: impl Fn(u8, u8) -> u8) -> Bytes {
    for place in 0..2 * LANES {
        one[place] = combine(one[place], other[place]);
    }
    one
}

impl Slices for Scalar {
    const HEADS: usize = 8;
    const PASS: usize = 14;
    const FILTERED: usize = 4;
    const SHORT_LIST: f64 = 8.0;

    type Planes = [[u8; 2]; 64];
    type Rows = [u8; LANES];
    type Mask = Bytes;
    type Heads = Bytes;
    type Sum = Bytes;

    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        2 * lane + twin
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::enter(self, work)
    }

    #[inline(always)]
    fn filter(self, [[hers, other], _]: [Chunk; 2], diagonals: u32, kept: Stripes<&mut [u32; 2 * CHUNK]>) -> usize {
        let mut len = 0;
        for (&hers, &other) in hers.iter().zip(other).take(Self::FILTERED) {
            kept[0][len] = hers | diagonals;
            kept[1][len] = other;
            len += usize::from(hers & diagonals == 0);
        }
        len
    }

    #[inline(always)]
    fn transpose_chunk(self, twins: [Chunk; 2], planes: &mut [Self::Planes]) {
        for (word, planes) in planes[..2].iter_mut().enumerate() {
            for (direction, planes) in planes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                for (twin, chunk) in twins.into_iter().enumerate() {
                    let mut heads = [0; 8];
                    for (head, at) in heads.iter_mut().zip(8 * word..) {
                        *head = chunk[direction][at] & EVEN | chunk[1 - direction][at] & !EVEN;
                    }
                    transpose(&mut heads);
                    for (diagonal, plane) in planes.iter_mut().enumerate() {
                        plane[twin] = heads[place(diagonal) % 8].to_le_bytes()[place(diagonal) / 8];
                    }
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
        let lanes = byte_mask(members);
        std::array::from_fn(|place| lanes[place / 2])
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
        column: usize,
        open: Self::Mask,
        rows: [Self::Rows; N],
    ) -> [Self::Heads; N] {
        let mut by_row = open;
        for start in starts(column) {
            by_row = zip(by_row, planes[start..][..LANES].as_flattened(), |free, attacked| free & !attacked);
        }
        let by_row = by_row.as_chunks::<2>().0;
        let mut free = [self.no_heads(); N];
        for (free, rows) in free.iter_mut().zip(rows) {
            for (twins, row) in free.as_chunks_mut().0.iter_mut().zip(rows) {
                *twins = by_row[usize::from(row) % LANES];
            }
        }
        free
    }

    #[inline(always)]
    fn both(self, one: Bytes, other: Bytes) -> Bytes {
        zip(one, &other, |one, other| one & other)
    }

    #[inline(always)]
    fn add_count(self, sum: Bytes, heads: Bytes) -> Bytes {
        zip(sum, &heads, |sum, heads| sum.wrapping_add(heads.count_ones() as u8))
    }

    #[inline(always)]
    fn add_lanes(self, sum: Bytes, more: Bytes, lanes: Self::Mask) -> Bytes {
        zip(sum, &self.both(more, lanes), u8::wrapping_add)
    }

    #[inline(always)]
    fn add_to(self, sum: Bytes, tally: &mut Tally) {
        tally.0.iter_mut().zip(sum).for_each(|(counter, sum)| *counter = counter.saturating_add(sum.into()));
    }
}
