//! The lines above and below a board. A reader that skips what it does not understand counts the wrong board, so none
//! of them may be a row, another board or another size.

use super::line::{self, Line, has_no_word};
use super::{Reading, SECOND_BOARD, columns, fen, json, refuse};
use crate::MAX_SIZE;

/// Refuses any of `lines` that could be a row or another board.
pub(super) fn check<'a>(lines: &[Line<'a>]) -> Reading<'a, ()> {
    let lines = Vec::from_iter(lines.iter().filter(|line| !line.is_dress() && line.column_labels().is_none()));
    // A square of single characters is a board in marks of its own.
    let width = |line: &Line| Some(line.cells()).filter(|cells| has_no_word(cells)).map(|cells| cells.len());
    for alike in lines.chunk_by(|one, next| width(one) == width(next)) {
        if width(alike[0]).is_some_and(|width| (2..=alike.len()).contains(&width)) {
            return refuse(alike[0].text, SECOND_BOARD);
        }
    }
    for line in lines {
        if json::start(line.text, line.marks).is_some() || fen::find(line).or_else(|| columns::find(line)).is_some() {
            return refuse(line.text, SECOND_BOARD);
        } else if line.is_all_marks() {
            return refuse(line.text, "this could be a row, but is no part of the board; give one board, and no more");
        } else if line.numbers().is_some_and(|numbers| numbers.len() > 1) {
            let rule =
                format!("a line of columns has each number from 0 or from 1 once, and at most {MAX_SIZE} numbers");
            return refuse(line.text, format!("these numbers are no row, size or solution; {rule}"));
        }
    }
    Ok(())
}

/// Refuses labels or a stated size that do not fit a board of `width`.
pub(super) fn check_size<'a>(above: &[Line<'a>], below: &[Line<'a>], width: usize) -> Reading<'a, ()> {
    let labelled = above.iter().chain(below).filter_map(|line| Some((line.text, line.column_labels()?)));
    // The letters end at z.
    let labelled = labelled.filter(|&(_, size)| size > 1 && !(size == 26 && width > 26));
    match labelled.chain(line::stated_size(above)).find(|&(_, size)| size != width) {
        Some((at, size)) => {
            refuse(at, format!("this gives the size as {size}, but the board has {width} rows; correct one of them"))
        }
        None => Ok(()),
    }
}
