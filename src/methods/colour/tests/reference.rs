//! The sets of tasks against `examples/reference.rs`, which was written from the docs and shares no code with the
//! crate. On small boards, `tests/reference.rs` compares the sums too.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::Shard;
use crate::methods::tally::lines::Set;

/// Shards of a million, so that each has few tasks. The smaller boards have tasks in the first few thousand only.
const SHARDS: [u32; 4] = [0, 101, 1501, 2501];

fn build(program: &Path) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/reference.rs");
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    assert!(Command::new(rustc).arg("-O").arg(source).arg("-o").arg(program).status().unwrap().success());
}

/// As the reference prints it.
fn describe(plan: &Plan, index: u64) -> String {
    let Task { a, b, c, d, .. } = plan.task(index);
    let list = |sets: &[Set]| Vec::from_iter(sets.iter().map(Set::to_string)).join(",");
    format!("task {index} b={b} a={} c={} d={}", list(&a), list(&c), list(d))
}

#[test]
fn sampled_tasks_of_large_boards_have_the_sets_of_the_reference() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("reference");
    build(&program);
    for size in 19..=32 {
        let plan = open(size);
        // From n=31 one shard has 40 tasks or more.
        for &index in &SHARDS[..if size < 31 { SHARDS.len() } else { 1 }] {
            let shard = Shard::new(index, 1_000_000).unwrap();
            let arguments = [size.to_string(), shard.to_string(), "--sets".to_owned()];
            let printed = String::from_utf8(Command::new(&program).args(arguments).output().unwrap().stdout).unwrap();
            let tasks = (0..shard.len(plan.len())).map(|step| describe(&plan, shard.task(plan.len(), step)));
            assert!(!printed.is_empty() && printed.lines().eq(tasks), "n={size}, shard {shard}");
        }
    }
}
