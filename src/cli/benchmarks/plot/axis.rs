//! Axes, linear or logarithmic, whose ticks are round numbers that have room for their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone)]
pub struct Axis {
    range: Range<f64>,
    is_log: bool,
    ticks: Vec<f64>,
}

impl Axis {
    /// At most `room` ticks, at 1, 2 or 5 times a power of ten apart, and no closer than `least_step`.
    pub fn linear(range: Range<f64>, room: usize, least_step: f64) -> Self {
        let rough = ((range.end - range.start) / room.max(2) as f64).max(least_step);
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= rough).unwrap_or(10.0 * power);
        let multiples = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
        Self { range, is_log: false, ticks: multiples.map(|multiple| multiple as f64 * step).collect() }
    }

    /// At most `room` ticks, at powers of `base`.
    pub fn log(range: Range<f64>, room: usize, base: f64) -> Self {
        let exponents = range.start.log(base).ceil() as i32..=range.end.log(base).floor() as i32;
        let stride = exponents.clone().count().div_ceil(room.max(2)).max(1);
        Self { range, is_log: true, ticks: exponents.step_by(stride).map(|exponent| base.powi(exponent)).collect() }
    }

    /// Ticks at the powers of ten, and at 2 and 5 times those if there is `room`.
    pub fn decades(range: Range<f64>, room: usize) -> Self {
        let exponents = range.start.log10().floor() as i32..=range.end.log10().floor() as i32;
        let ticks = exponents.flat_map(|exponent| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(exponent)));
        let ticks: Vec<f64> = ticks.filter(|tick| range.contains(tick)).collect();
        if ticks.len() <= 2 * room { Self { range, is_log: true, ticks } } else { Self::log(range, room, 10.0) }
    }

    /// For 1 to `most` threads, with a margin at each end.
    pub fn threads(most: usize, room: usize, is_log: bool) -> Self {
        let most = most.max(2) as f64;
        if is_log {
            return Self::log(most.powf(-0.05)..most.powf(1.05), room, 2.0);
        }
        let margin = (most - 1.0) * 0.06;
        let step = (most as usize).div_ceil(room.max(2)).next_power_of_two();
        // One thread is the base, so it has a tick unless that would crowd the next.
        let first = (step > 2).then_some(1.0);
        let ticks = first.into_iter().chain((step..=most as usize).step_by(step).map(|threads| threads as f64));
        Self { range: 1.0 - margin..most + margin, is_log, ticks: ticks.collect() }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let [start, end, value] =
            [self.range.start, self.range.end, *value].map(|x| if self.is_log { x.ln() } else { x });
        from + (f64::from(to - from) * ((value - start) / (end - start)).clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    /// The shorter type drops the rounding error of a tick such as 3 × 0.1.
    fn format(value: &f64) -> String {
        (*value as f32).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.iter().map(Axis::format).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_threads_are_whole() {
        assert_eq!(labels(Axis::linear(0.0..0.43, 5, 0.0)), "0 0.1 0.2 0.3 0.4");
        assert_eq!(labels(Axis::linear(-0.5..1.5, 8, 1.0)), "0 1");
        assert_eq!(labels(Axis::decades(0.004..30.0, 4)), "0.01 0.1 1 10");
        assert_eq!(labels(Axis::decades(0.4..30.0, 4)), "0.5 1 2 5 10 20");
        assert_eq!(labels(Axis::threads(1, 8, false)), "1 2");
        assert_eq!(labels(Axis::threads(64, 5, false)), "1 16 32 48 64");
        assert_eq!(labels(Axis::threads(1024, 6, true)), "1 4 16 64 256 1024");
    }
}
