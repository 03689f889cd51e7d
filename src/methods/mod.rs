//! The ways to count. Each turns a board into numbered, independent tasks, whose subtotals add up to the count.
//!
//! `tally` is no method. It counts the queens of one colour, for both `colour` and `ring`.

pub(crate) mod colour;
pub(crate) mod dfs;
pub(crate) mod join;
#[cfg(test)]
mod references;
pub(crate) mod ring;
mod tally;

#[cfg(test)]
pub(crate) use tally::faults;
#[cfg(feature = "bench-internals")]
pub(crate) use tally::thinning;
