//! Counting a task of any plan, by its own method or by another.

use std::ops::Range;

use super::{Method, Plan, Recipe};
use crate::cancel::{Cancel, Stopped};
use crate::methods::{colour, dfs, join, ring};
use crate::random::Random;
use crate::runner::Job;
use crate::simd::kernel::{Backend, dispatch};
use crate::sums::Sums;
use crate::{Board, Result, list};

/// The memory of one thread. It serves one method and one size of board.
pub(crate) struct Worker {
    dfs: dfs::Search,
    join: Option<Box<join::Search>>,
    colour: Option<Box<colour::Search>>,
    ring: Option<Box<ring::Search>>,
    /// The most bytes that it may take.
    share: usize,
}

/// A task or a bundle, cut into pieces that any worker may count.
pub(super) enum Pieces<'a> {
    /// These two come in one piece, and have the number of their task.
    Dfs(&'a dfs::Plan, u64),
    Join(&'a join::Plan, u64),
    Colour(Box<colour::Layout<'a>>),
    Ring(&'a ring::Plan, Box<ring::Layout<'a>>),
}

impl Pieces<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Dfs(..) | Self::Join(..) => 1,
            Self::Colour(layout) => layout.len(),
            Self::Ring(_, layout) => layout.len(),
        }
    }

    /// Picks so many random `cells`, if the method has any, for the pieces to count apart.
    fn draw_cells(&mut self, cells: usize, random: Random) {
        match self {
            Self::Dfs(..) | Self::Join(..) => {}
            Self::Colour(layout) => layout.draw_cells(cells, random),
            Self::Ring(_, layout) => layout.draw_cells(cells, random),
        }
    }

    /// How many of those cells the second route counts otherwise.
    fn differing_cells(&self, cancel: &Cancel) -> Result<usize, Stopped> {
        match self {
            Self::Dfs(..) | Self::Join(..) => Ok(0),
            Self::Colour(layout) => layout.differing_cells(cancel),
            Self::Ring(_, layout) => layout.differing_cells(cancel),
        }
    }
}

impl Worker {
    pub(crate) fn new(share: usize) -> Self {
        Self { dfs: dfs::Search::default(), join: None, colour: None, ring: None, share }
    }

    /// The memory that its buffers have grown to.
    pub(crate) fn bytes(&self) -> usize {
        self.dfs.bytes()
            + self.join.as_ref().map_or(0, |join| join.bytes())
            + self.colour.as_ref().map_or(0, |colour| colour.bytes())
            + self.ring.as_ref().map_or(0, |ring| ring.bytes())
    }

    /// What task `index` of `plan` stands for. `method` need not be the plan's own.
    pub(crate) fn count(
        &mut self,
        plan: &Plan,
        index: u64,
        method: Method,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums> {
        match plan {
            _ if method == plan.recipe().method() => self.count_bundle(plan, index..index + 1, backend, cancel),
            Plan::Colour(plan) => Ok(plan.count_plainly(index, cancel)?),
            Plan::Ring(plan) => Ok(plan.count_plainly(index, cancel)?.into()),
            Plan::Join(plan) => {
                let visit =
                    |board: &Board, each: &mut dyn FnMut(&[u8])| list::visit(board, cancel, |it| each(it.columns()));
                Ok(plan.count_plainly(index, visit)?.into())
            }
            Plan::Dfs(plan) => {
                let count_board = |board: &Board| -> Result<u128> {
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
    ) -> Result<Sums> {
        let pieces = self.cut(plan, tasks, backend, cancel);
        self.count_all(&pieces, backend, cancel)
    }

    /// As [`Self::count_bundle`], by the worker of `job` and any that are idle.
    pub(crate) fn share_bundle(job: &mut Job<Self>, plan: &Plan, tasks: Range<u64>, backend: Backend) -> Result<Sums> {
        let stop = job.stop;
        let pieces = job.worker().cut(plan, tasks, backend, stop);
        job.share(pieces.len(), |worker, number| worker.count_piece(&pieces, number, backend, stop))
    }

    /// As [`Self::count`]. A method that has cells also has a sample of them counted by its second route, and this says
    /// how many of those differ.
    pub(crate) fn audit(
        &mut self,
        plan: &Plan,
        index: u64,
        method: Method,
        (cells, random): (usize, Random),
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<(Sums, usize)> {
        if method != plan.recipe().method() {
            return Ok((self.count(plan, index, method, backend, cancel)?, 0));
        }
        let mut pieces = self.cut(plan, index..index + 1, backend, cancel);
        pieces.draw_cells(cells, random);
        let sums = self.count_all(&pieces, backend, cancel)?;
        Ok((sums, pieces.differing_cells(cancel)?))
    }

    /// `tasks` are a single task, or a bundle.
    pub(super) fn cut<'a>(
        &mut self,
        plan: &'a Plan,
        tasks: Range<u64>,
        backend: Backend,
        cancel: &Cancel,
    ) -> Pieces<'a> {
        match plan {
            Plan::Dfs(plan) => Pieces::Dfs(plan, tasks.start),
            Plan::Join(plan) => Pieces::Join(plan, tasks.start),
            Plan::Colour(plan) => Pieces::Colour(Box::new(plan.lay_out(tasks, self.colour(), backend, cancel))),
            Plan::Ring(plan) => {
                Pieces::Ring(plan, Box::new(plan.lay_out(tasks.start, self.ring(plan), backend, cancel)))
            }
        }
    }

    fn count_all(&mut self, pieces: &Pieces, backend: Backend, cancel: &Cancel) -> Result<Sums> {
        (0..pieces.len()).map(|number| self.count_piece(pieces, number, backend, cancel)).sum()
    }

    pub(super) fn count_piece(
        &mut self,
        pieces: &Pieces,
        number: usize,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<Sums> {
        Ok(match *pieces {
            Pieces::Dfs(plan, task) => {
                plan.count(task, |board| dispatch!(backend, simd => self.dfs.count(simd, board, cancel)))?.into()
            }
            Pieces::Join(plan, task) => {
                let search = self.join.get_or_insert_with(|| Box::new(join::Search::new(plan.size(), self.share)));
                plan.count(task, search, backend, cancel)?.into()
            }
            Pieces::Colour(ref layout) => layout.count(number, self.colour(), backend, cancel)?,
            Pieces::Ring(plan, ref layout) => layout.count(number, self.ring(plan), backend, cancel)?.into(),
        })
    }

    fn colour(&mut self) -> &mut colour::Search {
        self.colour.get_or_insert_with(|| Box::new(colour::Search::new(colour::Limits::within(self.share))))
    }

    fn ring(&mut self, plan: &ring::Plan) -> &mut ring::Search {
        self.ring.get_or_insert_with(|| Box::new(ring::Search::new(ring::Limits::within(self.share, plan.size()))))
    }
}
