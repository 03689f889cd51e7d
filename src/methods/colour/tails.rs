//! Tails: counting the ways to add the last two or three queens to the heads of a list, without making any of them.
//!
//! Each lane has its own last rows. For each column, a vector for each of those rows says which heads leave that square
//! free. With two rows, for all lanes and many heads at once:
//!
//! ```text
//! tally[set + i + j] += popcount(upper[i] & lower[j]) + popcount(lower[i] & upper[j])
//! ```
//!
//! Three rows have six such orders. A mask drops the lanes in which the queens of an order attack each other.

use std::ops::Range;

use super::columns::{Columns, Ending, SHAPES, Step, shape};
use super::grid::Grid;
use super::groups::Group;
use super::lines::members;
use super::lists::Spans;
use crate::bits;
use crate::simd::slices::{Head, LANES, Rack, Slices, Span, Tally};

/// The most words of heads that are taken at once with two last rows, and with three. The vectors of one column should
/// stay in registers, and a sum must hold every order of every word.
const WORDS: [usize; 2] = [8, 4];

/// The most vectors of one column.
const VECTORS: usize = 16;

/// Which of the last rows goes to each column of an ending, from the right. Two rows have the first two orders.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

const fn orders(rows: usize) -> usize {
    if rows == 2 { 2 } else { ORDERS.len() }
}

/// A group, with its last rows in the form that the vectors need.
pub(super) struct Lanes<'a, L: Slices> {
    pub(super) group: &'a Group,
    rows: [L::Rows; 3],
    /// By shape and order: the lanes in which no two of the last queens attack each other.
    peaceful: Box<[[L::Mask; 8]; SHAPES]>,
}

impl<'a, L: Slices> Lanes<'a, L> {
    #[inline(always)]
    pub(super) fn new(slices: L, grid: &Grid, group: &'a Group, tail: usize) -> Self {
        let mut rows = [[0; LANES]; 3];
        // By two of the last rows and a distance: the lanes in which they are that far apart.
        let mut apart = [[[0u16; LANES]; 3]; 3];
        for (lane, last) in group.tails().enumerate() {
            for (one, row) in members(last).enumerate() {
                rows[one][lane] = (grid.rows.position(row) / 2) as u8;
                for other in 0..one {
                    let distance = usize::from(rows[one][lane].abs_diff(rows[other][lane]));
                    apart[one][other][distance] |= 1 << lane;
                    apart[other][one][distance] |= 1 << lane;
                }
            }
        }
        let (used, mut peaceful) = (bits::first(group.sets.len()) as u16, Box::new([[slices.mask(0); 8]; SHAPES]));
        for far in 1..grid.columns.len() {
            if tail == 2 {
                peaceful[shape(&[far])] = [slices.mask(used & !apart[0][1][far]); 8];
                continue;
            }
            for near in 1..far {
                for (mask, [right, middle, left]) in peaceful[shape(&[near, far])].iter_mut().zip(ORDERS) {
                    let attacks =
                        apart[right][middle][near] | apart[right][left][far] | apart[middle][left][far - near];
                    *mask = slices.mask(used & !attacks);
                }
            }
        }
        Self { group, rows: [slices.rows(rows[0]), slices.rows(rows[1]), slices.rows(rows[2])], peaceful }
    }
}

/// What the tails of every group on one grid share.
pub(super) struct Tails<L: Slices> {
    slices: L,
    first_diagonals: [[u8; 2]; LANES],
    /// By column: its open rows, from the top.
    open: [L::Mask; LANES],
    /// By column, word and last row: the heads that leave the square free.
    free: Box<[[L::Heads; VECTORS]; LANES]>,
}

impl<L: Slices> Tails<L> {
    #[inline(always)]
    pub(super) fn new(slices: L, grid: &Grid) -> Self {
        let mut open = [slices.mask(0); LANES];
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            open[column] = slices.mask(rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum());
        }
        let free = Box::new([[slices.no_heads(); VECTORS]; LANES]);
        Self { slices, first_diagonals: grid.first_diagonals, open, free }
    }

    /// Adds the tails of the lists of the last level's sets `numbers`, for each of `lanes`, which have one stem.
    pub(super) fn count(
        &mut self,
        (rack, spans): (&Rack, &Spans),
        (columns, numbers): (&Columns, Range<usize>),
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) {
        let (sets, rack) = (&columns.levels[columns.queens() - columns.tail], rack.0.as_slice());
        self.slices.enter(
            #[inline(always)]
            || {
                for number in numbers {
                    let (mut twins, tails) = (spans[usize::from(sets[number])], columns.tails(number));
                    loop {
                        let words = twins[0].len().max(twins[1].len()).div_ceil(L::HEADS).min(WORDS[columns.tail - 2]);
                        let (heads, tallies) = ((rack, twins), (&mut *tallies, columns.width()));
                        match (columns.tail, words) {
                            (_, 0) => break,
                            (2, 1) => self.count_words::<2, 1>(heads, tails, lanes, tallies),
                            (2, 2) => self.count_words::<2, 2>(heads, tails, lanes, tallies),
                            (2, 3) => self.count_words::<2, 3>(heads, tails, lanes, tallies),
                            (2, 4) => self.count_words::<2, 4>(heads, tails, lanes, tallies),
                            (2, 5) => self.count_words::<2, 5>(heads, tails, lanes, tallies),
                            (2, 6) => self.count_words::<2, 6>(heads, tails, lanes, tallies),
                            (2, 7) => self.count_words::<2, 7>(heads, tails, lanes, tallies),
                            (2, _) => self.count_words::<2, { WORDS[0] }>(heads, tails, lanes, tallies),
                            (_, 1) => self.count_words::<3, 1>(heads, tails, lanes, tallies),
                            (_, 2) => self.count_words::<3, 2>(heads, tails, lanes, tallies),
                            (_, 3) => self.count_words::<3, 3>(heads, tails, lanes, tallies),
                            (_, _) => self.count_words::<3, { WORDS[1] }>(heads, tails, lanes, tallies),
                        }
                        twins = [twins[0].skip(words * L::HEADS), twins[1].skip(words * L::HEADS)];
                    }
                }
            },
        );
    }

    /// Adds the tails of the first `WORDS` words of `twins`.
    #[inline(always)]
    fn count_words<const ROWS: usize, const WORDS: usize>(
        &mut self,
        (rack, twins): (&[u64], [Span; 2]),
        (steps, endings): (&[Step], &[Ending]),
        lanes: &[Lanes<L>],
        (tallies, width): (&mut [Tally], usize),
    ) {
        let slices = self.slices;
        let mut planes = [slices.planes(rack, twins); WORDS];
        for (word, planes) in planes.iter_mut().enumerate().skip(1) {
            *planes = slices.planes(rack, [twins[0].skip(word * L::HEADS), twins[1].skip(word * L::HEADS)]);
        }
        let free = &mut *self.free;
        for (index, lanes) in lanes.iter().enumerate() {
            let (tallies, peaceful, mut endings) = (&mut tallies[index * width..], &*lanes.peaceful, endings);
            let rows: [L::Rows; ROWS] = std::array::from_fn(|row| lanes.rows[row]);
            for step in steps {
                let (column, mut mine) = (usize::from(step.column) % LANES, [[slices.no_heads(); ROWS]; WORDS]);
                for (mine, planes) in mine.iter_mut().zip(&planes) {
                    *mine = slices.free(planes, self.first_diagonals[column], self.open[column], rows);
                }
                free[column][..ROWS * WORDS].copy_from_slice(mine.as_flattened());
                let these;
                (these, endings) = endings.split_at(step.endings.into());
                for ending in these {
                    let [near, far] = ending.others().map(|other| &free[other].as_chunks().0.as_chunks().0[0]);
                    let peaceful = &peaceful[ending.shape()][..orders(ROWS)];
                    slices.add_to(ways(slices, [&mine, near, far], peaceful), &mut tallies[ending.tally()]);
                }
            }
        }
    }
}

/// The number of ways to put the last queens on the first `ROWS` of `columns`.
#[inline(always)]
fn ways<L: Slices, const ROWS: usize, const WORDS: usize>(
    slices: L,
    columns: [&[[L::Heads; ROWS]; WORDS]; 3],
    peaceful: &[L::Mask],
) -> L::Sum {
    let mut ways = slices.zero();
    for (order, &peaceful) in ORDERS.iter().zip(peaceful) {
        let mut sum = slices.zero();
        for ((right, middle), left) in columns[0].iter().zip(columns[1]).zip(columns[2]) {
            let heads = slices.both(right[order[0]], middle[order[1]]);
            let heads = if ROWS == 2 { heads } else { slices.both(heads, left[order[2]]) };
            sum = slices.add_count(sum, heads);
        }
        ways = slices.add_lanes(ways, sum, peaceful);
    }
    ways
}

/// The tallies of a group whose sets have fewer than two rows.
pub(super) fn count_short<L: Slices>(
    grid: &Grid,
    group: &Group,
    twins: [&[Head]; 2],
    columns: &Columns,
    tallies: &mut [Tally],
) {
    for (lane, &rows) in group.sets.iter().enumerate() {
        for (&set, tally) in columns.wanted.iter().zip(&mut *tallies) {
            let queen = match members(rows).zip(members(set)).next() {
                Some((row, _)) if grid.open[row] & set == 0 => continue,
                Some((row, column)) => grid.queens[row][column],
                None => 0,
            };
            for (twin, heads) in twins.into_iter().enumerate() {
                let ways = heads.iter().filter(|&head| head & queen == 0).count();
                let counter = &mut tally.0[L::place(twin, lane)];
                *counter = counter.saturating_add(ways.try_into().unwrap_or(u16::MAX));
            }
        }
    }
}
