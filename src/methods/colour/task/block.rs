//! Counting a block: the cells of a band whose sets a and c lie in some groups of each.
//!
//! Black sweeps over c with roots from a, and white over a with roots from c. So one colour's strips are stored for the
//! whole block, and multiplied as the other's arrive.

use super::plain;
use super::products::Products;
use crate::cancel::Stopped;
use crate::methods::colour::plan::symmetry::{A, C};
use crate::methods::colour::plan::{Cell, Task};
use crate::methods::tally::groups::Group;
use crate::methods::tally::lines::Set;
use crate::methods::tally::parts::{Failure, Part, in_enough_parts};
use crate::methods::tally::sweep::{Scratch, Sweep, Swept};
use crate::simd::slices::Slices;
use crate::sums::Sums;

pub(super) struct Memory {
    scratch: Scratch,
    /// The strips of the colour that is stored, and then those of one sweep of the other.
    strips: Vec<u16>,
}

/// Some groups of each colour. The first is the one with fewer queens.
pub(super) struct Block<'a, L: Slices> {
    pub(super) task: &'a Task<'a>,
    pub(super) sweeps: [Sweep<'a, L>; 2],
    pub(super) groups: [&'a [Group]; 2],
    pub(super) is_white_first: bool,
    /// Whether the second colour may have a placement.
    pub(super) has_both: bool,
    /// A tally that reaches this may have lost count.
    pub(super) tally: u16,
}

impl<L: Slices> Block<'_, L> {
    /// Also counts those of `cells` that are in the block.
    pub(super) fn count(&mut self, memory: &mut Memory, cells: &mut [Cell]) -> Result<Sums, Stopped> {
        let attempt = |parts: [u64; 2]| {
            let mut counted = cells.to_vec();
            let sums = self.count_in_parts(parts, memory, &mut counted)?;
            cells.copy_from_slice(&counted);
            Ok(sums)
        };
        in_enough_parts(attempt)?.map_or_else(|| self.count_plainly(cells), Ok)
    }

    /// The sets a and c of the block.
    fn row_sets(&self) -> [Vec<Set>; 2] {
        let all = self.task.plan.lines(A).all();
        let black = usize::from(self.is_white_first);
        let sets = |side: usize| self.groups[side].iter().flat_map(|group| &group.sets);
        [sets(1 - black).map(|set| set ^ all).collect(), sets(black).copied().collect()]
    }

    /// The last resort, for a tally that one root fills.
    fn count_plainly(&self, cells: &mut [Cell]) -> Result<Sums, Stopped> {
        let [a, c] = self.row_sets();
        let cancel = self.sweeps[0].cancel;
        let is_here =
            |cell: &&mut Cell| a.contains(&cell.rows[0]) && c.contains(&cell.rows[1]) && self.task.d.contains(&cell.d);
        for cell in cells.iter_mut().filter(is_here) {
            cell.solutions = plain::cell(self.task, cell, cancel)?;
        }
        plain::rectangle(self.task, &a, &c, cancel)
    }

    fn count_in_parts(&mut self, parts: [u64; 2], memory: &mut Memory, cells: &mut [Cell]) -> Result<Sums, Failure> {
        let [a, c] = self.row_sets();
        let [first, second] = &mut self.sweeps;
        let task = self.task;
        let slices = first.slices;
        let width = first.columns.width();
        let is_white_first = self.is_white_first;
        // Each colour has its roots on the sets that the other has in its lanes.
        let white_roots = Vec::from_iter(c.iter().map(|c| c ^ task.plan.lines(C).all()));
        let (first_roots, second_roots) = if is_white_first { (&white_roots, &a) } else { (&a, &white_roots) };
        let first_len = second_roots.len() * width;
        let second_len = first_roots.len() * width;
        let stored_len = first_roots.len() * first_len;
        let (scratch, strips) = memory.with_room(stored_len + 2 * second_len);
        let (stored, fresh) = strips.split_at_mut(stored_len);
        let has_any = |side: usize, swept: Result<Swept, Stopped>| swept?.has_any(side, self.tally);

        let lanes = [first.lanes(self.groups[0]), second.lanes(self.groups[1])];
        let mut products = Products::new(task, [&a, &c], is_white_first, cells);
        for stored_part in Part::all(parts[0]) {
            for (twins, strips) in first_roots.chunks(2).zip(stored.chunks_mut(2 * first_len)) {
                has_any(0, first.run(twins, stored_part, &lanes[0], scratch, strips))?;
            }
            let strip = |root: usize, lane: usize| &stored[root * first_len + lane * width..][..width];
            // The slide sum needs every tally, also where the other colour has nothing to multiply it by.
            let is_needed = |&lane: &usize| {
                task.plan.has_slide_sums()
                    || (0..first_roots.len()).any(|root| strip(root, lane).iter().any(|&count| count > 0))
            };
            let needed: Vec<usize> = (0..second_roots.len()).filter(is_needed).collect();
            for (pair, part) in needed.chunks(2).flat_map(|pair| Part::all(parts[1]).map(move |part| (pair, part))) {
                let twins: Vec<Set> = pair.iter().map(|&lane| second_roots[lane]).collect();
                let fresh = &mut fresh[..pair.len() * second_len];
                let has_fresh = self.has_both && has_any(1, second.run(&twins, part, &lanes[1], scratch, fresh))?;
                // A part meets each part of the other colour, and joins the slide sum only once.
                let is_new = [part.index == 0, stored_part.index == 0];
                slices.enter(
                    #[inline(always)]
                    || {
                        for (&lane, fresh) in pair.iter().zip(fresh.chunks(second_len)) {
                            for (root, fresh) in fresh.chunks(width).enumerate() {
                                let sets = if is_white_first { [lane, root] } else { [root, lane] };
                                products.add(sets, strip(root, lane), has_fresh.then_some(fresh), is_new);
                            }
                        }
                        products.settle();
                    },
                );
            }
        }
        Ok(products.sums)
    }
}

impl Memory {
    /// `heads` is the most in one level of lists.
    pub(super) fn new(heads: usize) -> Self {
        Self { scratch: Scratch::new(heads), strips: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.scratch.bytes() + size_of_val(self.strips.as_slice())
    }

    fn with_room(&mut self, counts: usize) -> (&mut Scratch, &mut [u16]) {
        if self.strips.len() < counts {
            // The old buffer goes first, so that the two are never held at once.
            self.strips = Vec::new();
            self.strips = vec![0; counts];
        }
        (&mut self.scratch, &mut self.strips[..counts])
    }
}
