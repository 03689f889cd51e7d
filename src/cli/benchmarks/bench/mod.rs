//! `nqueens bench`: a score for the machine.
//!
//! Every thread gets a copy of the same work, so a run lasts about as long on 256 cores as on one. The work of a run is
//! fixed, and a faster machine fits more runs into the minute.

mod workload;

use anyhow::Result;
use clap::Args;
use nqueens::{Counter, Kernel, Machine, Progress};
use serde::Serialize;

use super::scale::report::Hardware;
use super::scale::stats::{self, Mode, NOISY_SPREAD, Speed};
use super::table::{Style, page, percent, warning_notes};
use super::{repeat_warnings, show_share, unlike_cores};
use crate::cli::args::{Pin, Threads};
use crate::cli::console::Console;
use crate::cli::meter::Meter;
use crate::cli::values::{Auto, KERNELS, TextOrJson, name, one_of};
use crate::cli::{human, is_interrupt, output};
use workload::{PARTS, Part};

/// The time that the rounds come closest to.
const SECONDS: f64 = 60.0;

/// The fewest rounds whose median is safe from one bad run, such as a cold first one.
const LEAST_ROUNDS: usize = 3;

#[derive(Args)]
pub struct BenchArgs {
    #[command(flatten)]
    threads: Threads,
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = one_of(KERNELS))]
    kernel: Auto<Kernel>,
    #[command(flatten)]
    pin: Pin,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<TextOrJson>())]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Report {
    workload: &'static str,
    machine: Hardware,
    pin: Option<String>,
    results: Vec<Row>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    method: String,
    threads: usize,
    score: f64,
    seconds: Vec<f64>,
    #[serde(flatten)]
    speed: Speed,
    cpus: Option<Vec<usize>>,
}

pub fn run(args: &BenchArgs, counter: Counter, console: Console) -> Result<()> {
    let machine = Machine::detect()?;
    let kernel = args.kernel.unwrap_or_else(Kernel::best);
    let counter = args.pin.apply(counter).kernel(kernel);
    let all = counter.clone().threads(args.threads.threads).thread_count()?;
    let cpus = counter.clone().threads(all).pinned_cpus()?;
    let meter = Meter::new(console);
    let least_runs = LEAST_ROUNDS * PARTS.len() * all.min(2);
    let mut started = 0;
    let results = measure(&PARTS, all, cpus.as_deref(), |part, threads| {
        let meter = meter.clone();
        let detail = format!("{} on {}", part.name, human::plural(threads, "thread"));
        let done = f64::from(started);
        // The end comes when both the time is up and the least runs are done.
        let show = move |progress: &Progress| {
            let of_runs = (done + progress.done as f64 / progress.total.max(1) as f64) / least_runs as f64;
            show_share(&meter, of_runs.min(meter.elapsed().as_secs_f64() / SECONDS).min(0.99), &detail);
        };
        started += 1;
        part.time(counter.clone().on_progress(show), threads)
    });
    drop(meter);
    let results = results.inspect_err(|error| {
        if is_interrupt(error) {
            console.say("interrupted, so there is no score");
        }
    })?;
    let mut warnings = warnings(&results, machine.logical_cpus);
    warnings.extend(unlike_cores(&machine, cpus.is_some()));
    let machine = Hardware::new(&machine, kernel);
    let report = Report { workload: workload::NAME, machine, pin: args.pin.name(), results, warnings };
    match args.format {
        TextOrJson::Json => output::json(&report)?,
        TextOrJson::Text => output::print(render(&report))?,
    }
    repeat_warnings(&report.warnings, console);
    Ok(())
}

/// Times each part on one thread and on `all`, in turns, so that a slow spell of the machine falls on every result.
fn measure(
    parts: &[Part],
    all: usize,
    cpus: Option<&[usize]>,
    mut time: impl FnMut(&Part, usize) -> Result<f64>,
) -> Result<Vec<Row>> {
    let counts = if all == 1 { vec![1] } else { vec![1, all] };
    let mut samples = vec![vec![Vec::new(); counts.len()]; parts.len()];
    let mut spent = 0.0;
    for round in 1.. {
        for (part, samples) in parts.iter().zip(&mut samples) {
            for (&threads, samples) in counts.iter().zip(samples) {
                let seconds = time(part, threads)?;
                samples.push(seconds);
                spent += seconds;
            }
        }
        if round >= LEAST_ROUNDS && spent + spent / round as f64 / 2.0 >= SECONDS {
            break;
        }
    }
    let mut rows = Vec::new();
    for (part, samples) in parts.iter().zip(&samples) {
        for (&threads, seconds) in counts.iter().zip(samples) {
            let speed = Speed::new(Mode::Weak, threads, seconds, &samples[0]);
            let method = part.method.to_string();
            let score = part.score(threads, speed.median_seconds);
            let cpus = cpus.map(|cpus| cpus[..threads].to_vec());
            rows.push(Row { name: part.name, method, threads, score, seconds: seconds.clone(), speed, cpus });
        }
    }
    Ok(rows)
}

fn warnings(results: &[Row], cpus: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let widest = results.iter().map(|row| row.speed.spread()).fold(0.0, f64::max);
    if widest > NOISY_SPREAD {
        warnings.push(format!("{}; stop other programs, and run it again", stats::noise(widest)));
    }
    if let Some(row) = results.iter().find(|row| row.threads > cpus) {
        warnings.push(format!("{} threads are more than the {} here", row.threads, human::plural(cpus, "CPU")));
    }
    warnings
}

fn render(report: &Report) -> String {
    let heading = ["part", "method", "threads", "runs", "median", "range", "efficiency", "score"];
    let heading = heading.into_iter().chain(report.pin.as_ref().map(|_| "CPUs")).map(str::to_owned);
    let mut table: Vec<Vec<String>> = vec![heading.collect()];
    for Row { name, method, threads, score, seconds, speed, cpus } in &report.results {
        let setting = [name.to_string(), method.clone(), threads.to_string(), seconds.len().to_string()];
        let outcome =
            [human::seconds(speed.median_seconds), speed.range(), percent(speed.efficiency), format!("{score:.0}")];
        table.push(setting.into_iter().chain(outcome).chain(cpus.as_deref().map(human::ranges)).collect());
    }
    let work = format!("workload {}: a score is work per second, so higher is better", report.workload);
    let heading = Style::Text.lines([work, report.machine.describe(report.pin.as_deref())]);
    page([heading, Style::Text.table(&table, 3), Style::Text.list(warning_notes(&report.warnings))])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One thread takes `pace` times a part's reference time, and more threads a quarter longer.
    fn made_up(all: usize, pace: f64) -> Vec<Row> {
        let parts = PARTS.map(|part| Part { reference_seconds: 2.0, ..part });
        measure(&parts, all, None, |_, threads| Ok(2.0 * pace * if threads == 1 { 1.0 } else { 1.25 })).unwrap()
    }

    #[test]
    fn scores_follow_from_the_times_on_any_number_of_cores() {
        let scores = |rows: Vec<Row>| Vec::from_iter(rows.iter().map(|row| (row.name, row.threads, row.score)));
        assert_eq!(scores(made_up(1, 2.0)), [("compute", 1, 500.0), ("cache", 1, 500.0)]);
        assert_eq!(scores(made_up(256, 1.0))[2..], [("cache", 1, 1000.0), ("cache", 256, 204_800.0)]);
    }

    #[test]
    fn the_rounds_fill_a_minute_and_are_at_least_three() {
        // A round takes 9 s at a pace of 1, so seven come closest.
        assert_eq!([0.5, 1.0, 10.0].map(|pace| made_up(8, pace)[0].seconds.len()), [13, 7, 3]);
    }

    #[test]
    fn the_report_has_every_result_in_both_formats() {
        let results = made_up(4, 1.0);
        let machine = Hardware::default();
        assert!(warnings(&results, 4).is_empty() && warnings(&results, 2)[0].contains("2 CPUs"));
        let report = Report { workload: workload::NAME, machine, pin: None, results, warnings: Vec::new() };
        assert!(render(&report).ends_with("2.50 s to 2.50 s         80%   3200\n"), "{}", render(&report));
        let json = serde_json::to_value(&report).unwrap();
        let row = &json["results"][1];
        assert!(json["workload"] == workload::NAME && json["machine"].is_object() && row["name"] == "compute");
        let warned = Report { warnings: vec!["the samples are noisy".to_owned()], ..report };
        assert!(render(&warned).ends_with("\nWarning: the samples are noisy.\n"), "{}", render(&warned));
        assert!(row["threads"] == 4 && row["median_seconds"] == 2.5 && row["score"] == 3200.0, "{row}");
    }
}
