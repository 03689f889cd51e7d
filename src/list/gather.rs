//! Gathering the solutions of a small board at the speed of counting them.
//!
//! The [counting search](crate::methods::dfs) is quick because it works on many partial boards at once, in no useful
//! order. This search does the same, but each partial board carries its [route](super::route). The routes that reach the
//! last row are then sorted.

use super::route::Routes;
use crate::bits;
use crate::board::columns_of;
use crate::simd::kernel::{Backend, dispatch};
use crate::simd::{Arithmetic, MAX_LANES, Simd, Vector};

/// Partial boards that a row collects before they are worked on. More fill the vectors better, and leave the L1 cache.
const BATCH: usize = 192;
const CAPACITY: usize = 2 * BATCH + 3 * MAX_LANES;

/// Columns with no queen, the two diagonal attacks, the untried squares of the row, and the two words of the route.
const FIELDS: usize = 6;

/// Partial boards with queens in the same rows. They are worked on once there are [`BATCH`], so it holds about twice that.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Pile {
    fields: [[u32; CAPACITY]; FIELDS],
    len: usize,
}

impl Pile {
    #[inline(always)]
    fn write<V: Arithmetic>(&mut self, at: &mut usize, lanes: u32, boards: [V; FIELDS]) {
        for (vector, field) in boards.into_iter().zip(&mut self.fields) {
            vector.store_lanes(lanes, field, *at);
        }
        *at += V::count(lanes);
    }
}

/// The memory of one thread's search, kept from board to board.
#[derive(Clone, Debug)]
pub(super) struct Gatherer {
    backend: Backend,
    piles: Vec<Pile>,
    found: Vec<u64>,
}

impl Gatherer {
    pub(super) fn new(backend: Backend) -> Self {
        Self { backend, piles: Vec::new(), found: Vec::new() }
    }

    /// The routes of the solutions that were gathered last, in order.
    pub(super) fn found(&self) -> &[u64] {
        &self.found
    }

    /// Finds all solutions of a board on which every row has an open square.
    pub(super) fn gather(&mut self, routes: &Routes) {
        let board = routes.board();
        self.found.clear();
        let Some(&top) = board.rows().first() else { return self.found.push(0) };
        self.piles.resize(board.size(), Pile { fields: [[0; CAPACITY]; FIELDS], len: 0 });
        let root = &mut self.piles[0];
        root.fields.iter_mut().zip([board.all_columns(), 0, 0, top, 0, 0]).for_each(|(field, word)| field[0] = word);
        root.len = 1;
        (0..board.size()).for_each(|row| dispatch!(self.backend, simd => self.work_down(simd, routes, row, 1)));
        self.found.sort_unstable();
    }

    /// Works on `row` for as long as it has `least` partial boards, and on the rows below whenever they fill up.
    fn work_down<S: Simd>(&mut self, simd: S, routes: &Routes, row: usize, least: usize) {
        let below = &routes.board().rows()[row + 1..];
        while self.piles[row].len >= least {
            let (piles, step) = (&mut self.piles[row..], routes.step(row));
            match below.len() {
                // One column is left, and the row above saw that it is free.
                0 => {
                    let Pile { fields: [.., high, low], len } = &mut piles[0];
                    let words = high.iter().zip(low).take(std::mem::take(len));
                    return self.found.extend(words.map(|(&high, &mut low)| u64::from(high) << 32 | u64::from(low)));
                }
                1 => try_squares::<S, 1>(simd, piles, below, step),
                2 => try_squares::<S, 2>(simd, piles, below, step),
                4 => try_squares::<S, 4>(simd, piles, below, step),
                5 => try_squares::<S, 5>(simd, piles, below, step),
                _ => try_squares::<S, 3>(simd, piles, below, step),
            }
            self.work_down(simd, routes, row + 1, BATCH);
        }
    }
}

/// Tries one more square for each of the top boards of the first pile. The result goes on the second pile if each of the
/// next `AHEAD` rows has a free square, and each empty column has one there or an open square farther down.
#[inline(always)]
fn try_squares<S: Simd, const AHEAD: usize>(simd: S, piles: &mut [Pile], below: &[u32], step: u64) {
    let [pile, next, ..] = piles else { return };
    simd.enter(
        #[inline(always)]
        || {
            let (width, end) = (S::V32::LANES, pile.len);
            let near: [u32; AHEAD] = std::array::from_fn(|row| below[row]);
            let far: S::V32 = simd.splat(columns_of(&below[AHEAD..]));
            let (high_step, low_step): (S::V32, S::V32) = (simd.splat((step >> 32) as u32), simd.splat(step as u32));
            // Boards with no column and no square fill up the last vector.
            pile.write::<S::V32>(&mut { end }, bits::first(width), [simd.splat(0); FIELDS]);
            let start = end.saturating_sub(BATCH) / width * width;
            let (mut kept, mut added) = (start, next.len);
            for at in (start..end).step_by(width) {
                let mut boards: [S::V32; FIELDS] = [far; FIELDS];
                for (vector, field) in boards.iter_mut().zip(&pile.fields) {
                    *vector = simd.load(field, at);
                }
                let [columns, right, left, untried, high, low] = boards;
                let queen = untried & untried.negate();
                let moved_on = [columns, right, left, untried ^ queen, high.plus(high_step), low.plus(low_step)];
                pile.write(&mut kept, (untried ^ queen).nonzeros(), moved_on);

                let (columns, right, left) = (columns ^ queen, right | queen, left | queen);
                let mut free = [far; AHEAD];
                for (distance, (free, open)) in (1..).zip(free.iter_mut().zip(near)) {
                    *free = columns & simd.splat(open) & !(right.shift_up(distance) | left.shift_down(distance));
                }
                let (mut scarcest, mut reached) = (free[0], far);
                for free in free {
                    (scarcest, reached) = (scarcest.least(free), reached | free);
                }
                let alive = columns.disjoint(!reached, scarcest.nonzeros());
                next.write(&mut added, alive, [columns, right.shift_up(1), left.shift_down(1), free[0], high, low]);
            }
            (pile.len, next.len) = (kept, added);
        },
    )
}
