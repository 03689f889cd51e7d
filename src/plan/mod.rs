//! The methods behind one face: a board becomes numbered, independent tasks, and a worker counts any of them.

mod bundles;
pub(crate) mod choose;
mod request;
mod worker;

use std::fmt;

pub(crate) use bundles::Bundles;
pub(crate) use request::Request;
pub(crate) use worker::Worker;

use crate::methods::{colour, dfs, join};
use crate::{Board, Symmetry};

/// A way to count. All give the same result on any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Split the first rows into subtrees, and search each depth first.
    Dfs,
    /// Join top halves with bottom halves. Much faster than that on large open boards, and needs more memory.
    Join,
    /// Count the queens on black and on white squares apart, and multiply. The fastest on large boards.
    Colour,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Dfs, Self::Join, Self::Colour];

    /// The version of the numbering of its tasks.
    pub(crate) fn plan_version(self) -> u32 {
        match self {
            Self::Dfs => dfs::Plan::VERSION,
            Self::Join => join::Plan::VERSION,
            Self::Colour => colour::Plan::VERSION,
        }
    }

    /// About the most threads that one task can keep busy.
    pub(crate) fn threads_per_task(self) -> usize {
        match self {
            Self::Dfs | Self::Join => 1,
            Self::Colour => colour::Plan::MOST_BLOCKS,
        }
    }

    /// The least memory in which a worker can use it.
    pub(crate) fn least_bytes(self) -> usize {
        match self {
            Self::Dfs => dfs::LEAST_BYTES,
            Self::Join => join::LEAST_BYTES,
            Self::Colour => colour::LEAST_BYTES,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dfs => "dfs",
            Self::Join => "join",
            Self::Colour => "colour",
        })
    }
}

/// All that the numbering of a board's tasks depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    Dfs { rows: usize, symmetry: Symmetry },
    Join,
    Colour,
}

impl Recipe {
    pub(crate) fn method(self) -> Method {
        match self {
            Self::Dfs { .. } => Method::Dfs,
            Self::Join => Method::Join,
            Self::Colour => Method::Colour,
        }
    }

    /// The recipe of a method that has no settings.
    pub(crate) fn of(method: Method) -> Option<Self> {
        match method {
            Method::Dfs => None,
            Method::Join => Some(Self::Join),
            Method::Colour => Some(Self::Colour),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Plan {
    Dfs(dfs::Plan),
    Join(Box<join::Plan>),
    Colour(Box<colour::Plan>),
}

impl Plan {
    pub(crate) fn new(board: &Board, recipe: Recipe) -> Self {
        match recipe {
            Recipe::Dfs { rows, symmetry } => Self::Dfs(dfs::Plan::new(board, rows, symmetry)),
            Recipe::Join => Self::Join(Box::new(join::Plan::new(board))),
            Recipe::Colour => Self::Colour(Box::new(colour::Plan::new(board))),
        }
    }

    /// The recipe, cut down to what applies to the board.
    pub(crate) fn recipe(&self) -> Recipe {
        match self {
            Self::Dfs(plan) => Recipe::Dfs { rows: plan.rows(), symmetry: plan.symmetry() },
            Self::Join(_) => Recipe::Join,
            Self::Colour(_) => Recipe::Colour,
        }
    }

    /// Whether its tasks have slide sums, which cancel over a whole run.
    pub(crate) fn has_slide_sums(&self) -> bool {
        matches!(self, Self::Colour(plan) if plan.has_slide_sums())
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Dfs(plan) => plan.len(),
            Self::Join(plan) => plan.len(),
            Self::Colour(plan) => plan.len(),
        }
    }
}
