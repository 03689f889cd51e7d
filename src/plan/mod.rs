//! The methods behind one face: a board becomes numbered, independent tasks, and a worker counts any of them.

mod bundles;
pub(crate) mod choose;
mod request;
#[cfg(feature = "bench-internals")]
pub mod samples;
mod worker;

use std::fmt;

pub(crate) use bundles::Bundles;
pub(crate) use request::Request;
pub(crate) use worker::Worker;

use crate::methods::{colour, dfs, join, ring};
use crate::{Board, Kernel, Symmetry};

/// A way to count. All give the same result on any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Split the first rows into subtrees, and search each depth first.
    Dfs,
    /// Join top halves with bottom halves. Much faster than that on large open boards, and needs more memory.
    Join,
    /// Count the queens on black and on white squares apart, and multiply. The fastest on large boards that the ring
    /// does not take.
    Colour,
    /// The same with the rows and the columns joined into rings, which counts each shape of a colour about once. It takes
    /// open boards of even size up to 30, and is the fastest on the large ones.
    Ring,
}

impl Method {
    pub(crate) const ALL: [Self; 4] = [Self::Dfs, Self::Join, Self::Colour, Self::Ring];

    /// The version of the numbering of its tasks.
    pub(crate) fn plan_version(self) -> u32 {
        match self {
            Self::Dfs => dfs::Plan::VERSION,
            Self::Join => join::Plan::VERSION,
            Self::Colour => colour::Plan::VERSION,
            Self::Ring => ring::Plan::VERSION,
        }
    }

    /// About the most threads that one task can keep busy.
    pub(crate) fn threads_per_task(self) -> usize {
        match self {
            Self::Dfs | Self::Join => 1,
            Self::Colour => colour::Plan::MOST_BLOCKS,
            Self::Ring => ring::Plan::USUAL_PIECES,
        }
    }

    /// The least memory in which a worker can use it on a board of `size`.
    pub(crate) fn least_bytes(self, size: usize) -> usize {
        match self {
            Self::Dfs => dfs::LEAST_BYTES,
            Self::Join => join::LEAST_BYTES,
            Self::Colour => colour::LEAST_BYTES,
            Self::Ring => ring::least_bytes(size),
        }
    }

    /// Whether it multiplies the tallies of two colours, which both methods that do so get from one sweep.
    pub(crate) fn has_cells(self) -> bool {
        matches!(self, Self::Colour | Self::Ring)
    }

    /// The kernel whose code `kernel` runs in this method, on this CPU.
    pub(crate) fn code_of(self, kernel: Kernel) -> Kernel {
        if self.has_cells() { kernel.in_colour_split() } else { kernel }
    }

    /// Whether it can count `board`.
    pub(crate) fn takes(self, board: &Board) -> bool {
        self != Self::Ring || ring::Plan::takes(board)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dfs => "dfs",
            Self::Join => "join",
            Self::Colour => "colour",
            Self::Ring => "ring",
        })
    }
}

/// All that the numbering of a board's tasks depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    Dfs { rows: usize, symmetry: Symmetry },
    Join,
    Colour,
    Ring,
}

impl Recipe {
    pub(crate) fn method(self) -> Method {
        match self {
            Self::Dfs { .. } => Method::Dfs,
            Self::Join => Method::Join,
            Self::Colour => Method::Colour,
            Self::Ring => Method::Ring,
        }
    }

    /// The recipe of a method that has no settings.
    pub(crate) fn of(method: Method) -> Option<Self> {
        match method {
            Method::Dfs => None,
            Method::Join => Some(Self::Join),
            Method::Colour => Some(Self::Colour),
            Method::Ring => Some(Self::Ring),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Plan {
    Dfs(dfs::Plan),
    Join(Box<join::Plan>),
    Colour(Box<colour::Plan>),
    Ring(ring::Plan),
}

impl Plan {
    /// The method of `recipe` must [take](Method::takes) the board.
    pub(crate) fn new(board: &Board, recipe: Recipe) -> Self {
        match recipe {
            Recipe::Dfs { rows, symmetry } => Self::Dfs(dfs::Plan::new(board, rows, symmetry)),
            Recipe::Join => Self::Join(Box::new(join::Plan::new(board))),
            Recipe::Colour => Self::Colour(Box::new(colour::Plan::new(board))),
            Recipe::Ring => Self::Ring(ring::Plan::new(board.size())),
        }
    }

    /// The recipe, cut down to what applies to the board.
    pub(crate) fn recipe(&self) -> Recipe {
        match self {
            Self::Dfs(plan) => Recipe::Dfs { rows: plan.rows(), symmetry: plan.symmetry() },
            Self::Join(_) => Recipe::Join,
            Self::Colour(_) => Recipe::Colour,
            Self::Ring(_) => Recipe::Ring,
        }
    }

    /// Whether its tasks have slide sums, which cancel over a whole run.
    pub(crate) fn has_slide_sums(&self) -> bool {
        matches!(self, Self::Colour(plan) if plan.has_slide_sums())
    }

    /// Whether its tasks compare the tallies that they make twice.
    pub(crate) fn has_copies(&self) -> bool {
        matches!(self, Self::Ring(plan) if plan.has_copies())
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Dfs(plan) => plan.len(),
            Self::Join(plan) => plan.len(),
            Self::Colour(plan) => plan.len(),
            Self::Ring(plan) => plan.len(),
        }
    }
}
