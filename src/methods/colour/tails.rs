//! Tails: counting the ways to add the last two queens to the heads of a list, without making any of them.
//!
//! Each lane has its own two rows. For each column, two vectors say which heads leave its square free in the lanes'
//! upper rows, and in their lower rows. Then, for all lanes and many heads at once:
//!
//! ```text
//! tally[set + i + j] += popcount(upper[i] & lower[j]) + popcount(lower[i] & upper[j])
//! ```
//!
//! unless the two queens attack each other, which they do in both ways or in neither.

use super::columns::Columns;
use super::grid::{DEAD, Grid, Head};
use super::groups::Group;
use super::lines::{Set, members};
use crate::simd::slices::{LANES, MAX_HEADS, Slices, Tally};

/// The most words that any back end takes at once.
const MAX_WORDS: usize = 8;

/// What the tails of every group on one grid share.
pub(super) struct Tails<L: Slices> {
    slices: L,
    first_diagonals: [[u8; 2]; LANES],
    /// By column: its open rows, from the top.
    open: [L::Mask; LANES],
    /// By column: its place among the columns of the grid, from the left.
    across: [u8; LANES],
    /// The upper and the lower row of each lane, from the top.
    rows: [L::Rows; 2],
    /// By the distance between two columns: the lanes whose rows are not as far apart.
    peaceful: [L::Mask; LANES],
    /// For each column in turn, the heads of each word that leave its upper and its lower squares free.
    free: [[L::Heads; 2]; LANES * MAX_WORDS],
}

impl<L: Slices> Tails<L> {
    #[inline(always)]
    pub(super) fn new(slices: L, grid: &Grid) -> Self {
        let (mut open, mut across) = ([slices.mask(0); LANES], [0; LANES]);
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            open[column] = slices.mask(rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum());
            across[column] = (grid.columns.position(column) / 2) as u8;
        }
        let (rows, free) = ([slices.rows([0; LANES]); 2], [[slices.no_heads(); 2]; LANES * MAX_WORDS]);
        Self { slices, first_diagonals: grid.first_diagonals, open, across, rows, peaceful: open, free }
    }

    /// Gives the lanes to `group`.
    #[inline(always)]
    pub(super) fn select(&mut self, grid: &Grid, group: &Group) {
        let (mut rows, mut peaceful) = ([[0; LANES]; 2], [crate::bits::first(group.sets.len()) as u16; LANES]);
        for (lane, tail) in group.tails().enumerate() {
            let [one, other] = [tail.trailing_zeros(), tail.ilog2()].map(|row| grid.rows.position(row as usize) / 2);
            (rows[0][lane], rows[1][lane]) = (one.min(other) as u8, one.max(other) as u8);
            peaceful[one.abs_diff(other)] ^= 1 << lane;
        }
        self.rows = [self.slices.rows(rows[0]), self.slices.rows(rows[1])];
        for (mask, lanes) in self.peaceful.iter_mut().zip(peaceful) {
            *mask = self.slices.mask(lanes);
        }
    }

    /// Adds the tails of the two lists of `set`, which are padded to whole words.
    #[inline(always)]
    pub(super) fn count(&mut self, mut twins: [&[Head]; 2], set: Set, columns: &Columns, tallies: &mut [Tally]) {
        const { assert!(L::WORDS <= MAX_WORDS) };
        loop {
            let words = (twins[0].len().max(twins[1].len()) / L::HEADS).min(L::WORDS);
            match words {
                0 => return,
                1 => self.count_words::<1>(twins, set, columns, tallies),
                2 => self.count_words::<2>(twins, set, columns, tallies),
                3 => self.count_words::<3>(twins, set, columns, tallies),
                4 => self.count_words::<4>(twins, set, columns, tallies),
                5 => self.count_words::<5>(twins, set, columns, tallies),
                6 => self.count_words::<6>(twins, set, columns, tallies),
                7 => self.count_words::<7>(twins, set, columns, tallies),
                _ => self.count_words::<MAX_WORDS>(twins, set, columns, tallies),
            }
            twins = [0, 1].map(|twin| twins[twin].get(words * L::HEADS..).unwrap_or_default());
        }
    }

    #[inline(always)]
    fn count_words<const WORDS: usize>(
        &mut self,
        twins: [&[Head]; 2],
        set: Set,
        columns: &Columns,
        tallies: &mut [Tally],
    ) {
        let (slices, table) = (self.slices, columns.table.as_slice());
        let word = |twin: usize, word: usize| -> &[Head] {
            let found = twins[twin].get(word * L::HEADS..(word + 1) * L::HEADS);
            found.unwrap_or(&[DEAD; MAX_HEADS][..L::HEADS])
        };
        let mut planes = [slices.planes([word(0, 0), word(1, 0)]); WORDS];
        for (index, planes) in planes.iter_mut().enumerate().skip(1) {
            *planes = slices.planes([word(0, index), word(1, index)]);
        }

        let free = &mut self.free.as_chunks_mut::<WORDS>().0[..LANES];
        let mut before: Set = 0;
        for column in members(table[usize::from(set)]) {
            let column = column % LANES;
            let first = self.first_diagonals[column].map(|diagonal| usize::from(diagonal).min(48));
            let mut mine = [[slices.no_heads(); 2]; WORDS];
            for (mine, planes) in mine.iter_mut().zip(&planes) {
                *mine = slices.free(planes, first, self.open[column], self.rows);
            }
            free[column] = mine;
            let with_column = set | 1 << column;
            for other in members(before & table[usize::from(with_column)]) {
                let (other, mut sum) = (other % LANES, slices.zero());
                for (mine, theirs) in mine.iter().zip(&free[other]) {
                    sum = slices.add_common(slices.add_common(sum, mine[0], theirs[1]), mine[1], theirs[0]);
                }
                let apart = usize::from(self.across[column].abs_diff(self.across[other])) % LANES;
                let tally = &mut tallies[usize::from(table[usize::from(with_column | 1 << other)])];
                slices.add_to(sum, self.peaceful[apart], tally);
            }
            before |= 1 << column;
        }
    }
}

/// The tallies of a group whose sets have fewer than two rows, and so no stem and no pair of last rows.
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
