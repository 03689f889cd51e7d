//! Empty cells, which a spreadsheet writes both for open squares and for the margins round a board.

use std::ops::Range;

use super::line::Line;
use super::{Mark, Reading, Row, refuse, usual_width};

/// The board among `rows`, which start at line `first` of `lines`. `size` is what the text says that it is.
pub(super) fn without_margins<'a>(
    mut rows: Vec<Row<'a>>,
    lines: &[Line],
    first: usize,
    size: Option<usize>,
    is_labelled: bool,
) -> Reading<'a, Vec<Row<'a>>> {
    if !rows.iter().any(|row| row.cells.contains(&"")) {
        return Ok(rows);
    }
    let marks = lines[first].marks;
    let at = rows[0].at;
    let width = usual_width(&rows);
    let height = rows.len();
    let in_doubt = |cause: &str| refuse(at, format!("{cause}, so its edge is in doubt; write . in every open square"));
    let is_even = rows.iter().all(|row| row.cells.len() == width);
    let spans: Vec<Option<Range<usize>>> = rows.iter().map(|row| span(&row.cells, |cell| !cell.is_empty())).collect();
    let columns = spans.iter().flatten().cloned().reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
    let columns = columns.unwrap_or(0..0);
    let marked_rows = span(&spans, Option::is_some).unwrap_or(0..0);

    let is_title = |line: &&Line| line.is_of_sheet && (line.remark.is_some() || line.words.len() >= width);
    let titles = || lines[..first].iter().filter(is_title).filter(|line| line.column_labels().is_none());
    // An empty row below a title may be a gap.
    let has_gap = !is_labelled && marked_rows.start > 0 && (titles().count() > 0 || lines[first].remark.is_some());

    // Where the open squares have a mark too, the marks are the board.
    let filled = |row: &Row<'a>| row.cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
    let mut core: Vec<Row> = rows.iter().map(|row| Row { at: row.at, cells: filled(row) }).collect();
    core.retain(|row| !row.cells.is_empty());
    let shows_open = core.iter().flat_map(|row| &row.cells).any(|&cell| marks.is_open(cell) || cell == "*");
    if shows_open && columns.len() > 1 && core.iter().all(|row| row.cells.len() == columns.len()) {
        if !is_even || height != width || size.map_or(has_gap, |size| size == core.len()) {
            return Ok(core);
        } else if size.is_none() {
            return refuse(at, "the empty cells could be squares or a margin; put the size on a line above the board");
        }
    } else if !is_even {
        return Ok(rows);
    }

    // Otherwise every empty cell is a square, unless the size, or a gap, leaves just one place for the board.
    let is_widened =
        columns.end < width && titles().any(|line| line.remark.is_some() || line.words.last() != Some(&""));
    let may_be_margin = lines[first].is_of_sheet && !is_labelled && size.is_none() && !marks.is_named("");
    let side = size.unwrap_or(width);
    match (place(&marked_rows, side, height), place(&columns, side, width)) {
        (Some(0), _) if has_gap => in_doubt("the board has a title and an empty first row"),
        _ if is_widened && size.is_none() => in_doubt("a title reaches past the marks of the board"),
        _ if may_be_margin && height == width && marked_rows.start > 0 && columns.start > 0 => {
            let as_squares = marks.advice(&[vec![("", Mark::Open)]]);
            let cause = "the first row and column are empty, so the edge of the board is in doubt";
            refuse(
                at,
                format!("{cause}; if they are a margin, remove them, and if they are squares, give {as_squares}"),
            )
        }
        (Some(top), Some(left)) if height == side || has_gap || size.is_some() && !is_labelled => {
            rows.iter_mut().for_each(|row| row.cells = row.cells[left..left + side].to_vec());
            Ok(rows.drain(top..top + side).collect())
        }
        _ if height == width && side >= width => Ok(rows),
        _ => in_doubt(&format!("with its empty cells the board is {width} wide and {height} high")),
    }
}

/// From the first of `items` that is filled to the last.
fn span<T>(items: &[T], is_filled: impl Fn(&T) -> bool) -> Option<Range<usize>> {
    Some(items.iter().position(&is_filled)?..items.iter().rposition(&is_filled)? + 1)
}

/// Where `size` lines of `total` start, if just one choice of them holds all that are `marked`.
fn place(marked: &Range<usize>, size: usize, total: usize) -> Option<usize> {
    let earliest = marked.end.saturating_sub(size);
    (earliest == marked.start.min(total.checked_sub(size)?)).then_some(earliest)
}
