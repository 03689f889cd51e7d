//! A sweep: the tallies of one colour for two sets of roots, some groups of rows, and all the wanted sets of columns.

use super::columns::Columns;
use super::grid::{Grid, Head};
use super::groups::Group;
use super::lists::{Batch, Level, MOST_HEADS, SLACK, Span};
use super::roots::Roots;
use super::tails::{self, Tails};
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::{LANES, Sliced, Tally};

/// The memory of a sweep.
pub(super) struct Lists {
    levels: [Level; LANES],
    spans: Vec<[Span; 2]>,
    batch: Batch,
    roots: Vec<Head>,
    /// The most heads in a level. One that has more is extended a part at a time.
    limit: usize,
}

/// What a sweep extends its roots over.
pub(super) struct Sweep<'a, S: Sliced> {
    pub(super) simd: S,
    pub(super) grid: &'a Grid,
    pub(super) columns: &'a Columns,
    pub(super) tails: Box<Tails<'a, S, S::Slices>>,
    pub(super) cancel: &'a Cancel,
}

impl Lists {
    pub(super) fn new(limit: usize) -> Self {
        assert!(limit > 2 * SLACK, "a level must hold a root of each twin");
        Self { levels: Default::default(), spans: Vec::new(), batch: Batch::default(), roots: Vec::new(), limit }
    }

    pub(super) fn bytes(&self) -> usize {
        let heads = self.levels.iter().map(|level| level.heads.len()).sum::<usize>() + self.roots.capacity();
        self.batch.bytes() + heads * size_of::<Head>() + self.spans.capacity() * size_of::<[Span; 2]>()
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
        let Lists { levels: [first, levels @ ..], spans, batch, roots, limit } = lists;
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
            first.end = 0;
            first.make_room(roots.len(), *limit);
            spans[0] = [first.push(one), first.push(other)];
            if self.columns.queens() == 2 {
                self.simd.enter(
                    #[inline(always)]
                    || self.tails.select(&groups[0]),
                );
                self.tails.count((first, spans), &[0], groups, tallies);
            } else {
                self.descend(0, first, levels, (spans, batch, *limit), groups, tallies)?;
            }
        }
    }

    /// `parent` holds the lists of the first `depth` rows of the stems of `groups`.
    fn descend(
        &mut self,
        depth: usize,
        parent: &Level,
        levels: &mut [Level],
        (spans, batch, limit): (&mut [[Span; 2]], &mut Batch, usize),
        groups: &[Group],
        mut tallies: &mut [Tally],
    ) -> Result<(), Stopped> {
        let [level, deeper @ ..] = levels else { unreachable!("a stem has fewer rows than there are levels") };
        let (sets, is_last) = (self.columns.levels[depth + 1].as_slice(), depth + 3 == self.columns.queens());
        let (simd, grid) = (self.simd, self.grid);
        for groups in groups.chunk_by(|one, other| one.stem[depth] == other.stem[depth]) {
            let (mine, row);
            (mine, tallies) = tallies.split_at_mut(groups.len() * self.columns.width());
            row = usize::from(groups[0].stem[depth]);
            if is_last {
                simd.enter(
                    #[inline(always)]
                    || self.tails.select(&groups[0]),
                );
            }
            let mut done = 0;
            while done < sets.len() {
                self.cancel.check()?;
                let first = done;
                level.end = 0;
                simd.enter(
                    #[inline(always)]
                    || {
                        while done < sets.len() && (done == first || !is_last) {
                            let len = batch.prepare(parent, &sets[done..], grid.open[row], spans);
                            if !level.make_room(batch.most_heads(), if done == first { MOST_HEADS } else { limit }) {
                                assert!(done > first);
                                break;
                            }
                            batch.run(simd, (parent, level), (grid, row), &sets[done..][..len], spans);
                            done += len;
                        }
                    },
                );
                if is_last {
                    self.tails.count((level, spans), &sets[first..done], groups, mine);
                } else if level.end > 0 {
                    let absent = sets[..first].iter().chain(&sets[done..]);
                    absent.for_each(|&set| spans[usize::from(set)] = Default::default());
                    self.descend(depth + 1, level, deeper, (spans, batch, limit), groups, mine)?;
                }
            }
        }
        Ok(())
    }
}
