//! Counting the bits of many vectors, with few popcounts where those are slow.
//!
//! Each bit position has a counter of three binary digits, and each digit is a vector. Eight vectors are added to the
//! counters by seven full adders, and only what carries out of them needs a popcount (Harley and Seal's method).

use crate::simd::{Arithmetic, Simd};

/// Vectors that [`Tally::add_group`] takes.
pub(super) const GROUP: usize = 8;

/// A number of bits, which must stay below 2^32.
pub(super) struct Tally<S: Simd> {
    simd: S,
    digits: [S::V32; 3],
    /// Lanes that add up to the bits that are not in the digits.
    counts: S::V32,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { simd, digits: [simd.splat(0); 3], counts: simd.splat(0) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, vector: S::V32) {
        self.counts = self.counts.plus(self.simd.bit_counts(vector));
    }

    /// Adds `vector(0)` to `vector(7)`. Each is made as it is needed, so that they stay in registers.
    #[inline(always)]
    pub(super) fn add_group(&mut self, vector: impl Fn(usize) -> S::V32) {
        if S::FAST_POPCOUNT {
            for index in 0..GROUP {
                self.add(vector(index));
            }
            return;
        }
        let [ones, twos, fours] = &mut self.digits;
        let low = twos.add_bits(ones.add_bits(vector(0), vector(1)), ones.add_bits(vector(2), vector(3)));
        let high = twos.add_bits(ones.add_bits(vector(4), vector(5)), ones.add_bits(vector(6), vector(7)));
        self.counts = self.counts.plus(self.simd.bit_counts(fours.add_bits(low, high)).shift_up(3));
    }

    #[inline(always)]
    pub(super) fn total(mut self) -> u32 {
        for (place, digit) in (0..).zip(self.digits) {
            self.counts = self.counts.plus(self.simd.bit_counts(digit).shift_up(place));
        }
        self.counts.total()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::simd::Vector;
    use crate::simd::kernel::{Backend, dispatch};

    fn check<S: Simd>(simd: S, words: &[u32]) {
        let mut tally = Tally::new(simd);
        let lanes = S::V32::LANES;
        for group in words.chunks(GROUP * lanes) {
            tally.add_group(|index| simd.load(group, index * lanes));
        }
        assert_eq!(tally.total(), words.iter().map(|word| word.count_ones()).sum::<u32>());
    }

    #[test]
    fn a_tally_keeps_every_carry() {
        let mut random = Random(1);
        let mixed: Vec<u32> = (0..640).map(|_| random.word() as u32).collect();
        for backend in Backend::all() {
            for words in [&[][..], &[u32::MAX; 384], &mixed] {
                dispatch!(backend, simd => check(simd, words));
            }
        }
    }
}
