//! How a series is drawn. Series differ in dashes and marks as well as in colour, so they can be told apart in grey.

use std::f64::consts::TAU;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A place on the page.
pub type Point = (i32, i32);

pub const GREY: RGBColor = RGBColor(110, 110, 110);

/// Text `pixels` high. Plotters takes the height of a line instead.
pub fn font(pixels: u32) -> FontDesc<'static> {
    ("sans-serif", f64::from(pixels) * 1.24).into_font()
}

/// Okabe and Ito's palette, which people with colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// The lengths of a dash and of a gap.
const DASHES: [Option<(i32, i32)>; 5] = [None, Some((10, 5)), Some((3, 4)), Some((18, 4)), Some((6, 9))];

/// Regular polygons: the corners, the part of a turn from the top to the first, and the radius that evens out their
/// areas. Each comes filled and then hollow.
const MARKS: [(u8, f64, f64); 6] =
    [(0, 0.0, 4.0), (4, 0.125, 5.6), (3, 0.0, 6.4), (4, 0.0, 6.0), (3, 0.5, 6.4), (3, 0.25, 6.4)];

#[derive(Clone, Copy)]
pub enum Pen {
    /// The thin line of perfect scaling.
    Ideal,
    Series(usize),
}

impl Pen {
    fn colour(self) -> RGBColor {
        match self {
            Self::Ideal => GREY,
            Self::Series(index) => COLOURS[index % COLOURS.len()],
        }
    }

    pub fn line(self, page: &Area, points: Vec<Point>) -> Result<()> {
        let (width, dashes) = match self {
            Self::Ideal => (1, None),
            Self::Series(index) => (2, DASHES[index % DASHES.len()]),
        };
        let style = self.colour().stroke_width(width);
        Ok(match dashes {
            Some((dash, gap)) => page.draw(&DashedPathElement::new(points, dash, gap, style)),
            None => page.draw(&PathElement::new(points, style)),
        }?)
    }

    pub fn mark(self, page: &Area, (x, y): Point) -> Result<()> {
        let Self::Series(index) = self else { return Ok(()) };
        let (corners, turn, radius) = MARKS[index % MARKS.len()];
        let fill = if (index + index / MARKS.len()).is_multiple_of(2) { self.colour() } else { WHITE }.filled();
        let edge = self.colour().stroke_width(1);
        if corners == 0 {
            page.draw(&Circle::new((x, y), radius as i32, fill))?;
            return Ok(page.draw(&Circle::new((x, y), radius as i32, edge))?);
        }
        let corner = |nth: u8| {
            let (across, up) = (TAU * (turn + f64::from(nth) / f64::from(corners))).sin_cos();
            (x + (radius * across).round() as i32, y - (radius * up).round() as i32)
        };
        let outline: Vec<Point> = (0..=corners).map(corner).collect();
        page.draw(&Polygon::new(outline.clone(), fill))?;
        Ok(page.draw(&PathElement::new(outline, edge))?)
    }

    /// The bar of a range, at `x`.
    pub fn range(self, page: &Area, x: i32, [low, high]: [i32; 2]) -> Result<()> {
        let outline = [(x - 3, low), (x + 3, low), (x, low), (x, high), (x - 3, high), (x + 3, high)];
        Ok(page.draw(&PathElement::new(outline, self.colour().stroke_width(1)))?)
    }
}
