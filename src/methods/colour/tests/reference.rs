//! The sets of tasks against `examples/reference.rs`. On small boards, `tests/reference.rs` compares the sums too.

use super::*;
use crate::Shard;
use crate::methods::references::Reference;
use crate::methods::tally::lines::Set;

/// Shards of a million, so that each has few tasks. The smaller boards have tasks in the first few thousand only.
const SHARDS: [u32; 4] = [0, 101, 1501, 2501];

/// As the reference prints it.
fn describe(plan: &Plan, index: u64) -> String {
    let Task { a, b, c, d, .. } = plan.task(index);
    let list = |sets: &[Set]| Vec::from_iter(sets.iter().map(Set::to_string)).join(",");
    format!("task {index} b={b} a={} c={} d={}", list(&a), list(&c), list(d))
}

#[test]
fn sampled_tasks_of_large_boards_have_the_sets_of_the_reference() {
    let reference = Reference::build("reference");
    for size in 19..=32 {
        let plan = open(size);
        // From n=31 one shard has 40 tasks or more.
        for &index in &SHARDS[..if size < 31 { SHARDS.len() } else { 1 }] {
            let shard = Shard::new(index, 1_000_000).unwrap();
            let tasks = (0..shard.len(plan.len())).map(|step| describe(&plan, shard.task(plan.len(), step)));
            assert!(reference.sets(size, shard).lines().eq(tasks), "n={size}, shard {shard}");
        }
    }
}
