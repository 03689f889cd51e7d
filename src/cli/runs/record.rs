//! `merge --report`: the record of a finished run, for a referee.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::time::SystemTime;

use nqueens::{Check, Count, LoggedVerification, PlannedChecks, SavedFile, SavedRun, Stretch, VerifyLog};
use serde::{Deserialize, Serialize};

use super::date;
use super::verify::{CONFIDENCE, difference_json};
use crate::cli::human;
use crate::cli::report::{claim, slide_sum};

/// Whether `file` holds a report of any release, and nothing else.
pub fn is_report(file: BufReader<File>) -> bool {
    #[derive(Deserialize)]
    struct Named {
        report: String,
    }
    serde_json::from_reader(file).is_ok_and(|named: Named| named.report.starts_with("nqueens report "))
}

/// Counts are strings, as in all other JSON.
#[derive(Serialize)]
pub struct Record {
    report: &'static str,
    n: usize,
    solutions: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarter_turn: Option<String>,
    claimed: Option<String>,
    matches_claim: Option<bool>,
    run: Run,
    checks: Vec<String>,
    checks_left_out: Vec<String>,
    slide_sum: Option<String>,
    verification: Option<Verified>,
    merged: Merged,
    core_seconds: Option<f64>,
    untimed_tasks: u64,
    repeated_tasks: u64,
    cost: Vec<Cost>,
    files: Vec<FileRow>,
    subtotals: Vec<SubtotalRow>,
}

#[derive(Serialize)]
struct Run {
    definition: String,
    command: String,
    method: String,
    split_rows: Option<usize>,
    symmetry: Option<String>,
    tasks: u64,
}

#[derive(Serialize)]
struct Merged {
    date: String,
    version: &'static str,
    commit: Option<&'static str>,
}

#[derive(Serialize)]
struct Verified {
    saved_batches: usize,
    checked_batches: usize,
    checked_cells: u64,
    differences: Vec<serde_json::Value>,
    /// Nothing if the logs differ in theirs.
    seed: Option<String>,
    confidence: f64,
    wrong_batches_caught: Option<usize>,
    wrong_share_caught: Option<f64>,
    logs: Vec<LogRow>,
    once_differed: Vec<serde_json::Value>,
}

#[derive(Serialize)]
struct LogRow {
    file: String,
    sha256: String,
    format: u32,
    seed: String,
    shard: String,
    method: String,
    checked_batches: usize,
    cost: Vec<Cost>,
}

/// The work of one kind of machine with one build.
#[derive(Serialize)]
struct Cost {
    cpu_model: String,
    kernel: String,
    version: String,
    commit: Option<String>,
    stretches: usize,
    tasks: u64,
    core_seconds: f64,
    started: Option<String>,
    last_saved: Option<String>,
}

#[derive(Serialize)]
struct FileRow {
    file: String,
    sha256: String,
    format: u32,
    shard: String,
    tasks_done: u64,
    subtotal: String,
}

#[derive(Serialize)]
struct SubtotalRow {
    start: u64,
    end: u64,
    solutions: String,
    /// The sum from position 0, by which reports whose rows differ can still be compared at every end that they share.
    running_total: String,
}

impl Record {
    pub fn new(
        saved: &SavedRun,
        count: &Count,
        planned: &PlannedChecks,
        verified: Option<&LoggedVerification>,
    ) -> Self {
        let file = |file: &SavedFile| FileRow {
            file: file.path().to_string_lossy().into_owned(),
            sha256: file.sha256(),
            format: file.format(),
            shard: file.shard().to_string(),
            tasks_done: file.tasks_done(),
            subtotal: file.subtotal().to_string(),
        };
        let subtotals = saved.subtotals().into_iter().scan(0, |sum, subtotal| {
            *sum += subtotal.solutions;
            let start = subtotal.positions.start;
            let end = subtotal.positions.end;
            Some(SubtotalRow { start, end, solutions: subtotal.solutions.to_string(), running_total: sum.to_string() })
        });
        let untimed: BTreeMap<String, u64> =
            saved.files().iter().map(|file| (file.sha256(), file.untimed_tasks())).collect();
        Self {
            report: "nqueens report 1",
            n: saved.board().size(),
            solutions: count.solutions.to_string(),
            unique: count.unique.map(|unique| unique.to_string()),
            half_turn: count.half_turn.map(|solutions| solutions.to_string()),
            quarter_turn: count.quarter_turn.map(|solutions| solutions.to_string()),
            claimed: claim(count).map(|claimed| claimed.to_string()),
            matches_claim: claim(count).map(|claimed| claimed == count.solutions),
            run: Run {
                definition: saved.definition(),
                command: format!("nqueens count {}", saved.arguments().join(" ")),
                method: count.method.to_string(),
                split_rows: count.split_rows,
                symmetry: count.symmetry.map(|symmetry| symmetry.to_string()),
                tasks: count.tasks,
            },
            checks: checks_passed(count),
            checks_left_out: Vec::from_iter(planned.lacks_slide_sums.then(|| Check::Slide.to_string())),
            slide_sum: count.slide_sum.map(slide_sum),
            verification: verified.map(Verified::new),
            merged: Merged {
                date: date(SystemTime::now()),
                version: env!("CARGO_PKG_VERSION"),
                commit: nqueens::COMMIT,
            },
            core_seconds: saved.core_time().map(|time| time.as_secs_f64()),
            untimed_tasks: untimed.values().sum(),
            repeated_tasks: saved.tasks_repeated(),
            cost: costs(&saved.stretches()),
            files: saved.files().iter().map(file).collect(),
            subtotals: subtotals.collect(),
        }
    }
}

impl Verified {
    fn new(verified: &LoggedVerification) -> Self {
        let LoggedVerification { saved_batches, checked_batches, checked_cells, ref logs, .. } = *verified;
        let row = |log: &VerifyLog| LogRow {
            file: log.path.to_string_lossy().into_owned(),
            sha256: log.sha256.clone(),
            format: log.format,
            seed: log.seed.to_string(),
            shard: log.shard.to_string(),
            method: log.method.to_string(),
            checked_batches: log.checked_batches,
            cost: costs(&log.stretches),
        };
        let seed = logs.first().map(|log| log.seed).filter(|&seed| logs.iter().all(|log| log.seed == seed));
        let caught = verified.wrong_batches_caught(CONFIDENCE);
        Self {
            saved_batches,
            checked_batches,
            checked_cells,
            differences: verified.differences.iter().map(|it| difference_json(it, "file")).collect(),
            seed: seed.map(|seed| seed.to_string()),
            confidence: CONFIDENCE,
            wrong_batches_caught: caught,
            wrong_share_caught: caught.map(|wrong| wrong as f64 / saved_batches as f64),
            logs: logs.iter().map(row).collect(),
            once_differed: verified.once_differed.iter().map(|it| difference_json(it, "log")).collect(),
        }
    }
}

/// A merge that fails a check gives no count, so all that applied have passed.
fn checks_passed(count: &Count) -> Vec<String> {
    let mut checks = ["checksums", "one run", "every task once", "no contradiction"].map(str::to_owned).to_vec();
    checks.extend(count.matches_published.then(|| "published total".to_owned()));
    checks.extend(human::names(&count.checks));
    checks
}

fn costs(stretches: &[Stretch]) -> Vec<Cost> {
    let mut groups: BTreeMap<_, Vec<&Stretch>> = BTreeMap::new();
    for stretch in stretches {
        let Stretch { cpu_model, kernel, version, commit, .. } = stretch.clone();
        groups.entry((cpu_model, kernel, version, commit)).or_default().push(stretch);
    }
    let costs = groups.into_iter().map(|((cpu_model, kernel, version, commit), group)| Cost {
        cpu_model,
        kernel,
        version,
        commit,
        stretches: group.len(),
        tasks: group.iter().fold(0, |tasks, stretch| stretch.tasks.saturating_add(tasks)),
        core_seconds: group.iter().map(|stretch| stretch.core_time.as_secs_f64()).sum(),
        started: group.iter().map(|stretch| stretch.started).min().map(date),
        last_saved: group.iter().map(|stretch| stretch.saved).max().map(date),
    });
    costs.collect()
}
