//! Choosing the bit to split on: the one most often set on both sides, judged from a sample.

use crate::simd::{Arithmetic, Simd, Vector};

/// Signatures sampled from each list. More rank the bits better, and cost more at each split. A count must fit a byte.
const SAMPLE: usize = 128;

/// A list up to this long is sampled in runs of neighbours. That is cheaper, but neighbours are alike.
const SHORT: usize = 3000;
const RUN: usize = 16;

/// A bit, and about what share of the pairs it rules out. A better bit compares greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u32);

impl Rank {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn bit(self) -> u32 {
        self.0 % 64
    }

    pub(super) fn percent(self) -> usize {
        self.0 as usize / 64 * 100 / (SAMPLE * SAMPLE)
    }
}

/// Ranks the 32 bits from `shift`, in no useful order. Neither list is empty.
#[inline(always)]
pub(super) fn rank<S: Simd, W: Copy + Into<u64>>(simd: S, one: &[W], other: &[W], shift: u32) -> [Rank; 32] {
    let one = tally(simd, one, shift);
    let other = tally(simd, other, shift);
    let mut ranks = [Rank(0); 32];
    for index in 0..32 {
        let bit = shift + (index % 4 * 8 + index / 4) as u32;
        ranks[index] = Rank(u32::from(one[index]) * u32::from(other[index]) * 64 + bit);
    }
    ranks
}

/// How many of a sample of `words` have each of the 32 bits from `shift`. Bit `8 * byte + bit` is at `4 * bit + byte`.
#[inline(always)]
fn tally<S: Simd, W: Copy + Into<u64>>(simd: S, words: &[W], shift: u32) -> [u8; 32] {
    let mut sample = [0; SAMPLE];
    let narrow = |word: &W| ((*word).into() >> shift) as u32;
    if (SAMPLE..=SHORT).contains(&words.len()) {
        for (index, sampled) in sample.chunks_exact_mut(RUN).enumerate() {
            let run = &words[index * words.len() / (SAMPLE / RUN)..][..RUN];
            sampled.iter_mut().zip(run).for_each(|(sampled, word)| *sampled = narrow(word));
        }
    } else {
        for (index, sampled) in sample.iter_mut().enumerate() {
            *sampled = narrow(&words[index * words.len() / SAMPLE]);
        }
    }
    let mut counts = [0; 32];
    for (bit, counts) in counts.chunks_exact_mut(4).enumerate() {
        let mut sums: S::V32 = simd.splat(0);
        for words in sample.chunks_exact(S::V32::LANES) {
            sums = sums.plus(simd.load::<S::V32>(words, 0).shift_down(bit as u32) & simd.splat(0x0101_0101));
        }
        counts.copy_from_slice(&sums.total().to_le_bytes());
    }
    counts
}
