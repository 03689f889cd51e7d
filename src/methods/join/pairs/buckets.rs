//! A list of signatures sorted by its best bits, so that splitting on those moves nothing.
//!
//! The best bits make a key, and the other live bits are packed into a word of half the size, of which twice as many
//! fit a vector and the cache. A bucket is a chain of pages, so one pass sorts the list with no counting beforehand.

use super::pack::WidePacker;
use crate::simd::{Simd, prefetch};

/// More key bits save more splitting, but sorting into more buckets than this misses the cache too often.
pub(super) const MAX_KEY_BITS: u32 = 14;

/// Signatures packed at a time, where that takes a loop of its own.
const RUN: usize = 256;

/// Words per cache line. There are too many buckets for the CPU to see that each is written in order.
const LINE: usize = 16;

/// The keys that have all of `set`, any of `free`, and no other bit.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    set: usize,
    free: usize,
}

impl Keys {
    pub(super) fn all(bits: usize) -> Self {
        Self { set: 0, free: (1 << bits) - 1 }
    }

    pub(super) fn with(self, bit: usize) -> Self {
        Self { set: self.set | bit, free: self.free & !bit }
    }

    pub(super) fn without(self, bit: usize) -> Self {
        Self { free: self.free & !bit, ..self }
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        let next = move |chosen: &usize| chosen.checked_sub(1).map(|lower| lower & self.free);
        std::iter::successors(Some(self.free), next).map(move |chosen| chosen | self.set)
    }
}

#[derive(Default)]
pub(super) struct Buckets {
    words: Vec<u32>,
    /// Words per page, a power of two.
    page: usize,
    /// For each key, where its next word goes: in its last page, which is never full.
    ends: Vec<u32>,
    /// For each page, the one before it in its bucket and the number of those. Bucket `key` starts with page `key`.
    earlier: Vec<(u32, u32)>,
}

impl Buckets {
    pub(super) fn bytes(&self) -> usize {
        (self.words.capacity() + self.ends.capacity() + 2 * self.earlier.capacity()) * size_of::<u32>()
    }

    /// Whether any sort so far had a key of [`MAX_KEY_BITS`].
    #[cfg(test)]
    pub(super) fn had_widest_key(&self) -> bool {
        self.ends.capacity() >= 1 << MAX_KEY_BITS
    }

    /// Sorts the `rest` bits of each of `wide`, at most 32, into a bucket by its `key` bits.
    pub(super) fn sort<S: Simd>(&mut self, simd: S, wide: &[u64], key: u64, rest: u64) {
        let buckets = 1usize << key.count_ones();
        // The last pages are part empty. At this size they waste at most half as much again.
        let page = (wide.len() / buckets / 4).max(1).next_power_of_two();
        let words = wide.len() + buckets * page;
        assert!(u32::try_from(words).is_ok(), "the ends of the buckets could overflow");
        if self.words.len() < words {
            self.words.reserve_exact(words - self.words.len());
            self.words.resize(words, 0);
        }
        self.page = page;
        self.ends.clear();
        self.ends.extend((0..buckets).map(|bucket| (bucket * page) as u32));
        self.earlier.clear();
        self.earlier.resize(buckets, (0, 0));
        let ends = self.ends.as_mut_slice();
        let words = self.words.as_mut_slice();
        let earlier = &mut self.earlier;
        simd.enter(
            #[inline(always)]
            move || {
                let key = WidePacker::new(key);
                let rest = WidePacker::new(rest);
                let mut keys = [0; RUN];
                let mut rests = [0; RUN];
                for run in wide.chunks(RUN) {
                    if !S::FAST_EXTRACT {
                        key.pack_all(simd, run, &mut keys);
                        rest.pack_all(simd, run, &mut rests);
                    }
                    for ((&word, &packed_key), &packed_rest) in run.iter().zip(&keys).zip(&rests) {
                        let (key, rest) = if S::FAST_EXTRACT {
                            (key.pack(simd, word), rest.pack(simd, word))
                        } else {
                            (packed_key, packed_rest)
                        };
                        let end = &mut ends[key as usize];
                        let at = *end as usize;
                        words[at] = rest;
                        prefetch(words, at + LINE);
                        *end = if (at + 1) & (page - 1) == 0 { turn_page(earlier, at, page) } else { at as u32 + 1 };
                    }
                }
            },
        );
    }

    pub(super) fn len(&self, keys: Keys) -> usize {
        let len = |end: usize| self.earlier[end >> self.page.ilog2()].1 as usize * self.page + (end & (self.page - 1));
        keys.iter().map(|key| len(self.ends[key] as usize)).sum()
    }

    /// Copies the words of the buckets `keys` to the start of `list`.
    pub(super) fn gather(&self, keys: Keys, mut list: &mut [u32]) {
        for key in keys.iter() {
            let end = self.ends[key] as usize;
            let mut page = end >> self.page.ilog2();
            let mut len = end & (self.page - 1);
            loop {
                let (filled, rest) = list.split_at_mut(len);
                filled.copy_from_slice(&self.words[page * self.page..][..len]);
                list = rest;
                let (earlier, 1..) = self.earlier[page] else { break };
                page = earlier as usize;
                len = self.page;
            }
        }
    }
}

/// Chains a new page to the one whose last word is at `full`, and returns where it starts.
#[cold]
fn turn_page(earlier: &mut Vec<(u32, u32)>, full: usize, page: usize) -> u32 {
    let full = full >> page.ilog2();
    earlier.push((full as u32, earlier[full].1 + 1));
    ((earlier.len() - 1) * page) as u32
}
