//! Keeping the lists in the cache, by taking few enough roots at a time.
//!
//! Every head is read several times for each stem below it. From n=26 the lists of all the roots outgrow a core's share
//! of the cache, and a full server would wait for its memory. How many heads a root leads to depends on the task, so
//! that is learnt from the roots before. No tally depends on it.

use super::columns::Columns;
use crate::methods::colour::grid::Grid;
use crate::simd::slices::{Head, LANES, Span, Tally};

/// What the tables of a sweep and all its levels at their fullest may take. Few levels are that full, and the first are
/// seldom read, so this fits a cache of 4 MiB. Less would mean shorter lists, and each list has a cost of its own.
const HOT_BYTES: usize = 4800 << 10;

/// With 16 columns, at n=32, the levels have some 40,000 lists. In fewer heads than this they would be mostly filling,
/// and take several times as long.
const LARGEST_HEADS: usize = 1_500_000;

/// The roots that are taken while nothing is known.
const FIRST_ROOTS: usize = 256;

/// What the lists of a sweep have held.
#[derive(Default)]
pub(super) struct Census {
    /// The heads that all levels may hold together.
    hot: usize,
    /// The roots of the last few portions, and the heads that they led to. The latest count most.
    roots: usize,
    heads: usize,
}

impl Census {
    pub(super) fn new(grid: &Grid, columns: &Columns) -> Self {
        let spans = size_of::<[Span; 2]>() << grid.columns.len();
        let tables = spans + columns.route_bytes() + columns.width() * size_of::<Tally>();
        let least = if grid.columns.len() == LANES { LARGEST_HEADS } else { 0 };
        Self { hot: least.max(HOT_BYTES.saturating_sub(tables) / size_of::<Head>()), ..Self::default() }
    }

    pub(super) fn add_portion(&mut self, roots: usize, heads: usize) {
        (self.roots, self.heads) = (self.roots / 2 + roots, self.heads / 2 + heads);
    }

    /// How many sets of roots to take together. One alone needs half the cache, with lists that are as long.
    pub(super) fn twins(&self) -> usize {
        if self.heads > self.hot { 1 } else { 2 }
    }

    /// How many portions to take these `roots` in.
    pub(super) fn portions(&self, roots: usize) -> usize {
        match self.roots {
            0 => roots.div_ceil(FIRST_ROOTS),
            known => (roots as f64 * self.heads as f64 / (known * self.hot) as f64).ceil().max(1.0) as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portions_follow_the_heads_that_roots_led_to() {
        let mut census = Census { hot: 1000, ..Census::default() };
        assert_eq!((census.portions(1), census.portions(1000), census.twins()), (1, 4, 2));
        census.add_portion(250, 0);
        assert_eq!((census.portions(1000), census.twins()), (1, 2));
        (0..9).for_each(|_| census.add_portion(300, 1000));
        assert_eq!((census.portions(1000), census.twins()), (4, 1));
    }
}
