//! Taking the roots in portions, so that the lists stay near the cache.
//!
//! Every head is read several times for each stem below it. From n=26 the lists of all the roots take tens of
//! megabytes, and a full server would wait for its memory. But each list has a cost of its own, so portions must not be
//! small either. How many heads a root leads to depends on the task, so that is learnt from the roots before. No tally
//! depends on it.

use super::columns::Columns;

/// With all levels at their fullest, a portion leads to about this many heads for each list. More saves time on a core
/// that has a large cache to itself, and costs memory traffic.
const HEADS_PER_LIST: usize = 168;

/// Where lists are few, it may lead to this many in all: 8 MiB. Few levels are ever at their fullest, and the first
/// ones are seldom read.
const LEAST_HEADS: usize = 1 << 20;

/// The roots that are taken while nothing is known.
const FIRST_ROOTS: usize = 256;

/// What the lists of a sweep have held.
#[derive(Default)]
pub(super) struct Portions {
    /// The heads that all levels may hold together.
    budget: usize,
    /// The roots of the last few portions, and the heads that they led to. The latest count most.
    roots: usize,
    heads: usize,
}

impl Portions {
    pub(super) fn new(columns: &Columns) -> Self {
        let lists: usize = columns.levels[..columns.queens() - columns.tail].iter().map(Vec::len).sum();
        Self { budget: LEAST_HEADS.max(HEADS_PER_LIST * lists), ..Self::default() }
    }

    /// Whether nothing is known yet.
    pub(super) fn is_new(&self) -> bool {
        self.roots == 0
    }

    pub(super) fn record(&mut self, roots: usize, heads: usize) {
        self.roots = self.roots / 2 + roots;
        self.heads = self.heads / 2 + heads;
    }

    /// How many sets of roots to take together. One alone needs half the cache, with lists that are as long.
    pub(super) fn twins(&self) -> usize {
        if self.heads > self.budget { 1 } else { 2 }
    }

    /// How many portions to take these `roots` in.
    pub(super) fn count(&self, roots: usize) -> usize {
        if self.is_new() {
            return roots.div_ceil(FIRST_ROOTS);
        }
        (roots as f64 * self.heads as f64 / (self.roots * self.budget) as f64).ceil().max(1.0) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portions_follow_the_heads_that_roots_led_to() {
        let mut portions = Portions { budget: 1000, ..Portions::default() };
        assert_eq!((portions.count(1), portions.count(1000), portions.twins()), (1, 4, 2));
        portions.record(250, 0);
        assert_eq!((portions.count(1000), portions.twins()), (1, 2));
        (0..9).for_each(|_| portions.record(300, 1000));
        assert_eq!((portions.count(1000), portions.twins()), (4, 1));
    }
}
