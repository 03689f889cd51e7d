//! Compares `colour` with `examples/reference.rs`, and `ring` with `examples/ring.rs`. Those were written from the docs,
//! and share no code with the crate.
//!
//! They are compared task by task, because a total cannot show that a solution was given to the wrong task.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use nqueens::{Board, Count, Counter, Method, Shard};

/// With more shards than a board has tasks, each shard is one task.
const MOST_SHARDS: u32 = 1_000_000;

static COLOUR: LazyLock<PathBuf> = LazyLock::new(|| build("reference"));
static RING: LazyLock<PathBuf> = LazyLock::new(|| build("ring"));

/// Builds an example as a reader would: by `rustc` alone.
fn build(example: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/{example}.rs"));
    // Some test runners start a process for each test, and those must not build into one place.
    let name = format!("{example}-{}{}", std::process::id(), std::env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let built =
        Command::new(rustc).args(["-O", "-D", "warnings"]).arg(source).arg("-o").arg(&program).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    program
}

fn run_reference(method: Method, arguments: &str) -> Output {
    let program = if method == Method::Ring { &*RING } else { &*COLOUR };
    Command::new(program).args(arguments.split_whitespace()).output().unwrap()
}

fn reference(method: Method, arguments: &str) -> String {
    let output = run_reference(method, arguments);
    assert!(output.status.success(), "{method} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Counts a shard with both programs, which must agree.
fn compare(method: Method, n: usize, index: u32, shards: u32) -> Count {
    let shard = Shard::new(index, shards).unwrap();
    let count = Counter::new().method(method).shard(shard).count(&Board::new(n).unwrap()).unwrap();
    let expected = match method {
        Method::Ring => format!("{}\n", count.solutions),
        _ => format!("{} {:016x}\n", count.solutions, count.slide_sum.unwrap_or(0)),
    };
    assert_eq!(
        reference(method, &format!("{n} {index}/{shards}")),
        expected,
        "{method}, n={n}, shard {index}/{shards}"
    );
    count
}

/// Compares the tasks at every `stride`-th position, up to and including the first position that has none.
fn compare_tasks(method: Method, n: usize, stride: usize) {
    let positions = (0..MOST_SHARDS).step_by(stride);
    let compared = positions.take_while(|&position| compare(method, n, position, MOST_SHARDS).tasks == 1).count();
    assert!(compared > 0, "n={n} has no tasks");
}

/// From n=12, some sets b have several tasks.
#[test]
fn every_task_of_small_even_boards_agrees() {
    for n in (0..=14).step_by(2) {
        compare_tasks(Method::Colour, n, 1);
    }
}

/// From n=13, some sets b have several tasks.
#[test]
fn every_task_of_small_odd_boards_agrees() {
    for n in (1..=15).step_by(2) {
        compare_tasks(Method::Colour, n, 1);
    }
}

#[test]
fn sampled_tasks_of_larger_boards_agree() {
    compare_tasks(Method::Colour, 16, 23);
    compare_tasks(Method::Colour, 17, 97);
    compare_tasks(Method::Colour, 18, 307);
}

/// From n=16, some sets b have several tasks.
#[test]
fn every_task_of_the_ring_on_small_boards_agrees() {
    for n in [0, 4, 6, 8, 10, 12, 14, 16] {
        compare_tasks(Method::Ring, n, 1);
    }
    assert_eq!(compare(Method::Ring, 2, 0, 1).tasks, 0);
}

#[test]
fn shards_of_several_tasks_agree() {
    for (method, n) in [(Method::Colour, 11), (Method::Colour, 12), (Method::Ring, 12)] {
        for index in 0..3 {
            assert!(compare(method, n, index, 3).tasks > 1);
        }
    }
}

#[test]
fn the_examples_in_the_docs_hold() {
    assert_eq!(reference(Method::Colour, "8 0/1"), "92 0000000000000000\n");
    assert!(reference(Method::Colour, "8 0/2").ends_with(" 3548720f0f45a6d8\n"));
    assert!(reference(Method::Colour, "8 3/8").starts_with("20 "));
    assert_eq!(reference(Method::Colour, "8 3/8 --sets"), "task 6 b=10 a=5,6,9,10 c=5,6,9,10 d=5,6,9,10\n");
    assert_eq!(reference(Method::Ring, "6 0/1 --sets"), "task 0 b=3 p=3 q=3,5,6 d=3,5,6\n");
}

#[test]
fn bad_arguments_get_the_usage() {
    let of_both = ["", "8", "33 0/1", "-1 0/1", "8 2/2", "8 0/0", "8 0", "8 0/1 --set", "8 0/1 --sets 1"];
    let of_ring = [&of_both[..], &["9 0/1", "32 0/1"]].concat();
    for (method, all) in [(Method::Colour, &of_both[..]), (Method::Ring, &of_ring)] {
        for arguments in all {
            let output = run_reference(method, arguments);
            assert_eq!(output.status.code(), Some(2), "{method} {arguments}");
            assert!(output.stdout.is_empty() && output.stderr.starts_with(b"usage: "), "{method} {arguments}");
        }
    }
}
