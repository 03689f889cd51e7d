//! The checks, on their own.

use super::Counter;
use crate::{Board, PlannedChecks, Result, SavedRun, Turn, checks};

impl Counter {
    /// The checks that a new count of `board` with these settings will get, or the merge of its shards.
    pub fn planned_checks(&self, board: &Board) -> Result<PlannedChecks> {
        let plan = self.plan(board)?;
        Ok(self.checks.planned(board, &plan, plan.has_slide_sums(), 0))
    }

    /// The checks that [`merge`](Self::merge) will give `saved`, once it is finished.
    pub fn planned_checks_of(&self, saved: &SavedRun) -> PlannedChecks {
        self.checks.planned(saved.board(), &saved.plan, saved.has_slide_sums(), saved.sums().solutions)
    }

    /// Counts the solutions that `turn` leaves unchanged, which takes far less time than counting all. An open board is
    /// checked against OEIS A032522 or A033148. Of the settings, only the threads, progress and cancelling apply.
    ///
    /// ```
    /// use nqueens::{Board, Counter, Turn};
    /// assert_eq!(Counter::new().count_symmetric(&Board::new(12)?, Turn::Half)?, 80);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn count_symmetric(&self, board: &Board, turn: Turn) -> Result<u128> {
        checks::count_symmetric(&self.resources, board, turn)
    }
}
