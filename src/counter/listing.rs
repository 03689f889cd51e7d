//! Listing the solutions of a board.

use std::ops::ControlFlow;

use super::Counter;
use crate::{Board, Result, Solution, list};

impl Counter {
    /// Finds the solutions of `board` in parallel, and gives them to `read` in lexicographic order, some at a time, on
    /// the calling thread. The search stops when `read` breaks. Of the settings, only the threads, `unique` and
    /// cancelling apply.
    pub fn list(&self, board: &Board, read: impl FnMut(&[Solution]) -> ControlFlow<()>) -> Result<()> {
        self.check_unique(board)?;
        list::stream(board, self.checks.unique, self.thread_count()?, &self.cancel, read)
    }
}
