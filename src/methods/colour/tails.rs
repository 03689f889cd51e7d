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
use super::grid::{Grid, Head};
use super::groups::Group;
use super::lines::{Set, members};
use super::lists::{Level, Span, Spans};
use crate::simd::slices::{LANES, Sliced, Slices, Tally};

/// The most words that any back end takes at once.
const MAX_WORDS: usize = 8;

const QUEUE: usize = 8;

/// What the tails of every group on one grid share.
pub(super) struct Tails<'a, S, L: Slices> {
    simd: S,
    grid: &'a Grid,
    columns: &'a Columns,
    queues: [[(Set, u32); QUEUE]; MAX_WORDS + 1],
    queued: [usize; MAX_WORDS + 1],
    planes: [L::Planes; QUEUE * MAX_WORDS],
    first_diagonals: [[u8; 2]; LANES],
    /// By column: its open rows, from the top.
    open: [L::Mask; LANES],
    /// The upper and the lower row of each lane, from the top.
    rows: [L::Rows; 2],
    /// By the distance between two columns: the lanes whose rows are not as far apart.
    peaceful: [L::Mask; LANES],
    /// For each column in turn, the heads of each word that leave its upper and its lower squares free.
    free: [[L::Heads; 2]; LANES * MAX_WORDS],
}

impl<'a, S: Sliced<Slices = L>, L: Slices> Tails<'a, S, L> {
    #[inline(always)]
    pub(super) fn new(simd: S, grid: &'a Grid, columns: &'a Columns) -> Self {
        let slices = simd.slices();
        let mut open = [slices.mask(0); LANES];
        for column in members(grid.columns.all()) {
            let rows = members(grid.rows.all()).filter(|&row| grid.open[row] >> column & 1 == 1);
            open[column] = slices.mask(rows.map(|row| 1 << (grid.rows.position(row) / 2)).sum());
        }
        let (rows, free) = ([slices.rows([0; LANES]); 2], [[slices.no_heads(); 2]; LANES * MAX_WORDS]);
        Self {
            simd,
            grid,
            columns,
            queues: [[(0, 0); QUEUE]; MAX_WORDS + 1],
            queued: [0; MAX_WORDS + 1],
            planes: [slices.planes([&[0; 16]; 2], [0; 2]); QUEUE * MAX_WORDS],
            first_diagonals: grid.first_diagonals,
            open,
            rows,
            peaceful: open,
            free,
        }
    }

    /// Gives the lanes to `group`.
    #[inline(always)]
    pub(super) fn select(&mut self, group: &Group) {
        let (slices, grid) = (self.simd.slices(), self.grid);
        let (mut rows, mut peaceful) = ([[0; LANES]; 2], [crate::bits::first(group.sets.len()) as u16; LANES]);
        for (lane, tail) in group.tails().enumerate() {
            let [one, other] = [tail.trailing_zeros(), tail.ilog2()].map(|row| grid.rows.position(row as usize) / 2);
            (rows[0][lane], rows[1][lane]) = (one.min(other) as u8, one.max(other) as u8);
            peaceful[one.abs_diff(other)] ^= 1 << lane;
        }
        self.rows = [slices.rows(rows[0]), slices.rows(rows[1])];
        for (mask, lanes) in self.peaceful.iter_mut().zip(peaceful) {
            *mask = slices.mask(lanes);
        }
    }

    /// Adds the tails of the lists of `sets` to the tallies of `groups`, which have one stem.
    #[inline(always)]
    pub(super) fn count(
        &mut self,
        (level, spans): (&Level, &Spans),
        sets: &[Set],
        groups: &[Group],
        tallies: &mut [Tally],
    ) {
        const { assert!(L::WORDS <= MAX_WORDS) };
        for &set in sets {
            let [one, other] = spans[usize::from(set)];
            let (mut word, words) = (0, (one.len.max(other.len) as usize).div_ceil(L::HEADS));
            loop {
                let some = (words - word).min(L::WORDS);
                self.queues[some][self.queued[some]] = (set, word as u32);
                self.queued[some] += usize::from(some > 0);
                word += some;
                if self.queued[some] == QUEUE {
                    self.drain(some, (level, spans), groups, tallies);
                }
                if word == words {
                    break;
                }
            }
        }
        for words in 1..=L::WORDS {
            if self.queued[words] > 0 {
                self.drain(words, (level, spans), groups, tallies);
            }
        }
    }

    #[inline(always)]
    fn drain(&mut self, words: usize, lists: (&Level, &Spans), groups: &[Group], tallies: &mut [Tally]) {
        match words {
            1 => self.drain_words::<1>(lists, groups, tallies),
            2 => self.drain_words::<2>(lists, groups, tallies),
            3 => self.drain_words::<3>(lists, groups, tallies),
            4 => self.drain_words::<4>(lists, groups, tallies),
            5 => self.drain_words::<5>(lists, groups, tallies),
            6 => self.drain_words::<6>(lists, groups, tallies),
            7 => self.drain_words::<7>(lists, groups, tallies),
            _ => self.drain_words::<MAX_WORDS>(lists, groups, tallies),
        }
    }

    fn drain_words<const WORDS: usize>(
        &mut self,
        (level, spans): (&Level, &Spans),
        groups: &[Group],
        tallies: &mut [Tally],
    ) {
        self.simd.enter(
            #[inline(always)]
            || {
                let (slices, heads, len) =
                    (self.simd.slices(), level.heads.as_slice(), std::mem::take(&mut self.queued[WORDS]));
                for (&(set, first), planes) in
                    self.queues[WORDS][..len].iter().zip(self.planes.as_chunks_mut::<WORDS>().0)
                {
                    let twins = spans[usize::from(set)];
                    for (word, planes) in planes.iter_mut().enumerate() {
                        let skipped = (first as usize + word) * L::HEADS;
                        let from =
                            |twin: Span| &heads[twin.start as usize + skipped.min(twin.len as usize)..][..L::HEADS];
                        let len = |twin: Span| (twin.len as usize).saturating_sub(skipped).min(L::HEADS);
                        *planes = slices.planes([from(twins[0]), from(twins[1])], [len(twins[0]), len(twins[1])]);
                    }
                }
                for (number, (group, tallies)) in
                    groups.iter().zip(tallies.chunks_mut(self.columns.width())).enumerate()
                {
                    if number > 0 || groups.len() > 1 {
                        self.select(group);
                    }
                    for index in 0..len {
                        self.count_pairs::<WORDS>(index, tallies);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn count_pairs<const WORDS: usize>(&mut self, index: usize, tallies: &mut [Tally]) {
        let (slices, planes) = (self.simd.slices(), &self.planes.as_chunks::<WORDS>().0[index]);
        let free = &mut self.free.as_chunks_mut::<WORDS>().0[..LANES];
        let mut steps = self.columns.steps(self.queues[WORDS][index].0);
        while let Some((step, rest)) = steps.split_first() {
            let (column, pairs);
            (column, (pairs, steps)) = (usize::from(step.column) % LANES, rest.split_at(step.number.into()));
            let first = self.first_diagonals[column].map(|diagonal| usize::from(diagonal).min(48));
            let mut mine = [[slices.no_heads(); 2]; WORDS];
            for (mine, planes) in mine.iter_mut().zip(planes) {
                *mine = slices.free(planes, first, self.open[column], self.rows);
            }
            free[column] = mine;
            for pair in pairs {
                let mut sum = slices.zero();
                for (mine, theirs) in mine.iter().zip(&free[usize::from(pair.column) % LANES]) {
                    sum = slices.add_common(slices.add_common(sum, mine[0], theirs[1]), mine[1], theirs[0]);
                }
                slices.add_to(
                    sum,
                    self.peaceful[usize::from(pair.apart) % LANES],
                    &mut tallies[usize::from(pair.number)],
                );
            }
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
