//! What an estimate draws from: the bundles that the count would deal out. In most counts each is a single task.

use std::ops::Range;

use super::Estimator;
use super::draws::Draws;
use crate::plan::{Bundles, Plan, Recipe, Request};
use crate::{MAX_SPLIT_ROWS, Method, Result, Shard};

/// Rows of a subtree that is counted in well under a second, so that a sample of them keeps to its time.
const SAMPLED_SUBTREE_ROWS: usize = 13;

pub(super) struct Population {
    /// The count's own plan, or the same work in smaller tasks.
    pub(super) plan: Plan,
    /// The number of tasks in the count's own plan.
    pub(super) planned_tasks: u64,
    /// The number of tasks that a run with a checkpoint or shards would have.
    pub(super) saved_tasks: u64,
    bundles: Bundles,
    /// Where the plan does not know them, each bundle has the size 1. A shard never has any.
    sizes: Option<Vec<f64>>,
    shard: Shard,
    draws: Draws,
}

/// A bundle that was drawn.
pub(super) struct Draw {
    pub(super) tasks: Range<u64>,
    /// A number to which its time should be roughly proportional.
    pub(super) size: f64,
}

impl Population {
    pub(super) fn new(estimator: &Estimator) -> Result<Self> {
        let &Estimator { board, request, shard, seed, .. } = estimator;
        let threads = estimator.resources.thread_count()?;
        let mut plan = estimator.resources.plan(request, board)?;
        let planned_tasks = shard.len(plan.len());
        let mut saved_tasks = planned_tasks;
        // A deeper split is the same work in smaller parts, though not the same shards.
        if let (Recipe::Dfs { rows, symmetry }, Shard::WHOLE) = (plan.recipe(), shard) {
            saved_tasks = Request { is_long_run: true, ..request }.plan(board, threads)?.len();
            let rows = board.size().saturating_sub(SAMPLED_SUBTREE_ROWS).clamp(rows, MAX_SPLIT_ROWS);
            plan = Plan::new(board, Recipe::Dfs { rows, symmetry });
        }
        let bundles = request.bundles(&plan);
        let sizes = bundles.sizes(&plan);
        let draws = Draws::new(shard.len(bundles.len()), seed);
        Ok(Self { plan, planned_tasks, saved_tasks, bundles, sizes, shard, draws })
    }

    pub(super) fn method(&self) -> Method {
        self.plan.recipe().method()
    }

    /// The number of bundles that can be drawn.
    pub(super) fn len(&self) -> u64 {
        self.shard.len(self.bundles.len())
    }

    /// The number of bundles in all shards together.
    pub(super) fn len_of_whole_run(&self) -> u64 {
        self.bundles.len()
    }

    /// The number of tasks in the bundles that can be drawn.
    pub(super) fn tasks(&self) -> u64 {
        self.shard.len(self.plan.len())
    }

    /// The sum of their sizes.
    pub(super) fn size(&self) -> f64 {
        self.sizes.as_ref().map_or(self.len() as f64, |sizes| sizes.iter().sum())
    }

    /// Draw number `number`, from 0.
    pub(super) fn draw(&self, number: u64) -> Draw {
        let drawn = self.draws.at(number);
        // The whole run is sampled by task number, in which neighbours are alike. A shard has no such order.
        let bundle = if self.shard == Shard::WHOLE { drawn } else { self.shard.task(self.bundles.len(), drawn) };
        Draw { tasks: self.bundles.get(bundle), size: self.sizes.as_ref().map_or(1.0, |sizes| sizes[bundle as usize]) }
    }

    /// How many times as long the run takes with a checkpoint or in shards, where tasks are counted one by one.
    pub(super) fn cost_of_saving(&self) -> f64 {
        if self.len() < self.tasks() { Bundles::GAIN } else { 1.0 }
    }

    /// The time of a task of such a run, if it is like those of `draw`, which took `seconds`.
    pub(super) fn seconds_of_saved_task(&self, draw: &Draw, seconds: f64) -> f64 {
        let of_one_task = match draw.task_count() {
            1 => seconds,
            tasks => seconds * Bundles::GAIN / tasks as f64,
        };
        of_one_task * self.tasks() as f64 / self.saved_tasks.max(1) as f64
    }
}

impl Draw {
    pub(super) fn task_count(&self) -> u64 {
        self.tasks.end - self.tasks.start
    }
}
