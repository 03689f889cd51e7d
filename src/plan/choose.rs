//! Picking a method and a split depth when the caller leaves them open.
//!
//! The method follows from the board alone, by arithmetic that is the same on every machine, so the shards of a run
//! agree on it.

use super::Plan;
use crate::board::Frontier;
use crate::methods::{colour, dfs, join};
use crate::random::Random;
use crate::{Board, MAX_SPLIT_ROWS, Method, Symmetry, bits};

/// Random descents that estimate the size of a search tree.
const DESCENTS: usize = 256;

/// Rough costs in nanoseconds, of which only the ratios matter: a partial board of the depth-first search, a half
/// board of the join, a task of the join, and each set of rows of that task's quadrants.
const PER_PARTIAL_BOARD: f64 = 0.4;
const PER_HALF: f64 = 4.0;
const PER_TASK: f64 = 6000.0;
const PER_ROW_SET: f64 = 20.0;

/// In the same unit: a cell of the colour split, a task of it, and each set of columns in that task's tables.
const PER_CELL: f64 = 6.0;
const PER_COLOUR_TASK: f64 = 20_000.0;
const PER_COLUMN_SET: f64 = 15.0;

/// Up to this size a colour has so few placements that a cell costs less.
const LARGEST_SMALL: usize = 20;
const PER_SMALL_CELL: f64 = 3.4;

/// From this many halves in a task, the join falls behind the colour split by about the fourth root of their number.
const LONG_LIST: f64 = 10_000.0;

/// From this size the ring is the fastest method for the boards that it takes. At n=16 it saves a few
/// milliseconds on one thread, and none on many.
const SMALLEST_RING: usize = 18;

/// Tasks per thread that keep the threads busy to the end, within a few percent.
const TASKS_PER_THREAD: u64 = 32;

/// A subtree with fewer rows than this takes microseconds, so splitting it further gains nothing.
const LEAST_SUBTREE_ROWS: usize = 10;

pub(crate) fn fastest_method(board: &Board) -> Method {
    fastest(board).0
}

/// The fastest method, and its plan if that had to be made to tell.
pub(crate) fn fastest(board: &Board) -> (Method, Option<Plan>) {
    let size = board.size();
    if size >= SMALLEST_RING && Method::Ring.takes(board) {
        return (Method::Ring, None);
    }
    let half = board.size() / 2;
    let share = match Symmetry::Full.on(board) {
        Symmetry::Full => 1.0 / 7.0,
        Symmetry::Mirror => 1.0 / 2.0,
        Symmetry::None => 1.0,
    };
    let downward = level_sizes(board, board.rows().iter());
    let upward = level_sizes(board, board.rows().iter().rev().take(half));
    let search = share * downward.iter().sum::<f64>() * PER_PARTIAL_BOARD;
    let tasks = join::Plan::new(board).column_sets() as f64;
    let per_task = (PER_TASK + f64::from(1u32 << (size - half)) * PER_ROW_SET) * tasks;
    let halves = share * (downward[size - half] + upward[half]) * PER_HALF;
    let (method, cost) = if per_task + halves < search {
        (Method::Join, per_task + halves * (halves / PER_HALF / tasks / LONG_LIST).max(1.0).sqrt().sqrt())
    } else {
        (Method::Dfs, search)
    };
    let per_task = PER_COLOUR_TASK + f64::from(1u32 << half) * PER_COLUMN_SET;
    let per_cell = if size <= LARGEST_SMALL { PER_SMALL_CELL } else { PER_CELL };
    // The first test spares a quick board the making of a plan.
    let is_beaten = |plan: &colour::Plan| plan.len() as f64 * per_task + plan.cells() * per_cell < cost;
    let plan = (cost > 2.0 * per_task).then(|| colour::Plan::new(board)).filter(is_beaten);
    plan.map_or((method, None), |plan| (Method::Colour, Some(Plan::Colour(Box::new(plan)))))
}

/// About how many ways there are to fill the first 0, 1, 2... of `rows` (Knuth's estimate).
fn level_sizes<'a>(board: &Board, rows: impl Iterator<Item = &'a u32> + Clone) -> Vec<f64> {
    let mut sizes = vec![0.0; board.size() + 1];
    let mut random = Random(0);
    sizes[0] = 1.0;
    for _ in 0..DESCENTS {
        let mut frontier = Frontier::start(board);
        let mut ways = 1.0 / DESCENTS as f64;
        for (size, &open) in sizes[1..].iter_mut().zip(rows.clone()) {
            let free = frontier.free(open);
            let choices = free.count_ones() as usize;
            let Some(column) = bits::members(free).nth(random.below(choices.max(1))) else { break };
            ways *= choices as f64;
            *size += ways;
            frontier = frontier.after(1 << column);
        }
    }
    sizes
}

/// Two rows, or as many more as it takes to keep `threads` busy.
pub(crate) fn rows_for_threads(board: &Board, symmetry: Symmetry, threads: usize) -> usize {
    let deepest = board.size().saturating_sub(LEAST_SUBTREE_ROWS).clamp(2, MAX_SPLIT_ROWS);
    let is_enough = |&rows: &usize| dfs::Plan::new(board, rows, symmetry).len() >= TASKS_PER_THREAD * threads as u64;
    (2..deepest).find(|rows| threads == 1 || is_enough(rows)).unwrap_or(deepest)
}

/// The depth for a run that is saved or shared out, and so cannot depend on the threads. It grows with the board, so
/// that a kill loses a small part of the run and shards are even.
pub(crate) fn rows_for_long_run(board: &Board) -> usize {
    (board.size() / 3).saturating_sub(2).clamp(2, MAX_SPLIT_ROWS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    #[test]
    fn large_open_boards_take_the_ring_where_they_can() {
        for size in 0..=32 {
            let expected = match size {
                ..16 => Method::Dfs,
                18 | 20 | 22 | 24 | 26 | 28 | 30 => Method::Ring,
                _ => Method::Colour,
            };
            assert_eq!(fastest_method(&Board::new(size).unwrap()), expected, "n={size}");
        }
    }

    #[test]
    fn the_method_follows_what_is_left_of_a_board() {
        let mut board = Board::new(24).unwrap();
        board.place(Square::new(0, 1)).unwrap();
        assert_eq!(fastest_method(&board), Method::Colour);
        let mut smaller = Board::new(21).unwrap();
        [(0, 1), (7, 12)].into_iter().for_each(|(row, column)| smaller.place(Square::new(row, column)).unwrap());
        assert_eq!(fastest_method(&smaller), Method::Join);
        (2..24).step_by(2).for_each(|row| board.place(Square::new(row, (2 * row + 1) % 25)).unwrap());
        assert_eq!(fastest_method(&board), Method::Dfs);
    }

    #[test]
    fn one_placed_queen_leaves_the_colour_split_fastest_from_eighteen() {
        for (size, row, column) in (18..=20).flat_map(|size| [(size, 0, 0), (size, 5, 3), (size, 9, 8), (size, 2, 9)]) {
            let mut board = Board::new(size).unwrap();
            board.place(Square::new(row, column)).unwrap();
            assert_eq!(fastest_method(&board), Method::Colour, "n={size}, {row}:{column}");
        }
    }

    #[test]
    fn the_split_deepens_only_for_many_threads() {
        let rows = |size, threads| rows_for_threads(&Board::new(size).unwrap(), Symmetry::Full, threads);
        assert_eq!([rows(8, 4096), rows(17, 2), rows(20, 16), rows(20, 256)], [2, 2, 3, 4]);
    }
}
