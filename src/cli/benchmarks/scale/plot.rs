//! A report as an SVG: the measured speed-up, the model, and a timeline of one run.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use plotters::chart::{ChartContext, MeshStyle};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::measure::{Measured, Sweep, Task};
use super::model::{CAVEAT, MOST_WORKERS};
use super::report::{Report, Row};
use super::tables::split_name;
use crate::cli::{human, wrong_usage};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

const SIZE: (u32, u32) = (1000, 720);
const FONT: &str = "sans-serif";

/// Okabe and Ito's palette, which people with colour blindness can tell apart. One colour per split depth.
const COLOURS: [RGBColor; 6] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const GREY: RGBColor = RGBColor(130, 130, 130);

/// About the most boxes in the timeline. Past it, neighbouring tasks share a box, and the file stays small.
const MOST_BOXES: usize = 600;

/// Fails unless a plot can be written to `path`, and leaves what is there as it was.
pub fn check_path(path: &Path) -> Result<()> {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        return Err(wrong_usage(format!(
            "the plot is an SVG, so {} would mislead; end the name in .svg",
            path.display()
        )));
    }
    let is_new = fs::symlink_metadata(path).is_err();
    File::options().append(true).create(true).open(path).with_context(|| cannot_write(path))?;
    if is_new { fs::remove_file(path).with_context(|| cannot_write(path)) } else { Ok(()) }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the plot {}; check the folder, its permissions and its free space", path.display())
}

pub fn write(path: &Path, report: &Report, sweep: &Sweep) -> Result<()> {
    let mut svg = String::new();
    draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), report, sweep)?;
    fs::write(path, svg).with_context(|| cannot_write(path))
}

fn draw(page: &Area, report: &Report, sweep: &Sweep) -> Result<()> {
    page.fill(&WHITE)?;
    let [work, machine] = report.setup.describe();
    page.draw(&Text::new(work, (20, 14), (FONT, 22)))?;
    page.draw(&Text::new(machine, (20, 42), (FONT, 16).into_font().color(&GREY)))?;
    let (top, bottom) = page.margin(65, 25, 10, 20).split_vertically(400);
    let (left, right) = top.split_horizontally(SIZE.0 / 2 - 15);
    measured(&left, report)?;
    model(&right, report)?;
    // Of the runs on the most threads, the coarsest split shows best where workers idle.
    if let Some(busiest) = sweep.measured.iter().rev().max_by_key(|measured| measured.setting.threads) {
        timeline(&bottom, busiest)?;
    }
    page.draw(&Text::new(CAVEAT, (20, SIZE.1 as i32 - 22), (FONT, 14).into_font().color(&GREY)))?;
    Ok(page.present()?)
}

fn chart<'a, 'b>(
    area: &'a Area<'b>,
    title: &str,
    x: std::ops::Range<f64>,
    y: std::ops::Range<f64>,
) -> Result<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, (FONT, 18)).margin(10).x_label_area_size(42).y_label_area_size(58);
    Ok(builder.build_cartesian_2d(x, y)?)
}

fn axes<'a, 'b, 'c>(
    chart: &'c mut Chart<'a, 'b>,
    x: &str,
    y: &str,
) -> MeshStyle<'a, 'c, RangedCoordf64, RangedCoordf64, SVGBackend<'b>> {
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x).y_desc(y).label_style((FONT, 15)).max_light_lines(0).bold_line_style(BLACK.mix(0.07));
    mesh
}

fn line<'a, 'b: 'a>(chart: &mut Chart<'a, 'b>, name: &str, points: Vec<(f64, f64)>, style: ShapeStyle) -> Result<()> {
    let sample = move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 20, y)], style);
    chart.draw_series(LineSeries::new(points, style))?.label(name).legend(sample);
    Ok(())
}

fn legend<'a, 'b: 'a>(chart: &mut Chart<'a, 'b>) -> Result<()> {
    let mut legend = chart.configure_series_labels();
    Ok(legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 15))
        .background_style(WHITE.mix(0.85))
        .draw()?)
}

/// A label for a whole number, and none for a tick between two.
fn whole(value: &f64) -> String {
    if (value - value.round()).abs() < 1e-6 { format!("{:.0}", value.abs()) } else { String::new() }
}

fn measured(area: &Area, report: &Report) -> Result<()> {
    let depths: Vec<&[Row]> = report.results.chunk_by(|one, next| one.split_rows == next.split_rows).collect();
    let range = |row: &Row| {
        [row.stats.max_seconds, row.stats.min_seconds].map(|time| row.stats.speedup * row.stats.median_seconds / time)
    };
    let most = report.results.iter().map(|row| row.threads).max().unwrap_or(1).max(2) as f64;
    let highest = report.results.iter().map(|row| range(row)[1]).fold(most, f64::max);
    let margin = (most - 1.0) * 0.08;
    let mut chart = chart(area, "Measured: median and range", 1.0 - margin..most + margin, 0.0..highest * 1.3)?;
    axes(&mut chart, "threads", "speed-up").x_labels((most as usize + 1).min(10)).x_label_formatter(&whole).draw()?;
    line(&mut chart, "ideal", vec![(1.0, 1.0), (most, most)], GREY.stroke_width(1))?;
    for (index, (rows, colour)) in depths.iter().zip(COLOURS).enumerate() {
        // Depths stand a little apart, so that their ranges do not hide each other.
        let x = |row: &Row| row.threads as f64 + (index as f64 - (depths.len() - 1) as f64 / 2.0) * margin / 4.0;
        let points = rows.iter().map(|row| (x(row), row.stats.speedup)).collect();
        line(&mut chart, &split_name(rows[0].split_rows), points, colour.stroke_width(2))?;
        let bar = |row: &Row| {
            ErrorBar::new_vertical(x(row), range(row)[0], row.stats.speedup, range(row)[1], colour.filled(), 7)
        };
        chart.draw_series(rows.iter().map(bar))?;
    }
    legend(&mut chart)
}

fn model(area: &Area, report: &Report) -> Result<()> {
    let (most, power_of_two) = ((MOST_WORKERS as f64).log2(), |exponent: &f64| whole(&exponent.exp2()));
    let mut chart = chart(area, "Model: what each split allows", 0.0..most, 0.0..most)?;
    let mut mesh = axes(&mut chart, "workers", "modelled speed-up");
    mesh.x_labels(11).y_labels(11).x_label_formatter(&power_of_two).y_label_formatter(&power_of_two).draw()?;
    line(&mut chart, "ideal", vec![(0.0, 0.0), (most, most)], GREY.stroke_width(1))?;
    for (split, colour) in report.model.splits.iter().zip(COLOURS) {
        let shown = split.predictions.iter().filter(|prediction| prediction.workers <= MOST_WORKERS);
        let points = shown.map(|prediction| ((prediction.workers as f64).log2(), prediction.speedup.log2())).collect();
        let name = format!("{}, {}", split_name(split.split_rows), human::plural(split.tasks, "task"));
        line(&mut chart, &name, points, colour.stroke_width(2))?;
    }
    legend(&mut chart)
}

fn timeline(area: &Area, measured: &Measured) -> Result<()> {
    let (run, threads) = (measured.typical(), measured.setting.threads);
    let per_box = run.tasks.len().div_ceil(MOST_BOXES).max(1);
    let boxes = if per_box == 1 { "a box is a task".to_owned() } else { format!("a box is {per_box} tasks") };
    let setting = format!("{}, {}", split_name(measured.setting.split_rows), human::plural(threads, "thread"));
    let title = format!("Measured: one run ({setting}); {boxes}, and white is idle");
    let mut chart = chart(area, &title, 0.0..run.seconds, -0.5..threads as f64 - 0.5)?;
    let time = |seconds: &f64| if *seconds == 0.0 { "0".to_owned() } else { human::seconds(*seconds) };
    let mut mesh = axes(&mut chart, "time", "worker");
    mesh.disable_mesh().y_labels((threads + 1).min(8)).x_label_formatter(&time).y_label_formatter(&whole).draw()?;
    let mut tasks = run.tasks.clone();
    tasks.sort_by_key(|task| task.worker);
    for own in tasks.chunk_by(|one, next| one.worker == next.worker) {
        let draw = |(index, tasks): (usize, &[Task])| {
            let (first, last, worker) = (tasks[0], tasks[tasks.len() - 1], tasks[0].worker as f64);
            let shade = if index % 2 == 0 { RGBColor(70, 80, 100) } else { RGBColor(160, 170, 190) };
            Rectangle::new([(first.start, worker - 0.4), (last.start + last.seconds, worker + 0.4)], shade.filled())
        };
        chart.draw_series(own.chunks(per_box).enumerate().map(draw))?;
    }
    Ok(())
}
