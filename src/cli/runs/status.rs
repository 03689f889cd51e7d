//! `nqueens status`.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use nqueens::{SavedRun, ShardStatus};
use serde::Serialize;

use super::{StatusArgs, date, resubmit};
use crate::cli::console::shown;
use crate::cli::values::TextOrJson;
use crate::cli::{human, output};

#[derive(Serialize)]
struct Status {
    n: usize,
    complete: bool,
    tasks: u64,
    tasks_done: u64,
    core_seconds: Option<f64>,
    core_seconds_left: Option<f64>,
    shards: Vec<ShardRow>,
    method: String,
    untimed_files: usize,
    tasks_tangled: u64,
    shard_count: u32,
    array: Option<String>,
    resubmit: Vec<String>,
}

#[derive(Serialize)]
struct ShardRow {
    shard: String,
    state: String,
    tasks: u64,
    tasks_done: u64,
    last_saved: Option<String>,
    files: Vec<String>,
}

pub fn run(args: &StatusArgs) -> Result<()> {
    let saved = SavedRun::open(&args.files)?;
    let (shards, unfinished) = (saved.shard_statuses(), saved.unfinished_shards());
    let row = |status: &ShardStatus| ShardRow {
        shard: status.shard.to_string(),
        state: status.state.to_string(),
        tasks: status.tasks,
        tasks_done: status.tasks_done,
        last_saved: last_saved(status).map(date),
        files: status.files.iter().map(|file| file.path().to_string_lossy().into_owned()).collect(),
    };
    let status = Status {
        n: saved.board().size(),
        complete: unfinished.is_empty(),
        tasks: saved.tasks(),
        tasks_done: saved.tasks_done(),
        core_seconds: saved.core_time().map(|time| time.as_secs_f64()),
        core_seconds_left: saved.core_time_left().map(|time| time.as_secs_f64()),
        shards: shards.iter().map(row).collect(),
        method: saved.method().to_string(),
        untimed_files: saved.files().iter().filter(|file| file.format() == 1).count(),
        tasks_tangled: saved.tasks_tangled(),
        shard_count: saved.shards(),
        array: (!unfinished.is_empty()).then(|| resubmit::array(&unfinished)),
        resubmit: resubmit::commands(&saved),
    };
    match args.format {
        TextOrJson::Json => output::json(&status),
        // The summary comes last, where it stays in sight below thousands of shards.
        TextOrJson::Text => output::print(table(&shards)).and_then(|()| summary(&saved, &status)),
    }
}

fn last_saved(status: &ShardStatus) -> Option<SystemTime> {
    status.files.iter().filter_map(|file| file.last_saved()).max()
}

fn table(shards: &[ShardStatus]) -> String {
    let when = |time: SystemTime| {
        let age = time.elapsed().unwrap_or_default().max(Duration::from_secs(1));
        format!("{} ({} ago)", date(time), human::seconds(age.as_secs_f64()))
    };
    let mut rows = vec![["shard", "state", "tasks done", "last saved", "files"].map(str::to_owned)];
    rows.extend(shards.iter().map(|status| {
        let files = Vec::from_iter(status.files.iter().map(|file| shown(file.path()))).join(" ");
        let (done, when) = (format!("{}/{}", status.tasks_done, status.tasks), last_saved(status).map(when));
        [status.shard.to_string(), status.state.to_string(), done, when.unwrap_or_default(), files]
    }));
    let [one, two, three, four] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let mut text = String::new();
    for [shard, state, done, when, files] in &rows {
        let line = format!("{shard:>one$}  {state:two$}  {done:>three$}  {when:four$}  {files}");
        let _ = writeln!(text, "{}", line.trim_end());
    }
    text + "\n"
}

fn summary(saved: &SavedRun, status: &Status) -> Result<()> {
    let share = if status.complete { 1.0 } else { status.tasks_done as f64 / status.tasks as f64 };
    let time = match (status.core_seconds, status.core_seconds_left) {
        (None, _) => "not recorded in files of format 1".to_owned(),
        (Some(spent), left) => {
            let left = left.filter(|_| !status.complete).map(|left| format!(", about {} left", human::seconds(left)));
            let untimed = match status.untimed_files {
                0 => String::new(),
                files => format!(" (without {} of format 1)", human::plural(files, "file")),
            };
            format!("{} spent{untimed}{}", human::seconds(spent), left.unwrap_or_default())
        }
    };
    let mut fields = vec![
        ("run", saved.arguments().join(" ")),
        ("tasks", format!("{} of {} done ({})", status.tasks_done, status.tasks, human::percent_done(share))),
        ("core time", time),
    ];
    fields.extend(resubmit::tangle(saved).map(|tangle| ("overlap", tangle)));
    let Some(array) = &status.array else {
        fields.push(("complete", "`nqueens merge` gives the total".to_owned()));
        return output::fields(&fields);
    };
    if status.shard_count > 1 {
        fields.push(("unfinished", format!("--array={array} of {} shards", status.shard_count)));
    }
    output::fields(&fields)?;
    output::print(format!("\nTo finish what is not still running:\n{}\n", status.resubmit.join("\n")))
}
