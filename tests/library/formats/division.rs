//! Runs that are divided, killed, skipped and merged at random.

use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{Board, Counter, Error, FileFault, Method, SavedRun, Shard, Square};

use super::{Dice, METHODS, header_in, resume};
use crate::textbook;

/// A board with no symmetry and no published total, quick to count, and with several tasks to a batch.
fn run_of(method: Method) -> (Counter, Board, u128) {
    let (size, closed) = if method == Method::Dfs { (12, 1) } else { (16, 6) };
    let is_open = |row: usize, column: usize| (row * 7 + column * column * 3 + row * column * 5 + 1) % 11 >= closed;
    let mut board = Board::new(size).unwrap();
    for (row, column) in (0..size * size).map(|at| (at / size, at % size)).filter(|&(row, at)| !is_open(row, at)) {
        board.block(Square::new(row, column)).unwrap();
    }
    let counter = Counter::new().method(method).threads(2);
    let total = textbook::solve(size, &is_open).len() as u128;
    (if method == Method::Dfs { counter.split_rows(5) } else { counter }, board, total)
}

/// Counts a shard into a new file, of any format.
fn count(counter: &Counter, board: &Board, shard: Shard, path: &Path, header: &str, format: u32) -> u64 {
    fs::write(path, header_in(format, &header.replace("shard=999999/1000000", &format!("shard={shard}")))).unwrap();
    let count = counter.clone().shard(shard).checkpoint(path).count(board).unwrap();
    count.tasks - count.resumed_tasks
}

#[test]
fn any_history_of_a_run_ends_in_its_total_or_in_a_named_gap() {
    for method in METHODS {
        let (counter, board, total) = run_of(method);
        let header = resume(&counter.clone().shard(Shard::new(999_999, 1_000_000).unwrap()), &board, b"").1;
        let header = String::from_utf8(header).unwrap();
        let mut dice = Dice(7);
        let mut gaps = 0;
        for _ in 0..10 {
            let folder = tempfile::tempdir().unwrap();
            let mut paths = Vec::<PathBuf>::new();
            for number in 0..2 + dice.below(5) {
                let shards = [1, 2, 2, 3, 4, 6][dice.below(6)];
                let path = folder.path().join(number.to_string());
                let shard = Shard::new(dice.below(shards) as u32, shards as u32).unwrap();
                let skipped = Vec::from_iter(paths.iter().filter(|_| dice.below(2) == 0));
                count(&counter.clone().skip(skipped), &board, shard, &path, &header, 1 + dice.below(3) as u32);
                // A kill tears the file anywhere.
                let bytes = fs::read(&path).unwrap();
                fs::write(&path, &bytes[..(200 + dice.below(bytes.len() * 3 / 2)).min(bytes.len())]).unwrap();
                paths.insert(dice.below(paths.len() + 1), path);
            }
            let saved = SavedRun::open(&paths).unwrap();
            let merged = counter.merge(&saved).unwrap().map(|count| count.solutions);
            assert_eq!(merged, saved.unfinished_shards().is_empty().then_some(total), "{method}");
            gaps += u32::from(merged.is_none());

            // The gap that is named is all that is left, and none of it is counted twice.
            let skipping = counter.clone().skip(&paths);
            let mut counted = 0;
            let mut all = paths.clone();
            for index in saved.unfinished_shards() {
                let shard = Shard::new(index, saved.shards()).unwrap();
                let path = folder.path().join(format!("r{index}"));
                counted += count(&skipping, &board, shard, &path, &header, 3);
                all.push(path);
            }
            assert_eq!(counted, saved.tasks() - saved.tasks_done(), "{method}");
            let finished = SavedRun::open(&all).unwrap();
            assert_eq!(counter.merge(&finished).unwrap().map(|count| count.solutions), Some(total), "{method}");
            assert_eq!(skipping.count(&board).unwrap().solutions, total, "{method}");
        }
        assert!(total > 100 && gaps > 2, "{method}: {total} solutions, {gaps} gaps");
    }
}

#[test]
fn subtotals_do_not_depend_on_the_shards() {
    let (counter, board, total) = run_of(Method::Dfs);
    let folder = tempfile::tempdir().unwrap();
    let subtotals = [1, 3, 4].map(|shards| {
        let paths = Vec::from_iter((0..shards).map(|index| folder.path().join(format!("{index}-{shards}"))));
        for (index, path) in (0..).zip(&paths) {
            counter.clone().shard(Shard::new(index, shards).unwrap()).checkpoint(path).count(&board).unwrap();
        }
        SavedRun::open(&paths).unwrap().subtotals()
    });
    assert!(subtotals[0] == subtotals[1] && subtotals[0] == subtotals[2]);
    assert!(subtotals[0].len() > 2048 && subtotals[0][0].positions.end > 1);
    assert_eq!(subtotals[0].iter().map(|subtotal| subtotal.solutions).sum::<u128>(), total);
}

/// Each of the two holds a part of the same batches, and neither part can be taken from the other.
#[test]
fn a_checkpoint_that_is_tangled_with_a_skipped_file_gives_no_total() {
    let (counter, board, total) = run_of(Method::Dfs);
    let folder = tempfile::tempdir().unwrap();
    let [half, third, own] = ["half", "third", "own"].map(|name| folder.path().join(name));
    for (path, shards) in [(&half, 2), (&third, 3)] {
        counter.clone().shard(Shard::new(0, shards).unwrap()).checkpoint(path).count(&board).unwrap();
    }
    assert_eq!(counter.clone().skip([&third]).checkpoint(&own).count(&board).unwrap().solutions, total);
    let outcome = counter.clone().skip([&half]).checkpoint(&own).count(&board);
    assert!(matches!(outcome, Err(Error::Checkpoint { fault: FileFault::Unfinished, .. })), "{outcome:?}");
    assert!(SavedRun::open(&[&half, &own]).unwrap().tasks_tangled() > 0);
    assert_eq!(counter.skip([&half, &own]).count(&board).unwrap().solutions, total);
}
