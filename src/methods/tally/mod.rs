//! Tallying one colour: the number of its placements on each of many sets of rows and columns.
//!
//! Visiting each placement would be slow. So the queens on the even columns are enumerated (`roots`), some of the
//! others are added to whole lists of those at a time (`lists`), and the last two or three are only counted, for 16
//! sets of rows at once (`groups`, `tails`). A `sweep` does all that, and leaves the tallies in `strips`. It takes the
//! roots in `portions`, which keeps the lists near the cache.
//!
//! The methods that multiply the tallies of two colours also share what lies around a sweep: `families` of rows that
//! suit it, the test of `scatter` that spares it, `parts` for tallies that fill up, `products`, and the `plain` route.

pub(crate) mod columns;
pub(crate) mod families;
#[cfg(test)]
pub(crate) mod faults;
pub(crate) mod grid;
pub(crate) mod groups;
pub(crate) mod lines;
pub(crate) mod lists;
pub(crate) mod parts;
pub(crate) mod plain;
mod portions;
pub(crate) mod products;
pub(crate) mod roots;
pub(crate) mod scatter;
mod stems;
pub(crate) mod strips;
pub(crate) mod sweep;
pub(crate) mod tails;
#[cfg(test)]
mod tests;
#[cfg(feature = "bench-internals")]
pub(crate) mod thinning;
pub(crate) mod tree;
