//! Closing the squares that no solution can use, as far as that shows without a search.
//!
//! ```text
//! . . . .        x x . .     The last two rows need both of the first two columns,
//! . . . .   ->   x x . .     so the rows above cannot have them. A search from the
//! . . x x        . . x x     top would learn that only at the bottom, and again
//! . . x x        . . x x     for every way to fill the rows between.
//! ```

use crate::{Board, MAX_SIZE, bits};

/// `board` with fewer open squares and the same solutions, or `None` if it turns out to have none.
pub(super) fn narrowed(mut board: Board) -> Option<Board> {
    let size = board.size();
    let mut settled = 0;
    loop {
        close_unmatched(&mut board)?;
        let unsettled = bits::members(board.all_columns() & !settled);
        let forced = unsettled.filter(|&row| board.rows()[row].is_power_of_two()).fold(0, |rows, row| rows | 1 << row);
        if forced == 0 {
            break;
        }
        for row in bits::members(forced) {
            board.put_queen(row, bits::members(board.rows()[row]).next()?);
        }
        settled |= forced;
    }
    // Each row also needs a diagonal of its own, in both directions.
    Matching::of(size, |row| u64::from(board.rows()[row]) << row)?;
    Matching::of(size, |row| u64::from(board.rows()[row]) << (size - 1 - row))?;
    Some(board)
}

/// Closes each square that is in no pairing of the rows with the columns. Fails if there is no such pairing.
fn close_unmatched(board: &mut Board) -> Option<()> {
    let size = board.size();
    let matching = Matching::of(size, |row| board.rows()[row].into())?;
    // A row can move to another column only if that column's row moves on, and so on until one takes the column that
    // the first left. `reach[c]` is the columns that such a chain can get to from `c`.
    let mut reach = [0; MAX_SIZE];
    (0..size).for_each(|column| reach[column] = board.rows()[matching.row(column)]);
    for via in 0..size {
        let onward = reach[via];
        reach.iter_mut().for_each(|reach| *reach |= if *reach >> via & 1 == 1 { onward } else { 0 });
    }
    for own in 0..size {
        let row = matching.row(own);
        for column in bits::members(board.rows()[row]).filter(|&column| reach[column] >> own & 1 == 0) {
            board.close(row, 1 << column);
        }
    }
    Some(())
}

/// A different line, of up to 64 columns or diagonals, for each row.
struct Matching {
    rows: [u8; 64],
    taken: u64,
}

impl Matching {
    /// `lines` gives the set of lines that a row may have.
    fn of(size: usize, lines: impl Fn(usize) -> u64) -> Option<Self> {
        let mut matching = Self { rows: [0; 64], taken: 0 };
        (0..size).all(|row| matching.seat(row, &lines, &mut 0)).then_some(matching)
    }

    fn row(&self, line: usize) -> usize {
        self.rows[line].into()
    }

    /// Gives `row` a line, and moves other rows if it must.
    fn seat(&mut self, row: usize, lines: &impl Fn(usize) -> u64, tried: &mut u64) -> bool {
        loop {
            let untried = lines(row) & !*tried;
            if untried == 0 {
                return false;
            }
            let vacant = untried & !self.taken;
            let line = if vacant == 0 { untried } else { vacant }.trailing_zeros() as usize;
            *tried |= 1 << line;
            if vacant != 0 || self.seat(self.row(line), lines, tried) {
                self.rows[line] = row as u8;
                self.taken |= 1 << line;
                return true;
            }
        }
    }
}
