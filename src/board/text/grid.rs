//! A grid among other lines: titles, rules, and the empty rows and columns of a spreadsheet.

use super::line::Line;
use super::{Cell, Mark, Place, Row, usual_width};
use crate::{Error, MAX_SIZE, Result};

/// Where the grid starts, and its rows.
pub(super) fn read(lines: &[Line]) -> Result<(Place, Vec<Row>)> {
    let (mut rows, mut others) = (Vec::new(), Vec::new());
    for line in lines {
        match line.row() {
            Ok(row) if row.is_known() => rows.push((line, row)),
            _ => others.push(line),
        }
    }
    let width = usual_width(rows.iter().map(|(_, row)| row));
    let rows = without_trimmings(rows, width);
    let (Some(first), Some(last)) = (rows.first().map(|row| row.start), rows.last().map(|row| row.start)) else {
        return without_rows(&others);
    };
    if let Some(second) = second_of_another_size(&rows) {
        return Err(second.second_board());
    }
    for line in &others {
        let is_inside = (first.line..last.line).contains(&line.number) && !is_comment(line);
        if is_inside || line.row().is_ok_and(|row| row.cells.len() == width && 2 * marks(&row) > width) {
            // A title between two boards is not what is wrong with them.
            let second = rows.get(width).filter(|_| rows.partition_point(|row| row.start.line < line.number) == width);
            return Err(second.map_or_else(|| fault(line), |row| row.start.second_board()));
        }
    }
    let may_be_a_row = |line: &Line| line.row().map_or(true, |row| row.cells.len() == width);
    let lacks_rows = rows.len() < width && marked_core(&rows).is_none();
    if let Some(line) = others.iter().rfind(|line| lacks_rows && may_be_a_row(line)) {
        return Err(fault(line));
    }
    let above = lines.iter().take_while(|line| line.number < first.line);
    let stated = above.filter_map(Line::stated_size).last().map(|(_, size)| size);
    Ok((first, without_margins(rows, stated, lines[0].number < first.line)?))
}

/// Leaves out the lines at either end that only look like rows: a size such as `10`, and a rule such as `-----`.
fn without_trimmings(rows: Vec<(&Line, Row)>, width: usize) -> Vec<Row> {
    let is_made_of = |row: &Row, mark| row.cells.iter().all(|cell| cell.text == mark);
    let is_stroke = |row: &Row| row.cells.len() != width && "-_#*".chars().any(|mark| is_made_of(row, mark));
    // If rows are missing, a line of dashes is more likely one of them, with the wrong length.
    let rest = || rows.iter().map(|(_, row)| row).filter(|row| !is_stroke(row));
    let is_complete = rest().map(marks).max() <= Some(rest().count());
    let is_rule = |row: &Row| is_complete && is_stroke(row);
    let is_size = |line: &Line, row: &Row| {
        let is_one_too_many = |size: usize| rows.len() == size + 1 && rows[size].1.cells.len() == size;
        line.stated_size().is_some_and(|(_, size)| size > 1 && row.cells.len() != width || is_one_too_many(size))
    };
    let first = rows.iter().position(|(line, row)| !is_rule(row) && !is_size(line, row)).unwrap_or(0);
    let end = rows.iter().rposition(|(_, row)| !is_rule(row)).map_or(0, |last| last + 1);
    rows.into_iter().take(end).skip(first).map(|(_, row)| row).collect()
}

/// Where a square of rows starts that follows a whole board of another size.
fn second_of_another_size(rows: &[Row]) -> Option<Place> {
    let square = |rows: &[Row]| {
        let size = rows.first()?.cells.len();
        (size > 1 && rows.get(..size)?.iter().all(|row| row.cells.len() == size)).then_some(size)
    };
    let size = square(rows)?;
    square(&rows[size..]).filter(|&other| other != size).map(|_| rows[size].start)
}

/// Leaves out the empty rows and columns that a spreadsheet puts round a board. They may also be open squares.
fn without_margins(mut rows: Vec<Row>, stated: Option<usize>, has_title: bool) -> Result<Vec<Row>> {
    let (width, start) = (usual_width(rows.iter()), rows[0].start);
    if let Some(core) = marked_core(&rows) {
        let is_square_as_it_is =
            rows.len() == width && core.len() < width && rows.iter().all(|row| row.cells.len() == width);
        if !is_square_as_it_is || stated == Some(core.len()) {
            return Ok(core);
        } else if stated.is_none() {
            let cause = format!("with its empty cells the board is {width} wide, and without them {}", core.len());
            return Err(start.error(format_args!("{cause}; put the size on a line above it")));
        }
    }
    let size = stated.filter(|&size| size < width).unwrap_or(width);
    if rows.iter().all(|row| row.cells.iter().skip(size).all(Cell::is_empty)) && stated == Some(size) {
        rows.iter_mut().for_each(|row| row.cells.truncate(size));
    }
    let surplus = rows.len().saturating_sub(size);
    let above = if has_title { rows.iter().take_while(|row| is_void(row)).count() } else { 0 };
    let below = rows.iter().rev().take_while(|row| is_void(row)).count();
    if above == 0 && below >= surplus || above == rows.len() {
        rows.truncate(size);
    } else if below == 0 && above >= surplus || above + below == surplus {
        rows = rows.into_iter().skip(surplus - below).take(size).collect();
    }
    let (width, height) = (rows[0].cells.len(), rows.len());
    let is_even = rows.iter().all(|row| row.cells.len() == width);
    if is_even && height != width && width <= MAX_SIZE && rows.iter().flat_map(|row| &row.cells).any(Cell::is_empty) {
        let cause = format!("with its empty cells the board is {width} wide and {height} high, but it must be square");
        return Err(start.error(format_args!("{cause}; write . in the open squares, to show where it ends")));
    }
    Ok(rows)
}

/// The square that the marks fill, if they fill one and open squares have a mark too.
fn marked_core(rows: &[Row]) -> Option<Vec<Row>> {
    let mut core: Vec<Row> = rows.iter().filter(|row| !is_void(row)).cloned().collect();
    let (left, size) = (core.first()?.cells.iter().take_while(|cell| cell.is_empty()).count(), core.len());
    for row in &mut core {
        let cells = row.cells.get(left..left + size).filter(|cells| !cells.iter().any(Cell::is_empty))?.to_vec();
        (marks(row) == size).then(|| row.cells = cells)?;
    }
    let shows_open = core.iter().flat_map(|row| &row.cells).any(|cell| cell.mark() == Some(Mark::Open));
    (size > 1 && shows_open).then_some(core)
}

/// With no row of marks, the text is a solution's columns, or else a fault.
fn without_rows(lines: &[&Line]) -> Result<(Place, Vec<Row>)> {
    let numbers =
        |line: &&Line| line.numbers().filter(|numbers| numbers.len() > 2).map(|numbers| (line.start(), numbers));
    let mut solutions = lines.iter().filter_map(numbers);
    let Some((start, columns)) = solutions.next() else {
        let Some(last) = lines.iter().rfind(|line| line.stated_size().is_none() && !is_comment(line)) else {
            return Err(Error::Invalid("there is no board here; give a grid, its rows in JSON, or FEN".to_owned()));
        };
        let width = |line: &Line| line.row().map(|row| row.cells.len()).ok();
        let last_width = width(last);
        return Err(fault(lines.iter().find(|line| width(line) == last_width).unwrap_or(last)));
    };
    let size = columns.len();
    if size > MAX_SIZE || !(0..size).all(|column| columns.contains(&column)) {
        let rule = format!("a line of columns must have each number from 0 once, and at most {MAX_SIZE} numbers");
        return Err(start.error(format_args!("this is neither a row of marks nor a solution; {rule}")));
    } else if let Some((second, _)) = solutions.next() {
        return Err(second.second_board());
    }
    let cell = |is_queen| Cell { text: if is_queen { 'Q' } else { '.' }, place: start };
    let row = |&queen: &usize| Row { start, cells: (0..size).map(|column| cell(column == queen)).collect() };
    Ok((start, columns.iter().map(row).collect()))
}

/// Why `line` is not a row.
fn fault(line: &Line) -> Error {
    let cell = line.row().map_or_else(Some, |row| row.cells.into_iter().find(|cell| cell.mark().is_none()));
    match cell {
        Some(cell) if cell.mark().is_none() => cell.unknown(),
        _ => cell.map_or(line.start(), |cell| cell.place).error("a cell has more than one mark; check the separators"),
    }
}

/// The cells that have a known mark.
fn marks(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty() && cell.mark().is_some()).count()
}

fn is_void(row: &Row) -> bool {
    row.cells.iter().all(Cell::is_empty)
}

fn is_comment(line: &Line) -> bool {
    line.text.starts_with("# ") || line.text.starts_with("//")
}
