//! The lists of squares that `--place` and `--block` take: `b4,d5`, `(1,2) (3,4)` or `a1-a4`.

use std::collections::BTreeMap;

use anyhow::Result;
use nqueens::Square;

use crate::cli::wrong_usage;

/// What may join the two ends of a range.
const DASHES: [&str; 3] = ["-", "–", ".."];

/// Each square of `lists` once, with the name that the user gave it.
pub fn read(lists: &[String], size: usize) -> Result<BTreeMap<Square, String>> {
    let mut squares = BTreeMap::new();
    for list in lists {
        let mut rest = list.as_str();
        while let Some(next) = rest.chars().next() {
            if is_gap(next) && pair_length(rest).is_none() {
                rest = &rest[next.len_utf8()..];
                continue;
            }
            let first = take_square(&mut rest);
            let Some(after_dash) = DASHES.iter().find_map(|dash| rest.trim_start().strip_prefix(dash)) else {
                squares.entry(Square::parse(first, size)?).or_insert_with(|| first.to_owned());
                continue;
            };
            rest = after_dash.trim_start();
            for square in range(first, take_square(&mut rest), size)? {
                squares.entry(square).or_insert_with(|| square.to_string());
            }
        }
    }
    Ok(squares)
}

/// Brackets and quotation marks are gaps too, so that a list can be pasted from a program.
fn is_gap(char: char) -> bool {
    char.is_whitespace() || ",;()[]{}\"'".contains(char)
}

/// The length of the `(1,2)` or `[1 2]` that `text` starts with.
fn pair_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix(['(', '['])?;
    let end = inside.find(|char: char| !char.is_ascii_digit() && !", ;-".contains(char))?;
    (end > 0 && inside[end..].starts_with([')', ']'])).then_some(end + 2)
}

/// Takes what should be one square from the front of `text`. Spaces may stand inside it, as in `0 : 3` or `Q b4`.
fn take_square<'a>(text: &mut &'a str) -> &'a str {
    let ends_at = |at: usize, char: char| {
        let before = text[..at].trim_end();
        let after = text[at..].trim_start();
        let is_unfinished = before.is_empty() || before.ends_with(|last: char| last == ':' || last.is_alphabetic());
        if char.is_whitespace() {
            !is_unfinished && !after.starts_with(':')
        } else {
            is_gap(char) || !is_unfinished && DASHES.iter().any(|dash| after.starts_with(dash))
        }
    };
    let queen = usize::from(text.starts_with(['Q', 'q']));
    let pair = pair_length(&text[queen..]).map(|length| queen + length);
    let end = pair.or_else(|| text.char_indices().find(|&(at, char)| ends_at(at, char)).map(|(at, _)| at));
    let square;
    (square, *text) = text.split_at(end.unwrap_or(text.len()));
    square.trim_end()
}

/// The squares from `first` to `last`, along a row, a column or a whole diagonal.
fn range(first: &str, last: &str, size: usize) -> Result<impl Iterator<Item = Square>> {
    let from = Square::parse(first, size)?;
    let to = Square::parse(last, size)?;
    let down = from.row.abs_diff(to.row);
    let across = from.column.abs_diff(to.column);
    let is_on_edge = |square: Square| [square.row, square.column].iter().any(|&line| line == 0 || line == size - 1);
    if down != 0 && across != 0 && !(down == across && is_on_edge(from) && is_on_edge(to)) {
        return Err(wrong_usage(format!(
            "the range {first}-{last} is not along a row, a column or a whole diagonal, so it could mean a line or a \
             rectangle; give a range for each row, or the squares one by one"
        )));
    }
    let toward = |from: usize, to: usize, steps: usize| to.clamp(from.saturating_sub(steps), from + steps);
    let square = move |steps| Square::new(toward(from.row, to.row, steps), toward(from.column, to.column, steps));
    Ok((0..=down.max(across)).map(square))
}
