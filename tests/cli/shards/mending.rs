//! From a failed check or a damaged file to the total, with no file edited by hand.
#![cfg(unix)]

use serde_json::{Value, json};

use super::{follow_status, forge, forge_with, halve, read, run_folder, sealed, write};
use crate::run_in;

/// Changes the subtotal and the slide sum of a record to `times` what they are.
fn multiply(fields: &mut [String], times: u64) {
    fields[2] = (fields[2].parse::<u64>().unwrap() * times).to_string();
    fields[4] = format!("{:016x}", u64::from_str_radix(&fields[4], 16).unwrap().wrapping_mul(times));
}

#[test]
fn a_task_that_is_left_out_or_counted_twice_leaves_a_remainder() {
    for (size, times) in [(12, 0), (12, 2), (13, 0), (13, 2)] {
        let folder = run_folder(&format!("{size} --method colour"), 1);
        forge_with(&folder, "run/0.ckpt", "run/0.ckpt", |fields| multiply(fields, times));
        let before = read(&folder, "run/0.ckpt");
        for args in ["merge run".to_owned(), format!("{size} --checkpoint run/0.ckpt"), format!("{size} --skip run")] {
            run_in(&folder, &args).fails(1, &format!("WRONG COUNT for n={size}: the slide sums leave"));
        }
        assert_eq!(read(&folder, "run/0.ckpt"), before);
    }
}

#[test]
fn a_spoiled_batch_is_refused_found_dropped_and_counted_again() {
    let folder = run_folder("13 --method colour", 3);
    // Its subtotal is right, so only the slide sum shows it.
    forge_with(&folder, "run/1.ckpt", "run/1.ckpt", |fields| fields[4] = format!("{:016x}", 1));
    let spoiled = read(&folder, "run/1.ckpt");
    write(&folder, "run/copy.ckpt", &spoiled);
    run_in(&folder, "merge run --report out").fails(1, "--log LOG --drop");

    let found = run_in(&folder, "verify run --sample all --log log");
    assert!(found.status == Some(1) && found.out.contains("slide sum saved 0000000000000001"), "{found:?}");
    run_in(&folder, "merge run --report out --verified log").fails(1, "the logs differ from the files in 1 of");
    assert!(read(&folder, "run/1.ckpt") == spoiled && !folder.path().join("out").exists());

    assert_eq!(run_in(&folder, "verify run --sample all --log log --drop").status, Some(1));
    assert!(["1", "copy"].iter().all(|name| read(&folder, &format!("run/{name}.ckpt.dropped-1")) == spoiled));
    run_in(&folder, "merge run").fails(1, "--array=1\n");
    let count = run_in(&folder, "13 --shard 1/3 --checkpoint run/1.ckpt --format json").json();
    assert_eq!(count["resumed_tasks"], count["tasks"].as_u64().unwrap() - 1);
    assert_eq!(count["slide_sum"].as_str().unwrap().len(), 16);

    let merged = run_in(&folder, "merge run --report out --verified log --format json").json();
    assert!(merged["solutions"] == "73712" && merged["slide_sum"] == "0000000000000000", "{merged}");
    let report: Value = serde_json::from_str(&read(&folder, "out")).unwrap();
    assert!([&merged, &report].iter().all(|it| it["checks"].as_array().unwrap().contains(&json!("slide"))));
    assert_eq!(report["verification"]["checked_batches"], report["run"]["tasks"]);
}

#[test]
fn a_wrong_subtotal_of_any_method_is_dropped() {
    for method in super::METHODS {
        let folder = run_folder(&format!("11 --method {method}"), 2);
        forge(&folder, "run/1.ckpt", "run/1.ckpt");
        assert_eq!(run_in(&folder, "verify run --sample all --drop").status, Some(1));
        assert_eq!(follow_status(&folder), ("2680\n".to_owned(), 1));
    }
}

#[test]
fn damaged_files_are_flagged_among_the_others_and_mended_by_their_counts() {
    let folder = run_folder("12 --method colour", 16);
    let [record, header, twice] = [3, 5, 7].map(|index| read(&folder, &format!("run/{index}.ckpt")));
    let record = record.replacen("done", "dome", 1);
    write(&folder, "run/3.ckpt", &record);
    write(&folder, "run/5.ckpt", &header.replacen("n=12", "n=13", 1));
    write(&folder, "run/7.ckpt", &format!("{twice}{}\n", sealed(&twice, "done 0..1 1 scalar")));
    write(&folder, "run/9.ckpt", &"\0".repeat(4096));
    let status = run_in(&folder, "status run --format json").json();
    let flagged = Vec::from_iter(status["damaged_files"].as_array().unwrap().iter().map(|file| &file["file"]));
    assert_eq!(flagged, ["run/3.ckpt", "run/5.ckpt", "run/7.ckpt", "run/9.ckpt"]);
    assert!(status["array"] == "3,5,7,9" && status["complete"] == false, "{status}");
    run_in(&folder, "merge run").fails(1, "--array=3,5,7,9\n");
    run_in(&folder, "verify run").fails(1, "repeat the count command");
    assert_eq!(run_in(&folder, "12 --skip run").result(), "14200\n");

    let mended = run_in(&folder, "12 --shard 3/16 --checkpoint run/3.ckpt");
    assert!(mended.err.contains("about 1 task lost") && mended.err.contains("run/3.ckpt.damaged-1"), "{mended:?}");
    assert_eq!(read(&folder, "run/3.ckpt.damaged-1"), record);
    assert_eq!(follow_status(&folder), ("14200\n".to_owned(), 3));
}

#[test]
fn a_divided_shard_is_mended_without_counting_its_parts_again() {
    let folder = run_folder("12 --method join", 2);
    halve(&folder, "run/1.ckpt");
    run_in(&folder, "12 --shard 1/4 --checkpoint run/part.ckpt --skip run").result();
    write(&folder, "run/1.ckpt", &read(&folder, "run/1.ckpt").replacen("done", "dome", 1));
    assert_eq!(follow_status(&folder), ("14200\n".to_owned(), 1));
    run_in(&folder, "merge run --report out").result();
    assert_eq!(serde_json::from_str::<Value>(&read(&folder, "out")).unwrap()["repeated_tasks"], 0);
}
