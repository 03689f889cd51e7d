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
//!
//! A half group has each set in two lanes, with its first two rows swapped in one of them. So it takes half the orders.

mod few;
mod lanes;
mod many;
mod pass;

use std::ops::Range;

pub(crate) use lanes::Lanes;
use pass::Pass;

use super::columns::{Columns, Route};
use super::groups::Group;
use super::lists::{Index, Level};
use crate::methods::tally::grid::Grid;
use crate::methods::tally::lines::members;
use crate::simd::slices::{CHUNK, Head, Slices, Span, Tally, arena};

/// Two queens of one colour attack each other about this many times in n. It is fitted to the lengths of real lists.
const ATTACK: f64 = 3.4;

/// How many rows to leave to the tails, for a colour that has `roots` queens on even columns and `others` on odd ones.
/// A third row takes several times the bit operations, and saves most of the work on lists. Lists under
/// `short_list` heads are worth that.
pub(crate) fn last_rows(size: usize, roots: usize, others: usize, short_list: f64) -> usize {
    let listed = others.saturating_sub(2);
    let factorial = |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>();
    // With two rows left a list has every order of its queens, less those in which some pair attacks.
    let pairs = ((roots + listed) * (roots + listed).saturating_sub(1) / 2) as f64;
    let heads = factorial(roots) * factorial(listed) * (-ATTACK * pairs / size.max(1) as f64).exp();
    others.min(if heads < short_list { 3 } else { 2 })
}

/// What the tails of every group on one grid share. It is in one piece, so that it takes one register.
pub(crate) struct Tails<L: Slices> {
    slices: L,
    pass: Pass<L>,
    few: few::Free<L>,
    many: many::Free<L>,
}

impl<L: Slices> Tails<L> {
    pub(crate) fn new(slices: L, grid: &Grid) -> Box<Self> {
        slices.enter(
            #[inline(always)]
            || {
                let none = slices.no_heads();
                Box::new(Self { slices, pass: Pass::new(slices, grid), few: [[none; _]; _], many: [[[none; _]; _]; _] })
            },
        )
    }

    /// Adds the tails of the lists of the last level's sets `numbers`, for each of `lanes`, which have one stem.
    pub(crate) fn count(
        &mut self,
        lists: (&Level, &Index),
        columns: &Columns,
        numbers: Range<usize>,
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) {
        match columns.tail {
            2 => self.count_lists::<2>(lists, columns, numbers, lanes, tallies),
            _ => self.count_lists::<3>(lists, columns, numbers, lanes, tallies),
        }
    }

    fn count_lists<const ROWS: usize>(
        &mut self,
        (level, index): (&Level, &Index),
        columns: &Columns,
        numbers: Range<usize>,
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) {
        let slices = self.slices;
        let arena = level.arena.stripes();
        let width = columns.width();
        let sets = &columns.levels[columns.queens() - ROWS][..];
        let most_words = if ROWS == 2 { L::PASS } else { few::MOST_WORDS };
        slices.enter(
            #[inline(always)]
            move || {
                for number in numbers {
                    let twins = index.lists(sets[number]);
                    let route = columns.route(number);
                    let twins = if index.twins == 1 { twins[0].halves(L::HEADS) } else { twins };
                    let all_words = twins[0].len().max(twins[1].len()).div_ceil(L::HEADS);
                    let mut first = 0;
                    while first < all_words {
                        let words = (all_words - first).min(most_words);
                        for word in (0..words).step_by(CHUNK / L::HEADS) {
                            let chunk = |twin: Span| arena::chunk(arena, twin.at((first + word) * L::HEADS));
                            let planes = &mut self.pass.planes[word..words.next_multiple_of(2)];
                            slices.transpose_chunk([chunk(twins[0]), chunk(twins[1])], planes);
                        }
                        for (group, lanes) in lanes.iter().enumerate() {
                            let tallies = &mut tallies[group * width..];
                            if lanes.group.is_half() {
                                self.count_pass::<ROWS, true>(words, route, lanes, tallies);
                            } else {
                                self.count_pass::<ROWS, false>(words, route, lanes, tallies);
                            }
                        }
                        first += words;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn count_pass<const ROWS: usize, const IS_HALF: bool>(
        &mut self,
        words: usize,
        route: Route,
        lanes: &Lanes<L>,
        tallies: &mut [Tally],
    ) {
        let Self { slices, pass, few, many } = self;
        match words {
            _ if ROWS == 2 && words > few::MOST_WORDS.min(few::MOST_HEADS / L::HEADS) => {
                many::count::<L, IS_HALF>(*slices, pass, words, route, lanes, many, tallies)
            }
            1 => few::count::<L, ROWS, 1, IS_HALF>(*slices, pass, route, lanes, few, tallies),
            2 => few::count::<L, ROWS, 2, IS_HALF>(*slices, pass, route, lanes, few, tallies),
            3 => few::count::<L, ROWS, 3, IS_HALF>(*slices, pass, route, lanes, few, tallies),
            4 => few::count::<L, ROWS, 4, IS_HALF>(*slices, pass, route, lanes, few, tallies),
            _ => unreachable!("a pass has no more words"),
        }
    }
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
