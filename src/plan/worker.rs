//! Counting a task of any plan, by its own method or by another.

use std::ops::Range;

use super::{Method, Plan, Recipe};
use crate::cancel::{Cancel, Stopped};
use crate::methods::{colour, dfs, join};
use crate::random::Random;
use crate::runner::Job;
use crate::simd::kernel::{Backend, dispatch};
use crate::sums::Sums;
use crate::{Board, list};

/// The memory of one thread. It serves one method and one size of board.
pub(crate) struct Worker {
    dfs: dfs::Search,
    join: Option<Box<join::Search>>,
    colour: Option<Box<colour::Search>>,
    /// The most bytes that it may take.
    share: usize,
}

impl Worker {
    pub(crate) fn new(share: usize) -> Self {
        Self { dfs: dfs::Search::default(), join: None, colour: None, share }
    }

    /// The memory that its buffers have grown to.
    pub(crate) fn bytes(&self) -> usize {
        self.dfs.bytes()
            + self.join.as_ref().map_or(0, |join| join.bytes())
            + self.colour.as_ref().map_or(0, |colour| colour.bytes())
    }

    /// What task `index` of `plan` stands for. `method` need not be the plan's own.
    pub(crate) fn count(
        &mut self,
        plan: &Plan,
        index: u64,
        method: Method,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums, Stopped> {
        match plan {
            _ if method == plan.recipe().method() => self.count_bundle(plan, index..index + 1, backend, cancel),
            Plan::Colour(plan) => plan.count_plainly(index, cancel),
            Plan::Join(plan) => {
                let visit =
                    |board: &Board, each: &mut dyn FnMut(&[u8])| list::visit(board, cancel, |it| each(it.columns()));
                plan.count_plainly(index, visit).map(Sums::from)
            }
            Plan::Dfs(plan) => {
                let count_board = |board: &Board| {
                    let plan = Plan::new(board, Recipe::of(method).expect("only dfs has settings"));
                    (0..plan.len()).map(|task| Ok(self.count(&plan, task, method, backend, cancel)?.solutions)).sum()
                };
                plan.count(index, count_board).map(Sums::from)
            }
        }
    }

    /// What the `tasks` of a bundle stand for, by the plan's own method.
    pub(crate) fn count_bundle(
        &mut self,
        plan: &Plan,
        tasks: Range<u64>,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums, Stopped> {
        let index = tasks.start;
        match plan {
            Plan::Colour(plan) => {
                let layout = plan.lay_out(tasks, self.colour(), backend, cancel);
                (0..layout.len()).map(|block| layout.count(block, self.colour(), backend, cancel)).sum()
            }
            Plan::Join(plan) => {
                let search = self.join.get_or_insert_with(|| Box::new(join::Search::new(plan.size(), self.share)));
                plan.count(index, search, backend, cancel).map(Sums::from)
            }
            Plan::Dfs(plan) => plan
                .count(index, |board| dispatch!(backend, simd => self.dfs.count(simd, board, cancel)))
                .map(Sums::from),
        }
    }

    /// As [`Self::count_bundle`], by the worker of `job` and any that are idle.
    pub(crate) fn share_bundle(
        job: &mut Job<Self>,
        plan: &Plan,
        tasks: Range<u64>,
        backend: Backend,
    ) -> Result<Sums, Stopped> {
        let stop = job.stop;
        let Plan::Colour(plan) = plan else { return job.worker().count_bundle(plan, tasks, backend, stop) };
        let layout = plan.lay_out(tasks, job.worker().colour(), backend, stop);
        job.share(layout.len(), |worker, block| layout.count(block, worker.colour(), backend, stop))
    }

    fn colour(&mut self) -> &mut colour::Search {
        self.colour.get_or_insert_with(|| Box::new(colour::Search::new(colour::Limits::within(self.share))))
    }

    /// As [`Self::count`]. The colour split also has a sample of the task's cells counted by its second route, and this
    /// says how many of those differ.
    pub(crate) fn audit(
        &mut self,
        plan: &Plan,
        index: u64,
        method: Method,
        sample: (usize, Random),
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<(Sums, usize), Stopped> {
        match (plan, method) {
            (Plan::Colour(plan), Method::Colour) => plan.audit(index, sample, self.colour(), backend, cancel),
            _ => Ok((self.count(plan, index, method, backend, cancel)?, 0)),
        }
    }
}
