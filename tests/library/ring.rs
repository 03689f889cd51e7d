//! The ring: its totals, the boards that it takes, and when it is the default.

use std::fs;
use std::path::Path;

use nqueens::{Board, Check, Counter, Error, Method, SavedRun, Shard, Square};

use crate::kernels;
use crate::published::TOTALS;

fn ring() -> Counter {
    Counter::new().method(Method::Ring)
}

fn open(size: usize) -> Board {
    Board::new(size).unwrap()
}

#[test]
fn even_boards_have_the_published_totals_on_every_kernel_and_with_any_threads() {
    for (kernel, threads) in kernels().into_iter().flat_map(|kernel| [1, 3, 40].map(|threads| (kernel, threads))) {
        for size in (0..=16).step_by(2) {
            let count = ring().kernel(kernel).threads(threads).count(&open(size)).unwrap();
            assert_eq!((count.solutions, count.slide_sum), (TOTALS[size], None), "n={size}, {kernel}, {threads}");
        }
    }
}

#[test]
fn other_boards_are_refused_with_the_method_that_takes_them() {
    let mut blocked = open(8);
    blocked.block(Square::new(1, 2)).unwrap();
    for board in [open(1), open(9), open(31), open(32), blocked] {
        assert!(matches!(ring().count(&board), Err(Error::Invalid(cause)) if cause.contains("colour")), "{board}");
    }
}

#[test]
fn shards_merge_and_are_verified_by_cells_and_by_the_second_route() {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..3 {
        let counter = ring().shard(Shard::new(index, 3).unwrap());
        counter.checkpoint(folder.path().join(format!("{index}.ckpt"))).count(&open(14)).unwrap();
    }
    let saved = SavedRun::open(&[&folder]).unwrap();
    let count = Counter::new().unique(true).merge(&saved).unwrap().unwrap();
    assert_eq!((count.solutions, count.unique), (TOTALS[14], Some(45_752)));
    assert!(count.checks.contains(&Check::Copies));
    assert_eq!(Counter::new().planned_checks_of(&saved).checks.last(), Some(&Check::Copies));

    let by_cells = Counter::new().verify(&saved, usize::MAX).unwrap();
    assert!(by_cells.differences.is_empty() && by_cells.checked_cells == 8 * saved.tasks());
    let plainly = Counter::new().method(Method::Dfs).verify(&saved, usize::MAX).unwrap();
    assert!(plainly.differences.is_empty() && plainly.checked_batches as u64 == saved.tasks());
}

/// The file is half finished, so its total is right only while every task keeps its number. Never regenerate it.
#[test]
fn a_stored_sample_resumes_to_the_right_total() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/3/ring-18.ckpt"), &file).unwrap();
    let count = Counter::new().checkpoint(file.path()).count(&open(18)).unwrap();
    assert_eq!((count.solutions, count.method), (666_090_624, Method::Ring));
    assert!(count.tasks / 4 < count.resumed_tasks && count.resumed_tasks < count.tasks);
}

#[test]
fn a_checkpoint_of_the_colour_split_resumes_as_that() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let saved = Counter::new().checkpoint(file.path()).shard(Shard::new(1, 2).unwrap());
    let first = saved.clone().method(Method::Colour).count(&open(18)).unwrap();
    let again = saved.count(&open(18)).unwrap();
    assert_eq!((again.method, again.solutions), (Method::Colour, first.solutions));
    assert_eq!(Counter::new().count(&open(18)).unwrap().method, Method::Ring);
}

#[test]
fn a_small_cap_changes_the_method_only_of_a_count_that_is_neither_saved_nor_shared_out() {
    let board = open(24);
    let tight = || Counter::new().threads(1).memory(16 << 20);
    let checks = |counter: Counter| counter.planned_checks(&board).unwrap().checks;
    assert!(checks(tight()).contains(&Check::Slide));
    assert!(checks(tight().memory(64 << 20)).contains(&Check::Copies));
    assert!(checks(tight().memory(64 << 20).threads(4)).contains(&Check::Slide));

    let folder = tempfile::tempdir().unwrap();
    let saved = tight().checkpoint(folder.path().join("run"));
    for refused in [saved, tight().shard(Shard::new(0, 100).unwrap()), tight().method(Method::Ring)] {
        assert!(matches!(refused.count(&board), Err(Error::Invalid(cause)) if cause.contains("32MiB")));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
