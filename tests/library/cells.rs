//! Single cells of large boards: the solutions whose queens on black squares have given rows and columns.

use nqueens::{Board, Counter, Method, Square};

use crate::{kernels, textbook};

/// Whether a square is open in the cell of `solution`.
fn in_cell(solution: &[u8], row: usize, column: usize) -> bool {
    let row_of_column = solution.iter().position(|&other| usize::from(other) == column).unwrap();
    let colour = (row + column) % 2;
    colour == (row + usize::from(solution[row])) % 2 && colour == (row_of_column + column) % 2
}

fn board(size: usize, is_open: impl Fn(usize, usize) -> bool) -> Board {
    let mut board = Board::new(size).unwrap();
    let closed = (0..size * size).filter(|at| !is_open(at / size, at % size));
    closed.for_each(|at| board.block(Square::new(at / size, at % size)).unwrap());
    board
}

/// The placements of one colour in a cell, by backtracking over its rows alone.
fn placements(rows: &[usize], is_open: &dyn Fn(usize, usize) -> bool, queens: &mut Vec<(usize, usize)>) -> u128 {
    let Some((&row, rest)) = rows.split_first() else { return 1 };
    let mut ways = 0;
    for column in (0..32).filter(|&column| is_open(row, column)) {
        if queens.iter().all(|&(above, other)| other != column && other.abs_diff(column) != above.abs_diff(row)) {
            queens.push((row, column));
            ways += placements(rest, is_open, queens);
            queens.pop();
        }
    }
    ways
}

/// A solution that depends on `size` alone, and has queens of both colours.
fn solution(size: usize) -> Vec<u8> {
    let thinned = board(size, |row, column| (row * row * 7 + column * 11 + row * column * 3) % 13 >= 4);
    thinned.find().unwrap().columns().to_vec()
}

/// The textbook solver visits the product of the two colours, which is millions here, so it takes each alone.
#[test]
fn whole_cells_equal_the_product_of_their_colours() {
    for size in 24..=32 {
        let solution = solution(size);
        let is_open = |row: usize, column: usize| column < size && in_cell(&solution, row, column);
        let open: Vec<Vec<bool>> = (0..size).map(|row| (0..32).map(|column| is_open(row, column)).collect()).collect();
        let colour = |colour: usize| {
            let mut rows: Vec<usize> =
                (0..size).filter(|&row| (row + usize::from(solution[row])) % 2 == colour).collect();
            rows.sort_by_key(|row| (2 * row).abs_diff(size));
            placements(&rows, &|row, column| open[row][column], &mut Vec::new())
        };
        let board = board(size, is_open);
        let expected = colour(0) * colour(1);
        for kernel in kernels() {
            let count = Counter::new().kernel(kernel).method(Method::Colour).count(&board).unwrap();
            assert_eq!((count.solutions, count.tasks), (expected, 1), "n={size}, {kernel}");
        }
    }
}

#[test]
fn thinned_cells_equal_the_textbook() {
    for size in 24..=32 {
        let solution = solution(size);
        let is_open = |row: usize, column: usize| {
            usize::from(solution[row]) == column
                || in_cell(&solution, row, column) && (row * 5 + column * column + column / 2) % 7 < 3
        };
        let open: Vec<Vec<bool>> =
            (0..size).map(|row| (0..size).map(|column| is_open(row, column)).collect()).collect();
        let board = board(size, is_open);
        let expected = textbook::solve(size, &|row, column| open[row][column]).len();
        for kernel in kernels() {
            let count = Counter::new().kernel(kernel).method(Method::Colour).count(&board).unwrap();
            assert_eq!(count.solutions, expected as u128, "n={size}, {kernel}");
        }
    }
}
