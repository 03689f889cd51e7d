//! The ring: the colour split, with each shape of a colour tallied about once.
//!
//! A tally depends on the shape of its lines, not on where they lie, so the colour split computes each two to four
//! times. Join the last row to the first, and the last column to the first. A choice of lines is then a *pattern* on two
//! rings, and a *cut* in each ring opens it into a cell. Moving a cut past a line changes the shape of the colour that
//! owns the line. The other colour only slides, and keeps its tally:
//!
//! ```text
//! cut 0   H . . H H . . H     H marks the rows of one colour, and the dots are those of the other. From cut 1 to
//! cut 1   . . H H . . H H     cut 3 the rows H only slide, so one tally serves three cells. From cut 0 to cut 1 the
//! cut 2   . H H . . H H .     dots do.
//! cut 3   H H . . H H . .
//! ```
//!
//! The colour with more queens is *heavy*, and the other *light*. Heavy has the even rows p with the even columns b, and
//! the odd rows q with the odd columns d. Light has q′×b′ and p′×d′, where ′ is the complement.
//!
//! `plan` deals the patterns out to tasks, and is part of the checkpoint format. `arcs` draws several cuts on one wider
//! board, so that an ordinary sweep tallies them all. `task` sweeps both colours, and multiplies.

mod arcs;
mod lines;
mod plan;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use plan::Plan;
pub(crate) use task::Search;
pub(crate) use task::layout::Layout;
pub(crate) use task::limits::{Limits, least_bytes};

use crate::cancel::{Cancel, Stopped};
use crate::simd::kernel::{Backend, dispatch};
use crate::simd::slices::Sliced;
use crate::{Board, Result};

/// The largest board. The sweep has 16 lines of each parity, and an arc needs one to spare.
pub(crate) const MAX_SIZE: usize = 30;

/// The two colours, as places in an array.
const HEAVY: usize = 0;
const LIGHT: usize = 1;

impl Plan {
    /// The version of the numbering of tasks, which stored checkpoints depend on.
    pub(crate) const VERSION: u32 = 1;

    /// Most tasks have at least this many pieces.
    pub(crate) const USUAL_PIECES: usize = 8;

    /// Whether the ring can count `board`. A colour can slide only where every square is open, and a ring of lines has
    /// two colours only if their number is even.
    pub(crate) fn takes(board: &Board) -> bool {
        board.is_whole() && board.size().is_multiple_of(2) && board.size() <= MAX_SIZE
    }

    /// Whether its tasks tally some shapes twice, and compare them.
    pub(crate) fn has_copies(&self) -> bool {
        self.ring.size() >= arcs::SMALLEST_SPLIT
    }

    /// Cuts task `index` into pieces.
    pub(crate) fn lay_out(&self, index: u64, search: &Search, backend: Backend, cancel: &Cancel) -> Layout<'_> {
        dispatch!(backend, simd => search.lay_out(simd.slices(), self.task(index), cancel))
    }

    /// Counts task `index` one placement at a time, with none of the search's machinery.
    pub(crate) fn count_plainly(&self, index: u64, cancel: &Cancel) -> Result<u128, Stopped> {
        let task = self.task(index);
        task::plain::rectangle(&task, &task.p, &task.q, cancel)
    }
}

impl Layout<'_> {
    /// Counts piece `number`, with the kernel and the limits that it was laid out for. What the pieces give adds up to
    /// the task's subtotal, but a single one means nothing.
    pub(crate) fn count(&self, number: usize, search: &mut Search, backend: Backend, cancel: &Cancel) -> Result<u128> {
        dispatch!(backend, simd => search.count(simd.slices(), self, number, cancel))
    }
}
