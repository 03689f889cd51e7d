//! A grid: the lines from the first row of marks to the last, less their labels and the rules between them.
//!
//! A damaged row is taken with the others, so that it is refused for what is wrong with it.

use std::ops::Range;

use super::line::{self, FIRST_LABELS, Line, label};
use super::marks::Marks;
use super::rows::{Row, is_square, shows_open_squares, usual_width};
use super::{Fault, Found, Mark, Reading, offset, others, refuse, sheet};

const NO_BOARD: &str = "there is no board here; give a grid of . Q and x, its rows in JSON, FEN, or a solution's \
                        columns alone on their line";

/// A line, taken as a row.
struct Candidate<'a, 'l> {
    line: &'l Line<'a>,
    /// On the left and on the right.
    labels: [Option<&'a str>; 2],
    row: Row<'a>,
    /// Whether it has the labels that it should, and nothing else but marks.
    is_row: bool,
}

/// The grid among `lines`. `size` is what the user says that it is.
pub(super) fn find<'a>(
    text: &'a str,
    lines: &[Line<'a>],
    marks: &Marks,
    size: Option<usize>,
) -> Reading<'a, Found<'a>> {
    let sides = labelled_sides(lines);
    let mut all = Vec::from_iter(lines.iter().map(|line| Candidate::new(line, sides)));
    leave_out_dress(&mut all, marks);
    let Some(extent) = extent(&all) else { return others::check(lines).and(refuse(text, NO_BOARD)) };
    let (block, comments): (Vec<_>, Vec<_>) = all.drain(extent).partition(|one| one.is_row || !one.line.is_comment());
    let (Some(first), Some(last)) = (block.first(), block.last()) else { return refuse(text, NO_BOARD) };
    let above = &lines[..lines.partition_point(|line| offset(text, line.text) < offset(text, first.line.text))];
    // The labels of one or two columns are marks too, so they must not be left among the other lines.
    let labels = above.last().filter(|line| sides[0] && line.numbers() == Some((0..block.len()).collect()));
    let span =
        &text[offset(text, labels.unwrap_or(first.line).text)..offset(text, last.line.text) + last.line.text.len()];
    let remarks = block.iter().map(|one| one.line.tail).chain(comments.iter().map(|one| one.line.text)).collect();
    check_labels(&block)?;

    let size = size
        .or_else(|| Some(line::stated_size(above)?.1))
        .or_else(|| lines.iter().find_map(|line| line.column_labels().filter(|&size| size > 1)))
        .or(sides.contains(&true).then_some(block.len()));
    let is_sheet = block.iter().any(|one| one.line.is_of_sheet);
    let (mut rows, last_fields): (Vec<Row>, Vec<_>) = block.into_iter().map(|one| (one.row, one.line.remark)).unzip();
    if let Some(filled) = sheet::filled_board(&rows, size, marks) {
        rows = filled;
    } else if is_sheet {
        sheet::check_size(&rows, size)?;
    }
    // What seemed to be a remark is a square, if its row is too short without it.
    let width = usual_width(&rows);
    for (row, remark) in rows.iter_mut().zip(last_fields).filter(|(row, _)| row.cells.len() < width) {
        row.cells.extend(remark);
    }

    if size != Some(width) && has_border(&rows) && shows_open_squares(&rows, marks) && !marks.is_named("#") {
        let cause = "the # round the board could be blocked squares, or a frame that must be removed".into();
        return Err(Fault { at: span, cause, choices: vec![marks.with(&["#"], Mark::Blocked)] });
    } else if width == 1 && size.is_none() && (lines.len() > rows.len() || text.contains(' ')) {
        let cause = "this may be only part of a board, as a space is not a square; write . in every open square";
        return refuse(span, cause);
    }
    Ok(Found { span, rows, remarks })
}

impl<'a, 'l> Candidate<'a, 'l> {
    fn new(line: &'l Line<'a>, sides: [bool; 2]) -> Self {
        let mut words = &line.words[..];
        let mut labels = [None; 2];
        let is_filled = |word: &&str| !word.is_empty();
        if let Some(at) = words.iter().position(is_filled).filter(|&at| sides[0] && label(words[at]).is_some()) {
            labels[0] = Some(words[at]);
            words = &words[at + 1..];
        }
        if let Some(at) = words.iter().rposition(is_filled).filter(|&at| sides[1] && label(words[at]).is_some()) {
            labels[1] = Some(words[at]);
            words = &words[..at];
        }
        let cells = line::cells(words, line.marks);
        let is_all_marks = !cells.is_empty() && cells.iter().all(|cell| line.marks.is_mark(cell));
        let is_row = is_all_marks && labels.map(|label| label.is_some()) == sides && line.column_labels().is_none();
        Self { line, labels, row: Row { at: line.text, cells }, is_row }
    }

    fn is_dress(&self) -> bool {
        self.labels == [None; 2] && self.line.is_dress()
    }

    /// Whether it is like a row, beside `height` rows of `width`. It takes less to be so if a row is missing.
    fn could_join(&self, width: usize, height: usize) -> bool {
        let cells = &self.row.cells;
        let has_no_word = line::has_no_word(cells);
        let marks = cells.iter().filter(|cell| self.line.marks.is_mark(cell) && (has_no_word || !cell.is_empty()));
        let is_mostly_marks = 2 * marks.count() > width;
        let is_like_row = match height < width {
            true => is_mostly_marks || cells.len() == width && has_no_word || self.line.leading_marks() == width,
            false => is_mostly_marks && cells.len() == width,
        };
        self.is_row || is_like_row && !self.is_dress() && !self.line.is_comment() && self.line.column_labels().is_none()
    }
}

/// Which sides have labels. 0 and 1 are marks too, so it takes another label, or named columns, to show that.
fn labelled_sides(lines: &[Line]) -> [bool; 2] {
    let columns = lines.iter().rev().find_map(Line::column_labels);
    let has_labels = |sides: &[bool; 2]| {
        let rows = Vec::from_iter(lines.iter().map(|line| Candidate::new(line, *sides)).filter(|one| one.is_row));
        let counts = |pair: &[Candidate], side: usize| {
            let is_marks = |one: &Candidate| one.labels[side].is_some_and(|word| one.line.marks.is_all_marks(word));
            step(&pair[0], &pair[1], side).is_some_and(|step| step.abs() == 1) && !pair.iter().all(is_marks)
        };
        let fits_columns = columns == Some(rows.len()) && rows.iter().all(|one| one.row.cells.len() == rows.len());
        (0..2).all(|side| !sides[side] || rows.windows(2).any(|pair| counts(pair, side)))
            || fits_columns && *sides == [true; 2]
    };
    [[true, true], [true, false], [false, true]].into_iter().find(has_labels).unwrap_or_default()
}

/// How far the label on `side` moves from `one` row to the `next`.
fn step(one: &Candidate, next: &Candidate, side: usize) -> Option<i32> {
    Some(label(next.labels[side]?)? as i32 - label(one.labels[side]?)? as i32)
}

fn check_labels<'a>(block: &[Candidate<'a, '_>]) -> Reading<'a, ()> {
    let skips = |pair: &[Candidate], side| {
        step(&pair[0], &pair[1], side).is_some_and(|by| by.abs() != 1 || Some(by) != step(&block[0], &block[1], side))
    };
    let least = block.iter().flat_map(|one| one.labels).filter_map(|word| label(word?)).min();
    if let Some(pair) = block.windows(2).find(|pair| skips(pair, 0) || skips(pair, 1)) {
        return refuse(pair[1].row.at, "this label does not follow the last; put back the row that is missing");
    } else if least.is_some_and(|least| !FIRST_LABELS.contains(&least)) {
        return refuse(block[0].row.at, "no row is labelled 0, 1 or a; put back the row that is missing");
    }
    Ok(())
}

/// Tells the lines that only look like rows, such as a size of `10` or a title of `Q1`, and removes the rules.
fn leave_out_dress(all: &mut Vec<Candidate>, marks: &Marks) {
    let sure = Vec::from_iter(all.iter().filter(|one| one.is_row && !one.is_dress()).map(|one| &one.row));
    let open = Vec::from_iter(sure.iter().flat_map(|row| row.cells.clone()).filter(|cell| marks.is_open(cell)));
    let rows = Vec::from_iter(all.iter().filter(|one| one.is_row).map(|one| &one.row));
    let height = rows.len();
    let is_alone = height == 1 && all.len() > 1;
    let width = usual_width(if sure.is_empty() { rows } else { sure });
    // Dashes are a rule in a board that writes its open squares otherwise.
    let is_stroke =
        |cell: &&str| ["-", "_"].contains(cell) && !open.is_empty() && !open.contains(cell) && !marks.is_named(cell);
    for (index, one) in all.iter_mut().filter(|one| one.is_row).enumerate() {
        let is_size = index == 0 && height == width + 1 && one.line.size() == Some(width);
        let fits = one.row.cells.len() == width && !is_alone && !one.row.cells.iter().all(is_stroke);
        one.is_row = !is_size && (fits || !one.is_dress() || one.row.is_empty());
    }
    all.retain(|one| one.is_row || !one.line.is_rule());
}

/// Where the board is among `all`. With no row of known marks, it is among the most lines of one width, or at a Q.
fn extent(all: &[Candidate]) -> Option<Range<usize>> {
    let is_filled = |one: &Candidate| one.is_row && !one.row.is_empty();
    let alike =
        all.chunk_by(|one, next| one.row.cells.len() == next.row.cells.len()).max_by_key(|alike| alike.len())?;
    let is_amid_alike = |one: &Candidate| alike.len() > 1 && std::ptr::eq(one, &alike[alike.len() / 2]);
    let mut start = (all.iter().position(is_filled))
        .or_else(|| all.iter().position(|one| one.is_row))
        .or_else(|| all.iter().position(|one| is_amid_alike(one) && !one.is_dress()))
        .or_else(|| all.iter().position(|one| one.row.cells.contains(&"Q")))?;
    let mut end = all.iter().rposition(is_filled).unwrap_or(start) + 1;
    let width = usual_width(all[start..end].iter().map(|one| &one.row));
    while end < all.len() && all[end].could_join(width, end - start) {
        end += 1;
    }
    while start > 0 && all[start - 1].could_join(width, end - start) {
        start -= 1;
    }
    Some(start..end)
}

fn has_border(rows: &[Row]) -> bool {
    let is_wall = |row: &Row| row.cells.iter().all(|&cell| cell == "#");
    let is_walled = |row: &Row| row.cells.starts_with(&["#"]) && row.cells.ends_with(&["#"]);
    is_square(rows) && is_wall(&rows[0]) && is_wall(&rows[rows.len() - 1]) && rows.iter().all(is_walled)
}
