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
fn the_join_and_the_colour_split_give_the_published_totals_on_every_kernel() {
    for (kernel, method) in kernels().into_iter().flat_map(|kernel| [(kernel, Method::Join), (kernel, Method::Colour)])
    {
        let counter = Counter::new().kernel(kernel).method(method);
        assert_eq!((0..=17).map(|size| count(&counter, size)).collect::<Vec<_>>(), TOTALS, "{method} {kernel}");
    }
}

#[test]
fn the_total_does_not_depend_on_the_threads() {
    for threads in [1, 2, 3, 7, 64] {
        for method in [Method::Dfs, Method::Join, Method::Colour] {
            assert_eq!(count(&Counter::new().method(method).threads(threads), 14), TOTALS[14]);
        }
    }
}

#[test]
fn shards_add_up_even_when_some_are_empty() {
    for (size, shards) in [(0, 3), (6, 50), (12, 7), (13, 2)] {
        for method in [Method::Dfs, Method::Join, Method::Colour] {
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
    let board = Board::new(8).unwrap();
    let counter = Counter::new;
    let lacking = [Kernel::Neon, Kernel::Avx2].into_iter().find(|kernel| !kernels().contains(kernel)).unwrap();
    for refused in [
        counter().threads(4097),
        counter().split_rows(0),
        counter().split_rows(7),
        counter().method(Method::Join).split_rows(2),
        counter().method(Method::Join).symmetry(Symmetry::Full),
        counter().method(Method::Colour).split_rows(2),
        counter().kernel(lacking),
        counter().memory(1000),
        counter().unique(true).shard(Shard::new(0, 2).unwrap()),
    ] {
        assert!(matches!(refused.count(&board), Err(Error::Invalid(_))), "{refused:?}");
    }
    assert!(matches!(nqueens::total_n_queens(33), Err(Error::Invalid(_))));
}

#[test]
fn a_subtotal_of_the_colour_split_does_not_depend_on_kernel_threads_or_memory() {
    for (size, shards) in [(19, 100), (21, 1500), (22, 2000)] {
        let counter = || Counter::new().method(Method::Colour).shard(Shard::new(1, shards).unwrap());
        let expected = count(&counter(), size);
        let counters = kernels().into_iter().map(|kernel| counter().kernel(kernel).threads(3));
        for counter in counters.chain([counter().threads(1).memory(16 << 20)]) {
            assert!(count(&counter, size) == expected && expected > 0, "n={size}, {counter:?}");
        }
    }
}
