//! The weights of the cells along a strip. They are nearly the same from one strip to the next, so few are worked out.

use crate::methods::colour::plan::Task;
use crate::methods::tally::lines::Set;
use crate::simd::slices::TILE;

pub(crate) struct Weights<'a> {
    task: &'a Task<'a>,
    /// By set d: the number of cells that its cell stands for. Zeros fill up the last tile.
    weights: Vec<u16>,
    /// The numbers of the sets d that tie with b. Each has a weight of its own.
    ties: Vec<usize>,
    /// The weight that all the other sets d have in `weights`, if they have one.
    usual: Option<u8>,
}

impl<'a> Weights<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        let ties = (0..task.d.len()).filter(|&number| task.plan.symmetries.ties(task.d[number], task.b)).collect();
        Self { task, weights: vec![0; task.d.len().next_multiple_of(TILE)], ties, usual: None }
    }

    /// Those of the cells with the sets `a` and `c`.
    #[inline(always)]
    pub(crate) fn of(&mut self, [a, c]: [Set; 2]) -> &[u16] {
        let Task { plan, b, d, .. } = *self.task;
        let weight = |number: usize| u16::from(plan.symmetries.weight([a, b, c, d[number]]));
        if plan.symmetries.ties(a, b) || plan.symmetries.ties(c, b) {
            self.usual = None;
            (0..d.len()).for_each(|number| self.weights[number] = weight(number));
            return &self.weights;
        }
        let usual = plan.symmetries.weight_without_ties(a, b);
        if self.usual.replace(usual) != Some(usual) {
            self.weights[..d.len()].fill(usual.into());
        }
        self.ties.iter().for_each(|&number| self.weights[number] = weight(number));
        &self.weights
    }
}
