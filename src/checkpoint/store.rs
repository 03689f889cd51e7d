//! All that a count has to do with files: resuming its checkpoint, skipping the work of others, and saving its own.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Checkpoint, Header, Kernels, Record, SavedRun};
use crate::plan::{Plan, Recipe, Request};
use crate::runner::Steps;
use crate::sums::Sums;
use crate::workers::Resources;
use crate::{Error, FileFault, Kernel, Result, Shard};

/// The files that a count was given. It may have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) skip: Vec<PathBuf>,
}

/// The work that a count starts from, and the place where its own goes.
pub(crate) struct Store<'a> {
    resources: &'a Resources,
    shard: Shard,
    plan: Arc<Plan>,
    checkpoint: Option<Checkpoint>,
    skipped: Option<SavedRun>,
    /// Of the checkpoint and of what has been added since, without the skipped files.
    sums: Sums,
}

impl<'a> Store<'a> {
    /// `asked` is the run that `request` comes to, and `plan` is its plan. Saved work keeps its own plan wherever the
    /// request leaves a choice, since a later release may choose otherwise.
    pub(crate) fn open(
        paths: &Paths,
        asked: &Header,
        plan: Plan,
        request: &Request,
        resources: &'a Resources,
    ) -> Result<Self> {
        let warn = |message: &str| resources.warn(message);
        let skipped = SavedRun::skipped(&paths.skip, paths.checkpoint.as_deref(), &resources.cancel, &warn)?;
        let plan = match &skipped {
            None => Arc::new(plan),
            Some(skipped) if allows(request, asked, skipped.header())? => Arc::clone(&skipped.plan),
            Some(skipped) => return Err(skipped.header().misfit(skipped.files()[0].path(), asked)),
        };
        let mut store = Self { resources, shard: asked.shard, plan, checkpoint: None, skipped, sums: Sums::ZERO };
        if let Some(path) = &paths.checkpoint {
            store.resume(path, asked, request)?;
        }
        Ok(store)
    }

    fn resume(&mut self, path: &Path, asked: &Header, request: &Request) -> Result<()> {
        let new = Header::new(&asked.board, &self.plan, self.shard);
        // Settings that are refused leave no new file behind.
        if !path.exists() {
            self.resources.worker_shares(new.recipe.method(), new.board.size())?;
        }
        let ranges = self.gaps(new.steps()).len();
        if ranges > Checkpoint::MAX_RECORDS {
            let cause = format!("the skipped tasks cut the rest into {ranges} pieces, too many for one checkpoint");
            return Err(Error::Invalid(format!("{cause}; take a number of shards that is a multiple of theirs")));
        }
        let accept = |saved: &Header| {
            if saved.shard != asked.shard || !allows(request, asked, saved)? {
                return Err(saved.misfit(path, asked));
            }
            match &self.skipped {
                _ if saved.is_same_run(&new) => {}
                Some(skipped) => return Err(saved.clash(path, skipped.header(), skipped.files()[0].path())),
                None => self.plan = Arc::new(saved.plan(path)?),
            }
            Ok(())
        };
        let checkpoint = Checkpoint::open(path, new.clone(), accept, &|message| self.resources.warn(message))?;
        self.sums = checkpoint.saved.sums();
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// The plan that the count must follow.
    pub(crate) fn plan(&self) -> Arc<Plan> {
        Arc::clone(&self.plan)
    }

    /// Gives those of the shard's `steps` that are left to count. It fails now, and not after the work, if the files
    /// contradict each other, if they could not give the total, or if the work could not be saved.
    pub(crate) fn begin(&mut self, steps: u64, kernel: Kernel) -> Result<Steps> {
        let todo = Steps::new(self.gaps(steps));
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(todo) };
        if let Some(skipped) = self.skipped.as_ref().filter(|_| checkpoint.saved.tasks_done() > 0) {
            let (done, _) = skipped.together_with(checkpoint)?;
            if self.shard == Shard::WHOLE && done + todo.len() < skipped.tasks() {
                return Err(tangled(checkpoint));
            }
        }
        if todo.len() > 0 {
            checkpoint.begin(kernel, &|message| self.resources.warn(message))?;
        }
        Ok(todo)
    }

    /// Those of the shard's `steps` that are neither saved nor skipped.
    fn gaps(&self, steps: u64) -> Vec<Range<u64>> {
        let unsaved = match &self.checkpoint {
            Some(checkpoint) => checkpoint.saved.gaps(steps),
            None => std::iter::once(0..steps).collect(),
        };
        match &self.skipped {
            Some(skipped) => skipped.gaps(self.shard, unsaved),
            None => unsaved,
        }
    }

    /// Takes in a step that `kernel` has counted.
    pub(crate) fn add(&mut self, step: u64, sums: Sums, kernel: Kernel, core_time: Duration) {
        self.sums += sums;
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.add(Record { steps: step..step + 1, sums, kernels: Kernels::of(kernel) }, core_time);
        }
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        checkpoint.save_if_due(&|message| self.resources.warn(message))
    }

    /// Saves what was finished, whatever the `outcome` of the run was. If the run came to its end, this gives its sums.
    /// Those of a whole run include the skipped files, and those of one shard of several do not.
    pub(crate) fn close(mut self, outcome: Result<()>) -> Result<Sums> {
        let warn = |message: &str| self.resources.warn(message);
        let saved = self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(&warn));
        Error::most_serious(outcome, saved, &warn)?;
        let Some(skipped) = self.skipped.filter(|_| self.shard == Shard::WHOLE) else { return Ok(self.sums) };
        let Some(checkpoint) = &self.checkpoint else { return Ok(self.sums + skipped.sums()) };
        let (done, total) = skipped.together_with(checkpoint)?;
        if done == skipped.tasks() { Ok(total) } else { Err(tangled(checkpoint)) }
    }
}

/// Whether the run `saved` may stand for the run `asked`, which `request` has led to.
fn allows(request: &Request, asked: &Header, saved: &Header) -> Result<bool> {
    let is_same_plan = match (saved.recipe, asked.recipe) {
        (Recipe::Dfs { rows, symmetry }, Recipe::Dfs { rows: our_rows, symmetry: our_symmetry }) => {
            (request.split_rows.is_none() || rows == our_rows)
                && (request.symmetry.is_none() || symmetry == our_symmetry)
        }
        (saved, ours) => request.asked_method()?.is_none() || saved == ours,
    };
    Ok(saved.board == asked.board && is_same_plan)
}

fn tangled(checkpoint: &Checkpoint) -> Error {
    let cause = "some of its subtotals overlap those of the skipped files, and cannot be told apart from them";
    FileFault::Unfinished.at(&checkpoint.path, format!("{cause}; skip this file too, and name a new checkpoint"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::faults;
    use crate::runner::Intake;
    use crate::{Board, Method};

    #[test]
    fn what_was_finished_is_saved_when_a_worker_has_failed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        let paths = Paths { checkpoint: Some(path.clone()), skip: Vec::new() };
        let board = Board::new(8).unwrap();
        let plan = Plan::new(&board, Recipe::Join);
        let asked = Header::new(&board, &plan, Shard::WHOLE);
        let resources = Resources::default();
        let mut store = Store::open(&paths, &asked, plan, &Request::default(), &resources).unwrap();
        store.begin(asked.steps(), Kernel::Scalar).unwrap();
        store.add(2, 8.into(), Kernel::Scalar, Duration::ZERO);

        let outcome = store.close(Err(Error::Panic { message: String::new() }));
        assert!(matches!(outcome, Err(Error::Panic { .. })));
        assert_eq!(SavedRun::open(&[path]).unwrap().files()[0].subtotal(), 8);
    }

    /// One thread counts the tasks of the ring in order, with a fault in the last, until a fault falls on a copy.
    #[test]
    fn copies_that_differ_stop_the_run_and_its_other_tasks_are_saved() {
        let board = Board::new(12).unwrap();
        let resources = Resources { threads: 1, ..Resources::default() };
        let (kernel, backend) = resources.backend().unwrap();
        let run = |victim: usize| {
            let folder = tempfile::tempdir().unwrap();
            let paths = Paths { checkpoint: Some(folder.path().join("run.ckpt")), skip: Vec::new() };
            let plan = Plan::new(&board, Recipe::Ring);
            let asked = Header::new(&board, &plan, Shard::WHOLE);
            let mut store = Store::open(&paths, &asked, plan, &Request::default(), &resources).unwrap();
            let plan = store.plan();
            store.begin(plan.len(), kernel).unwrap();
            let task = |job: u64| {
                faults::aim_at(if job + 1 == plan.len() { victim } else { usize::MAX });
                job..job + 1
            };
            let mut workers = resources.workers(Method::Ring, board.size()).unwrap();
            let outcome = resources.run_tasks(&mut workers, (&plan, backend), plan.len(), true, task, |done| {
                done.iter().for_each(|done| store.add(done.job, done.count, kernel, done.cpu));
                Ok(Intake::Open)
            });
            let error = store.close(outcome).err()?;
            Some((error, plan.len(), SavedRun::open(&[&folder]).unwrap().tasks_done()))
        };
        let (error, tasks, saved) = (0..100_000).step_by(97).find_map(run).unwrap();
        assert!(matches!(error, Error::CopiesDiffer { task } if task + 1 == tasks) && saved + 1 == tasks);
        assert!(error.to_string().contains("verify the files of this machine"));
    }
}
