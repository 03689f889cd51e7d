//! A finished count, and the checks that it must pass.

use std::time::{Duration, Instant};

use super::Counter;
use crate::plan::{Plan, Recipe};
use crate::{Board, Error, Kernel, Method, Result, Shard, Symmetry, TaskTime, published, unique};

#[derive(Clone, Debug, Default)]
pub(super) struct Checks {
    pub(super) unique: bool,
}

/// A finished count, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions, or a shard's subtotal if the count is not `complete`.
    pub solutions: u128,
    /// The number up to rotation and reflection, if [`Counter::unique`] asked for it.
    pub unique: Option<u128>,
    /// False for one shard of several.
    pub complete: bool,
    /// Whether there is a published total for this board. If so it matches, for otherwise the count is an error.
    pub matches_published: bool,
    /// The method that ran.
    pub method: Method,
    /// The rows that [`Method::Dfs`] split.
    pub split_rows: Option<usize>,
    /// The symmetry that [`Method::Dfs`] used.
    pub symmetry: Option<Symmetry>,
    /// The kernel that ran. After a merge, the fastest that had a part in the run.
    pub kernel: Kernel,
    /// The threads that this call could use.
    pub threads: usize,
    /// The number of tasks, of the shard if there is one.
    pub tasks: u64,
    /// How many of them a checkpoint already held.
    pub resumed_tasks: u64,
    /// The time that this call took.
    pub elapsed: Duration,
    /// The tasks in the order in which they were dealt out, if [`Counter::timeline`] asked for them.
    pub timeline: Vec<TaskTime>,
}

impl Counter {
    /// Also counts, or only lists, the solutions that differ by more than a rotation or reflection. The board must be
    /// whole.
    pub fn unique(mut self, unique: bool) -> Self {
        self.checks.unique = unique;
        self
    }

    pub(super) fn check_unique(&self, board: &Board) -> Result<()> {
        if self.checks.unique && !board.is_whole() {
            let cause = "unique solutions are only defined for a board with no placed queens or blocked squares";
            return Err(Error::Invalid(format!("{cause}; drop one or the other")));
        }
        Ok(())
    }

    pub(super) fn finish(&self, board: &Board, mut count: Count, started: Instant) -> Result<Count> {
        count.matches_published = count.complete && published::TOTALS.check(board, count.solutions)?;
        if self.checks.unique {
            let classes = unique::classes(board.size(), count.solutions, count.threads, &self.cancel)?;
            published::UNIQUE.check(board, classes)?;
            count.unique = Some(classes);
        }
        Ok(Count { elapsed: started.elapsed(), ..count })
    }
}

impl Count {
    /// A count with nothing counted yet.
    pub(super) fn new(plan: &Plan, shard: Shard, kernel: Kernel, threads: usize) -> Self {
        let (split_rows, symmetry) = match plan.recipe() {
            Recipe::Dfs { rows, symmetry } => (Some(rows), Some(symmetry)),
            _ => (None, None),
        };
        Self {
            solutions: 0,
            unique: None,
            complete: shard == Shard::WHOLE,
            matches_published: false,
            method: plan.recipe().method(),
            split_rows,
            symmetry,
            kernel,
            threads,
            tasks: shard.len(plan.len()),
            resumed_tasks: 0,
            elapsed: Duration::ZERO,
            timeline: Vec::new(),
        }
    }
}
