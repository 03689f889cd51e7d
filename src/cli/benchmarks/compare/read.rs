//! Reading a saved sweep. Only its samples are trusted, and the statistics are worked out again.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use nqueens::{MAX_SPLIT_ROWS, MAX_THREADS};

use crate::cli::benchmarks::scale::report::{Report, Row};
use crate::cli::benchmarks::text;
use crate::escape::{escaped, shown};

/// A thousand runs of each of 1,500 settings fit.
const MOST_MIB: u64 = 32;

/// The times that a run can have taken. The ratio of any two is finite.
const SECONDS: RangeInclusive<f64> = 1e-9..=1e9;

const MOST_RUNS: usize = 1000;

/// More than a sweep can earn. Each takes room in a figure.
const MOST_WARNINGS: usize = 20;

const REMEDY: &str = "save one with `nqueens scale N --format json > FILE`";

pub fn sweep(path: &Path) -> Result<Report> {
    load(path).with_context(|| shown(path))
}

fn load(path: &Path) -> Result<Report> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|cause| anyhow!("cannot read the sweep: {cause}; check the path and its permissions"))?;
    ensure!(
        bytes.len() as u64 <= MOST_MIB << 20,
        "this is over {MOST_MIB} MiB, which is too large for a sweep; {REMEDY}"
    );
    // A byte order mark overrides the encoding, so UTF-16 is read too.
    let (json, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "this is not UTF-8 or UTF-16 text, as a sweep is; {REMEDY}");
    let mut report: Report = serde_json::from_str(&json).map_err(|cause| {
        if cause.is_eof() {
            anyhow!("the sweep is empty or cut short; {REMEDY}")
        } else {
            anyhow!("this is not a sweep: {}; {REMEDY}", text::shortened(&escaped(&cause.to_string()), 120))
        }
    })?;
    report.results.sort_by_key(|row| (row.split_rows, row.threads));
    check(&report).map_err(|cause| anyhow!("the sweep is damaged: {cause}; {REMEDY}"))?;
    report.work_out_speeds();
    Ok(report)
}

fn check(report: &Report) -> Result<()> {
    ensure!(!report.results.is_empty(), "it has no results");
    ensure!(report.warnings.len() <= MOST_WARNINGS, "it has {} warnings", report.warnings.len());
    for Row { threads, seconds, .. } in &report.results {
        ensure!((1..=MAX_THREADS).contains(threads), "a result is for {threads} threads");
        ensure!((1..=MOST_RUNS).contains(&seconds.len()), "a result has {} runs", seconds.len());
        ensure!(seconds.iter().all(|time| SECONDS.contains(time)), "a result has a time that no run can take");
    }
    for depth in report.depths() {
        ensure!(depth[0].threads == 1, "a split lacks its result for one thread, the base of the others");
        ensure!(depth.is_sorted_by(|one, next| one.threads < next.threads), "a setting has two results");
    }
    ensure!(report.timelines().len() <= MAX_SPLIT_ROWS, "it has {} timelines", report.timelines().len());
    for timeline in report.timelines() {
        let is_sound = (1..=MAX_THREADS).contains(&timeline.threads) && SECONDS.contains(&timeline.seconds);
        ensure!(is_sound, "its timeline is of no possible run");
    }
    Ok(())
}
