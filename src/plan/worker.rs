//! Counting a task of any plan, by its own method or by another.

use super::{Method, Plan, Recipe};
use crate::Board;
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::Blocks;
use crate::methods::{colour, dfs, join};
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};
use crate::sums::Sums;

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
            _ if method == plan.recipe().method() => self.count_share(plan, index, &Blocks::default(), backend, cancel),
            Plan::Colour(plan) => plan.count_plainly(index, cancel),
            Plan::Join(plan) => plan.count_plainly(index, cancel).map(Sums::from),
            Plan::Dfs(plan) => {
                let count_board = |board: &Board| {
                    let plan = Plan::new(board, Recipe::of(method).expect("only dfs has settings"));
                    (0..plan.len()).map(|task| Ok(self.count(&plan, task, method, backend, cancel)?.solutions)).sum()
                };
                plan.count(index, count_board).map(Sums::from)
            }
        }
    }

    /// As [`Self::count`] by the plan's own method, but for only those `blocks` of the task that no other worker takes.
    pub(crate) fn count_share(
        &mut self,
        plan: &Plan,
        index: u64,
        blocks: &Blocks,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums, Stopped> {
        match plan {
            Plan::Colour(plan) => plan.count(index, blocks, self.colour(), backend, cancel),
            Plan::Join(plan) => {
                let search = self.join.get_or_insert_with(|| Box::new(join::Search::new(plan.size(), self.share)));
                plan.count(index, search, backend, cancel).map(Sums::from)
            }
            Plan::Dfs(plan) => plan
                .count(index, |board| dispatch!(backend, simd => self.dfs.count(simd, board, cancel)))
                .map(Sums::from),
        }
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
