//! Compares the colour split with `examples/reference.rs`, which was written from the docs and shares no code with it.
//!
//! The two are compared task by task, because a total cannot show that a solution was given to the wrong task.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use nqueens::{Board, Count, Counter, Method, Shard};

/// With more shards than a board has tasks, each shard is one task.
const MOST_SHARDS: u32 = 1_000_000;

/// The program, built as a reader would build it: by `rustc` alone.
static REFERENCE: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/reference.rs");
    // Some test runners start a process for each test, and those must not build into one place.
    let name = format!("reference-{}{}", std::process::id(), std::env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let built =
        Command::new(rustc).args(["-O", "-D", "warnings"]).arg(source).arg("-o").arg(&program).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    program
});

fn run_reference(arguments: &str) -> Output {
    Command::new(&*REFERENCE).args(arguments.split_whitespace()).output().unwrap()
}

fn reference(arguments: &str) -> String {
    let output = run_reference(arguments);
    assert!(output.status.success(), "reference {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Counts a shard with both programs, which must agree.
fn compare(n: usize, index: u32, shards: u32) -> Count {
    let shard = Shard::new(index, shards).unwrap();
    let count = Counter::new().method(Method::Colour).shard(shard).count(&Board::new(n).unwrap()).unwrap();
    let expected = format!("{} {:016x}\n", count.solutions, count.slide_sum.unwrap_or(0));
    assert_eq!(reference(&format!("{n} {index}/{shards}")), expected, "n={n}, shard {index}/{shards}");
    count
}

/// Compares the tasks at every `stride`-th position, up to and including the first position that has none.
fn compare_tasks(n: usize, stride: usize) {
    let positions = (0..MOST_SHARDS).step_by(stride);
    let compared = positions.take_while(|&position| compare(n, position, MOST_SHARDS).tasks == 1).count();
    assert!(compared > 0, "n={n} has no tasks");
}

/// From n=12, some sets b have several tasks.
#[test]
fn every_task_of_small_even_boards_agrees() {
    for n in (0..=14).step_by(2) {
        compare_tasks(n, 1);
    }
}

/// From n=13, some sets b have several tasks.
#[test]
fn every_task_of_small_odd_boards_agrees() {
    for n in (1..=15).step_by(2) {
        compare_tasks(n, 1);
    }
}

#[test]
fn sampled_tasks_of_larger_boards_agree() {
    compare_tasks(16, 23);
    compare_tasks(17, 97);
    compare_tasks(18, 307);
}

#[test]
fn shards_of_several_tasks_agree() {
    for n in [11, 12] {
        for index in 0..3 {
            assert!(compare(n, index, 3).tasks > 1);
        }
    }
}

#[test]
fn the_examples_in_the_docs_hold() {
    assert_eq!(reference("8 0/1"), "92 0000000000000000\n");
    assert!(reference("8 0/2").ends_with(" 3548720f0f45a6d8\n"));
    assert!(reference("8 3/8").starts_with("20 "));
    assert_eq!(reference("8 3/8 --sets"), "task 6 b=10 a=5,6,9,10 c=5,6,9,10 d=5,6,9,10\n");
}

#[test]
fn bad_arguments_get_the_usage() {
    for arguments in ["", "8", "33 0/1", "-1 0/1", "8 2/2", "8 0/0", "8 0", "8 0/1 --set", "8 0/1 --sets 1"] {
        let output = run_reference(arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(output.stdout.is_empty(), "{arguments}");
        assert!(output.stderr.starts_with(b"usage: "), "{arguments}");
    }
}
