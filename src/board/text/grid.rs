//! A grid: the lines of marks, less their labels and the rules that are drawn in marks.

use super::line::{self, FIRST_LABELS, Line, label};
use super::marks::Marks;
use super::sheet::without_margins;
use super::{Fault, Found, Mark, Reading, Row, SECOND_BOARD, check_others, has_each_column, refuse, usual_width};
use crate::MAX_SIZE;

/// A line of marks.
struct Marked<'a> {
    /// Its place among the lines.
    index: usize,
    /// On the left and on the right.
    labels: [Option<&'a str>; 2],
    row: Row<'a>,
}

pub(super) fn find<'a>(text: &'a str, lines: &[Line<'a>], marks: &Marks) -> Reading<'a, Found<'a>> {
    let labelled = labelled(lines, marks);
    let is_labelled = labelled.is_some();
    let marked = without_dress(labelled.unwrap_or_else(|| marked(lines, [false; 2])), lines, marks);
    if marked.iter().all(|marked| lines[marked.index].is_dress())
        && let Some(line) = lines.iter().find(|line| has_named_columns(line))
    {
        return refuse(line.text, "this list of columns has other text on its line; leave only the numbers");
    }
    let [Marked { index: mut first, .. }, ..] = marked[..] else { return Err(without_rows(text, lines)) };
    let last = marked[marked.len() - 1].index;
    let width = usual_width(marked.iter().map(|marked| &marked.row));
    // What seemed to be a remark is a cell, if its row is too short without it.
    let mut short_rows = marked.iter().filter(|marked| marked.row.cells.len() < width);
    if let Some(cell) = short_rows.find_map(|marked| lines[marked.index].remark) {
        return Err(marks.unknown(cell));
    }
    for (count, pair) in (1..).zip(marked.windows(2)) {
        let between = &lines[pair[0].index + 1..pair[1].index];
        if let Some(line) = between.iter().find(|line| !line.is_rule() && !line.is_comment()) {
            let is_second = count == width && marked.len() >= 2 * width && width > 1;
            return if is_second { refuse(pair[1].row.at, SECOND_BOARD) } else { Err(line.fault()) };
        } else if (0..2).any(|side| step(pair, side).is_some_and(|by| by.abs() != 1 || Some(by) != step(&marked, side)))
        {
            return refuse(pair[1].row.at, "this label does not follow the last; put back the row that is missing");
        }
    }
    let least = marked.iter().flat_map(|row| row.labels).filter_map(|word| label(word?)).min();
    if least.is_some_and(|least| !FIRST_LABELS.contains(&least)) {
        return refuse(lines[first].text, "no row is labelled 0, 1 or a; put back the row that is missing");
    }
    let stated = line::stated_size(&lines[..first]).map(|(_, size)| size);
    let size = stated.or_else(|| lines.iter().find_map(|line| line.column_labels().filter(|&size| size > 1)));
    let rows = marked.into_iter().map(|marked| marked.row).collect();
    let check = |others| check_others(others, width, false);
    let rows = without_margins(rows, lines, first, size, is_labelled)
        .or_else(|doubt| check(&lines[..first]).and(check(&lines[last + 1..])).and(Err(doubt)))?;
    let is_wall = |row: &Row| row.cells.len() > 2 && row.cells.iter().all(|&cell| cell == "#");
    let is_walled = |row: &Row| row.cells.starts_with(&["#"]) && row.cells.ends_with(&["#"]);
    let shows_edge =
        width > 1 && rows.iter().flat_map(|row| &row.cells).any(|&cell| marks.is_open(cell) || cell == "*");
    let is_square = width > 1 && rows.len() == width && rows.iter().all(|row| row.cells.len() == width);
    let has_border = is_wall(&rows[0]) && is_wall(&rows[rows.len() - 1]) && rows.iter().all(is_walled);
    if has_border && shows_edge && size != Some(width) && !marks.is_named("#") {
        let as_squares = marks.advice(&[vec![("#", Mark::Blocked)]]);
        let cause = "the # round the board could be a frame or blocked squares";
        return refuse(rows[0].at, format!("{cause}; remove a frame, and for squares give {as_squares}"));
    } else if is_labelled {
        // The labels of one or two columns are marks too.
        first -= usize::from(width <= 2 && first > 0 && lines[first - 1].numbers() == Some((0..width).collect()));
    } else if !shows_edge && !is_square && size.is_none() && (lines.len() > rows.len() || text.contains(' ')) {
        check(&lines[last + 1..])?;
        return refuse(
            rows[0].at,
            "this may be only part of a board, as a space is not a square; write . in every open square",
        );
    }
    Ok(Found { first: lines[first].text, last: lines[last].text, rows })
}

/// Whether `line` is one such as `q = [2, 4, 1, 3];`.
fn has_named_columns(line: &Line) -> bool {
    let Some(start) = line.text.rfind(['=', ':']).or_else(|| line.text.find(['[', '('])) else { return false };
    let digits = line.text[start..].split(|char: char| !char.is_ascii_digit());
    let numbers: Vec<usize> = digits.filter_map(|number| number.parse().ok()).collect();
    line.text[..start].contains(char::is_alphabetic)
        && (4..=MAX_SIZE).contains(&numbers.len())
        && has_each_column(&numbers)
}

/// Why no line is a row: lines of one length, or that start with marks, were most likely meant as rows.
fn without_rows<'a>(text: &'a str, lines: &[Line<'a>]) -> Fault<'a> {
    let alike = lines.windows(2).find(|pair| pair[0].cells().len() == pair[1].cells().len()).map(|pair| &pair[0]);
    let row =
        alike.into_iter().chain(lines.iter().filter(|line| line.leading_marks() > 1)).find(|line| !line.is_dress());
    let none = || Fault(text, "there is no board here; give a grid of . Q and x, its rows in JSON, or FEN".into());
    check_others(lines, 0, false).err().or(row.map(Line::fault)).unwrap_or_else(none)
}

/// The lines that are all marks, but for a label on each of `sides`.
fn marked<'a>(lines: &[Line<'a>], sides: [bool; 2]) -> Vec<Marked<'a>> {
    let read = |(index, line): (usize, &Line<'a>)| {
        let mut words = &line.words[..];
        let mut labels = [None; 2];
        if sides[0] {
            let at = words.iter().position(|word| !word.is_empty())?;
            (labels[0], words) = (Some(words[at]), &words[at + 1..]);
        }
        if sides[1] {
            let at = words.iter().rposition(|word| !word.is_empty())?;
            (labels[1], words) = (Some(words[at]), &words[..at]);
        }
        let cells = line::cells(words, line.marks);
        let is_row =
            !cells.is_empty() && cells.iter().all(|cell| line.marks.is_mark(cell)) && line.column_labels().is_none();
        let is_row = is_row && labels.iter().flatten().all(|word| label(word).is_some());
        is_row.then_some(Marked { index, labels, row: Row { at: line.text, cells } })
    };
    lines.iter().enumerate().filter_map(read).collect()
}

/// How far the label on `side` moves from the first of `rows` to the second.
fn step(rows: &[Marked], side: usize) -> Option<i32> {
    Some(label(rows[1].labels[side]?)? as i32 - label(rows[0].labels[side]?)? as i32)
}

/// The rows, if they have labels. 0 and 1 are marks too, so it takes another label, or named columns, to show that.
fn labelled<'a>(lines: &[Line<'a>], marks: &Marks) -> Option<Vec<Marked<'a>>> {
    let columns = lines.iter().rev().find_map(Line::column_labels);
    [[true, true], [true, false], [false, true]].into_iter().find_map(|sides| {
        let rows = marked(lines, sides);
        let counts = |pair: &[Marked], side: usize| {
            let is_marks = |row: &Marked| row.labels[side].is_some_and(|word| marks.is_all_marks(word));
            step(pair, side).is_some_and(|step| step.abs() == 1) && !pair.iter().all(is_marks)
        };
        let fits_columns = columns == Some(rows.len()) && rows.iter().all(|row| row.row.cells.len() == rows.len());
        let has_labels = |side: usize| !sides[side] || rows.windows(2).any(|pair| counts(pair, side));
        (has_labels(0) && has_labels(1) || fits_columns && sides == [true; 2]).then_some(rows)
    })
}

/// Leaves out the lines that only look like rows, such as a size of `10`, a title of `Q1` or a rule of `-----`.
fn without_dress<'a>(mut rows: Vec<Marked<'a>>, lines: &[Line], marks: &Marks) -> Vec<Marked<'a>> {
    let size = rows.first().and_then(|first| lines[first.index].size());
    if size.is_some_and(|size| rows.len() == size + 1 && rows[size].row.cells.len() == size) {
        rows.remove(0);
    }
    let is_void = |marked: &Marked| marked.labels == [None; 2] && marked.row.cells.concat().is_empty();
    // Empty rows beyond a title or the labels are no part of the board.
    let parts = |pair: &[Marked]| lines[pair[0].index + 1..pair[1].index].iter().any(|line| !line.is_rule());
    let above = rows.iter().take_while(|row| is_void(row)).count();
    let below = rows.iter().rev().take_while(|row| is_void(row)).count();
    let end = (1..rows.len()).find(|&at| at + below >= rows.len() && above < at && parts(&rows[at - 1..]));
    rows.truncate(end.unwrap_or(rows.len()));
    rows.drain(..(1..rows.len()).rfind(|&at| at <= above && parts(&rows[at - 1..])).unwrap_or(0));
    let is_dress = |marked: &Marked| marked.labels == [None; 2] && lines[marked.index].is_dress() && !is_void(marked);
    let sure: Vec<&Row> = rows.iter().filter(|row| !is_dress(row) && !is_void(row)).map(|marked| &marked.row).collect();
    let width = if sure.is_empty() { usual_width(rows.iter().map(|row| &row.row)) } else { usual_width(sure.clone()) };
    let open: Vec<&str> =
        sure.iter().flat_map(|row| row.cells.iter().copied()).filter(|cell| marks.is_open(cell)).collect();
    // Dashes are a rule, wherever they are, in a board that writes its open squares otherwise.
    let strokes: Vec<&str> = ["-", "_"]
        .into_iter()
        .filter(|mark| !open.is_empty() && !open.contains(mark) && !marks.is_named(mark))
        .collect();
    rows.retain(|marked| !is_dress(marked) || !marked.row.cells.iter().all(|cell| strokes.contains(cell)));
    let is_cells = |line: &Line| line.is_of_sheet && line.size().is_none() && line.cells() == line.words;
    let is_row =
        |marked: &Marked| !is_dress(marked) || marked.row.cells.len() == width || is_cells(&lines[marked.index]);
    rows.truncate(rows.iter().rposition(is_row).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().position(is_row).unwrap_or(0));
    rows
}
