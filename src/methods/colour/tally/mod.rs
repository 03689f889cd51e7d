//! Tallying one colour: the number of its placements on each of many sets of rows and columns.
//!
//! Visiting each placement would be slow. So the queens on the even columns are enumerated (`roots`), some of the
//! others are added to whole lists of those at a time (`lists`), and the last two or three are only counted, for 16
//! sets of rows at once (`groups`, `tails`). A `sweep` does all that, and leaves the tallies in `strips`. It takes the
//! roots in `portions`, which keeps the lists near the cache.

pub(crate) mod columns;
pub(crate) mod groups;
pub(crate) mod lists;
mod portions;
pub(crate) mod roots;
mod stems;
pub(crate) mod strips;
pub(crate) mod sweep;
pub(crate) mod tails;
pub(crate) mod tree;
