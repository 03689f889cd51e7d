//! Products: the cells of two sets of rows are a dot product of a strip of each colour.

use super::limits::MOST_SIDE;
use super::slide::Slide;
use super::weights::Weights;
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::{Cell, Task};
use crate::sums::Sums;

// A sweep has a strip for each twin and each set of a side.
const _: () = assert!(2 * MOST_SIDE <= Slide::MOST_STRIPS);

/// Adds up the strips of a block.
pub(super) struct Products<'a> {
    task: &'a Task<'a>,
    /// The sets a and c, each with its rows on the board.
    rows: [Vec<(Set, u32)>; 2],
    weights: Weights<'a>,
    /// Of the first colour and of the second, on a board that has a slide sum.
    slides: Option<[Slide; 2]>,
    /// Those that are audited.
    cells: &'a mut [Cell],
    pub(super) sums: Sums,
}

impl<'a> Products<'a> {
    pub(super) fn new(task: &'a Task, [a, c]: [&[Set]; 2], is_white_first: bool, cells: &'a mut [Cell]) -> Self {
        let plan = task.plan;
        let a = a.iter().map(|&a| (a, plan.spread([a, 0]))).collect();
        let c = c.iter().map(|&c| (c, plan.spread([0, c]))).collect();
        let slides = plan.has_slide_sums().then(|| [is_white_first, !is_white_first].map(|it| Slide::new(task, it)));
        let sums = Sums { solutions: 0, slide: slides.as_ref().map(|_| 0) };
        Self { task, rows: [a, c], weights: Weights::new(task), slides, cells, sums }
    }

    /// Takes in the strips of the sets a and c with these `numbers`. A `second` that is all zeros may be left out.
    /// Each that `is_new` joins the slide sum.
    #[inline(always)]
    pub(super) fn add(&mut self, numbers: [usize; 2], first: &[u16], second: Option<&[u16]>, is_new: [bool; 2]) {
        let (a, even_rows) = self.rows[0][numbers[0]];
        let (c, odd_rows) = self.rows[1][numbers[1]];
        let weights = self.weights.of([a, c]);
        for ((slide, strip), is_new) in self.slides.iter_mut().flatten().zip([Some(first), second]).zip(is_new) {
            if let Some(strip) = strip.filter(|_| is_new) {
                slide.add(even_rows | odd_rows, strip, weights);
            }
        }
        let Some(second) = second else { return };
        let solutions = multiply([first, second], weights);
        self.sums.solutions += u128::from(solutions);
        for cell in self.cells.iter_mut().filter(|cell| cell.rows == [a, c]) {
            // A cell is what the product loses without it, so an audit covers the multiplication and the weights too.
            if let Ok(d) = self.task.d.binary_search(&cell.d) {
                let mut without = second.to_vec();
                without[d] = 0;
                cell.solutions += u128::from(solutions.wrapping_sub(multiply([first, &without], weights)));
            }
        }
    }

    /// Brings the slide sum up to date. It is due after each sweep.
    #[inline(always)]
    pub(super) fn settle(&mut self) {
        for slide in self.slides.iter_mut().flatten() {
            self.sums += Sums { solutions: 0, slide: Some(slide.settle()) };
        }
    }
}

/// What the cells of a strip of each colour stand for. A strip has under 2^14 counts of 16 bits, so that fits.
#[inline(always)]
pub(crate) fn multiply([first, second]: [&[u16]; 2], weights: &[u16]) -> u64 {
    let mut total = 0;
    for ((&first, &second), &weight) in first.iter().zip(second).zip(weights) {
        total += u64::from(u32::from(first) * u32::from(weight)) * u64::from(second);
    }
    total
}
