//! Bit slices in plain Rust: a byte for each lane, with eight heads in it.

use super::{LANES, Sliced, Slices, Tally, byte_mask, byte_planes};
use crate::simd::scalar::Scalar;

/// The lanes of one twin, and then those of the other.
type Bytes = [u8; 2 * LANES];

impl Sliced for Scalar {
    type Slices = Self;

    fn slices(self) -> Self {
        self
    }
}

impl Slices for Scalar {
    const HEADS: usize = 8;
    const WORDS: usize = 4;

    type Planes = [[u8; 64]; 2];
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
    fn planes(self, [one, other]: [&[u64]; 2], lens: [usize; 2]) -> Self::Planes {
        [byte_planes(one, lens[0]), byte_planes(other, lens[1])]
    }

    #[inline(always)]
    fn free(self, planes: &Self::Planes, first: [usize; 2], open: Self::Mask, rows: [Self::Rows; 2]) -> [Bytes; 2] {
        let mut free = [Bytes::default(); 2];
        for (twin, planes) in planes.iter().enumerate() {
            let (rising, falling) = (&planes[first[0]..][..LANES], &planes[first[1]..][..LANES]);
            let by_row: [u8; LANES] = std::array::from_fn(|row| open[row] & !(rising[row] | falling[row]));
            for (free, rows) in free.iter_mut().zip(rows) {
                for (lane, row) in rows.into_iter().enumerate() {
                    free[Self::place(twin, lane)] = by_row[usize::from(row) % LANES];
                }
            }
        }
        free
    }

    #[inline(always)]
    fn add_common(self, mut sum: Bytes, one: Bytes, other: Bytes) -> Bytes {
        for place in 0..2 * LANES {
            sum[place] += (one[place] & other[place]).count_ones() as u8;
        }
        sum
    }

    #[inline(always)]
    fn add_to(self, sum: Bytes, lanes: Self::Mask, tally: &mut Tally) {
        for (counters, sum) in tally.0.chunks_exact_mut(LANES).zip(sum.chunks_exact(LANES)) {
            for lane in 0..LANES {
                counters[lane] = counters[lane].saturating_add((sum[lane] & lanes[lane]).into());
            }
        }
    }
}
