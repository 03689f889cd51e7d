//! A whole solution as a line such as `1 3 0 2`. It has each column once, which shows whether it counts from 0 or 1.

use super::line::Line;
use super::rows::Row;
use super::{Found, Reading, refuse};
use crate::{MAX_SIZE, Square};

pub(super) fn find<'a>(line: &Line<'a>) -> Option<Reading<'a, Found<'a>>> {
    let numbers = line.numbers().filter(|numbers| (3..=MAX_SIZE).contains(&numbers.len()))?;
    let at = line.text;
    let size = numbers.len();
    let from = usize::from(!numbers.contains(&0));
    let has_each_column = (from..from + size).all(|column| numbers.contains(&column));
    if !has_each_column || line.column_labels().is_some() || line.is_all_marks() {
        return None;
    }
    let queen = |row: usize| Square::new(row, numbers[row]);
    if from == 0 && numbers[0] == size - 1 && (0..size).any(|row| (0..row).any(|to| queen(row).attacks(queen(to)))) {
        return Some(refuse(at, "the first number could be the size or a column; leave the size out, or give a grid"));
    }
    let row =
        |queen| Row { at, cells: (from..from + size).map(|column| if column == queen { "Q" } else { "" }).collect() };
    Some(Ok(Found { span: at, rows: numbers.into_iter().map(row).collect(), remarks: Vec::new() }))
}
