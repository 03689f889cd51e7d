//! One solution, and how it prints.

use std::fmt;

use crate::{Board, MAX_SIZE};

/// A board with one queen in each row, none attacking another. It prints as rows of `.` and `Q`.
///
/// ```
/// let first = nqueens::Board::new(4)?.solutions().next().unwrap();
/// assert_eq!(first.columns(), [1, 3, 0, 2]);
/// assert_eq!(first.to_string(), ".Q..\n...Q\nQ...\n..Q.");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    size: u8,
    columns: [u8; MAX_SIZE],
}

impl Solution {
    pub(super) fn of(columns: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut solution = Self { size: columns.len() as u8, columns: [0; MAX_SIZE] };
        solution.columns.iter_mut().zip(columns).for_each(|(own, column)| *own = column as u8);
        solution
    }

    /// The column of each row's queen, from 0, top row first.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.size.into()]
    }

    /// Each row as `.` and `Q`, top row first.
    pub fn rows(&self) -> impl Iterator<Item = &'static str> + '_ {
        const LINE: &str = "...............................Q...............................";
        let size = usize::from(self.size);
        self.columns().iter().map(move |&column| &LINE[MAX_SIZE - 1 - usize::from(column)..][..size])
    }

    /// Whether every queen stands on an open square of `board`.
    pub(super) fn fits(&self, board: &Board) -> bool {
        self.columns().iter().zip(board.rows()).all(|(column, open)| open >> column & 1 == 1)
    }

    /// Whether no rotation or reflection of this board comes before it.
    pub(super) fn is_least_of_class(&self) -> bool {
        let mut transposed = *self;
        for (row, &column) in self.columns().iter().enumerate() {
            transposed.columns[usize::from(column)] = row as u8;
        }
        let own = || self.columns().iter().copied();
        let mirror = |column: u8| self.size - 1 - column;
        [self, &transposed].into_iter().all(|image| {
            let image = image.columns().iter().copied();
            own().le(image.clone())
                && own().le(image.clone().rev())
                && own().le(image.clone().map(mirror))
                && own().le(image.rev().map(mirror))
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.columns()).finish()
    }
}
