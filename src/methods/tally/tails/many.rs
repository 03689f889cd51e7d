//! The tails of many words, with two last rows. The counts of a step's endings stay in registers, while the words take
//! turns. So a long list pays for masking and for its tallies only once.

use super::lanes::Lanes;
use super::pass::Pass;
use crate::methods::tally::columns::{Ending, MOST_PAIRS, Route};
use crate::simd::slices::{LANES, MOST_WORDS, Slices, Tally};

/// By column, word and last row: the heads that leave the square free. The spare word keeps the columns from sharing
/// cache sets.
pub(super) type Free<L> = [[[<L as Slices>::Heads; 2]; MOST_WORDS + 1]; LANES];

/// Adds the tails of the first `words` of `pass`.
#[inline(always)]
pub(super) fn count<L: Slices, const IS_HALF: bool>(
    slices: L,
    pass: &Pass<L>,
    words: usize,
    route: Route,
    lanes: &Lanes<L>,
    free: &mut Free<L>,
    tallies: &mut [Tally],
) {
    let mut counter = Counter::<L, IS_HALF> { slices, pass, words: words.min(MOST_WORDS), lanes, free, tallies };
    for (column, endings) in route.steps() {
        match endings.len() {
            0 => counter.step::<0>(column, endings),
            1 => counter.step::<1>(column, endings),
            2 => counter.step::<2>(column, endings),
            3 => counter.step::<3>(column, endings),
            4 => counter.step::<4>(column, endings),
            5 => counter.step::<5>(column, endings),
            6 => counter.step::<6>(column, endings),
            7 => counter.step::<7>(column, endings),
            MOST_PAIRS => counter.step::<MOST_PAIRS>(column, endings),
            _ => unreachable!("a step has no more pairs"),
        }
    }
}

struct Counter<'a, L: Slices, const IS_HALF: bool> {
    slices: L,
    pass: &'a Pass<L>,
    words: usize,
    lanes: &'a Lanes<'a, L>,
    free: &'a mut Free<L>,
    tallies: &'a mut [Tally],
}

impl<L: Slices, const IS_HALF: bool> Counter<'_, L, IS_HALF> {
    #[inline(always)]
    fn step<const ENDINGS: usize>(&mut self, column: usize, endings: &[Ending]) {
        let slices = self.slices;
        let lanes = self.lanes;
        let open = self.pass.open[column];
        let nears: [usize; ENDINGS] = std::array::from_fn(|ending| endings[ending].others()[0]);
        let rows = [lanes.rows[0], lanes.rows[1]];
        let mut counts = [(slices.no_heads(), slices.zero()); ENDINGS];
        for word in 0..self.words {
            let [upper, lower] = slices.free(&self.pass.planes[word], column, open, rows);
            self.free[column][word][1] = lower;
            if !IS_HALF {
                self.free[column][word][0] = upper;
            }
            for (count, &near) in counts.iter_mut().zip(&nears) {
                let other = &self.free[near][word];
                if IS_HALF {
                    count.1 = slices.add_count(count.1, slices.both(upper, other[1]));
                } else {
                    *count = slices.add_pairs(*count, [[upper, other[1]], [lower, other[0]]]);
                }
            }
        }
        let pairs = &lanes.pairs[LANES - column..];
        for ((ending, near), count) in endings.iter().zip(nears).zip(counts) {
            let total = if IS_HALF { count.1 } else { slices.total(count) };
            let ways = slices.add_lanes(slices.zero(), total, pairs[near]);
            slices.add_to(ways, &mut self.tallies[ending.tally()]);
        }
    }
}
