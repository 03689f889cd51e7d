//! Taking the measurements. What a run is, and so the clock, comes from the caller.

use std::time::Duration;

use anyhow::{Result, ensure};
use nqueens::{CpuShare, TaskTime};

use super::stats::Load;
use crate::cli::is_interrupt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub threads: usize,
    /// Absent for a method that splits no rows.
    pub split_rows: Option<usize>,
}

/// One worker's stretch on a task, in seconds from the start of the run.
#[derive(Clone, Copy)]
pub struct Task {
    pub worker: usize,
    pub start: f64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The task was another worker's, and has a stretch of its own.
    pub is_help: bool,
    /// The number of pieces of the task, any of which an idle worker could take.
    pub pieces: u32,
}

pub struct Run {
    pub seconds: f64,
    /// In the order in which they were dealt out. They may be dropped, as the next four fields sum them up.
    pub tasks: Vec<Task>,
    task_count: usize,
    work: f64,
    longest_task: f64,
    /// The share of their time on their own tasks for which the workers had a CPU, if the machine was busy.
    pub share_of_busy_cpu: Option<f64>,
    pub solutions: u128,
}

/// A setting and its timed runs, of which there is at least one.
pub struct Measured {
    pub setting: Setting,
    pub runs: Vec<Run>,
}

pub struct Sweep {
    pub measured: Vec<Measured>,
    pub is_interrupted: bool,
}

impl Run {
    pub fn new(elapsed: Duration, timeline: Vec<TaskTime>, solutions: u128) -> Self {
        let task = |time: TaskTime| Task {
            worker: time.worker,
            start: time.start.as_secs_f64(),
            seconds: time.duration.as_secs_f64(),
            cpu_seconds: time.cpu.as_secs_f64(),
            is_help: time.is_help,
            pieces: time.pieces,
        };
        Self::of_tasks(elapsed.as_secs_f64(), timeline.into_iter().map(task).collect(), solutions)
    }

    pub fn of_tasks(seconds: f64, tasks: Vec<Task>, solutions: u128) -> Self {
        let work = tasks.iter().fold(0.0, |work, task| work + task.seconds);
        let own = || tasks.iter().filter(|task| !task.is_help);
        let longest_task = own().map(|task| task.seconds).fold(0.0, f64::max);
        let mut cpu_share = CpuShare::default();
        own().for_each(|task| cpu_share.add(task.worker, task.start..task.start + task.seconds, task.cpu_seconds));
        let share_of_busy_cpu = cpu_share.if_busy();
        Self { seconds, task_count: own().count(), tasks, work, longest_task, share_of_busy_cpu, solutions }
    }

    pub fn load(&self, threads: usize) -> Load {
        let busy = self.work / (threads as f64 * self.seconds);
        Load { busy, tasks: self.task_count, longest_task_seconds: self.longest_task }
    }
}

impl Measured {
    pub fn seconds(&self) -> Vec<f64> {
        self.runs.iter().map(|run| run.seconds).collect()
    }

    /// The run in the middle, or the faster of the two there.
    pub fn typical(&self) -> &Run {
        let mut runs: Vec<&Run> = self.runs.iter().collect();
        runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        runs[(runs.len() - 1) / 2]
    }
}

impl Sweep {
    /// Goes through all `settings` once per round, so that a change in the machine's speed touches them alike. An
    /// interrupt keeps what has been timed.
    pub fn measure(
        settings: &[Setting],
        warmup: usize,
        rounds: usize,
        mut run: impl FnMut(Setting) -> Result<Run>,
    ) -> Result<Self> {
        let mut measured: Vec<Measured> = Vec::new();
        let mut solutions = None;
        let first_round = (0..settings.len()).flat_map(|index| (0..=warmup).map(move |turn| (index, turn == warmup)));
        for (index, is_timed) in
            first_round.chain((1..rounds).flat_map(|_| (0..settings.len()).map(|index| (index, true))))
        {
            let run = match run(settings[index]) {
                Err(error) if is_interrupt(&error) => return Ok(Self { measured, is_interrupted: true }),
                run => run?,
            };
            let first = *solutions.get_or_insert(run.solutions);
            ensure!(
                run.solutions == first,
                "WRONG COUNT: one run gave {first} and another {}; suspect the hardware",
                run.solutions
            );
            match measured.get_mut(index) {
                _ if !is_timed => {}
                Some(earlier) => earlier.runs.push(run),
                None => measured.push(Measured { setting: settings[index], runs: vec![run] }),
            }
        }
        Ok(Self { measured, is_interrupted: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: [Setting; 2] = [Setting { threads: 1, split_rows: None }, Setting { threads: 2, split_rows: None }];

    /// Run number `k`, from 1, takes `k` seconds and gives `outcome(k)`.
    fn sweep(outcome: impl Fn(u8) -> Result<u128>) -> Result<Sweep> {
        let mut clock = 0;
        Sweep::measure(&SETTINGS, 1, 3, |_| {
            clock += 1;
            Ok(Run::of_tasks(clock.into(), Vec::new(), outcome(clock)?))
        })
    }

    fn times(sweep: &Sweep) -> Vec<Vec<f64>> {
        sweep.measured.iter().map(Measured::seconds).collect()
    }

    #[test]
    fn warm_ups_are_dropped_and_repeats_interleave() {
        assert_eq!(times(&sweep(|_| Ok(92)).unwrap()), [[2.0, 5.0, 7.0], [4.0, 6.0, 8.0]]);
    }

    #[test]
    fn an_interrupt_keeps_the_timed_runs() {
        let sweep = sweep(|run| if run < 6 { Ok(92) } else { Err(nqueens::Error::Cancelled.into()) }).unwrap();
        assert!(sweep.is_interrupted);
        assert_eq!(times(&sweep), [vec![2.0, 5.0], vec![4.0]]);
    }

    #[test]
    fn a_run_with_another_total_fails() {
        assert!(sweep(|run| Ok(if run == 7 { 91 } else { 92 })).is_err_and(|error| error.to_string().contains("91")));
    }
}
