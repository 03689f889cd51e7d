//! What a recount will cost, told before it starts. One batch of a large board can take days.

use super::route::Route;
use crate::SavedRun;
use crate::plural::plural;

/// A recount that is expected to take less CPU time than this many seconds starts without a word.
const LONG_RECOUNT: f64 = 60.0;

/// A plain search takes at least this many times as long as the method that it checks.
const PLAIN_SLOWDOWN: f64 = 100.0;

/// From this size a recount is likely to be long, if nothing says how long the count took.
const LARGE_BOARD: usize = 22;

/// What to tell a person who is about to recount `tasks` of `saved` on `threads`. Nothing if that is soon done.
pub(super) fn forecast(saved: &SavedRun, route: Route, tasks: u64, threads: usize) -> Option<String> {
    let remedy = "--sample, --shard and --time-limit shorten it";
    let work = format!("the recount of {}", plural(tasks, "task"));
    let Some(seconds_per_task) = saved.core_seconds_per_task() else {
        let is_long = tasks > 0 && saved.board().size() >= LARGE_BOARD;
        return is_long.then(|| format!("{work} may take long, but the files hold no times to tell by; {remedy}"));
    };
    let (slowdown, basis) = match route.is_plain {
        true => (PLAIN_SLOWDOWN, format!("{PLAIN_SLOWDOWN} times what they took to count, and it may be far more")),
        false => (1.0, "what they took to count, and a slower kernel takes longer".to_owned()),
    };
    let seconds = slowdown * seconds_per_task * tasks as f64;
    // Each task is recounted by one thread.
    let threads = tasks.min(threads as u64);
    (seconds >= LONG_RECOUNT).then(|| {
        let wall_time = format!("{} hours on {}", hours(seconds / threads as f64), plural(threads, "thread"));
        format!("{work} will take about {} core-hours, or {wall_time}: that is {basis}; {remedy}", hours(seconds))
    })
}

/// With two significant digits at least.
fn hours(seconds: f64) -> String {
    let hours = seconds / 3600.0;
    format!("{hours:.*}", (1.0 - hours.log10().floor()).max(0.0) as usize)
}
