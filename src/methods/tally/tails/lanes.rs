//! The last rows of a group, in the form that the vectors need.

use crate::methods::tally::columns::shape;
use crate::methods::tally::grid::Grid;
use crate::methods::tally::groups::{Group, HALF};
use crate::methods::tally::lines::{Set, members};
use crate::simd::slices::{LANES, Slices};

/// Which of three last rows goes to each column of an ending, from the right. In the first three, row 0 is right of
/// row 1, and a half group needs no others.
pub(super) const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [2, 0, 1], [1, 0, 2], [1, 2, 0], [2, 1, 0]];

pub(crate) struct Lanes<'a, L: Slices> {
    pub(crate) group: &'a Group,
    pub(super) rows: [L::Rows; 3],
    /// With two last rows, by 16 less the distance between two columns: the lanes in which queens there are at peace.
    pub(super) pairs: [L::Mask; 2 * LANES],
    /// The same with three, by shape and order.
    pub(super) triples: Vec<[L::Mask; ORDERS.len()]>,
}

impl<'a, L: Slices> Lanes<'a, L> {
    #[inline(always)]
    pub(crate) fn new(slices: L, grid: &Grid, group: &'a Group, tail: usize) -> Self {
        let mut rows = [[0; LANES]; 3];
        // By two of the last rows and a distance: the lanes in which they are that far apart.
        let mut apart = [[[0u16; LANES]; 3]; 3];
        let mut used = 0;
        let mut fill = |lane: usize, last: Set, places: [usize; 3]| {
            used |= 1 << lane;
            for (number, row) in members(last).enumerate() {
                let one = places[number];
                rows[one][lane] = (grid.rows.position(row) / 2) as u8;
                for &other in &places[..number] {
                    let distance = usize::from(rows[one][lane].abs_diff(rows[other][lane]));
                    apart[one][other][distance] |= 1 << lane;
                    apart[other][one][distance] |= 1 << lane;
                }
            }
        };
        for (lane, last) in group.tails().enumerate() {
            fill(lane, last, [0, 1, 2]);
            if group.is_half() {
                // With two rows swapped, the same operations count the other half of the orders.
                fill(HALF + lane, last, [1, 0, 2]);
            }
        }
        let peaceful = |attacks: u16| slices.mask(used & !attacks);
        let mut pairs = [peaceful(0); 2 * LANES];
        let mut triples = Vec::new();
        for far in 1..grid.columns.len() {
            pairs[LANES - far] = peaceful(apart[0][1][far]);
            for near in (1..far).filter(|_| tail == 3) {
                debug_assert_eq!(triples.len(), shape(near, far));
                triples.push(ORDERS.map(|[right, middle, left]| {
                    peaceful(apart[right][middle][near] | apart[right][left][far] | apart[middle][left][far - near])
                }));
            }
        }
        let rows = [slices.rows(rows[0]), slices.rows(rows[1]), slices.rows(rows[2])];
        Self { group, rows, pairs, triples }
    }
}
