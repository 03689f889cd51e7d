//! `scale`. Nothing here depends on how fast anything is.

use std::fs;

use serde_json::{Value, json};

use crate::{run, run_in};

fn settings(report: &Value) -> Value {
    report["results"].as_array().unwrap().iter().map(|row| json!([row["split_rows"], row["threads"]])).collect()
}

#[test]
fn json_has_every_sample_and_the_model_apart() {
    let report = run("scale 10 --threads 3,2, --split-rows 2,1 --runs 4 --format json").json();
    assert_eq!(settings(&report), json!([[1, 1], [1, 2], [1, 3], [2, 1], [2, 2], [2, 3]]));
    assert!(report["n"] == 10 && report["solutions"] == "724" && report["machine"]["logical_cpus"].is_u64());
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().all(|row| row["seconds"].as_array().unwrap().len() == 4 && row["median_seconds"].is_f64()));
    assert!(
        results[0]["speedup"] == 1.0 && results[0]["efficiency"] == 1.0 && results[3]["tasks"] == results[5]["tasks"]
    );
    let last = report["model"]["splits"][0]["predictions"].as_array().unwrap().last().unwrap();
    assert!(last["workers"] == 1024 && last["speedup"].as_f64().unwrap() <= 5.0, "one row has five tasks: {last}");
}

#[test]
fn the_join_has_no_split_rows_and_small_boards_have_few() {
    assert_eq!(settings(&run("scale 9 --method join -t 2 --format json").json()), json!([[null, 1], [null, 2]]));
    assert_eq!(settings(&run("scale 2 -t 1 --format json").json()), json!([[1, 1], [2, 1]]));
    assert_eq!(run("scale 0 --format json").json()["solutions"], "1");
}

#[test]
fn tables_label_the_model_and_csv_leaves_it_out() {
    assert!(run("scale 8").result().contains("Model, not measured"));
    assert!(run("scale 8 --format markdown").result().contains("| split | threads |"));
    let csv = run("scale 8 -t 2 --split-rows 2 --format csv").result();
    assert!(
        csv.lines().count() == 3 && csv.starts_with("n,solutions,method,threads,split_rows,runs,median_seconds,"),
        "{csv}"
    );
}

#[test]
fn a_plot_is_drawn_for_any_sweep() {
    let folder = tempfile::tempdir().unwrap();
    for args in ["10 -t 1,2,5", "10 -t 1", "3", "0", "14 --method join --runs 1"] {
        run_in(&folder, &format!("scale {args} --plot plot.svg")).result();
        let svg = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
        assert!(
            svg.contains("Model")
                && svg.contains("ideal")
                && svg.trim_end().ends_with("</svg>")
                && !svg.contains("NaN"),
            "{args}"
        );
    }
}

#[test]
fn bad_options_fail_before_an_endless_sweep() {
    let folder = tempfile::tempdir().unwrap();
    for (args, status, words) in [
        ("--threads 1,x", 2, "\"x\""),
        ("--threads 0", 2, "1 to 4096"),
        ("--threads ,", 2, "empty"),
        ("--split-rows 2,9", 2, "\"9\""),
        ("--method join --split-rows 2", 2, "do not apply"),
        ("--runs 0", 2, "1 to 1000"),
        ("--plot plot.png", 2, ".svg"),
        ("--plot missing/plot.svg", 1, "missing/plot.svg"),
    ] {
        run_in(&folder, &format!("scale 30 {args}")).fails(status, words);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
