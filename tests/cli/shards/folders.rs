//! A folder as a run, and its status on one screen.
#![cfg(unix)]

use std::fs;

use serde_json::json;

use super::{follow_status, halve, read, run_folder, sealed, write};
use crate::run_in;

#[test]
fn a_folder_stands_for_its_checkpoints() {
    let folder = run_folder("10", 3);
    fs::rename(folder.path().join("run/2.ckpt"), folder.path().join("run/2.CKPT")).unwrap();
    ["run/notes", "run/._0.ckpt", "run/0.ckpt.damaged-1"].iter().for_each(|name| write(&folder, name, "other"));
    for args in ["merge run", "merge run/ run/0.ckpt", "10 --skip run"] {
        assert_eq!(run_in(&folder, args).result(), "724\n");
    }
    assert!(run_in(&folder, "verify run").result().contains("all agree"));

    fs::create_dir(folder.path().join("empty")).unwrap();
    run_in(&folder, "9 --checkpoint run/other.ckpt").result();
    for command in ["status", "merge", "verify", "10 --skip"] {
        run_in(&folder, &format!("{command} empty")).fails(1, "no *.ckpt");
        run_in(&folder, &format!("{command} run")).fails(1, "different run");
    }
    // A count passes over its own checkpoint, so the same command serves from first to last.
    for _ in 0..2 {
        assert_eq!(run_in(&folder, "10 --checkpoint empty/a.ckpt --skip ./empty").result(), "724\n");
    }
}

#[test]
fn the_next_command_leads_to_the_total_of_a_divided_run() {
    let folder = run_folder("12 --method join", 2);
    ["run/0.ckpt", "run/1.ckpt"].iter().for_each(|name| halve(&folder, name));
    run_in(&folder, "12 --shard 1/4 --checkpoint run/part.ckpt --skip run").result();
    assert_eq!(follow_status(&folder), ("14200\n".to_owned(), 3));
}

#[test]
fn the_status_of_a_thousand_shards_fits_one_screen() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    run_in(&folder, "12 --split-rows 5 --shard 0/1000 --checkpoint run/0.ckpt").result();
    let first = read(&folder, "run/0.ckpt");
    let (run, _) = first.lines().nth(1).unwrap().rsplit_once(' ').unwrap();
    for index in (2..1000).step_by(2) {
        let run = run.replace("shard=0/", &format!("shard={index}/"));
        let header = format!("nqueens checkpoint 3\n{run} {:08x}\n", crc32fast::hash(run.as_bytes()));
        let work = format!(
            "work id={index:x} started=2020-01-01T00:00:00Z saved=2020-01-01T00:00:09Z tasks=1 core_us=9 version=0 \
             commit=unknown kernel=scalar cpu=any"
        );
        let last = if index % 100 == 0 { "damaged".to_owned() } else { sealed(&header, "done 0..1 0 scalar") };
        write(&folder, &format!("run/{index}.ckpt"), &format!("{header}{}\n{last}\n", sealed(&header, &work)));
    }
    let text = run_in(&folder, "status run").result();
    assert!(text.lines().count() <= 24 && text.lines().all(|line| line.len() <= 120), "{text}");
    for words in
        ["1 done, 499 partial, 500 absent", "tasks an hour", "499 with no save", "and 6 more", "published total"]
    {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert!(text.ends_with("--shard 100/1000 --checkpoint run/100.ckpt\n"), "{text}");
    assert_eq!(run_in(&folder, "status run --all").result().matches("\nnqueens count").count(), 999);
    let status = run_in(&folder, "status run --format json").json();
    assert!(status["stalled_shards"][0] == json!("2/1000") && status["seconds_left"].as_f64() > Some(0.0));
}
