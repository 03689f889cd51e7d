//! A sweep: the tallies of one colour for two sets of roots, some groups of rows, and all the wanted sets of columns.

use super::columns::Columns;
use super::grid::Grid;
use super::groups::Group;
use super::lines::Set;
use super::lists::{Index, Level, Room, Row};
use super::parts::{Failure, Part};
use super::portions::Portions;
use super::roots::Roots;
use super::strips;
use super::tails::{self, Lanes, Tails};
use crate::cancel::{Cancel, Stopped};
use crate::simd::slices::{Head, LANES, Slices, Tally};

/// The memory of a sweep.
pub(crate) struct Scratch {
    /// All zero between sweeps.
    tallies: Vec<Tally>,
    lists: Lists,
}

struct Lists {
    levels: [Level; LANES],
    roots: [Vec<Head>; 2],
    shared: Shared,
}

/// What serves every level.
struct Shared {
    index: Index,
    /// About the most heads in a level. One that has more is made and used a part at a time.
    limit: usize,
}

/// What a sweep says of its tallies.
pub(crate) struct Swept {
    greatest: u16,
    /// The most roots that one set of rows had.
    roots: usize,
}

impl Swept {
    /// Whether any tally of the colour `side` is not 0. One that reaches `full` may have lost count.
    pub(crate) fn has_any(&self, side: usize, full: u16) -> Result<bool, Failure> {
        if self.greatest < full { Ok(self.greatest > 0) } else { Err(Failure::Full { side, roots: self.roots }) }
    }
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
    rows: [Row; LANES],
    tails: Box<Tails<L>>,
    portions: Portions,
    /// The most heads that each level has had of this portion of the roots.
    peaks: [usize; LANES],
}

impl Scratch {
    /// What a worker needs besides its lists, tallies and strips: its tables by set of columns at n=32, and its stack.
    pub(crate) const FIXED_BYTES: usize = 4 << 20;

    /// The most heads in a level, if the lists may take `bytes`.
    pub(crate) fn heads_within(bytes: usize) -> usize {
        /// Longer levels gain under 3%.
        const MOST_HEADS: usize = 1 << 20;
        // There is a level for each row at most, and the roots take as much as one more.
        MOST_HEADS.min(bytes / ((LANES + 1) * size_of::<Head>()))
    }

    /// `limit` is about the most heads in a level.
    pub(crate) fn new(limit: usize) -> Self {
        assert!(limit >= 2, "a level must hold a root of each twin");
        let shared = Shared { index: Index::new(2), limit };
        Self { tallies: Vec::new(), lists: Lists { levels: Default::default(), roots: Default::default(), shared } }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Lists { levels, roots, shared } = &self.lists;
        let heads: usize = levels.iter().map(|level| level.arena.len()).chain(roots.iter().map(Vec::capacity)).sum();
        heads * size_of::<Head>() + shared.index.bytes() + size_of_val(&self.tallies[..])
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
        let rows = std::array::from_fn(|row| Row::new(grid, row));
        let tails = Tails::new(slices, grid);
        let portions = Portions::new(columns);
        let peaks = [0; LANES];
        Self { slices, root_grid, root_columns, grid, columns, cancel, rows, tails, portions, peaks }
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
        #[cfg(feature = "bench-internals")]
        let Some(_timed) = super::thinning::draw(self.portions.is_new()) else {
            strips.fill(0);
            return Ok(Swept { greatest: 1, roots: 0 });
        };
        let Scratch { tallies, lists } = scratch;
        let len = lanes.len() * self.columns.width();
        if tallies.len() < len {
            // The old buffer goes first, so that the two are never held at once.
            *tallies = Vec::new();
            *tallies = vec![Tally::default(); len];
        }
        let slices = self.slices;
        let mut swept = Swept { greatest: 0, roots: 0 };
        let together = self.portions.twins();
        let per_set = strips.len() / rows.len();
        for (rows, strips) in rows.chunks(together).zip(strips.chunks_mut(together * per_set)) {
            let twins = rows.iter().map(|&rows| Roots::new(self.root_grid, rows, self.root_columns, part));
            let roots = self.count(twins.collect(), lanes, lists, &mut tallies[..len]);
            #[cfg(test)]
            super::faults::strike(&mut tallies[..len]);
            // Also after a stop, so that the next task finds zeros.
            let greatest = slices.enter(
                #[inline(always)]
                || strips::unload(slices, lanes, &mut tallies[..len], &self.columns.sums, strips),
            );
            swept = Swept { greatest: swept.greatest.max(greatest), roots: swept.roots.max(roots?) };
        }
        #[cfg(test)]
        super::faults::GREATEST.set(swept.greatest.max(super::faults::GREATEST.get()));
        Ok(swept)
    }

    /// Adds to `tallies`, which has [`Columns::width`] for each of `lanes`. Returns the most roots that a twin had.
    fn count(
        &mut self,
        mut twins: Vec<Roots>,
        lanes: &[Lanes<L>],
        lists: &mut Lists,
        tallies: &mut [Tally],
    ) -> Result<usize, Stopped> {
        let Lists { levels, roots, shared } = lists;
        let mut most = 0;
        shared.index.twins = twins.len();
        loop {
            roots.iter_mut().for_each(Vec::clear);
            for (twin, roots) in twins.iter_mut().zip(&mut *roots) {
                self.slices.enter(
                    #[inline(always)]
                    || twin.fill(roots, shared.limit / 2, self.cancel),
                )?;
            }
            let mut left = roots.each_ref().map(Vec::as_slice);
            if left.iter().all(|roots| roots.is_empty()) {
                return Ok(most);
            }
            most += left[0].len().max(left[1].len());
            while left.iter().any(|roots| !roots.is_empty()) {
                let portions = self.portions.count(left[0].len() + left[1].len());
                let portion =
                    left.each_mut().map(|left| left.split_off(..left.len().div_ceil(portions)).unwrap_or(&[]));
                self.extend(portion, levels, shared, lanes, tallies)?;
                let heads = std::mem::take(&mut self.peaks).iter().sum();
                self.portions.record(portion[0].len() + portion[1].len(), heads);
            }
        }
    }

    /// Adds the tallies of some `roots` of each twin.
    fn extend(
        &mut self,
        roots: [&[Head]; 2],
        [first, levels @ ..]: &mut [Level; LANES],
        shared: &mut Shared,
        lanes: &[Lanes<L>],
        tallies: &mut [Tally],
    ) -> Result<(), Stopped> {
        if self.columns.tail < 2 {
            for (lanes, tallies) in lanes.iter().zip(tallies.chunks_mut(self.columns.width())) {
                tails::count_short::<L>(self.grid, lanes.group, roots, self.columns, tallies);
            }
            return Ok(());
        }
        first.plant(roots, &mut shared.index);
        if self.columns.tail == self.columns.queens() {
            self.tails.count((first, &shared.index), self.columns, 0..1, lanes, tallies);
            return Ok(());
        }
        self.descend(0, first, levels, shared, lanes, tallies)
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
        let columns = self.columns;
        let sets = self.columns.levels[depth + 1].as_slice();
        let is_last = depth + 1 + columns.tail == columns.queens();
        self.peaks[depth] = self.peaks[depth].max(parent.len);
        for lanes in lanes.chunk_by(|one, other| one.group.stem[depth] == other.group.stem[depth]) {
            let mine = tallies.split_off_mut(..lanes.len() * columns.width()).expect("each group has its tallies");
            let row = usize::from(lanes[0].group.stem[depth]);
            let mut done = 0;
            while done < sets.len() {
                self.cancel.check()?;
                let made = done..done + self.fill(level, parent, row, &sets[done..], shared, is_last);
                done = made.end;
                if is_last {
                    self.tails.count((level, &shared.index), columns, made, lanes, mine);
                } else if level.len > 0 {
                    let absent = sets[..made.start].iter().chain(&sets[made.end..]);
                    absent.for_each(|&set| shared.index.clear(set));
                    self.descend(depth + 1, level, deeper, shared, lanes, mine)?;
                }
            }
        }
        Ok(())
    }

    /// Refills `level` with the lists of the first of `sets`, and returns how many. That is at least one. The last
    /// level gets only a few at a time, which the tails then find in the cache.
    fn fill(
        &self,
        level: &mut Level,
        parent: &Level,
        row: usize,
        sets: &[Set],
        shared: &mut Shared,
        is_last: bool,
    ) -> usize {
        let Shared { index, limit } = shared;
        let mut made = 0;
        level.len = 0;
        self.slices.enter(
            #[inline(always)]
            || {
                while made == 0 || (made < sets.len() && !is_last) {
                    match level.add(self.slices, parent, &self.rows[row], &sets[made..], index) {
                        Ok(more) => made += more,
                        Err(Room(room)) if made == 0 || room <= *limit => {
                            // Growing loses the lists, so the level starts again.
                            level.arena.make_room(room.max((2 * room).min(*limit)));
                            level.len = 0;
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
