//! A board is a size and, for each row, the set of squares on which its queen may stand.
//!
//! Placed queens, blocked squares, symmetry cuts and subtrees all only close squares, so one search serves them all.

mod print;
mod square;
mod text;

pub use square::Square;
pub use text::Mark;

use crate::{Error, Result, bits};

/// The largest board: a row fits one 32-bit mask.
pub const MAX_SIZE: usize = 32;

/// A square board on which some squares may be closed. It can be [parsed](Self::parse) from a grid, JSON or
/// FEN, and it prints as a grid. Two boards are equal if the same squares are open, however they came to be.
///
/// ```
/// use nqueens::{Board, Counter, Square};
/// // . . . .     A queen on 1:0 leaves one of
/// // Q . . .     the two solutions for n = 4.
/// // . . . .
/// // . . . .
/// let mut board = Board::new(4)?;
/// board.place(Square::new(1, 0))?;
/// assert_eq!(Counter::new().count(&board)?.solutions, 1);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    size: usize,
    /// Bit `c` of `open[r]` is the square in row `r` and column `c`. Nothing is set outside the board.
    open: [u32; MAX_SIZE],
    /// What was given to `place` and `block`, in the same form. It serves only to print the board as it was given.
    placed: [u32; MAX_SIZE],
    blocked: [u32; MAX_SIZE],
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.rows() == other.rows()
    }
}

impl Eq for Board {}

impl Board {
    /// A board of `size` rows and columns with every square open. `size` is 0 to [`MAX_SIZE`].
    pub fn new(size: usize) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::Invalid(format!("a board of size {size} is too large; choose 0 to {MAX_SIZE}")));
        }
        Ok(Self::whole(size))
    }

    fn whole(size: usize) -> Self {
        let open = std::array::from_fn(|row| if row < size { bits::first(size) } else { 0 });
        Self { size, open, placed: [0; MAX_SIZE], blocked: [0; MAX_SIZE] }
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Requires a queen on `square`. If the square is closed or attacked, the board is left with no solution.
    pub fn place(&mut self, square: Square) -> Result<()> {
        let Square { row, column } = square.within(self.size, square)?;
        self.placed[row] |= 1 << column;
        self.put_queen(row, column);
        Ok(())
    }

    /// Requires `square` to stay empty.
    pub fn block(&mut self, square: Square) -> Result<()> {
        let Square { row, column } = square.within(self.size, square)?;
        self.blocked[row] |= 1 << column;
        self.close(row, 1 << column);
        Ok(())
    }

    /// Whether every square is open.
    pub fn is_whole(&self) -> bool {
        self.rows().iter().all(|&open| open == self.all_columns())
    }

    /// The open squares of each row, top row first.
    pub(crate) fn rows(&self) -> &[u32] {
        &self.open[..self.size]
    }

    pub(crate) fn all_columns(&self) -> u32 {
        bits::first(self.size)
    }

    pub(crate) fn close(&mut self, row: usize, columns: u32) {
        self.open[row] &= !columns;
    }

    pub(crate) fn put_queen(&mut self, row: usize, column: usize) {
        let queen = 1u32 << column;
        for other in 0..self.size {
            let distance = other.abs_diff(row);
            self.close(other, if distance == 0 { !queen } else { queen | queen << distance | queen >> distance });
        }
    }

    /// Whether a row or a column has no open square, so that there is nothing to search.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.rows().contains(&0) || columns_of(self.rows()) != self.all_columns()
    }

    /// Whether swapping left and right leaves the board unchanged.
    pub(crate) fn has_mirror(&self) -> bool {
        self.rows().iter().all(|&open| open == bits::mirrored(open, self.size))
    }

    /// Whether swapping top and bottom leaves the board unchanged.
    pub(crate) fn has_flip(&self) -> bool {
        self.rows().iter().eq(self.rows().iter().rev())
    }

    /// Whether half a turn leaves the board unchanged.
    pub(crate) fn has_half_turn(&self) -> bool {
        self.rows().iter().zip(self.rows().iter().rev()).all(|(&top, &bottom)| top == bits::mirrored(bottom, self.size))
    }

    /// Whether all eight rotations and reflections leave the board unchanged.
    pub(crate) fn has_all_symmetries(&self) -> bool {
        self.has_mirror() && self.common_with(|row, column| (column, row)) == *self
    }

    /// The board with each square closed whose `image` is closed.
    pub(crate) fn common_with(&self, image: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let mut common = self.clone();
        for (row, column) in (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column))) {
            let (image_row, image_column) = image(row, column);
            common.close(row, (!self.open[image_row] >> image_column & 1) << column);
        }
        common
    }
}

/// The columns that have an open square in any of `rows`.
pub(crate) fn columns_of(rows: &[u32]) -> u32 {
    rows.iter().fold(0, |columns, open| columns | open)
}

/// What the queens in the rows above leave to the next row: the state of a bitmask search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frontier {
    /// Columns with no queen yet.
    pub(crate) columns: u32,
    /// Squares attacked along diagonals that run down and to the right.
    rightward: u32,
    /// Squares attacked along diagonals that run down and to the left.
    leftward: u32,
}

impl Frontier {
    pub(crate) fn start(board: &Board) -> Self {
        Self { columns: board.all_columns(), ..Self::default() }
    }

    /// The squares among `open` that no queen attacks.
    #[inline]
    pub(crate) fn free(self, open: u32) -> u32 {
        open & self.columns & !(self.rightward | self.leftward)
    }

    /// The frontier of the row below, with a queen on the one bit of `queen`, or with none if it is 0.
    #[inline]
    pub(crate) fn after(self, queen: u32) -> Self {
        Self {
            columns: self.columns ^ queen,
            rightward: (self.rightward | queen) << 1,
            leftward: (self.leftward | queen) >> 1,
        }
    }
}
