//! What a log of `verify` is good for while the files change: as shards finish, and after a drop.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{forge, halve, read, shards, write};
use crate::run_in;

const STORED_CHECKPOINT: &str = include_str!("../../formats/2/colour-14.ckpt");
const STORED_LOG: &str = include_str!("../../formats/2/colour-14.verify-1.log");

/// What the report of `merge ARGS` says of the recounts.
fn verification(folder: &TempDir, args: &str) -> Value {
    run_in(folder, &format!("merge {args} --report out")).result();
    serde_json::from_str::<Value>(&read(folder, "out")).unwrap()["verification"].clone()
}

#[test]
fn the_recounts_of_single_shards_count_but_only_a_sample_of_the_whole_run_has_a_worth() {
    let folder = shards("12 --method colour", 3);
    for shard in [0, 2] {
        run_in(&folder, &format!("verify {shard} --sample 4 --seed 1 --log s{shard}")).result();
    }
    let parts = verification(&folder, "0 1 2 --verified s0 s2");
    assert!(parts["checked_batches"] == 8 && parts["checked_cells"] == 64, "{parts}");
    assert!(parts["wrong_batches_caught"].is_null() && parts["wrong_share_caught"].is_null(), "{parts}");

    let whole = run_in(&folder, "verify 0 1 2 --sample 6 --seed 1 --log whole --format json").json();
    let all = verification(&folder, "0 1 2 --verified s0 whole s2");
    assert!(all["wrong_share_caught"].is_number() && all["wrong_share_caught"] == whole["wrong_share_caught"], "{all}");
}

#[test]
fn a_difference_in_the_log_of_one_shard_stops_the_merge() {
    let folder = shards("11 --method join", 2);
    forge(&folder, "1", "1");
    assert_eq!(run_in(&folder, "verify 1 --sample all --log log").status, Some(1));
    run_in(&folder, "merge 0 1 --report out --verified log").fails(1, "the logs differ from the files in 1 of");
}

#[test]
fn one_log_follows_a_run_as_it_grows() {
    let folder = shards("11 --method join", 2);
    write(&folder, "half", &read(&folder, "0"));
    halve(&folder, "half");
    let mut checked = json!(0);
    for files in ["half", "0", "0 1"] {
        let found = run_in(&folder, &format!("verify {files} --sample all --log log --format json")).json();
        assert_eq!(found["resumed_batches"], checked);
        checked = found["checked_batches"].clone();
    }
    // A later look at a part takes nothing from the sample of the whole.
    run_in(&folder, "verify 1 --log log").result();
    let all = verification(&folder, "0 1 --verified log");
    assert!(all["checked_batches"] == all["saved_batches"] && all["wrong_batches_caught"] == 1, "{all}");
}

#[test]
fn a_log_of_an_older_format_counts_once_its_run_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "0", STORED_CHECKPOINT);
    write(&folder, "log", STORED_LOG);
    run_in(&folder, "verify 0 --sample 5 --log log").result();
    run_in(&folder, "14 --checkpoint 0").result();
    let found = verification(&folder, "0 --verified log");
    assert!(found["checked_batches"] == 5 && found["wrong_share_caught"].is_null(), "{found}");
    assert_eq!(read(&folder, "log"), STORED_LOG);
}

#[test]
fn a_damaged_log_of_an_older_format_is_kept_when_it_is_upgraded() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = STORED_LOG.replacen("4544", "4545", 1);
    write(&folder, "0", STORED_CHECKPOINT);
    write(&folder, "log", &damaged);
    let outcome = run_in(&folder, "verify 0 --sample 5 --log log --format json");
    assert!(outcome.err.contains("log.damaged-1") && !outcome.err.contains("all its recounts"), "{outcome:?}");
    assert_eq!(outcome.json()["resumed_batches"], 4);
    assert_eq!(read(&folder, "log.damaged-1"), damaged);
}

#[test]
fn the_report_lists_a_batch_that_once_differed() {
    let folder = shards("11 --method join", 2);
    forge(&folder, "1", "1");
    let unlogged = run_in(&folder, "verify 0 1 --sample all --seed 5");
    assert!(unlogged.err.contains("--seed 5 --log FILE --drop"), "{unlogged:?}");
    let found = run_in(&folder, "verify 0 1 --sample all --log log --format json");
    let difference = &serde_json::from_str::<Value>(&found.out).unwrap()["differences"][0];
    let dropped = run_in(&folder, "verify 0 1 --sample all --log log --drop");
    assert!(dropped.err.contains("--verified log"), "{dropped:?}");
    run_in(&folder, "11 --shard 1/2 --checkpoint 1").result();
    run_in(&folder, "verify 0 1 --sample all --log log").result();

    let report = verification(&folder, "0 1 --verified log");
    let [listed] = &report["once_differed"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(report["differences"] == json!([]) && listed["log"] == "log" && listed["shard"] == "1/2", "{report}");
    for name in ["start", "end", "saved", "recounted"] {
        assert!(!listed[name].is_null() && listed[name] == difference[name], "{name}");
    }
}

#[test]
fn a_difference_that_no_recount_has_settled_gets_a_warning() {
    let folder = shards("11 --method join", 1);
    run_in(&folder, "11 --method join --shard 1/2 --checkpoint rented").result();
    forge(&folder, "rented", "rented");
    assert_eq!(run_in(&folder, "verify rented --sample all --log log").status, Some(1));
    let merged = run_in(&folder, "merge 0 --report out --verified log");
    assert!(merged.err.contains("tasks 0..1 of shard 1/2 once differed"), "{merged:?}");
    assert_eq!(merged.result(), "2680\n");
}
