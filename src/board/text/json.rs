//! A board as nested lists: `[".Q", ".."]`, the same inside a list of boards, or a list for each row.
//!
//! A JSON library would not say where in the text a cell stood, and would refuse the single quotes that Python prints.

use std::iter::Peekable;

use super::line::Line;
use super::{Cell, Place, Row};
use crate::Result;

/// A list of boards, of rows, of cells.
const DEEPEST: usize = 3;

enum Value {
    Text(Row),
    List(Place, Vec<Value>),
}

/// The first bracket that opens a list of strings or of lists, unlike that of a title such as `[Board 1]`.
pub(super) fn start(lines: &[Line]) -> Option<Place> {
    first_list(lines.iter().flat_map(Line::chars))
}

fn first_list(text: impl Iterator<Item = Cell> + Clone) -> Option<Place> {
    let text = text.filter(|cell| !cell.text.is_whitespace());
    let opens = |(first, next): &(Cell, Cell)| first.text == '[' && "\"'[]".contains(next.text);
    text.clone().zip(text.skip(1)).find(opens).map(|(first, _)| first.place)
}

pub(super) fn read(lines: &[Line], start: Place) -> Result<Vec<Row>> {
    let text = lines.iter().flat_map(Line::chars);
    let before = text.clone().take_while(|cell| cell.place < start).map(|cell| cell.text);
    let before: String = before.filter(|char| !char.is_whitespace()).collect();
    if before.contains("{\"") && !before.ends_with("\"board\":") && !before.ends_with("\"rows\":") {
        return Err(start.error("in a JSON object, the rows must be the first list, and be named \"board\""));
    }
    let mut text = text.skip_while(|cell| cell.place <= start).peekable();
    let mut items = list(&mut text, start, 1)?;
    if let Some(second) = first_list(text) {
        return Err(second.second_board());
    } else if items.is_empty() {
        return Err(start.error("the list is empty, so there is no board"));
    }
    // A list within is a row if each item of it is one cell, and else a board.
    let is_cell = |item: &Value| matches!(item, Value::Text(row) if row.cells.len() <= 1);
    if matches!(&items[0], Value::List(_, first) if first.is_empty() || !first.iter().all(is_cell)) {
        if let Some(Value::List(second, _) | Value::Text(Row { start: second, .. })) = items.get(1) {
            return Err(second.second_board());
        } else if let Value::List(_, rows) = items.remove(0) {
            items = rows;
        }
    }
    items.into_iter().map(row).collect()
}

fn row(value: Value) -> Result<Row> {
    let cell = |value| match value {
        Value::Text(Row { start, cells }) if cells.len() <= 1 => {
            Ok(*cells.first().unwrap_or(&Cell { text: ' ', place: start }))
        }
        Value::Text(Row { start, .. }) | Value::List(start, _) => Err(start.error("a cell must be one mark")),
    };
    match value {
        Value::Text(mut row) => {
            row.cells.retain(|cell| !cell.text.is_whitespace());
            Ok(row)
        }
        Value::List(start, items) => Ok(Row { start, cells: items.into_iter().map(cell).collect::<Result<_>>()? }),
    }
}

/// The items of the list whose bracket, at `start`, has just been read.
fn list(text: &mut Peekable<impl Iterator<Item = Cell>>, start: Place, depth: usize) -> Result<Vec<Value>> {
    let (mut items, is_gap) = (Vec::new(), |cell: &Cell| cell.text == ',' || cell.text.is_whitespace());
    while let Some(first) = text.find(|cell| !is_gap(cell)) {
        let (place, mut cells) = (first.place, Vec::new());
        items.push(match first.text {
            ']' => return Ok(items),
            '[' if depth == DEEPEST => return Err(place.error("the lists go too deep; give the rows of one board")),
            '[' => Value::List(place, list(text, place, depth + 1)?),
            quote @ ('"' | '\'') => {
                cells.extend(std::iter::from_fn(|| {
                    text.next_if(|cell| cell.text != quote && cell.place.line == place.line)
                }));
                text.next_if(|cell| cell.text == quote && cell.place.line == place.line)
                    .ok_or_else(|| place.error("this quotation mark is not closed"))?;
                Value::Text(Row { start: place, cells })
            }
            _ => {
                let goes_on = |cell: &Cell| !is_gap(cell) && cell.text != ']' && cell.place.line == place.line;
                cells.extend([first].into_iter().chain(std::iter::from_fn(|| text.next_if(goes_on))));
                Value::Text(Row { start: place, cells })
            }
        });
    }
    Err(start.error("this bracket is not closed; the text may have been cut short"))
}
