//! Laying out a figure: the heading, the legend, a grid of charts, the timelines and the notes, from top to bottom.
//!
//! The layout is made on a canvas of the same shape as the figure, which the SVG then stretches. So text grows with a
//! slide, and shrinks where the figure is too small for what it must hold.

use anyhow::Result;
use plotters::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::panels::Frame;
use super::pen::{Area, GREY, Pen, Point, font};
use super::{Figure, Panel};
use crate::cli::benchmarks::text;
use crate::escape::escaped;

const MARGIN: u32 = 16;

/// Sizes of text, in pixels.
const TITLE: u32 = 18;
const BODY: u32 = 13;
const NOTE: u32 = 11;

/// The width of a legend's sample line, with the space after it.
const SAMPLE: u32 = 56;

/// The least size of a chart, and the least width of a timeline, in which their titles and ticks fit.
const LEAST_CHART: (u32, u32) = (300, 220);
const LEAST_TIMELINE_WIDTH: u32 = 640;

/// The usual height of a row of charts, and of a timeline.
const CHART_HEIGHT: u32 = 380;
const TIMELINE_HEIGHT: u32 = 220;

/// A figure larger than this in both directions is magnified.
const LARGEST_CANVAS: (f64, f64) = (1000.0, 540.0);

/// The width of a column of text. The viewer picks the font, so this allows for a wide one.
fn column_width(pixels: u32) -> f64 {
    f64::from(pixels) * 0.6
}

/// Lines of text and of the legend, placed from the top down.
struct Band {
    width: u32,
    height: u32,
    texts: Vec<(String, Point, u32, RGBColor)>,
    samples: Vec<(Pen, Point)>,
}

impl Band {
    fn new(width: u32) -> Self {
        Self { width, height: MARGIN / 2, texts: Vec::new(), samples: Vec::new() }
    }

    fn lines(&self, text: &str, indent: u32, pixels: u32) -> Vec<String> {
        /// Past this many lines, a text loses its middle.
        const MOST_LINES: usize = 4;
        let columns = (f64::from(self.width.saturating_sub(2 * MARGIN + indent)) / column_width(pixels)) as usize;
        text::wrapped(&text::shortened(&escaped(text), MOST_LINES * columns), columns, "")
    }

    fn paragraph(&mut self, text: &str, indent: u32, pixels: u32, colour: RGBColor) {
        for line in self.lines(text, indent, pixels) {
            self.texts.push((line, ((MARGIN + indent) as i32, self.height as i32), pixels, colour));
            self.height += pixels * 3 / 2;
        }
    }

    /// On one line if it fits, and otherwise with a line for each entry.
    fn legend(&mut self, entries: &[(Pen, &str)]) {
        let width = |name: &str| SAMPLE + (escaped(name).width() as f64 * column_width(BODY)) as u32 + MARGIN;
        let is_one_line = entries.iter().map(|(_, name)| width(name)).sum::<u32>() + MARGIN <= self.width;
        let mut indent = 0;
        let top = self.height + MARGIN / 2;
        self.height = top;
        for &(pen, name) in entries {
            if is_one_line {
                self.height = top;
            }
            self.samples.push((pen, ((MARGIN + indent) as i32, (self.height + BODY / 2 - 1) as i32)));
            self.paragraph(name, indent + SAMPLE, BODY, BLACK);
            indent += if is_one_line { width(name) } else { 0 };
        }
    }

    fn draw(&self, area: &Area) -> Result<()> {
        for (line, at, pixels, colour) in &self.texts {
            area.draw(&Text::new(line.as_str(), *at, font(*pixels).color(colour)))?;
        }
        for &(pen, (x, y)) in &self.samples {
            let length = SAMPLE as i32 - 8;
            pen.line(area, vec![(x, y), (x + length, y)])?;
            pen.mark(area, (x + length / 2, y))?;
        }
        Ok(())
    }
}

struct Page<'a> {
    figure: &'a Figure<'a>,
    heading: Vec<&'a str>,
    charts: Vec<Panel>,
    timelines: u32,
}

/// The SVG of `panels`. Without a `size`, it has the one that suits them.
pub fn draw(figure: &Figure, panels: &[Panel], title: Option<&str>, size: Option<(u32, u32)>) -> Result<String> {
    let heading = title.into_iter().chain(figure.heading.iter().map(String::as_str));
    let page = Page {
        figure,
        heading: if title == Some("") { Vec::new() } else { heading.collect() },
        charts: panels.iter().copied().filter(|&panel| panel != Panel::Timeline).collect(),
        timelines: if panels.contains(&Panel::Timeline) { figure.timelines.len() as u32 } else { 0 },
    };
    let canvas = size.map_or_else(|| page.usual_size(), |size| page.canvas_for(size));
    let mut svg = String::new();
    page.draw(&SVGBackend::with_string(&mut svg, canvas).into_drawing_area())?;
    let attributes = |(width, height): (u32, u32)| format!(r#"width="{width}" height="{height}""#);
    Ok(svg.replacen(&attributes(canvas), &attributes(size.unwrap_or(canvas)), 1))
}

impl Page<'_> {
    /// What goes above the panels, and what goes below.
    fn bands(&self, width: u32) -> [Band; 2] {
        let mut above = Band::new(width);
        let mut below = Band::new(width);
        above.height = MARGIN;
        for (index, line) in self.heading.iter().enumerate() {
            let (pixels, colour) = if index == 0 { (TITLE, BLACK) } else { (BODY, GREY) };
            above.paragraph(line, 0, pixels, colour);
        }
        let series =
            self.figure.series.iter().enumerate().map(|(index, series)| (Pen::Series(index), series.name.as_str()));
        let ideal = self.charts.iter().any(|&panel| panel != Panel::Time).then_some((Pen::Ideal, "ideal"));
        if !self.charts.is_empty() {
            above.legend(&series.chain(ideal).collect::<Vec<_>>());
        }
        let ranges = self.charts.iter().any(|&panel| panel != Panel::Model);
        let ranges = ranges.then_some("A measured point is the median of its runs, and its bar is their range.");
        let caveat = self.figure.caveat().filter(|_| self.charts.contains(&Panel::Model));
        for note in self.figure.notes.iter().map(String::as_str).chain(ranges).chain(caveat) {
            below.paragraph(note, 0, NOTE, GREY);
        }
        below.height += MARGIN / 2;
        [above, below]
    }

    /// The rows and columns of charts.
    fn grid(&self, width: u32) -> (usize, usize) {
        let charts = self.charts.len();
        let fitting = (width.saturating_sub(MARGIN) / LEAST_CHART.0).max(1) as usize;
        let rows = charts.div_ceil(fitting);
        (rows, charts.div_ceil(rows.max(1)))
    }

    /// The height of the page at `width`, if a row of charts has `chart_height`.
    fn height(&self, width: u32, chart_height: u32) -> u32 {
        let timelines = self.timelines * TIMELINE_HEIGHT * chart_height / CHART_HEIGHT;
        self.bands(width).iter().map(|band| band.height).sum::<u32>()
            + self.grid(width).0 as u32 * chart_height
            + timelines
    }

    fn usual_size(&self) -> (u32, u32) {
        let width = if self.charts.len() == 1 && self.timelines == 0 { 640 } else { 1000 };
        (width, self.height(width, CHART_HEIGHT))
    }

    fn canvas_for(&self, size: (u32, u32)) -> (u32, u32) {
        let width = f64::from(size.0);
        let height = f64::from(size.1);
        let least_width = MARGIN + if self.timelines > 0 { LEAST_TIMELINE_WIDTH } else { LEAST_CHART.0 };
        let mut zoom = (width / LARGEST_CANVAS.0).min(height / LARGEST_CANVAS.1).max(1.0);
        loop {
            let canvas = ((width / zoom).round() as u32, (height / zoom).round() as u32);
            if canvas.0 >= least_width && canvas.1 >= self.height(canvas.0, LEAST_CHART.1) {
                return canvas;
            }
            zoom *= 0.97;
        }
    }

    fn draw(&self, page: &Area) -> Result<()> {
        page.fill(&WHITE)?;
        let (width, height) = page.dim_in_pixel();
        let [above, below] = self.bands(width);
        let (rows, columns) = self.grid(width);
        above.draw(page)?;
        below.draw(&page.margin(height - below.height, 0, 0, 0))?;

        let panels = page.margin(above.height, below.height, 0, MARGIN);
        let of_charts = rows as u32 * CHART_HEIGHT;
        let of_timelines = self.timelines * TIMELINE_HEIGHT;
        let (top, bottom) =
            panels.split_vertically(panels.dim_in_pixel().1 * of_charts / (of_charts + of_timelines).max(1));
        if rows > 0 {
            for (&panel, area) in self.charts.iter().zip(top.split_evenly((rows, columns))) {
                Frame { page, area }.draw(panel, self.figure)?;
            }
        }
        if self.timelines > 0 {
            Frame { page, area: bottom }.draw(Panel::Timeline, self.figure)?;
        }
        Ok(page.present()?)
    }
}
