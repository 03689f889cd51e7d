//! The weights of the cells along a strip. Nearly all are equal, so they are found a range at a time.

use std::ops::Range;

use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::Task;

/// Some neighbouring sets d of a task, whose cells each stand for 1, 2, 4 or 8.
pub(crate) struct Weighted {
    pub(crate) sets: Range<usize>,
    pub(crate) weight: u8,
}

pub(crate) struct Weights<'a> {
    task: &'a Task<'a>,
    /// The sets d that have one weight, unless a or c ties with b. Each d that ties is a range alone.
    ranges: Vec<Range<usize>>,
    found: Vec<Weighted>,
}

impl<'a> Weights<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        let (is_plain, mut end) = (|&d: &Set| !task.plan.symmetries.ties(d, task.b), 0);
        let range = |sets: &[Set]| {
            end += sets.len();
            end - sets.len()..end
        };
        let ranges = task.d.chunk_by(|one, next| is_plain(one) && is_plain(next)).map(range).collect();
        Self { task, ranges, found: Vec::new() }
    }

    /// Those of the cells with the sets `a` and `c`. Cells that stand for none are left out.
    #[inline(always)]
    pub(crate) fn of(&mut self, [a, c]: [Set; 2]) -> &[Weighted] {
        let (Task { plan, b, d, .. }, found) = (self.task, &mut self.found);
        let is_tie = plan.symmetries.ties(a, *b) || plan.symmetries.ties(c, *b);
        found.clear();
        for range in &self.ranges {
            let (mut start, step) = (range.start, if is_tie { 1 } else { range.len() });
            while start < range.end {
                match (plan.symmetries.weight([a, *b, c, d[start]]), found.last_mut()) {
                    (0, _) => {}
                    (weight, Some(last)) if (last.weight, last.sets.end) == (weight, start) => last.sets.end += step,
                    (weight, _) => found.push(Weighted { sets: start..start + step, weight }),
                }
                start += step;
            }
        }
        found
    }
}
