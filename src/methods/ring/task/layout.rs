//! Cutting a task into pieces. A piece is one leg of the walk of one block, and any worker may count any of them.

use std::sync::Mutex;

use super::block::{Block, Meeting, Probe};
use super::limits::Limits;
use super::plain;
use super::rows::Grouping;
use super::walk::Walk;
use crate::bits;
use crate::cancel::{Cancel, Stopped};
use crate::methods::ring::arcs::{WideBoard, spare_lines};
use crate::methods::ring::lines::spread;
use crate::methods::ring::plan::{Task, evenly};
use crate::methods::ring::{HEAVY, LIGHT};
use crate::methods::tally::tails::last_rows;
use crate::random::Random;
use crate::runner::lock;
use crate::simd::slices::TILE;

/// A try at improving the groups takes about as long as 1 to 2% of this many tallies.
const TALLIES_PER_TRY: f64 = 20_000.0;

pub(crate) struct Layout<'a> {
    pub(super) task: Task<'a>,
    pub(super) wide: WideBoard,
    pub(super) walk: Walk,
    pub(super) sides: [Side; 2],
    /// By set d. Zeros fill up the last tile.
    pub(super) weights: Vec<u16>,
    pub(super) blocks: Vec<Block>,
    /// For an audit: the probes of the blocks that are counted, each with the solutions that were found in it.
    pub(super) probed: Mutex<Vec<(Probe, u128)>>,
}

/// One colour.
pub(super) struct Side {
    pub(super) queens: usize,
    /// The number of last rows.
    pub(super) tail: usize,
    /// By set d: its odd columns.
    pub(super) columns: Vec<u32>,
}

impl<'a> Layout<'a> {
    /// Lists under `short_list` heads are left to the tails.
    pub(super) fn new(task: Task<'a>, limits: Limits, short_list: f64, cancel: &Cancel) -> Self {
        let ring = task.ring;
        let wide = WideBoard::new(ring, limits.spare_lines.unwrap_or_else(|| spare_lines(ring)));
        let walk = Walk::new(&wide, task.b);
        let sides = [0, ring.all()].map(|flipped| {
            let members = (task.b ^ flipped).count_ones() as usize;
            let columns = task.d.iter().map(|d| spread(d ^ flipped, 1)).collect();
            Side { queens: 2 * members, tail: last_rows(ring.size(), members, members, short_list), columns }
        });
        let mut weights = Vec::from_iter(task.d.iter().map(|&d| task.weight_of_columns(d)));
        weights.resize(weights.len().next_multiple_of(TILE), 0);

        let tries = (task.d.len() * walk.seams.len()) as f64 / TALLIES_PER_TRY;
        let groupings = [HEAVY, LIGHT].map(|side| Grouping { tail: sides[side].tail, tries, cancel });
        let mut blocks = Vec::new();
        // A ring of no lines has no walk.
        if !walk.legs.is_empty() {
            let [p_parts, q_parts] = limits.parts(&task, &wide, &walk);
            for p in evenly(&task.p, p_parts) {
                blocks.extend(evenly(&task.q, q_parts).map(|q| Block::new(&task, [p, q], &wide, &walk, groupings)));
            }
        }
        Self { task, wide, walk, sides, weights, blocks, probed: Mutex::default() }
    }

    /// The number of pieces.
    pub(crate) fn len(&self) -> usize {
        (self.blocks.len() * self.walk.legs.len()).max(1)
    }

    /// Picks so many random `cells`, for the pieces to count apart. Each comes with the other cell of its seam.
    pub(crate) fn draw_cells(&mut self, cells: usize, mut random: Random) {
        for _ in 0..cells {
            let number = random.below(self.blocks.len().max(1));
            let Some(block) = self.blocks.get_mut(number) else { return };
            let numbers = [block.p.len(), block.q.len()].map(|len| random.below(len));
            let p = block.p[numbers[0]];
            let q = block.q[numbers[1]];
            let cuts = Vec::from_iter(bits::members(self.task.ring.cuts(p)));
            let cut = cuts[random.below(cuts.len())];
            let meeting = Meeting { strips: block.strips(numbers, cut), weight: self.task.weight_of_rows(p, q) };
            let seam = random.below(self.walk.seams.len());
            block.probes.push(Probe { p, q, cut, meeting, seam, d: random.below(self.task.d.len()) });
        }
    }

    /// How many of those cells plain backtracking counts otherwise, once all pieces are counted.
    pub(crate) fn differing_cells(&self, cancel: &Cancel) -> Result<usize, Stopped> {
        let differs = |(probe, found): &(Probe, u128)| Ok(usize::from(self.count_plainly(probe, cancel)? != *found));
        lock(&self.probed).iter().map(differs).sum()
    }

    fn count_plainly(&self, probe: &Probe, cancel: &Cancel) -> Result<u128, Stopped> {
        let cuts = [1 << probe.cut, self.walk.seams[probe.seam].cuts];
        plain::cells(&self.task, [probe.p, probe.q], &[self.task.d[probe.d]], cuts, cancel)
    }
}

/// What the tests look at, and spoil.
#[cfg(test)]
impl Layout<'_> {
    pub(in crate::methods::ring) fn found_in_cells(&self) -> Vec<u128> {
        lock(&self.probed).iter().map(|&(_, found)| found).collect()
    }

    /// What the first attempts at its blocks found, whether or not their copies were equal.
    pub(in crate::methods::ring) fn unchecked_solutions(&self) -> u128 {
        self.blocks.iter().map(|block| lock(&block.ledger).account.as_ref().unwrap().solutions).sum()
    }

    pub(in crate::methods::ring) fn has_copies(&self) -> bool {
        let mut tags = self.blocks.iter().flat_map(|block| &block.rows).flat_map(|rows| &rows.tags);
        tags.any(|&tag| tag != 0)
    }

    pub(in crate::methods::ring) fn spoil_weights(&mut self) {
        self.weights.iter_mut().for_each(|weight| *weight *= 2);
    }
}
