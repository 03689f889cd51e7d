//! The order in which an estimate draws its tasks.
//!
//! Tasks differ widely in size, and neighbours are alike, so a plain random sample is often unlucky in how many large
//! ones it gets. Here the draws alternate between the two halves of the range, and within each half between its halves,
//! with chance deciding which goes first. Wherever the sample stops, it is spread evenly.

use crate::random::{Random, mix};

/// A permutation of `0..len` that is computed, not stored.
pub(super) struct Draws {
    len: u64,
    key: u64,
    /// Halves of an odd range are not equal. Turning the whole range by chance makes all tasks equally likely again.
    turn: u64,
}

impl Draws {
    pub(super) fn new(len: u64, seed: u64) -> Self {
        let mut random = Random(seed);
        Self { len, key: random.word(), turn: random.word() % len.max(1) }
    }

    pub(super) fn at(&self, mut draw: u64) -> u64 {
        let mut start = 0;
        let mut len = self.len;
        let mut key = self.key;
        while len > 1 {
            let lower = len.div_ceil(2);
            // The last draw of an odd range has no partner, and goes to the larger half.
            let is_upper = draw / 2 < len - lower && (draw ^ key) & 1 == 1;
            (start, len) = if is_upper { (start + lower, len - lower) } else { (start, lower) };
            draw /= 2;
            key = mix(key.wrapping_add(1 + u64::from(is_upper)));
        }
        (start + self.turn) % self.len
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_comes_exactly_once() {
        for len in (0..70).chain([255, 256, 257, 4097]) {
            let mut tasks: Vec<u64> = (0..len).map(|draw| Draws::new(len, len).at(draw)).collect();
            tasks.sort_unstable();
            assert!(tasks.into_iter().eq(0..len), "len={len}");
        }
    }

    #[test]
    fn all_tasks_are_equally_likely() {
        let mut hits = [0; 11];
        (0..11_000).for_each(|seed| hits[Draws::new(11, seed).at(2) as usize] += 1);
        assert!(hits.iter().all(|hits| (880..1120).contains(hits)), "{hits:?}");
    }

    /// A plain random sample of 200 would be off by over 15% about one time in three.
    #[test]
    fn a_short_sample_of_uneven_tasks_has_their_mean() {
        let size = |task: u64| if (30_000..40_000).contains(&task) { 91.0 } else { 1.0 };
        let is_near = |&seed: &u64| {
            let mean = (0..200).map(|draw| size(Draws::new(100_000, seed).at(draw))).sum::<f64>() / 200.0;
            (8.5..11.5).contains(&mean)
        };
        assert!((0..500).filter(is_near).count() >= 490);
    }
}
