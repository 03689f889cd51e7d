//! How fast a run is going, from the dates in its files.

use std::time::{Duration, SystemTime};

use nqueens::Stretch;

/// A shard has stalled when it has saved nothing for the time of this many mean tasks, since tasks differ severalfold.
const SILENT_TASKS: f64 = 10.0;

/// But never sooner than this, since clocks differ and files travel.
const LEAST_PATIENCE: Duration = Duration::from_secs(300);

/// The pace is that of so many times the patience. More would be steadier, and slower to notice a lost machine.
const WINDOW: f64 = 12.0;

/// What the pace needs of a [`Stretch`], in seconds.
pub struct Stint {
    started: f64,
    saved: f64,
    tasks: f64,
    core_time: f64,
}

impl From<&Stretch> for Stint {
    fn from(stretch: &Stretch) -> Self {
        let started = seconds(stretch.started);
        let saved = seconds(stretch.saved);
        Self { started, saved, tasks: stretch.tasks as f64, core_time: stretch.core_time.as_secs_f64() }
    }
}

fn seconds(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

/// The longest that a shard at work should go without a save.
pub fn patience(stints: &[Stint]) -> Duration {
    let (time, tasks) = stints.iter().fold((0.0, 0.0), |sum, stint| (sum.0 + stint.core_time, sum.1 + stint.tasks));
    Duration::try_from_secs_f64(SILENT_TASKS * time / tasks).unwrap_or_default().max(LEAST_PATIENCE)
}

/// The recent pace of all machines together, with the tasks of each stint spread evenly over it. Nothing if none has
/// saved within `patience`.
pub fn tasks_per_second(stints: &[Stint], now: SystemTime, patience: Duration) -> Option<f64> {
    let now = seconds(now);
    let patience = patience.as_secs_f64();
    stints.iter().find(|stint| now - stint.saved <= patience)?;
    let recent = || stints.iter().filter(|stint| stint.saved > now - WINDOW * patience);
    let start = recent().map(|stint| stint.started).fold(now, f64::min).max(now - WINDOW * patience);
    let within = |stint: &Stint| match stint.started < start {
        true => stint.tasks * (stint.saved - start) / (stint.saved - stint.started),
        false => stint.tasks,
    };
    // Dates are to the second.
    Some(recent().map(within).sum::<f64>() / (now - start).max(1.0)).filter(|&pace| pace > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_is_that_of_the_last_hour_however_the_work_is_cut_up() {
        let stint = |started: f64, saved: f64| Stint { started, saved, tasks: 2.0 * (saved - started), core_time: 1.0 };
        let pace = |stints: &[Stint]| {
            tasks_per_second(stints, SystemTime::UNIX_EPOCH + Duration::from_secs(10_000), patience(stints))
        };
        let in_turn = Vec::from_iter((0..100).map(|at| stint(100.0 * f64::from(at), 100.0 * f64::from(at + 1))));
        assert_eq!(pace(&in_turn), Some(2.0));
        assert_eq!(pace(&[stint(0.0, 10_000.0), stint(5000.0, 10_000.0), stint(0.0, 6000.0)]), Some(4.0));
        assert_eq!(pace(&[stint(9990.0, 10_000.0)]), Some(2.0));
        assert_eq!([pace(&[stint(0.0, 9000.0)]), pace(&[])], [None, None]);
    }

    #[test]
    fn long_tasks_are_waited_for_longer() {
        assert_eq!(patience(&[Stint { started: 0.0, saved: 0.0, tasks: 4.0, core_time: 4000.0 }]).as_secs(), 10_000);
    }
}
