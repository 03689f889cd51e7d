//! What a split would allow on more workers than the machine has, by replaying the measured tasks.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::measure::Run;

pub const MOST_WORKERS: usize = 1024;

pub const CAVEAT: &str = "The model replays the CPU times of one thread's tasks on ideal workers, and leaves out \
                          shared caches, memory bandwidth, SMT and clock speed.";

/// The sizes of the blocks that workers share are not timed, so the model cannot replay them.
pub const WHOLE_TASKS: &str = "It keeps each task on one worker. Under colour, idle workers help with running tasks, \
                               so a real run can beat the model where tasks are few.";

/// The model of one split depth, or of a method that has none.
#[derive(Serialize, Deserialize)]
pub struct Split {
    pub split_rows: Option<usize>,
    pub tasks: usize,
    pub total_work_seconds: f64,
    pub longest_task_seconds: f64,
    pub predictions: Vec<Prediction>,
}

#[derive(Serialize, Deserialize)]
pub struct Prediction {
    pub workers: usize,
    pub seconds: f64,
    pub speedup: f64,
    pub efficiency: f64,
}

impl Split {
    /// From a run on one thread, for the powers of two and the `measured` thread counts.
    pub fn new(split_rows: Option<usize>, run: &Run, measured: impl Iterator<Item = usize>) -> Self {
        let tasks: Vec<Duration> = run.tasks.iter().map(|task| Duration::from_secs_f64(task.cpu_seconds)).collect();
        let work = replay(&tasks, 1);
        let predict = |workers: usize| {
            let time = replay(&tasks, workers);
            let speedup = if time.is_zero() { 1.0 } else { work.div_duration_f64(time) };
            Prediction { workers, seconds: time.as_secs_f64(), speedup, efficiency: speedup / workers as f64 }
        };
        let workers: BTreeSet<usize> = (0..=MOST_WORKERS.ilog2()).map(|power| 1 << power).chain(measured).collect();
        Self {
            split_rows,
            tasks: tasks.len(),
            total_work_seconds: work.as_secs_f64(),
            longest_task_seconds: tasks.iter().max().map_or(0.0, Duration::as_secs_f64),
            predictions: workers.into_iter().map(predict).collect(),
        }
    }
}

/// The time to finish when each task in turn goes to the worker that is free first, as in a real run.
fn replay(tasks: &[Duration], workers: usize) -> Duration {
    let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); workers]);
    for &task in tasks {
        if let Some(mut first) = free_at.peek_mut() {
            first.0 += task;
        }
    }
    free_at.into_iter().map(|time| time.0).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finish(tasks: &[u64], workers: usize) -> u64 {
        replay(&tasks.iter().map(|&seconds| Duration::from_secs(seconds)).collect::<Vec<_>>(), workers).as_secs()
    }

    #[test]
    fn the_replay_follows_the_order_of_the_tasks() {
        // Two workers: 3 + 1 + 5 beside 2 + 4. Three: 3 + 5 beside 2 + 1 and 4.
        assert_eq!([1, 2, 3, 5, 1024].map(|workers| finish(&[3, 2, 4, 1, 5], workers)), [15, 9, 8, 5, 5]);
        assert_eq!([finish(&[1, 1, 2], 2), finish(&[2, 1, 1], 2), finish(&[], 2)], [3, 2, 0]);
    }
}
