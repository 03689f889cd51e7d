//! A comparison in each format.

use serde::Serialize;
use serde_json::{Value, json};

use super::comparison::{Comparison, Side};
use super::ratio::Ratio;
use crate::cli::benchmarks::scale::report::{Conditions, Report, Row, Setup};
use crate::cli::benchmarks::table::{Style, page, percent};
use crate::cli::human;

/// Every result, with those on the same threads together. The depths of a lone sweep stay apart, as `scale` has them.
fn results<'a>(comparison: &'a Comparison) -> Vec<(&'a Side<'a>, &'a Row, Option<Ratio>)> {
    let of_side = |side: &'a Side| side.rows.iter().zip(&side.ratios).map(move |(row, ratio)| (side, row, *ratio));
    let mut results: Vec<_> = comparison.sides.iter().flat_map(of_side).collect();
    if comparison.sweeps.len() > 1 {
        results.sort_by_key(|(_, row, _)| row.threads);
    }
    results
}

pub fn render(comparison: &Comparison, style: Style) -> String {
    let speedup = comparison.mode().speedup_name();
    let heading =
        ["sweep", "split", "threads", "median", "range", speedup, "efficiency", "time ratio", "spread", "verdict"];
    let mut table = vec![heading.map(str::to_owned).to_vec()];
    for (side, Row { threads, split_rows, speed, .. }, ratio) in results(comparison) {
        let of_ratio = |cell: &dyn Fn(Ratio) -> String| ratio.map_or("-".to_owned(), cell);
        let caveat = if side.is_same_work { "" } else { ", on different work" };
        table.push(vec![
            side.sweep.name.clone(),
            side.sweep.report.split_name(*split_rows),
            threads.to_string(),
            human::seconds(speed.median_seconds),
            speed.range(),
            format!("{:.2}", speed.speedup),
            percent(speed.efficiency),
            of_ratio(&|ratio| three_digits(ratio.of_medians)),
            of_ratio(&|ratio| format!("{} to {}", three_digits(ratio.low), three_digits(ratio.high))),
            of_ratio(&|ratio| format!("{}{caveat}", ratio.verdict.words())),
        ]);
    }
    let mut notes = comparison.notes_and_warnings();
    if let [first, _, ..] = comparison.sweeps {
        notes.push(format!("A time ratio is a median over that of {}, on as many threads.", first.name));
    } else {
        table.iter_mut().for_each(|row| row.truncate(heading.len() - 3));
    }
    let sweeps = comparison
        .sweeps
        .iter()
        .map(|sweep| format!("{}: {}; {}", sweep.name, sweep.report.describe_work(), sweep.report.describe_machine()));
    page([style.list(sweeps), style.table(&table, 3), style.list(notes)])
}

fn three_digits(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()) as usize)
}

fn record((side, row, ratio): (&Side, &Row, Option<Ratio>)) -> Value {
    json!({
        "label": side.sweep.name,
        "threads": row.threads,
        "split_rows": row.split_rows,
        "runs": row.seconds.len(),
        "median_seconds": row.speed.median_seconds,
        "min_seconds": row.speed.min_seconds,
        "max_seconds": row.speed.max_seconds,
        "speedup": row.speed.speedup,
        "efficiency": row.speed.efficiency,
        "ratio": ratio.map(|ratio| ratio.of_medians),
        "ratio_low": ratio.map(|ratio| ratio.low),
        "ratio_high": ratio.map(|ratio| ratio.high),
        "verdict": ratio.map(|ratio| ratio.verdict),
        "same_work": side.is_same_work,
    })
}

/// What explains an efficiency.
fn causes(Row { speed, load, .. }: &Row) -> Value {
    json!({
        "serial_fraction": speed.serial_fraction,
        "busy": load.map(|load| load.busy),
        "tasks": load.map(|load| load.tasks),
    })
}

#[derive(Serialize)]
struct JsonResult {
    #[serde(flatten)]
    record: Value,
    #[serde(flatten)]
    causes: Value,
}

#[derive(Serialize)]
struct JsonSweep<'a> {
    #[serde(flatten)]
    conditions: Conditions,
    #[serde(flatten)]
    setup: &'a Setup,
    interrupted: bool,
    warnings: &'a [String],
}

pub fn json(comparison: &Comparison) -> Value {
    let sweeps = comparison.sweeps.iter().map(|sweep| {
        let conditions = Conditions { label: Some(sweep.name.clone()), ..sweep.report.conditions.clone() };
        let Report { setup, interrupted, warnings, .. } = &sweep.report;
        JsonSweep { conditions, setup, interrupted: *interrupted, warnings }
    });
    let results = results(comparison).into_iter();
    let results = Vec::from_iter(results.map(|result| JsonResult { record: record(result), causes: causes(result.1) }));
    json!({"sweeps": Vec::from_iter(sweeps), "results": results, "notes": comparison.notes})
}

pub fn csv_rows(comparison: &Comparison) -> Vec<Value> {
    let row = |result: (&Side, &Row, Option<Ratio>)| {
        let report = &result.0.sweep.report;
        let Setup { n, method, symmetry, machine, .. } = &report.setup;
        let Conditions { mode, pin, shard, .. } = &report.conditions;
        let work = json!({"n": n, "method": method, "symmetry": symmetry, "mode": mode, "pin": pin});
        let machine = json!({"cpu_model": machine.cpu_model, "kernel": machine.kernel});
        json!([record(result), work, machine, {"shard": shard}, report.csv_cautions(), causes(result.1)])
    };
    results(comparison).into_iter().map(row).collect()
}
