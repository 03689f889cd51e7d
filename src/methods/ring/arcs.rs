//! Arcs: neighbouring cuts that one sweep covers.
//!
//! A sweep has its roots on lines of one parity. The cuts between two of those lines leave them in one shape. Each line
//! of the other parity in that gap is at the near edge of the board or at the far one, as the cut lies before or after
//! it. A wider board has room for both places:
//!
//! ```text
//! the ring         R x . y R z R w        R is a line of the roots, and x, y, z and w are of the other parity.
//! the wide board   x . y R z R w R x . y  Each cut in the first gap opens a window of eight lines.
//! ```
//!
//! So each shape of the other lines is one more set of rows in the lanes, or one more wanted set of columns. A gap with
//! more lines than the wide board has to spare is split into several arcs.

use super::lines::{Cuts, Ring};
use crate::methods::tally::grid::Grid;
use crate::simd::slices::LANES;
use crate::{Board, bits};

/// More spare lines split fewer arcs, and make the tables of a sweep larger.
const MOST_SPARE: usize = 4;

/// From this size, some arcs are split.
pub(super) const SMALLEST_SPLIT: usize = 6;

/// The lines of each parity that the wide board has to spare.
pub(super) fn spare_lines(ring: Ring) -> usize {
    (ring.half() / 3).clamp(1, MOST_SPARE).min(LANES - ring.half())
}

/// Where the lines of the ring lie on the wide board. Arcs that have one frame have the same shapes in their lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frame {
    /// The first line that is not of the roots' parity.
    start: usize,
    /// How many lines of its parity, from that one, have two places.
    movable: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    pub(super) frame: Frame,
    pub(super) cuts: Cuts,
    /// The lines of the roots on the wide board, where they are even.
    pub(super) roots: u32,
}

#[derive(Debug)]
pub(super) struct WideBoard {
    pub(super) ring: Ring,
    pub(super) spare: usize,
    /// The even rows and columns, where the roots stand, and the odd ones.
    pub(super) grids: [Grid; 2],
}

impl WideBoard {
    /// It has at least one line to `spare`, and fewer than the ring has of a parity.
    pub(super) fn new(ring: Ring, spare: usize) -> Self {
        let board = Board::new(ring.size() + 2 * spare).expect("the sweep has that many lines");
        Self { ring, spare, grids: [0, 1].map(|parity| Grid::new(&board, parity, parity)) }
    }

    /// The arcs that cover `cuts`, for roots on the lines `roots` of the ring.
    pub(super) fn arcs(&self, roots: u32, cuts: Cuts) -> Vec<Arc> {
        let size = self.ring.size();
        let mut arcs = Vec::new();
        for root in bits::members(roots) {
            let first = (root + 1) % size;
            let len = self.ring.opened(roots, first).trailing_zeros() as usize + 1;
            // The cuts of this gap, each after the number of lines that it has moved to the far edge.
            let gap = (0..len).map(|step| (step.div_ceil(2), (first + step) % size));
            let gap = Vec::from_iter(gap.filter(|&(_, cut)| cuts >> cut & 1 == 1));
            let Some((&(least, _), &(most, _))) = gap.first().zip(gap.last()) else { continue };
            let shapes = most - least + 1;
            let parts = shapes.div_ceil(self.spare + 1);
            for part in 0..parts {
                let moved = least + shapes * part / parts..least + shapes * (part + 1) / parts;
                let frame = Frame { start: (first + 2 * moved.start) % size, movable: moved.len() - 1 };
                let cuts: Cuts = gap.iter().filter(|(lines, _)| moved.contains(lines)).map(|(_, cut)| 1 << cut).sum();
                if let Some(cut) = bits::members(cuts).next() {
                    arcs.push(Arc { frame, cuts, roots: self.shape(roots, frame, cut) });
                }
            }
        }
        arcs
    }

    /// Where `cut`, of an arc with this `frame`, puts some `lines` of the ring on the wide board.
    pub(super) fn shape(&self, lines: u32, frame: Frame, cut: usize) -> u32 {
        // The sweep is tuned for queens that are near the centre.
        let margin = (self.spare - frame.movable) / 2 * 2;
        let window = (cut + 1 + self.ring.size() - frame.start) % self.ring.size();
        self.ring.opened(lines, cut) << (margin + window)
    }
}
