//! Adding up the strips of a block: their products, their slide sum, and the cells that are audited.

use super::limits::MOST_SIDE;
use super::slide::Slide;
use super::weights::Weights;
use crate::methods::colour::plan::{Cell, Task};
use crate::methods::tally::lines::Set;
use crate::methods::tally::products::{multiply, share_at};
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
        self.sums.solutions += u128::from(multiply([first, second], weights));
        for cell in self.cells.iter_mut().filter(|cell| cell.rows == [a, c]) {
            if let Ok(d) = self.task.d.binary_search(&cell.d) {
                cell.solutions += u128::from(share_at(d, [first, second], weights));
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
