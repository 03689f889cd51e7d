//! Counting a task of any plan, by its own method or by another.

use super::{Method, Plan};
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::Blocks;
use crate::methods::{Tasks, colour, dfs, join};
use crate::random::Random;
use crate::simd::kernel::Backend;
use crate::sums::Sums;

/// The memory of one thread. It serves one method and one size of board.
pub(crate) struct Worker {
    dfs: Option<Box<dfs::Search>>,
    join: Option<Box<join::Search>>,
    colour: Option<Box<colour::Search>>,
    /// The most bytes that it may take.
    share: usize,
}

impl Worker {
    pub(crate) fn new(share: usize) -> Self {
        Self { dfs: None, join: None, colour: None, share }
    }

    /// The memory that its buffers have grown to.
    pub(crate) fn bytes(&self) -> usize {
        self.dfs.as_ref().map_or(0, |dfs| dfs.bytes())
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
        let call = Call { share: self.share, backend, cancel };
        let solutions = match (plan, method) {
            (Plan::Colour(plan), Method::Colour) => {
                return plan.count(index, &Blocks::default(), self.colour(), backend, cancel);
            }
            (Plan::Colour(plan), _) => return plan.count_plainly(index, cancel),
            (Plan::Dfs(plan), Method::Dfs) => call.task(plan, index, &mut self.dfs),
            (Plan::Dfs(plan), Method::Join) => {
                plan.count_with(index, |board| call.all(&join::Plan::new(board), &mut self.join))
            }
            (Plan::Dfs(plan), Method::Colour) => plan.count_with(index, |board| {
                let plan = colour::Plan::new(board);
                let count = |index| plan.count(index, &Blocks::default(), self.colour(), backend, cancel);
                Ok((0..plan.len()).map(count).sum::<Result<Sums, Stopped>>()?.solutions)
            }),
            (Plan::Join(plan), Method::Join) => call.task(&**plan, index, &mut self.join),
            (Plan::Join(plan), _) => plan.count_plainly(index, cancel),
        };
        solutions.map(Sums::from)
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
            _ => self.count(plan, index, plan.recipe().method(), backend, cancel),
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

struct Call<'a> {
    share: usize,
    backend: Backend,
    cancel: &'a Cancel,
}

impl Call<'_> {
    fn task<T: Tasks>(&self, plan: &T, index: u64, search: &mut Option<Box<T::Search>>) -> Result<u128, Stopped> {
        plan.count(index, search.get_or_insert_with(|| Box::new(plan.search(self.share))), self.backend, self.cancel)
    }

    fn all<T: Tasks>(&self, plan: &T, search: &mut Option<Box<T::Search>>) -> Result<u128, Stopped> {
        (0..plan.len()).map(|index| self.task(plan, index, search)).sum()
    }
}
