//! Counting a board, or one shard of it, with or without a checkpoint.

use std::time::Instant;

use super::Counter;
use crate::checkpoint::{Header, Store};
use crate::checks::Count;
use crate::plan::Plan;
use crate::runner::{Done, Intake};
use crate::sums::Sums;
use crate::workers::Tracker;
use crate::{Board, Error, Kernel, Result, SavedRun, Shard};

impl Counter {
    /// Counts the solutions of `board`. The total of a whole board is checked against OEIS A000170 where that has one.
    pub fn count(&self, board: &Board) -> Result<Count> {
        let started = Instant::now();
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        // Settings that cannot work are refused before any file is made.
        self.resources.backend()?;
        self.checks.check_unique(board)?;
        if self.checks.unique && shard != Shard::WHOLE {
            let refusal = "a shard has no unique count; ask for it when the shards are merged";
            return Err(Error::Invalid(refusal.to_owned()));
        }

        let plan = self.plan(board)?;
        let asked = Header::new(board, &plan, shard);
        let store = Store::open(&self.paths, &asked, plan, &self.request, &self.resources)?;
        let plan = store.plan();
        let count = self.run(board, &plan, shard, store)?;
        self.checks.finish(&self.resources, board, &plan, count, started)
    }

    /// Counts the tasks of `shard` that `store` does not hold yet.
    fn run(&self, board: &Board, plan: &Plan, shard: Shard, mut store: Store) -> Result<Count> {
        let (kernel, backend) = self.resources.backend()?;
        let mut workers = self.resources.workers(plan.recipe().method(), board.size())?;
        let bundles = self.request.bundles(plan);
        let steps = shard.len(bundles.len());
        let todo = store.begin(steps, kernel)?;
        let step_of = |job: u64| todo.get(job).1;
        let bundle = |job: u64| bundles.get(shard.task(bundles.len(), step_of(job)));

        let mut count = Count::new(plan, shard, kernel, workers.len());
        count.resumed_tasks = steps - todo.len();
        let mut tracker = Tracker::new(&self.resources, count.resumed_tasks, count.tasks, workers.len());
        let mut timeline = Vec::new();
        let observe = |finished: &[Done<Sums>]| {
            for done in finished {
                store.add(step_of(done.job), done.count, kernel, done.cpu);
                if self.timeline {
                    timeline.extend(done.times().map(|time| (done.job, time)));
                }
            }
            store.save_if_due()?;
            tracker.advance(finished.iter().flat_map(|done| bundle(done.job)).count());
            Ok(Intake::Open)
        };
        let is_saved = self.paths.checkpoint.is_some();
        let outcome = self.resources.run_tasks(&mut workers, (plan, backend), todo.len(), is_saved, bundle, observe);
        count.add(store.close(outcome)?);

        timeline.sort_unstable_by_key(|&(job, time)| (time.is_help, job));
        count.timeline = timeline.into_iter().map(|(_, time)| time).collect();
        Ok(count)
    }

    /// Adds up the checkpoints of a run, and checks the total as [`count`](Self::count) does. Gives nothing while
    /// [`SavedRun::unfinished_shards`] has any. Of the settings, only the threads, the checks and cancelling apply.
    pub fn merge(&self, saved: &SavedRun) -> Result<Option<Count>> {
        let started = Instant::now();
        self.checks.check_unique(saved.board())?;
        if saved.tasks_done() < saved.tasks() {
            return Ok(None);
        }
        let kernel = saved.kernels().pop().unwrap_or(Kernel::Scalar);
        let mut count = Count::new(&saved.plan, Shard::WHOLE, kernel, self.resources.thread_count()?);
        count.add(saved.sums());
        count.resumed_tasks = count.tasks;
        self.checks.finish(&self.resources, saved.board(), &saved.plan, count, started).map(Some)
    }
}
