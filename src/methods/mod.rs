//! The ways to count. Each turns a board into numbered, independent tasks, whose subtotals add up to the count.

pub(crate) mod colour;
pub(crate) mod dfs;
pub(crate) mod join;
