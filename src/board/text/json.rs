//! A board as nested lists: `[".Q", ".."]`, a list for each row, either in a list of boards, or the `"board"` of an
//! object.
//!
//! A JSON library would not say where in the text a cell stood, and would refuse the single quotes that Python prints.

use super::line::{is_comment, without_decimals};
use super::marks::Marks;
use super::{Found, RESULT_FIELDS, Reading, Row, SECOND_BOARD, chars, offset, refuse};

/// More than any board or result needs.
const DEEPEST: usize = 8;

/// Keys that say nothing about the squares.
const TITLES: [&str; 5] = ["title", "name", "id", "comment", "description"];

/// Words that are never a row of marks.
const LITERALS: [&str; 4] = ["true", "false", "null", "none"];

/// A word or a string; or, with items, the opening bracket of a list or of an object, whose keys and values alternate.
struct Value<'a> {
    at: &'a str,
    items: Option<Vec<Value<'a>>>,
}

/// Where in `text` a list of rows or an object opens. A title such as `[Board 1]`, or a row of cells, is neither.
pub(super) fn start<'a>(text: &'a str, marks: &Marks) -> Option<&'a str> {
    let opens = |text: &&str| {
        let inside = text[1..].trim_start();
        let is_long = |string: &str| text.starts_with('{') || !string.chars().take(2).any(|char| "\"'".contains(char));
        inside.starts_with(['[', '{']) || inside.strip_prefix(['"', '\'']).is_some_and(is_long)
    };
    let brackets = text.lines().filter(|line| !is_comment(line, marks)).flat_map(|line| line.matches(['[', '{']));
    brackets.map(|bracket| &text[offset(text, bracket)..]).find(opens)
}

pub(super) fn find<'a>(text: &'a str, marks: &Marks) -> Option<Reading<'a, Found<'a>>> {
    let first = start(text, marks)?;
    let mut rest = first;
    Some(value(&mut rest, 0).and_then(|value| match rest.find(['[', '{', '\n']) {
        Some(second) if !rest[second..].starts_with('\n') => refuse(&rest[second..], SECOND_BOARD),
        _ => Ok(Found { first, last: rest, rows: board(&value, marks)? }),
    }))
}

fn board<'a>(value: &Value<'a>, marks: &Marks) -> Reading<'a, Vec<Row<'a>>> {
    let Some(items) = &value.items else { return refuse(value.at, "this is no list of rows; give one, or use N") };
    // A list within is a row if each item of it is one cell, and else a board.
    let is_word = |text: &str| marks.is_named(text) || LITERALS.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_cell =
        |item: &Value| item.items.is_none() && (without_decimals(item.at).chars().count() <= 1 || is_word(item.at));
    let is_board = |cells: &Vec<Value>| !cells.iter().any(is_cell);
    match &items[..] {
        [key, _, ..] if value.at == "{" && key.items.is_none() => object(value.at, items, marks),
        [only] if only.at == "{" || only.items.as_ref().is_some_and(is_board) => board(only, marks),
        [first, second, ..] if first.items.as_ref().is_some_and(is_board) => refuse(second.at, SECOND_BOARD),
        _ => Ok(items.iter().map(row).collect()),
    }
}

/// An unknown key might place or block squares. The keys of a result of `count` are known not to.
fn object<'a>(at: &'a str, items: &[Value<'a>], marks: &Marks) -> Reading<'a, Vec<Row<'a>>> {
    let is_result = RESULT_FIELDS.iter().all(|name| items.iter().any(|key| key.at == *name));
    let mut rows = None;
    let mut sizes = Vec::new();
    for pair in items.chunks(2) {
        match (pair[0].at.to_lowercase().as_str(), pair.get(1)) {
            ("board" | "rows", Some(value)) if rows.is_some() => return refuse(value.at, SECOND_BOARD),
            ("board" | "rows", Some(value)) => rows = Some(board(value, marks)?),
            ("n" | "size", Some(value)) => sizes.push(value.at),
            (key, _) if is_result || TITLES.contains(&key) => {}
            _ => {
                return refuse(
                    pair[0].at,
                    "this key is unknown; mark every square in the rows of \"board\", and remove it",
                );
            }
        }
    }
    let Some(rows) = rows else { return refuse(at, "this object has no rows; give them as its \"board\"") };
    match sizes.iter().find(|size| size.parse() != Ok(rows.len() as f64)) {
        Some(size) => {
            refuse(size, format!("this is not the size of the board, which has {} rows; correct it", rows.len()))
        }
        None => Ok(rows),
    }
}

fn row<'a>(value: &Value<'a>) -> Row<'a> {
    let cell = |item: &Value<'a>| without_decimals(item.at.trim());
    let cells = match &value.items {
        Some(items) => items.iter().map(cell).collect(),
        None => chars(value.at).filter(|char| !char.trim().is_empty()).collect(),
    };
    Row { at: value.at, cells }
}

/// Takes the value that `rest` starts with.
fn value<'a>(rest: &mut &'a str, depth: usize) -> Reading<'a, Value<'a>> {
    let text = *rest;
    let is_gap = |char: char| char.is_whitespace() || ",:".contains(char);
    let (at, items);
    if let Some(quote) = text.chars().next().filter(|&char| char == '"' || char == '\'') {
        let mut is_escaped = false;
        let closes = |char| !std::mem::replace(&mut is_escaped, char == '\\') && char == quote;
        let Some(length) = text[1..].find(closes) else {
            return refuse(text, "this quotation mark is not closed; close it");
        };
        (at, items, *rest) = (&text[1..length + 1], None, &text[length + 2..]);
    } else if text.starts_with(['[', '{']) {
        let mut within = Vec::new();
        *rest = text[1..].trim_start_matches(is_gap);
        while !rest.starts_with([']', '}']) {
            if rest.is_empty() {
                return refuse(text, "this bracket is not closed; check that the text was not cut short");
            } else if depth == DEEPEST {
                return refuse(text, "the lists go too deep; give the rows of one board");
            }
            within.push(value(rest, depth + 1)?);
            *rest = rest.trim_start_matches(is_gap);
        }
        (at, items, *rest) = (&text[..1], Some(within), &rest[1..]);
    } else {
        (at, *rest) = text.split_at(text.find(|char| is_gap(char) || "]}".contains(char)).unwrap_or(text.len()));
        items = None;
    }
    Ok(Value { at, items })
}
