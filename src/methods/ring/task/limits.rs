//! Keeping a search within its memory. Tight limits make it slower, and never change a count.

use super::store::Stored;
use super::walk::Walk;
use crate::methods::ring::arcs::WideBoard;
use crate::methods::ring::lines::{Set, spread};
use crate::methods::ring::plan::Task;
use crate::methods::tally::sweep::Scratch;
use crate::simd::slices::{LANES, TILE, Tally};

/// The least memory of a worker on a board of `size`. With less, its blocks would be too small to fill the lanes, and
/// the colour split would be faster.
pub(crate) fn least_bytes(size: usize) -> usize {
    let mebibytes = match size {
        ..=20 => 8,
        22 => 16,
        24 => 24,
        26 => 40,
        28 => 80,
        _ => 160,
    };
    mebibytes << 20
}

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Heads in one level of lists.
    pub(crate) heads: usize,
    /// Bytes of tallies and strips.
    pub(crate) block_bytes: usize,
    /// A tally that reaches this may have lost count.
    pub(crate) tally: u16,
    /// The spare lines of the wide board, if they are not the usual.
    pub(crate) spare_lines: Option<usize>,
}

impl Limits {
    /// `bytes` is at least [`least_bytes`] for a board of `size`.
    pub(crate) fn within(bytes: usize, size: usize) -> Self {
        let most = if size <= 24 { 256 << 20 } else { 1 << 30 };
        let bytes = bytes.min(most) - Scratch::FIXED_BYTES;
        let of_lists = bytes / 5;
        Self {
            heads: Scratch::heads_within(of_lists),
            block_bytes: bytes - of_lists,
            tally: u16::MAX,
            spare_lines: None,
        }
    }

    /// The parts that the sets p of `task` must be cut into, and those of its sets q, so that a block fits.
    pub(super) fn parts(self, task: &Task, wide: &WideBoard, walk: &Walk) -> [usize; 2] {
        let ring = task.ring;
        let width = task.d.len().next_multiple_of(TILE);
        // A pattern of rows has a strip for each arc of the roots, and one more for each of the other lines.
        let strips = |sets: &[Set]| {
            let arcs = |&set: &Set| wide.arcs(spread(set, 0), ring.all_cuts()).len();
            sets.iter().map(arcs).max().unwrap_or(0) + sets[0].count_ones() as usize
        };
        let strips = [strips(&task.p), strips(&ring.others(&task.q))];
        // A sweep has the tallies of its groups, which are taken to be half full, and the strips of two twins.
        let shapes = wide.spare + 1;
        let seams = walk.legs.iter().map(|leg| leg.seams.len()).max().unwrap_or(0);
        let per_lane = width * (shapes * 2 * size_of::<Tally>() / LANES + 2 * seams * size_of::<u16>());
        let bytes = |[p, q]: [usize; 2]| {
            walk.most_stored(strips.map(|strips| Stored::bytes(p * q * strips, width))) + p.max(q) * shapes * per_lane
        };

        // Heavy costs more, so it gets more sets for its lanes, and fewer to make roots from.
        let lead = 2 * task.b.count_ones() as usize - ring.half();
        let skew = 1 << (2 * lead).min(3);
        let mut parts = [1, 1];
        loop {
            let sides = [task.p.len().div_ceil(parts[0]), task.q.len().div_ceil(parts[1])];
            if sides == [1, 1] || bytes(sides) <= self.block_bytes {
                return parts;
            }
            parts[usize::from(sides[0] == 1 || sides[0] * skew < sides[1])] += 1;
        }
    }
}
