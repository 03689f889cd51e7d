//! Counting a board, or one shard of it, with or without a checkpoint.

use std::ops::Range;
use std::time::Instant;

use super::Counter;
use crate::checkpoint::{Checkpoint, Header, Kernels, Record};
use crate::checks::Count;
use crate::plan::{Plan, Recipe};
use crate::runner::{Done, Intake, Steps};
use crate::sums::Sums;
use crate::workers::Tracker;
use crate::{Board, Error, FileFault, Kernel, Result, SavedRun, Shard};

impl Counter {
    /// Counts the solutions of `board`. The total of a whole board is checked against OEIS A000170 where that has one.
    pub fn count(&self, board: &Board) -> Result<Count> {
        let (started, shard) = (Instant::now(), self.shard.unwrap_or(Shard::WHOLE));
        let (kernel, backend) = self.resources.backend()?;
        let warn = |message: &str| self.resources.warn(message);
        self.checks.check_unique(board)?;
        if self.checks.unique && shard != Shard::WHOLE {
            return Err(Error::Invalid(
                "a shard has no unique count; ask for it when the shards are merged".to_owned(),
            ));
        }
        let mut plan = self.plan(board)?;
        let asked = Header::new(board, &plan, shard);
        let skipped = self.read_skipped(&asked)?;
        if let Some(skipped) = skipped.as_ref().filter(|skipped| !skipped.header().is_same_run(&asked)) {
            plan = Plan::new(board, skipped.plan.recipe());
        }
        let mut checkpoint = self.open_checkpoint(&asked, Header::new(board, &plan, shard), skipped.as_ref())?;
        let planned = Header::new(board, &plan, shard);
        if let Some(checkpoint) = checkpoint.as_ref().filter(|checkpoint| !checkpoint.header.is_same_run(&planned)) {
            plan = checkpoint.header.plan(&checkpoint.path)?;
        }
        let mut workers = self.resources.workers(plan.recipe().method())?;

        let mut count = Count::new(&plan, shard, kernel, workers.len());
        let bundles = self.request.bundles(&plan);
        let steps = shard.len(bundles.len());
        let todo = Steps::new(steps_left(steps, shard, checkpoint.as_ref(), skipped.as_ref()));
        count.resumed_tasks = steps - todo.len();
        let mut sums = Sums::ZERO;
        if let Some(checkpoint) = &mut checkpoint {
            sums = checkpoint.saved.sums();
            if let Some(skipped) = skipped.as_ref().filter(|_| checkpoint.saved.tasks_done() > 0) {
                check_beside_skipped(checkpoint, skipped, todo.len(), count.complete)?;
            }
            if todo.len() > 0 {
                checkpoint.begin(kernel)?;
            }
        }
        let (mut tracker, mut timeline) =
            (Tracker::new(&self.resources, count.resumed_tasks, count.tasks, workers.len()), Vec::new());
        let bundle = |job: u64| bundles.get(shard.task(bundles.len(), todo.get(job).1));
        let outcome = self.resources.run_tasks(
            &mut workers,
            (&plan, backend),
            todo.len(),
            self.checkpoint.is_some(),
            bundle,
            |done: &[Done<Sums>]| {
                sums += done.iter().map(|done| done.count).sum();
                if self.timeline {
                    timeline.extend(done.iter().flat_map(|done| done.times().map(|time| (done.job, time))));
                }
                if let Some(checkpoint) = &mut checkpoint {
                    for done in done {
                        let (_, step) = todo.get(done.job);
                        let record = Record { steps: step..step + 1, sums: done.count, kernels: Kernels::of(kernel) };
                        checkpoint.add(record, done.cpu);
                    }
                    checkpoint.save_if_due(&warn)?;
                }
                tracker.advance(done.iter().flat_map(|done| bundle(done.job)).count());
                Ok(Intake::Open)
            },
        );
        // Whatever stopped the run, what it finished is good. A checkpoint that has failed saves no more.
        checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save(&warn))?;
        outcome?;
        if let Some(skipped) = skipped.filter(|_| count.complete) {
            sums = match &checkpoint {
                None => sums + skipped.sums(),
                Some(checkpoint) => match skipped.together_with(checkpoint)? {
                    (done, total) if done == count.tasks => total,
                    _ => return Err(tangled(checkpoint)),
                },
            };
        }
        count.add(sums);
        timeline.sort_unstable_by_key(|&(job, time)| (time.is_help, job));
        count.timeline = timeline.into_iter().map(|(_, time)| time).collect();
        self.checks.finish(&self.resources, board, &plan, count, started)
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

    /// Whether the run `saved` may stand for the one that the settings come to. A saved run keeps its own plan wherever
    /// they leave a choice, since a later release may choose otherwise.
    fn allows(&self, asked: &Header, saved: &Header) -> Result<bool> {
        let is_same_plan = match (saved.recipe, asked.recipe) {
            (Recipe::Dfs { rows, symmetry }, Recipe::Dfs { rows: our_rows, symmetry: our_symmetry }) => {
                (self.request.split_rows.is_none() || rows == our_rows)
                    && (self.request.symmetry.is_none() || symmetry == our_symmetry)
            }
            (saved, ours) => self.request.asked_method()?.is_none() || saved == ours,
        };
        Ok(saved.board == asked.board && is_same_plan)
    }

    fn read_skipped(&self, asked: &Header) -> Result<Option<SavedRun>> {
        let (own, warn) = (self.checkpoint.as_deref(), |message: &str| self.resources.warn(message));
        let Some(skipped) = SavedRun::skipped(&self.skip, own, &self.resources.cancel, &warn)? else { return Ok(None) };
        if self.allows(asked, skipped.header())? {
            Ok(Some(skipped))
        } else {
            Err(skipped.header().misfit(skipped.files()[0].path(), asked))
        }
    }

    /// `new` is the header for a file that does not exist yet.
    fn open_checkpoint(&self, asked: &Header, new: Header, skipped: Option<&SavedRun>) -> Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        // Settings that are refused leave no new file behind.
        if !path.exists() {
            self.resources.worker_shares(new.recipe.method())?;
        }
        let pieces = steps_left(new.steps(), new.shard, None, skipped).len();
        if pieces > Checkpoint::MAX_RECORDS {
            let cause = format!("the skipped tasks cut the rest into {pieces} pieces, too many for one checkpoint");
            return Err(Error::Invalid(format!("{cause}; take a number of shards that is a multiple of theirs")));
        }
        let check = |saved: &Header| match skipped {
            _ if saved.shard != asked.shard || !self.allows(asked, saved)? => Err(saved.misfit(path, asked)),
            Some(skipped) if !saved.is_same_run(skipped.header()) => {
                Err(saved.clash(path, skipped.header(), skipped.files()[0].path()))
            }
            _ if saved.is_same_run(&new) => Ok(()),
            _ => saved.plan(path).map(drop),
        };
        Checkpoint::open(path, new.clone(), check, &|message| self.resources.warn(message)).map(Some)
    }
}

/// Those of the `steps` of `shard` that are neither saved nor skipped.
fn steps_left(
    steps: u64,
    shard: Shard,
    checkpoint: Option<&Checkpoint>,
    skipped: Option<&SavedRun>,
) -> Vec<Range<u64>> {
    let unsaved = checkpoint.map_or_else(|| std::iter::once(0..steps).collect(), |it| it.saved.gaps(steps));
    match skipped {
        Some(skipped) => skipped.gaps(shard, unsaved),
        None => unsaved,
    }
}

/// Fails before the work if the files contradict each other, or if `todo` more tasks would not give the total wanted.
fn check_beside_skipped(checkpoint: &Checkpoint, skipped: &SavedRun, todo: u64, wants_total: bool) -> Result<()> {
    let (done, _) = skipped.together_with(checkpoint)?;
    if wants_total && done + todo < skipped.tasks() { Err(tangled(checkpoint)) } else { Ok(()) }
}

fn tangled(checkpoint: &Checkpoint) -> Error {
    let cause = "some of its subtotals overlap those of the skipped files, and cannot be told apart from them";
    FileFault::Unfinished.at(&checkpoint.path, format!("{cause}; skip this file too, and name a new checkpoint"))
}
