//! The scrambled order in which tasks are taken.
//!
//! Neighbouring tasks are alike in size. In a scrambled order any prefix or stride is a fair sample, which gives honest
//! estimates and even shards. The order of seed 0 is part of the checkpoint format.

use super::Shard;
use crate::random::mix;

/// A permutation of `0..len` that is computed, not stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    len: u64,
    half_bits: u32,
    key: u64,
}

impl Order {
    pub(crate) fn new(len: u64, seed: u64) -> Self {
        Self { len, half_bits: len.next_power_of_two().ilog2().div_ceil(2), key: mix(seed) }
    }

    /// A Feistel network permutes a power of four. Repeating it until the result is in range permutes `0..len`.
    pub(crate) fn at(&self, position: u64) -> u64 {
        assert!(position < self.len);
        let mask = (1 << self.half_bits) - 1;
        let mut value = position;
        loop {
            let mut high = value >> self.half_bits;
            let mut low = value & mask;
            for round in 1..=4u64 {
                (high, low) = (low, high ^ mix(self.key ^ round << 32 ^ low) & mask);
            }
            value = high << self.half_bits | low;
            if value < self.len {
                return value;
            }
        }
    }
}

impl Shard {
    /// The task of a plan of `tasks` that this shard takes as its `step`.
    pub(crate) fn task(self, tasks: u64, step: u64) -> u64 {
        Order::new(tasks, 0).at(self.position(step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_comes_exactly_once() {
        for len in (0..70).chain([255, 256, 257, 4097]) {
            let mut tasks: Vec<u64> = (0..len).map(|position| Order::new(len, len % 3).at(position)).collect();
            tasks.sort_unstable();
            assert!(tasks.into_iter().eq(0..len), "len={len}");
        }
    }

    #[test]
    fn a_stride_is_a_fair_sample() {
        let len = 65_000_000;
        let order = Order::new(65_000_000, 0);
        let mean = (0..10_000).map(|step| order.at(step * 64)).sum::<u64>() / 10_000;
        assert!(mean.abs_diff(len / 2) < len / 100, "{mean}");
    }
}
