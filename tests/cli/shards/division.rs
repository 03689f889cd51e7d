//! `status`, and dividing what is left with `--skip`.

use serde_json::{Value, json};

use super::{METHODS, Running, contents, halve, read, shards, shell, write};
use crate::{Outcome, in_shell, run_in};

/// Runs the commands that `status` gives for `files`.
fn resubmit(folder: &tempfile::TempDir, files: &str) -> Value {
    let shell = |script: &str| shell(folder, script);
    let status = shell(&format!("nqueens status {files} --format json")).json();
    for command in status["resubmit"].as_array().unwrap() {
        shell(command.as_str().unwrap()).result();
    }
    status
}

#[test]
fn a_killed_shard_is_divided_and_no_saved_task_is_counted_again() {
    let folder = tempfile::tempdir().unwrap();
    drop(Running::until(&folder, "18 --method join --shard 3/4 --checkpoint p3 -t 1 --kernel scalar", "p3", "done"));
    for index in 0..3 {
        run_in(&folder, &format!("18 --method join --shard {index}/4 --checkpoint p{index}")).result();
    }
    let saved = run_in(&folder, "status p3 --format json").json()["tasks_done"].as_u64().unwrap();
    let a = run_in(&folder, "18 --shard 3/8 --skip p3 --checkpoint a --format json").json();
    run_in(&folder, "merge p0 p1 p2 p3 a").fails(1, "--array=7\n");
    let b = run_in(&folder, "18 --shard 7/8 --skip p3 --checkpoint b --format json").json();
    assert_eq!(a["resumed_tasks"].as_u64().unwrap() + b["resumed_tasks"].as_u64().unwrap(), saved);
    assert_eq!(run_in(&folder, "merge p0 p1 p2 p3 a b --report report").result(), "666090624\n");
    assert_eq!(serde_json::from_str::<Value>(&read(&folder, "report")).unwrap()["repeated_tasks"], 0);
    run_in(&folder, "merge p0 p1 p2 a b").fails(1, "incomplete");
}

#[test]
fn status_tells_each_state_and_the_time_left() {
    let folder = shards("12 --method join", 4);
    halve(&folder, "1");
    let status = run_in(&folder, "status 0 1 3 --format json").json();
    let done = read(&folder, "1").lines().count() - 4;
    let states = Vec::from_iter(status["shards"].as_array().unwrap().iter().map(|shard| &shard["state"]));
    assert_eq!(states, ["done", "partial", "absent", "done"]);
    assert!(status["n"] == 12 && status["complete"] == false && status["tasks"] == 252, "{status}");
    let done = status["shards"][1]["tasks_done"].as_u64().filter(|tasks| tasks.abs_diff(done as u64) < 3).unwrap();
    assert_eq!((&status["tasks_done"], &status["array"]), (&json!(126 + done), &json!("1,2")));
    assert!(status["shards"][0]["last_saved"].is_string() && status["shards"][2]["last_saved"].is_null());
    // The three files timed 189 tasks.
    let [spent, left] = ["core_seconds", "core_seconds_left"].map(|name| status[name].as_f64().unwrap());
    assert!(spent > 0.0 && (left / spent - (126 - done) as f64 / 189.0).abs() < 1e-3, "{status}");
    assert!(run_in(&folder, "status 0 1 3").result().ends_with("count 12 --method join --shard 2/4 --checkpoint 2\n"));

    write(&folder, "copy", &read(&folder, "0").replace('\n', "\r\n"));
    assert_eq!(run_in(&folder, "status 0 1 3 copy --format json").json()["core_seconds"], spent);
    let old = run_in(&env!("CARGO_MANIFEST_DIR"), "status tests/formats/1/dfs-8.ckpt --format json").json();
    assert!(old["tasks_done"] == 8 && old["core_seconds"].is_null() && old["core_seconds_left"].is_null(), "{old}");
}

#[test]
fn status_reads_a_running_shard() {
    let folder = tempfile::tempdir().unwrap();
    let mut running = Running::until(&folder, "23 --method join -t 1 --checkpoint run", "run", "done");
    let done = || run_in(&folder, "status run --format json").json()["tasks_done"].as_u64().unwrap();
    let first = done();
    super::wait_until(|| done() > first);
    assert!(first > 0 && running.0.try_wait().unwrap().is_none());
}

#[cfg(unix)]
#[test]
fn the_commands_that_status_gives_finish_the_run_whatever_the_files_are_called() {
    for method in METHODS {
        let run = format!("11 --place 0:1 --block 5:5,6:0 --method {method}");
        let folder = shards(&run, 3);
        let total = run_in(&".", &run).result();
        let merge = || Outcome::of(in_shell(r#""$@" ./*"#, "merge").current_dir(&folder)).result();
        halve(&folder, "1");
        std::fs::rename(folder.path().join("1"), folder.path().join("it's $(x) \x1b[0m")).unwrap();
        std::fs::remove_file(folder.path().join("2")).unwrap();
        assert_eq!(resubmit(&folder, "./*")["array"], "1,2");
        assert_eq!(merge(), total);

        halve(&folder, "0");
        run_in(&folder, "11 --place 0:1 --block 5:5,6:0 --shard 3/6 --skip 0 --checkpoint a").result();
        assert_eq!(resubmit(&folder, "./*")["array"], "0");
        assert_eq!((merge(), &resubmit(&folder, "./*")["complete"]), (total, &json!(true)));
    }
}

#[test]
fn a_skipping_count_takes_the_split_and_says_what_its_number_is() {
    let folder = shards("12 --split-rows 4 --symmetry mirror", 2);
    let count = run_in(&folder, "12 --skip 0 --format json").json();
    assert!(count["solutions"] == "14200" && count["split_rows"] == 4 && count["symmetry"] == "mirror", "{count}");
    assert_eq!(count["resumed_tasks"], count["tasks"].as_u64().unwrap().div_ceil(2));
    assert_eq!(
        run_in(&folder, "12 --shard 0/4 --skip 0").result(),
        "0 (subtotal of shard 0/4, without the skipped tasks)\n"
    );
}

#[test]
fn a_skip_that_is_refused_changes_no_file() {
    let folder = shards("12", 2);
    run_in(&folder, "11 --checkpoint other").result();
    let before = contents(&folder);
    run_in(&folder, "12 --shard 0/2 --checkpoint 0 --skip 1 ./0").fails(2, "both the checkpoint and a file to skip");
    run_in(&folder, "12 --checkpoint new --skip new").fails(2, "both");
    run_in(&folder, "12 --checkpoint new --skip 0 other").fails(1, "different run");
    run_in(&folder, "30 --checkpoint new --skip 0").fails(1, "another run");
    run_in(&folder, "12 --checkpoint new --skip 0 --split-rows 5").fails(1, "another run");
    run_in(&folder, "12 --checkpoint new --skip absent").fails(1, "absent");
    run_in(&folder, "11..12 --skip 0").fails(2, "range");
    assert_eq!(contents(&folder), before);
}

#[test]
fn files_of_different_runs_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "12 --block 0:1 --shard 0/2 --checkpoint a").result();
    run_in(&folder, "12 --block 0:2 --shard 1/2 --checkpoint b").result();
    for command in ["merge a b", "status a b", "12 --block 0:2 --shard 0/2 --checkpoint a", "12 --block 0:2 --skip a"] {
        for words in ["square 0:1 closed", "square 0:1 open"] {
            run_in(&folder, command).fails(1, words);
        }
    }
}

#[test]
fn shards_that_took_the_default_are_told_to_take_the_method_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "12 --shard 1/2 --checkpoint default").result();
    run_in(&folder, "12 --shard 0/2 --method join --checkpoint join").result();
    for command in [
        "merge join default",
        "merge default join",
        "status default join",
        "12 --skip default join",
        "12 --skip join --method dfs",
        "12 --shard 1/2 --checkpoint default --skip join",
    ] {
        run_in(&folder, command).fails(1, "pass --method join");
    }
}
