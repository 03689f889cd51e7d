//! The half-turn solutions of a board that also has a mirror, counted many at a time.
//!
//! Measure from the centre. A half turn pairs the queen on (r, c) with the one on (−r, −c), and the two use up both
//! diagonals at distance |r − c| in one direction and both at distance r + c in the other. Their mirror images use
//! the same rows and columns, and the same two distances with the directions swapped:
//!
//! ```text
//! . A . . B .     A A and B B fold onto one square of a quadrant:
//! . . . . . .     r = 2.5 and c = 1.5, so the distances are 1 and 4.
//! . . . . . .
//! . . . . . .     A A takes the falling diagonals at 1, and the rising at 4.
//! . . . . . .     B B takes the rising diagonals at 1, and the falling at 4.
//! . B . . A .
//! ```
//!
//! So the search fills one quadrant, and leaves the choice between A and B open. Each of its queens is a link between
//! two distances. A distance has two directions, so it takes at most two links, and they make chains and rings. One
//! choice settles all the others in its chain or ring, so a full quadrant stands for 2^(chains + rings) solutions.

use super::Node;
use crate::{Board, MAX_SIZE, bits};

/// The lower right quadrant, filled from the centre outward. Its rows and columns count from 0 at the centre.
#[derive(Clone, Copy)]
pub(crate) struct Folded<'a> {
    /// The open squares of the board's rows that are still to fill.
    open: &'a [u32],
    /// The board's columns to the left of the quadrant.
    left: u8,
    /// What r + c is more than `row + column`.
    offset: u8,
    row: u8,
    rings: u8,
    /// Columns with no queen yet.
    columns: u32,
    /// The distances with exactly one link: the ends of the chains.
    ends: u32,
    /// The distances that take no more links.
    taken: u32,
    /// For a distance that is not taken, the other end of its chain, or itself if it has no link.
    far_end: [u8; MAX_SIZE],
}

impl<'a> Folded<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        let size = board.size();
        let left = board.size().div_ceil(2);
        Self {
            open: &board.rows()[left..],
            left: left as u8,
            offset: 1 + size as u8 % 2,
            row: 0,
            rings: 0,
            columns: bits::first(size / 2),
            ends: 0,
            // A queen on a main diagonal would attack her image.
            taken: 1,
            far_end: std::array::from_fn(|distance| distance as u8),
        }
    }

    fn with_queen(mut self, column: u8) -> Self {
        let near = self.row.abs_diff(column);
        let far = self.row + column + self.offset;
        let link = 1 << near | 1 << far;
        let one = self.far_end[usize::from(near)];
        let other = self.far_end[usize::from(far)];
        self.rings += u8::from(one == far);
        self.far_end[usize::from(one)] = other;
        self.far_end[usize::from(other)] = one;
        self.taken |= self.ends & link;
        self.ends ^= link;
        self.columns ^= 1 << column;
        self.open = &self.open[1..];
        self.row += 1;
        self
    }
}

impl Node for Folded<'_> {
    fn solutions(&self) -> Option<u64> {
        self.open.is_empty().then(|| 1 << (self.ends.count_ones() / 2 + u32::from(self.rings)))
    }

    fn children(&self) -> impl Iterator<Item = Self> {
        // The columns whose r + c, c − r or r − c is taken.
        let taken = self.taken;
        let row = self.row;
        let barred = taken >> (row + self.offset) | taken << row | taken.reverse_bits() >> (31 - row);
        bits::members(self.open[0] >> self.left & self.columns & !barred).map(|column| self.with_queen(column as u8))
    }
}
