//! When each worker of one run was busy, in few enough boxes to save and to draw.

use serde::{Deserialize, Serialize};

use super::measure::{Measured, Sweep, Task};

/// About the most boxes. Past it, neighbouring tasks share a box.
const MOST_BOXES: usize = 600;

#[derive(Clone, Serialize, Deserialize)]
pub struct Timeline {
    pub threads: usize,
    pub split_rows: Option<usize>,
    pub seconds: f64,
    pub tasks_per_box: usize,
    /// The worker, the start and the end of each, by worker and then by time.
    pub boxes: Vec<(usize, f32, f32)>,
}

impl Timeline {
    pub fn of_each_split(sweep: &Sweep) -> Vec<Self> {
        let splits = sweep.measured.chunk_by(|one, next| one.setting.split_rows == next.setting.split_rows);
        splits.filter_map(Self::of_split).collect()
    }

    /// The run on the most threads shows best where workers idle.
    fn of_split(split: &[Measured]) -> Option<Self> {
        let with_tasks = split.iter().filter(|measured| !measured.typical().tasks.is_empty());
        let busiest = with_tasks.max_by_key(|measured| measured.setting.threads)?;
        let run = busiest.typical();
        let setting = busiest.setting;
        let mut tasks = run.tasks.clone();
        let tasks_per_box = run.tasks.len().div_ceil(MOST_BOXES);
        tasks.sort_by(|one, other| one.worker.cmp(&other.worker).then(one.start.total_cmp(&other.start)));
        let span = |tasks: &[Task]| {
            let first = tasks[0];
            let last = tasks[tasks.len() - 1];
            (first.worker, first.start as f32, (last.start + last.seconds) as f32)
        };
        let workers = tasks.chunk_by(|one, next| one.worker == next.worker);
        let boxes = workers.flat_map(|own| own.chunks(tasks_per_box)).map(span).collect();
        Some(Self {
            threads: setting.threads,
            split_rows: setting.split_rows,
            seconds: run.seconds,
            tasks_per_box,
            boxes,
        })
    }
}
