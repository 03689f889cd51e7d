//! Progress, cancelling, memory caps and estimates.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nqueens::{Board, Cancel, Counter, Error, Method, Shard};

use crate::published::TOTALS;

#[test]
fn progress_rises_to_the_total() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let counter =
        Counter::new().on_progress(move |progress| record.lock().unwrap().push((progress.done, progress.total)));
    let tasks = counter.count(&Board::new(16).unwrap()).unwrap().tasks;
    let seen = seen.lock().unwrap();
    assert!(seen.is_sorted() && seen.last() == Some(&(tasks, tasks)), "{seen:?}");
}

/// One task of these boards lasts from minutes to years, so this ends only if a task can be left part-way.
#[test]
fn a_run_is_cancelled_inside_a_task() {
    for (method, size) in [(Method::Dfs, 32), (Method::Join, 31), (Method::Join, 32)] {
        let cancel = Cancel::new();
        let counter = Counter::new().method(method).threads(2).memory(64 << 20).cancel_with(cancel.clone());
        let counter = counter.on_progress(move |progress| {
            if progress.elapsed > Duration::from_millis(300) {
                cancel.cancel();
            }
        });
        assert!(matches!(counter.count(&Board::new(size).unwrap()), Err(Error::Cancelled)));
    }
}

#[test]
fn a_listing_is_cancelled() {
    let cancel = Cancel::new();
    let outcome = Counter::new().cancel_with(cancel.clone()).list(&Board::new(22).unwrap(), |_| {
        cancel.cancel();
        ControlFlow::Continue(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn the_least_cap_that_a_refusal_names_is_enough() {
    let board = Board::new(16).unwrap();
    let counter = Counter::new().method(Method::Join).threads(4);
    let refusal = counter.clone().memory((16 << 20) - 1).count(&board).unwrap_err().to_string();
    assert!(refusal.contains("16MiB"), "{refusal}");
    let count = counter.memory(16 << 20).count(&board).unwrap();
    assert_eq!((count.solutions, count.threads), (TOTALS[16], 1));
}

#[test]
fn an_estimate_that_runs_every_task_is_exact() {
    for (size, method) in [(0, Method::Dfs), (3, Method::Join), (12, Method::Dfs), (12, Method::Join)] {
        let estimate = Counter::new().method(method).estimate(&Board::new(size).unwrap(), Duration::MAX).unwrap();
        assert_eq!([estimate.solutions_low, estimate.solutions, estimate.solutions_high], [TOTALS[size]; 3]);
    }
}

#[test]
fn a_cancelled_estimate_is_an_error_unless_what_it_has_is_asked_for() {
    let board = Board::new(24).unwrap();
    let cancelled_after_a_task = || {
        let cancel = Cancel::new();
        Counter::new().method(Method::Dfs).cancel_with(cancel.clone()).on_progress(move |progress| {
            if progress.done > 0 {
                cancel.cancel();
            }
        })
    };
    assert!(matches!(cancelled_after_a_task().estimate(&board, Duration::MAX), Err(Error::Cancelled)));
    let estimate = cancelled_after_a_task().estimate_until_cancelled(&board, Duration::MAX).unwrap();
    assert!(estimate.interrupted && estimate.sampled_tasks > 0, "{estimate:?}");
    assert!(estimate.core_seconds_low < estimate.core_seconds && estimate.core_seconds < estimate.core_seconds_high);
}

#[test]
fn a_short_estimate_scales_its_sample_up() {
    let estimate = Counter::new().seed(1).estimate(&Board::new(21).unwrap(), Duration::from_millis(100)).unwrap();
    assert!(8 <= estimate.sampled_tasks && estimate.sampled_tasks < estimate.tasks);
    assert!(estimate.solutions_low < estimate.solutions && estimate.solutions < estimate.solutions_high);
    // Q(21) is 314,666,222,712.
    assert!((100_000_000_000..1_000_000_000_000).contains(&estimate.solutions), "{estimate:?}");
    assert!(estimate.core_seconds >= estimate.wall_seconds && estimate.wall_seconds > 0.0);
}

#[test]
fn each_thread_brings_a_whole_copy_of_the_work() {
    for size in [0, 3, 11] {
        let board = Board::new(size).unwrap();
        let counter = Counter::new().threads(3).timeline(true);
        let copies = counter.count_copies(&board).unwrap();
        assert_eq!(Vec::from_iter(copies.iter().map(|copy| copy.solutions)), [TOTALS[size]; 3]);
        assert!(copies.iter().all(|copy| copy.matches_published && copy.timeline.len() as u64 == copy.tasks));

        let counter = counter.shard(Shard::new(1, 4).unwrap());
        let subtotals = counter.count_copies(&board).unwrap().into_iter().map(|copy| copy.solutions);
        assert!(subtotals.eq([counter.count(&board).unwrap().solutions; 3]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pinning_takes_a_cpu_for_each_thread_or_refuses() {
    let board = Board::new(10).unwrap();
    let counter = Counter::new().pin(nqueens::Pinning::Spread).threads(1);
    assert_eq!(Counter::new().pinned_cpus().unwrap(), None);
    assert_eq!(counter.pinned_cpus().unwrap().unwrap().len(), 1);
    assert_eq!(counter.count(&board).unwrap().solutions, TOTALS[10]);

    let folder = tempfile::tempdir().unwrap();
    let refusal = counter.threads(4096).checkpoint(folder.path().join("run")).count(&board).unwrap_err();
    assert!(refusal.to_string().contains("cannot pin 4096 threads"), "{refusal}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_threads_that_start_are_those_reported_and_those_that_share_the_memory() {
    let threads = nqueens::MAX_THREADS.min(128 * nqueens::Machine::detect().unwrap().logical_cpus);
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&warnings);
    let counter = Counter::new().method(Method::Join).threads(nqueens::MAX_THREADS);
    let counter = counter.on_warning(move |message| record.lock().unwrap().push(message.to_owned()));
    // A worker of the join needs 8 MiB, and so does the process.
    let counter = counter.memory((threads as u64 + 1) * (8 << 20));
    let board = Board::new(8).unwrap();
    assert_eq!(counter.thread_count().unwrap(), threads);
    assert_eq!(counter.count(&board).unwrap().threads, threads);
    assert_eq!(counter.estimate(&board, Duration::MAX).unwrap().threads, threads);
    assert!(warnings.lock().unwrap().iter().all(|warning| warning.contains("128 for each CPU")));
}
