//! Reading a board from text: one reading, or a refusal.
//!
//! A reader that skips what it does not understand counts the wrong board. So every line must be accounted for:
//!
//! 1. The text holds one board: as [`json`], [`fen`], a line of [`columns`] or a [`grid`].
//! 2. Every other line is one that cannot be part of a board ([`check_others`]).
//! 3. Every cell is a known mark, and the rows make a square ([`assemble`]).
//! 4. Whatever shows the size, a line above or the labels, agrees.
//! 5. The [`marks`] have no likely second reading ([`doubts`]).
//!
//! Cells and lines are slices of the text, so a fault knows its place.

mod doubts;
mod fen;
mod grid;
mod json;
mod legend;
mod line;
mod marks;
mod sheet;

use std::collections::HashSet;
use std::str::FromStr;

use line::Line;
pub use marks::Mark;
use marks::Marks;

use crate::{Board, Error, MAX_SIZE, Result, Square};

/// A byte order mark, and the selectors that may follow a chess glyph.
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{fe0e}', '\u{fe0f}'];

/// The fields by which a result of `count` is known, in JSON or CSV.
const RESULT_FIELDS: [&str; 3] = ["solutions", "complete", "method"];

impl Board {
    /// Reads one board: a grid such as `.Q..` and three lines of `....`, those rows in JSON, FEN such as `1Q2/4/4/4`,
    /// or the columns of a solution. `.`, `-`, `_` or `0` is open, `Q` or `1` a queen, and `x` or `#` blocked. Text
    /// that has no reading, or more than one, is an error that names the line and the column. `docs/boards.md` has the
    /// rule.
    ///
    /// `star` is what `*` means; if it is open, `.` is blocked. [`str::parse`] gives none, and so refuses `*` squares.
    ///
    /// ```
    /// use nqueens::{Board, Mark};
    /// let board: Board = "1Q2/4/4/x3".parse()?;
    /// assert_eq!(board.to_string(), ".Q..\n....\n....\nx...");
    /// assert_eq!(Board::parse("*Q**\n****\n****\n.***", Some(Mark::Open))?, board);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn parse(text: &str, star: Option<Mark>) -> Result<Self> {
        Self::parse_with_marks(text, star.map(|meaning| ("*", meaning)).as_slice())
    }

    /// [`Board::parse`], with a meaning for each of `marks`, as `--marks` gives them. A mark is one character, or the
    /// whole text of a cell, and `"empty"` names a cell with no text. Marks that are not named keep their defaults.
    ///
    /// ```
    /// use nqueens::{Board, Mark};
    /// let text = "oXoo\noooo\noooo\noooo";
    /// let board = Board::parse_with_marks(text, &[("X", Mark::Queen), ("o", Mark::Open)])?;
    /// assert_eq!(board.to_string(), ".Q..\n....\n....\n....");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn parse_with_marks(text: &str, marks: &[(&str, Mark)]) -> Result<Self> {
        let marks = Marks::new(marks)?;
        let text = text.replace(INVISIBLE, "").replace("\r\n", "\n").replace('\r', "\n");
        let text: String = text.split_inclusive('\n').map(line::with_decimal_points).collect();
        read(&text, &marks).map_err(|Fault(at, cause)| {
            let before = &text[..offset(&text, at)];
            let column = before.chars().rev().take_while(|&char| char != '\n').count() + 1;
            Error::Invalid(format!("line {}, column {column}: {cause}", before.matches('\n').count() + 1))
        })
    }
}

/// [`Board::parse`], with no meaning for `*`.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

/// A slice of the text, and why it is refused.
struct Fault<'a>(&'a str, String);

type Reading<'a, T> = Result<T, Fault<'a>>;

fn refuse<T>(at: &str, cause: impl Into<String>) -> Reading<'_, T> {
    Err(Fault(at, cause.into()))
}

/// Where the slice `part` starts in `text`.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

const SECOND_BOARD: &str = "a second board starts here; give one board at a time";

struct Row<'a> {
    at: &'a str,
    /// An empty one is an open square by default.
    cells: Vec<&'a str>,
}

/// The rows of a board, which takes up the lines from that of `first` to that of `last`.
struct Found<'a> {
    first: &'a str,
    last: &'a str,
    rows: Vec<Row<'a>>,
}

fn read<'a>(text: &'a str, marks: &'a Marks) -> Reading<'a, Board> {
    if let Some(nul) = text.find('\0') {
        return refuse(&text[nul..], "this is not plain text; save the board as text or CSV, in UTF-8");
    }
    let lines = line::split(text, marks);
    let in_one_line = || lines.iter().find_map(|line| fen::find(line).or_else(|| columns(line)));
    let found = json::find(text, marks)
        .or_else(|| fen::in_result(&lines))
        .or_else(in_one_line)
        .unwrap_or_else(|| grid::find(text, &lines, marks))?;
    let ends_before = |line: &Line| offset(text, line.text) + line.text.len() <= offset(text, found.first);
    let above = &lines[..lines.partition_point(ends_before)];
    let below = &lines[lines.partition_point(|line| offset(text, line.text) <= offset(text, found.last))..];
    let board = only_board(&found, above, below, marks).map_err(|fault| {
        if doubts::ends_in_sums(&found.rows, marks) {
            return Fault(
                found.first,
                "the last column is the sums of the rows; remove it, and any row of sums".into(),
            );
        }
        // If the other lines are a whole grid, that is the cause, whatever was found wrong with one of them.
        let is_board = |grid: &Found| grid.rows.len() > 1 && assemble(&grid.rows, marks).is_ok();
        let grid_in = |lines| grid::find(text, lines, marks).ok().filter(is_board);
        let second = grid_in(above).map(|_| found.first).or_else(|| Some(grid_in(below)?.first));
        second.map_or(fault, |second| Fault(second, SECOND_BOARD.into()))
    })?;
    doubts::check(text, &found.rows, marks)?;
    Ok(board)
}

/// The board that was `found`, if the lines `above` and `below` it leave no doubt that it is the whole of it.
fn only_board<'a>(found: &Found<'a>, above: &[Line<'a>], below: &[Line<'a>], marks: &Marks) -> Reading<'a, Board> {
    let width = usual_width(&found.rows);
    [above, below].into_iter().try_for_each(|others| check_others(others, width, found.rows.len() < width))?;
    let board = assemble(&found.rows, marks)?;
    let labelled = above.iter().chain(below).filter_map(|line| Some((line.text, line.column_labels()?)));
    // The letters end at z.
    let labelled = labelled.filter(|&(_, size)| size > 1 && !(size == 26 && width > 26));
    match labelled.chain(line::stated_size(above)).find(|&(_, size)| size != width) {
        Some((at, size)) => {
            refuse(at, format!("this gives the size as {size}, but the board has {width} rows; correct one of them"))
        }
        None => Ok(board),
    }
}

/// A line of columns such as `1 3 0 2`. It has each column once, which shows whether it counts from 0 or from 1.
fn columns<'a>(line: &Line<'a>) -> Option<Reading<'a, Found<'a>>> {
    let numbers = line.numbers().filter(|numbers| (3..=MAX_SIZE).contains(&numbers.len()))?;
    let at = line.text;
    let size = numbers.len();
    let from = usize::from(!numbers.contains(&0));
    if line.column_labels().is_some() || line.is_all_marks() || !has_each_column(&numbers) {
        return None;
    }
    let queen = |row: usize| Square::new(row, numbers[row]);
    if from == 0 && numbers[0] == size - 1 && (0..size).any(|row| (0..row).any(|to| queen(row).attacks(queen(to)))) {
        return Some(refuse(at, "the first number could be the size or a column; leave the size out, or give a grid"));
    }
    let row =
        |queen| Row { at, cells: (from..from + size).map(|column| if column == queen { "Q" } else { "" }).collect() };
    Some(Ok(Found { first: at, last: at, rows: numbers.into_iter().map(row).collect() }))
}

fn has_each_column(numbers: &[usize]) -> bool {
    let from = usize::from(!numbers.contains(&0));
    (from..from + numbers.len()).all(|column| numbers.contains(&column))
}

/// Refuses any line beside a board of `width` that could be a row of it, or another board.
fn check_others<'a>(lines: &[Line<'a>], width: usize, lacks_rows: bool) -> Reading<'a, ()> {
    let lines: Vec<&Line> = lines.iter().filter(|line| !line.is_dress() && line.column_labels().is_none()).collect();
    let is_letters = |cells: &Vec<&str>| cells.len() > 2 && cells.iter().all(|cell| cell.chars().count() < 2);
    for line in &lines {
        let cells = line.cells();
        // Empty cells stand beside a title too.
        let has_no_word = is_letters(&cells);
        let marks = cells.iter().filter(|cell| line.marks.is_mark(cell) && (has_no_word || !cell.is_empty())).count();
        if json::start(line.text, line.marks).is_some() || fen::find(line).or_else(|| columns(line)).is_some() {
            return refuse(line.text, SECOND_BOARD);
        } else if line.is_all_marks() {
            return refuse(line.text, "this could be a row, but is no part of the board; give one board, and no more");
        } else if line.numbers().is_some_and(|numbers| numbers.len() > 1) {
            if 2 * marks > cells.len() {
                return Err(line.fault());
            }
            let rule =
                format!("a line of columns has each number from 0 or from 1 once, and at most {MAX_SIZE} numbers");
            return refuse(line.text, format!("these numbers are no row, size or solution; {rule}"));
        }
        let could_be_row = match lacks_rows {
            true => cells.len() == width || 2 * marks > cells.len().max(width) || line.leading_marks() == width,
            false => cells.len() == width && 2 * marks > width,
        };
        // A spreadsheet's `#N/A` starts like a comment.
        let is_missing_row = lacks_rows && line.is_of_sheet && cells.len() == width && marks + 1 == width;
        if is_missing_row || could_be_row && !line.is_comment() {
            return Err(line.fault());
        }
    }
    // A square of letters is a board in marks of its own.
    let size = |line: &Line| Some(line.cells()).filter(is_letters).map(|cells| cells.len());
    let is_square = |block: &&[&Line]| size(block[0]).is_some_and(|size| size <= block.len());
    lines.chunk_by(|one, next| size(one) == size(next)).find(is_square).map_or(Ok(()), |block| Err(block[0].fault()))
}

/// Each character, as a slice.
fn chars(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// The length that most of `rows` have. Of two as common, the one nearer to a square.
fn usual_width<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> usize {
    let mut widths: Vec<usize> = rows.into_iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(usize::eq);
    runs.max_by_key(|run| (run.len(), usize::MAX - run[0].abs_diff(widths.len()))).map_or(0, |run| run[0])
}

/// Each text that a cell of `rows` has, once, in the order of reading.
fn different_cells<'a>(rows: &[Row<'a>]) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    rows.iter().flat_map(|row| row.cells.iter().copied()).filter(|&cell| seen.insert(cell)).collect()
}

fn assemble<'a>(rows: &[Row<'a>], marks: &Marks) -> Reading<'a, Board> {
    let size = usual_width(rows);
    let height = rows.len();
    let written = different_cells(rows);
    if let Some(cell) = written.iter().find(|cell| marks.meaning(cell, &written).is_none()) {
        return Err(marks.unknown(cell));
    } else if let Some(Row { at, cells }) = rows.iter().find(|row| row.cells.len() != size) {
        let cause = format!("this row is {} wide, but others are {size} wide", cells.len());
        return refuse(at, format!("{cause}; give one board, with the same number of squares in every row"));
    } else if height > size && height.is_multiple_of(size) {
        return refuse(rows[size].at, SECOND_BOARD);
    } else if height != size {
        let cause = format!(
            "the board is {size} wide and {height} high; put back the rows or columns that are missing, or remove those that are no part of it"
        );
        return refuse(rows[size.min(height - 1)].at, cause);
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
