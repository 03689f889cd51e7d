//! Counting only one solution of each family of rotations and reflections, within the subtrees of the first rows.

use std::fmt;

use crate::{Board, bits};

/// How much of the board's symmetry the depth-first search uses. A board that lacks a symmetry never gets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Visit every solution: the textbook workload.
    None,
    /// Keep the first row's queen on the left, and double the count.
    Mirror,
    /// Use all eight rotations and reflections.
    #[default]
    Full,
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Mirror => "mirror",
            Self::Full => "full",
        })
    }
}

/// For each way to occupy the three rotations of the first queen's square (a quarter, a half and three quarters of a
/// turn clockwise), the number of solutions that one found stands for. The other ways are rotations of these.
const TIES: [([bool; 3], u8); 5] = [
    ([false, false, false], 8),
    ([true, false, false], 8),
    ([false, true, false], 4),
    ([true, true, false], 8),
    ([true, true, true], 2),
];

impl Symmetry {
    /// The most of `self` that holds for `board`.
    pub(crate) fn on(self, board: &Board) -> Self {
        match self {
            // The border rule needs four different border queens, or a corner queen with two beside it.
            Self::Full if board.size() >= 4 && board.has_all_symmetries() => Self::Full,
            Self::Full | Self::Mirror if board.has_mirror() => Self::Mirror,
            _ => Self::None,
        }
    }

    /// The subtree of `board` with the first row's queen in `column`, less what symmetry makes needless.
    pub(super) fn subtree(self, board: &Board, column: usize) -> Option<Board> {
        let size = board.size();
        let searched = match self {
            Self::None => size,
            Self::Mirror => size.div_ceil(2),
            Self::Full => size / 2,
        };
        if column >= searched {
            return None;
        }
        let mut board = board.clone();
        board.put_queen(0, column);
        if self == Self::Full {
            // No border queen stands nearer a corner than the first row's.
            for line in (0..column).chain(size - column..size) {
                board.close(line, 1 | 1 << (size - 1));
                board.close(size - 1, 1 << line);
            }
        }
        Some(board)
    }

    /// Boards whose counts, times their weights, add up to what `task` stands for. `task` lies within a `subtree`.
    pub(super) fn weighted_boards(self, task: &Board) -> Vec<(Board, u8)> {
        let Some(first_row) = task.rows().first() else { return vec![(task.clone(), 1)] };
        let column = first_row.trailing_zeros() as usize;
        let last = task.size() - 1;
        match self {
            Self::Mirror if 2 * column < last => vec![(task.clone(), 2)],
            Self::None | Self::Mirror => vec![(task.clone(), 1)],
            // Of a solution and its reflection through the corner, keep the one whose queen in column 1 stands farther
            // down than row 1's stands across. The two cannot be level, as they would share a diagonal.
            Self::Full if column == 0 => bits::members(task.rows()[1])
                .map(|across| {
                    let mut board = task.clone();
                    board.put_queen(1, across);
                    (2..across).for_each(|row| board.close(row, 1 << 1));
                    (board, 8)
                })
                .collect(),
            Self::Full => {
                let rotations = [(column, last), (last, last - column), (last - column, 0)];
                let narrowed = |(occupied, weight): ([bool; 3], u8)| {
                    let mut board = task.clone();
                    for ((row, column), occupied) in rotations.into_iter().zip(occupied) {
                        if occupied { board.put_queen(row, column) } else { board.close(row, 1 << column) }
                    }
                    (board, weight)
                };
                TIES.map(narrowed).into()
            }
        }
    }
}
