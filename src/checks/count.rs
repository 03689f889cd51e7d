//! A finished count.

use std::time::Duration;

use super::Check;
use crate::plan::{Plan, Recipe};
use crate::sums::Sums;
use crate::{Kernel, Method, Shard, Symmetry, TaskTime};

/// How a count compares with what others have found for its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Agreement {
    /// Not checked: the count is a subtotal, or no total is published or claimed.
    NothingToCompare,
    /// It is the total in OEIS A000170. A count that differs from that one is an error.
    MatchesPublished,
    /// It is the total that others have claimed. There are claims for n=28 and n=29.
    MatchesClaim,
    /// It is not the total that others have claimed, so one of the two is wrong.
    #[non_exhaustive]
    DiffersFromClaim {
        /// Their total.
        claimed: u128,
    },
}

/// A finished count, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions, or a shard's subtotal if the count is not `complete`.
    pub solutions: u128,
    /// The number up to rotation and reflection, if [`Counter::unique`](crate::Counter::unique) asked for it.
    pub unique: Option<u128>,
    /// The solutions that a half turn leaves unchanged, if [`Counter::unique`](crate::Counter::unique) asked for them.
    pub half_turn: Option<u128>,
    /// The solutions that a quarter turn leaves unchanged, if [`Counter::unique`](crate::Counter::unique) asked for
    /// them.
    pub quarter_turn: Option<u128>,
    /// False for one shard of several.
    pub complete: bool,
    /// Whether there is a published total for this board. If so it matches, for otherwise the count is an error.
    /// False never means a mismatch: see [`agreement`](Self::agreement).
    pub matches_published: bool,
    /// How the total compares with a published or claimed one.
    pub agreement: Agreement,
    /// The checks that were applied. All passed, for otherwise the count is an error.
    pub checks: Vec<Check>,
    /// The slide sum of the tasks in `solutions`, which is 0 for a whole run. Only [`Method::Colour`] on an open board
    /// from n=2 has one, and not if some tasks come from a checkpoint of format 1 or 2.
    pub slide_sum: Option<u64>,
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
    /// The tasks in the order in which they were dealt out, and then any help with them, if
    /// [`Counter::timeline`](crate::Counter::timeline) asked. Tasks that were dealt out together have one entry.
    pub timeline: Vec<TaskTime>,
}

impl Count {
    pub(crate) fn add(&mut self, sums: Sums) {
        let sums = Sums { solutions: self.solutions, slide: self.slide_sum } + sums;
        self.solutions = sums.solutions;
        self.slide_sum = sums.slide;
    }

    /// A count with nothing counted yet.
    pub(crate) fn new(plan: &Plan, shard: Shard, kernel: Kernel, threads: usize) -> Self {
        let (split_rows, symmetry) = match plan.recipe() {
            Recipe::Dfs { rows, symmetry } => (Some(rows), Some(symmetry)),
            _ => (None, None),
        };
        Self {
            solutions: 0,
            unique: None,
            half_turn: None,
            quarter_turn: None,
            complete: shard == Shard::WHOLE,
            matches_published: false,
            agreement: Agreement::NothingToCompare,
            checks: Vec::new(),
            slide_sum: plan.has_slide_sums().then_some(0),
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
