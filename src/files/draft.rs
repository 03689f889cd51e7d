//! Writing a whole file, so that a crash or a full disk spoils no file that was there before.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::access::create_like;
use super::sync::{sync, sync_folder};

/// The system's rename, or a test's.
pub(super) type Rename<'a> = &'a dyn Fn(&Path, &Path) -> io::Result<()>;

pub(super) const RENAME: Rename = &|from, to| fs::rename(from, to);

/// A hidden file beside the one that it is to replace. It is deleted if it is dropped before that.
pub(super) struct Draft<'a> {
    file: NamedTempFile,
    target: &'a Path,
}

impl<'a> Draft<'a> {
    /// One that holds `bytes`, and is synced. `target` is no symbolic link.
    pub(super) fn new(target: &'a Path, bytes: &[u8]) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(target);
        let made = tempfile::Builder::new()
            .prefix(".nqueens-")
            .suffix(".tmp")
            .make_in(folder, |path| create_like(path, target));
        let file = made.map_err(|cause| explained("no new file can be made in its folder", cause))?;
        file.as_file().write_all(bytes)?;
        sync(file.as_file())?;
        Ok(Self { file, target })
    }

    pub(super) fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Puts it in the place of its target.
    pub(super) fn commit(self, rename: Rename) -> io::Result<()> {
        // An SMB client may refuse to rename a file that is open, and remove the target as it fails.
        let mut name = self.file.into_temp_path();
        rename(&name, self.target)
            .or_else(|cause| if self.target.exists() { Err(cause) } else { rename(&name, self.target) })
            .map_err(|cause| explained("a new file cannot be renamed over it", cause))?;
        name.disable_cleanup(true);
        sync_folder(self.target);
        Ok(())
    }
}

/// The system's words alone would seem to be about the file itself, which may well be writable.
fn explained(step: &str, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{step}: {cause}"))
}

/// Writes `bytes` to the first free name of `PATH.WORD-1`, `PATH.WORD-2` and so on, and gives that name.
pub(crate) fn write_beside(path: &Path, word: &str, mut bytes: impl Read) -> io::Result<PathBuf> {
    let mut number = 0u64;
    let (new_path, mut file) = loop {
        number += 1;
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{word}-{number}"));
        match create_like(name.as_ref(), path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (PathBuf::from(name), file?),
        }
    };
    io::copy(&mut bytes, &mut file).and_then(|_| sync(&file)).inspect_err(|_| drop(fs::remove_file(&new_path)))?;
    sync_folder(&new_path);
    Ok(new_path)
}
