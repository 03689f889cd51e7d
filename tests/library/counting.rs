//! Whole boards against the published totals.

use nqueens::{Board, Counter, Error, Kernel, Method, Shard, Symmetry};

use crate::kernels;
use crate::published::{TOTALS, UNIQUE};

fn count(counter: &Counter, size: usize) -> u128 {
    counter.count(&Board::new(size).unwrap()).unwrap().solutions
}

/// Covers the boards of 0 to 3 rows, the middle column of odd boards, and splits deeper than the board.
#[test]
fn every_kernel_symmetry_and_split_gives_the_published_totals() {
    for kernel in kernels() {
        for symmetry in [Symmetry::None, Symmetry::Mirror, Symmetry::Full] {
            for rows in 1..=6 {
                let counter = Counter::new().kernel(kernel).symmetry(symmetry).split_rows(rows).threads(2);
                assert_eq!(
                    (0..=13).map(|size| count(&counter, size)).collect::<Vec<_>>(),
                    TOTALS[..=13],
                    "{kernel} {symmetry} {rows}"
                );
            }
        }
    }
}

#[test]
fn the_join_gives_the_published_totals_on_every_kernel() {
    for kernel in kernels() {
        let counter = Counter::new().kernel(kernel).method(Method::Join);
        assert_eq!((0..=17).map(|size| count(&counter, size)).collect::<Vec<_>>(), TOTALS, "{kernel}");
    }
}

#[test]
fn the_total_does_not_depend_on_the_threads() {
    for threads in [1, 2, 3, 7, 64] {
        for method in [Method::Dfs, Method::Join] {
            assert_eq!(count(&Counter::new().method(method).threads(threads), 14), TOTALS[14]);
        }
    }
}

#[test]
fn shards_add_up_even_when_some_are_empty() {
    for (size, shards) in [(0, 3), (6, 50), (12, 7), (13, 2)] {
        for method in [Method::Dfs, Method::Join] {
            let subtotal =
                |index| count(&Counter::new().method(method).shard(Shard::new(index, shards).unwrap()), size);
            assert_eq!((0..shards).map(subtotal).sum::<u128>(), TOTALS[size]);
        }
    }
}

#[test]
fn a_task_is_one_subtree_of_the_first_rows() {
    let tasks =
        |rows| Counter::new().symmetry(Symmetry::None).split_rows(rows).count(&Board::new(8).unwrap()).unwrap().tasks;
    assert_eq!([1, 2, 3].map(tasks), [8, 42, 140]);
}

/// Covers n=1, where the formula fails, and n=12, which others have given as 1788.
#[test]
fn unique_counts_match_the_published_ones() {
    let unique = |size| Counter::new().unique(true).count(&Board::new(size).unwrap()).unwrap().unique.unwrap();
    assert_eq!((1..=16).map(unique).collect::<Vec<_>>(), UNIQUE);
    assert_eq!(unique(0), 1);
}

#[test]
fn settings_that_cannot_apply_are_refused() {
    let (board, counter) = (Board::new(8).unwrap(), Counter::new);
    let lacking = [Kernel::Neon, Kernel::Avx2].into_iter().find(|kernel| !kernels().contains(kernel)).unwrap();
    for refused in [
        counter().threads(4097),
        counter().split_rows(0),
        counter().split_rows(7),
        counter().method(Method::Join).split_rows(2),
        counter().method(Method::Join).symmetry(Symmetry::Full),
        counter().kernel(lacking),
        counter().memory(1000),
        counter().unique(true).shard(Shard::new(0, 2).unwrap()),
    ] {
        assert!(matches!(refused.count(&board), Err(Error::Invalid(_))), "{refused:?}");
    }
    assert!(matches!(nqueens::total_n_queens(33), Err(Error::Invalid(_))));
}
