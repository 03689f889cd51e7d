//! `merge --report`, and `verify` with a seed, a log and a time limit.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{METHODS, Running, contents, forge, read, shards, write};
use crate::run_in;

#[test]
fn a_report_has_the_total_the_files_the_cost_and_subtotals_that_any_shards_share() {
    let reports = [2, 3].map(|count| {
        let folder = shards("11 --method join --kernel scalar", count);
        let files = &"0 1 2"[..2 * count - 1];
        assert_eq!(run_in(&folder, &format!("merge {files} --unique --report out")).result(), "341\n");
        let report: Value = serde_json::from_str(&read(&folder, "out")).unwrap();
        let digest: String = Sha256::digest(read(&folder, "1")).iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(report["files"][1]["sha256"] == digest && report["files"][1]["shard"] == format!("1/{count}"));
        let cost = &report["cost"][0];
        assert!(cost["stretches"] == count && cost["tasks"] == report["run"]["tasks"] && cost["kernel"] == "scalar");
        assert!(cost["version"] == env!("CARGO_PKG_VERSION") && cost["core_seconds"].as_f64() > Some(0.0));
        assert_eq!(cost["cpu_model"], nqueens::Machine::detect().unwrap().cpu_model);
        assert_eq!(contents(&folder).len(), count + 1);
        report
    });
    let [one, other] = &reports;
    assert!(one["solutions"] == "2680" && one["unique"] == "341" && one["checks"].to_string().contains("published"));
    assert!(one["run"] == other["run"] && one["subtotals"] == other["subtotals"]);
    assert_eq!(one["subtotals"].as_array().unwrap().last().unwrap()["running_total"], "2680");
}

#[test]
fn a_report_that_cannot_be_written_changes_no_file() {
    let folder = shards("10", 2);
    write(&folder, "earlier", r#"{"report": "nqueens report 1"}"#);
    let before = contents(&folder);
    // The report is looked at before the files are.
    run_in(&folder, "merge absent --report missing/out").fails(1, "cannot write the report");
    run_in(&folder, "merge 0 1 --report .").fails(1, "cannot write the report");
    run_in(&folder, "merge --report 0 1").fails(2, "other than an earlier report");
    run_in(&folder, "merge 0 --report earlier").fails(1, "incomplete");
    run_in(&folder, "merge 0 --report new").fails(1, "incomplete");
    assert_eq!(contents(&folder), before);
}

/// The draws of a log, without their kernels and checksums.
fn draws(log: &str) -> Vec<Vec<&str>> {
    let mut draws = Vec::from_iter(
        log.lines().filter(|line| line.starts_with("recount")).map(|line| line.split(' ').take(4).collect::<Vec<_>>()),
    );
    draws.sort();
    draws
}

#[test]
fn a_seed_fixes_the_sample_whatever_the_order_of_the_files() {
    let folder = shards("11 --method join", 2);
    let logs = [("0 1", 5, "a"), ("1 0 1", 5, "b"), ("0 1", 6, "c")].map(|(files, seed, log)| {
        let out = run_in(&folder, &format!("verify {files} --sample 10 --seed {seed} --log {log}")).result();
        assert!(out.contains(&format!("all agree\nthis sample (seed {seed}) had a 95% chance")), "{out}");
        read(&folder, log)
    });
    assert!(draws(&logs[0]).len() == 10 && draws(&logs[0]) == draws(&logs[1]) && draws(&logs[0]) != draws(&logs[2]));
}

#[test]
fn a_log_cut_anywhere_resumes_and_a_difference_in_it_stays_one() {
    for method in METHODS {
        let folder = shards(&format!("7 --method {method}"), 1);
        forge(&folder, "0", "0");
        let first = run_in(&folder, "verify 0 --sample 999 --seed 1 --log whole");
        let log = read(&folder, "whole");
        for len in (0..log.len()).step_by(29).chain([log.len() - 1, log.len()]) {
            write(&folder, "cut", &log[..len]);
            let again = run_in(&folder, "verify 0 --sample 999 --seed 1 --log cut");
            assert!(again.status == Some(1) && again.out == first.out, "{again:?}");
            assert_eq!(draws(&read(&folder, "cut")), draws(&log));
        }
    }
}

#[test]
fn a_killed_or_timed_out_verification_goes_on_from_its_log() {
    let folder = shards("18 --method join", 1);
    let verify = "verify 0 --log log --kernel scalar -t 1 --format json";
    drop(Running::until(&folder, &format!("{verify} --sample 9999"), "log", "recount"));
    let timed = run_in(&folder, &format!("{verify} --sample 9999 --seconds 0.2")).json();
    let checked = timed["checked_batches"].as_u64().unwrap();
    assert!(timed["complete"] == false && checked < timed["saved_batches"].as_u64().unwrap(), "{timed}");
    let last = run_in(&folder, &format!("{verify} --sample {}", checked + 5)).json();
    assert!(last["complete"] == true && last["resumed_batches"] == checked && last["seed"] == timed["seed"], "{last}");
    assert!(last["differences"] == serde_json::json!([]) && last["wrong_share_caught"].as_f64() > Some(0.0));
}

#[test]
fn a_log_that_is_not_of_this_sample_is_refused_untouched() {
    let folder = shards("10", 2);
    run_in(&folder, "9 --checkpoint other").result();
    run_in(&folder, "verify 0 --seed 1 --log log").result();
    let log = read(&folder, "log");
    write(&folder, "headless", &log.replacen("seed=1", "seed=2", 1));
    write(&folder, "notes", "my notes");
    let before = contents(&folder);
    for (args, words) in [
        ("0 --log headless", "header is damaged"),
        ("0 --log notes", "not a log"),
        ("0 --log 0", "not a log"),
        ("0 --log 1", "not a log"),
        ("0 --log missing/log", "cannot write the log"),
        ("0 --log log --seed 2", "pass --seed 1"),
        ("0 --log log --method join", "pass --method dfs"),
        ("0 --log log --seed 1 --shard 1/2", "--shard 0/1"),
        ("other --log log", "another run"),
    ] {
        run_in(&folder, &format!("verify {args}")).fails(1, words);
    }
    assert_eq!(contents(&folder), before);
}

#[test]
fn files_with_no_tasks_to_do_verify() {
    let folder = shards("8 --place a1,b2 --method join", 1);
    run_in(&folder, "8 --shard 99/100 --checkpoint 1").result();
    for name in ["0", "1"] {
        assert!(run_in(&folder, &format!("verify {name}")).result().contains("no tasks"));
        assert_eq!(
            run_in(&folder, &format!("verify {name} --log {name}.log --format json")).json()["saved_batches"],
            0
        );
    }
}

#[test]
fn a_damaged_line_of_a_log_is_counted_again_and_the_cells_are_kept() {
    let folder = shards("10 --method colour", 1);
    let verify = "verify 0 --sample 5 --log log --format json";
    assert_eq!(run_in(&folder, verify).json()["checked_cells"], 40);
    let log = read(&folder, "log");
    let last = log.lines().rfind(|line| line.starts_with("recount")).unwrap();
    for (log, resumed) in [(format!("{log}{last}\n"), 5), (log.replacen("\nrecount", "\nrecant", 1), 4)] {
        write(&folder, "log", &log);
        let outcome = run_in(&folder, verify);
        assert_eq!(outcome.err.contains("only the sound lines"), resumed < 5, "{outcome:?}");
        let found = outcome.json();
        assert!(found["resumed_batches"] == resumed && found["checked_cells"] == 40, "{found}");
    }
}

#[test]
fn the_shards_of_a_verification_are_one_sample_in_the_report() {
    let folder = shards("12 --method colour", 2);
    let verify = "verify 0 1 --sample 10 --seed 7 --format json";
    let whole = run_in(&folder, &format!("{verify} --log whole --time-limit 90min")).json();
    for (index, batches) in [4, 3, 3].into_iter().enumerate() {
        let part = run_in(&folder, &format!("{verify} --shard {index}/3 --log v{index} --time-limit 12:00:00")).json();
        assert_eq!(part["checked_batches"], batches);
    }
    assert_eq!(draws(&["v0", "v1", "v2"].map(|name| read(&folder, name)).concat()), draws(&read(&folder, "whole")));
    run_in(&folder, "verify 0 1 --shard 0/3").fails(2, "--seed");

    let verification = |logs: &str| {
        assert_eq!(run_in(&folder, &format!("merge 0 1 --report out {logs}")).result(), "14200\n");
        serde_json::from_str::<Value>(&read(&folder, "out")).unwrap()["verification"].clone()
    };
    assert_eq!((verification(""), &verification("--verified v1")["checked_batches"]), (Value::Null, &3.into()));
    for found in ["--verified v0 v1 v2", "--verified v2 whole v2"].map(verification) {
        for name in ["checked_batches", "checked_cells", "differences", "seed", "wrong_share_caught"] {
            assert_eq!(found[name], whole[name], "{name}");
        }
    }
    let log = &verification("--verified v1")["logs"][0];
    let digest: String = Sha256::digest(read(&folder, "v1")).iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(log["sha256"] == digest && log["cost"][0]["tasks"] == 3 && log["cost"][0]["started"].is_string(), "{log}");
    assert_eq!(log["cost"][0]["cpu_model"], nqueens::Machine::detect().unwrap().cpu_model);

    run_in(&folder, "11 --checkpoint other").result();
    run_in(&folder, "merge other --report new --verified v0").fails(1, "another run (n=12");
    run_in(&folder, "merge 0 1 --report new --verified 0").fails(1, "not a log");
    assert!(!folder.path().join("new").exists());
}

#[test]
fn the_tasks_of_a_copied_file_are_repeated() {
    let folder = shards("10", 2);
    write(&folder, "copy", &read(&folder, "0"));
    run_in(&folder, "merge 0 1 copy --report out").result();
    let report: Value = serde_json::from_str(&read(&folder, "out")).unwrap();
    assert_eq!(report["repeated_tasks"], report["files"][0]["tasks_done"]);
}

#[test]
fn a_recount_that_will_be_slow_names_the_option() {
    let folder = shards("10 --method colour", 1);
    let kernels = nqueens::Kernel::usable();
    assert_eq!(run_in(&folder, "verify 0").err.contains("is as fast as a count"), kernels.len() == 2);
    let same = run_in(&folder, &format!("verify 0 --kernel {}", nqueens::Kernel::best())).err;
    assert!(same.contains("the kernel that counted them") && !same.contains("as fast"), "{same}");
}
