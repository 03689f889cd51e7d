//! A sweep in the shape of its JSON. Saved sweeps are read back, so a new field goes last and has a default.

use nqueens::{Count, Kernel, Machine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::measure::{Measured, Sweep};
use super::model::{self, Split};
use super::stats::{self, Load, Mode, NOISY_SPREAD, Speed};
use super::timeline::Timeline;
use super::work;
use crate::cli::human;

/// In a run shorter than this, starting the threads is a visible part of the time.
const SHORT_SECONDS: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(default)]
    pub interrupted: bool,
    /// By depth, and then by threads. Each depth starts with one thread.
    pub results: Vec<Row>,
    #[serde(default)]
    pub model: Model,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The first of `timelines`. A saved sweep may have only this.
    timeline: Option<Timeline>,
    #[serde(default)]
    timelines: Vec<Timeline>,
}

/// What was measured, and on what.
#[derive(Default, Serialize, Deserialize)]
pub struct Setup {
    pub n: usize,
    pub solutions: String,
    pub method: String,
    pub symmetry: Option<String>,
    pub machine: Hardware,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hardware {
    pub cpu_model: String,
    pub logical_cpus: usize,
    pub physical_cores: usize,
    pub kernel: String,
    pub version: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Conditions {
    pub label: Option<String>,
    #[serde(default)]
    pub mode: Mode,
    pub pin: Option<String>,
    /// Absent for a whole board.
    pub shard: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    note: String,
    pub splits: Vec<Split>,
}

/// The measurements of one setting.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub threads: usize,
    pub split_rows: Option<usize>,
    pub seconds: Vec<f64>,
    /// Follows from the samples, by [`Report::work_out_speeds`].
    #[serde(flatten, skip_deserializing)]
    pub speed: Speed,
    /// A saved sweep may lack it.
    #[serde(flatten)]
    pub load: Option<Load>,
    /// The CPU that each worker was pinned to.
    pub cpus: Option<Vec<usize>>,
}

impl Setup {
    pub fn new(n: usize, count: &Count, machine: &Machine) -> Self {
        Self {
            n,
            solutions: count.solutions.to_string(),
            method: count.method.to_string(),
            symmetry: count.symmetry.map(|symmetry| symmetry.to_string()),
            machine: Hardware::new(machine, count.kernel),
        }
    }
}

impl Model {
    const NOT_MEASURED: &str = "Not a measurement. ";

    /// What the model leaves out, in the words of the release that made it.
    pub fn caveat(&self) -> &str {
        self.note.trim_start_matches(Self::NOT_MEASURED)
    }
}

impl Hardware {
    pub fn new(machine: &Machine, kernel: Kernel) -> Self {
        Self {
            cpu_model: machine.cpu_model.clone(),
            logical_cpus: machine.logical_cpus,
            physical_cores: machine.physical_cores,
            kernel: kernel.to_string(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    pub fn describe(&self, pin: Option<&str>) -> String {
        let Self { cpu_model, logical_cpus, physical_cores, kernel, version } = self;
        let cpus = human::plural(*logical_cpus, "logical CPU");
        let cores = human::plural(*physical_cores, "physical core");
        let pin = pin.map_or(String::new(), |pin| format!(", pinned {pin}"));
        format!("{cpu_model}, {cpus}, {cores}, {kernel} kernel, nqueens {version}{pin}")
    }
}

impl Report {
    /// In `sweep`, each depth starts with one thread. `cpus` are those of the most threads.
    pub(super) fn new(setup: Setup, conditions: Conditions, cpus: Option<&[usize]>, sweep: &Sweep) -> Self {
        let row = |measured: &Measured| Row {
            threads: measured.setting.threads,
            split_rows: measured.setting.split_rows,
            seconds: measured.seconds(),
            speed: Speed::default(),
            load: Some(measured.typical().load(measured.setting.threads)),
            cpus: cpus.map(|cpus| cpus[..measured.setting.threads].to_vec()),
        };
        let threads = || sweep.measured.iter().map(|measured| measured.setting.threads);
        let split = |base: &Measured| Split::new(base.setting.split_rows, base.typical(), threads());
        let model = match conditions.mode {
            Mode::Strong => Model {
                note: [Model::NOT_MEASURED, model::CAVEAT].concat(),
                splits: sweep.measured.iter().filter(|measured| measured.setting.threads == 1).map(split).collect(),
            },
            Mode::Weak => Model { note: "A weak sweep has no model.".to_owned(), splits: Vec::new() },
        };
        let results = sweep.measured.iter().map(row).collect();
        let timelines = Timeline::of_each_split(sweep);
        let timeline = timelines.first().cloned();
        let interrupted = sweep.is_interrupted;
        let mut report =
            Self { setup, interrupted, results, model, warnings: Vec::new(), conditions, timeline, timelines };
        report.work_out_speeds();
        report.warnings = warnings(&report.results, report.setup.machine.logical_cpus);
        report.warnings.extend(busy_machine(sweep, report.setup.machine.logical_cpus));
        report
    }

    pub fn work_out_speeds(&mut self) {
        for depth in self.results.chunk_by_mut(|one, next| one.split_rows == next.split_rows) {
            let base = depth[0].seconds.clone();
            for row in depth {
                row.speed = Speed::new(self.conditions.mode, row.threads, &row.seconds, &base);
            }
        }
    }

    /// The results of each split depth.
    pub fn depths(&self) -> impl Iterator<Item = &[Row]> {
        self.results.chunk_by(|one, next| one.split_rows == next.split_rows)
    }

    /// One for each split depth, as far as they were saved.
    pub fn timelines(&self) -> &[Timeline] {
        if self.timelines.is_empty() { self.timeline.as_slice() } else { &self.timelines }
    }

    pub fn split_name(&self, split_rows: Option<usize>) -> String {
        split_rows.map_or_else(|| self.setup.method.clone(), |rows| human::plural(rows, "row"))
    }

    pub fn describe_work(&self) -> String {
        work::describe(&[self])
    }

    /// The columns of each of its CSV rows that give the reasons not to trust the row.
    pub fn csv_cautions(&self) -> Value {
        json!({"interrupted": self.interrupted, "warnings": self.warnings.join(" | ")})
    }

    pub fn describe_machine(&self) -> String {
        self.setup.machine.describe(self.conditions.pin.as_deref())
    }
}

fn warnings(results: &[Row], cpus: usize) -> Vec<String> {
    let shortest = results.iter().map(|row| row.speed.median_seconds).fold(f64::INFINITY, f64::min);
    let widest = results.iter().map(|row| row.speed.spread()).fold(0.0, f64::max);
    let most_threads = results.iter().map(|row| row.threads).max().unwrap_or(0);
    let short = format!("runs of {} are too short to measure well; choose a larger N", human::seconds(shortest));
    let noisy = format!("{}; stop other programs, or raise --runs", stats::noise(widest));
    let crowded = format!(
        "{most_threads} threads are more than the {} here; keep --threads within that, as a strong sweep models more",
        human::plural(cpus, "CPU")
    );
    let warnings = [(shortest < SHORT_SECONDS, short), (widest > NOISY_SPREAD, noisy), (most_threads > cpus, crowded)];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

/// More threads than CPUs wait for each other, however idle the machine is.
fn busy_machine(sweep: &Sweep, cpus: usize) -> Option<String> {
    let runs = sweep.measured.iter().filter(|measured| measured.setting.threads <= cpus).map(Measured::typical);
    runs.filter_map(|run| run.share_of_busy_cpu).reduce(f64::min).map(|share| {
        format!(
            "the machine is busy: workers got {:.0}% of the CPU time that they asked for, so the times and `busy` \
             say little about the split; stop other programs",
            100.0 * share
        )
    })
}

#[cfg(test)]
mod tests {
    use super::super::measure::{Run, Setting, Task};
    use super::*;

    fn task(worker: usize, start: f64, seconds: f64) -> Task {
        Task { worker, start, seconds, cpu_seconds: seconds, is_help: false, pieces: 1 }
    }

    fn report_of_run(threads: usize, seconds: f64, tasks: &[Task]) -> Report {
        let runs = vec![Run::of_tasks(seconds, tasks.into(), 0)];
        let measured = vec![Measured { setting: Setting { threads, split_rows: None }, runs }];
        let setup = Setup { machine: Hardware { logical_cpus: 2, ..Hardware::default() }, ..Setup::default() };
        Report::new(setup, Conditions::default(), None, &Sweep { measured, is_interrupted: false })
    }

    /// Every run has tasks of 6, 3 and 3 seconds.
    fn report(cpus: usize, settings: &[(usize, &[f64])]) -> Report {
        let tasks = [6.0, 3.0, 3.0].map(|seconds| task(0, 0.0, seconds));
        let measured = settings.iter().map(|&(threads, times)| Measured {
            setting: Setting { threads, split_rows: Some(2) },
            runs: times.iter().map(|&seconds| Run::of_tasks(seconds, tasks.into(), 0)).collect(),
        });
        let setup = Setup { machine: Hardware { logical_cpus: cpus, ..Hardware::default() }, ..Setup::default() };
        Report::new(setup, Conditions::default(), None, &Sweep { measured: measured.collect(), is_interrupted: false })
    }

    #[test]
    fn statistics_match_a_worked_example() {
        let report = report(4, &[(1, &[17.0, 13.0, 14.0, 16.0]), (4, &[7.0, 6.0, 5.0])]);
        let base = &report.results[0].speed;
        let four = &report.results[1].speed;
        assert_eq!((base.median_seconds, base.speedup, base.serial_fraction), (15.0, 1.0, None));
        assert_eq!((four.min_seconds, four.median_seconds, four.max_seconds), (5.0, 6.0, 7.0));
        let load = report.results[1].load.unwrap();
        // 15 / 6 = 2.5, and Amdahl's law gives that for a serial fifth: 1 / (0.2 + 0.8 / 4).
        assert_eq!((four.speedup, four.efficiency, load.busy, load.longest_task_seconds), (2.5, 0.625, 0.5, 6.0));
        assert!((four.serial_fraction.unwrap() - 0.2).abs() < 1e-12);
        let split = &report.model.splits[0];
        assert_eq!((split.total_work_seconds, split.predictions.len()), (12.0, 11));
        assert!(split.predictions[1..].iter().all(|prediction| prediction.speedup == 2.0));
    }

    #[test]
    fn a_busy_machine_is_named_and_leaves_the_model_as_it_is() {
        // The worker loses its CPU within the first task, and again before the second.
        let report = report_of_run(1, 8.0, &[Task { cpu_seconds: 1.0, ..task(0, 0.0, 4.0) }, task(0, 7.0, 1.0)]);
        assert!(matches!(&report.warnings[..], [busy] if busy.contains("got 25%")), "{:?}", report.warnings);
        let split = &report.model.splits[0];
        assert_eq!(
            (split.total_work_seconds, split.longest_task_seconds, split.predictions[1].speedup),
            (2.0, 1.0, 2.0)
        );
    }

    #[test]
    fn help_with_a_task_is_work_but_no_task() {
        let report = report_of_run(2, 4.0, &[task(0, 0.0, 4.0), Task { is_help: true, ..task(1, 1.0, 3.0) }]);
        let load = report.results[0].load.unwrap();
        assert_eq!((load.tasks, load.busy, report.warnings.len()), (1, 0.875, 0));
    }

    #[test]
    fn each_warning_has_its_own_cause() {
        assert!(report(2, &[(1, &[1.0, 1.05]), (2, &[0.5])]).warnings.is_empty());
        for (threads, times, word) in [(2, &[0.01][..], "short"), (2, &[0.5, 0.6], "noisy"), (3, &[0.5], "2 CPUs")] {
            let warnings = report(2, &[(1, &[1.0]), (threads, times)]).warnings;
            assert!(warnings.len() == 1 && warnings[0].contains(word), "{warnings:?}");
        }
    }
}
