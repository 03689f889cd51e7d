//! Counting a task, one block of its sets a and c at a time.
//!
//! Black sweeps over c with roots from a, and white over a with roots from c. So one colour's strips are stored for the
//! whole block, and multiplied as the other's arrive.

use super::columns::Columns;
use super::grid::Grid;
use super::groups::{Group, knob};
use super::lines::Set;
use super::plan::{A, B, C, D, Task};
use super::roots::{Part, Roots};
use super::sweep::{Lists, Sweep};
use super::tails::Tails;
use super::{plain, products};
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::{LANES, Sliced, Tally};

/// Takes a set a, a set c, and a strip of each colour. The products of all that it is given add up to the cells.
pub(super) type Observer<'a> = dyn FnMut([Set; 2], [&[u16]; 2]) + 'a;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// Heads in one level of lists.
    pub(super) heads: usize,
    /// Bytes of tallies and strips. A block of one group by one is counted whatever it takes.
    pub(super) block_bytes: usize,
    /// A tally that reaches this may have lost count.
    pub(super) tally: u16,
}

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    limits: Limits,
    /// Of black, and of white.
    columns: [Columns; 2],
    memory: Memory,
}

struct Memory {
    lists: Lists,
    /// All zero between sweeps.
    tallies: Vec<Tally>,
    /// The strips of the colour that is stored, and then those of one sweep of the other.
    strips: Vec<u16>,
}

/// One colour of a task.
struct Colour<'a, S: Sliced> {
    sweep: Sweep<'a, S>,
    root_grid: &'a Grid,
    root_columns: Set,
    is_white: bool,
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

impl Search {
    pub(super) fn new(limits: Limits) -> Self {
        let memory = Memory { lists: Lists::new(limits.heads), tallies: Vec::new(), strips: Vec::new() };
        Self { limits, columns: Default::default(), memory }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Memory { lists, tallies, strips } = &self.memory;
        lists.bytes() + size_of_val(tallies.as_slice()) + size_of_val(strips.as_slice())
    }

    /// The number of solutions that `task` stands for.
    pub(super) fn count<S: Sliced>(
        &mut self,
        simd: S,
        task: &Task,
        cancel: &Cancel,
        mut observer: Option<&mut Observer>,
    ) -> Result<u128, Stopped> {
        let (plan, [black_columns, white_columns]) = (task.plan, &mut self.columns);
        let ([[even_even, even_odd], [odd_even, odd_odd]], all) = (&plan.grids, plan.lines(D).all());
        black_columns.reset(all, task.d.iter().copied());
        white_columns.reset(all, task.d.iter().map(|d| d ^ all));
        let (mut black_tails, mut white_tails) = simd.enter(
            #[inline(always)]
            || (Tails::new(simd.slices(), odd_odd), Tails::new(simd.slices(), even_odd)),
        );
        let black = Sweep { simd, grid: odd_odd, columns: black_columns, tails: &mut black_tails, cancel };
        let white = Sweep { simd, grid: even_odd, columns: white_columns, tails: &mut white_tails, cancel };
        let mut colours = [
            Colour { sweep: black, root_grid: even_even, root_columns: task.b, is_white: false },
            Colour { sweep: white, root_grid: odd_even, root_columns: task.b ^ plan.lines(B).all(), is_white: true },
        ];
        // The colour with fewer queens is the cheaper, and where it has no placement the other need not be counted.
        colours.sort_by_key(|colour| colour.root_columns.count_ones() as usize + colour.sweep.columns.queens());

        let [first, second] = colours.each_ref().map(|colour| task.groups(if colour.is_white { A } else { C }));
        let side = self.limits.block_side(black_columns.width());
        let mut solutions = 0;
        for first in blocks(first, side) {
            for second in blocks(second, side) {
                let mut block =
                    Block { task, colours: &mut colours, groups: [first, second], tally: self.limits.tally };
                solutions += block.count(&mut self.memory, observer.as_deref_mut())?;
            }
        }
        Ok(solutions * u128::from(plan.mirror_weight(B, task.b)))
    }
}

impl Limits {
    /// The most sets of rows on each side of a block whose strips have `width` counts.
    fn block_side(self, width: usize) -> usize {
        let bytes = |side: usize| width * (size_of::<u16>() * side * (side + 3) + size_of::<Tally>() * side / SPARSEST);
        (LANES..).step_by(4).find(|&side| bytes(side + 4) > self.block_bytes).unwrap_or(LANES)
    }
}

/// A group counts as at least this many sets in a block, which bounds the tallies.
const SPARSEST: usize = 4;

/// Runs of `groups` that have at most `side` sets, and are about equal.
fn blocks(mut groups: &[Group], side: usize) -> impl Iterator<Item = &[Group]> {
    let size = |group: &Group| group.sets.len().max(SPARSEST);
    std::iter::from_fn(move || {
        let (left, mut taken) = (groups.iter().map(size).sum::<usize>(), 0);
        let aim = left.div_ceil(left.div_ceil(side).max(1));
        let fits = |group: &&Group| {
            let is_short = taken < aim;
            taken += size(group);
            is_short && taken <= side
        };
        let len = groups.iter().take_while(fits).count();
        groups.split_off(..len).filter(|block| !block.is_empty())
    })
}

/// Some groups of each colour.
struct Block<'a, 'b, S: Sliced> {
    task: &'a Task<'a>,
    colours: &'a mut [Colour<'b, S>; 2],
    groups: [&'a [Group]; 2],
    tally: u16,
}

impl<S: Sliced> Block<'_, '_, S> {
    /// If a tally fills up, the roots of its colour are divided into more parts, which makes the tallies of each smaller.
    fn count(&mut self, memory: &mut Memory, observer: Option<&mut Observer>) -> Result<u128, Stopped> {
        let mut parts = [1, 1];
        let solutions = loop {
            match self.count_in_parts(parts, memory, None) {
                Ok(solutions) => break solutions,
                Err(Failure::Stopped) => return Err(Stopped),
                Err(Failure::Full { roots: ..=1, .. }) => return self.count_plainly(),
                Err(Failure::Full { colour, .. }) => parts[colour] *= 2,
            }
        };
        if observer.is_some() {
            self.count_in_parts(parts, memory, observer).map_err(|_| Stopped)?;
        }
        Ok(solutions)
    }

    /// The sets a and c of the block.
    fn row_sets(&self) -> [Vec<Set>; 2] {
        let (all, white) = (self.task.plan.lines(A).all(), usize::from(self.colours[1].is_white));
        let sets = |colour: usize| self.groups[colour].iter().flat_map(|group| &group.sets);
        [sets(white).map(|set| set ^ all).collect(), sets(1 - white).copied().collect()]
    }

    fn count_plainly(&self) -> Result<u128, Stopped> {
        let [a, c] = self.row_sets();
        plain::rectangle(self.task, &a, &c, self.colours[0].sweep.cancel)
    }

    fn count_in_parts(
        &mut self,
        parts: [u64; 2],
        memory: &mut Memory,
        mut observer: Option<&mut Observer>,
    ) -> Result<u128, Failure> {
        let ([a, c], [first, second]) = (self.row_sets(), &mut *self.colours);
        let (task, simd, width) = (self.task, first.sweep.simd, first.sweep.columns.width());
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

        let mut solutions = 0;
        for index in 0..parts[0] {
            for (twins, strips) in first_roots.chunks(2).zip(stored.chunks_mut(2 * first_len)) {
                check(0, first.tally(twins, Part { index, of: parts[0] }, self.groups[0], lists, tallies, strips))?;
            }
            let strip = |root: usize, lane: usize| &stored[root * first_len + lane * width..][..task.d.len()];
            let is_useful =
                |&lane: &usize| (0..first_roots.len()).any(|root| strip(root, lane).iter().any(|&count| count > 0));
            let useful: Vec<usize> = (0..second_roots.len()).filter(is_useful).collect();
            for (lanes, index) in useful.chunks(2).flat_map(|lanes| (0..parts[1]).map(move |index| (lanes, index))) {
                let twins: Vec<Set> = lanes.iter().map(|&lane| second_roots[lane]).collect();
                if !check(1, second.tally(&twins, Part { index, of: parts[1] }, self.groups[1], lists, tallies, fresh))?
                {
                    continue;
                }
                simd.enter(
                    #[inline(always)]
                    || {
                        for (&lane, fresh) in lanes.iter().zip(fresh.chunks(second_len)) {
                            for (root, fresh) in fresh.chunks(width).enumerate() {
                                let sets = if first.is_white { [a[lane], c[root]] } else { [a[root], c[lane]] };
                                let sum = products::dot(strip(root, lane), fresh, &task.weights);
                                solutions += u128::from(sum * u64::from(task.plan.mirror_weight(A, sets[0])));
                                if let Some(observer) = &mut observer {
                                    observer(sets, [strip(root, lane), fresh]);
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

impl<S: Sliced> Colour<'_, S> {
    /// Sweeps one or two black `sets` of rows into `strips`. Returns the greatest count, and the number of roots.
    fn tally(
        &mut self,
        sets: &[Set],
        part: Part,
        groups: &[Group],
        lists: &mut Lists,
        tallies: &mut [Tally],
        strips: &mut [u16],
    ) -> Result<(u16, usize), Stopped> {
        let (grid, simd) = (self.root_grid, self.sweep.simd);
        let flipped = if self.is_white { grid.rows.all() } else { 0 };
        let twins = [0, 1].map(|twin| match sets.get(twin) {
            Some(set) => Roots::new(grid, set ^ flipped, self.root_columns, part),
            None => Roots::none(grid),
        });
        let tallies = &mut tallies[..groups.len() * self.sweep.columns.width()];
        let roots = self.sweep.run(twins, groups, lists, tallies);
        // Also after a stop, so that the next task finds zeros.
        let greatest = simd.enter(
            #[inline(always)]
            || products::unload(simd.slices(), groups, tallies, strips),
        );
        Ok((greatest, roots?))
    }
}

impl Limits {
    pub(super) fn within(bytes: usize) -> Self {
        let spare = bytes - super::FIXED_BYTES;
        Self {
            heads: (spare / 2 / (LANES * 8)).min(1 << 21),
            block_bytes: (spare / 2).min(knob("BLOCK", 24.0) as usize * (1 << 20)),
            tally: u16::MAX,
        }
    }
}
