//! The charts of a figure.

use anyhow::Result;
use plotters::chart::ChartContext;
use plotters::prelude::*;

use super::axis::Axis;
use super::pen::{Area, Pen, Point, font};
use super::{Figure, Panel};
use crate::cli::benchmarks::scale::model::{MOST_WORKERS, Prediction};
use crate::cli::benchmarks::scale::stats::Speed;
use crate::cli::benchmarks::scale::timeline::Timeline;
use crate::cli::benchmarks::text;
use crate::cli::human;
use crate::escape::escaped;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

/// The pixels that a tick's label needs, across and down.
const TICK_ROOM: (u32, u32) = (48, 40);

/// The pixels across for each mark of a series. With more points than that allows, some go unmarked.
const MARK_ROOM: usize = 26;

/// Series of up to this many points stand some pixels apart, so that their marks and bars do not hide each other.
const FEW_POINTS: usize = 4;
const MOST_APART: usize = 6;

/// Times that differ by more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 30.0;

/// One point of a series: the threads, the value, and the ends of its range.
type Sample = (f64, f64, Option<[f64; 2]>);

/// For an axis up to `longest` seconds: its units in a second, and their name.
fn time_unit(longest: f64) -> (f64, &'static str) {
    if longest < 1.0 { (1e3, "milliseconds") } else { (1.0, "seconds") }
}

/// A panel's part of the page.
pub struct Frame<'a, 'b> {
    pub page: &'a Area<'b>,
    pub area: Area<'b>,
}

impl<'b> Frame<'_, 'b> {
    pub fn draw(&self, panel: Panel, figure: &Figure) -> Result<()> {
        match panel {
            Panel::Model => self.model(figure),
            Panel::Timeline => self.timelines(&figure.timelines),
            Panel::Time | Panel::Speedup | Panel::Efficiency => self.measured(panel, figure),
        }
    }

    /// The most ticks across and down.
    fn room(&self) -> (usize, usize) {
        let (width, height) = self.area.dim_in_pixel();
        ((width.saturating_sub(70) / TICK_ROOM.0).min(12) as usize, (height.saturating_sub(70) / TICK_ROOM.1) as usize)
    }

    fn chart(&self, title: &str, x: (Axis, &str), y: (Axis, &str), has_grid: bool) -> Result<Chart<'_, 'b>> {
        let mut builder = ChartBuilder::on(&self.area);
        builder.caption(escaped(title), font(15)).margin(8).x_label_area_size(42).y_label_area_size(58);
        let mut chart = builder.build_cartesian_2d(x.0, y.0)?;
        let mut mesh = chart.configure_mesh();
        if !has_grid {
            mesh.disable_mesh();
        }
        mesh.x_desc(x.1).y_desc(y.1).label_style(font(13)).bold_line_style(BLACK.mix(0.08)).draw()?;
        Ok(chart)
    }

    fn measured(&self, panel: Panel, figure: &Figure) -> Result<()> {
        let rows = || figure.series.iter().flat_map(|series| series.rows);
        let (time_scale, time_name) = time_unit(rows().map(|row| row.speed.max_seconds).fold(0.0, f64::max));
        // The value that the row would have if its median were `seconds`.
        let value = |speed: &Speed, seconds: f64| match panel {
            Panel::Time => seconds * time_scale,
            Panel::Efficiency => 100.0 * speed.efficiency * speed.median_seconds / seconds,
            _ => speed.speedup * speed.median_seconds / seconds,
        };
        let sample = |threads: usize, speed: &Speed| {
            let range = [speed.min_seconds, speed.max_seconds].map(|seconds| value(speed, seconds));
            (threads as f64, value(speed, speed.median_seconds), Some(range))
        };
        let lines =
            figure.series.iter().map(|series| series.rows.iter().map(|row| sample(row.threads, &row.speed)).collect());
        let lines: Vec<Vec<Sample>> = lines.collect();
        let values = || lines.iter().flatten().flat_map(|(.., range)| range.iter().flatten().copied());
        let low = values().fold(f64::INFINITY, f64::min);
        let high = values().fold(0.0, f64::max);
        let most = rows().map(|row| row.threads).max().unwrap_or(1).max(2);
        // Thread counts that double would crowd at the left of a linear axis.
        let is_log = most > 16 && lines.iter().all(|line| line.len() <= 2 * most.ilog2() as usize);

        let (across, down) = self.room();
        let last = most as f64;
        let linear = |top: f64| Axis::linear(0.0..top * 1.08, down, 0.0);
        let (title, unit, y, ideal) = match panel {
            Panel::Time if high > WIDE_SPAN * low => {
                ("Time", time_name, Axis::decades(low / 1.5..high * 1.5, down), None)
            }
            Panel::Time => ("Time", time_name, linear(high), None),
            Panel::Efficiency => ("Efficiency", "percent of ideal", linear(high.max(100.0)), Some([100.0; 2])),
            _ => {
                let top = high.max(last);
                let y = if is_log { Axis::log(low.min(1.0) / 1.3..top * 1.3, down, 2.0) } else { linear(top) };
                ("Measured speed-up", figure.mode.speedup_name(), y, Some([1.0, last]))
            }
        };
        let chart = self.chart(title, (Axis::threads(most, across, is_log), "threads"), (y, unit), true)?;
        self.plot(&chart, ideal.map(|[first, end]| [(1.0, first), (last, end)]), &lines)
    }

    fn model(&self, figure: &Figure) -> Result<()> {
        let line = |predictions: &[Prediction]| {
            let shown = predictions.iter().filter(|prediction| prediction.workers <= MOST_WORKERS);
            shown.map(|prediction| (prediction.workers as f64, prediction.speedup, None)).collect()
        };
        let lines =
            figure.series.iter().map(|series| series.model.map_or(Vec::new(), |split| line(&split.predictions)));
        let (across, down) = self.room();
        let most = MOST_WORKERS as f64;
        let [x, y] = [across, down].map(|room| Axis::threads(MOST_WORKERS, room, true));
        let chart = self.chart("Model: what each split allows", (x, "workers"), (y, "modelled speed-up"), true)?;
        self.plot(&chart, Some([(1.0, 1.0), (most, most)]), &lines.collect::<Vec<_>>())
    }

    fn plot(&self, chart: &Chart, ideal: Option<[(f64, f64); 2]>, lines: &[Vec<Sample>]) -> Result<()> {
        if let Some(ends) = ideal {
            Pen::Ideal.line(self.page, ends.iter().map(|end| chart.backend_coord(end)).collect())?;
        }
        let most_marks = (self.area.dim_in_pixel().0 as usize / MARK_ROOM).max(1);
        let are_few = lines.iter().all(|line| line.len() <= FEW_POINTS);
        let apart = if are_few { (3 * MOST_APART / lines.len()).min(MOST_APART) } else { 0 };
        for (index, line) in lines.iter().enumerate() {
            let shift = (index * apart) as i32 - ((lines.len() - 1) * apart / 2) as i32;
            let points = line.iter().map(|&(x, y, _)| chart.backend_coord(&(x, y)));
            let points: Vec<Point> = points.map(|(x, y)| (x + shift, y)).collect();
            // Where marks are thinned out, the series take turns, so that theirs do not hide each other.
            let pen = Pen::Series(index);
            let stride = line.len().div_ceil(most_marks).max(1);
            pen.line(self.page, points.clone())?;
            for (&(x, _, range), &point) in line.iter().zip(&points).skip(index % stride).step_by(stride) {
                if let Some(range) = range {
                    pen.range(self.page, point.0, range.map(|y| chart.backend_coord(&(x, y)).1))?;
                }
                pen.mark(self.page, point)?;
            }
        }
        Ok(())
    }

    /// One below the other, on the same axis, so that a run which ends sooner is seen to.
    fn timelines(&self, timelines: &[(String, &Timeline)]) -> Result<()> {
        let longest = timelines.iter().map(|(_, timeline)| timeline.seconds).fold(0.0, f64::max);
        for ((split, timeline), area) in timelines.iter().zip(self.area.split_evenly((timelines.len(), 1))) {
            Frame { page: self.page, area }.timeline(split, timeline, longest)?;
        }
        Ok(())
    }

    /// Its axis goes up to `seconds`.
    fn timeline(&self, split: &str, timeline: &Timeline, seconds: f64) -> Result<()> {
        let Timeline { threads, tasks_per_box, boxes, .. } = timeline;
        let each = if *tasks_per_box == 1 { "a task".to_owned() } else { format!("{tasks_per_box} tasks") };
        let setting = format!("{}, {}", text::shortened(split, 12), human::plural(*threads, "thread"));
        let title = format!("One run ({setting}); a box is {each}, and white is idle");
        let (scale, unit) = time_unit(seconds);
        let (across, down) = self.room();
        let time = Axis::linear(0.0..seconds * scale, across, 0.0);
        let workers = Axis::linear(-0.5..*threads as f64 - 0.5, 2 * down, 1.0);
        let mut chart = self.chart(&title, (time, unit), (workers, "worker"), false)?;
        for own in boxes.chunk_by(|one, next| one.0 == next.0) {
            let draw = |(index, &(worker, start, end)): (usize, &(usize, f32, f32))| {
                let shade = if index % 2 == 0 { RGBColor(70, 80, 100) } else { RGBColor(160, 170, 190) };
                let [start, end] = [start, end].map(|time| f64::from(time) * scale);
                let worker = worker as f64;
                Rectangle::new([(start, worker - 0.4), (end, worker + 0.4)], shade.filled())
            };
            chart.draw_series(own.iter().enumerate().map(draw))?;
        }
        Ok(())
    }
}
