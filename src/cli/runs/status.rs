//! `nqueens status`.

mod text;

use std::cell::RefCell;
use std::time::SystemTime;

use anyhow::Result;
use nqueens::{Check, Counter, DamagedFile, SavedRun, ShardState, ShardStatus};
use serde::{Serialize, Serializer};

use super::pace::{self, Stint};
use super::{StatusArgs, date, resubmit, shell};
use crate::cli::values::TextOrJson;
use crate::cli::{human, output};

/// A list with an item for each of up to a million shards. They are made as they are printed, so it can be printed
/// once.
struct Streamed<'a, T>(RefCell<Box<dyn Iterator<Item = T> + 'a>>);

impl<T: Serialize> Serialize for Streamed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

#[derive(Serialize)]
struct Status<'a> {
    n: usize,
    complete: bool,
    tasks: u64,
    tasks_done: u64,
    core_seconds: Option<f64>,
    core_seconds_left: Option<f64>,
    shards: Streamed<'a, ShardRow>,
    method: String,
    untimed_files: usize,
    tasks_tangled: u64,
    shard_count: u32,
    array: Option<String>,
    resubmit: Streamed<'a, String>,
    next: Option<String>,
    damaged_files: Vec<DamagedRow>,
    stalled_shards: Vec<String>,
    tasks_per_hour: Option<f64>,
    seconds_left: Option<f64>,
    checks: Vec<String>,
    checks_left_out: Vec<String>,
}

#[derive(Serialize)]
struct DamagedRow {
    file: String,
    cause: String,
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

pub fn run(args: &StatusArgs, counter: &Counter) -> Result<()> {
    let saved = SavedRun::survey(&args.files)?;
    let now = SystemTime::now();
    let shards = saved.shard_statuses();
    let planned = counter.planned_checks_of(&saved);
    let stints = Vec::from_iter(saved.stretches().iter().map(Stint::from));
    let patience = pace::patience(&stints);
    let is_stalled = |status: &ShardStatus| {
        let is_silent = |time: SystemTime| now.duration_since(time).is_ok_and(|age| age > patience);
        // What is left of a shard that was divided is up to its parts.
        let is_divided = status.shard.count() < saved.shards() && saved.shards().is_multiple_of(status.shard.count());
        status.state == ShardState::Partial && !is_divided && last_saved(status).is_some_and(is_silent)
    };
    let is_unfinished = |it: &&ShardStatus| it.shard.count() == saved.shards() && it.state != ShardState::Done;
    let unfinished = Vec::from_iter(shards.iter().filter(is_unfinished).map(|status| status.shard.index()));
    let array = human::ranges(&unfinished);
    // Those that may be running come last.
    let urgency = |status: &&ShardStatus| (!is_stalled(status), !status.files.is_empty(), last_saved(status));
    let pressing = shards.iter().filter(is_unfinished).min_by_key(urgency).map(|status| status.shard.index());
    let commands = resubmit::commands(&saved, &args.files, &unfinished, pressing);
    let complete = unfinished.is_empty() && saved.damaged_files().is_empty();
    let pace = pace::tasks_per_second(&stints, now, patience).filter(|_| !unfinished.is_empty());

    let damaged =
        |file: &DamagedFile| DamagedRow { file: file.path.to_string_lossy().into_owned(), cause: file.cause.clone() };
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
        complete,
        tasks: saved.tasks(),
        tasks_done: saved.tasks_done(),
        core_seconds: saved.core_time().map(|time| time.as_secs_f64()),
        core_seconds_left: saved.core_time_left().map(|time| time.as_secs_f64()),
        shards: Streamed(RefCell::new(Box::new(shards.iter().map(row)))),
        method: saved.method().to_string(),
        untimed_files: saved.files().iter().filter(|file| file.format() == 1 || file.untimed_tasks() > 0).count(),
        tasks_tangled: saved.tasks_tangled(),
        shard_count: saved.shards(),
        array: (!unfinished.is_empty()).then_some(array),
        resubmit: Streamed(RefCell::new(commands.all)),
        next: commands.next.or_else(|| complete.then(|| format!("nqueens merge {}", shell::words(&args.files)))),
        damaged_files: saved.damaged_files().iter().map(damaged).collect(),
        stalled_shards: shards.iter().filter(|it| is_stalled(it)).map(|status| status.shard.to_string()).collect(),
        tasks_per_hour: pace.map(|pace| 3600.0 * pace),
        seconds_left: pace.map(|pace| (saved.tasks() - saved.tasks_done()) as f64 / pace),
        checks: planned.names(),
        checks_left_out: Vec::from_iter(planned.lacks_slide_sums.then(|| Check::Slide.to_string())),
    };
    output::stream(|out| match args.format {
        TextOrJson::Json => {
            serde_json::to_writer(&mut *out, &status)?;
            writeln!(out)
        }
        TextOrJson::Text => {
            text::Page { saved: &saved, status: &status, shards: &shards, patience, all: args.all }.write(out)
        }
    })
}

fn last_saved(status: &ShardStatus) -> Option<SystemTime> {
    status.files.iter().filter_map(|file| file.last_saved()).max()
}
