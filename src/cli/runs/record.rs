//! `merge --report`: the record of a finished run, for a referee.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use nqueens::{Count, SavedFile, SavedRun, Stretch};
use serde::Serialize;

use super::date;
use crate::cli::console::shown;
use crate::cli::report::claim;
use crate::cli::{human, wrong_usage};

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
    pub fn new(saved: &SavedRun, count: &Count) -> Self {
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
            let (start, end) = (subtotal.positions.start, subtotal.positions.end);
            Some(SubtotalRow { start, end, solutions: subtotal.solutions.to_string(), running_total: sum.to_string() })
        });
        let untimed = saved.files().iter().filter(|file| file.format() == 1);
        let untimed: BTreeMap<String, u64> = untimed.map(|file| (file.sha256(), file.tasks_done())).collect();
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

/// A path that a report can be written to.
pub struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Changes no file, and leaves none behind.
    pub fn check(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        // `--report *.ckpt` takes the first checkpoint for the report.
        let mut start = Vec::new();
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        }
        let is_ours =
            String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').trim_start().starts_with("nqueens ");
        if is_ours || inputs.iter().any(|input| input == path) {
            let cause = format!("{} is a checkpoint or a log, which the report would replace", shown(path));
            return Err(wrong_usage(format!("{cause}; name another file for it")));
        }
        let destination = Self(path);
        let probe = || {
            if path.is_file() || path.is_dir() {
                File::options().write(true).open(path)?;
            }
            destination.draft()?.map_or(Ok(()), |(draft, _)| File::create(&draft).and_then(|_| fs::remove_file(draft)))
        };
        probe().with_context(|| destination.failure())?;
        Ok(destination)
    }

    /// Where to write first, so that a full disk spares an earlier report, and the name to give that. Nothing for a
    /// device or a pipe.
    fn draft(&self) -> io::Result<Option<(PathBuf, PathBuf)>> {
        let target = match fs::metadata(self.0) {
            Ok(metadata) if !metadata.is_file() => return Ok(None),
            Ok(_) => fs::canonicalize(self.0)?,
            Err(_) => self.0.to_owned(),
        };
        let mut draft = target.clone().into_os_string();
        draft.push(format!(".{}.part", std::process::id()));
        Ok(Some((draft.into(), target)))
    }

    pub fn write(&self, record: &Record) -> Result<()> {
        let text = serde_json::to_string_pretty(record)? + "\n";
        let write = || match self.draft()? {
            None => File::options().write(true).open(self.0)?.write_all(text.as_bytes()),
            Some((draft, target)) => fs::write(&draft, &text)
                .and_then(|()| fs::rename(&draft, target))
                .inspect_err(|_| drop(fs::remove_file(&draft))),
        };
        write().with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("{}: cannot write the report; check the folder, its permissions and its free space", shown(self.0))
    }
}
