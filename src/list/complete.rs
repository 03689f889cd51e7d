//! Finding any one solution of a board with closed squares, or showing that it has none.
//!
//! A search from the top row down repeats all its work above a dead end that lies far below. This one is free of any
//! order. Each row and each column is a line that needs one queen, and the line with the fewest choices is filled next.
//! A line that has often been left with no square goes sooner, which draws the search to the hard part of the board.
//! An early bad choice can still cost a long time, so the search starts afresh now and then, each time with more
//! patience.

use super::Solution;
use crate::random::Random;
use crate::{Board, MAX_SIZE, bits};

/// The rows, then the columns.
const LINES: usize = 2 * MAX_SIZE;

/// Dead ends before the first fresh start. Fewer leave a bad choice sooner, and repeat more work if there is no
/// solution.
const FIRST_PATIENCE: u64 = 256;

/// Each attempt has this many times the patience of the last.
const PATIENCE_GROWTH: u64 = 4;

/// `SAFE[place][MAX_SIZE + distance]` is the squares that a queen at `place` in its line leaves to the parallel line at
/// that distance. It leaves its own line only its own square.
static SAFE: [[u32; 2 * MAX_SIZE]; MAX_SIZE] = {
    let mut table = [[0; 2 * MAX_SIZE]; MAX_SIZE];
    let mut entry = 0;
    while entry < 2 * MAX_SIZE * MAX_SIZE {
        let place = entry % MAX_SIZE;
        let line = entry / MAX_SIZE;
        let queen = 1u64 << place;
        let distance = line.abs_diff(MAX_SIZE);
        table[place][line] =
            if distance == 0 { queen } else { !(queen | queen << distance | queen >> distance) } as u32;
        entry += 1;
    }
    table
};

/// A board with some queens on it, held both by rows and by columns.
#[derive(Clone, Copy)]
struct Lines {
    open: [u32; LINES],
    /// The lines with no queen yet.
    unfilled: u64,
}

impl Lines {
    fn new(board: &Board) -> Self {
        let mut open = [0; LINES];
        for (row, &columns) in board.rows().iter().enumerate() {
            open[row] = columns;
            bits::members(columns).for_each(|column| open[MAX_SIZE + column] |= 1 << row);
        }
        let all = u64::from(board.all_columns());
        Self { open, unfilled: all | all << MAX_SIZE }
    }

    fn with_queen(mut self, row: usize, column: usize) -> Self {
        for (lines, (line, place)) in self.open.chunks_exact_mut(MAX_SIZE).zip([(row, column), (column, row)]) {
            let safe = &SAFE[place][MAX_SIZE - line..][..MAX_SIZE];
            lines.iter_mut().zip(safe).for_each(|(open, safe)| *open &= safe);
        }
        self.unfilled &= !(1 << row | 1 << (MAX_SIZE + column));
        self
    }
}

pub(super) enum Verdict {
    Solved(Solution),
    Impossible,
    /// The search ran out of patience, or was stopped.
    Unknown,
}

struct Search<F> {
    size: usize,
    /// For each line, 1 over one more than the number of dead ends that it has caused.
    ease: [f32; LINES],
    patience: u64,
    random: Random,
    should_stop: F,
}

/// A solution of `board`, and the same one every time. The search gives up after `most_dead_ends`.
pub(super) fn complete(board: &Board, most_dead_ends: u64, should_stop: impl Fn() -> bool) -> Verdict {
    let lines = Lines::new(board);
    let mut patience = FIRST_PATIENCE;
    let mut left = most_dead_ends;
    let mut search = Search { size: board.size(), ease: [1.0; LINES], patience, random: Random(0), should_stop };
    loop {
        search.patience = patience.min(left);
        patience = patience.saturating_mul(PATIENCE_GROWTH);
        left -= search.patience;
        match search.fill(&lines) {
            Verdict::Unknown if left > 0 && !(search.should_stop)() => {}
            verdict => return verdict,
        }
    }
}

impl<F: Fn() -> bool> Search<F> {
    /// Tries every way to go on from `lines`.
    fn fill(&mut self, lines: &Lines) -> Verdict {
        let Some(line) = self.most_urgent(lines) else {
            return Verdict::Solved(Solution::of(
                lines.open[..self.size].iter().map(|open| open.trailing_zeros() as usize),
            ));
        };
        let open = lines.open[line];
        if open == 0 {
            return self.dead_end(line);
        }
        let start = if open.is_power_of_two() { 0 } else { self.random.word() as usize % MAX_SIZE };
        for place in bits::members(open.rotate_right(start as u32)).map(|place| (place + start) % MAX_SIZE) {
            let (row, column) = if line < MAX_SIZE { (line, place) } else { (place, line - MAX_SIZE) };
            match self.fill(&lines.with_queen(row, column)) {
                Verdict::Impossible => {}
                verdict => return verdict,
            }
        }
        Verdict::Impossible
    }

    /// An unfilled line with no square, else one with a single square, else the one with the least choice for its
    /// record.
    fn most_urgent(&self, lines: &Lines) -> Option<usize> {
        let mut unfilled = lines.unfilled;
        let mut least = u32::MAX;
        while unfilled != 0 {
            let line = unfilled.trailing_zeros();
            unfilled &= unfilled - 1;
            let choices = lines.open[line as usize].count_ones();
            if choices == 0 {
                return Some(line as usize);
            }
            // Floats that are not negative sort as their bits do, and the lowest bits can carry the line.
            let score = (choices - 1) as f32 * self.ease[line as usize];
            least = least.min(score.to_bits() & !(LINES as u32 - 1) | line);
        }
        (lines.unfilled != 0).then_some(least as usize % LINES)
    }

    fn dead_end(&mut self, line: usize) -> Verdict {
        self.ease[line] /= 1.0 + self.ease[line];
        self.patience = self.patience.saturating_sub(1);
        if self.patience == 0 || (self.should_stop)() { Verdict::Unknown } else { Verdict::Impossible }
    }
}
