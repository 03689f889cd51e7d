//! Reading a board from text: one reading, or a refusal.
//!
//! 1. The text holds one board: as [`json`], [`fen`], a line of [`columns`] or a [`grid`]. A [`sheet`] with empty fields
//!    needs its size.
//! 2. The [`others`] of its lines cannot be part of a board, and any size that they give agrees.
//! 3. The [`rows`] make a square of known [`marks`].
//! 4. The marks have no likely second reading ([`doubts`]), by their pattern or by the [`prose`] around them.
//!
//! A *cell* is the text of one square. Cells and lines are slices of the text, so a fault knows its place.

mod advice;
mod columns;
mod doubts;
mod fen;
mod grid;
mod json;
mod line;
mod marks;
mod others;
mod prose;
mod rows;
mod sheet;

use std::str::FromStr;

use line::Line;
pub use marks::Mark;
use marks::Marks;
use rows::Row;

use crate::{Board, Error, Result};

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
    /// whole text of a field, and `"empty"` names a field with no text. Marks that are not named keep their defaults.
    ///
    /// ```
    /// use nqueens::{Board, Mark};
    /// let text = "oXoo\noooo\noooo\noooo";
    /// let board = Board::parse_with_marks(text, &[("X", Mark::Queen), ("o", Mark::Open)])?;
    /// assert_eq!(board.to_string(), ".Q..\n....\n....\n....");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn parse_with_marks(text: &str, marks: &[(&str, Mark)]) -> Result<Self> {
        parse(text, marks, None)
    }

    /// [`Board::parse_with_marks`], for a board that must have `size` rows. A sheet with empty fields, whose edges
    /// cannot be seen, then need not state its size.
    ///
    /// ```
    /// use nqueens::Board;
    /// let sheet = ",Q,,\n,,,\n,,,\n,,,";
    /// assert_eq!(Board::parse_with_size(sheet, &[], 4)?.to_string(), ".Q..\n....\n....\n....");
    /// assert!(sheet.parse::<Board>().is_err());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn parse_with_size(text: &str, marks: &[(&str, Mark)], size: usize) -> Result<Self> {
        parse(text, marks, Some(size))
    }
}

/// [`Board::parse`], with no meaning for `*`.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

fn parse(text: &str, marks: &[(&str, Mark)], size: Option<usize>) -> Result<Board> {
    let marks = Marks::new(marks)?;
    let text = text.replace(INVISIBLE, "").replace("\r\n", "\n").replace('\r', "\n");
    let text: String = text.split_inclusive('\n').map(line::with_decimal_points).collect();
    read(&text, &marks, size).map_err(|fault| {
        let before = &text[..offset(&text, fault.at)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&char| char != '\n').count() + 1;
        Error::Invalid(format!("line {line}, column {column}: {}", advice::message(fault, &text, size)))
    })
}

/// A slice of the text, and why it is refused.
struct Fault<'a> {
    at: &'a str,
    cause: String,
    /// Other marks, with which the fault might be gone.
    choices: Vec<Marks>,
}

impl<'a> Fault<'a> {
    fn new(at: &'a str, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), choices: Vec::new() }
    }
}

type Reading<'a, T> = Result<T, Fault<'a>>;

fn refuse<T>(at: &str, cause: impl Into<String>) -> Reading<'_, T> {
    Err(Fault::new(at, cause))
}

const SECOND_BOARD: &str = "a second board starts here; give one board at a time";

/// The rows of a board, which takes up `span` of the text.
struct Found<'a> {
    span: &'a str,
    rows: Vec<Row<'a>>,
    /// The text in `span` that is no part of the board.
    remarks: Vec<&'a str>,
}

fn read<'a>(text: &'a str, marks: &'a Marks, size: Option<usize>) -> Reading<'a, Board> {
    if let Some(nul) = text.find('\0') {
        return refuse(&text[nul..], "this is not plain text; save the board as text or CSV, in UTF-8");
    }
    let lines = line::split(text, marks);
    let in_one_line = || lines.iter().find_map(|line| fen::find(line).or_else(|| columns::find(line)));
    let Found { span, rows, remarks } = json::find(text, marks)
        .or_else(|| fen::in_result(text, &lines))
        .or_else(in_one_line)
        .unwrap_or_else(|| grid::find(text, &lines, marks, size))?;
    let start = offset(text, span);
    let end = start + span.len();
    let above = &lines[..lines.partition_point(|line| offset(text, line.text) + line.text.len() <= start)];
    let below = &lines[lines.partition_point(|line| offset(text, line.text) < end)..];

    let is_board = |grid: Found| grid.rows.len() > 2 && rows::assemble(&grid.rows, marks).is_ok();
    if grid::find(text, above, marks, None).is_ok_and(is_board) {
        return refuse(span, SECOND_BOARD);
    }
    rows::check_sums(&rows, marks)?;
    others::check(above).and(others::check(below))?;
    let board = rows::assemble(&rows, marks)?;
    others::check_size(above, below, board.size())?;
    if let Some(size) = size.filter(|&size| size != board.size()) {
        return refuse(span, format!("N is {size}, but the board has {} rows; correct N, or leave it out", rows.len()));
    }

    let heading = board.heading();
    let is_heading = |line: &&Line| prose::has_heading(line.text, &heading);
    let (headings, others): (Vec<&Line>, _) = above.iter().chain(below).partition(is_heading);
    let mut prose = Vec::from_iter(others.iter().filter(|line| !prose::is_part_of_board(line)).map(|line| line.text));
    // What shares the board's first and last lines, such as the name in `walls = [`.
    prose.extend(text[..start].rsplit('\n').next().into_iter().chain(text[end..].lines().next()));
    prose.extend(remarks);
    prose.retain(|text| prose::says_something(text));
    if !prose.is_empty() || !is_as_printed(text, &rows, !headings.is_empty()) {
        doubts::check(&rows, &prose, marks)?;
    }
    Ok(board)
}

/// Whether `text` is in a form that this program prints, where the marks always have their defaults.
fn is_as_printed(text: &str, rows: &[Row], has_heading: bool) -> bool {
    let has_own_marks = rows.iter().flat_map(|row| &row.cells).all(|&cell| matches!(cell, "." | "Q" | "x"));
    let rows: Vec<String> = rows.iter().map(|row| row.cells.concat()).collect();
    let json = format!("[\"{}\"]", rows.join("\",\""));
    let unspaced: String = text.split_whitespace().collect();
    let is_bare = text.trim() == rows.join("\n") || [rows.join("/"), format!("[{json}]"), json].contains(&unspaced);
    has_own_marks && (is_bare || has_heading || RESULT_FIELDS.iter().all(|field| text.contains(field)))
}

/// Where the slice `part` starts in `text`.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Each character, as a slice.
fn chars(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}
