//! Adding up records that share tasks.
//!
//! A record gives only the sum over its tasks, so one that overlaps another cannot be cut to fit:
//!
//! ```text
//! position    0 1 2 3 4 5 6 7
//! shard 0/1   a a a a a . . .     All eight tasks are here, but a + b + c has 2, 3 and 4 twice, and nothing says
//! shard 0/2   . . b . b . b .     what they come to. With a record d of 0 and 1, the total is d + b + c. With a
//! shard 1/2   . . . c . c . c     record e of 2, 3 and 4, it is a + b + c - e.
//! ```
//!
//! So each record is an equation in the counts of its tasks, and the equations are solved by elimination over the whole
//! numbers. That finds the sum if any adding and subtracting of records gives it, and it compares every two ways to
//! the same sum. Failing that, records that do not overlap are picked, and the other tasks are left to count again.
//! Whatever shards then count them, the elimination will find the sum. The slide sums go through the same steps.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use roaring::RoaringTreemap as Positions;

use super::saved_file::SavedFile;
use crate::error::shown;
use crate::sums::Sums;
use crate::{Error, FileFault, Result};

/// The elimination gives up after this much work for each task of each record, so that no set of files takes hours.
const MOST_WORK_PER_TERM: u64 = 256;

/// The shard counts that get a turn at being picked from first.
const MOST_TURNS: usize = 16;

/// A record, and the file that it is from.
#[derive(Clone)]
pub(super) struct Piece<'a> {
    file: &'a SavedFile,
    steps: Range<u64>,
    pub(super) sums: Sums,
}

impl<'a> Piece<'a> {
    pub(super) fn all(file: &'a SavedFile) -> impl Iterator<Item = Self> {
        file.records().map(move |record| Self { file, steps: record.steps, sums: record.sums })
    }

    pub(super) fn first(&self) -> u64 {
        self.file.shard().position(self.steps.start)
    }

    pub(super) fn last(&self) -> u64 {
        self.file.shard().position(self.steps.end - 1)
    }

    fn len(&self) -> u64 {
        self.steps.end - self.steps.start
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = u64> + use<> {
        let shard = self.file.shard();
        self.steps.clone().map(move |step| shard.position(step))
    }
}

pub(super) fn disagreement(file: &SavedFile, steps: &Range<u64>, other: &SavedFile) -> Error {
    let cause = format!("it disagrees with {} about tasks {steps:?} of shard {}", shown(&other.path), file.shard());
    FileFault::Contradiction.at(
        &file.path,
        format!(
            "{cause}; to find the wrong one, run `nqueens verify FILE --sample all --log LOG --drop` on each alone"
        ),
    )
}

/// The sum over the tasks of `knot`, each once, and the tasks that had to be left out of it. The pieces come in the
/// order of their first positions.
pub(super) fn untie(knot: &[Piece]) -> Result<(Sums, Positions)> {
    let tasks = |piece: &Piece| (piece.first(), piece.last(), piece.len());
    if knot.iter().all(|piece| tasks(piece) == tasks(&knot[0])) {
        let fullest = knot.iter().find(|piece| piece.sums.slide.is_some()).unwrap_or(&knot[0]);
        return match knot.iter().find(|piece| !piece.sums.agrees(fullest.sums)) {
            Some(piece) => Err(disagreement(piece.file, &piece.steps, fullest.file)),
            None => Ok((fullest.sums, Positions::default())),
        };
    }
    let Some(mut sums) = eliminate(knot)? else { return Ok(pick(knot)) };
    // The pieces that have slide sums may be enough by themselves.
    let marked = Vec::from_iter(knot.iter().filter(|piece| piece.sums.slide.is_some()).cloned());
    if !marked.is_empty() && marked.len() < knot.len() {
        let positions = |pieces: &[Piece]| Positions::from_iter(pieces.iter().flat_map(Piece::positions));
        sums = eliminate(&marked)?.filter(|_| positions(&marked) == positions(knot)).unwrap_or(sums);
    }
    Ok((sums, Positions::default()))
}

/// Says that the counts of some tasks, each times a factor, add up to `sum`.
struct Equation<'a> {
    /// By position. None is 0.
    factors: BTreeMap<u64, i64>,
    /// Modulo 2^128, which leaves every true sum as it is.
    sum: i128,
    /// The same for their slide sums, if every piece that has had a part in it has one.
    slide: Option<u64>,
    /// The piece that it began as, and another file that has had a part in it since.
    piece: &'a Piece<'a>,
    other: &'a SavedFile,
}

impl<'a> Equation<'a> {
    fn of(piece: &'a Piece<'a>) -> Self {
        let factors = piece.positions().map(|position| (position, 1)).collect();
        Self { factors, sum: piece.sums.solutions as i128, slide: piece.sums.slide, piece, other: piece.file }
    }

    fn first(&self) -> Option<u64> {
        self.factors.keys().next().copied()
    }

    fn factor(&self, position: u64) -> i64 {
        self.factors.get(&position).copied().unwrap_or(0)
    }

    /// Gives nothing if a factor overflows, as it may at the end of a very long chain.
    fn add_term(&mut self, position: u64, factor: i64) -> Option<()> {
        match self.factors.entry(position) {
            Entry::Vacant(entry) => drop(entry.insert(factor)),
            Entry::Occupied(mut entry) => match entry.get().checked_add(factor)? {
                0 => drop(entry.remove()),
                sum => drop(entry.insert(sum)),
            },
        }
        Some(())
    }

    /// Subtracts `pivot` as often as leaves the least factor at `position`.
    fn reduce(&mut self, pivot: &Self, position: u64) -> Option<()> {
        let times = self.factor(position).checked_div(pivot.factor(position))?.checked_neg()?;
        if times != 0 {
            pivot.factors.iter().try_for_each(|(&at, factor)| self.add_term(at, factor.checked_mul(times)?))?;
            self.sum = self.sum.wrapping_add(pivot.sum.wrapping_mul(times.into()));
            let slides = self.slide.zip(pivot.slide);
            self.slide = slides.map(|(own, other)| own.wrapping_add(other.wrapping_mul(times as u64)));
            let files = [pivot.piece.file, pivot.other];
            self.other = files.into_iter().find(|&file| !std::ptr::eq(file, self.piece.file)).unwrap_or(self.other);
        }
        Some(())
    }

    /// Fails if no counts could make it true, since none is below 0.
    fn check(&self) -> Result<()> {
        // With larger factors a true sum might have wrapped around.
        let is_impossible = self.sum != 0
            && self.factors.values().all(|&factor| i128::from(factor) == -self.sum.signum())
            || self.factors.is_empty() && self.slide.is_some_and(|slide| slide != 0);
        if is_impossible { Err(disagreement(self.piece.file, &self.piece.steps, self.other)) } else { Ok(()) }
    }
}

/// The sum over all the tasks of `knot`, if it follows from the pieces.
fn eliminate(knot: &[Piece]) -> Result<Option<Sums>> {
    // Each task joins the goal when its first piece comes. Once the goal has no terms left, its sum is minus theirs.
    let mut goal = Some(Equation { factors: BTreeMap::new(), sum: 0, slide: Some(0), ..Equation::of(&knot[0]) });
    let mut pieces = knot.iter().peekable();
    let mut entered = Positions::default();
    let mut work_left = MOST_WORK_PER_TERM * knot.iter().map(Piece::len).sum::<u64>();
    // By their first positions.
    let mut waiting: BTreeMap<u64, Vec<Equation>> = BTreeMap::new();
    loop {
        while let Some(piece) = pieces.next_if(|piece| waiting.keys().next().is_none_or(|&next| piece.first() <= next))
        {
            for position in piece.positions().filter(|&position| entered.insert(position)) {
                goal = goal.and_then(|mut goal| goal.add_term(position, 1).map(|()| goal));
            }
            waiting.entry(piece.first()).or_default().push(Equation::of(piece));
        }
        let Some((position, mut equations)) = waiting.pop_first() else { break };
        // Euclid's algorithm, until only one has a factor here. The shortest pivot spreads the fewest terms.
        equations.sort_by_key(|equation| Reverse((equation.factor(position).unsigned_abs(), equation.factors.len())));
        let Some(mut pivot) = equations.pop() else { continue };
        while let Some(mut equation) = equations.pop() {
            let Some(left) = work_left.checked_sub(pivot.factors.len() as u64) else { return Ok(None) };
            work_left = left;
            match equation.reduce(&pivot, position).map(|()| equation.first()) {
                None => {}
                Some(None) => equation.check()?,
                Some(Some(first)) if first == position => equations.push(std::mem::replace(&mut pivot, equation)),
                Some(Some(first)) => waiting.entry(first).or_default().push(equation),
            }
        }
        pivot.check()?;
        goal = goal.and_then(|mut goal| goal.reduce(&pivot, position).map(|()| goal));
        goal = goal.filter(|goal| goal.first().is_none_or(|first| first > position));
    }
    let Some(goal) = goal.filter(|goal| goal.factors.is_empty()) else { return Ok(None) };
    let solutions = u128::try_from(goal.sum.wrapping_neg());
    let slide = goal.slide.map(u64::wrapping_neg);
    solutions
        .map(|solutions| Some(Sums { solutions, slide }))
        .map_err(|_| disagreement(goal.piece.file, &goal.piece.steps, goal.other))
}

/// The sum of pieces that do not overlap, and the tasks that they leave out. The choice does not depend on the order or
/// the names of the files, so all shards that skip the same files leave out the same tasks.
fn pick(knot: &[Piece]) -> (Sums, Positions) {
    let counts: BTreeSet<u32> = knot.iter().map(|piece| piece.file.shard().count).collect();
    let turn = |first_count: u32| {
        let mut pieces: Vec<&Piece> = knot.iter().collect();
        pieces.sort_by_key(|piece| {
            let count = piece.file.shard().count;
            (count != first_count, Reverse(piece.len()), count, piece.first(), piece.sums.slide.is_none())
        });
        let mut sums = Sums::ZERO;
        let mut taken = Positions::default();
        for piece in pieces {
            if !piece.positions().any(|position| taken.contains(position)) {
                taken.extend(piece.positions());
                sums += piece.sums;
            }
        }
        (sums, taken)
    };
    let best = counts.into_iter().take(MOST_TURNS).map(turn).max_by_key(|(_, taken)| taken.len());
    let (sums, taken) = best.unwrap_or((Sums::ZERO, Positions::default()));
    (sums, Positions::from_iter(knot.iter().flat_map(Piece::positions)) - taken)
}
