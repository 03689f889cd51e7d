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

use super::columns::{Columns, Ending, Step, shape};
use super::groups::Group;
use super::level::Spans;
use crate::bits;
use crate::methods::colour::grid::Grid;
use crate::methods::colour::lines::members;
use crate::simd::slices::{Head, LANES, Rack, Slices, Span, Tally};

/// By word and last row, and then by column: the heads that leave the square free.
type Free<L> = [[<L as Slices>::Heads; LANES]; SHELVED];

/// The most words of a pass, times its last rows.
const SHELVED: usize = 16;

/// Which of three last rows goes to each column of an ending, from the right.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A group, with its last rows in the form that the vectors need.
pub(crate) struct Lanes<'a, L: Slices> {
    pub(crate) group: &'a Group,
    rows: [L::Rows; 3],
    /// With two last rows, by 16 less the distance between two columns: the lanes in which queens there are at peace.
    pairs: [L::Mask; 2 * LANES],
    /// The same with three, by shape and order.
    triples: Vec<[L::Mask; ORDERS.len()]>,
}

impl<'a, L: Slices> Lanes<'a, L> {
    #[inline(always)]
    pub(crate) fn new(slices: L, grid: &Grid, group: &'a Group, tail: usize) -> Self {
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
        let peaceful = |attacks: u16| slices.mask(bits::first(group.sets.len()) as u16 & !attacks);
        let (mut pairs, mut triples) = ([peaceful(0); 2 * LANES], Vec::new());
        for far in 1..grid.columns.len() {
            pairs[LANES - far] = peaceful(apart[0][1][far]);
            for near in (1..far).filter(|_| tail == 3) {
                debug_assert_eq!(triples.len(), shape(near, far));
                triples.push(ORDERS.map(|[right, middle, left]| {
                    peaceful(apart[right][middle][near] | apart[right][left][far] | apart[middle][left][far - near])
                }));
            }
        }
        Self { group, rows: [slices.rows(rows[0]), slices.rows(rows[1]), slices.rows(rows[2])], pairs, triples }
    }
}

/// What the tails of every group on one grid share.
pub(crate) struct Tails<L: Slices> {
    slices: L,
    shelf: Box<Shelf<L>>,
}

/// What the inner loop reads by column, counted from the left. It is in one piece, so that it takes one register.
struct Shelf<L: Slices> {
    first_diagonals: [[u8; 2]; LANES],
    /// The open rows, from the top.
    open: [L::Mask; LANES],
    free: Free<L>,
}

impl<L: Slices> Tails<L> {
    #[inline(always)]
    pub(crate) fn new(slices: L, grid: &Grid) -> Self {
        let (mut first_diagonals, mut open) = ([[0; 2]; LANES], [slices.mask(0); LANES]);
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            let across = grid.columns.position(column) / 2;
            open[across] = slices.mask(rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum());
            first_diagonals[across] = grid.first_diagonals[column];
            assert!(first_diagonals[across][1] < 16, "only the odd columns have all their falling planes in reach");
        }
        Self { slices, shelf: Box::new(Shelf { first_diagonals, open, free: [[slices.no_heads(); LANES]; _] }) }
    }

    /// Adds the tails of the lists of the last level's sets `numbers`, for each of `lanes`, which have one stem.
    pub(crate) fn count(
        &mut self,
        lists: (&Rack, &Spans),
        sets: (&Columns, Range<usize>),
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) {
        match sets.0.tail {
            2 => self.count_lists::<2>(lists, sets, lanes, tallies),
            _ => self.count_lists::<3>(lists, sets, lanes, tallies),
        }
    }

    fn count_lists<const ROWS: usize>(
        &mut self,
        (rack, spans): (&Rack, &Spans),
        (columns, numbers): (&Columns, Range<usize>),
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) {
        let (sets, rack) = (&columns.levels[columns.queens() - ROWS][numbers.clone()], rack.0.as_slice());
        let width = columns.width();
        self.slices.enter(
            #[inline(always)]
            move || {
                for (&set, tails) in sets.iter().zip(columns.tails(numbers)) {
                    let mut twins = spans[usize::from(set)];
                    loop {
                        let words = twins[0].len().max(twins[1].len()).div_ceil(L::HEADS);
                        let (heads, tallies) = ((rack, twins), (&mut *tallies, width));
                        match words.min(L::WORDS[ROWS - 2]) {
                            0 => {}
                            1 => self.count_words::<ROWS, 1>(heads, tails, lanes, tallies),
                            2 => self.count_words::<ROWS, 2>(heads, tails, lanes, tallies),
                            3 => self.count_words::<ROWS, 3>(heads, tails, lanes, tallies),
                            4 => self.count_words::<ROWS, 4>(heads, tails, lanes, tallies),
                            5 => self.count_words::<ROWS, 5>(heads, tails, lanes, tallies),
                            6 => self.count_words::<ROWS, 6>(heads, tails, lanes, tallies),
                            7 => self.count_words::<ROWS, 7>(heads, tails, lanes, tallies),
                            _ => self.count_words::<ROWS, 8>(heads, tails, lanes, tallies),
                        }
                        if words <= L::WORDS[ROWS - 2] {
                            break;
                        }
                        let taken = L::WORDS[ROWS - 2] * L::HEADS;
                        twins = [twins[0].skip(taken), twins[1].skip(taken)];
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
        (mut tallies, width): (&mut [Tally], usize),
    ) {
        const { assert!(L::WORDS[ROWS - 2] <= 8 && L::WORDS[ROWS - 2] * ROWS <= SHELVED, "the words must fit the shelf") };
        let slices = self.slices;
        let mut planes = [slices.planes(rack, twins, 0); WORDS];
        for (word, planes) in planes.iter_mut().enumerate().skip(1) {
            *planes = slices.planes(rack, twins, word);
        }
        let Shelf { first_diagonals, open, free } = &mut *self.shelf;
        for lanes in lanes {
            let (tallies, mut endings) = (tallies.split_off_mut(..width).expect("a group has its tallies"), endings);
            let rows: [L::Rows; ROWS] = std::array::from_fn(|row| lanes.rows[row]);
            for step in steps {
                let (column, mut mine) = (usize::from(step.column) % LANES, [[slices.no_heads(); ROWS]; WORDS]);
                for (mine, planes) in mine.iter_mut().zip(&planes) {
                    *mine = slices.free(planes, first_diagonals[column], open[column], rows);
                }
                free.iter_mut().zip(mine.as_flattened()).for_each(|(free, &mine)| free[column] = mine);
                let (these, pairs);
                ((these, endings), pairs) = (endings.split_at(step.endings.into()), &lanes.pairs[LANES - column..]);
                for ending in these {
                    let (others, mut ways) = ((&*free, ending.others()), slices.zero());
                    if ROWS == 2 {
                        ways = slices.add_lanes(ways, count_pairs(slices, &mine, others), pairs[ending.others()[0]]);
                    } else {
                        let sums = count_triples(slices, &mine, others);
                        for (sum, &peaceful) in sums.into_iter().zip(&lanes.triples[ending.shape()]) {
                            ways = slices.add_lanes(ways, sum, peaceful);
                        }
                    }
                    slices.add_to(ways, &mut tallies[ending.tally()]);
                }
            }
        }
    }
}

/// The number of heads that leave the squares of two last rows free, over both orders. The vectors of the rightmost
/// column are `mine`, and those of the other are in `free`.
#[inline(always)]
fn count_pairs<L: Slices, const ROWS: usize, const WORDS: usize>(
    slices: L,
    mine: &[[L::Heads; ROWS]; WORDS],
    (free, [near, _]): (&Free<L>, [usize; 2]),
) -> L::Sum {
    let mut sum = slices.zero();
    for [right, left] in [[0, 1], [1, 0]] {
        for (mine, free) in mine.iter().zip(free.as_chunks::<ROWS>().0) {
            sum = slices.add_count(sum, slices.both(mine[right], free[left][near]));
        }
    }
    sum
}

/// The same with three last rows, for each of [`ORDERS`]. It finishes a word before it loads the next, since the
/// vectors of all words would not fit the registers.
#[inline(always)]
fn count_triples<L: Slices, const ROWS: usize, const WORDS: usize>(
    slices: L,
    mine: &[[L::Heads; ROWS]; WORDS],
    (free, [near, far]): (&Free<L>, [usize; 2]),
) -> [L::Sum; ORDERS.len()] {
    let mut sums = [slices.zero(); ORDERS.len()];
    for (mine, free) in mine.iter().zip(free.as_chunks::<ROWS>().0) {
        for (sum, [right, middle, left]) in sums.iter_mut().zip(ORDERS) {
            let heads = slices.both(mine[right], free[middle][near]);
            *sum = slices.add_count(*sum, slices.both(heads, free[left][far]));
        }
    }
    sums
}

/// The tallies of a group whose sets have fewer than two rows.
pub(crate) fn count_short<L: Slices>(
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
