//! A sweep: the tallies of one colour for two sets of roots, some groups of rows, and all the wanted sets of columns.

use super::columns::Columns;
use super::groups::Group;
use super::level::{Level, Room};
use super::roots::{Part, Roots};
use super::sieves::Batch;
use super::strips;
use super::tails::{self, Lanes, Tails};
use crate::cancel::{Cancel, Stopped};
use crate::methods::colour::grid::Grid;
use crate::methods::colour::lines::Set;
use crate::simd::slices::{Head, LANES, Slices, Span, Tally};

/// The memory of a sweep.
pub(crate) struct Scratch {
    /// All zero between sweeps.
    tallies: Vec<Tally>,
    lists: Lists,
}

struct Lists {
    levels: [Level; LANES],
    roots: Vec<Head>,
    shared: Shared,
}

/// What serves every level.
struct Shared {
    spans: Vec<[Span; 2]>,
    batch: Batch,
    /// About the most heads in a level. One that has more is made and used a part at a time.
    limit: usize,
}

/// What a sweep says of its tallies.
pub(crate) struct Swept {
    pub(crate) greatest: u16,
    /// The most roots that one set of rows had.
    pub(crate) roots: usize,
}

/// What a sweep extends its roots over.
pub(crate) struct Sweep<'a, L: Slices> {
    pub(crate) slices: L,
    /// Where the roots stand, and their columns.
    root_grid: &'a Grid,
    root_columns: Set,
    /// Where the other queens stand.
    grid: &'a Grid,
    pub(crate) columns: &'a Columns,
    pub(crate) cancel: &'a Cancel,
    /// Those of the grid, ready to sift with.
    queens: [[L::Queen; LANES]; LANES],
    tails: Tails<L>,
}

impl Scratch {
    /// `limit` is about the most heads in a level.
    pub(crate) fn new(limit: usize) -> Self {
        assert!(limit >= 2, "a level must hold a root of each twin");
        let shared = Shared { spans: Vec::new(), batch: Batch::default(), limit };
        Self { tallies: Vec::new(), lists: Lists { levels: Default::default(), roots: Vec::new(), shared } }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Lists { levels, roots, shared } = &self.lists;
        let heads = levels.iter().map(|level| level.rack.len()).sum::<usize>() + roots.capacity();
        heads * size_of::<Head>()
            + size_of_val(&shared.spans[..])
            + shared.batch.bytes()
            + size_of_val(&self.tallies[..])
    }
}

impl<'a, L: Slices> Sweep<'a, L> {
    pub(crate) fn new(
        slices: L,
        [root_grid, grid]: [&'a Grid; 2],
        root_columns: Set,
        columns: &'a Columns,
        cancel: &'a Cancel,
    ) -> Self {
        let tails = slices.enter(
            #[inline(always)]
            || Tails::new(slices, grid),
        );
        Self {
            slices,
            root_grid,
            root_columns,
            grid,
            columns,
            cancel,
            queens: grid.queens.map(|row| row.map(L::queen)),
            tails,
        }
    }

    pub(crate) fn lanes<'g>(&self, groups: &'g [Group]) -> Vec<Lanes<'g, L>> {
        let lanes = |group| {
            self.slices.enter(
                #[inline(always)]
                || Lanes::new(self.slices, self.grid, group, self.columns.tail),
            )
        };
        groups.iter().map(lanes).collect()
    }

    /// Fills `strips` with a strip for each of one or two sets of `rows` of the roots, and each set of `lanes`.
    pub(crate) fn run(
        &mut self,
        rows: &[Set],
        part: Part,
        lanes: &[Lanes<L>],
        scratch: &mut Scratch,
        strips: &mut [u16],
    ) -> Result<Swept, Stopped> {
        let (Scratch { tallies, lists }, len) = (scratch, lanes.len() * self.columns.width());
        if tallies.len() < len {
            // The old buffer goes first, so that the two are never held at once.
            *tallies = Vec::new();
            *tallies = vec![Tally::default(); len];
        }
        let twins = [0, 1].map(|twin| match rows.get(twin) {
            Some(&rows) => Roots::new(self.root_grid, rows, self.root_columns, part),
            None => Roots::none(self.root_grid),
        });
        let (roots, slices) = (self.count(twins, lanes, lists, &mut tallies[..len]), self.slices);
        // Also after a stop, so that the next task finds zeros.
        let greatest = slices.enter(
            #[inline(always)]
            || strips::unload(slices, lanes, &mut tallies[..len], strips),
        );
        #[cfg(test)]
        crate::methods::colour::tests::slide::strike(strips);
        Ok(Swept { greatest, roots: roots? })
    }

    /// Adds to `tallies`, which has [`Columns::width`] for each of `lanes`. Returns the most roots that a twin had.
    fn count(
        &mut self,
        mut twins: [Roots; 2],
        lanes: &[Lanes<L>],
        lists: &mut Lists,
        tallies: &mut [Tally],
    ) -> Result<usize, Stopped> {
        let Lists { levels: [first, levels @ ..], roots, shared } = lists;
        shared.spans.resize(shared.spans.len().max(usize::from(self.grid.columns.all()) + 1), Default::default());
        let (slices, share, mut most) = (self.slices, shared.limit / 2, 0);
        loop {
            roots.clear();
            let middle = slices.enter(
                #[inline(always)]
                || {
                    twins[0].fill(roots, share, self.cancel)?;
                    let middle = roots.len();
                    twins[1].fill(roots, middle + share, self.cancel)?;
                    shared.spans[0] = first.plant(slices, roots.split_at(middle).into());
                    Ok(middle)
                },
            )?;
            if roots.is_empty() {
                return Ok(most);
            }
            most += middle.max(roots.len() - middle);
            if self.columns.tail < 2 {
                for (lanes, tallies) in lanes.iter().zip(tallies.chunks_mut(self.columns.width())) {
                    tails::count_short::<L>(
                        self.grid,
                        lanes.group,
                        roots.split_at(middle).into(),
                        self.columns,
                        tallies,
                    );
                }
            } else if self.columns.tail == self.columns.queens() {
                self.tails.count((&first.rack, &shared.spans), (self.columns, 0..1), lanes, tallies);
            } else {
                self.descend(0, first, levels, shared, lanes, tallies)?;
            }
        }
    }

    /// `parent` holds the lists of the first `depth` rows of the stems of `lanes`.
    fn descend(
        &mut self,
        depth: usize,
        parent: &Level,
        levels: &mut [Level],
        shared: &mut Shared,
        lanes: &[Lanes<L>],
        mut tallies: &mut [Tally],
    ) -> Result<(), Stopped> {
        let [level, deeper @ ..] = levels else { unreachable!("a stem has fewer rows than there are levels") };
        let (columns, sets) = (self.columns, self.columns.levels[depth + 1].as_slice());
        let is_last = depth + 1 + columns.tail == columns.queens();
        for lanes in lanes.chunk_by(|one, other| one.group.stem[depth] == other.group.stem[depth]) {
            let (mine, row, mut done);
            (mine, tallies) = tallies.split_at_mut(lanes.len() * columns.width());
            (row, done) = (usize::from(lanes[0].group.stem[depth]), 0);
            while done < sets.len() {
                self.cancel.check()?;
                let made = done..done + self.fill(level, (parent, row), &sets[done..], shared, is_last);
                done = made.end;
                if is_last {
                    self.tails.count((&level.rack, &shared.spans), (columns, made), lanes, mine);
                } else if level.end > 0 {
                    let absent = sets[..made.start].iter().chain(&sets[made.end..]);
                    absent.for_each(|&set| shared.spans[usize::from(set)] = Default::default());
                    self.descend(depth + 1, level, deeper, shared, lanes, mine)?;
                }
            }
        }
        Ok(())
    }

    /// Refills `level` with the lists of the first of `sets`, and returns how many. That is at least one. The last
    /// level gets one batch, which the tails then find in the cache.
    fn fill(
        &self,
        level: &mut Level,
        (parent, row): (&Level, usize),
        sets: &[Set],
        shared: &mut Shared,
        is_last: bool,
    ) -> usize {
        let (Shared { spans, batch, limit }, mut made) = (shared, 0);
        let (queens, open) = (&self.queens[row], self.grid.open[row]);
        level.clear();
        self.slices.enter(
            #[inline(always)]
            || {
                while made == 0 || (made < sets.len() && !is_last) {
                    match level.add(self.slices, (parent, queens, open), &sets[made..], (spans, batch)) {
                        Ok(more) => made += more,
                        Err(Room(room)) if made == 0 || room <= *limit => {
                            // Growing loses the lists, so the level starts again.
                            level.rack.make_room(room.max((2 * room).min(*limit)));
                            level.clear();
                            made = 0;
                        }
                        Err(_) => break,
                    }
                }
                made
            },
        )
    }
}
