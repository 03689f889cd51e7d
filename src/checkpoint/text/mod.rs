//! The text that checkpoints and the logs of verifications have in common.

pub(crate) mod lines;
pub(crate) mod preamble;
pub(crate) mod stretch;
