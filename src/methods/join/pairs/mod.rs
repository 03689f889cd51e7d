//! Counting the disjoint pairs of two lists of signatures: `split` rules most out in bulk, and `probe` counts the rest.

mod buckets;
mod narrow;
mod pack;
pub(super) mod probe;
mod rank;
pub(super) mod split;
mod tables;
mod tally;
