//! Empty fields. A spreadsheet writes them for open squares, but it also drops and adds them at the edges.

use std::collections::HashSet;

use super::marks::Marks;
use super::rows::{Row, is_square, shows_open_squares, usual_width};
use super::{Reading, refuse};

/// The filled fields of `rows`, if they are a whole board with its own open mark, so that no empty field is a square.
pub(super) fn filled_board<'a>(rows: &[Row<'a>], size: Option<usize>, marks: &Marks) -> Option<Vec<Row<'a>>> {
    let mut columns = HashSet::new();
    let mut filled = Vec::new();
    for row in rows.iter().filter(|row| !row.is_empty()) {
        columns.extend((0..row.cells.len()).filter(|&column| !row.cells[column].is_empty()));
        filled.push(Row { at: row.at, cells: row.cells.iter().copied().filter(|cell| !cell.is_empty()).collect() });
    }
    let is_board = is_square(&filled) && columns.len() == filled.len() && shows_open_squares(&filled, marks);
    let is_only_board = size.map_or(!is_square(rows), |size| size == filled.len());
    (is_board && is_only_board && !marks.is_named("")).then_some(filled)
}

/// Refuses a sheet with empty fields unless it has just the `size` that is known from elsewhere.
pub(super) fn check_size<'a>(rows: &[Row<'a>], size: Option<usize>) -> Reading<'a, ()> {
    let width = usual_width(rows);
    let height = rows.len();
    let cause = match size {
        _ if !rows.iter().any(|row| row.cells.contains(&"")) => return Ok(()),
        Some(size) if size == width && size == height => return Ok(()),
        Some(size) => format!(
            "with its empty fields the sheet is {width} wide and {height} high, but the size is {size}; \
             remove any margin, and write . in every open square"
        ),
        None => "a spreadsheet may drop or add empty rows and columns, so a sheet with empty fields needs its size; \
                 give N, put the size on a line above, or write . in every open square"
            .into(),
    };
    refuse(rows[0].at, cause)
}
