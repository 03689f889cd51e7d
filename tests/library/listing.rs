//! Listings against the textbook solver and the published tables.

mod blocked;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use nqueens::{Board, Counter, Shard};

use crate::published::{FIRST_SOLUTIONS, TOTALS, UNIQUE};
use crate::textbook;

pub fn in_parallel(counter: &Counter, board: &Board) -> Vec<Vec<u8>> {
    let mut listed = Vec::new();
    let read = |solutions: &[nqueens::Solution]| {
        listed.extend(solutions.iter().map(|solution| solution.columns().to_vec()));
        ControlFlow::Continue(())
    };
    counter.list(board, read).unwrap();
    listed
}

/// Whether `columns` has a queen in each column, and no two on a diagonal.
fn is_solution(size: usize, columns: &[usize]) -> bool {
    let mut taken = vec![[false; 3]; 2 * size];
    let stands_alone = |(row, &column): (usize, &usize)| {
        let lines = [column, row + column, size + row - column];
        column < size && (0..3).all(|kind| !std::mem::replace(&mut taken[lines[kind]][kind], true))
    };
    columns.len() == size && columns.iter().enumerate().all(stands_alone)
}

#[test]
fn a_solution_is_constructed_for_every_size_that_has_one() {
    assert!(!is_solution(4, &[0, 2, 3, 1]) && !is_solution(4, &[1, 3, 2, 0]) && !is_solution(3, &[0, 2, 0]));
    for size in (0..=2000).chain(999_996..=1_000_001) {
        let is_sound = nqueens::find(size).map(|columns| is_solution(size, &columns.collect::<Vec<_>>()));
        assert_eq!(is_sound, (size != 2 && size != 3).then_some(true), "n={size}");
    }
}

#[test]
fn a_listing_warns_that_it_has_no_shards_and_no_checkpoint() {
    let warnings = |counter: Counter| {
        let heard = Arc::new(Mutex::new(String::new()));
        let ear = Arc::clone(&heard);
        let counter = counter.on_warning(move |warning| ear.lock().unwrap().push_str(warning));
        assert_eq!(in_parallel(&counter, &Board::new(8).unwrap()).len(), 92);
        heard.lock().unwrap().clone()
    };
    assert_eq!(warnings(Counter::new().shard(Shard::new(0, 1).unwrap())), "");
    assert!(warnings(Counter::new().shard(Shard::new(0, 2).unwrap())).contains("no shards"));
    assert!(warnings(Counter::new().checkpoint("unused.ckpt")).contains("checkpoint is not used"));
}

/// Covers n=5, where a careless mirror shortcut lists two boards twice.
#[test]
fn listings_equal_the_textbook_solvers() {
    for size in 0..=10 {
        let board = Board::new(size).unwrap();
        let expected = textbook::solve(size, &|_, _| true);
        assert_eq!(board.solutions().map(|solution| solution.columns().to_vec()).collect::<Vec<_>>(), expected);
        assert_eq!(in_parallel(&Counter::new(), &board), expected);
        let least: Vec<Vec<u8>> =
            expected.into_iter().filter(|solution| *solution == textbook::least_image(solution)).collect();
        assert_eq!(in_parallel(&Counter::new().unique(true), &board), least);
    }
}

#[test]
fn any_number_of_threads_lists_the_same() {
    let board = Board::new(13).unwrap();
    let listed = in_parallel(&Counter::new().threads(1), &board);
    assert!(listed.len() as u128 == TOTALS[13] && listed.is_sorted_by(|one, next| one < next));
    for threads in [2, 5, 100] {
        assert!(in_parallel(&Counter::new().threads(threads), &board) == listed);
    }
    assert_eq!(in_parallel(&Counter::new().unique(true), &Board::new(12).unwrap()).len() as u128, UNIQUE[11]);
}

#[test]
fn first_solutions_match_the_published_ones() {
    for (size, published) in (4..).zip(FIRST_SOLUTIONS) {
        assert_eq!(Board::new(size).unwrap().solutions().next().unwrap().columns(), published);
    }
}

#[test]
fn a_reader_can_stop_an_endless_listing() {
    let board = Board::new(25).unwrap();
    let mut first = None;
    let read = |solutions: &[nqueens::Solution]| {
        assert!(first.replace(solutions[0]).is_none());
        ControlFlow::Break(())
    };
    Counter::new().threads(3).list(&board, read).unwrap();
    assert_eq!(first, board.solutions().next());
}

#[test]
fn the_classic_calls_give_leetcodes_answers() {
    assert_eq!(
        nqueens::solve_n_queens(4).unwrap(),
        [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]
    );
    assert_eq!(nqueens::solve_n_queens(1).unwrap(), [["Q"]]);
    assert_eq!(nqueens::total_n_queens(9).unwrap(), 352);
}
