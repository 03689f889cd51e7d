//! Seeded random boards with placed queens and blocked squares, against the textbook solver.

mod dress;
mod marks;
mod text;

use nqueens::{Board, Counter, Method, Square, Symmetry};

use crate::{kernels, textbook};

/// Knuth's MMIX generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    pub fn square(&mut self, size: usize) -> Square {
        Square::new(self.below(size), self.below(size))
    }
}

/// Checks each method on every kernel, the listing and `find`. Returns the number of solutions.
fn check(size: usize, placed: &[Square], blocked: &[Square]) -> usize {
    let allowed = |row: usize, column: usize| {
        let clashes = |queen: &Square| {
            let down = queen.row.abs_diff(row);
            let across = queen.column.abs_diff(column);
            (down == 0) != (across == 0) || down == across && down > 0
        };
        !blocked.contains(&Square::new(row, column)) && !placed.iter().any(clashes)
    };
    let table: Vec<Vec<bool>> = (0..size).map(|row| (0..size).map(|column| allowed(row, column)).collect()).collect();
    let expected = textbook::solve(size, &|row, column| table[row][column]);
    let mut board = Board::new(size).unwrap();
    placed.iter().for_each(|&square| board.place(square).unwrap());
    blocked.iter().for_each(|&square| board.block(square).unwrap());
    for kernel in kernels() {
        let counter = || Counter::new().kernel(kernel).threads(2);
        for counter in [
            counter().method(Method::Colour),
            counter().method(Method::Join),
            counter().split_rows(3),
            counter().symmetry(Symmetry::Mirror),
        ] {
            assert_eq!(counter.count(&board).unwrap().solutions, expected.len() as u128, "{counter:?}, {board:?}");
        }
        assert_eq!(crate::listing::in_parallel(&counter(), &board), expected, "{kernel}, {board:?}");
    }
    assert_eq!(board.solutions().map(|solution| solution.columns().to_vec()).collect::<Vec<_>>(), expected);
    assert!(board.find().map_or(expected.is_empty(), |found| expected.contains(&found.columns().to_vec())), "{board}");
    assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
    expected.len()
}

#[test]
fn random_boards_agree_with_the_textbook() {
    let mut random = Random(1);
    let mut solvable = 0;
    for round in 0..240 {
        let size = 1 + round % 12;
        let placed: Vec<Square> = (0..random.below(3)).map(|_| random.square(size)).collect();
        let blocked: Vec<Square> = (0..random.below(2 * size)).map(|_| random.square(size)).collect();
        solvable += usize::from(check(size, &placed, &blocked) > 0);
    }
    assert!(solvable > 80, "{solvable}");
}

/// Each of the ten subgroups of the square's symmetries leads the methods to different shortcuts.
#[test]
fn boards_with_any_kind_of_symmetry_agree_with_the_textbook() {
    type Map = fn(usize, Square) -> Square;
    let mirror: Map = |last, square| Square::new(square.row, last - square.column);
    let flip: Map = |last, square| Square::new(last - square.row, square.column);
    let half_turn: Map = |last, square| Square::new(last - square.row, last - square.column);
    let quarter_turn: Map = |last, square| Square::new(square.column, last - square.row);
    let transpose: Map = |_, square| Square::new(square.column, square.row);
    let other_diagonal: Map = |last, square| Square::new(last - square.column, last - square.row);
    let groups: [&[Map]; 10] = [
        &[],
        &[mirror],
        &[flip],
        &[half_turn],
        &[transpose],
        &[other_diagonal],
        &[quarter_turn, half_turn],
        &[mirror, flip],
        &[transpose, other_diagonal],
        &[mirror, flip, transpose],
    ];
    let mut random = Random(2);
    for (group, size) in groups.into_iter().flat_map(|group| (2..=11).chain(7..=11).map(move |size| (group, size))) {
        let mut blocked: Vec<Square> = (0..2).map(|_| random.square(size)).collect();
        for map in group {
            blocked.extend(blocked.clone().into_iter().map(|square| map(size - 1, square)));
        }
        let centre = [Square::new(size / 2, size / 2)];
        check(size, &[], &blocked);
        check(size, &centre[..size % 2], &blocked);
    }
}

/// The classic staircase solutions, for any size from 4.
fn staircase(size: usize) -> Vec<usize> {
    let (mut odd, mut even): (Vec<usize>, Vec<usize>) = (0..size).partition(|column| column % 2 == 1);
    match size % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    [odd, even].concat()
}

#[test]
fn nearly_full_wide_boards_agree_with_the_textbook() {
    let mut random = Random(3);
    for size in (20..=32).flat_map(|size| [size; 3]) {
        let mut placed: Vec<Square> =
            staircase(size).into_iter().enumerate().map(|(row, column)| Square::new(row, column)).collect();
        for _ in 0..11 {
            placed.swap_remove(random.below(placed.len()));
        }
        assert!(check(size, &placed, &[]) > 0, "n={size}");
    }
}

#[test]
fn squares_are_read_as_people_write_them() {
    for text in
        ["b4", "B4", " b4 ", "4:1", " 4 : 1", "04:01", "Qb4", "qB4", "Q b4", "(4,1)", "[4, 1]", "( 4 1 )", "Q(4,1)"]
    {
        assert_eq!(Square::parse(text, 8).unwrap(), Square::new(4, 1), "{text}");
    }
    for text in [
        "",
        "b",
        "4",
        "b0",
        "b9",
        "i1",
        "8:0",
        "0:8",
        "-1:0",
        "1:2:3",
        "é4",
        "bé",
        "a99999999999999999999",
        "4,1",
        "(4)",
        "(4,1,2)",
        "(8,0)",
        "Kb4",
        "Q",
    ] {
        assert!(Square::parse(text, 8).is_err_and(|error| error.to_string().contains(text)), "{text}");
    }
    assert_eq!(Square::parse("Q4", 20).unwrap(), Square::new(16, 16));
    assert!(Board::new(8).unwrap().place(Square::new(8, 0)).is_err());
}
