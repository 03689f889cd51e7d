//! From the files and folders that were named to what their checkpoints hold.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::saved_file::SavedFile;
use crate::checkpoint::Warn;
use crate::error::shown;
use crate::files::{are_one_file, has_checkpoint_name};
use crate::runner::{Intake, Job, Runner};
use crate::{Cancel, Error, FileFault, Result, machine};

/// A thread pays for its start with about this many files.
const FILES_PER_THREAD: usize = 64;

/// More readers than this only wait for the disk.
const MOST_THREADS: usize = 8;

const EMPTY: &str = "this folder has no *.ckpt file";

/// Each file once, with the `*.ckpt` of each folder in its place.
pub(super) fn expand(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    expand_without(paths, None, &|_| {})
}

/// The same for the files that a count skips. Its `own` checkpoint may lie in a folder, but may not be named itself.
pub(super) fn expand_without(paths: &[impl AsRef<Path>], own: Option<&Path>, warn: Warn) -> Result<Vec<PathBuf>> {
    let is_own = |path: &Path| own.is_some_and(|own| are_one_file(own, path));
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let found = checkpoints_in(path).map_err(|cause| Error::unreadable(path, "folder", cause))?;
            let home = own.and_then(|own| Path::new(".").join(own).parent()?.canonicalize().ok());
            match found.is_empty() {
                // The first count of a run finds its own folder so.
                true if home.is_some() && home == path.canonicalize().ok() => {
                    warn(&format!("{}: {EMPTY} yet, so nothing in it is skipped", shown(path)));
                }
                true => {
                    let remedy = "name the folder of the run, or its checkpoints themselves";
                    return Err(FileFault::Unfinished.at(path, format!("{EMPTY}; {remedy}")));
                }
                false => files.extend(found.into_iter().filter(|file| !is_own(file))),
            }
        } else if is_own(path) {
            let cause = format!("{} is both the checkpoint and a file to skip", shown(path));
            return Err(Error::Invalid(format!("{cause}; leave it out of those, or name a new checkpoint")));
        } else {
            files.push(path.to_owned());
        }
    }
    let mut names = HashSet::new();
    files.retain(|path| names.insert(path.clone()));
    Ok(files)
}

/// In the order of their names.
fn checkpoints_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| has_checkpoint_name(path) && path.is_file());
    paths.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(paths)
}

/// What [`SavedFile::read`] gives.
type Read = Result<Option<(SavedFile, Option<Error>)>>;

/// Reads each of `paths`, on several threads if there are many.
pub(super) fn read_all(paths: &[PathBuf], cancel: &Cancel) -> Result<Vec<Read>> {
    let threads = (paths.len() / FILES_PER_THREAD).min(MOST_THREADS).min(machine::default_threads().unwrap_or(1));
    if threads < 2 {
        let read = |path: &PathBuf| cancel.check().map(|()| SavedFile::read(path)).map_err(|_| Error::Cancelled);
        return paths.iter().map(read).collect();
    }
    let mut readers = Vec::from_iter((0..threads).map(|_| Vec::new()));
    let read = |job: &mut Job<Vec<(u64, Read)>>| {
        let found = (job.number, SavedFile::read(&paths[job.number as usize]));
        job.worker().push(found);
        Ok(())
    };
    Runner::new(paths.len() as u64, cancel).run(&mut readers, read, |_| Ok(Intake::Open))?;
    let mut found = Vec::from_iter(readers.into_iter().flatten());
    found.sort_unstable_by_key(|&(number, _)| number);
    Ok(found.into_iter().map(|(_, read)| read).collect())
}
