//! The counts of symmetric solutions, and the checks that rest on them.

use std::collections::HashSet;

use nqueens::{Agreement, Board, Check, Count, Counter, Shard, Square};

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
fn a_count_says_whether_it_was_compared() {
    let (open, mut blocked) = (Board::new(8).unwrap(), Board::new(8).unwrap());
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
        let (mut as_expected, mut with_remainder) = (0, 0);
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
