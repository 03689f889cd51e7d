//! A board as nested lists: `[".Q", ".."]`, a list for each row, either in a list of boards, or the `"board"` of an
//! object.
//!
//! A JSON library would not say where in the text a cell stood, and would refuse the single quotes that Python prints.

use super::line::{is_comment, without_decimals};
use super::marks::Marks;
use super::rows::Row;
use super::{Found, RESULT_FIELDS, Reading, SECOND_BOARD, chars, offset, refuse};
use crate::Square;

/// More than any board or result needs.
const DEEPEST: usize = 8;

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
    let mut reader = Reader { rest: first, remarks: Vec::new(), marks };
    Some(reader.value(0).and_then(|value| {
        let rest = reader.rest;
        if let Some(second) = rest.lines().next().and_then(|line| line.find(['[', '{'])) {
            return refuse(&rest[second..], SECOND_BOARD);
        }
        let rows = reader.board(&value)?;
        Ok(Found { span: &first[..offset(first, rest)], rows, remarks: reader.remarks })
    }))
}

fn row<'a>(value: &Value<'a>) -> Row<'a> {
    let cell = |item: &Value<'a>| without_decimals(item.at.trim());
    let cells = match &value.items {
        Some(items) => items.iter().map(cell).collect(),
        None => chars(value.at).filter(|char| !char.trim().is_empty()).collect(),
    };
    Row { at: value.at, cells }
}

struct Reader<'a, 'm> {
    /// The text that is still to be read.
    rest: &'a str,
    /// Comments, and the keys and values beside the rows.
    remarks: Vec<&'a str>,
    marks: &'m Marks,
}

impl<'a> Reader<'a, '_> {
    fn board(&mut self, value: &Value<'a>) -> Reading<'a, Vec<Row<'a>>> {
        let Some(items) = &value.items else { return refuse(value.at, "this is no list of rows; give one, or use N") };
        let is_row = |item: &Value| {
            item.items.is_some() || !self.marks.is_mark(without_decimals(item.at)) && self.marks.is_all_marks(item.at)
        };
        match &items[..] {
            [key, _, ..] if value.at == "{" && key.items.is_none() => self.object(value.at, items),
            [only] if only.items.is_some() => self.board(only),
            [Value { items: Some(first), .. }, second, ..] if first.iter().all(is_row) => {
                refuse(second.at, SECOND_BOARD)
            }
            _ => Ok(items.iter().map(row).collect()),
        }
    }

    /// The rows are the `"board"`, or else the first list. Other keys are remarks, unless they may give squares.
    fn object(&mut self, at: &'a str, items: &[Value<'a>]) -> Reading<'a, Vec<Row<'a>>> {
        let pairs = || items.chunks_exact(2).map(|pair| (pair[0].at, &pair[1]));
        let board = pairs().find(|&(key, _)| key == "board").or_else(|| pairs().find(|(_, value)| value.at == "["));
        let Some((_, board)) = board else { return refuse(at, "this object has no rows; give them as its \"board\"") };
        let rows = self.board(board)?;
        let size = rows.len();
        let is_result = RESULT_FIELDS.iter().all(|field| pairs().any(|(key, _)| key == *field));
        let names_square = |text: &str| text.split([' ', ',', ';', '-']).any(|word| Square::parse(word, size).is_ok());
        for (key, value) in pairs() {
            match key.to_lowercase().as_str() {
                "n" | "size" if value.at.parse() != Ok(size as f64) => {
                    let cause = format!("this is not the size of the board, which has {size} rows; correct it");
                    return refuse(value.at, cause);
                }
                "n" | "size" => {}
                _ if is_result => {}
                _ if std::ptr::eq(value, board) => self.remarks.extend((key != "board").then_some(key)),
                _ if value.items.is_some() || names_square(value.at) => {
                    return refuse(key, "this key may give squares; mark every square in the rows, and remove it");
                }
                _ => self.remarks.extend([key, value.at]),
            }
        }
        Ok(rows)
    }

    /// Takes the next value.
    fn value(&mut self, depth: usize) -> Reading<'a, Value<'a>> {
        let text = self.rest;
        if let Some(quote) = text.chars().next().filter(|&char| char == '"' || char == '\'') {
            let mut is_escaped = false;
            let closes = |char| !std::mem::replace(&mut is_escaped, char == '\\') && char == quote;
            let Some(length) = text[1..].find(closes) else {
                return refuse(text, "this quotation mark is not closed; close it");
            };
            self.rest = &text[length + 2..];
            return Ok(Value { at: &text[1..length + 1], items: None });
        } else if !text.starts_with(['[', '{']) {
            let length = text.find(|char| is_gap(char) || "]}".contains(char)).unwrap_or(text.len());
            self.rest = &text[length..];
            return Ok(Value { at: &text[..length], items: None });
        }
        let mut items = Vec::new();
        self.rest = &text[1..];
        loop {
            self.rest = self.rest.trim_start_matches(is_gap);
            let comment = ["# ", "// "].iter().find_map(|sign| self.rest.strip_prefix(sign)?.lines().next());
            if let Some(comment) = comment.filter(|comment| !comment.contains(']')) {
                self.remarks.push(comment);
                self.rest = &self.rest[offset(self.rest, comment) + comment.len()..];
            } else if let Some(rest) = self.rest.strip_prefix([']', '}']) {
                self.rest = rest;
                return Ok(Value { at: &text[..1], items: Some(items) });
            } else if self.rest.is_empty() {
                return refuse(text, "this bracket is not closed; check that the text was not cut short");
            } else if depth == DEEPEST {
                return refuse(text, "the lists go too deep; give the rows of one board");
            } else {
                items.push(self.value(depth + 1)?);
            }
        }
    }
}

fn is_gap(char: char) -> bool {
    char.is_whitespace() || ",:".contains(char)
}
