//! One square of a board, and the ways to write it.

use std::fmt;

use crate::{Error, Result};

/// A square, counted from 0 at the top left. It prints as `ROW:COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Square {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub column: usize,
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Reads `ROW:COL`, `(ROW,COL)` or a chess square on a board of `size` rows. Letter case and spaces make no
    /// difference. In chess notation a1 is the bottom left, the letters reach the first 26 columns, and a Q may go
    /// first.
    ///
    /// ```
    /// use nqueens::Square;
    /// assert_eq!(Square::parse("B4", 8)?, Square::new(4, 1));
    /// assert_eq!(Square::parse("4:1", 8)?, Square::new(4, 1));
    /// assert_eq!(Square::parse("Qb4", 8)?, Square::parse("(4, 1)", 8)?);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn parse(text: &str, size: usize) -> Result<Self> {
        let text = text.trim();
        let unreadable = || {
            Error::Invalid(format!(
                "cannot read the square {text:?}; write ROW:COL, such as 0:3 or (0,3), or a chess square, such as b4, \
                 with commas between squares"
            ))
        };
        let number = |digits: &str| digits.trim().parse::<usize>().map_err(|_| unreadable());
        let bare = without_queen(text);
        let pair = bare.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']'])).map(str::trim);
        let numbers = match pair {
            Some(pair) => pair.split_once([',', ';', ':']).or_else(|| pair.split_once(' ')),
            None => bare.split_once(':'),
        };
        let (row, column) = match (numbers, bare.bytes().next()) {
            (Some((row, column)), _) => (number(row)?, number(column)?),
            (None, Some(file)) if file.is_ascii_alphabetic() => {
                let row = size.checked_sub(number(&bare[1..])?).unwrap_or(size);
                (row, usize::from(file.to_ascii_lowercase() - b'a'))
            }
            _ => return Err(unreadable()),
        };
        Self::new(row, column).within(size, text)
    }

    /// Whether queens on these two different squares attack each other.
    pub fn attacks(self, other: Self) -> bool {
        let down = self.row.abs_diff(other.row);
        let across = self.column.abs_diff(other.column);
        self != other && (down == 0 || across == 0 || down == across)
    }

    pub(crate) fn within(self, size: usize, name: impl fmt::Display) -> Result<Self> {
        if self.row < size && self.column < size {
            return Ok(self);
        }
        Err(Error::Invalid(format!(
            "square {name} is off the {size}x{size} board; ROW:COL counts from 0:0 at the top left, \
             and chess squares from a1 at the bottom left"
        )))
    }
}

/// `Qb4` is a queen on b4, but `q4` is a square in the 17th column.
fn without_queen(text: &str) -> &str {
    let rest = text.strip_prefix(['Q', 'q', '♕', '♛']).map(str::trim_start);
    rest.filter(|rest| rest.starts_with(|next: char| next.is_ascii_alphabetic() || next == '(')).unwrap_or(text)
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.row, self.column)
    }
}
