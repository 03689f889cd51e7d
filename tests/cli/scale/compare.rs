//! `compare` and the figures, on made-up timings.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::RELEASED;
use crate::run_in;

/// A sweep with these times for each thread count.
fn sweep(label: &str, times: &[(usize, &[f64])]) -> Value {
    let mut sweep: Value = serde_json::from_str(RELEASED).unwrap();
    let row = |&(threads, seconds): &(usize, &[f64])| json!({"threads": threads, "split_rows": 2, "seconds": seconds});
    (sweep["label"], sweep["results"]) = (label.into(), times.iter().map(row).collect());
    sweep
}

fn folder_of(files: &[(&str, &dyn ToString)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text.to_string()).unwrap());
    folder
}

fn plot(folder: &TempDir, args: &str) -> String {
    run_in(folder, &format!("{args} --plot plot.svg")).result();
    let svg = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"), "{args}");
    svg
}

fn columns(report: &Value, fields: &[&str]) -> Value {
    let row = |row: &Value| fields.iter().map(|&field| row[field].clone()).collect::<Value>();
    report["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn two_sweeps_match_a_worked_example() {
    let old = sweep("old", &[(1, &[8.0; 5]), (4, &[4.0; 5])]);
    let new = sweep("new", &[(1, &[7.0, 9.0, 8.0, 6.0, 10.0]), (2, &[5.0]), (4, &[1.0, 2.0, 2.0, 2.0, 3.0])]);
    let folder = folder_of(&[("a", &old), ("b", &new)]);
    let report = run_in(&folder, "compare a b --format json").json();
    assert_eq!(
        columns(&report, &["label", "threads", "speedup", "efficiency", "ratio", "ratio_low", "ratio_high", "verdict"]),
        json!([
            ["old", 1, 1.0, 1.0, null, null, null, null],
            ["new", 1, 1.0, 1.0, 1.0, 0.75, 1.25, "noise"],
            ["new", 2, 1.6, 0.8, null, null, null, null],
            ["old", 4, 2.0, 0.5, null, null, null, null],
            ["new", 4, 4.0, 1.0, 0.5, 0.25, 0.75, "faster"],
        ])
    );
    assert_eq!(report["notes"], json!([]));
    let text = run_in(&folder, "compare a b").result();
    assert!(text.contains("inside the noise") && text.contains("0.250 to 0.750"), "{text}");
    assert_eq!(run_in(&folder, "compare a b --format csv").result().lines().count(), 6);
}

#[test]
fn different_work_is_named() {
    let first = sweep("a", &[(1, &[1.0])]);
    for (field, value) in [
        ("n", json!(13)),
        ("method", json!("join")),
        ("symmetry", json!("none")),
        ("mode", json!("weak")),
        ("shard", json!("1/4")),
    ] {
        let mut other = sweep("b", &[(1, &[2.0])]);
        other[field] = value;
        let folder = folder_of(&[("a", &first), ("b", &other)]);
        let note = format!("b did different work from a: {field} ");
        assert!(run_in(&folder, "compare a b").result().contains(&note), "{field}");
        assert!(run_in(&folder, "compare a b --format csv").err.contains(&note), "{field}");
        assert!(plot(&folder, "compare a b").contains(&note), "{field}");
        assert_eq!(run_in(&folder, "compare a b --format json").json()["results"][1]["same_work"], false);
    }
}

#[test]
fn a_figure_says_what_each_sweep_ran() {
    let first = sweep("a", &[(1, &[1.0])]);
    let mut other_method = sweep("b", &[(1, &[2.0])]);
    other_method["method"] = "colour".into();
    other_method["symmetry"] = Value::Null;
    other_method["results"][0]["split_rows"] = Value::Null;
    let mut other_size = sweep("c", &[(1, &[2.0])]);
    other_size["n"] = 13.into();
    other_size["solutions"] = "73712".into();
    let folder = folder_of(&[("a", &first), ("b", &other_method), ("c", &other_size)]);
    for (files, lines) in [
        ("a b", ["n=12: 14200 solutions, method dfs and colour", "b (method colour)"]),
        ("a c", ["n=12 and n=13: method dfs, symmetry full, 2 rows", "c (n=13)"]),
    ] {
        let svg = plot(&folder, &format!("compare {files}"));
        assert!(lines.iter().all(|line| svg.lines().any(|drawn| drawn == *line)), "{svg}");
    }
}

#[test]
fn the_warnings_of_a_saved_sweep_go_wherever_its_figures_go() {
    let mut busy = sweep("b", &[(1, &[1.0])]);
    busy["warnings"] = json!(["the machine is busy"]);
    let folder = folder_of(&[("a", &sweep("a", &[(1, &[1.0])])), ("b", &busy)]);
    for files in ["b", "a b"] {
        for format in ["text", "markdown", "csv", "json"] {
            let outcome = run_in(&folder, &format!("compare {files} --format {format}"));
            assert!(outcome.err.contains("warning: in b, the machine is busy"), "{outcome:?}");
            assert_eq!(outcome.out.matches("the machine is busy").count(), 1, "{outcome:?}");
        }
        assert!(plot(&folder, &format!("compare {files}")).contains("the machine is busy"));
    }
}

#[test]
fn a_released_sweep_reads_the_same_however_it_was_saved_again() {
    let released: Value = serde_json::from_str(RELEASED).unwrap();
    let edited = format!("\u{feff}{released:#}\n\n").replace('\n', "\r\n");
    let folder = folder_of(&[("a", &RELEASED), ("b", &edited)]);
    let [clean, edited] =
        ["a", "b"].map(|file| run_in(&folder, &format!("compare {file} --label x --format json")).json());
    assert_eq!(clean, edited);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<u8> = format!("\u{feff}{RELEASED}").encode_utf16().flat_map(bytes).collect();
        fs::write(folder.path().join("c"), utf16).unwrap();
        assert_eq!(run_in(&folder, "compare c --label x --format json").json(), clean);
    }
    let fields = ["threads", "split_rows", "min_seconds", "max_seconds"];
    assert_eq!(columns(&clean, &fields), columns(&released, &fields));
    assert!(plot(&folder, "compare a").contains("Model"));
    run_in(&folder, "compare a --plot p.svg --panels timeline").fails(2, "timeline");
}

#[test]
fn the_deepest_shared_split_is_compared_unless_another_is_asked_for() {
    let mut shallow = sweep("a", &[(1, &[1.0])]);
    shallow["results"][0]["split_rows"] = 1.into();
    let folder = folder_of(&[("both", &RELEASED), ("one", &shallow), ("two", &sweep("a", &[(1, &[1.0])]))]);
    let compare = |args: &str| run_in(&folder, &format!("compare {args} --format json"));
    assert_eq!(columns(&compare("both one").json(), &["split_rows"]), json!([[1], [1], [1]]));
    assert_eq!(columns(&compare("both two").json(), &["split_rows"]), json!([[2], [2], [2]]));
    assert_eq!(columns(&compare("both both --split-rows 1").json(), &["split_rows"]), json!([[1], [1], [1], [1]]));
    assert_eq!(compare("one two").json()["notes"], json!(["a (2) has another split than a: 2 rows against 1."]));
    compare("both one --split-rows 2").fails(2, "it has 1 row");
}

#[test]
fn one_sweep_is_drawn_again_as_it_was() {
    for mode in ["", "--weak"] {
        let folder = tempfile::tempdir().unwrap();
        let json = run_in(&folder, &format!("scale 9 -t 3 {mode} --label L --plot first.svg --format json")).result();
        fs::write(folder.path().join("a"), json).unwrap();
        assert_eq!(plot(&folder, "compare a"), fs::read_to_string(folder.path().join("first.svg")).unwrap());
    }
}

#[test]
fn each_split_has_a_timeline() {
    let folder = tempfile::tempdir().unwrap();
    let mut sweep = run_in(&folder, "scale 9 -t 2 --split-rows 1,2 --runs 1 --plot first.svg --format json").json();
    let drawn = |svg: String| ["1 row", "2 rows"].map(|split| svg.contains(&format!("One run ({split}, 2 threads)")));
    assert_eq!(drawn(fs::read_to_string(folder.path().join("first.svg")).unwrap()), [true, true]);
    assert!(sweep["timeline"] == sweep["timelines"][0] && sweep["timelines"][1]["split_rows"] == 2);

    fs::write(folder.path().join("a"), sweep.to_string()).unwrap();
    assert_eq!(drawn(plot(&folder, "compare a --split-rows 2")), [false, true]);
    sweep.as_object_mut().unwrap().remove("timelines");
    fs::write(folder.path().join("a"), sweep.to_string()).unwrap();
    assert_eq!(drawn(plot(&folder, "compare a")), [true, false]);
}

#[test]
fn what_explains_an_efficiency_comes_last_in_csv() {
    let mut loaded = sweep("a", &[(1, &[15.0]), (3, &[7.5])]);
    loaded["results"][1]["busy"] = 0.5.into();
    loaded["results"][1]["tasks"] = 6.into();
    loaded["results"][1]["longest_task_seconds"] = 6.0.into();
    let folder = folder_of(&[("a", &loaded)]);
    let csv = run_in(&folder, "compare a --format csv").result();
    let ends = [",interrupted,warnings,serial_fraction,busy,tasks", ",,,", ",0.25,0.5,6"];
    assert!(csv.lines().count() == 3 && csv.lines().zip(ends).all(|(line, end)| line.ends_with(end)), "{csv}");
    let report = run_in(&folder, "compare a --format json").json();
    assert_eq!(columns(&report, &["serial_fraction", "busy", "tasks"])[1], json!([0.25, 0.5, 6]));
}

#[test]
fn a_figure_has_the_panels_the_size_and_the_title_asked_for() {
    let seconds: Vec<[f64; 1]> = (1..=64).map(|threads| [100.0 / f64::from(threads)]).collect();
    let times: Vec<(usize, &[f64])> = (1..).zip(seconds.iter().map(|seconds| &seconds[..])).collect();
    let folder = folder_of(&[("a", &sweep(&"long ".repeat(40), &times)), ("b", &sweep("b", &times[..1]))]);
    for (width, height) in [(1920, 1080), (200, 200), (10_000, 200), (200, 10_000)] {
        let svg =
            plot(&folder, &format!("compare a b a b a --panels Efficiency,time --size {width}x{height} --title Mine"));
        assert!(svg.starts_with(&format!(r#"<svg width="{width}" height="{height}""#)), "{}", &svg[..80]);
        assert!(
            svg.contains("Mine") && svg.contains("Efficiency") && svg.contains("Time") && !svg.contains("speed-up")
        );
    }
    assert!(plot(&folder, "compare b b").contains("n=12") && !plot(&folder, "compare b b --title=").contains("n=12"));
}

#[test]
fn words_from_a_file_stay_text_in_every_format() {
    let words = "=1+1|<b>*x*</b>&\x1b[2J\n";
    let mut odd = sweep(words, &[(1, &[1.0])]);
    (odd["machine"]["cpu_model"], odd["method"], odd["pin"]) = (words.into(), words.into(), words.into());
    let folder = folder_of(&[("a", &odd), ("b", &RELEASED)]);
    for files in ["a", "a b"] {
        let print = |format: &str| run_in(&folder, &format!("compare {files} --format {format}"));
        let [text, markdown, csv] = ["text", "markdown", "csv"].map(|format| print(format).result());
        let svg = plot(&folder, &format!("compare {files}"));
        assert!([&text, &markdown, &csv, &svg, &print("csv").err].iter().all(|output| !output.contains('\x1b')));
        assert!(text.contains(r"=1+1|<b>*x*</b>&\u{1b}[2J"), "{text}");
        assert!(markdown.contains(r"=1+1\|\<b\>\*x\*") && !markdown.contains("<b>"), "{markdown}");
        assert!(csv.contains("\n'=1+1") && !csv.contains(",=") && !csv.contains("\n="), "{csv}");
        assert!(svg.contains("&lt;b&gt;*x*&lt;/b&gt;&amp;") && !svg.contains("<b>"));
        assert_eq!(print("json").json()["sweeps"][0]["label"], words.trim());
    }
}

#[test]
fn a_file_that_is_no_sweep_is_named_with_the_cause() {
    let folder = folder_of(&[
        ("good", &RELEASED),
        ("empty", &""),
        ("short", &&RELEASED[..500]),
        ("count", &r#"{"n":8,"solutions":"92"}"#),
        ("table", &"n,solutions\n8,92\n"),
        ("baseless", &sweep("", &[(2, &[1.0])])),
        ("doubled", &sweep("", &[(1, &[1.0]), (1, &[1.0])])),
        ("instant", &sweep("", &[(1, &[0.0])])),
        ("runless", &sweep("", &[(1, &[])])),
        ("bare", &sweep("", &[])),
    ]);
    fs::File::create(folder.path().join("huge")).unwrap().set_len(1 << 30).unwrap();
    for (files, cause) in [
        ("empty short", "the sweep is empty or cut short"),
        ("count table", "this is not a sweep"),
        ("baseless doubled instant runless bare", "the sweep is damaged"),
        ("huge", "this is over 32 MiB"),
        ("missing .", "cannot read"),
    ] {
        for file in files.split(' ') {
            run_in(&folder, &format!("compare good {file}")).fails(1, &format!("{file}: {cause}"));
        }
    }
    run_in(&folder, "compare good --plot good").fails(2, "other than an earlier plot");
    assert_eq!(fs::read_to_string(folder.path().join("good")).unwrap(), RELEASED);
}
