//! Counting a block: the cells of a task whose sets a and c lie in some groups of each.
//!
//! Black sweeps over c with roots from a, and white over a with roots from c. So one colour's strips are stored for the
//! whole block, and multiplied as the other's arrive.

use super::plain;
use super::products;
use crate::cancel::Stopped;
use crate::methods::colour::grid::Grid;
use crate::methods::colour::lines::Set;
use crate::methods::colour::plan::symmetry::A;
use crate::methods::colour::plan::{Cell, Task};
use crate::methods::colour::tally::groups::Group;
use crate::methods::colour::tally::roots::{Part, Roots};
use crate::methods::colour::tally::sweep::{Lists, Sweep};
use crate::methods::colour::tally::tails::Lanes;
use crate::simd::slices::{Slices, Tally};

pub(crate) struct Memory {
    lists: Lists,
    /// All zero between sweeps.
    tallies: Vec<Tally>,
    /// The strips of the colour that is stored, and then those of one sweep of the other.
    strips: Vec<u16>,
}

/// One colour of a task.
pub(crate) struct Colour<'a, L: Slices> {
    pub(crate) sweep: Sweep<'a, L>,
    pub(crate) root_grid: &'a Grid,
    pub(crate) root_columns: Set,
    pub(crate) is_white: bool,
}

/// Why a block has no count.
enum Failure {
    Stopped,
    /// A tally of the first or the second colour filled up, in a sweep with this many roots.
    Full {
        colour: usize,
        roots: usize,
    },
}

/// Some groups of each colour.
pub(crate) struct Block<'a, 'b, L: Slices> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) colours: &'a mut [Colour<'b, L>; 2],
    pub(crate) groups: [&'a [Group]; 2],
    pub(crate) tally: u16,
}

impl<L: Slices> Block<'_, '_, L> {
    /// If a tally fills up, the roots of its colour are divided into more parts, which makes the tallies of each
    /// smaller. Also counts those of `cells` that are in the block.
    pub(crate) fn count(&mut self, memory: &mut Memory, cells: &mut [Cell]) -> Result<u128, Stopped> {
        let mut parts = [1, 1];
        loop {
            let mut counted = cells.to_vec();
            match self.count_in_parts(parts, memory, &mut counted) {
                Ok(solutions) => {
                    cells.copy_from_slice(&counted);
                    return Ok(solutions);
                }
                Err(Failure::Stopped) => return Err(Stopped),
                Err(Failure::Full { roots: ..=1, .. }) => return self.count_plainly(cells),
                Err(Failure::Full { colour, .. }) => parts[colour] *= 2,
            }
        }
    }

    /// The sets a and c of the block.
    fn row_sets(&self) -> [Vec<Set>; 2] {
        let (all, white) = (self.task.plan.lines(A).all(), usize::from(self.colours[1].is_white));
        let sets = |colour: usize| self.groups[colour].iter().flat_map(|group| &group.sets);
        [sets(white).map(|set| set ^ all).collect(), sets(1 - white).copied().collect()]
    }

    /// The last resort, for a tally that one root fills.
    fn count_plainly(&self, cells: &mut [Cell]) -> Result<u128, Stopped> {
        let ([a, c], cancel) = (self.row_sets(), self.colours[0].sweep.cancel);
        let is_here =
            |cell: &&mut Cell| a.contains(&cell.rows[0]) && c.contains(&cell.rows[1]) && self.task.d.contains(&cell.d);
        for cell in cells.iter_mut().filter(is_here) {
            cell.solutions = plain::cell(self.task, cell, cancel)?;
        }
        plain::rectangle(self.task, &a, &c, cancel)
    }

    fn count_in_parts(&mut self, parts: [u64; 2], memory: &mut Memory, cells: &mut [Cell]) -> Result<u128, Failure> {
        let ([a, c], [first, second]) = (self.row_sets(), &mut *self.colours);
        let (task, slices, width) = (self.task, first.sweep.slices, first.sweep.columns.width());
        // Each colour has its roots on the sets that the other has in its lanes.
        let (first_roots, second_roots) = if first.is_white { (&c, &a) } else { (&a, &c) };
        let (first_len, second_len) = (second_roots.len() * width, first_roots.len() * width);
        let stored_len = first_roots.len().next_multiple_of(2) * first_len;
        memory.make_room(self.groups[0].len().max(self.groups[1].len()) * width, stored_len + 2 * second_len);
        let Memory { lists, tallies, strips } = memory;
        let (stored, fresh) = strips[..stored_len + 2 * second_len].split_at_mut(stored_len);
        let check = |colour: usize, swept: Result<(u16, usize), Stopped>| match swept {
            Ok((greatest, roots)) if greatest >= self.tally => Err(Failure::Full { colour, roots }),
            Ok((greatest, _)) => Ok(greatest > 0),
            Err(Stopped) => Err(Failure::Stopped),
        };

        let lanes = [first.lanes(self.groups[0]), second.lanes(self.groups[1])];
        let (ranges, mut solutions) = (products::ranges(task), 0);
        for index in 0..parts[0] {
            for (twins, strips) in first_roots.chunks(2).zip(stored.chunks_mut(2 * first_len)) {
                check(0, first.tally(twins, Part { index, of: parts[0] }, &lanes[0], lists, tallies, strips))?;
            }
            let strip = |root: usize, lane: usize| &stored[root * first_len + lane * width..][..task.d.len()];
            let is_useful =
                |&lane: &usize| (0..first_roots.len()).any(|root| strip(root, lane).iter().any(|&count| count > 0));
            let useful: Vec<usize> = (0..second_roots.len()).filter(is_useful).collect();
            for (pair, index) in useful.chunks(2).flat_map(|pair| (0..parts[1]).map(move |index| (pair, index))) {
                let twins: Vec<Set> = pair.iter().map(|&lane| second_roots[lane]).collect();
                if !check(1, second.tally(&twins, Part { index, of: parts[1] }, &lanes[1], lists, tallies, fresh))? {
                    continue;
                }
                slices.enter(
                    #[inline(always)]
                    || {
                        for (&lane, fresh) in pair.iter().zip(fresh.chunks(second_len)) {
                            for (root, fresh) in fresh.chunks(width).enumerate() {
                                let sets = if first.is_white { [a[lane], c[root]] } else { [a[root], c[lane]] };
                                let strips = [strip(root, lane), fresh];
                                solutions += u128::from(products::multiply(task, sets, strips, &ranges));
                                for cell in cells.iter_mut().filter(|cell| cell.rows == sets) {
                                    if let Ok(d) = task.d.binary_search(&cell.d) {
                                        cell.solutions += u128::from(strips[0][d]) * u128::from(strips[1][d]);
                                    }
                                }
                            }
                        }
                    },
                );
            }
        }
        Ok(solutions)
    }
}

impl Memory {
    /// `heads` is the most in one level of lists.
    pub(crate) fn new(heads: usize) -> Self {
        Self { lists: Lists::new(heads), tallies: Vec::new(), strips: Vec::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.lists.bytes() + size_of_val(self.tallies.as_slice()) + size_of_val(self.strips.as_slice())
    }

    fn make_room(&mut self, tallies: usize, counts: usize) {
        fn renew<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
            if buffer.len() < len {
                // The old buffer goes first, so that the two are never held at once.
                *buffer = Vec::new();
                *buffer = vec![T::default(); len];
            }
        }
        renew(&mut self.tallies, tallies);
        renew(&mut self.strips, counts);
    }
}

impl<L: Slices> Colour<'_, L> {
    fn lanes<'a>(&self, groups: &'a [Group]) -> Vec<Lanes<'a, L>> {
        let Sweep { slices, grid, columns, .. } = self.sweep;
        let lanes = |group| {
            slices.enter(
                #[inline(always)]
                || Lanes::new(slices, grid, group, columns.tail),
            )
        };
        groups.iter().map(lanes).collect()
    }

    /// Sweeps one or two black `sets` of rows into `strips`. Returns the greatest count, and the number of roots.
    fn tally(
        &mut self,
        sets: &[Set],
        part: Part,
        groups: &[Lanes<L>],
        lists: &mut Lists,
        tallies: &mut [Tally],
        strips: &mut [u16],
    ) -> Result<(u16, usize), Stopped> {
        let (grid, slices) = (self.root_grid, self.sweep.slices);
        let flipped = if self.is_white { grid.rows.all() } else { 0 };
        let twins = [0, 1].map(|twin| match sets.get(twin) {
            Some(set) => Roots::new(grid, set ^ flipped, self.root_columns, part),
            None => Roots::none(grid),
        });
        let tallies = &mut tallies[..groups.len() * self.sweep.columns.width()];
        let roots = self.sweep.run(twins, groups, lists, tallies);
        // Also after a stop, so that the next task finds zeros.
        let greatest = slices.enter(
            #[inline(always)]
            || products::unload(slices, groups, tallies, strips),
        );
        Ok((greatest, roots?))
    }
}
