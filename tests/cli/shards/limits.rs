//! The memory that reading a run takes, and the time that verifying it will.
#![cfg(target_os = "linux")]

use super::{read, sealed, shards, shell, write};
use crate::run_in;

/// Limits the memory that the rest of a script may allocate to 100 MiB.
const IN_100_MIB: &str = "ulimit -d 102400";

#[test]
fn the_status_of_a_million_shards_takes_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    // It has more tasks than shards, so every other shard is unfinished.
    run_in(&folder, "18 --method dfs --split-rows 6 --symmetry none --shard 0/1000000 --checkpoint run").result();
    for (options, end) in [("", "of-1000000.ckpt\n"), ("--all", "of-1000000.ckpt\n"), ("--format json", "[]}\n")] {
        let outcome = shell(&folder, &format!("{IN_100_MIB}; nqueens status run {options} | tail -c 100"));
        assert!(outcome.out.ends_with(end) && outcome.err.is_empty(), "{outcome:?}");
    }
    let starved = shell(&folder, "ulimit -d 30000; nqueens status run");
    assert!(!starved.err.contains("--memory"), "{starved:?}");
    starved.fails(1, "out of memory");
}

#[test]
fn many_logs_of_different_seeds_take_little_memory() {
    let folder = shards("12 --method dfs --split-rows 4 --symmetry none", 2);
    // Each holds a single recount, but of a draw near the end of its sample.
    let verify = "nqueens -q verify 0 1 --sample all --shard 4000/4001 --seed $seed --log $seed.log";
    shell(&folder, &format!("for seed in $(seq 200); do {verify}; done")).result();
    let merge = "ulimit -d 40000; nqueens merge 0 1 --report out --verified *.log";
    assert_eq!(shell(&folder, merge).result(), "14200\n");
    assert_eq!(read(&folder, "out").matches("\"checked_batches\": 1,").count(), 200);
}

#[test]
fn a_long_recount_says_first_how_long_it_will_take() {
    let folder = shards("8", 1);
    assert!(!run_in(&folder, "verify 0").err.contains("core-hours"));

    // Ten hours for each of its 17 tasks.
    let text = read(&folder, "0");
    let work = "work id=1 started=2026-01-01T00:00:00Z saved=2026-01-01T00:00:00Z tasks=17 core_us=612000000000 \
                version=0.1.0 commit=unknown kernel=scalar cpu=slow";
    let lines = text.lines().filter(|line| !line.starts_with("work"));
    write(&folder, "0", &format!("{}\n{}\n", Vec::from_iter(lines).join("\n"), sealed(&text, work)));
    let said = run_in(&folder, "verify 0 --sample 5 -t 2").err;
    let forecast = "warning: the recount of 5 tasks will take about 50 core-hours, or 25 hours on 2 threads";
    assert!(said.starts_with(forecast), "{said}");
}
