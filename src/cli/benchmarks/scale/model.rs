//! What a split would allow on more workers than the machine has, by replaying the measured tasks.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::measure::{Run, Task};

pub const MOST_WORKERS: usize = 1024;

pub const CAVEAT: &str = "The model replays the CPU times of one thread's tasks on ideal workers, and leaves out \
                          shared caches, memory bandwidth, SMT and clock speed.";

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
        let tasks = &run.tasks;
        let work = replay(tasks, 1);
        let predict = |workers: usize| {
            let time = replay(tasks, workers);
            let speedup = if time.is_zero() { 1.0 } else { work.div_duration_f64(time) };
            Prediction { workers, seconds: time.as_secs_f64(), speedup, efficiency: speedup / workers as f64 }
        };
        let workers: BTreeSet<usize> = (0..=MOST_WORKERS.ilog2()).map(|power| 1 << power).chain(measured).collect();
        Self {
            split_rows,
            tasks: tasks.len(),
            total_work_seconds: work.as_secs_f64(),
            longest_task_seconds: tasks.iter().map(|task| task.cpu_seconds).fold(0.0, f64::max),
            predictions: workers.into_iter().map(predict).collect(),
        }
    }
}

/// The time to finish on `workers` that behave as in a real run. A worker takes the pieces of its task one by one, and
/// then starts the next task. Only when none is left to start does it take pieces of another worker's task.
///
/// The pieces are not timed one by one, so those of a task are taken to be equally long.
fn replay(tasks: &[Task], workers: usize) -> Duration {
    let mut pieces_left = Vec::from_iter(tasks.iter().map(|task| task.pieces));
    let mut unstarted = 0..tasks.len();
    // No task before this one has a piece left.
    let mut oldest = 0;
    // For each worker that may still find work: when it is free, and the task of its last piece.
    let mut busy = BinaryHeap::from(vec![Reverse((Duration::ZERO, None::<usize>)); workers]);
    let mut end = Duration::ZERO;
    while let Some(Reverse((now, own))) = busy.pop() {
        end = now;
        while pieces_left.get(oldest) == Some(&0) {
            oldest += 1;
        }
        let task = own.filter(|&own| pieces_left[own] > 0).or_else(|| unstarted.next()).unwrap_or(oldest);
        if let Some(Task { cpu_seconds, pieces, .. }) = tasks.get(task) {
            pieces_left[task] -= 1;
            busy.push(Reverse((now + Duration::from_secs_f64(cpu_seconds / f64::from(*pieces)), Some(task))));
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each task is its seconds and its number of pieces.
    fn finish(tasks: &[(u8, u32)], workers: usize) -> u64 {
        let task = |&(seconds, pieces): &(u8, u32)| {
            let seconds = f64::from(seconds);
            Task { worker: 0, start: 0.0, seconds, cpu_seconds: seconds, is_help: false, pieces }
        };
        replay(&Vec::from_iter(tasks.iter().map(task)), workers).as_secs()
    }

    #[test]
    fn the_replay_follows_the_order_of_the_tasks() {
        // Two workers: 3 + 1 + 5 beside 2 + 4. Three: 3 + 5 beside 2 + 1 and 4.
        let tasks = [3, 2, 4, 1, 5].map(|seconds| (seconds, 1));
        assert_eq!([1, 2, 3, 5, 1024].map(|workers| finish(&tasks, workers)), [15, 9, 8, 5, 5]);
        assert_eq!(finish(&[], 2), 0);
    }

    #[test]
    fn idle_workers_share_the_pieces_of_a_task() {
        assert_eq!([1, 2, 3, 4, 1024].map(|workers| finish(&[(12, 4)], workers)), [12, 6, 6, 3, 3]);
    }

    #[test]
    fn a_task_that_is_left_to_start_comes_before_help() {
        // The second worker does 1 and then 8. Had it helped first, the 8 would have started after 3 s.
        assert_eq!(finish(&[(6, 6), (1, 1), (8, 1)], 2), 9);
        // Here it is idle after 2 s, and takes two of the four pieces that are left.
        assert_eq!(finish(&[(6, 6), (1, 1), (1, 1)], 2), 4);
    }
}
