//! The last splits, on signatures packed to 32 bits, down to lists short enough to probe.

use std::ops::Range;

use super::probe::Prober;
use super::rank::{Rank, rank};
use super::tables::PAGE;
use crate::bits;
use crate::simd::{MAX_LANES, Simd, Vector};

/// A split that rules out a smaller share of the pairs than this does not pay for itself.
const LEAST_PERCENT: usize = 8;

/// The most words that the lists made by splitting may take. Where it runs out, lists are probed as they are.
const MOST_SCRATCH: usize = 1 << 18;

/// A list in the arena. A vector's worth of words after it belongs to no other list.
type List = Range<usize>;

pub(super) struct Narrow {
    /// A stack of lists.
    arena: Vec<u32>,
    prober: Box<Prober>,
}

impl Narrow {
    pub(super) fn new() -> Self {
        Self { arena: Vec::new(), prober: Prober::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.arena.capacity() * size_of::<u32>() + size_of::<Prober>()
    }

    /// The number of disjoint pairs between two lists of these lengths, which `fill` writes.
    pub(super) fn count<S: Simd>(&mut self, simd: S, lens: [usize; 2], fill: impl FnOnce([&mut [u32]; 2])) -> u64 {
        // A split that halves both lists needs room for both again, and those below it for half that, and so on.
        let len = lens[0] + lens[1];
        let words = len + (2 * len).min(MOST_SCRATCH) + 64 * MAX_LANES;
        if self.arena.len() < words {
            self.arena.reserve_exact(words - self.arena.len());
            self.arena.resize(words, 0);
        }
        let one = 0..lens[0];
        let other = after(&one)..after(&one) + lens[1];
        let (front, back) = self.arena.split_at_mut(other.start);
        fill([&mut front[..lens[0]], &mut back[..lens[1]]]);
        let free = after(&other);
        self.count_lists(simd, one, other, free)
    }

    /// Uses up both lists, and the arena from `free`.
    fn count_lists<S: Simd>(&mut self, simd: S, mut split: List, mut whole: List, free: usize) -> u64 {
        let mut pairs = 0;
        loop {
            if split.len() < whole.len() {
                std::mem::swap(&mut split, &mut whole);
            }
            if whole.len() <= PAGE || free + split.len() + whole.len() + 4 * MAX_LANES > self.arena.len() {
                break;
            }
            let arena = self.arena.as_mut_slice();
            let best = simd.enter(
                #[inline(always)]
                || rank(simd, &arena[split.clone()], &arena[whole.clone()], 0).into_iter().fold(Rank::NONE, Rank::max),
            );
            if best.percent() < LEAST_PERCENT {
                break;
            }
            let with = sift::<S, true>(simd, arena, &mut split, 1 << best.bit(), free);
            let without = sift::<S, false>(simd, arena, &mut whole, 1 << best.bit(), after(&with));
            let free = after(&without);
            pairs += self.count_lists(simd, with, without, free);
        }
        pairs + self.prober.count(simd, &self.arena[split], &self.arena[whole])
    }
}

fn after(list: &List) -> usize {
    (list.end + MAX_LANES).next_multiple_of(MAX_LANES)
}

/// Makes a new list from `to`. With `CUT`, it moves the words that have `bit` there. Otherwise it copies those that
/// lack it.
#[inline(always)]
fn sift<S: Simd, const CUT: bool>(simd: S, arena: &mut [u32], list: &mut List, bit: u32, to: usize) -> List {
    let start = list.start;
    let end = list.end;
    let (kept, added) = simd.enter(
        #[inline(always)]
        move || {
            let bit = simd.splat(bit);
            let mut at = start;
            let mut kept = start;
            let mut added = to;
            while at + S::V32::LANES <= end {
                sift_vector::<S, CUT>(arena, simd.load(arena, at), bit, S::V32::LANES, &mut kept, &mut added);
                at += S::V32::LANES;
            }
            sift_vector::<S, CUT>(arena, simd.load(arena, at), bit, end - at, &mut kept, &mut added);
            (kept, added)
        },
    );
    if CUT {
        list.end = kept;
    }
    to..added
}

#[inline(always)]
fn sift_vector<S: Simd, const CUT: bool>(
    arena: &mut [u32],
    words: S::V32,
    bit: S::V32,
    len: usize,
    kept: &mut usize,
    added: &mut usize,
) {
    let lacking = words.disjoint(bit, bits::first(len));
    let count = S::V32::count(lacking);
    if CUT {
        words.store_lanes(lacking, arena, *kept);
        words.store_lanes(lacking ^ bits::first(len), arena, *added);
        *kept += count;
        *added += len - count;
    } else {
        words.store_lanes(lacking, arena, *added);
        *added += count;
    }
}
