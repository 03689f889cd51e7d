//! The methods behind one face: a board becomes numbered, independent tasks, and a worker counts any of them.

pub(crate) mod choose;
mod worker;

use std::fmt;

pub(crate) use worker::Worker;

use crate::methods::{Tasks, dfs, join};
use crate::{Board, Symmetry};

/// A way to count. All give the same result on any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Split the first rows into subtrees, and search each depth first.
    Dfs,
    /// Join top halves with bottom halves. Much faster on large open boards, and needs more memory.
    Join,
}

impl Method {
    pub(crate) const ALL: [Self; 2] = [Self::Dfs, Self::Join];

    /// The version of the numbering of its tasks.
    pub(crate) fn plan_version(self) -> u32 {
        match self {
            Self::Dfs => dfs::Plan::VERSION,
            Self::Join => join::Plan::VERSION,
        }
    }

    /// The least memory in which a worker can use it.
    pub(crate) fn least_bytes(self) -> usize {
        match self {
            Self::Dfs => dfs::Plan::LEAST_BYTES,
            Self::Join => join::Plan::LEAST_BYTES,
        }
    }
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
        match self {
            Self::Dfs { .. } => Method::Dfs,
            Self::Join => Method::Join,
        }
    }

    /// The recipe of a method that has no settings.
    pub(crate) fn of(method: Method) -> Option<Self> {
        match method {
            Method::Dfs => None,
            Method::Join => Some(Self::Join),
        }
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
