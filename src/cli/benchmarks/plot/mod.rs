//! Sweeps as an SVG figure.

mod axis;
mod own;
mod page;
mod panels;
mod pen;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use nqueens::files::Destination;

use super::options;
use super::scale::model::Split;
use super::scale::report::{Report, Row};
use super::scale::stats::Mode;
use super::scale::timeline::Timeline;
use super::table::warning_notes;
use crate::cli::values::within;
use crate::cli::wrong_usage;
use crate::escape::shown;

#[derive(Args)]
pub struct PlotArgs {
    /// Draw a figure in this file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Its panels, of time, speedup, efficiency, model and timeline [default: speedup,model,timeline for one sweep;
    /// time,speedup,efficiency for several]
    #[arg(long, value_name = "LIST", requires = "plot", value_parser = panel_list)]
    panels: Option<Panels>,
    /// Its size in pixels, such as 1920x1080, each from 200 to 10000 [default: to suit the panels]
    #[arg(long = "size", value_name = "WxH", requires = "plot", value_parser = size)]
    plot_size: Option<(u32, u32)>,
    /// Its title; an empty one leaves out the whole heading [default: the label, else the work]
    #[arg(long, value_name = "TEXT", requires = "plot", value_parser = options::caption)]
    title: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Panel {
    Time,
    #[value(alias = "speed-up")]
    Speedup,
    Efficiency,
    Model,
    Timeline,
}

#[derive(Clone)]
struct Panels(Vec<Panel>);

/// All that a figure can show. Its text is escaped as it is drawn.
pub struct Figure<'a> {
    /// The title, and the lines below it.
    pub heading: Vec<String>,
    pub series: Vec<Series<'a>>,
    pub mode: Mode,
    /// Each with the name of its split.
    pub timelines: Vec<(String, &'a Timeline)>,
    pub is_comparison: bool,
    pub notes: Vec<String>,
}

/// One line in each panel.
pub struct Series<'a> {
    name: String,
    pub rows: &'a [Row],
    model: Option<&'a Split>,
    report: &'a Report,
}

impl<'a> Series<'a> {
    /// `rows` are one depth of `report`.
    pub fn new(name: String, report: &'a Report, rows: &'a [Row]) -> Self {
        Self {
            name,
            rows,
            report,
            model: report.model.splits.iter().find(|split| split.split_rows == rows[0].split_rows),
        }
    }
}

impl<'a> Figure<'a> {
    /// A series for each split depth.
    pub fn of_sweep(report: &'a Report) -> Self {
        let series = |rows: &'a [Row]| {
            let mut series = Series::new(report.split_name(rows[0].split_rows), report, rows);
            if let Some(split) = series.model {
                series.name += &format!(", {}", crate::cli::human::plural(split.tasks, "task"));
            }
            series
        };
        let label = report.conditions.label.iter().cloned();
        let interrupted = report.interrupted.then(|| "Interrupted, so some runs are missing.".to_owned());
        Self {
            heading: label.chain([report.describe_work(), report.describe_machine()]).collect(),
            series: report.depths().map(series).collect(),
            mode: report.conditions.mode,
            timelines: report.timelines().iter().map(|it| (report.split_name(it.split_rows), it)).collect(),
            is_comparison: false,
            notes: interrupted.into_iter().chain(warning_notes(&report.warnings)).collect(),
        }
    }

    /// What the model panel leaves out.
    fn caveat(&self) -> Option<&str> {
        self.series.iter().filter(|series| series.model.is_some()).map(|series| series.report.model.caveat()).max()
    }

    pub fn has_model(&self) -> bool {
        self.series.iter().any(|series| series.model.is_some())
    }

    fn usual_panels(&self) -> Vec<Panel> {
        match (self.is_comparison, self.has_model()) {
            (true, _) => vec![Panel::Time, Panel::Speedup, Panel::Efficiency],
            (false, true) => vec![Panel::Speedup, Panel::Model, Panel::Timeline],
            (false, false) => vec![Panel::Speedup, Panel::Efficiency, Panel::Timeline],
        }
    }
}

impl PlotArgs {
    /// The plot that is asked for, if any. Fails unless it can be drawn and written, and changes no file.
    pub fn check(&self, has_model: bool, has_timeline: bool) -> Result<Option<Plot<'_>>> {
        let Some(path) = &self.plot else { return Ok(None) };
        let is_asked = |panel: Panel| self.panels.as_ref().is_some_and(|panels| panels.0.contains(&panel));
        if is_asked(Panel::Model) && !has_model {
            return Err(wrong_usage("only a strong sweep has a model; leave that out of --panels"));
        } else if is_asked(Panel::Timeline) && !has_timeline {
            let cause = "a timeline needs one sweep alone, which has saved one for the split that is shown";
            return Err(wrong_usage(format!("{cause}; leave it out of --panels")));
        } else if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            return Err(wrong_usage(format!(
                "the plot is an SVG, so {} would mislead; end the name in .svg",
                shown(path)
            )));
        }
        Ok(Some(Plot { args: self, destination: Destination::check(path, "plot", own::is_plot)? }))
    }
}

/// A figure that is still to be drawn, and the place for it.
pub struct Plot<'a> {
    args: &'a PlotArgs,
    destination: Destination,
}

impl Plot<'_> {
    pub fn write(&self, figure: &Figure) -> Result<()> {
        let panels = self.args.panels.clone().map_or_else(|| figure.usual_panels(), |panels| panels.0);
        let svg = page::draw(figure, &panels, self.args.title.as_deref(), self.args.plot_size)?;
        Ok(self.destination.write(own::marked(&svg).as_bytes())?)
    }
}

fn panel_list(text: &str) -> Result<Panels, String> {
    const CHOICE: &str = "choose from time, speedup, efficiency, model and timeline";
    let mut panels = Vec::new();
    for word in text.split([',', ';']).flat_map(str::split_whitespace) {
        let panel = Panel::from_str(word, true).map_err(|_| format!("there is no panel {word:?}; {CHOICE}"))?;
        if !panels.contains(&panel) {
            panels.push(panel);
        }
    }
    if panels.is_empty() { Err(format!("the list is empty; {CHOICE}")) } else { Ok(Panels(panels)) }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) =
        text.split_once(['x', 'X', '×', ',']).ok_or("write a width and a height, such as 1920x1080")?;
    let pixels = |text: &str| within(200..=10_000)(text).map(|pixels| pixels as u32);
    Ok((pixels(width)?, pixels(height)?))
}
