//! `nqueens compare`: saved sweeps side by side.

mod comparison;
mod ratio;
mod read;
mod tables;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use nqueens::MAX_SPLIT_ROWS;

use super::options::{self, LONGEST_CAPTION, TableFormat};
use super::plot::PlotArgs;
use super::scale::report::Report;
use super::table::Style;
use super::{repeat_warnings, text};
use crate::cli::console::Console;
use crate::cli::values::{name, within};
use crate::cli::{human, output, wrong_usage};
use crate::escape::escaped;
use comparison::Comparison;

/// The most sweeps. All are held in memory, and each needs a line of the legend.
const MOST_FILES: usize = 64;

#[derive(Args)]
pub struct CompareArgs {
    /// Output of `scale --format json`; ratios are to the first, and one alone is drawn again
    #[arg(value_name = "FILE.json", required = true)]
    files: Vec<PathBuf>,
    /// A name for each sweep in turn; repeat it [default: the sweep's own label, else its file]
    #[arg(long, value_name = "TEXT", value_parser = options::caption)]
    label: Vec<String>,
    /// The split depth of dfs to compare [default: the deepest that the sweeps share]
    #[arg(long, value_name = "K", value_parser = within(1..=MAX_SPLIT_ROWS))]
    split_rows: Option<usize>,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<TableFormat>())]
    format: TableFormat,
    #[command(flatten)]
    plot: PlotArgs,
}

/// A saved sweep, under a name that no other has.
struct Named {
    name: String,
    report: Report,
}

pub fn run(args: &CompareArgs, console: Console) -> Result<()> {
    let sweeps = read_all(args)?;
    let comparison = Comparison::new(&sweeps, args.split_rows)?;
    let figure = comparison.figure();
    let plot = args.plot.check(figure.has_model(), !figure.timelines.is_empty())?;
    match args.format {
        TableFormat::Json => output::json(&tables::json(&comparison))?,
        TableFormat::Text => output::print(tables::render(&comparison, Style::Text))?,
        TableFormat::Markdown => output::print(tables::render(&comparison, Style::Markdown))?,
        TableFormat::Csv => {
            output::csv(tables::csv_rows(&comparison), true)?;
            comparison.notes.iter().for_each(|note| console.note(escaped(note)));
        }
    }
    repeat_warnings(&comparison.warnings(), console);
    plot.map_or(Ok(()), |plot| plot.write(&figure))
}

fn read_all(args: &CompareArgs) -> Result<Vec<Named>> {
    let files = args.files.len();
    if files > MOST_FILES {
        return Err(wrong_usage(format!("{files} sweeps are too many to compare; the most is {MOST_FILES}")));
    } else if args.label.len() > files {
        let cause = format!("{} labels are too many for {}", args.label.len(), human::plural(files, "sweep"));
        return Err(wrong_usage(format!("{cause}; give at most one for each file")));
    }
    let mut sweeps: Vec<Named> = Vec::new();
    for (index, path) in args.files.iter().enumerate() {
        let mut report = read::sweep(path)?;
        let labels = args.label.get(index).into_iter().chain(&report.conditions.label);
        // The limit is in characters, which may be two columns wide.
        let label =
            labels.map(|label| text::shortened(label.trim(), 2 * LONGEST_CAPTION)).find(|label| !label.is_empty());
        let wanted = label.clone().unwrap_or_else(|| path.display().to_string());
        report.conditions.label = label;
        let mut name = wanted.clone();
        for copy in 2.. {
            if sweeps.iter().all(|sweep| sweep.name != name) {
                break;
            }
            name = format!("{wanted} ({copy})");
        }
        sweeps.push(Named { name, report });
    }
    Ok(sweeps)
}
