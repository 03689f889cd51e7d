//! What the logs of earlier verifications say about a run, with nothing counted again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::batch::Batch;
use super::findings::{Difference, wrong_batches_caught};
use super::log::Logged;
use super::recounts::Place;
use super::sample::Population;
use crate::checkpoint::Warn;
use crate::error::shown;
use crate::{Method, Result, SavedRun, Shard, Stretch};

/// What [`Counter::verified`](crate::Counter::verified) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedVerification {
    /// The number of batches in the checkpoints.
    pub saved_batches: usize,
    /// The number that some log holds a whole recount of. Each counts once.
    pub checked_batches: usize,
    /// The cells that plain enumeration agreed with. Logs that hold the same batch do not add up.
    pub checked_cells: u64,
    /// The batches whose recount differs from what the checkpoints hold now. Empty if all is well.
    pub differences: Vec<Difference>,
    /// The batches that differed when they were recounted, whatever the checkpoints hold now. Logs of formats 1 and 2
    /// kept no note of them.
    pub once_differed: Vec<Difference>,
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
    /// The batches of the checkpoints that it holds a whole recount of.
    pub checked_batches: usize,
    /// The builds, CPUs and dates of its recounts. Format 1 records none.
    pub stretches: Vec<Stretch>,
}

impl LoggedVerification {
    /// As [`Verification::wrong_batches_caught`](crate::Verification::wrong_batches_caught). The shards of one sample
    /// add up, and of several samples the largest counts. Nothing unless one was drawn from all of these batches.
    pub fn wrong_batches_caught(&self, confidence: f64) -> Option<usize> {
        wrong_batches_caught(self.saved_batches, self.fair_batches, confidence)
    }
}

/// Compares `saved` with the recounts in the logs at `paths`, which must be of the same run.
pub(crate) fn compare_with_logs(
    saved: &SavedRun,
    paths: &[impl AsRef<Path>],
    warn: Warn,
) -> Result<LoggedVerification> {
    let mut logs: Vec<Logged> = paths.iter().map(|path| Logged::read(path.as_ref(), saved)).collect::<Result<_>>()?;
    let mut digests = HashSet::new();
    logs.retain(|logged| digests.insert(logged.sha256.clone()));
    logs.iter().for_each(|logged| logged.warn_of_damage(warn));

    let population = Population::of(saved);
    let comparison = Comparison::new(saved, &logs);
    let once_differed = logs.iter().flat_map(|log| log.differed.iter().map(|differed| differed.in_file(&log.path)));
    let once_differed = Vec::from_iter(once_differed);
    once_differed.iter().filter(|it| !comparison.has_checked(it)).for_each(|it| warn(&unsettled(it)));
    Ok(LoggedVerification {
        saved_batches: population.len,
        checked_batches: comparison.checked.len(),
        checked_cells: comparison.cells,
        once_differed,
        fair_batches: fair_batches(&population, &logs, &comparison.ranks),
        logs: logs.into_iter().zip(&comparison.ranks).map(|(logged, ranks)| summary(logged, ranks.len())).collect(),
        differences: comparison.differences,
    })
}

/// What some logs hold of the batches of a run.
struct Comparison {
    /// For each log, the ranks of the batches that it holds a whole recount of.
    ranks: Vec<HashSet<u64>>,
    /// The start and the end of each batch that any of them does.
    checked: BTreeSet<(Place, u64)>,
    cells: u64,
    differences: Vec<Difference>,
}

impl Comparison {
    fn new(saved: &SavedRun, logs: &[Logged]) -> Self {
        // A run may have millions of batches and thousands of logs, so a batch is shown only to the logs that touch it.
        let mut starts = BTreeSet::new();
        for (number, log) in logs.iter().enumerate() {
            starts.extend(log.recounts.iter().map(|recounted| (recounted.start(), number)));
        }
        let ranks = vec![HashSet::new(); logs.len()];
        let mut comparison = Self { ranks, checked: BTreeSet::new(), cells: 0, differences: Vec::new() };
        for (rank, (file, record)) in (0..).zip(saved.batches()) {
            let [start, end] = [record.steps.start, record.steps.end].map(|step| Place::new(file.shard(), step));
            let touching = BTreeSet::from_iter(starts.range((start, 0)..(end, 0)).map(|&(_, number)| number));
            let mut cells = 0;
            let mut difference = None;
            for number in touching {
                let mut batch = Batch::new(file, record.clone(), rank);
                logs[number].recounts.of_batch(file.shard(), &record.steps).into_iter().for_each(|it| batch.add(it));
                if batch.is_finished() {
                    comparison.ranks[number].insert(rank);
                    comparison.checked.insert((start, record.steps.end));
                }
                cells = cells.max(batch.cells);
                difference = difference.or(batch.difference());
            }
            comparison.cells = comparison.cells.saturating_add(cells);
            comparison.differences.extend(difference);
        }
        comparison
    }

    fn has_checked(&self, Difference { shard, tasks, .. }: &Difference) -> bool {
        self.checked.contains(&(Place::new(*shard, tasks.start), tasks.end))
    }
}

/// The warning for a batch that has since been joined with other tasks, or counted under another number of shards.
fn unsettled(Difference { path, tasks, shard, .. }: &Difference) -> String {
    format!(
        "{}: tasks {tasks:?} of shard {shard} once differed, and no recount can be compared with what the files now \
         hold of them; unless they were dropped, verify their file with --sample all",
        shown(path)
    )
}

/// The size of the largest fair sample of `population`. `ranks` has the batches that each log holds a whole recount of.
fn fair_batches(population: &Population, logs: &[Logged], ranks: &[HashSet<u64>]) -> usize {
    // For each seed and number of shards, the most that any log has of each shard.
    let mut samples: BTreeMap<(u64, u32), BTreeMap<u32, usize>> = BTreeMap::new();
    for (log, ranks) in logs.iter().zip(ranks) {
        let draws = population.draws(usize::MAX, log.seed, log.share).take(log.drawn_from(population));
        let fair = draws.take_while(|rank| ranks.contains(rank)).count();
        let most = samples.entry((log.seed, log.share.count)).or_default().entry(log.share.index).or_default();
        *most = fair.max(*most);
    }
    samples.values().map(|shards| shards.values().sum()).max().unwrap_or(0)
}

fn summary(logged: Logged, checked_batches: usize) -> VerifyLog {
    let Logged { path, sha256, format, seed, share: shard, method, stretches, .. } = logged;
    VerifyLog { path, sha256, format, seed, shard, method, checked_batches, stretches }
}
