//! The benchmarks. Nothing here depends on how fast anything is.

mod compare;
mod files;
#[cfg(target_os = "linux")]
mod resources;

use std::fs;

use serde_json::{Value, json};

use crate::{run, run_in};

const METHODS: [&str; 3] = ["dfs", "join", "colour"];

/// What version 0.1.0 printed for `scale 12 -t 2 --split-rows 1,2 --format json`.
const RELEASED: &str = include_str!("scale/released.json");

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
        ("--shard 4/4", 2, "no shard 4/4"),
        ("--shard 0/4 --split-rows 2,3", 2, "one depth"),
        ("--runs 0", 2, "1 to 1000"),
        ("--threads 4..2", 2, "2..4"),
        ("--pin close", 2, "compact"),
        ("--pin spread --threads 4096", 2, "cannot pin"),
        ("--title Speed", 2, "--plot"),
        ("--plot p.svg --panels time,pie", 2, "\"pie\""),
        ("--plot p.svg --size 9x9", 2, "200 to 10000"),
        ("--plot p.svg --weak --panels model", 2, "strong"),
        ("--plot plot.png", 2, ".svg"),
        ("--plot missing/plot.svg", 1, "missing/plot.svg"),
    ] {
        run_in(&folder, &format!("scale 30 {args}")).fails(status, words);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_weak_sweep_has_one_board_of_tasks_for_each_thread() {
    for method in METHODS {
        let report = run(&format!("scale 10 --method {method} --weak -t 2..3 --runs 1 --format json")).json();
        assert!(report["mode"] == "weak" && report["solutions"] == "724" && report["model"]["splits"] == json!([]));
        let number = |row: usize, field: &str| report["results"][row][field].as_f64().unwrap();
        assert_eq!([number(1, "tasks"), number(2, "tasks")], [2.0, 3.0].map(|threads| threads * number(0, "tasks")));
        let scaled = 3.0 * number(0, "median_seconds") / number(2, "median_seconds");
        assert!((number(2, "speedup") / scaled - 1.0).abs() < 1e-9, "{report}");
    }
    let text = run("scale 8 --weak").result();
    assert!(text.contains("scaled speed-up") && !text.contains("Model"), "{text}");
    run("scale 8 --weak --method join -t 2 --memory 16MiB").fails(2, "only 1 of 2");
}

#[test]
fn a_shard_is_the_one_that_a_count_would_do() {
    for options in ["", "--method dfs", "--split-rows 3", "--method join", "--method colour"] {
        let count = run(&format!("13 --shard 1/3 {options} --format json")).json();
        for (mode, copies) in [("", 1), ("--weak", 2)] {
            let report = run(&format!("scale 13 --shard 1/3 {options} {mode} -t 2 --runs 1 --format json")).json();
            assert!(report["shard"] == "1/3" && report["solutions"] == count["solutions"], "{report}");
            assert_eq!(report["results"].as_array().unwrap().len(), 2);
            assert_eq!(report["results"][1]["tasks"], copies * count["tasks"].as_u64().unwrap());
        }
    }
    assert!(run("scale 8 --shard 0/2").result().starts_with("n=8, shard 0/2: "));
    run("scale 8 --shard 5000/6000").fails(2, "has no task");
}

#[test]
fn text_fits_80_columns() {
    for args in ["9 -t 1,2,128 --split-rows 1..6", "9 --weak", "12 --method colour --shard 0/2"] {
        let text = run(&format!("scale {args} --runs 2")).result();
        assert!(text.lines().all(|line| line.chars().count() <= 80) && text.contains("longest task"), "{text}");
    }
}

#[test]
fn released_fields_and_columns_keep_their_places() {
    let keys = |json: &str| -> Vec<String> {
        let before_colons = json.split("\":").filter_map(|part| Some(part.rsplit_once('"')?.1.to_owned()));
        before_colons.collect()
    };
    let json = run("scale 12 -t 2 --split-rows 1,2 --format json").result();
    let through_warnings = |json: &str| keys(&json[..json.find("\"warnings\"").unwrap()]);
    assert_eq!(through_warnings(&json.replace(",\"cpus\":null}", "}")), through_warnings(RELEASED));
    assert!(json.contains(r#""label":null,"mode":"strong","pin":null"#), "{json}");

    let csv = run("scale 8 -t 1 --weak --label =A1 --format csv").result();
    let released = "n,solutions,method,threads,split_rows,runs,median_seconds,min_seconds,max_seconds,speedup,efficiency,\
                    serial_fraction,busy,tasks,longest_task_seconds,cpu_model,logical_cpus,physical_cores,kernel,version";
    assert_eq!(csv.lines().next().unwrap(), format!("{released},symmetry,mode,pin,label,shard,interrupted,warnings"));
    assert!(csv.contains(",full,weak,,'=A1,,false,"), "{csv}");
}

#[test]
fn the_warnings_of_a_sweep_are_in_every_format_and_in_its_figure() {
    let folder = tempfile::tempdir().unwrap();
    let too_many = run("info --format json").json()["logical_cpus"].as_u64().unwrap() + 1;
    let warning = format!("{too_many} threads are more than");
    for format in ["text", "markdown", "csv", "json"] {
        let outcome = run_in(&folder, &format!("scale 6 -t {too_many} --runs 1 --format {format} --plot {format}.svg"));
        let svg = fs::read_to_string(folder.path().join(format!("{format}.svg"))).unwrap();
        assert!([&outcome.out, &outcome.err, &svg].iter().all(|text| text.contains(&warning)), "{outcome:?}");
    }
}

#[test]
fn the_model_shares_the_blocks_of_the_colour_split() {
    let report = run("scale 18 --method colour -t 1 --runs 1 --warmup 0 --format json").json();
    let split = &report["model"]["splits"][0];
    let most_workers = split["predictions"].as_array().unwrap().last().unwrap();
    assert!(most_workers["seconds"].as_f64().unwrap() < split["longest_task_seconds"].as_f64().unwrap(), "{split}");
    // There is a bundle for each set of at most four of the nine even columns.
    assert_eq!(report["results"][0]["tasks"], 256);
}

#[test]
fn bench_refuses_at_once_what_it_cannot_run() {
    run("bench --pin compact -t 4096").fails(2, "cannot pin");
    run("bench --format csv").fails(2, "json");
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_reports_the_threads_that_ran() {
    let cpus = run("info --format json").json()["logical_cpus"].as_u64().unwrap();
    let sweep = run("scale 8 --split-rows 1 -t 4096 --runs 1 --warmup 0 --format json").json();
    assert_eq!(sweep["results"][1]["threads"], (128 * cpus).min(4096));
}
