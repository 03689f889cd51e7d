//! Large boards with many squares blocked. A search that finds a dead end only on reaching it would never finish these.

use nqueens::{Board, Counter, Method, Square};

use super::{in_parallel, is_solution};
use crate::constraints::Random;

/// The open squares of a board, kept apart from the crate's idea of them.
struct Grid(Vec<Vec<bool>>);

impl Grid {
    fn new(size: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Self {
        Self((0..size).map(|row| (0..size).map(|column| is_open(row, column)).collect()).collect())
    }

    fn board(&self) -> Board {
        let size = self.0.len();
        let mut board = Board::new(self.0.len()).unwrap();
        let squares = (0..size * size).map(|index| Square::new(index / size, index % size));
        squares.filter(|square| !self.0[square.row][square.column]).for_each(|square| board.block(square).unwrap());
        board
    }

    fn is_solved_by(&self, columns: &[u8]) -> bool {
        let columns: Vec<usize> = columns.iter().map(|&column| column.into()).collect();
        is_solution(self.0.len(), &columns) && self.0.iter().zip(columns).all(|(row, column)| row[column])
    }

    /// A listing is right if its boards are sound, in rising order, and as many as another search counts.
    fn check(&self, threads: usize) -> usize {
        let board = self.board();
        let listed = in_parallel(&Counter::new().threads(threads), &board);
        assert!(listed.iter().all(|columns| self.is_solved_by(columns)) && listed.is_sorted_by(|one, next| one < next));
        assert_eq!(
            listed.len() as u128,
            Counter::new().method(Method::Dfs).count(&board).unwrap().solutions,
            "{board}"
        );
        assert_eq!(board.solutions().next().map(|first| first.columns().to_vec()).as_ref(), listed.first());
        assert_eq!(board.find().map(|found| self.is_solved_by(found.columns())), listed.first().map(|_| true));
        listed.len()
    }
}

/// With 24% of the squares open, a board of 28 is on the edge between having solutions and having none.
#[test]
fn boards_on_the_edge_of_having_a_solution_are_listed_in_full() {
    let mut random = Random(4);
    let solvable =
        (0..40).filter(|round| Grid::new(28, |_, _| random.below(100) < 24).check(1 + round % 3) > 0).count();
    assert!((8..=32).contains(&solvable), "{solvable}");
}

#[test]
fn boards_of_many_subtrees_are_listed_in_full() {
    let mut random = Random(5);
    for (size, percent_open) in [(15, 75), (17, 60), (20, 43), (24, 36)] {
        let grid = Grid::new(size, |_, _| random.below(100) < percent_open);
        assert!(grid.check(3) > 100, "n={size}");
    }
}

#[test]
fn a_dead_end_far_down_is_seen_at_once() {
    type IsOpen = fn(usize, usize) -> bool;
    let cases: [(&str, IsOpen); 8] = [
        ("the last row is closed", |row, _| row < 31),
        ("a column is closed", |_, column| column != 17),
        ("two rows share one column", |row, column| row < 30 || column == 0),
        ("two columns share one row", |row, column| row == 31 || column < 30),
        ("three rows share a corner", |row, column| row < 29 || column < 3),
        ("three columns share a corner", |row, column| row >= 29 || column >= 3),
        ("17 rows share 16 columns", |row, column| row < 15 || column < 16),
        ("32 rows share 31 diagonals", |row, column| (row < 16) == (column < 16)),
    ];
    for (name, is_open) in cases {
        let board = Grid::new(32, is_open).board();
        assert_eq!((board.find(), board.solutions().next()), (None, None), "{name}");
        assert!(in_parallel(&Counter::new(), &board).is_empty(), "{name}");
    }
}

/// The first boards in order would take the only columns that the last rows have.
#[test]
fn columns_that_are_needed_far_down_are_left_free() {
    for grid in
        [Grid::new(26, |row, column| row < 22 || column < 4), Grid::new(26, |row, column| row < 25 || column < 2)]
    {
        let first: Vec<_> = grid.board().solutions().take(50).collect();
        assert!(first.len() == 50 && first.is_sorted() && first.iter().all(|found| grid.is_solved_by(found.columns())));
    }
}

#[test]
fn a_few_queens_on_a_large_board_are_completed() {
    let mut random = Random(6);
    for size in (20..=32).flat_map(|size| [size; 4]) {
        let one = random.square(size);
        let other = random.square(size);
        let mut board = Board::new(size).unwrap();
        [one, other].into_iter().for_each(|queen| board.place(queen).unwrap());
        let grid =
            Grid::new(size, |row, column| [one, other].iter().all(|queen| queen.row != row || queen.column == column));
        assert_eq!(board.find().map(|found| grid.is_solved_by(found.columns())), (!one.attacks(other)).then_some(true));
    }
}
