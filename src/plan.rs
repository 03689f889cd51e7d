//! The two methods behind one face: a board becomes numbered, independent tasks, and a worker counts any of them.

use std::fmt;

use crate::cancel::{Cancel, Stopped};
use crate::kernel::{Backend, dispatch};
use crate::list::Walk;
use crate::{Board, Symmetry, dfs, join};

/// A way to count. Both give the same result on any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Split the first rows into subtrees, and search each depth first.
    Dfs,
    /// Join top halves with bottom halves. Much faster on large open boards, and needs more memory.
    Join,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dfs => "dfs",
            Self::Join => "join",
        })
    }
}

/// All that the numbering of a board's tasks depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    Dfs { rows: usize, symmetry: Symmetry },
    Join,
}

impl Recipe {
    pub(crate) fn method(self) -> Method {
        if self == Self::Join { Method::Join } else { Method::Dfs }
    }
}

#[derive(Debug)]
pub(crate) enum Plan {
    Dfs(dfs::Plan),
    Join(Box<join::Plan>),
}

impl Plan {
    pub(crate) fn new(board: &Board, recipe: Recipe) -> Self {
        match recipe {
            Recipe::Dfs { rows, symmetry } => Self::Dfs(dfs::Plan::new(board, rows, symmetry)),
            Recipe::Join => Self::Join(Box::new(join::Plan::new(board))),
        }
    }

    /// The recipe, cut down to what applies to the board.
    pub(crate) fn recipe(&self) -> Recipe {
        match self {
            Self::Dfs(plan) => Recipe::Dfs { rows: plan.rows(), symmetry: plan.symmetry() },
            Self::Join(_) => Recipe::Join,
        }
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Dfs(plan) => plan.len(),
            Self::Join(plan) => plan.len(),
        }
    }
}

/// The memory of one thread.
pub(crate) struct Worker {
    dfs: dfs::Search,
    join: Option<Box<join::Search>>,
    /// The most bytes that the join may take.
    share: usize,
}

impl Worker {
    /// The least memory in which a worker can use `method`.
    pub(crate) fn least_bytes(method: Method) -> usize {
        match method {
            Method::Dfs => dfs::MOST_BYTES,
            Method::Join => join::LEAST_BYTES,
        }
    }

    pub(crate) fn new(share: usize) -> Self {
        Self { dfs: dfs::Search::default(), join: None, share }
    }

    /// The memory that its buffers have grown to.
    pub(crate) fn bytes(&self) -> usize {
        self.dfs.bytes() + self.join.as_ref().map_or(0, |join| join.bytes())
    }

    /// The number of solutions that task `index` of `plan` stands for. `method` need not be the plan's own.
    pub(crate) fn count(
        &mut self,
        plan: &Plan,
        index: u64,
        method: Method,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        match (plan, method) {
            (Plan::Join(plan), Method::Join) => plan.run(index).map(|task| self.join(&task, backend, cancel)).sum(),
            (Plan::Join(plan), Method::Dfs) => plan.run(index).map(|task| visit_solutions(&task, cancel)).sum(),
            (Plan::Dfs(plan), _) => {
                let mut solutions = 0;
                for (board, weight) in plan.task(index) {
                    solutions += u128::from(weight) * self.count_board(&board, method, backend, cancel)?;
                }
                Ok(solutions)
            }
        }
    }

    fn count_board(
        &mut self,
        board: &Board,
        method: Method,
        backend: Backend,
        cancel: &Cancel,
    ) -> Result<u128, Stopped> {
        match method {
            Method::Dfs => dispatch!(backend, simd => self.dfs.count(simd, board, cancel)),
            Method::Join => join::Plan::new(board).tasks().map(|task| self.join(&task, backend, cancel)).sum(),
        }
    }

    fn join(&mut self, task: &join::Task, backend: Backend, cancel: &Cancel) -> Result<u128, Stopped> {
        let search = self.join.get_or_insert_with(|| Box::new(join::Search::new(task.board.size(), self.share)));
        cancel.check()?;
        dispatch!(backend, simd => search.count(simd, task, cancel))
    }
}

/// Counts a task of the join one solution at a time, with none of the join's machinery.
pub(crate) fn visit_solutions(task: &join::Task, cancel: &Cancel) -> Result<u128, Stopped> {
    let (mut walk, mut solutions) = (Walk::new(&task.board, task.board.size()), 0);
    while task.weight > 0 && walk.advance(|| cancel.is_cancelled())? {
        solutions += u128::from(task.times(walk.columns()));
    }
    Ok(solutions * u128::from(task.weight))
}
