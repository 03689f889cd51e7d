//! A report as tables: plain text, Markdown or CSV.

use serde_json::{Value, json};

use super::model::Split;
use super::report::{Conditions, Report, Row, Setup};
use crate::cli::benchmarks::table::{Style, page, percent, warning_notes};
use crate::cli::human;

pub fn render(report: &Report, style: Style) -> String {
    let label = report.conditions.label.iter().cloned();
    let heading = style.lines(label.chain([report.describe_work(), report.describe_machine()]));
    let cut_short = if report.interrupted { " (interrupted, so some runs are missing)" } else { "" };
    let mut parts = vec![heading, format!("Measured{cut_short}:\n"), style.table(&measured(report), 2)];
    if !report.model.splits.is_empty() {
        let label = "Model, not measured: the speed-up that each split allows.";
        parts.push(style.lines([label, report.model.caveat()].map(str::to_owned)));
        parts.push(style.table(&model(report), 1));
    }
    parts.push(style.list(warning_notes(&report.warnings)));
    page(parts)
}

fn measured(report: &Report) -> Vec<Vec<String>> {
    let speedup = report.conditions.mode.speedup_name();
    let heading =
        ["split", "threads", "median", "range", speedup, "efficiency", "serial", "busy", "tasks", "longest task"];
    let heading = heading.into_iter().chain(report.conditions.pin.as_ref().map(|_| "CPUs")).map(str::to_owned);
    let row = |Row { threads, split_rows, speed, load, cpus, .. }: &Row| {
        let load = load.unwrap_or_default();
        let cells = [
            report.split_name(*split_rows),
            threads.to_string(),
            human::seconds(speed.median_seconds),
            speed.range(),
            format!("{:.2}", speed.speedup),
            percent(speed.efficiency),
            speed.serial_fraction.map_or("-".to_owned(), |serial| format!("{:.1}%", 100.0 * serial)),
            percent(load.busy),
            load.tasks.to_string(),
            human::seconds(load.longest_task_seconds),
        ];
        cells.into_iter().chain(cpus.as_deref().map(human::ranges)).collect()
    };
    [heading.collect()].into_iter().chain(report.results.iter().map(row)).collect()
}

fn model(report: &Report) -> Vec<Vec<String>> {
    let splits = &report.model.splits;
    let row = |label: &str, cell: &dyn Fn(&Split) -> String| {
        [label.to_owned()].into_iter().chain(splits.iter().map(cell)).collect()
    };
    let mut table = vec![
        row("model", &|split| report.split_name(split.split_rows)),
        row("total work", &|split| human::seconds(split.total_work_seconds)),
        row("longest task", &|split| human::seconds(split.longest_task_seconds)),
    ];
    for (index, prediction) in splits[0].predictions.iter().enumerate() {
        let cell = |split: &Split| {
            format!("{:.1} ({})", split.predictions[index].speedup, percent(split.predictions[index].efficiency))
        };
        table.push(row(&human::plural(prediction.workers, "worker"), &cell));
    }
    table
}

/// The measurements alone, one row for each setting.
pub fn csv_rows(report: &Report) -> impl Iterator<Item = Value> {
    let Setup { n, solutions, method, symmetry, machine } = &report.setup;
    let Conditions { label, mode, pin, shard } = &report.conditions;
    report.results.iter().map(move |Row { threads, split_rows, seconds, speed, load, .. }| {
        let work = json!({"n": n, "solutions": solutions, "method": method});
        let setting = json!({"threads": threads, "split_rows": split_rows, "runs": seconds.len()});
        let conditions = json!({"symmetry": symmetry, "mode": mode, "pin": pin, "label": label, "shard": shard});
        json!([work, setting, speed, load, machine, conditions, report.csv_cautions()])
    })
}
