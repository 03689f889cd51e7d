//! The colour split: count each colour of square alone, and multiply.
//!
//! ```text
//!     0 1 2 3 4     A diagonal never changes colour, so queens on black squares (B) and on white ones (W)
//! 0   B . . . .     can only clash in a row or a column. Fix the rows and columns of the black queens,
//! 1   . . W . .     and the white queens take the rest:
//! 2   . . . . B
//! 3   . B . . .         solutions = sum of  black(rows, columns) * white(other rows, other columns)
//! 4   . . . W .
//! ```
//!
//! A choice of lines is a *cell*: the even rows a, even columns b, odd rows c and odd columns d of the black queens.
//! Here a = {0, 2}, b = {0, 4}, c = {3} and d = {1}. Black queens stand on a×b and c×d, and white ones on c′×b′ and
//! a′×d′, where ′ is the complement.
//!
//! `plan` deals the cells out to tasks, and is part of the checkpoint format. `task` has both colours tallied,
//! for many cells at once, and multiplies.

mod plan;
#[cfg(feature = "bench-internals")]
pub mod stages;
mod task;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use plan::Plan;
pub(crate) use task::Search;
pub(crate) use task::layout::Layout;
pub(crate) use task::limits::{LEAST_BYTES, Limits};
use task::plain;

use crate::cancel::{Cancel, Stopped};
use crate::simd::kernel::{Backend, dispatch};
use crate::simd::slices::Sliced;
use crate::sums::Sums;

impl Plan {
    /// The version of the numbering of tasks, which stored checkpoints depend on.
    pub(crate) const VERSION: u32 = 1;

    /// Few tasks have more blocks than this.
    pub(crate) const MOST_BLOCKS: usize = 64;

    /// Cuts `tasks` into blocks. They are a single task, or a bundle.
    pub(crate) fn lay_out(&self, tasks: Range<u64>, search: &Search, backend: Backend, cancel: &Cancel) -> Layout<'_> {
        dispatch!(backend, simd => search.lay_out(simd.slices(), self.joined(tasks), cancel))
    }

    /// Counts task `index` one placement at a time, with none of the search's machinery.
    pub(crate) fn count_plainly(&self, index: u64, cancel: &Cancel) -> Result<Sums, Stopped> {
        let task = self.task(index);
        plain::rectangle(&task, &task.a, &task.c, cancel)
    }
}

impl Layout<'_> {
    /// Counts block `number`, with the kernel and the limits that it was laid out for.
    pub(crate) fn count(
        &self,
        number: usize,
        search: &mut Search,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums, Stopped> {
        dispatch!(backend, simd => search.count(simd.slices(), self, number, cancel))
    }
}
