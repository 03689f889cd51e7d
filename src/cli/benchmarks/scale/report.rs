//! The statistics of a sweep, in the shape of its JSON.

use nqueens::{Count, Machine};
use serde::Serialize;

use super::measure::{Measured, Sweep};
use super::model::{self, Split};
use crate::cli::human;

/// In a run shorter than this, starting the threads is a visible part of the time.
const SHORT_SECONDS: f64 = 0.1;

/// Runs of one setting that differ by more than this share of their median are noisy.
const NOISY_SPREAD: f64 = 0.1;

/// What was measured, and on what.
#[derive(Default, Serialize)]
pub struct Setup {
    pub n: usize,
    pub solutions: String,
    pub method: String,
    pub symmetry: Option<String>,
    pub machine: Hardware,
}

#[derive(Default, Serialize)]
pub struct Hardware {
    pub cpu_model: String,
    pub logical_cpus: usize,
    pub physical_cores: usize,
    pub kernel: String,
    pub version: &'static str,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub setup: Setup,
    pub interrupted: bool,
    pub results: Vec<Row>,
    pub model: Model,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Model {
    note: String,
    pub splits: Vec<Split>,
}

/// The measurements of one setting.
#[derive(Serialize)]
pub struct Row {
    pub threads: usize,
    pub split_rows: Option<usize>,
    pub seconds: Vec<f64>,
    #[serde(flatten)]
    pub stats: Stats,
}

#[derive(Serialize)]
pub struct Stats {
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub speedup: f64,
    pub efficiency: f64,
    /// Karp and Flatt's: the share of the work that would have to be serial to explain the speed-up.
    pub serial_fraction: Option<f64>,
    /// The share of the workers' time that went into tasks.
    pub busy: f64,
    pub tasks: usize,
    pub longest_task_seconds: f64,
}

#[derive(Serialize)]
struct CsvSetting<'a> {
    n: usize,
    solutions: &'a str,
    method: &'a str,
    threads: usize,
    split_rows: Option<usize>,
    runs: usize,
}

impl Setup {
    pub fn new(n: usize, count: &Count, machine: &Machine) -> Self {
        let machine = Hardware {
            cpu_model: machine.cpu_model.clone(),
            logical_cpus: machine.logical_cpus,
            physical_cores: machine.physical_cores,
            kernel: count.kernel.to_string(),
            version: env!("CARGO_PKG_VERSION"),
        };
        let symmetry = count.symmetry.map(|symmetry| symmetry.to_string());
        Self { n, solutions: count.solutions.to_string(), method: count.method.to_string(), symmetry, machine }
    }

    /// Two lines: the work, and the machine.
    pub fn describe(&self) -> [String; 2] {
        let symmetry = self.symmetry.as_ref().map_or(String::new(), |symmetry| format!(", symmetry {symmetry}"));
        let Hardware { cpu_model, logical_cpus, physical_cores, kernel, version } = &self.machine;
        let (cpus, cores) =
            (human::plural(*logical_cpus, "logical CPU"), human::plural(*physical_cores, "physical core"));
        [
            format!("n={}: {} solutions, method {}{symmetry}", self.n, self.solutions, self.method),
            format!("{cpu_model}, {cpus}, {cores}, {kernel} kernel, nqueens {version}"),
        ]
    }
}

impl Row {
    fn new(measured: &Measured, base_seconds: f64) -> Self {
        let (by_time, typical, threads) = (measured.by_time(), measured.typical(), measured.setting.threads as f64);
        let speedup = base_seconds / measured.median_seconds();
        let stats = Stats {
            median_seconds: measured.median_seconds(),
            min_seconds: by_time[0].seconds,
            max_seconds: by_time[by_time.len() - 1].seconds,
            speedup,
            efficiency: speedup / threads,
            serial_fraction: (threads > 1.0).then(|| (threads / speedup - 1.0) / (threads - 1.0)),
            busy: typical.work() / (threads * typical.seconds),
            tasks: typical.tasks.len(),
            longest_task_seconds: typical.longest_task(),
        };
        let seconds = measured.runs.iter().map(|run| run.seconds).collect();
        Self { threads: measured.setting.threads, split_rows: measured.setting.split_rows, seconds, stats }
    }
}

impl Report {
    /// In `sweep`, each depth starts with one thread.
    pub fn new(setup: Setup, sweep: &Sweep) -> Self {
        let (mut results, mut splits) = (Vec::new(), Vec::new());
        for depth in sweep.measured.chunk_by(|one, next| one.setting.split_rows == next.setting.split_rows) {
            results.extend(depth.iter().map(|measured| Row::new(measured, depth[0].median_seconds())));
            let threads = sweep.measured.iter().map(|measured| measured.setting.threads);
            splits.push(Split::new(depth[0].setting.split_rows, depth[0].typical(), threads));
        }
        let warnings = warnings(&results, setup.machine.logical_cpus);
        let model = Model { note: format!("Not a measurement. {}", model::CAVEAT), splits };
        Self { setup, interrupted: sweep.is_interrupted, results, model, warnings }
    }

    /// The measurements alone, one row for each setting.
    pub fn csv_rows(&self) -> impl Iterator<Item = impl Serialize> {
        let Setup { n, solutions, method, machine, .. } = &self.setup;
        self.results.iter().map(move |Row { threads, split_rows, seconds, stats }| {
            (
                CsvSetting {
                    n: *n,
                    solutions,
                    method,
                    threads: *threads,
                    split_rows: *split_rows,
                    runs: seconds.len(),
                },
                stats,
                machine,
            )
        })
    }
}

fn warnings(results: &[Row], cpus: usize) -> Vec<String> {
    let shortest = results.iter().map(|row| row.stats.median_seconds).fold(f64::INFINITY, f64::min);
    let spread = |Row { stats, .. }: &Row| (stats.max_seconds - stats.min_seconds) / stats.median_seconds;
    let widest = results.iter().map(spread).fold(0.0, f64::max);
    let most_threads = results.iter().map(|row| row.threads).max().unwrap_or(0);
    let short = format!("runs of {} are too short to measure well; choose a larger N", human::seconds(shortest));
    let noisy = format!(
        "the samples are noisy, with a range of up to {:.0}% of the median; stop other programs, or raise --runs",
        100.0 * widest
    );
    let crowded = format!(
        "{most_threads} threads are more than the {} here; keep --threads within that, and read the model for more",
        human::plural(cpus, "CPU")
    );
    let warnings = [(shortest < SHORT_SECONDS, short), (widest > NOISY_SPREAD, noisy), (most_threads > cpus, crowded)];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::measure::{Run, Setting, Task};
    use super::*;

    /// Every run has tasks of 6, 3 and 3 seconds.
    fn report(cpus: usize, settings: &[(usize, &[f64])]) -> Report {
        let tasks = [6.0, 3.0, 3.0].map(|seconds| Task { worker: 0, start: 0.0, seconds });
        let measured = settings.iter().map(|&(threads, times)| Measured {
            setting: Setting { threads, split_rows: Some(2) },
            runs: times.iter().map(|&seconds| Run { seconds, tasks: tasks.into(), solutions: 0 }).collect(),
        });
        let setup = Setup { machine: Hardware { logical_cpus: cpus, ..Hardware::default() }, ..Setup::default() };
        Report::new(setup, &Sweep { measured: measured.collect(), is_interrupted: false })
    }

    #[test]
    fn statistics_match_a_worked_example() {
        let report = report(4, &[(1, &[17.0, 13.0, 14.0, 16.0]), (4, &[7.0, 6.0, 5.0])]);
        let (base, four) = (&report.results[0].stats, &report.results[1].stats);
        assert_eq!((base.median_seconds, base.speedup, base.serial_fraction), (15.0, 1.0, None));
        assert_eq!((four.min_seconds, four.median_seconds, four.max_seconds), (5.0, 6.0, 7.0));
        // 15 / 6 = 2.5, and Amdahl's law gives that for a serial fifth: 1 / (0.2 + 0.8 / 4).
        assert_eq!((four.speedup, four.efficiency, four.busy, four.longest_task_seconds), (2.5, 0.625, 0.5, 6.0));
        assert!((four.serial_fraction.unwrap() - 0.2).abs() < 1e-12);
        let split = &report.model.splits[0];
        assert_eq!((split.total_work_seconds, split.predictions.len()), (12.0, 11));
        assert!(split.predictions[1..].iter().all(|prediction| prediction.speedup == 2.0));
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
