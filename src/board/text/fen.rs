//! The first field of FEN: rows between slashes, top row first, with a number for each run of open squares.

use super::line::{Line, is_gap};
use super::{Cell, Place, Row, assemble, grid, sound_start};
use crate::{MAX_SIZE, Result};

/// Where the FEN starts, and its rows, if that is the form of the board. A title may have slashes too, as in a date.
pub(super) fn read(lines: &[Line]) -> Option<Result<(Place, Vec<Row>)>> {
    let words: Vec<Vec<Cell>> = lines.iter().flat_map(words_with_slashes).collect();
    let last = words.last()?;
    let grid = grid::read(lines).ok().and_then(sound_start);
    let Some(sound) = words.iter().position(|word| rows(word).and_then(|rows| assemble(&rows)).is_ok()) else {
        let rows_of_marks = lines.iter().filter(|line| line.row().is_ok_and(|row| row.is_known())).count();
        return (grid.is_none() && rows_of_marks < 2).then(|| Ok((last[0].place, rows(last)?)));
    };
    let (word, start) = (&words[sound], words[sound][0].place);
    // A date has two slashes.
    let least_slashes = slashes(word).min(3);
    let is_board = |other: &&Vec<Cell>| slashes(other) >= least_slashes;
    let mut starts: Vec<Place> = words.iter().filter(is_board).map(|word| word[0].place).chain(grid).collect();
    starts.sort_unstable();
    Some(starts.get(1).map_or_else(|| Ok((start, rows(word)?)), |second| Err(second.second_board())))
}

fn words_with_slashes(line: &Line) -> Vec<Vec<Cell>> {
    let cells: Vec<Cell> = line.chars().collect();
    let is_fen = |word: &&[Cell]| slashes(word) > 0 && word[0].text != '/' && word.iter().all(|cell| cell.text != ':');
    cells.split(|cell| is_gap(cell.text)).filter(is_fen).map(<[Cell]>::to_vec).collect()
}

fn slashes(word: &[Cell]) -> usize {
    word.iter().filter(|cell| cell.text == '/').count()
}

fn rows(word: &[Cell]) -> Result<Vec<Row>> {
    let row = |text: &[Cell]| {
        let mut cells = Vec::new();
        for run in text.chunk_by(|one, next| one.text.is_ascii_digit() && next.text.is_ascii_digit()) {
            let digits: String = run.iter().map(|cell| cell.text).collect();
            match (run[0].text, digits.parse()) {
                ('/', _) => {}
                ('1'..='9', Ok(open @ ..=MAX_SIZE)) => cells.extend(vec![Cell { text: '.', ..run[0] }; open]),
                ('0'..='9', _) => return Err(run[0].place.error(format_args!("in FEN a number is 1 to {MAX_SIZE}"))),
                _ => cells.push(run[0]),
            }
        }
        Ok(Row { start: text[0].place, cells })
    };
    word.split_inclusive(|cell| cell.text == '/').map(row).collect()
}
