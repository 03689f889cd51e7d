//! The sets of columns that a sweep wants tallies for, and the ways to reach them.

use super::lines::{Lines, Set, members};
use crate::simd::slices::{LANES, TILE};

/// In the table, a set that is no part of any wanted one.
const UNWANTED: u16 = u16::MAX;

/// In [`Columns::sums`], a tally that is 0.
pub(crate) const NO_TALLY: u16 = u16::MAX;

/// The most endings of one step with two last rows, whose counts must fit the registers. A column may take two steps.
pub(crate) const MOST_PAIRS: usize = 8;

/// A step in the tails of one list: a new column, and then each [`Ending`] that has it as its rightmost. Here columns
/// are numbered from the left.
#[derive(Clone, Copy)]
struct Step {
    column: u8,
    endings: u8,
}

/// The steps of one list, and their endings.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    steps: &'a [Step],
    endings: &'a [Ending],
}

impl<'a> Route<'a> {
    /// The column and the endings of each step. The remainder changes nothing, and spares the bounds checks.
    #[inline(always)]
    pub(crate) fn steps(mut self) -> impl Iterator<Item = (usize, &'a [Ending])> {
        self.steps.iter().map(move |step| {
            (
                usize::from(step.column) % LANES,
                self.endings.split_off(..step.endings.into()).expect("it has its endings"),
            )
        })
    }
}

/// The columns of the last queens, which complete a wanted set.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    tally: u16,
    others: u8,
    shape: u8,
}

impl Ending {
    /// The number of the wanted set's tally.
    #[inline(always)]
    pub(crate) fn tally(&self) -> usize {
        self.tally.into()
    }

    /// The one or two columns left of the step's, nearest first.
    #[inline(always)]
    pub(crate) fn others(&self) -> [usize; 2] {
        [usize::from(self.others) / LANES, usize::from(self.others) % LANES]
    }

    /// The [`shape`] of three columns.
    #[inline(always)]
    pub(crate) fn shape(&self) -> usize {
        self.shape.into()
    }
}

/// Numbers the shapes of three columns by the distances from the rightmost to the other two.
pub(crate) fn shape(near: usize, far: usize) -> usize {
    (far - 1) * (far - 2) / 2 + near - 1
}

#[derive(Default)]
pub(crate) struct Columns {
    /// The wanted sets. The tally of each has its number in this list.
    pub(crate) wanted: Vec<Set>,
    /// For each place of a strip, in whole tiles: the numbers of two tallies that are added up there, of which any may
    /// be [`NO_TALLY`]. If there are no such sums, a strip has the wanted sets in their order.
    pub(crate) sums: Vec<[u16; 2]>,
    /// The number of last queens, which are counted and not listed.
    pub(crate) tail: usize,
    /// By size: the subsets of the wanted sets, in rising order.
    pub(crate) levels: Vec<Vec<Set>>,
    /// By set: for a wanted one the number of its tally.
    table: Vec<u16>,
    /// For each set of the last level of lists, and after them: its first step and its first ending.
    firsts: Vec<[u32; 2]>,
    steps: Vec<Step>,
    endings: Vec<Ending>,
}

impl Columns {
    /// `wanted` are sets of `lines`, all of one size, and there is at least one. `tail` is 2 or 3, and is cut down to
    /// that size.
    pub(crate) fn reset(&mut self, lines: &Lines, wanted: impl Iterator<Item = Set>, tail: usize) {
        self.sums.clear();
        self.wanted.clear();
        self.wanted.extend(wanted);
        let size = self.wanted[0].count_ones() as usize;
        self.tail = tail.min(size);
        self.table.clear();
        self.table.resize(usize::from(lines.all()) + 1, UNWANTED);
        for (number, &set) in self.wanted.iter().enumerate() {
            self.table[usize::from(set)] = number as u16;
        }
        self.levels.resize_with(size + 1, Vec::new);
        self.levels.iter_mut().for_each(Vec::clear);
        for set in (0..=lines.all()).rev() {
            if self.table[usize::from(set)] != UNWANTED {
                self.levels[set.count_ones() as usize].push(set);
                members(set).for_each(|column| self.table[usize::from(set ^ 1 << column)] = 0);
            }
        }
        self.levels.iter_mut().for_each(|level| level.reverse());
        if self.tail >= 2 {
            self.find_endings(lines);
        }
    }

    fn find_endings(&mut self, lines: &Lines) {
        let Self { table, firsts, steps, endings, .. } = self;
        let mut from_left: Vec<(usize, usize)> =
            members(lines.all()).map(|line| (lines.position(line) / 2, line)).collect();
        from_left.sort_unstable();
        firsts.clear();
        steps.clear();
        endings.clear();
        let stem = self.levels.len() - 1 - self.tail;
        let mut free = Vec::<(usize, usize)>::new();
        endings.reserve_exact(self.wanted.len() * crate::bits::binomial(stem + self.tail, self.tail) as usize);
        for &set in &self.levels[stem] {
            firsts.push([steps.len() as u32, endings.len() as u32]);
            free.clear();
            for &(right, column) in from_left.iter().filter(|(_, column)| set >> column & 1 == 0) {
                let set = usize::from(set | 1 << column);
                let before = endings.len();
                if table[set] == UNWANTED {
                    continue;
                }
                let mut add = |more: usize, [near, far]: [usize; 2], shape: usize| {
                    let ending =
                        Ending { tally: table[set | more], others: (near * LANES + far) as u8, shape: shape as u8 };
                    endings.extend((ending.tally != UNWANTED).then_some(ending));
                };
                for (index, &(middle, near)) in free.iter().enumerate() {
                    if self.tail == 2 {
                        add(1 << near, [middle, 0], 0);
                        continue;
                    }
                    for &(left, far) in &free[..index] {
                        add(1 << near | 1 << far, [middle, left], shape(right - middle, right - left));
                    }
                }
                let mut left = endings.len() - before;
                while self.tail == 2 && left > MOST_PAIRS {
                    steps.push(Step { column: right as u8, endings: MOST_PAIRS as u8 });
                    left -= MOST_PAIRS;
                }
                steps.push(Step { column: right as u8, endings: left as u8 });
                free.push((right, column));
            }
        }
        firsts.push([steps.len() as u32, endings.len() as u32]);
    }

    /// The route of set `number` of the last level of lists.
    #[inline(always)]
    pub(crate) fn route(&self, number: usize) -> Route<'_> {
        let range = |part: usize| self.firsts[number][part] as usize..self.firsts[number + 1][part] as usize;
        Route { steps: &self.steps[range(0)], endings: &self.endings[range(1)] }
    }

    /// The number of the tally of a wanted `set`.
    pub(crate) fn number_of(&self, set: Set) -> u16 {
        self.table[usize::from(set)]
    }

    /// The number of queens in a wanted set.
    pub(crate) fn queens(&self) -> usize {
        self.levels.len() - 1
    }

    /// The number of tallies, in whole tiles.
    pub(crate) fn width(&self) -> usize {
        self.wanted.len().next_multiple_of(TILE)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + size_of_val(&self.steps[..]) + self.endings.capacity() * size_of::<Ending>()
    }
}
