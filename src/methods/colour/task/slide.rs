//! The slide sum, which cancels over a whole run. `docs/checks.md` defines it.
//!
//! ```text
//! B . . . .      . . B . .     Slid along the board, the queens of a colour still do not attack each other. So a run
//! . . . . .      . . . . .     finds most tallies several times, in different tasks. Each set of lines has a
//! . . B . .  ->  . . . . B     pseudo-random *tag*, and the tags of its slid copies add up to zero.
//! ```
//!
//! Only sums of tallies are multiplied by tags: that along each strip, and that across the strips for each set d.

use crate::bits;
use crate::methods::colour::plan::Task;
use crate::methods::tally::lines::Set;
use crate::random::mix;
use crate::simd::slices::TILE;

/// The tag of the rows or columns `lines` of a board of `size`, from 2. Their mirror image has the same.
#[inline(always)]
pub(crate) fn tag(size: usize, lines: u32) -> u64 {
    // On an odd board a colour must keep the parity of its lines.
    let step = 1 + size % 2;
    let width = size - step;
    let skew = |lines: u32| mix(u64::from(lines) + 1).wrapping_sub(mix(u64::from(bits::mirrored(lines, width)) + 1));
    let forward = if lines >> width == 0 { skew(lines) } else { 0 };
    let back = if lines & bits::first(step) == 0 { skew(lines >> step) } else { 0 };
    forward.wrapping_sub(back)
}

/// The slide sum of one colour's strips.
pub(super) struct Slide {
    size: usize,
    /// Turns black's lines into this colour's.
    flipped: u32,
    /// By set d: the tag of the colour's columns, and the weighted tallies that it has yet to multiply.
    tags: Vec<u64>,
    waiting: Vec<u32>,
    sum: u64,
}

impl Slide {
    /// The most strips between two calls of [`Self::settle`]. A tally has 16 bits, and a weight is at most 8.
    pub(super) const MOST_STRIPS: usize = 1 << (32 - 16 - 3);

    pub(super) fn new(task: &Task, is_white: bool) -> Self {
        let board = &task.plan.board;
        let size = board.size();
        let flipped = if is_white { board.all_columns() } else { 0 };
        let tag = |&d: &Set| tag(size, task.plan.spread([task.b, d]) ^ flipped);
        Self {
            size,
            flipped,
            tags: task.d.iter().map(tag).collect(),
            waiting: vec![0; task.d.len().next_multiple_of(TILE)],
            sum: 0,
        }
    }

    /// Takes in the strip of the cells in which black has `rows`.
    #[inline(always)]
    pub(super) fn add(&mut self, rows: u32, strip: &[u16], weights: &[u16]) {
        let mut along = 0;
        for ((waiting, &tally), &weight) in self.waiting.iter_mut().zip(strip).zip(weights) {
            let weighted = u32::from(tally) * u32::from(weight);
            *waiting += weighted;
            along += weighted;
        }
        self.sum = self.sum.wrapping_add(u64::from(along).wrapping_mul(tag(self.size, rows ^ self.flipped)));
    }

    /// Gives the sum of the strips since the last call.
    #[inline(always)]
    pub(super) fn settle(&mut self) -> u64 {
        let across = self.waiting.iter_mut().zip(&self.tags);
        let across = across.map(|(waiting, tag)| tag.wrapping_mul(std::mem::take(waiting).into()));
        across.fold(std::mem::take(&mut self.sum), u64::wrapping_add)
    }
}
