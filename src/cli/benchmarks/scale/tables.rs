//! A report as tables for people: plain text or Markdown.

use super::model::{CAVEAT, Split};
use super::report::{Report, Row};
use crate::cli::human;

/// A heading, then rows, all of one length.
type Table = [Vec<String>];

pub fn render(report: &Report, table: fn(&Table) -> String) -> String {
    let [work, machine] = report.setup.describe();
    let cut_short = if report.interrupted { " (interrupted, so some runs are missing)" } else { "" };
    let (measured, model) = (table(&measured(&report.results)), table(&model(&report.model.splits)));
    let caveat = CAVEAT.replace(" and leaves", "\nand leaves");
    let label = "Model, not measured: the speed-up that each split allows.";
    format!("{work}\n{machine}\n\nMeasured{cut_short}:\n\n{measured}\n{label}\n{caveat}\n\n{model}")
}

pub fn split_name(split_rows: Option<usize>) -> String {
    split_rows.map_or("join".to_owned(), |rows| human::plural(rows, "row"))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn measured(results: &[Row]) -> Vec<Vec<String>> {
    let heading =
        ["split", "threads", "median", "range", "speed-up", "efficiency", "serial", "busy", "tasks", "longest task"];
    let row = |Row { threads, split_rows, stats, .. }: &Row| {
        vec![
            split_name(*split_rows),
            threads.to_string(),
            human::seconds(stats.median_seconds),
            format!("{} to {}", human::seconds(stats.min_seconds), human::seconds(stats.max_seconds)),
            format!("{:.2}", stats.speedup),
            percent(stats.efficiency),
            stats.serial_fraction.map_or("-".to_owned(), |serial| format!("{:.1}%", 100.0 * serial)),
            percent(stats.busy),
            stats.tasks.to_string(),
            human::seconds(stats.longest_task_seconds),
        ]
    };
    [heading.map(str::to_owned).to_vec()].into_iter().chain(results.iter().map(row)).collect()
}

fn model(splits: &[Split]) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Split) -> String| {
        [label.to_owned()].into_iter().chain(splits.iter().map(cell)).collect()
    };
    let mut table = vec![
        row("model", &|split| split_name(split.split_rows)),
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

pub fn text(table: &Table) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells: Vec<String> =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column))).collect();
        cells.join("  ") + "\n"
    };
    table.iter().map(line).collect()
}

pub fn markdown(table: &Table) -> String {
    let mut lines: Vec<String> = table.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("|{}\n", "--:|".repeat(table[0].len())));
    lines.concat()
}
