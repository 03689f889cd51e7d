//! Dividing a board into small subtrees, in lexicographic order.
//!
//! [Gathering](Routes::gather) is quick, but sees only a few rows ahead, so it can spend hours above a dead end that
//! lies far down. So it gets only small boards. A larger one is divided by the queen of its first row that has a
//! choice, and a part is dropped as soon as [`narrowed`] or [`complete`] shows that it has no solution. The second may
//! take only a small share of the time that gathering the part would.

use super::Solution;
use super::complete::{Verdict, complete};
use super::narrow::narrowed;
use super::route::Routes;
use crate::cancel::Stopped;
use crate::{Board, bits};

/// The most work in a subtree, as [`partial_boards`] reckons it, which is about a millisecond. More spreads the cost of
/// dividing and of handing a subtree to a worker; less finds dead ends sooner and keeps more workers busy.
const MOST_WORK: f32 = 3e6;

/// The work that a part must have for each dead end that is spent on showing it to be empty. Less drops more parts, but
/// that is done by one thread, and with no vectors.
const WORK_PER_DEAD_END: f32 = 2e5;

/// The columns' worth of squares that a queen's diagonals take from each later row. Two, less those off the board.
const DIAGONAL_TOLL: f32 = 1.7;

#[derive(Clone, Debug)]
pub(super) struct Subtrees {
    /// What is left of the board, with the part that comes first at the end.
    parts: Vec<Board>,
    /// The solution found last. A part that holds it needs no search.
    witness: Option<Solution>,
}

impl Subtrees {
    pub(super) fn new(board: &Board) -> Self {
        Self { parts: vec![board.clone()], witness: None }
    }

    pub(super) fn next(&mut self, should_stop: impl Fn() -> bool) -> Result<Option<Routes>, Stopped> {
        while let Some(part) = self.parts.pop() {
            if should_stop() {
                return Err(Stopped);
            }
            let Some(part) = narrowed(part) else { continue };
            let work = partial_boards(&part);
            if !self.witness.is_some_and(|witness| witness.fits(&part)) {
                match complete(&part, (work / WORK_PER_DEAD_END) as u64, &should_stop) {
                    Verdict::Solved(solution) => self.witness = Some(solution),
                    Verdict::Impossible => continue,
                    Verdict::Unknown => {}
                }
            }
            if let Some(routes) = Routes::new(&part).filter(|_| work <= MOST_WORK) {
                return Ok(Some(routes));
            }
            let row = part.rows().iter().take_while(|open| open.is_power_of_two()).count();
            let first = self.parts.len();
            self.parts.extend(bits::members(part.rows()[row]).map(|column| {
                let mut child = part.clone();
                child.put_queen(row, column);
                child
            }));
            self.parts[first..].reverse();
        }
        Ok(None)
    }
}

/// A rough number of the partial boards that a search of `board` from the top row meets.
fn partial_boards(board: &Board) -> f32 {
    let choices = || board.rows().iter().map(|open| open.count_ones() as f32).filter(|&open| open > 1.0);
    let mut columns = choices().count() as f32;
    let diagonals_spare = (1.0 - DIAGONAL_TOLL / columns).max(0.0);
    let mut unattacked = 1.0;
    let mut on_row = 1.0;
    let mut in_all = 0.0;
    for open in choices() {
        on_row *= open * unattacked;
        in_all += on_row;
        unattacked *= diagonals_spare * (columns - 1.0) / columns;
        columns -= 1.0;
    }
    in_all
}
