//! The counts of symmetric solutions, and the checks that rest on them.

use std::collections::HashSet;

use nqueens::{Agreement, Board, Cancel, Check, Count, Counter, Error, Shard, Square, Turn};

use super::{HALF_TURN, QUARTER_TURN};
use crate::textbook;

/// Where a symmetry takes a square, given the last row.
type Image = fn(usize, (usize, usize)) -> (usize, usize);

const MIRROR: Image = |last, (row, column)| (row, last - column);
const FLIP: Image = |last, (row, column)| (last - row, column);
const DIAGONAL: Image = |_, (row, column)| (column, row);
const OTHER_DIAGONAL: Image = |last, (row, column)| (last - column, last - row);
const HALF: Image = |last, (row, column)| (last - row, last - column);
const QUARTER: Image = |last, (row, column)| (column, last - row);

fn names(count: &Count) -> String {
    count.checks.iter().map(Check::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn unique_gives_the_published_turn_counts() {
    let turns = |size| {
        let count = Counter::new().unique(true).count(&Board::new(size).unwrap()).unwrap();
        (count.half_turn.unwrap(), count.quarter_turn.unwrap())
    };
    assert!((1..=16).map(turns).eq(HALF_TURN.into_iter().zip(QUARTER_TURN)));
    assert_eq!(turns(0), (1, 1));
}

#[test]
fn each_turn_is_counted_alone() {
    let count = |size, turn| Counter::new().count_symmetric(&Board::new(size).unwrap(), turn).unwrap();
    assert!((1..=16).map(|size| count(size, Turn::Half)).eq(HALF_TURN));
    let quarter_turns = Vec::from_iter((0..=32).map(|size| count(size, Turn::Quarter)));
    assert_eq!((quarter_turns[0], &quarter_turns[1..=16], quarter_turns[32]), (1, &QUARTER_TURN[..], 406_784));
}

#[test]
fn symmetric_solutions_of_a_lopsided_board_are_those_of_the_textbook() {
    for size in [4, 5, 8, 9, 12] {
        let all = textbook::solve(size, &|_, _| true);
        for (turn, image) in [(Turn::Half, HALF), (Turn::Quarter, QUARTER)] {
            let is_symmetric = |columns: &&Vec<u8>| {
                let mut images = (0..size).map(|row| image(size - 1, (row, columns[row].into())));
                images.all(|(row, column)| usize::from(columns[row]) == column)
            };
            let symmetric = Vec::from_iter(all.iter().filter(is_symmetric));
            for (row, column) in (0..size * size).map(|square| (square / size, square % size)) {
                let mut placed = Board::new(size).unwrap();
                let mut blocked = Board::new(size).unwrap();
                placed.place(Square::new(row, column)).unwrap();
                blocked.block(Square::new(row, column)).unwrap();
                let with_queen = symmetric.iter().filter(|columns| usize::from(columns[row]) == column).count();
                let counts =
                    [placed, blocked].map(|board| Counter::new().count_symmetric(&board, turn).unwrap() as usize);
                assert_eq!(counts, [with_queen, symmetric.len() - with_queen], "n={size}, {turn:?}, {row}:{column}");
            }
        }
    }
}

#[test]
fn a_long_search_for_symmetric_solutions_is_cancelled() {
    let cancel = Cancel::new();
    let counter = Counter::new().threads(2).cancel_with(cancel.clone());
    let handle = cancel.clone();
    let counter = counter.on_progress(move |_| {
        assert!(handle.is_under_way());
        handle.cancel();
    });
    assert!(matches!(counter.count_symmetric(&Board::new(32).unwrap(), Turn::Half), Err(Error::Cancelled)));
    assert!(!cancel.is_under_way());
}

#[test]
fn a_count_says_whether_it_was_compared() {
    let open = Board::new(8).unwrap();
    let mut blocked = Board::new(8).unwrap();
    blocked.block(Square::new(0, 1)).unwrap();
    let agreement = |counter: Counter, board| counter.count(board).unwrap().agreement;
    assert_eq!(agreement(Counter::new(), &open), Agreement::MatchesPublished);
    assert_eq!(agreement(Counter::new(), &blocked), Agreement::NothingToCompare);
    assert_eq!(agreement(Counter::new().shard(Shard::new(0, 2).unwrap()), &open), Agreement::NothingToCompare);
}

/// A rule that was wrong for some kind of board would fail a right total here.
#[test]
fn every_kind_of_symmetric_board_gets_its_checks_and_passes_them() {
    let kinds: [(&[Image], &str); 10] = [
        (&[], ""),
        (&[MIRROR], "even"),
        (&[FLIP], "even"),
        (&[DIAGONAL], "even"),
        (&[OTHER_DIAGONAL], "even"),
        (&[HALF], "half-turn-mod-2"),
        (&[QUARTER], "half-turn-mod-4"),
        (&[MIRROR, FLIP], "even half-turn-mod-4"),
        (&[DIAGONAL, OTHER_DIAGONAL], "even half-turn-mod-4"),
        (&[MIRROR, DIAGONAL], "even multiple-of-4 half-turn-mod-8"),
    ];
    let mut seed = 1;
    let mut below = |bound: usize| {
        seed = seed * 48_271 % 0x7FFF_FFFF_u64;
        seed as usize % bound
    };
    for (images, expected) in kinds {
        let mut as_expected = 0;
        let mut with_remainder = 0;
        for round in 0..120 {
            let size = 2 + round % 9;
            let mut blocked: HashSet<_> = (0..=below(3)).map(|_| (below(size), below(size))).collect();
            for image in images.iter().cycle().take(4 * images.len()) {
                blocked.extend(blocked.clone().into_iter().map(|square| image(size - 1, square)));
            }
            let mut board = Board::new(size).unwrap();
            blocked.iter().for_each(|&(row, column)| board.block(Square::new(row, column)).unwrap());
            let count = Counter::new().threads(1).count(&board).unwrap();
            let solutions = textbook::solve(size, &|row, column| !blocked.contains(&(row, column)));
            assert_eq!(count.solutions, solutions.len() as u128, "n={size} {blocked:?}");
            as_expected += usize::from(names(&count) == expected);
            let has_remainder = |check: &Check| match *check {
                Check::HalfTurn { modulus, .. } => !count.solutions.is_multiple_of(modulus.into()),
                _ => false,
            };
            with_remainder += usize::from(count.checks.iter().any(has_remainder));
        }
        // The others have more symmetry by chance, or are too small for a check.
        assert!(as_expected >= 50, "{expected}: {as_expected}");
        assert!(with_remainder > 0 || !expected.contains("half-turn"), "{expected}");
    }
}
