//! Counting a board, or one shard of it, with or without a checkpoint.

use std::time::Instant;

use super::progress::Tracker;
use super::{Count, Counter};
use crate::checkpoint::{Checkpoint, Header, Kernels, Record};
use crate::plan::{Plan, Recipe, Worker};
use crate::runner::{Done, Intake, Order, Steps};
use crate::{Board, Cancel, Error, Kernel, Result, SavedRun, Shard};

impl Counter {
    /// Counts the solutions of `board`. The total of a whole board is checked against OEIS A000170 where that has one.
    pub fn count(&self, board: &Board) -> Result<Count> {
        let (started, shard) = (Instant::now(), self.shard.unwrap_or(Shard::WHOLE));
        let kernel = self.kernel.unwrap_or_else(Kernel::best);
        let backend = kernel.backend()?;
        self.check_unique(board)?;
        if self.checks.unique && shard != Shard::WHOLE {
            return Err(Error::Invalid(
                "a shard has no unique count; ask for it when the shards are merged".to_owned(),
            ));
        }
        let mut plan = Plan::new(board, self.recipe(board)?);
        let mut checkpoint = self.open_checkpoint(board, &plan, shard)?;
        if let (Some(checkpoint), Some(path)) = (&checkpoint, &self.checkpoint) {
            plan = checkpoint.header.plan().map_err(|cause| Error::checkpoint(path, cause))?;
        }
        let mut workers = self.workers(plan.recipe().method())?;

        let mut count = Count::new(&plan, shard, kernel, workers.len());
        let todo = match &checkpoint {
            Some(checkpoint) => {
                (count.solutions, count.resumed_tasks) = (checkpoint.saved.subtotal(), checkpoint.saved.tasks_done());
                Steps::new(checkpoint.saved.gaps(count.tasks))
            }
            None => Steps::new(std::iter::once(0..count.tasks)),
        };
        let (order, method) = (Order::new(plan.len(), 0), count.method);
        let count_task = |worker: &mut Worker, job: u64, cancel: &Cancel| {
            worker.count(&plan, order.at(shard.position(todo.get(job).1)), method, backend, cancel)
        };
        let (mut tracker, mut timeline) =
            (Tracker::new(self, count.resumed_tasks, count.tasks, workers.len()), Vec::new());
        let outcome = self.run(&mut workers, todo.len(), count_task, |done: &[Done]| {
            count.solutions += done.iter().map(|done| done.count).sum::<u128>();
            if self.timeline {
                timeline.extend(done.iter().map(|done| (done.job, done.time)));
            }
            if let Some(checkpoint) = &mut checkpoint {
                for done in done {
                    let (_, step) = todo.get(done.job);
                    checkpoint.add(Record {
                        steps: step..step + 1,
                        subtotal: done.count,
                        kernels: Kernels::of(kernel),
                    });
                }
                checkpoint.save_if_due()?;
            }
            tracker.advance(done.len());
            Ok(Intake::Open)
        });
        if let (Some(checkpoint), Ok(()) | Err(Error::Cancelled)) = (&mut checkpoint, &outcome) {
            checkpoint.save()?;
        }
        outcome?;
        timeline.sort_unstable_by_key(|&(job, _)| job);
        count.timeline = timeline.into_iter().map(|(_, time)| time).collect();
        self.finish(board, count, started)
    }

    /// Adds up the checkpoints of a run, and checks the total as [`count`](Self::count) does. Gives nothing while
    /// [`SavedRun::unfinished_shards`] has any. Of the settings, only the threads, `unique` and cancelling apply.
    pub fn merge(&self, saved: &SavedRun) -> Result<Option<Count>> {
        let started = Instant::now();
        self.check_unique(saved.board())?;
        if !saved.unfinished_shards().is_empty() {
            return Ok(None);
        }
        let kernel = saved.kernels().pop().unwrap_or(Kernel::Scalar);
        let mut count = Count::new(&saved.plan, Shard::WHOLE, kernel, self.thread_count()?);
        (count.solutions, count.resumed_tasks) = (saved.subtotal(), count.tasks);
        self.finish(saved.board(), count, started).map(Some)
    }

    /// A saved run keeps its own plan wherever the settings leave a choice, since a later release may choose otherwise.
    fn open_checkpoint(&self, board: &Board, plan: &Plan, shard: Shard) -> Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        if !path.exists() {
            // Settings that are refused leave no new file behind.
            self.worker_shares(plan.recipe().method())?;
        }
        let is_method_free = self.asked_method()?.is_none();
        let fits = |saved: &Header| {
            let is_same_plan = match (saved.recipe, plan.recipe()) {
                (Recipe::Dfs { rows, symmetry }, Recipe::Dfs { rows: our_rows, symmetry: our_symmetry }) => {
                    (self.split_rows.is_none() || rows == our_rows)
                        && (self.symmetry.is_none() || symmetry == our_symmetry)
                }
                (saved, ours) => is_method_free || saved == ours,
            };
            saved.board == *board && saved.shard == shard && is_same_plan
        };
        Checkpoint::open(path, Header::new(board, plan, shard), fits, &|message| self.warn(message)).map(Some)
    }
}
