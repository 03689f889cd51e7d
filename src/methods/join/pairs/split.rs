//! Counting disjoint pairs between two long lists, by ruling out most of them in bulk.
//!
//! ```text
//!              without the bit   with it
//!  without   |     count      |   count   |    Pairs that both have the bit are never looked at. In the two lists of
//!  with it   |     count      |     -     |    pairs that remain, the bit is dead, and the next one is chosen.
//! ```
//!
//! The splits come in three stages, each on shorter lists than the last. A list too long to copy is split in place.
//! The next several bits are taken at once, by sorting into [`Buckets`]. At most 32 bits are then live, and the rest
//! is left to [`Narrow`].

use super::buckets::{Buckets, Keys, MAX_KEY_BITS};
use super::narrow::Narrow;
use super::pack::{WidePacker, union};
use super::rank::{Rank, rank};
use crate::cancel::{Cancel, Stopped};
use crate::simd::{Simd, Vector};

/// Lists up to this long together go straight to the last stage if their bits allow. Sorting them would cost more.
const SHORT: usize = 1 << 16;

/// Signatures per bucket to aim for. Fewer save splits in the last stage, which chooses its bits better.
const BUCKET: usize = 4000;

/// With fewer signatures per bucket than this, most buckets are empty, and splitting in place skips them sooner.
const LEAST_BUCKET: usize = 64;

/// Up to this many vectors of pairs, a double loop is faster than building the tables of one page.
const FEW_VECTORS: usize = 1024;

/// The memory in which pairs are counted.
pub(crate) struct Splitter {
    buckets: [Buckets; 2],
    /// The longest list that is sorted into buckets.
    bucket_limit: usize,
    narrow: Narrow,
}

impl Splitter {
    pub(crate) fn new(bucket_limit: usize) -> Self {
        Self { buckets: Default::default(), bucket_limit, narrow: Narrow::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buckets.iter().map(Buckets::bytes).sum::<usize>() + self.narrow.bytes()
    }

    #[cfg(test)]
    pub(crate) fn had_widest_key(&self) -> bool {
        self.buckets[0].had_widest_key()
    }

    /// The number of pairs, one from each list, that share no bit. Reorders the lists.
    pub(crate) fn count<S: Simd>(
        &mut self,
        simd: S,
        one: &mut [u64],
        other: &mut [u64],
        cancel: &Cancel,
    ) -> Result<u64, Stopped> {
        cancel.check()?;
        let len = one.len() + other.len();
        let pairs = one.len() as u64 * other.len() as u64;
        let live = simd.enter(
            #[inline(always)]
            || union::<S, S::V64>(simd, one) & union::<S, S::V64>(simd, other),
        );
        if live == 0 {
            return Ok(pairs);
        }
        // Each bit past 32 must be split on before a probe can run, which doubles the pages.
        let excess = live.count_ones().saturating_sub(32);
        if pairs <= ((FEW_VECTORS * S::V64::LANES) as u64) << excess.min(3) {
            return Ok(simd.enter(
                #[inline(always)]
                || double_loop(one, other),
            ));
        }
        if excess == 0 && len <= SHORT {
            return Ok(self.narrow.count(simd, [one.len(), other.len()], |narrow| {
                simd.enter(
                    #[inline(always)]
                    || {
                        let packer = WidePacker::new(live);
                        packer.pack_all(simd, one, narrow[0]);
                        packer.pack_all(simd, other, narrow[1]);
                    },
                )
            }));
        }
        let ranks = simd.enter(
            #[inline(always)]
            || [rank(simd, one, other, 0), rank(simd, one, other, 32)],
        );
        let mut ranks: Vec<Rank> = ranks.into_iter().flatten().filter(|rank| live >> rank.bit() & 1 == 1).collect();
        ranks.sort_unstable_by(|one, other| other.cmp(one));

        if one.len().max(other.len()) > self.bucket_limit || excess > MAX_KEY_BITS || len >> excess < LEAST_BUCKET {
            let (split, whole) = if one.len() >= other.len() { (one, other) } else { (other, one) };
            let split_without = partition(split, 1 << ranks[0].bit());
            let whole_without = partition(whole, 1 << ranks[0].bit());
            let (without, with) = split.split_at_mut(split_without);
            let pairs = self.count(simd, with, &mut whole[..whole_without], cancel)?;
            return Ok(pairs + self.count(simd, without, whole, cancel)?);
        }
        let key_bits = (len / BUCKET).max(1).ilog2().min(MAX_KEY_BITS).max(excess);
        ranks.truncate(key_bits as usize);
        let key: u64 = ranks.iter().map(|rank| 1 << rank.bit()).sum();
        let order: Vec<usize> = ranks.iter().map(|rank| 1 << (key & ((1 << rank.bit()) - 1)).count_ones()).collect();
        self.buckets[0].sort(simd, one, key, live ^ key);
        self.buckets[1].sort(simd, other, key, live ^ key);
        self.count_buckets(simd, [Keys::all(order.len()); 2], &order, cancel)
    }

    /// Splits on each key bit of `order` in turn. That moves nothing: it only narrows down the buckets of each side.
    fn count_buckets<S: Simd>(
        &mut self,
        simd: S,
        keys: [Keys; 2],
        order: &[usize],
        cancel: &Cancel,
    ) -> Result<u64, Stopped> {
        cancel.check()?;
        let lens = [0, 1].map(|side| self.buckets[side].len(keys[side]));
        if lens.contains(&0) {
            return Ok(0);
        }
        let Some((&bit, order)) = order.split_first() else {
            return Ok(self.narrow.count(simd, lens, |[one, other]| {
                self.buckets[0].gather(keys[0], one);
                self.buckets[1].gather(keys[1], other);
            }));
        };
        let (split, whole) = if lens[0] >= lens[1] { (0, 1) } else { (1, 0) };
        let mut without = keys;
        let mut with = keys;
        without[split] = keys[split].without(bit);
        with[split] = keys[split].with(bit);
        with[whole] = keys[whole].without(bit);
        Ok(self.count_buckets(simd, with, order, cancel)? + self.count_buckets(simd, without, order, cancel)?)
    }
}

/// Moves the words that lack `bit` to the front, and returns their number.
fn partition(words: &mut [u64], bit: u64) -> usize {
    let mut front = 0;
    for at in 0..words.len() {
        let lacks = words[at] & bit == 0;
        words.swap(front, at);
        front += usize::from(lacks);
    }
    front
}

#[inline(always)]
fn double_loop(one: &[u64], other: &[u64]) -> u64 {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let mut pairs = 0;
    for word in short {
        pairs += long.iter().map(|other| u64::from(word & other == 0)).sum::<u64>();
    }
    pairs
}
