//! Counting saved work again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Counter;
use crate::verify::{self, Verifier};
use crate::{LoggedVerification, Result, SavedRun, Shard, Verification};

impl Counter {
    /// Keeps the recounts of [`verify`](Self::verify) in this file, and resumes from it if it exists. Unless a
    /// [seed](Self::seed) is set, the log's is used. A later sample, also a larger one or one of other files of the
    /// run, takes over the recounts of the batches that it draws.
    pub fn verify_log(mut self, path: impl Into<PathBuf>) -> Self {
        self.verify.log = Some(path.into());
        self
    }

    /// Ends [`verify`](Self::verify) after this long, with the batches that are finished by then.
    pub fn verify_time_limit(mut self, limit: Duration) -> Self {
        self.verify.time_limit = Some(limit);
        self
    }

    /// How many random cells of each task of `colour` or `ring` that [`verify`](Self::verify)
    /// recounts are also counted by plain enumeration, which shares no search with it. The default is 8, and the most
    /// 10,000.
    pub fn verify_cells(mut self, cells: usize) -> Self {
        self.verify.cells = Some(cells);
        self
    }

    /// Makes [`verify`](Self::verify) recount only every M-th batch of its sample, so that M machines can share one.
    /// All need the same files, sample size and [seed](Self::seed).
    pub fn verify_shard(mut self, share: Shard) -> Self {
        self.verify.share = Some(share);
        self
    }

    /// Counts `sample` random batches of `saved` again, or all if there are fewer. Unless a kernel is set, each gets
    /// the fastest that had no part in it. If the method is set and is not the run's own, the recount is far slower,
    /// and shares no search with it. A recount that will take long begins with a [warning](Self::on_warning) that says
    /// how long.
    pub fn verify(&self, saved: &SavedRun, sample: usize) -> Result<Verification> {
        let verifier = Verifier {
            saved,
            settings: &self.verify,
            resources: &self.resources,
            method: self.request.asked_method()?,
            seed: self.seed,
            default_seed: self.sample_seed(),
        };
        verifier.run(sample)
    }

    /// Compares `saved` with the recounts in the [logs](Self::verify_log) at `paths`, which must be of the same run.
    /// A recount counts if `saved` holds its batch, whichever files it was drawn from.
    pub fn verified(&self, saved: &SavedRun, paths: &[impl AsRef<Path>]) -> Result<LoggedVerification> {
        verify::compare_with_logs(saved, paths, &|message| self.resources.warn(message))
    }
}
