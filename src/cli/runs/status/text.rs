//! The status for a person, on one screen unless all of it is asked for.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use nqueens::{SavedRun, ShardState, ShardStatus};

use super::{Status, last_saved};
use crate::cli::console::shown;
use crate::cli::human;
use crate::cli::runs::{date, resubmit};

const SCREEN_LINES: usize = 24;

/// The damaged files that are named, the characters of a list of shards, and those of a command, which may wrap.
const MOST_DAMAGED: usize = 3;
const LIST_WIDTH: usize = 36;
const COMMAND_WIDTH: usize = 320;

/// The end of a run is given as a date if it is nearer than this many seconds, which is a century.
const HORIZON: f64 = 3.2e9;

pub struct Page<'a, 'b> {
    pub(super) saved: &'a SavedRun,
    pub(super) status: &'a Status<'b>,
    pub(super) shards: &'a [ShardStatus<'a>],
    /// The silence after which a shard counts as stalled.
    pub(super) patience: Duration,
    pub(super) all: bool,
}

impl Page<'_, '_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let fields = self.progress().into_iter().chain(self.trouble());
        let summary = String::from_iter(fields.map(|(label, value)| format!("{label:10}  {value}\n"))) + &self.advice();
        // The table has a heading and a blank line. The summary comes last, where it stays in sight.
        let fits = self.shards.len() + 2 + summary.lines().count() <= SCREEN_LINES;
        if self.all || fits {
            write_table(self.shards, out)?;
        }
        out.write_all(summary.as_bytes())?;
        if self.all {
            self.status.resubmit.0.borrow_mut().try_for_each(|command| writeln!(out, "{command}"))?;
        }
        Ok(())
    }

    fn progress(&self) -> Vec<(&str, String)> {
        let status = self.status;
        let share = if status.array.is_none() { 1.0 } else { status.tasks_done as f64 / status.tasks as f64 };
        let states = [ShardState::Done, ShardState::Partial, ShardState::Absent]
            .map(|state| format!("{} {state}", self.shards.iter().filter(|shard| shard.state == state).count()));
        let checks = if status.checks.is_empty() { "none".to_owned() } else { status.checks.join(", ") };
        let mut fields = vec![
            ("run", self.saved.arguments().join(" ")),
            ("checks", checks),
            ("tasks", format!("{} of {} done ({})", status.tasks_done, status.tasks, human::percent_done(share))),
            ("shards", states.join(", ")),
            ("core time", self.core_time()),
        ];
        if !status.checks_left_out.is_empty() {
            fields.insert(2, ("", "no slide check, since some tasks were saved in format 1 or 2".to_owned()));
        }
        if let Some((pace, left)) = status.tasks_per_hour.zip(status.seconds_left) {
            let end =
                (left < HORIZON).then(|| format!(", at {}", date(SystemTime::now() + Duration::from_secs_f64(left))));
            fields.push(("pace", format!("{pace:.*} tasks an hour", if pace < 100.0 { 2 } else { 0 })));
            fields.push(("ends", format!("in about {}{}", human::seconds(left), end.unwrap_or_default())));
        } else if status.array.is_some() {
            fields.push(("pace", format!("unknown; no work was timed in the last {}", self.patience())));
        }
        fields
    }

    fn core_time(&self) -> String {
        let status = self.status;
        let Some(spent) = status.core_seconds else { return "not recorded in files of format 1".to_owned() };
        let left = status.core_seconds_left.filter(|_| status.array.is_some());
        let left = left.map_or(String::new(), |left| format!(", about {} left", human::seconds(left)));
        let untimed = match status.untimed_files {
            0 => String::new(),
            files => format!(" (without the untimed tasks of {})", human::plural(files, "file")),
        };
        format!("{} spent{untimed}{left}", human::seconds(spent))
    }

    fn trouble(&self) -> Vec<(&str, String)> {
        let status = self.status;
        let damaged = self.saved.damaged_files();
        let mut fields = Vec::from_iter(resubmit::tangle(self.saved).map(|tangle| ("overlap", tangle)));
        if let Some(array) = status.array.as_ref().filter(|_| status.shard_count > 1) {
            fields.push(("unfinished", format!("--array={} of {} shards", self.cut(array), status.shard_count)));
        }
        if !status.stalled_shards.is_empty() {
            let count = status.stalled_shards.len();
            let list = self.cut(&status.stalled_shards.join(","));
            fields.push(("stalled", format!("{count} with no save for {}: {list}", self.patience())));
        }
        let named = if self.all { damaged.len() } else { damaged.len().min(MOST_DAMAGED) };
        for file in &damaged[..named] {
            // The remedy follows the cause, and the command below is one.
            let cause = file.cause.split_once("; ").filter(|_| !self.all).map_or(&*file.cause, |(cause, _)| cause);
            fields.push(("damaged", format!("{}: {cause}", shown(&file.path))));
        }
        fields.extend((named < damaged.len()).then(|| ("", format!("and {} more", damaged.len() - named))));
        fields
    }

    fn advice(&self) -> String {
        let status = self.status;
        match &status.next {
            None => {
                "\nEvery task is done. Move the damaged files away, and `nqueens merge` gives the total.\n".to_owned()
            }
            Some(next) if status.complete && (self.all || next.len() <= COMMAND_WIDTH) => {
                format!("\nThe run is complete. For the total:\n{next}\n")
            }
            Some(_) if status.complete => {
                "\nThe run is complete. `nqueens merge` with the same files gives the total.\n".to_owned()
            }
            Some(_) if self.all => "\nTo finish what is not still running:\n".to_owned(),
            Some(next) if next.len() > COMMAND_WIDTH => "\nThe next command is long; --all shows it.\n".to_owned(),
            Some(next) => {
                format!("\nNext, unless it is still running (--all lists every shard and command):\n{next}\n")
            }
        }
    }

    fn patience(&self) -> String {
        human::seconds(self.patience.as_secs_f64())
    }

    /// As many whole items of `list` as fit.
    fn cut(&self, list: &str) -> String {
        let end = list.get(..=LIST_WIDTH).filter(|_| !self.all).and_then(|start| start.rfind(','));
        end.map_or(list.to_owned(), |end| format!("{},...", &list[..end]))
    }
}

/// Each row is made twice, for its width and to be written, since there may be a million.
fn write_table(shards: &[ShardStatus], out: &mut dyn Write) -> io::Result<()> {
    let when = |time: SystemTime| {
        let age = time.elapsed().unwrap_or_default().max(Duration::from_secs(1));
        format!("{} ({} ago)", date(time), human::seconds(age.as_secs_f64()))
    };
    let row = |status: &ShardStatus| {
        let files = Vec::from_iter(status.files.iter().map(|file| shown(file.path()))).join(" ");
        let done = format!("{}/{}", status.tasks_done, status.tasks);
        let when = last_saved(status).map(when).unwrap_or_default();
        [status.shard.to_string(), status.state.to_string(), done, when, files]
    };
    let heading = ["shard", "state", "tasks done", "last saved", "files"];
    let rows = || [heading.map(str::to_owned)].into_iter().chain(shards.iter().map(row));
    let [one, two, three, four] =
        rows().fold([0; 4], |widths, row| std::array::from_fn(|column| row[column].len().max(widths[column])));
    for [shard, state, done, when, files] in rows() {
        let line = format!("{shard:>one$}  {state:two$}  {done:>three$}  {when:four$}  {files}");
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out)
}
