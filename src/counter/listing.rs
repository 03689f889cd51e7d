//! Listing the solutions of a board.

use std::ops::ControlFlow;

use super::Counter;
use crate::{Board, Result, Shard, Solution, list};

impl Counter {
    /// Finds the solutions of `board` in parallel, and gives them to `read` in lexicographic order, some at a time, on
    /// the calling thread. The search stops when `read` breaks. Of the settings, only the threads, `unique`,
    /// cancelling and a kernel that this CPU has apply. A listing cannot be shared out or saved, so a shard or a
    /// checkpoint brings a [warning](Self::on_warning).
    pub fn list(&self, board: &Board, read: impl FnMut(&[Solution]) -> ControlFlow<()>) -> Result<()> {
        self.checks.check_unique(board)?;
        if self.shard.is_some_and(|shard| shard != Shard::WHOLE) {
            self.resources.warn("a listing has no shards, so the solutions of the whole board are listed");
        }
        if self.paths.checkpoint.is_some() {
            self.resources.warn("a listing cannot be saved or resumed, so the checkpoint is not used");
        }
        let backend = self.resources.kernel.and_then(|kernel| kernel.backend().ok()).unwrap_or_else(list::best_backend);
        list::stream(board, self.checks.unique, backend, self.resources.thread_count()?, &self.resources.cancel, read)
    }
}
