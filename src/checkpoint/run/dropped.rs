//! Taking the batches that a recount does not bear out from their checkpoints.

use std::ops::Range;
use std::path::PathBuf;

use super::SavedRun;
use crate::checkpoint::file::format::NOUN;
use crate::checkpoint::file::mend::{copy_and_replace, read};
use crate::files::Held;
use crate::{FileFault, Result, Shard};

/// A checkpoint that [`SavedRun::drop_batches`] changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dropped {
    /// The file.
    pub path: PathBuf,
    /// The copy of it as it was.
    pub copy: PathBuf,
    /// The number of tasks that were taken out.
    pub tasks: u64,
}

impl SavedRun {
    /// Takes these steps of these shards out of every file that has them as a record.
    pub(crate) fn take_out(&self, batches: &[(Shard, Range<u64>)]) -> Result<Vec<Dropped>> {
        let of = |shard| Vec::from_iter(batches.iter().filter(|batch| batch.0 == shard).map(|(_, steps)| steps));
        let mut files = Vec::from_iter(self.files().iter().map(|file| (file, of(file.shard()))));
        files.retain(|(file, wrong)| file.records().any(|record| wrong.contains(&&record.steps)));
        // Holding all at once could take more handles than a process may have.
        files.iter().try_for_each(|(file, _)| Held::open_existing(file.path(), NOUN, &|_| {}).map(drop))?;
        let mut dropped = Vec::new();
        for (file, wrong) in files {
            let mut held = Held::open_existing(file.path(), NOUN, &|_| {})?;
            let found = read(&held, &file.header)?.filter(|contents| contents.header == file.header);
            let mut contents = found
                .ok_or_else(|| FileFault::Replaced.at(file.path(), "it changed during the recount; verify it again"))?;
            // A count may have gone on since, and joined a wrong record with others.
            let before = contents.ledger.tasks_done();
            contents.ledger.retain(|record| !wrong.iter().any(|steps| record.overlaps(steps)));
            if let tasks @ 1.. = before - contents.ledger.tasks_done() {
                let copy = copy_and_replace(&mut held, "dropped", &contents)?;
                dropped.push(Dropped { path: file.path.clone(), copy, tasks });
            }
        }
        Ok(dropped)
    }
}
