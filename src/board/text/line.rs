//! One line of text, and what it may be: a row of a grid, the size, or the columns of a solution.

use super::{Cell, Place, Row};
use crate::MAX_SIZE;

/// An empty cell between two of these is an open square.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// A line that is not blank.
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn new(number: usize, text: &'a str) -> Option<Self> {
        text.contains(|char: char| char == '\t' || !char.is_whitespace()).then_some(Self { number, text })
    }

    pub(super) fn start(&self) -> Place {
        Place { line: self.number, column: 1 }
    }

    pub(super) fn chars(&self) -> impl Iterator<Item = Cell> + Clone + '_ {
        (1..).zip(self.text.chars()).map(|(column, text)| Cell { text, place: Place { line: self.number, column } })
    }

    /// The line as a row of a grid, or the cell that keeps it from being one. The row's marks may still be unknown.
    pub(super) fn row(&self) -> Result<Row, Cell> {
        let cells: Vec<Cell> = self.chars().collect();
        let words = cells.split(|cell| cell.text.is_whitespace()).filter(|word| !word.is_empty());
        if let Some(cells @ [_, _, ..]) = words.map(decimal).collect::<Option<Vec<Cell>>>().as_deref() {
            return Ok(Row { start: self.start(), cells: cells.to_vec() });
        }
        // A tab beside a comma is only space.
        let separators = if self.text.contains([',', ';']) { &SEPARATORS[..2] } else { &SEPARATORS };
        let mut fields = vec![(self.start(), Vec::new())];
        for cell in cells {
            if separators.contains(&cell.text) {
                fields.push((Place { column: cell.place.column + 1, ..cell.place }, Vec::new()));
            } else if let Some((_, field)) =
                fields.last_mut().filter(|_| !cell.text.is_whitespace() && cell.text != '"')
            {
                field.push(cell);
            }
        }
        // A remark may follow the row. If it stands in place of a square, the row is found to be short.
        let is_remark =
            |field: &[Cell]| field.iter().filter(|cell| cell.text.is_alphabetic() && cell.mark().is_none()).count() > 1;
        if matches!(&fields[..], [_, _, .., (_, last)] if is_remark(last)) {
            fields.pop();
        }
        // A whole row may stand in one field, indented or with a comma after it.
        let mut filled = fields.iter().map(|(_, field)| field).filter(|field| !field.is_empty());
        if let (Some(only @ [_, _, ..]), None) = (filled.next().map(Vec::as_slice), filled.next()) {
            return Ok(Row { start: only[0].place, cells: only.to_vec() });
        }
        let cells = fields.into_iter().map(|(place, field)| match field[..] {
            [] => Ok(Cell { text: ' ', place }),
            [cell] => Ok(cell),
            [_, second, ..] => {
                decimal(&field).ok_or_else(|| *field.iter().find(|cell| cell.mark().is_none()).unwrap_or(&second))
            }
        });
        Ok(Row { start: self.start(), cells: cells.collect::<Result<_, _>>()? })
    }

    /// The size that the line gives, if it is one such as `8`, `8 8`, `8x8`, `n = 8` or `Size: 8`.
    pub(super) fn stated_size(&self) -> Option<(Place, usize)> {
        let text = self.text.to_lowercase();
        let text = text.trim_matches(is_gap);
        let text = ["n", "size"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
        let words = text.split(|char| is_gap(char) || ":=x×".contains(char)).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.collect();
        let is_size = matches!(words[..], [_] | [_, _]) && words.iter().all(|&word| word == words[0]);
        let size = words.first().filter(|word| is_size && !word.starts_with('0'))?.parse().ok()?;
        (size <= MAX_SIZE).then_some((self.start(), size))
    }

    /// The whole numbers of a line that has nothing else.
    pub(super) fn numbers(&self) -> Option<Vec<usize>> {
        let words = self.text.split(|char| is_gap(char) || "[]".contains(char));
        words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
    }
}

/// The 0 or 1 that a numerical program has written as `1.0` or `0.000e+00`.
fn decimal(word: &[Cell]) -> Option<Cell> {
    let [first @ Cell { text: '0' | '1', .. }, Cell { text: '.' | 'e' | 'E', .. }, _, ..] = word else { return None };
    let number: f64 = word.iter().map(|cell| cell.text).collect::<String>().parse().ok()?;
    (number == f64::from(first.text.to_digit(10)?)).then_some(*first)
}

/// Whether `char` stands between words.
pub(super) fn is_gap(char: char) -> bool {
    char.is_whitespace() || SEPARATORS.contains(&char) || char == '"'
}
