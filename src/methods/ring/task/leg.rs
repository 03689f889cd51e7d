//! Counting one leg of a block's walk: every strip of one colour, for one arc of columns.
//!
//! At each seam where the other colour's strips are waiting, the fresh ones are multiplied by them as they come. At the
//! other seams they are stored.

use std::sync::Mutex;

use super::Search;
use super::block::{Block, Meeting};
use super::copies::Copies;
use super::layout::Layout;
use super::ledger::{Account, Ledger};
use super::store::{Spare, Stored};
use super::walk::{Leg, Seam};
use crate::bits;
use crate::cancel::Cancel;
use crate::methods::tally::columns::{Columns, NO_TALLY};
use crate::methods::tally::lines::Set;
use crate::methods::tally::parts::{Failure, Part};
use crate::methods::tally::products::{multiply, share_at};
use crate::methods::tally::scatter::{self, Moments};
use crate::methods::tally::sweep::Sweep;
use crate::runner::lock;
use crate::simd::slices::Slices;

/// What becomes of the fresh strips of a seam.
enum Destination {
    MultipliedBy(Stored),
    StoredIn(Stored),
}

pub(super) struct Counting<'a, L> {
    pub(super) slices: L,
    pub(super) layout: &'a Layout<'a>,
    pub(super) block: &'a Block,
    pub(super) leg: &'a Leg,
    pub(super) cancel: &'a Cancel,
}

impl<L: Slices> Counting<'_, L> {
    /// Counts a `part` of the leg's roots. Strips pass to and from the other legs through `ledger`.
    pub(super) fn count(&self, part: Part, ledger: &Mutex<Ledger>, search: &mut Search) -> Result<Account, Failure> {
        // After a failure, the whole block is counted again.
        lock(ledger).account.as_ref().map_err(|&failure| failure)?;
        let destination = |&seam: &usize| match lock(ledger).waiting[seam].take() {
            Some(other) => Destination::MultipliedBy(other),
            None => Destination::StoredIn(Stored::new(self.layout.weights.len())),
        };
        let mut destinations = Vec::from_iter(self.leg.seams.iter().map(destination));
        let mut account = self.sweep(part, &mut destinations, search)?;
        for (&seam, destination) in self.leg.seams.iter().zip(destinations) {
            match destination {
                Destination::MultipliedBy(other) => search.spare.take_back(other),
                Destination::StoredIn(own) => self.leave(seam, own, ledger, &mut account, &mut search.spare),
            }
        }
        Ok(account)
    }

    /// Leaves the strips of `seam` for the other colour, unless another thread has brought that meanwhile.
    fn leave(&self, seam: usize, own: Stored, ledger: &Mutex<Ledger>, account: &mut Account, spare: &mut Spare) {
        let mut ledger = lock(ledger);
        let Some(other) = ledger.waiting[seam].take() else {
            ledger.waiting[seam] = Some(own);
            return;
        };
        drop(ledger);
        let all = 0..self.block.rows[self.leg.side].tags.len() as u32;
        self.slices.enter(
            #[inline(always)]
            || self.multiply(seam, all, |strip| own.strip(strip), &other, account),
        );
        spare.take_back(own);
        spare.take_back(other);
    }

    fn sweep(&self, part: Part, destinations: &mut [Destination], search: &mut Search) -> Result<Account, Failure> {
        let &Self { slices, layout, block, leg, cancel } = self;
        let Search { limits, scratch, columns, fresh, spare } = search;
        let rows = &block.rows[leg.side];
        let seams = Vec::from_iter(leg.seams.iter().map(|&seam| layout.walk.seams[seam]));
        let widest = self.want(&seams, columns);
        let needed = scatter::needed(layout.sides[leg.side].queens);
        let [even, odd] = &layout.wide.grids;
        let mut sweep = Sweep::new(slices, [even, odd], even.columns.among(leg.arc.roots), columns, cancel);

        let width = layout.weights.len();
        let strip_len = seams.len() * width;
        let mut copies = Copies::new(leg.side, &layout.sides[leg.side].columns, width, &seams);
        let mut account = Account::default();
        let mut first = 0;
        for frame in &rows.frames {
            let lanes = sweep.lanes(&frame.groups);
            for twins in frame.roots.chunks(2) {
                let strips = twins.len() * frame.lanes;
                fresh.resize(fresh.len().max(strips * strip_len), 0);
                let fresh = &mut fresh[..strips * strip_len];
                if twins.iter().any(|&(_, scatter)| scatter + widest >= needed) {
                    let twins = Vec::from_iter(twins.iter().map(|&(roots, _)| roots));
                    sweep.run(&twins, part, &lanes, scratch, fresh)?.has_any(leg.side, limits.tally)?;
                } else {
                    cancel.check()?;
                    fresh.fill(0);
                }
                slices.enter(
                    #[inline(always)]
                    || {
                        for (number, strip) in (first..).zip(fresh.chunks(strip_len)) {
                            copies.add(number, rows.tags[number], strip);
                        }
                        self.deliver(first as u32, fresh, destinations, &mut account, spare);
                    },
                );
                first += strips;
            }
        }
        Ok(Account { remainder: copies.remainder, ..account })
    }

    /// Sets up `columns` so that a strip has each of `seams` in turn, with a count for each set d. Gives the greatest
    /// scatter of any columns.
    fn want(&self, seams: &[Seam], columns: &mut Columns) -> usize {
        let Self { layout, leg, .. } = *self;
        let side = &layout.sides[leg.side];
        let odd = &layout.wide.grids[1].columns;
        let roots = Moments::of(leg.arc.roots);
        let needed = scatter::needed(side.queens).saturating_sub(self.block.rows[leg.side].widest());
        let mut widest = 0;
        // For each place of a strip: the shapes whose tallies are added up there.
        let mut shapes: Vec<[Option<Set>; 2]> = Vec::new();
        for seam in seams {
            for &lines in &side.columns {
                let mut both = [None; 2];
                let owns_column = lines >> seam.column & 1 == 1;
                for (place, cut) in both.iter_mut().zip(bits::members(seam.cuts)).take(1 + usize::from(owns_column)) {
                    let shape = layout.wide.shape(lines, leg.arc.frame, cut);
                    let scatter = roots.scatter(Moments::of(shape));
                    // A sweep needs at least one set.
                    *place = (scatter >= needed || shapes.is_empty()).then(|| odd.among(shape));
                    widest = widest.max(scatter);
                }
                shapes.push(both);
            }
            shapes.resize(shapes.len().next_multiple_of(layout.weights.len()), [None; 2]);
        }
        let mut wanted = Vec::from_iter(shapes.iter().flatten().flatten().copied());
        wanted.sort_unstable();
        wanted.dedup();
        columns.reset(odd, wanted.into_iter(), side.tail);
        let number = |shape: Option<Set>| shape.map_or(NO_TALLY, |shape| columns.number_of(shape));
        columns.sums = shapes.iter().map(|shapes| shapes.map(number)).collect();
        widest
    }

    /// Takes the `fresh` strips of a sweep, from number `first`, to the destination of each seam.
    #[inline(always)]
    fn deliver(&self, first: u32, fresh: &[u16], to: &mut [Destination], account: &mut Account, spare: &mut Spare) {
        let width = self.layout.weights.len();
        let strip_len = to.len() * width;
        let numbers = first..first + (fresh.len() / strip_len) as u32;
        for (place, (&seam, destination)) in self.leg.seams.iter().zip(to).enumerate() {
            let own = |number: u32| &fresh[(number - first) as usize * strip_len + place * width..][..width];
            match destination {
                Destination::MultipliedBy(other) => self.multiply(seam, numbers.clone(), own, other, account),
                Destination::StoredIn(stored) => numbers.clone().for_each(|number| stored.push(own(number), spare)),
            }
        }
    }

    /// Adds the cells of `seam` in which this colour has one of the strips `numbers`.
    #[inline(always)]
    fn multiply<'s>(
        &self,
        seam: usize,
        numbers: std::ops::Range<u32>,
        own: impl Fn(u32) -> &'s [u16],
        other: &'s Stored,
        account: &mut Account,
    ) {
        let side = self.leg.side;
        let weights = &self.layout.weights;
        let strips = |meeting: &Meeting| [own(meeting.strips[side]), other.strip(meeting.strips[1 - side])];
        let meetings = &self.block.meetings[side];
        let first_with = |number: u32| meetings.partition_point(|meeting| meeting.strips[side] < number);
        for meeting in &meetings[first_with(numbers.start)..first_with(numbers.end)] {
            account.solutions += u128::from(multiply(strips(meeting), weights) * u64::from(meeting.weight));
        }
        for (number, probe) in self.block.probes.iter().enumerate() {
            if probe.seam == seam && numbers.contains(&probe.meeting.strips[side]) {
                let share = share_at(probe.d, strips(&probe.meeting), weights);
                account.probed.push((number, u128::from(share * u64::from(probe.meeting.weight))));
            }
        }
    }
}
