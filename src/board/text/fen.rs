//! The first field of FEN: rows between slashes, top row first, with a number for each run of open squares.

use super::line::Line;
use super::rows::Row;
use super::{Found, RESULT_FIELDS, Reading, SECOND_BOARD, chars, offset, refuse};
use crate::MAX_SIZE;

/// A date or a page number has slashes too, so a word with fewer than three must stand first, and be a whole board.
pub(super) fn find<'a>(line: &Line<'a>) -> Option<Reading<'a, Found<'a>>> {
    let is_piece = |char: &str| line.marks.is_mark(char) || "/23456789KRBNPkrbnp".contains(char);
    let is_row = |row: &Row, size| row.cells.len() == size && row.cells.iter().all(|cell| line.marks.is_mark(cell));
    let is_fen = |word: &&str| match word.matches('/').count() {
        0 => false,
        1 | 2 => *word == line.words[0] && rows(word).is_ok_and(|rows| rows.iter().all(|row| is_row(row, rows.len()))),
        _ => !word.starts_with('/') && chars(word).filter(|char| !is_piece(char)).count() < 2,
    };
    let mut words = line.text.split(|char: char| char.is_whitespace() || ",;:=\"'`".contains(char)).filter(is_fen);
    let word = words.next().filter(|_| !line.is_comment() && !line.marks.is_named("/"))?;
    // The later fields of FEN start with the side to move.
    let rest = &line.text[offset(line.text, word)..];
    let span = if [" w ", " b "].iter().any(|side| rest[word.len()..].starts_with(side)) { rest } else { word };
    let found = || Ok(Found { span, rows: rows(word)?, remarks: Vec::new() });
    Some(words.next().map_or_else(found, |second| refuse(second, SECOND_BOARD)))
}

/// The `board` of a result of `count` in CSV, which has slashes between its rows too.
pub(super) fn in_result<'a>(text: &'a str, lines: &[Line<'a>]) -> Option<Reading<'a, Found<'a>>> {
    let [header, values] = lines else { return None };
    let names: Vec<&str> = header.text.split(',').collect();
    let (_, board) = names.iter().zip(values.text.split(',')).find(|(name, _)| **name == "board")?;
    let is_result = RESULT_FIELDS.iter().all(|field| names.contains(field));
    (is_result && !board.is_empty()).then(|| Ok(Found { span: text, rows: rows(board)?, remarks: Vec::new() }))
}

fn rows(word: &str) -> Reading<'_, Vec<Row<'_>>> {
    word.split_terminator('/').map(row).collect()
}

fn row(at: &str) -> Reading<'_, Row<'_>> {
    let mut cells = Vec::new();
    let mut rest = at;
    while let Some(first) = chars(rest).next() {
        let digits = rest.len() - rest.trim_start_matches(|char: char| char.is_ascii_digit()).len();
        match rest[..digits].parse() {
            _ if digits == 0 => cells.push(first),
            Ok(open @ 1..=MAX_SIZE) if first != "0" => cells.extend(vec![&rest[..0]; open]),
            _ => return refuse(rest, format!("in FEN a number is a run of open squares; write 1 to {MAX_SIZE}")),
        }
        rest = &rest[digits.max(first.len())..];
    }
    Ok(Row { at, cells })
}
