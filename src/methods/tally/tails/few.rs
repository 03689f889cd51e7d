//! The tails of a few words. The vectors of a step's column stay in registers, while its endings take turns.

use super::lanes::{Lanes, ORDERS};
use super::pass::Pass;
use crate::methods::tally::columns::Route;
use crate::simd::slices::{LANES, Slices, Tally};

pub(super) const MOST_WORDS: usize = 4;

/// With two last rows, longer passes are quicker as `many`.
pub(super) const MOST_HEADS: usize = 32;

/// By word and last row, and then by column: the heads that leave the square free.
pub(super) type Free<L> = [[<L as Slices>::Heads; LANES]; 3 * MOST_WORDS];

/// Adds the tails of the first `WORDS` words of `pass`.
#[inline(always)]
pub(super) fn count<L: Slices, const ROWS: usize, const WORDS: usize, const IS_HALF: bool>(
    slices: L,
    pass: &Pass<L>,
    route: Route,
    lanes: &Lanes<L>,
    free: &mut Free<L>,
    tallies: &mut [Tally],
) {
    let rows: [L::Rows; ROWS] = std::array::from_fn(|row| lanes.rows[row]);
    let orders = if IS_HALF { ORDERS.len() / 2 } else { ORDERS.len() };
    let triples = lanes.triples.as_slice();
    for (column, endings) in route.steps() {
        let mut mine = [[slices.no_heads(); ROWS]; WORDS];
        for (mine, planes) in mine.iter_mut().zip(&pass.planes) {
            *mine = slices.free(planes, column, pass.open[column], rows);
        }
        for (free, mine) in free.as_chunks_mut::<ROWS>().0.iter_mut().zip(mine) {
            // In a half group with two last rows, row 0 is never on the left.
            for row in usize::from(IS_HALF && ROWS == 2)..ROWS {
                free[row][column] = mine[row];
            }
        }
        let pairs = &lanes.pairs[LANES - column..];
        for ending in endings {
            let others = ending.others();
            let mut ways = slices.zero();
            if ROWS == 2 {
                let sum = count_pairs(slices, &mine, free, others[0], IS_HALF);
                ways = slices.add_lanes(ways, sum, pairs[others[0]]);
            } else {
                let sums = count_triples(slices, &mine, free, others);
                for (sum, &peaceful) in sums.into_iter().zip(&triples[ending.shape()]).take(orders) {
                    ways = slices.add_lanes(ways, sum, peaceful);
                }
            }
            slices.add_to(ways, &mut tallies[ending.tally()]);
        }
    }
}

/// The number of heads that leave the squares of two last rows free, over both orders. The vectors of the rightmost
/// column are `mine`, and those of the other are in `free`.
#[inline(always)]
fn count_pairs<L: Slices, const ROWS: usize, const WORDS: usize>(
    slices: L,
    mine: &[[L::Heads; ROWS]; WORDS],
    free: &Free<L>,
    near: usize,
    is_half: bool,
) -> L::Sum {
    let mut sum = slices.zero();
    for [right, left] in [[0, 1], [1, 0]].into_iter().take(if is_half { 1 } else { 2 }) {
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
    free: &Free<L>,
    [near, far]: [usize; 2],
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
