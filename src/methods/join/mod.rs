//! The join: meet in the middle of the board, and never visit a solution.
//!
//! ```text
//! . Q . . . .     A cut fixes the columns of the top half; the bottom half takes the rest.
//! . . . Q . .     Rows and columns then cannot clash, so all that matters about a half is
//! . . . . . Q     its signature: the diagonals on which it attacks across the middle line.
//! -----------
//! Q . . . . .     Two halves form a solution exactly when their signatures are disjoint.
//! . . Q . . .     So a cut lists the signatures of each half (`enumerate`), rules out most
//! . . . . Q .     pairs in bulk, and counts the rest 512 at a time (`pairs`).
//! ```

mod cut;
mod enumerate;
mod pairs;
mod plan;
#[cfg(test)]
mod tests;

use cut::Cut;
use enumerate::Enumerator;
use pairs::split::Splitter;
pub(crate) use plan::Plan;

use crate::Board;
use crate::cancel::{Cancel, Stopped};
use crate::simd::Simd;
use crate::simd::kernel::{Backend, dispatch};

/// What a worker may need besides its lists, quadrants and buckets: their indexes at n=32, the scratch of the last
/// splits, the probe's tables, and its stack. Boards up to n=19 have small indexes, and a fifth quadrant instead.
const FIXED_BYTES: usize = 5 << 20;

/// The least memory in which a worker can count any task.
pub(crate) const LEAST_BYTES: usize = FIXED_BYTES + (3 << 20);

/// The longest list. Splitting one of this length takes a fraction of a second, and cannot be cancelled part-way.
const LONGEST_LIST: usize = 1 << 27;

/// The longest list that is sorted into buckets, for the same reason.
const LONGEST_SORT: usize = 1 << 24;

impl Plan {
    /// The number of solutions that task `index` stands for.
    pub(crate) fn count(
        &self,
        index: u64,
        search: &mut Search,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        let count =
            |cut: Cut| cancel.check().and_then(|()| dispatch!(backend, simd => search.count(simd, &cut, cancel)));
        self.task(index).map(count).sum()
    }

    /// Counts task `index` one solution at a time, with none of the join's machinery. `visit` must call its second
    /// argument with the columns of each solution of a board.
    pub(crate) fn count_plainly(
        &self,
        index: u64,
        visit: impl Fn(&Board, &mut dyn FnMut(&[u8])) -> Result<(), Stopped>,
    ) -> Result<u128, Stopped> {
        let mut solutions = 0;
        for cut in self.task(index).filter(|cut| cut.weight > 0) {
            visit(&cut.board, &mut |columns| solutions += u128::from(cut.weight) * u128::from(cut.times(columns)))?;
        }
        Ok(solutions)
    }
}

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    top: Enumerator,
    bottom: Enumerator,
    splitter: Splitter,
}

impl Search {
    /// A search for boards of `size` that stays within `bytes`, at least [`LEAST_BYTES`].
    pub(crate) fn new(size: usize, bytes: usize) -> Self {
        // Of the words, four quadrants get 1/8 and two lists 5/8. Sorting takes the other 1/4, at up to 2.5 words for
        // each signature of the longer list.
        let words = (bytes - FIXED_BYTES) / size_of::<u64>();
        // Enough for the quadrants of all but the few cuts that have nearly all their queens on one side.
        let ample = 1 << size.saturating_sub(3).clamp(16, 24);
        Self::with_limits((words / 32).min(ample), (words / 16 * 5).min(LONGEST_LIST), (words / 10).min(LONGEST_SORT))
    }

    /// The limits are in signatures.
    fn with_limits(quadrant: usize, list: usize, sort: usize) -> Self {
        Self {
            top: Enumerator::new(quadrant, list),
            bottom: Enumerator::new(quadrant, list),
            splitter: Splitter::new(sort),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.top.bytes() + self.bottom.bytes() + self.splitter.bytes()
    }

    /// The number of solutions that `cut` stands for. A half too large for its list is taken in passes.
    fn count<S: Simd>(&mut self, simd: S, cut: &Cut, cancel: &Cancel) -> Result<u128, Stopped> {
        let mut solutions = 0;
        for part in cut.parts() {
            self.top.run(simd, &part.top, cancel, &mut |top| {
                self.bottom.run(simd, &part.bottom, cancel, &mut |bottom| {
                    solutions += u128::from(self.splitter.count(simd, top, bottom, cancel)?) * u128::from(part.times);
                    Ok(())
                })
            })?;
        }
        Ok(solutions * u128::from(cut.weight))
    }
}
