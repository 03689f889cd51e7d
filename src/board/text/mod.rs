//! Boards as text: a grid, JSON or FEN.
//!
//! Each form is read into rows of cells that know their place in the text, and one function makes a board of those.
//! Lines above and below a board are passed over. That cannot lose a row unnoticed, since a board must be square.

mod fen;
mod grid;
mod json;
mod line;
mod print;

use std::fmt::Display;
use std::str::FromStr;

use line::Line;

use crate::{Board, Error, MAX_SIZE, Result, Square};

/// Reads one board, in any of these forms. An error names the line and the column.
///
/// | Form | A 4×4 board with one queen |
/// |---|---|
/// | A grid. `.`, `-`, `_` or `0` is open; `Q` or `1` a queen; `x`, `#` or `*` blocked | `.Q..` and three lines of `....` |
/// | The rows in JSON | `[".Q..","....","....","...."]` |
/// | FEN | `1Q2/4/4/4` |
///
/// Spaces, tabs, commas or semicolons may separate the cells of a grid, and between the last three an empty cell is open.
/// A title or the size may stand above the board. A line of columns, such as `1 3 0 2`, is a board full of queens.
///
/// ```
/// let board: nqueens::Board = "1Q2/4/4/x3".parse()?;
/// assert_eq!(board.to_string(), ".Q..\n....\n....\nx...");
/// assert_eq!(board.to_string().parse::<nqueens::Board>()?, board);
/// # Ok::<(), nqueens::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<Line> = (1..).zip(text.lines()).filter_map(|(number, text)| Line::new(number, text)).collect();
        if let Some(nul) = lines.iter().flat_map(Line::chars).find(|cell| cell.text == '\0') {
            return Err(nul.place.error("this is not plain text; save the board as text or CSV, in UTF-8"));
        }
        let (start, rows) = match json::start(&lines) {
            Some(start) => {
                let rows = json::read(&lines, start)?;
                // A board in another form may stand on the lines that are not the list's.
                let end = rows.last().map_or(start.line, |row| row.start.line);
                let (above, rest) = lines.split_at(lines.partition_point(|line| line.number < start.line));
                let below = &rest[rest.partition_point(|line| line.number <= end)..];
                if let Some(second) = board_in(above).map(|_| start).or_else(|| board_in(below)) {
                    return Err(second.second_board());
                }
                (start, rows)
            }
            None => fen_or_grid(&lines)?,
        };
        let board = assemble(&rows)?;
        let stated = lines.iter().take_while(|line| line.number < start.line).filter_map(Line::stated_size);
        match stated.last() {
            Some((place, size)) if size != board.size() => {
                Err(place.error(format_args!("this gives the size as {size}, but the board has {} rows", board.size())))
            }
            _ => Ok(board),
        }
    }
}

fn fen_or_grid(lines: &[Line]) -> Result<(Place, Vec<Row>)> {
    fen::read(lines).unwrap_or_else(|| grid::read(lines))
}

fn board_in(lines: &[Line]) -> Option<Place> {
    fen_or_grid(lines).ok().and_then(sound_start)
}

/// The start of rows that make a board. One mark alone is more likely a size or a rule.
fn sound_start((start, rows): (Place, Vec<Row>)) -> Option<Place> {
    (rows.len() > 1 && assemble(&rows).is_ok()).then_some(start)
}

/// A line and a column of the text, both from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    line: usize,
    column: usize,
}

impl Place {
    fn error(self, cause: impl Display) -> Error {
        Error::Invalid(format!("line {}, column {}: {cause}", self.line, self.column))
    }

    fn second_board(self) -> Error {
        self.error("a second board starts here; give one board at a time")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Open,
    Queen,
    Blocked,
}

/// A character of the text. An empty cell of a spreadsheet is a space.
#[derive(Clone, Copy)]
struct Cell {
    text: char,
    place: Place,
}

impl Cell {
    fn is_empty(&self) -> bool {
        self.text == ' '
    }

    fn mark(&self) -> Option<Mark> {
        match self.text.to_ascii_lowercase() {
            '.' | '-' | '_' | '0' | ' ' => Some(Mark::Open),
            'q' | '1' => Some(Mark::Queen),
            'x' | '#' | '*' => Some(Mark::Blocked),
            _ => None,
        }
    }

    fn unknown(&self) -> Error {
        let cause = if "krbnp".contains(self.text.to_ascii_lowercase()) {
            "is a chess piece other than a queen"
        } else {
            "is an unknown mark"
        };
        let marks = "write . - _ or 0 for an open square, Q or 1 for a queen, and x # or * for a blocked square";
        self.place.error(format_args!("{:?} {cause}; {marks}", self.text))
    }
}

#[derive(Clone)]
struct Row {
    start: Place,
    cells: Vec<Cell>,
}

impl Row {
    fn is_known(&self) -> bool {
        self.cells.iter().all(|cell| cell.mark().is_some())
    }
}

/// The length that most of `rows` have. Of two as common, the one nearer to a square.
fn usual_width<'a>(rows: impl Iterator<Item = &'a Row>) -> usize {
    let mut widths: Vec<usize> = rows.map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(usize::eq);
    runs.max_by_key(|run| (run.len(), usize::MAX - run[0].abs_diff(widths.len()))).map_or(0, |run| run[0])
}

fn assemble(rows: &[Row]) -> Result<Board> {
    if let Some(cell) = rows.iter().flat_map(|row| &row.cells).find(|cell| cell.mark().is_none()) {
        return Err(cell.unknown());
    }
    let (size, height) = (usual_width(rows.iter()), rows.len());
    if let Some(row) = rows.iter().find(|row| row.cells.len() != size) {
        let past_the_end = row.cells.last().map(|last| Place { column: last.place.column + 1, ..last.place });
        let place = row.cells.get(size).map(|cell| cell.place).or(past_the_end).unwrap_or(row.start);
        let cause = format!("this row is {} wide, but others are {size} wide", row.cells.len());
        return Err(place.error(format_args!("{cause}; give every row the same number of squares")));
    } else if size > MAX_SIZE {
        let cause = format!("this row is {size} wide, and a board can have at most {MAX_SIZE} columns");
        return Err(rows[0].cells[MAX_SIZE].place.error(cause));
    } else if height != size {
        let place = rows.get(size).unwrap_or(&rows[height - 1]).start;
        return Err(if height > size && height.is_multiple_of(size) {
            place.second_board()
        } else {
            place.error(format_args!("the board is {size} wide and {height} high; it must be square"))
        });
    }
    let mut board = Board::new(size)?;
    for (row, Row { cells, .. }) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            match cell.mark() {
                Some(Mark::Queen) => board.place(Square::new(row, column))?,
                Some(Mark::Blocked) => board.block(Square::new(row, column))?,
                _ => {}
            }
        }
    }
    Ok(board)
}
