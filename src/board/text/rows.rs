//! Rows of cells, which every form is read into, and the board that they make.

use std::collections::HashSet;

use super::marks::Marks;
use super::{Mark, Reading, SECOND_BOARD, refuse};
use crate::{Board, Square};

pub(super) struct Row<'a> {
    pub(super) at: &'a str,
    /// The text of each square. An empty one is open by default.
    pub(super) cells: Vec<&'a str>,
}

impl Row<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty())
    }
}

/// The length that most of `rows` have. Of two as common, the one nearer to a square.
pub(super) fn usual_width<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> usize {
    let mut widths: Vec<usize> = rows.into_iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(usize::eq);
    runs.max_by_key(|run| (run.len(), usize::MAX - run[0].abs_diff(widths.len()))).map_or(0, |run| run[0])
}

/// Whether `rows` make a square. One cell alone could be a part of anything.
pub(super) fn is_square(rows: &[Row]) -> bool {
    rows.len() > 1 && rows.iter().all(|row| row.cells.len() == rows.len())
}

/// Whether some cell is, or may be, an open square.
pub(super) fn shows_open_squares(rows: &[Row], marks: &Marks) -> bool {
    rows.iter().flat_map(|row| &row.cells).any(|&cell| marks.is_open(cell) || cell == "*")
}

/// Each text that a cell of `rows` has, once, in the order of reading.
pub(super) fn different_cells<'a>(rows: &[Row<'a>]) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    rows.iter().flat_map(|row| row.cells.iter().copied()).filter(|&cell| seen.insert(cell)).collect()
}

/// Refuses `rows` if their last column adds up the others. As queens, those 1s would leave no solution.
pub(super) fn check_sums<'a>(rows: &[Row<'a>], marks: &Marks) -> Reading<'a, ()> {
    let size = usual_width(rows).saturating_sub(1);
    let sum = |row: &Row| {
        let (last, others) = row.cells.split_last()?;
        last.parse().ok().filter(|&sum| sum == others.iter().filter(|cell| !marks.is_open(cell)).count())
    };
    let sums: Option<Vec<usize>> = rows.get(..size).and_then(|rows| rows.iter().map(sum).collect());
    if size > 2
        && sums.is_some_and(|sums| sums.iter().sum::<usize>() > 1)
        && marks.meaning("1", &[]) == Some(Mark::Queen)
    {
        return refuse(rows[0].at, "the last column is the sums of the rows; remove it, and any row of sums");
    }
    Ok(())
}

pub(super) fn assemble<'a>(rows: &[Row<'a>], marks: &Marks) -> Reading<'a, Board> {
    let size = usual_width(rows);
    let height = rows.len();
    let written = different_cells(rows);
    let unknown = written.iter().filter(|cell| marks.meaning(cell, &written).is_none());
    // A label, or a row in one word, is the least likely to be what is wrong.
    let unknown = unknown.min_by_key(|cell| cell.parse::<u8>().is_ok() || marks.is_all_marks(cell));
    if height >= 2 * size && is_square(&rows[..size]) {
        return refuse(rows[size].at, SECOND_BOARD);
    } else if let Some(cell) = unknown {
        return Err(marks.unknown(cell));
    } else if let Some(Row { at, cells }) = rows.iter().find(|row| row.cells.len() != size) {
        let cause = format!("this row is {} wide, but others are {size} wide", cells.len());
        return refuse(at, format!("{cause}; give one board, with the same number of squares in every row"));
    } else if height != size {
        let remedy = "put back the rows or columns that are missing, or remove those that are no part of it";
        return refuse(rows[size.min(height - 1)].at, format!("the board is {size} wide and {height} high; {remedy}"));
    }
    let mut board = Board::new(size).or_else(|error| refuse(rows[0].at, error.to_string()))?;
    for (row, Row { at, cells }) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let marked = match marks.meaning(cell, &written) {
                Some(Mark::Queen) => board.place(Square::new(row, column)),
                Some(Mark::Blocked) => board.block(Square::new(row, column)),
                _ => Ok(()),
            };
            marked.or_else(|error| refuse(at, error.to_string()))?;
        }
    }
    Ok(board)
}
