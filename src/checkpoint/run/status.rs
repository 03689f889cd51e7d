//! How far along the shards of a saved run are, and what it has cost.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use super::SavedRun;
use super::saved_file::SavedFile;
use crate::Shard;
use crate::checkpoint::text::stretch::{Stretch, Stretches};

/// How far along a shard is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShardState {
    /// It has no file, and no other file holds any of its tasks.
    Absent,
    /// It has been started. Whether it is still running, the files do not say.
    Partial,
    /// All its tasks are done, in whatever files.
    Done,
}

impl fmt::Display for ShardState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Absent => "absent",
            Self::Partial => "partial",
            Self::Done => "done",
        })
    }
}

/// One shard of a [`SavedRun`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardStatus<'a> {
    /// Which it is.
    pub shard: Shard,
    /// How far along it is.
    pub state: ShardState,
    /// The number of its tasks.
    pub tasks: u64,
    /// How many of them are done, in its own files or in others.
    pub tasks_done: u64,
    /// Its own files, without exact copies.
    pub files: Vec<&'a SavedFile>,
}

impl SavedRun {
    /// Those of the [`shards`](Self::shards) that have tasks left, with or without a file, in rising order.
    pub fn unfinished_shards(&self) -> Vec<u32> {
        let count = self.shards();
        let shards = (0..).zip(self.done_by_shard(count));
        shards
            .filter(|&(index, done)| done < Shard { index, count }.len(self.tasks()))
            .map(|(index, _)| index)
            .collect()
    }

    /// Every shard of the run. Where the files differ in their shard counts, that is every shard of the least count,
    /// every shard that has a file, and the [unfinished](Self::unfinished_shards) ones.
    pub fn shard_statuses(&self) -> Vec<ShardStatus<'_>> {
        let mut files: BTreeMap<(u32, u32), Vec<&SavedFile>> =
            self.files_by_shard().map(|files| ((files[0].shard().count, files[0].shard().index), files)).collect();
        let counts: BTreeSet<u32> = files.keys().map(|&(count, _)| count).collect();
        let mut statuses = Vec::new();
        for &count in &counts {
            for (index, tasks_done) in (0..).zip(self.done_by_shard(count)) {
                let shard = Shard { index, count };
                let files = files.remove(&(count, index)).unwrap_or_default();
                let tasks = shard.len(self.tasks());
                let state = match tasks_done {
                    _ if tasks_done == tasks => ShardState::Done,
                    0 if files.is_empty() => ShardState::Absent,
                    _ => ShardState::Partial,
                };
                if counts.first() == Some(&count) || !files.is_empty() || count == self.shards() && tasks_done < tasks {
                    statuses.push(ShardStatus { shard, state, tasks, tasks_done, files });
                }
            }
        }
        statuses
    }

    /// Whether the run has slide sums for all that is done. The rest gets them in any file.
    pub(crate) fn has_slide_sums(&self) -> bool {
        self.plan.has_slide_sums() && self.sums().slide.is_some()
    }

    fn done_by_shard(&self, count: u32) -> Vec<u64> {
        if self.tasks_done() == self.tasks() {
            return (0..count).map(|index| Shard { index, count }.len(self.tasks())).collect();
        }
        let mut done = vec![0; count as usize];
        self.cover.done.iter().for_each(|position| done[(position % u64::from(count)) as usize] += 1);
        done
    }

    /// The stretches of work in all the files, each once and earliest first. A file of format 1 records none.
    pub fn stretches(&self) -> Vec<Stretch> {
        let mut stretches = Stretches::default();
        self.files().iter().flat_map(|file| &file.stretches).for_each(|stretch| stretches.add(stretch.clone()));
        stretches.into_vec()
    }

    /// The CPU time of all the [`stretches`](Self::stretches). Nothing if all the files are of format 1.
    pub fn core_time(&self) -> Option<Duration> {
        let is_recorded = self.files().iter().any(|file| file.format() > 1);
        is_recorded.then(|| self.stretches().iter().map(|stretch| stretch.core_time).sum())
    }

    /// The CPU time of the tasks left, if they are like those that were timed. Tasks come in a scrambled order, so they
    /// are. Nothing if none was timed.
    pub fn core_time_left(&self) -> Option<Duration> {
        let left = self.tasks() - self.tasks_done();
        if left == 0 {
            return self.core_time().map(|_| Duration::ZERO);
        }
        Duration::try_from_secs_f64(self.core_seconds_per_task()? * left as f64).ok()
    }

    /// The mean CPU time of the tasks that were timed, if any was.
    pub(crate) fn core_seconds_per_task(&self) -> Option<f64> {
        let spent = self.core_time()?.as_secs_f64();
        let timed: f64 = self.stretches().iter().map(|stretch| stretch.tasks as f64).sum();
        (timed > 0.0).then(|| spent / timed)
    }
}
