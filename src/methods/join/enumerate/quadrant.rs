//! Every way to put a queen on each column of a quadrant, grouped by the rows that the queens take.
//!
//! This is a bitmask search by columns, breadth first. All placements on the same rows have the same choices ahead, so
//! a vector of them tries a square at once:
//!
//! ```text
//! placements({}) = { no diagonals }
//! placements(rows) = for each row of rows, with the queen of the next column in that row:
//!                        each of placements(rows - row) that leaves her diagonals free, with them added
//! ```
//!
//! The first four queens have too few placements on any rows to fill a vector. They are seeded at once instead, with
//! one lane for each order in which they can stand.

use std::hint::select_unpredictable;

use super::buffer::Buffer;
use super::piece::{IMPOSSIBLE, MAX_ROWS, Piece, Queens};
use crate::bits;
use crate::simd::{MAX_LANES, Simd, Vector};

/// Queens in a seed. Five would have 120 orders, most of them wasted.
const SEED: usize = 4;

/// Every order of the queens of a seed.
const ORDERS: [[u8; SEED]; 24] = {
    let mut orders = [[0, 1, 2, 3]; 24];
    let mut index = 0;
    while index < orders.len() {
        let mut choices = index;
        let mut place = 1;
        while place < SEED {
            orders[index].swap(place, choices % (place + 1));
            choices /= place + 1;
            place += 1;
        }
        index += 1;
    }
    orders
};

/// The placements did not fit the memory that a quadrant may take.
pub(super) struct Overflow;

/// The placements on one set of rows.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub(super) len: usize,
    /// The placements, then a vector of [`IMPOSSIBLE`], so that a loop can run past the end.
    pub(super) padded: &'a [u64],
}

/// Where a [`Group`] lies in the buffer.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

pub(super) struct Quadrant {
    placements: Buffer,
    /// By set of rows. Those of other sets than the latest are left over, and mean nothing.
    spans: Vec<Span>,
    /// The sets of rows that have a member for each column so far, in rising order.
    row_sets: Vec<u16>,
    smaller_sets: Vec<u16>,
    /// The length of the longest of their groups.
    longest: usize,
    lanes: Lanes,
}

/// By row, and by its place among the rows of a seed: the queen that each order puts there.
#[repr(align(64))]
struct Lanes([[[u64; ORDERS.len()]; SEED]; MAX_ROWS]);

impl Quadrant {
    /// `limit` is in placements, and fits 32 bits.
    pub(super) fn new(limit: usize) -> Self {
        Self {
            placements: Buffer::new(limit),
            spans: Vec::new(),
            row_sets: Vec::new(),
            smaller_sets: Vec::new(),
            longest: 0,
            lanes: Lanes(Default::default()),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.placements.bytes() + size_of_val(self.spans.as_slice())
    }

    /// The sets of rows that were wanted.
    #[inline(always)]
    pub(super) fn row_sets(&self) -> impl Iterator<Item = u32> {
        self.row_sets.iter().map(|&rows| rows.into())
    }

    /// The signatures of the placements on one of [`Self::row_sets`].
    #[inline(always)]
    pub(super) fn on_rows(&self, rows: u32) -> Group<'_> {
        let span = self.spans[rows as usize];
        Group { len: span.len as usize, padded: &self.placements.words[span.start as usize..] }
    }

    /// Whether one of [`Self::row_sets`] has a placement. For another set the answer is arbitrary.
    #[inline(always)]
    pub(super) fn has_any(&self, rows: u32) -> bool {
        self.spans[rows as usize].len > 0
    }

    /// Finds the placements on `columns` of `piece`, for the sets of rows that are `wanted`.
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        piece: &Piece,
        columns: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Result<(), Overflow> {
        simd.enter(
            #[inline(always)]
            || {
                let rows = piece.rows_with(columns);
                let signature = piece.signature(columns);
                let mut order: Vec<(u32, usize)> =
                    bits::members(columns).map(|column| (piece.rows_with(1 << column), column)).collect();
                // Columns with few open squares go first. That keeps every step small, and lets a divided piece fit.
                order.sort_unstable_by_key(|(open_rows, _)| open_rows.count_ones());
                let seeded = if order.len() >= SEED { SEED } else { 0 };
                self.start(piece.height)?;
                for placed in 0..=order.len() {
                    if placed > 0 {
                        self.enlarge_row_sets(rows, placed);
                    }
                    let mut keep = u64::MAX;
                    if placed == order.len() {
                        self.keep_row_sets(&wanted);
                        keep = signature;
                    }
                    if placed > seeded {
                        let (open_rows, column) = order[placed - 1];
                        self.add_column(simd, open_rows, &piece.queens(column), keep)?;
                    } else if placed == SEED {
                        self.seed(simd, rows, &std::array::from_fn(|index| piece.queens(order[index].1)), keep)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Holds just the empty placement.
    #[inline(always)]
    fn start(&mut self, height: usize) -> Result<(), Overflow> {
        self.placements.len = 0;
        if !self.placements.make_room(1) {
            return Err(Overflow);
        }
        self.placements.words[0] = 0;
        self.placements.words[1..=MAX_LANES].fill(IMPOSSIBLE);
        self.spans.resize(1 << height, Span::default());
        self.spans[0] = Span { start: 0, len: 1 };
        self.placements.len = 1 + MAX_LANES;
        self.longest = 1;
        self.row_sets.clear();
        self.row_sets.push(0);
        Ok(())
    }

    /// Adds the placements of four queens on each set of rows, with only the bits of `keep`.
    #[inline(always)]
    fn seed<S: Simd>(&mut self, simd: S, rows: u32, queens: &[Queens; SEED], keep: u64) -> Result<(), Overflow> {
        let Self { placements, spans, row_sets, lanes: Lanes(lanes), .. } = self;
        for row in bits::members(rows) {
            for (place, lanes) in lanes[row].iter_mut().enumerate() {
                for (lane, order) in lanes.iter_mut().zip(&ORDERS) {
                    *lane = queens[usize::from(order[place])][row];
                }
            }
        }
        for &rows in row_sets.iter() {
            if !placements.make_room(ORDERS.len()) {
                return Err(Overflow);
            }
            let words = placements.words.as_mut_slice();
            let mut len = placements.len;
            let mut rest = rows;
            let mut chosen = [&lanes[0][0]; SEED];
            for (place, chosen) in chosen.iter_mut().enumerate() {
                *chosen = &lanes[rest.trailing_zeros() as usize % MAX_ROWS][place];
                rest &= rest - 1;
            }
            for vector in 0..ORDERS.len() / S::V64::LANES {
                let (mut taken, mut twice): (S::V64, S::V64) = (simd.splat(0), simd.splat(0));
                for queens in chosen {
                    let queen = simd.load(queens, vector * S::V64::LANES);
                    twice = twice | taken & queen;
                    taken = taken | queen;
                }
                let safe = twice.zeros();
                (taken & simd.splat(keep)).store_lanes(safe, words, len);
                len += S::V64::count(safe);
            }
            spans[usize::from(rows)] = close_group(simd, placements, len);
        }
        self.longest = ORDERS.len();
        Ok(())
    }

    /// Adds the placements on each set of rows that have one of `queens` more, with only the bits of `keep`.
    #[inline(always)]
    fn add_column<S: Simd>(&mut self, simd: S, open_rows: u32, queens: &Queens, keep: u64) -> Result<(), Overflow> {
        let Self { placements, spans, row_sets, .. } = self;
        let spans = spans.as_mut_slice();
        let mut longest = 0;
        let most_added = self.longest * row_sets.first().map_or(0, |rows| rows.count_ones() as usize);
        for &rows in row_sets.iter() {
            if !placements.make_room(most_added) {
                return Err(Overflow);
            }
            let rows = u32::from(rows);
            let start = placements.len;
            let words = placements.words.as_mut_slice();
            let mut len = start;
            for row in bits::members(rows & open_rows) {
                let (span, queen): (Span, S::V64) =
                    (spans[(rows ^ 1 << row) as usize], simd.splat(queens[row % MAX_ROWS]));
                let mut at = span.start as usize;
                let end = span.start as usize + span.len as usize;
                loop {
                    let earlier: S::V64 = simd.load(words, at);
                    let safe = (earlier & queen).zeros();
                    ((earlier | queen) & simd.splat(keep)).store_lanes(safe, words, len);
                    len += S::V64::count(safe);
                    at += S::V64::LANES;
                    if at >= end {
                        break;
                    }
                }
            }
            spans[rows as usize] = close_group(simd, placements, len);
            longest = longest.max(len - start);
        }
        self.longest = longest;
        Ok(())
    }

    /// Like `retain`, without a branch that the CPU cannot predict.
    #[inline(always)]
    fn keep_row_sets(&mut self, wanted: impl Fn(u32) -> bool) {
        let sets = self.row_sets.as_mut_slice();
        let mut kept = 0;
        for index in 0..sets.len() {
            let rows = sets[index];
            sets[kept] = rows;
            kept += usize::from(wanted(rows.into()));
        }
        self.row_sets.truncate(kept);
    }

    /// Replaces the subsets of `rows` with those of the next size, which is `members`.
    #[inline(always)]
    fn enlarge_row_sets(&mut self, rows: u32, members: usize) {
        std::mem::swap(&mut self.row_sets, &mut self.smaller_sets);
        self.row_sets.clear();
        // The smaller sets are in rising order, so those that lie below a row come first.
        for (rows_below, row) in bits::members(rows).enumerate() {
            let below = &self.smaller_sets[..bits::binomial(rows_below, members - 1) as usize];
            self.row_sets.extend(below.iter().map(|rows| rows | 1 << row));
        }
    }
}

/// Pads the group that was written from the end of `placements` up to `end`, and takes it in. Empty groups share the
/// padding of the empty placement: they must take no room, or dividing a piece would not make it fit.
#[inline(always)]
fn close_group<S: Simd>(simd: S, placements: &mut Buffer, end: usize) -> Span {
    let start = placements.len;
    let is_empty = placements.len == end;
    simd.splat::<S::V64>(IMPOSSIBLE).store(&mut placements.words, end);
    placements.len = select_unpredictable(is_empty, end, end + S::V64::LANES);
    Span { start: select_unpredictable(is_empty, 1, start as u32), len: (end - start) as u32 }
}
