//! What the logs of earlier verifications say about a run, with nothing counted again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::findings::{Difference, wrong_batches_caught};
use super::log::{Logged, Population};
use super::sample::{self, Sample};
use crate::{Counter, Method, Result, SavedRun, Shard, Stretch};

/// What [`Counter::verified`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedVerification {
    /// The number of batches in the checkpoints.
    pub saved_batches: usize,
    /// The number that some log holds a whole recount of. Each counts once.
    pub checked_batches: usize,
    /// The cells that plain enumeration agreed with. Logs that may hold the same cells do not add up.
    pub checked_cells: u64,
    /// The batches whose recount differs from what the checkpoints hold now. Empty if all is well.
    pub differences: Vec<Difference>,
    /// The logs, without exact copies.
    pub logs: Vec<VerifyLog>,
    fair_batches: usize,
}

/// One log of a verification.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyLog {
    /// The path by which it was named.
    pub path: PathBuf,
    /// The SHA-256 of its bytes, in hex.
    pub sha256: String,
    /// The version of its format.
    pub format: u32,
    /// The seed of its sample.
    pub seed: u64,
    /// Its share of that sample.
    pub shard: Shard,
    /// The method of its recounts.
    pub method: Method,
    /// The batches that it holds a whole recount of.
    pub checked_batches: usize,
    /// The builds, CPUs and dates of its recounts. Format 1 records none.
    pub stretches: Vec<Stretch>,
}

impl LoggedVerification {
    /// As [`Verification::wrong_batches_caught`](crate::Verification::wrong_batches_caught). The shards of one sample
    /// add up, and of several samples the largest counts.
    pub fn wrong_batches_caught(&self, confidence: f64) -> Option<usize> {
        wrong_batches_caught(self.saved_batches, self.fair_batches, confidence)
    }
}

impl Counter {
    /// Compares `saved` with the recounts in the [logs](Self::verify_log) at `paths`, which must be of the same files.
    pub fn verified(&self, saved: &SavedRun, paths: &[impl AsRef<Path>]) -> Result<LoggedVerification> {
        let (population, mut digests) = (Population::of(saved), HashSet::new());
        let mut all: Vec<Logged> =
            paths.iter().map(|path| Logged::read(path.as_ref(), &population)).collect::<Result<_>>()?;
        all.retain(|logged| digests.insert(logged.sha256.clone()));
        let (len, mut drawn) = (all.iter().map(Logged::draws).max().unwrap_or(0), HashMap::new());

        let (mut checked, mut differences, mut logs) = (HashSet::new(), Vec::new(), Vec::new());
        // For each seed and number of shards, the fair batches and the cells of each shard.
        let mut samples: BTreeMap<(u64, u32), BTreeMap<u32, (usize, u64)>> = BTreeMap::new();
        for logged in all {
            let Logged { seed, share, .. } = logged;
            let drawn = drawn.entry(seed).or_insert_with(|| sample::draw(saved, population.len, len, seed));
            let mut sample = Sample::new(drawn, share);
            logged.replay(|recounted| sample.resume(recounted), &|message| self.resources.warn(message));
            checked.extend(sample.finished().map(|batch| batch.rank));
            differences.extend(sample.differences());
            let most = samples.entry((seed, share.count)).or_default().entry(share.index).or_default();
            *most = (sample.fair_batches().max(most.0), sample.cells.max(most.1));
            let Logged { path, sha256, format, method, stretches, .. } = logged;
            let checked_batches = sample.finished().count();
            logs.push(VerifyLog { path, sha256, format, seed, shard: share, method, checked_batches, stretches });
        }
        let add_up = |shards: &BTreeMap<u32, (usize, u64)>| {
            shards.values().fold((0, 0), |sum, &(fair, cells)| (sum.0 + fair, cells.saturating_add(sum.1)))
        };
        Ok(LoggedVerification {
            saved_batches: population.len,
            checked_batches: checked.len(),
            checked_cells: samples.values().map(|shards| add_up(shards).1).max().unwrap_or(0),
            differences,
            logs,
            fair_batches: samples.values().map(|shards| add_up(shards).0).max().unwrap_or(0),
        })
    }
}
