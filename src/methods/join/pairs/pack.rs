//! Squeezing the dead bits out of signatures.
//!
//! This is `pext` with one mask for a whole list. As five shifts and selects it runs on every lane of a vector, and on
//! every CPU.

use crate::simd::{Arithmetic, MAX_LANES, Simd, Vector};

/// Moves the bits under a mask to the low end of a word, in order.
#[derive(Clone, Copy)]
pub(super) struct Packer {
    /// For each round, the places that take the bit 1, 2, 4, 8 or 16 places above them.
    arrivals: [u32; 5],
    packed: u32,
}

impl Packer {
    #[inline(always)]
    pub(super) fn new(mut live: u32) -> Self {
        let packed = crate::bits::first(live.count_ones() as usize);
        // Each bit must fall by the number of dead bits below it. Round `r` moves those for which that has bit `r`.
        let mut dead_below = !live << 1;
        let mut arrivals = [0; 5];
        for (round, arrivals) in arrivals.iter_mut().enumerate() {
            let odd = [1, 2, 4, 8, 16].into_iter().fold(dead_below, |parity, shift| parity ^ parity << shift);
            let moving = odd & live;
            *arrivals = moving >> (1 << round);
            live = live ^ moving | *arrivals;
            dead_below &= !odd;
        }
        Self { arrivals, packed }
    }

    #[inline(always)]
    fn pack_one(&self, mut word: u32) -> u32 {
        for round in 0..5 {
            word = word >> (1 << round) & self.arrivals[round] | word & !self.arrivals[round];
        }
        word & self.packed
    }

    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, mut words: S::V32) -> S::V32 {
        for round in 0..5 {
            words = words.shift_down(1 << round).select(simd.splat(self.arrivals[round]), words);
        }
        words & simd.splat(self.packed)
    }

    /// Packs each of `words` into `packed`, which is as long.
    #[inline(always)]
    pub(super) fn pack_all<S: Simd>(&self, simd: S, words: &[u32], packed: &mut [u32]) {
        assert!(words.len() == packed.len(), "a word would be left out");
        let lanes = S::V32::LANES;
        let Some(last) = words.len().checked_sub(lanes) else {
            return words.iter().zip(packed).for_each(|(&word, packed)| *packed = self.pack_one(word));
        };
        for (words, packed) in words.chunks_exact(lanes).zip(packed.chunks_exact_mut(lanes)) {
            self.pack(simd, simd.load(words, 0)).store(packed, 0);
        }
        self.pack(simd, simd.load(words, last)).store(packed, last);
    }
}

/// Packs up to 32 bits of a wide word into a narrow one.
pub(super) struct WidePacker {
    mask: u64,
    halves: [Packer; 2],
}

impl WidePacker {
    #[inline(always)]
    pub(super) fn new(mask: u64) -> Self {
        assert!(mask.count_ones() <= u32::BITS, "a live bit would be lost");
        Self { mask, halves: [Packer::new(mask as u32), Packer::new((mask >> 32) as u32)] }
    }

    /// Without a fast extract, the compiler turns this loop into vectors.
    #[inline(always)]
    pub(super) fn pack_all<S: Simd>(&self, simd: S, wide: &[u64], narrow: &mut [u32]) {
        assert!(wide.len() <= narrow.len(), "a word would be left out");
        for (narrow, &word) in narrow.iter_mut().zip(wide) {
            *narrow = self.pack(simd, word);
        }
    }

    #[inline(always)]
    pub(super) fn pack<S: Simd>(&self, simd: S, word: u64) -> u32 {
        if S::FAST_EXTRACT {
            return simd.extract(word, self.mask) as u32;
        }
        let high = self.halves[1].pack_one((word >> 32) as u32);
        self.halves[0].pack_one(word as u32) | high.wrapping_shl((self.mask as u32).count_ones())
    }
}

/// The bits that are set in any of `words`.
#[inline(always)]
pub(super) fn union<S: Simd, V: Vector<Proof = S::Proof>>(simd: S, words: &[V::Word]) -> V::Word {
    let mut lanes = [V::Word::default(); MAX_LANES];
    let mut rest = words;
    if V::LANES > 1 && words.len() >= V::LANES {
        let mut union: V = simd.load(words, words.len() - V::LANES);
        for words in words.chunks_exact(V::LANES) {
            union = union | simd.load(words, 0);
        }
        union.store(&mut lanes, 0);
        rest = &[];
    }
    lanes.iter().chain(rest).fold(V::Word::default(), |union, &word| union | word)
}

#[cfg(test)]
mod tests {
    #[test]
    #[should_panic(expected = "a live bit would be lost")]
    fn thirty_three_bits_are_not_packed() {
        super::WidePacker::new((1 << 33) - 1);
    }
}
