//! What the logs of earlier verifications say about a run, with nothing counted again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::findings::{Difference, wrong_batches_caught};
use super::log::{Logged, Population};
use super::sample::{self, Sample};
use crate::checkpoint::Warn;
use crate::{Method, Result, SavedRun, Shard, Stretch};

/// What [`Counter::verified`](crate::Counter::verified) found.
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

/// Compares `saved` with the recounts in the logs at `paths`, which must be of the same files.
pub(crate) fn compare_with_logs(
    saved: &SavedRun,
    paths: &[impl AsRef<Path>],
    warn: Warn,
) -> Result<LoggedVerification> {
    let population = Population::of(saved);
    let mut all: Vec<Logged> =
        paths.iter().map(|path| Logged::read(path.as_ref(), &population)).collect::<Result<_>>()?;
    let mut digests = HashSet::new();
    all.retain(|logged| digests.insert(logged.sha256.clone()));
    let mut by_seed: BTreeMap<u64, Vec<(usize, Logged)>> = BTreeMap::new();
    for (number, logged) in all.into_iter().enumerate() {
        by_seed.entry(logged.seed).or_default().push((number, logged));
    }

    let mut checked = HashSet::new();
    // By the order in which the logs were named.
    let mut logs = BTreeMap::new();
    let mut differences = BTreeMap::new();
    // For each seed and number of shards, the most that any log has of each shard.
    let mut samples: BTreeMap<(u64, u32), BTreeMap<u32, Reach>> = BTreeMap::new();
    for (seed, of_seed) in by_seed {
        // Only one sample is in memory at a time, and no more of it than its own logs need.
        let draws = of_seed.iter().map(|(_, logged)| logged.draws()).max().unwrap_or(0);
        let drawn = sample::draw(saved, population.len, draws, seed);
        for (number, logged) in of_seed {
            let mut sample = Sample::new(&drawn, logged.share);
            logged.replay(|recounted| sample.resume(recounted), warn);
            checked.extend(sample.finished().map(|batch| batch.rank));
            differences.insert(number, sample.differences());
            let Logged { path, sha256, format, method, stretches, share: shard, .. } = logged;
            let most = samples.entry((seed, shard.count)).or_default().entry(shard.index).or_default();
            most.fair_batches = most.fair_batches.max(sample.fair_batches());
            most.cells = most.cells.max(sample.cells);
            let checked_batches = sample.finished().count();
            logs.insert(number, VerifyLog { path, sha256, format, seed, shard, method, checked_batches, stretches });
        }
    }
    let cells = |shards: &BTreeMap<u32, Reach>| shards.values().map(|it| it.cells).fold(0, u64::saturating_add);
    let fair_batches = |shards: &BTreeMap<u32, Reach>| shards.values().map(|it| it.fair_batches).sum();
    Ok(LoggedVerification {
        saved_batches: population.len,
        checked_batches: checked.len(),
        checked_cells: samples.values().map(cells).max().unwrap_or(0),
        differences: differences.into_values().flatten().collect(),
        logs: logs.into_values().collect(),
        fair_batches: samples.values().map(fair_batches).max().unwrap_or(0),
    })
}

/// How far one shard of a sample has come.
#[derive(Default)]
struct Reach {
    fair_batches: usize,
    cells: u64,
}
