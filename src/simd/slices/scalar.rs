//! Bit slices in plain Rust: a byte for each lane, with eight heads in it.

use super::words::{byte_mask, word_layout};
use super::{LANES, Sliced, Slices, Tally, starts};
use crate::simd::scalar::Scalar;

/// The lanes of one twin, and then those of the other.
type Bytes = [u8; 2 * LANES];

impl Sliced for Scalar {
    fn slices(self) -> impl Slices {
        self
    }
}

impl Slices for Scalar {
    word_layout!();

    type Rows = [u8; LANES];
    type Mask = [u8; LANES];
    type Heads = Bytes;
    type Sum = Bytes;

    #[inline(always)]
    fn place(twin: usize, lane: usize) -> usize {
        twin * LANES + lane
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
