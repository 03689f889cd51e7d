//! What a verification found, and what a sample of its size is worth.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use crate::error::shown;
use crate::{Dropped, Kernel, Method, Result, SavedRun, Shard};

/// What [`Counter::verify`](crate::Counter::verify) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The number of batches, whole or partial, in the files. One that several files hold counts once.
    pub saved_batches: usize,
    /// The number in the sample, or in this shard of it.
    pub drawn_batches: usize,
    /// The number that were counted again: all that were drawn, unless the time ran out.
    pub checked_batches: usize,
    /// How many of those the log already held.
    pub resumed_batches: usize,
    /// The cells of [`Method::Colour`] or [`Method::Ring`] that were also counted by plain enumeration, with those of the log. All agreed
    /// with the search, for otherwise the call is an error.
    pub checked_cells: u64,
    /// The seed that draws this sample again.
    pub seed: u64,
    /// The method of the recount.
    pub method: Method,
    /// The kernels of the recount.
    pub kernels: Vec<Kernel>,
    /// The batches whose recount differs. Empty if all is well.
    pub differences: Vec<Difference>,
    /// How many of the checked batches are a fair sample.
    pub(super) fair_batches: usize,
}

/// A saved batch that a recount does not bear out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The file that holds it. For a batch that [once differed](crate::LoggedVerification::once_differed), the log that
    /// says so.
    pub path: PathBuf,
    /// Its tasks, as the file numbers them.
    pub tasks: Range<u64>,
    /// What the file says.
    pub saved: u128,
    /// What the recount found.
    pub recounted: u128,
    /// The shard of the file.
    pub shard: Shard,
    /// The slide sum in the file, if it has one.
    pub saved_slide_sum: Option<u64>,
    /// That of the recount, if it gave one.
    pub recounted_slide_sum: Option<u64>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, tasks, saved, recounted, .. } = self;
        write!(f, "{}: tasks {tasks:?} differ: saved {saved}, recounted {recounted}", shown(path))?;
        match self.saved_slide_sum.zip(self.recounted_slide_sum).filter(|(saved, recounted)| saved != recounted) {
            Some((saved, recounted)) => write!(f, "; slide sum saved {saved:016x}, recounted {recounted:016x}"),
            None => Ok(()),
        }
    }
}

impl SavedRun {
    /// Takes the batches that differ out of every file that holds them, so that the counts which made the files count
    /// only those again. A copy of each file is kept beside it. Changes none if a count is using one.
    pub fn drop_batches(&self, differences: &[Difference]) -> Result<Vec<Dropped>> {
        self.take_out(&Vec::from_iter(differences.iter().map(|it| (it.shard, it.tasks.clone()))))
    }
}

impl Verification {
    /// The fewest wrong batches of which a sample of this size catches one, with a chance of at least `confidence`.
    /// Nothing if the sample is empty.
    pub fn wrong_batches_caught(&self, confidence: f64) -> Option<usize> {
        wrong_batches_caught(self.saved_batches, self.fair_batches, confidence)
    }
}

pub(super) fn wrong_batches_caught(all: usize, drawn: usize, confidence: f64) -> Option<usize> {
    let mut missed = 1.0;
    // The chance that each further wrong batch, too, is among those not drawn.
    (1..=all).filter(|_| drawn > 0).find(|&wrong| {
        missed *= (all + 1 - wrong).saturating_sub(drawn) as f64 / (all + 1 - wrong) as f64;
        missed <= 1.0 - confidence
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_sample_catches_follows_from_drawing_without_replacement() {
        let caught = |all, drawn| super::wrong_batches_caught(all, drawn, 0.95);
        // Of 10, a sample of 5 misses three wrong ones in 21 of 252 cases, and four in 6.
        assert_eq!([caught(10, 5), caught(10, 10), caught(10, 1), caught(10, 0)], [Some(4), Some(1), Some(10), None]);
        // The rule of three.
        assert!((9900..10_000).contains(&caught(1_000_000, 300).unwrap()));
    }
}
