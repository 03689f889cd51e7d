//! A sweep: the tallies of one colour for two sets of roots, some groups of rows, and all the wanted sets of columns.

use super::columns::Columns;
use super::grid::{Grid, Head};
use super::groups::Group;
use super::lines::Set;
use super::lists::{Level, SLACK, Span};
use super::roots::Roots;
use super::tails::{self, Tails};
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::{LANES, MAX_HEADS, Sliced, Slices, Tally};

/// The last level goes to the tails in portions of this many heads, which stay in the L1 cache.
const PORTION: usize = 1024;

/// The memory of a sweep.
pub(super) struct Lists {
    levels: [Level; LANES],
    spans: Vec<[Span; 2]>,
    roots: Vec<Head>,
    /// The most heads in a level. One that has more is extended a part at a time.
    limit: usize,
}

/// What a sweep extends its roots over.
pub(super) struct Sweep<'a, S: Sliced> {
    pub(super) simd: S,
    pub(super) grid: &'a Grid,
    pub(super) columns: &'a Columns,
    pub(super) tails: &'a mut Tails<S::Slices>,
    pub(super) cancel: &'a Cancel,
}

impl Lists {
    pub(super) fn new(limit: usize) -> Self {
        assert!(limit > 2 * SLACK, "a level must hold a root of each twin");
        Self { levels: Default::default(), spans: Vec::new(), roots: Vec::new(), limit }
    }

    pub(super) fn bytes(&self) -> usize {
        let heads = self.levels.iter().map(Level::capacity).sum::<usize>() + self.roots.capacity();
        heads * size_of::<Head>() + self.spans.capacity() * size_of::<[Span; 2]>()
    }
}

impl<S: Sliced> Sweep<'_, S> {
    /// Adds to `tallies`, which has [`Columns::width`] for each of `groups`. Returns the most roots that a twin had.
    pub(super) fn run(
        &mut self,
        mut twins: [Roots; 2],
        groups: &[Group],
        lists: &mut Lists,
        tallies: &mut [Tally],
    ) -> Result<usize, Stopped> {
        let Lists { levels: [first, levels @ ..], spans, roots, limit } = lists;
        spans.resize(self.columns.table.len().max(spans.len()), Default::default());
        let (share, mut most) = ((*limit - SLACK) / 2, 0);
        loop {
            roots.clear();
            let middle = self.simd.enter(
                #[inline(always)]
                || {
                    twins[0].fill(roots, share, self.cancel)?;
                    let middle = roots.len();
                    twins[1].fill(roots, middle + share, self.cancel).map(|()| middle)
                },
            )?;
            if roots.is_empty() {
                return Ok(most);
            }
            let (one, other) = roots.split_at(middle);
            most += one.len().max(other.len());
            if self.columns.queens() < 2 {
                for (group, tallies) in groups.iter().zip(tallies.chunks_mut(self.columns.width())) {
                    tails::count_short::<S::Slices>(self.grid, group, [one, other], self.columns, tallies);
                }
                continue;
            }
            first.grow(first.capacity().max(roots.len() + SLACK));
            first.clear();
            spans[0] = [first.push(one), first.push(other)];
            if self.columns.queens() == 2 {
                self.finish(first, &[0], spans, groups, tallies);
            } else {
                self.descend(0, first, levels, (spans, *limit), groups, tallies)?;
            }
        }
    }

    /// `parent` holds the lists of the first `depth` rows of the stems of `groups`.
    fn descend(
        &mut self,
        depth: usize,
        parent: &Level,
        levels: &mut [Level],
        (spans, limit): (&mut [[Span; 2]], usize),
        groups: &[Group],
        mut tallies: &mut [Tally],
    ) -> Result<(), Stopped> {
        let [level, deeper @ ..] = levels else { unreachable!("a stem has fewer rows than there are levels") };
        let (sets, is_last) = (self.columns.levels[depth + 1].as_slice(), depth + 3 == self.columns.queens());
        for groups in groups.chunk_by(|one, other| one.stem[depth] == other.stem[depth]) {
            let mine;
            (mine, tallies) = tallies.split_at_mut(groups.len() * self.columns.width());
            let mut done = 0;
            while done < sets.len() {
                self.cancel.check()?;
                let row = usize::from(groups[0].stem[depth]);
                let added = self.fill(level, parent, row, &sets[done..], (spans, limit), is_last);
                if is_last {
                    self.finish(level, &sets[done..][..added], spans, groups, mine);
                } else if !level.is_empty() {
                    let absent = sets[..done].iter().chain(&sets[done + added..]);
                    absent.for_each(|&set| spans[usize::from(set)] = Default::default());
                    self.descend(depth + 1, level, deeper, (spans, limit), groups, mine)?;
                }
                done += added;
            }
        }
        Ok(())
    }

    /// Refills `level` with the lists of the first of `sets`, and returns how many. That is at least one.
    fn fill(
        &self,
        level: &mut Level,
        parent: &Level,
        row: usize,
        sets: &[Set],
        (spans, limit): (&mut [[Span; 2]], usize),
        is_last: bool,
    ) -> usize {
        let (simd, row) = (self.simd, (self.grid, row));
        // A list is no longer than its parents together, so it fits a level that is a little larger than theirs.
        let limit = limit.max(parent.capacity() + SLACK);
        loop {
            level.clear();
            let added = simd.enter(
                #[inline(always)]
                || {
                    if is_last {
                        level.extend::<S, MAX_HEADS>(simd, parent, row, sets, spans, PORTION)
                    } else {
                        level.extend::<S, 8>(simd, parent, row, sets, spans, usize::MAX)
                    }
                },
            );
            let is_roomy = level.capacity() >= if is_last { limit.min(4 * PORTION) } else { limit };
            if added == sets.len() || (added > 0 && is_roomy) {
                return added;
            }
            level.grow((2 * level.capacity()).max(PORTION).min(limit));
        }
    }

    /// Counts the tails of the lists of `sets`, for `groups`, which have one stem.
    fn finish(&mut self, level: &Level, sets: &[Set], spans: &[[Span; 2]], groups: &[Group], tallies: &mut [Tally]) {
        let (grid, columns, tails) = (self.grid, self.columns, &mut *self.tails);
        self.simd.enter(
            #[inline(always)]
            || {
                for (group, tallies) in groups.iter().zip(tallies.chunks_mut(columns.width())) {
                    tails.select(grid, group);
                    for &set in sets {
                        let [one, other] = spans[usize::from(set)];
                        let twins = [level.list(one, S::Slices::HEADS), level.list(other, S::Slices::HEADS)];
                        tails.count(twins, set, columns, tallies);
                    }
                }
            },
        );
    }
}
