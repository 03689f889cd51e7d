//! Spoiling one tally on purpose, to measure what the checks catch.

use std::cell::Cell;

use crate::random::Random;
use crate::simd::slices::{LANES, Tally};

thread_local! {
    /// The counters that this thread has swept, and the number of one that is to come out one too high.
    static SWEPT: Cell<usize> = const { Cell::new(0) };
    static VICTIM: Cell<usize> = const { Cell::new(usize::MAX) };
    /// The greatest count in its strips.
    pub(crate) static GREATEST: Cell<u16> = const { Cell::new(0) };
}

pub(super) fn strike(tallies: &mut [Tally]) {
    let before = SWEPT.replace(SWEPT.get() + tallies.len() * 2 * LANES);
    let victim = VICTIM.get().wrapping_sub(before);
    if let Some(tally) = tallies.get_mut(victim / (2 * LANES)) {
        tally.0[victim % (2 * LANES)] += 1;
    }
}

/// Spoils counter number `victim` of the sweeps that this thread makes from now on.
pub(crate) fn aim_at(victim: usize) {
    SWEPT.set(0);
    VICTIM.set(victim);
}

/// What `count` gives, and what it gives with a fault in a random counter of its sweeps. Nothing if it has none.
pub(crate) fn right_and_wrong<T>(random: &mut Random, count: impl Fn() -> T) -> Option<[T; 2]> {
    SWEPT.set(0);
    let right = count();
    let swept = Some(SWEPT.get()).filter(|&swept| swept > 0)?;
    aim_at(random.below(swept));
    let wrong = count();
    VICTIM.set(usize::MAX);
    Some([right, wrong])
}
