//! Numbering the subtrees of the first rows.
//!
//! Task `i` is the `i`-th way, in lexicographic order, to put queens on the first rows. This numbering is part of the
//! checkpoint format.

use super::Symmetry;
use crate::bits;
use crate::board::{Board, Frontier};

/// The deepest split. At n=32 it gives a few hundred million tasks.
pub const MAX_SPLIT_ROWS: usize = 6;

/// Rows whose placements are listed in advance. Below them, a task is found by counting subtrees.
const LISTED_ROWS: usize = 2;

#[derive(Debug)]
pub(crate) struct Plan {
    rows: usize,
    symmetry: Symmetry,
    /// Each placement of the listed rows, after the number of its first task.
    stems: Vec<(u64, Board)>,
    len: u64,
}

impl Plan {
    /// The version of the numbering of tasks, which stored checkpoints depend on.
    pub(crate) const VERSION: u32 = 1;

    /// `rows` is clamped to the board, and `symmetry` to what the board has.
    pub(crate) fn new(board: &Board, rows: usize, symmetry: Symmetry) -> Self {
        let rows = rows.min(board.size());
        let symmetry = symmetry.on(board);
        let mut stems = vec![board.clone()];
        if rows >= 1 {
            stems = bits::members(board.rows()[0]).filter_map(|column| symmetry.subtree(board, column)).collect();
        }
        for row in 1..rows.min(LISTED_ROWS) {
            let children = |stem: Board| {
                bits::members(stem.rows()[row]).map(move |column| {
                    let mut child = stem.clone();
                    child.put_queen(row, column);
                    child
                })
            };
            stems = stems.into_iter().flat_map(children).collect();
        }
        let mut plan = Self { rows, symmetry, stems: Vec::new(), len: 0 };
        for stem in stems {
            let tasks = placements(Frontier::start(&stem), &stem.rows()[..rows]);
            plan.stems.push((plan.len, stem));
            plan.len += tasks;
        }
        plan
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// Counts task `index`, given a way to count any board.
    pub(crate) fn count<E>(&self, index: u64, mut count: impl FnMut(&Board) -> Result<u128, E>) -> Result<u128, E> {
        let (first, stem) = &self.stems[self.stems.partition_point(|(first, _)| *first <= index) - 1];
        let mut task = stem.clone();
        let mut skip = index - first;
        let mut frontier = Frontier::start(stem);
        for row in 0..self.rows {
            for column in bits::members(frontier.free(stem.rows()[row])) {
                let below = placements(frontier.after(1 << column), &stem.rows()[row + 1..self.rows]);
                if skip < below {
                    task.put_queen(row, column);
                    frontier = frontier.after(1 << column);
                    break;
                }
                skip -= below;
            }
        }
        self.symmetry.weighted_boards(&task).iter().map(|(board, weight)| Ok(u128::from(*weight) * count(board)?)).sum()
    }
}

/// The number of ways to put a queen on each of the rows `open`, which follow `frontier`.
fn placements(frontier: Frontier, open: &[u32]) -> u64 {
    match open {
        [] => 1,
        [last] => frontier.free(*last).count_ones().into(),
        [row, rest @ ..] => {
            bits::members(frontier.free(*row)).map(|column| placements(frontier.after(1 << column), rest)).sum()
        }
    }
}
