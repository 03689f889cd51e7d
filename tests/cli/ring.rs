//! The ring, as the commands show it.

use serde_json::{Value, json};

use crate::{run, run_in};

#[test]
fn a_count_names_the_check_of_copies_and_has_no_slide_sum() {
    let count = run("12 --method RING --format json").json();
    assert_eq!((&count["solutions"], &count["method"]), (&json!("14200"), &json!("ring")));
    assert!(count["checks"].as_array().unwrap().contains(&json!("copies")) && count["slide_sum"] == Value::Null);
}

#[test]
fn a_board_that_it_cannot_take_is_wrong_usage() {
    for args in ["9", "32", "8 --place b4", "estimate 9", "scale 9"] {
        run(&format!("{args} --method ring")).fails(2, "colour");
    }
}

#[test]
fn a_divided_run_is_merged_into_a_report_with_its_recounts() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "16 --method ring --shard 0/2 --checkpoint 0.ckpt").result();
    assert_eq!(run_in(&folder, "status . --format json").json()["method"], "ring");
    for shard in [1, 3] {
        run_in(&folder, &format!("16 --shard {shard}/4 --skip . --checkpoint {shard}.ckpt")).result();
    }
    run_in(&folder, "verify . --sample all --log recounts.log").result();
    assert_eq!(run_in(&folder, "merge . --report report.json --verified recounts.log").result(), "14772512\n");
    let report: Value = serde_json::from_slice(&std::fs::read(folder.path().join("report.json")).unwrap()).unwrap();
    assert!(report["checks"].as_array().unwrap().contains(&json!("copies")));
    assert!(report["verification"]["checked_cells"].as_u64().unwrap() > 0);
}

#[test]
fn an_estimate_says_what_a_recount_by_another_kernel_would_cost() {
    let kernels = run("info --format json").json()["kernels"].as_array().unwrap().len();
    let estimate = run("estimate 16 --kernel scalar --format json").json();
    let [count, recount] = ["saved_core_seconds", "verify_core_seconds"].map(|name| estimate[name].as_f64().unwrap());
    assert!(recount > 0.0 && (recount < count) == (kernels > 1), "{estimate}");
    assert!(run("estimate 16").result().contains("to verify"));
}

#[test]
fn a_sweep_whose_threads_the_cap_cannot_hold_is_refused() {
    run("scale 22 --method auto --shard 0/1000 --memory 24MiB -t 2 --runs 1 --warmup 0").fails(2, "raise --memory");
}
