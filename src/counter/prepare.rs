//! Settling which run a folder is for, before any of its shards is counted.

use std::fs;
use std::path::{Path, PathBuf};

use super::Counter;
use crate::checkpoint::{Header, Store};
use crate::{Board, Error, FileFault, Result, SavedRun, Shard};

/// It does not end in `.ckpt`, so it is not among the files that its folder stands for.
const DEFINITION: &str = "definition";

impl Counter {
    /// Makes `folder` if need be, and in it the file `definition`, which is a checkpoint with no work. Fails if that
    /// file or the folder's `*.ckpt` are of another run. Settings that were left open are taken from them.
    ///
    /// A count that [skips](Self::skip) the definition is of the same run or is refused, whatever its defaults are.
    pub fn prepare(&self, board: &Board, folder: &Path) -> Result<()> {
        let counter = self.clone().checkpoint(folder.join(DEFINITION));
        let plan = counter.plan(board)?;
        let asked = Header::new(board, &plan, self.shard.unwrap_or(Shard::WHOLE));
        fs::create_dir_all(folder).map_err(|cause| Error::unwritable(folder, "folder", cause))?;
        let counter = counter.skip(self.any_checkpoint_in(folder)?);
        Store::open(&counter.paths, &asked, plan, &counter.request, &counter.resources)?;
        Ok(())
    }

    /// One that says which run all the checkpoints in `folder` are of, if any does.
    fn any_checkpoint_in(&self, folder: &Path) -> Result<Option<PathBuf>> {
        match SavedRun::skipped(&[folder.to_owned()], None, &self.resources.cancel, &|_| {}) {
            Ok(saved) => Ok(saved.map(|saved| saved.files()[0].path().to_owned())),
            // The folder has none, or none with a sound header.
            Err(Error::Checkpoint { fault: FileFault::Unfinished | FileFault::Damaged, .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
