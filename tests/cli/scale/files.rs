//! What the benchmarks may replace. Plots are the only files that they name: every table goes to standard output.

use std::fs;

use super::RELEASED;
use crate::run_in;

/// A small plot that version 0.1.0 drew. It has no marker.
const RELEASED_PLOT: &str = include_str!("released.svg");

#[test]
fn a_file_that_is_no_plot_is_refused_before_the_sweep_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.svg");
    fs::write(folder.path().join("sweep"), RELEASED).unwrap();
    run_in(&folder, "compare sweep --plot mine.svg").result();
    let plot = fs::read_to_string(&path).unwrap();
    for text in [
        "my notes\n".to_owned(),
        r#"<svg width="9" height="9"><circle r="4"/></svg>"#.to_owned(),
        RELEASED_PLOT.to_owned(),
        plot.replace("Measured", "My own"),
        format!("{plot}my notes\n"),
        plot.repeat(2),
    ] {
        fs::write(&path, &text).unwrap();
        for command in ["scale 30", "compare sweep"] {
            run_in(&folder, &format!("{command} --plot mine.svg")).fails(2, "other than an earlier plot");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_earlier_plot_of_any_shape_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    fs::write(folder.path().join("sweep"), RELEASED).unwrap();
    run_in(&folder, "compare sweep --plot plot.svg").result();
    fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
    for command in [
        "scale 6 --panels timeline --title=",
        "scale 6 --panels model --title=",
        "scale 6 --panels time --size 200x10000 --title=",
        "compare sweep sweep",
        "compare sweep",
    ] {
        let earlier = fs::read_to_string(&path).unwrap();
        run_in(&folder, &format!("{command} --plot plot.svg")).result();
        assert_ne!(fs::read_to_string(&path).unwrap(), earlier, "{command}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_log_keeps_its_lines_and_gets_the_table_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    fs::write(folder.path().join("sweep"), RELEASED).unwrap();
    for command in ["scale 6 --runs 1", "compare sweep"] {
        for format in ["text", "markdown", "csv", "json"] {
            fs::write(&log, "earlier\n").unwrap();
            let args = format!("{command} --format {format} --plot /dev/stdout");
            crate::Outcome::of(crate::in_shell(r#"exec "$@" >> log"#, &args).current_dir(&folder)).result();
            let text = fs::read_to_string(&log).unwrap();
            let (table, plot) = text.split_once("<svg").unwrap();
            assert!(table.starts_with("earlier\n") && table.contains("median") && plot.ends_with("</svg>\n"), "{args}");
        }
    }
}
