//! A file that one process holds and adds to, on any file system.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::draft::{Draft, RENAME, Rename, write_beside};
use super::lock::{are_locks_mandatory, claim, is_at, remove_if_empty, stand_in_for};
use super::sync::{is_unsupported, sync_folder};
use super::target::Target;
use crate::error::{Error, FileFault, Result, Warn, shown};

/// How often to try for the lock, and how far apart. A process that was killed just now holds it until it is torn down.
const LOCK_TRIES: usize = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(50);

/// The bytes at the start of a file by which it is known again. They include the whole header.
const HEAD_BYTES: u64 = 512;

/// How a file ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct End {
    pub(crate) len: u64,
    /// The length without a torn last line.
    pub(crate) intact_len: u64,
    /// Whether the last good line lacks its line end.
    pub(crate) is_open: bool,
}

pub(crate) struct Held {
    pub(crate) path: PathBuf,
    /// Not opened for appending, since Windows cannot shorten a file through such a handle. Nothing while another
    /// file is renamed over it, or if it could not be opened again after that.
    file: Option<File>,
    /// The file that is locked in its place, where a lock would keep readers out.
    stand_in: Option<(PathBuf, File)>,
    /// The end and the first bytes of the file, as this process last knew them.
    end: End,
    head: Vec<u8>,
    can_sync: bool,
}

impl Held {
    /// Opens or creates the file, and changes nothing in it. `noun` is what it is for.
    pub(crate) fn open(path: &Path, noun: &str, warn: Warn) -> Result<Self> {
        Self::open_with(path, noun, warn, writable, are_locks_mandatory, || std::thread::sleep(LOCK_PAUSE))
    }

    /// The same, but a file that is gone is not made again.
    pub(crate) fn open_existing(path: &Path, noun: &str, warn: Warn) -> Result<Self> {
        let existing = |path: &Path| File::options().read(true).write(true).open(path);
        Self::open_with(path, noun, warn, existing, are_locks_mandatory, || std::thread::sleep(LOCK_PAUSE))
    }

    fn open_with(
        path: &Path,
        noun: &str,
        warn: Warn,
        open: fn(&Path) -> io::Result<File>,
        needs_stand_in: fn(&File) -> bool,
        mut pause: impl FnMut(),
    ) -> Result<Self> {
        let unwritable = |cause| Error::unwritable(path, noun, cause);
        // It is read back and rewritten, which no stream allows.
        if path.is_dir() || !matches!(Target::of(path).map_err(unwritable)?, Target::File(_)) {
            let cause = format!("this is not a regular file, so it cannot hold a {noun}; name one");
            return Err(FileFault::Foreign.at(path, cause));
        }
        for _ in 0..LOCK_TRIES {
            let file = open(path).map_err(unwritable)?;
            let mut stand_in = None;
            if needs_stand_in(&file) {
                let lock_path = stand_in_for(path).map_err(unwritable)?;
                stand_in = Some((lock_path.clone(), writable(&lock_path).map_err(unwritable)?));
            }
            let (lock_path, lock) = stand_in.as_ref().map_or((path, &file), |(path, file)| (path, file));
            if claim(lock, lock_path, warn) && is_at(&file, path) {
                return Ok(Self {
                    path: path.to_owned(),
                    file: Some(file),
                    stand_in,
                    end: End::default(),
                    head: Vec::new(),
                    can_sync: true,
                });
            }
            pause();
        }
        let cause = "another process is using it; wait for that to end, or name another file. If its machine has died, \
                     NFS may keep the lock for ever: then copy the file, and move the copy into its place";
        Err(FileFault::InUse.at(path, cause))
    }

    fn file(&self) -> io::Result<&File> {
        self.file.as_ref().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// The file, to be read from its start.
    pub(crate) fn rewound(&self) -> io::Result<&File> {
        self.file()?.rewind().and_then(|()| self.file())
    }

    /// Copies the file as it is to a new name, and gives that.
    pub(crate) fn keep_copy(&self, word: &str) -> io::Result<PathBuf> {
        write_beside(&self.path, word, self.rewound()?)
    }

    /// As [`replace`](Self::replace), but keeps a copy of the file as it was, and gives its path.
    pub(crate) fn replace_and_keep(&mut self, text: &str, word: &str) -> io::Result<PathBuf> {
        let copy = self.keep_copy(word)?;
        let replaced = self.replace(text);
        let len = |path: &Path| fs::metadata(path).map(|metadata| metadata.len()).ok();
        // While the file is still there, a copy for every try that fails would only fill the disk.
        if replaced.is_err() && self.is_at_its_path() && len(&self.path) == len(&copy) {
            let _ = fs::remove_file(&copy);
        }
        replaced.map(|()| copy)
    }

    /// Takes note of what the file was found to hold.
    pub(crate) fn found(&mut self, end: End) -> io::Result<()> {
        self.head = self.read_head(end.intact_len)?;
        self.end = end;
        Ok(())
    }

    fn read_head(&self, len: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.rewound()?.take(len.min(HEAD_BYTES)).read_to_end(&mut head).map(|_| head)
    }

    pub(crate) fn len(&self) -> u64 {
        self.end.len
    }

    pub(crate) fn is_at_its_path(&self) -> bool {
        self.file().is_ok_and(|file| is_at(file, &self.path))
    }

    /// Whether the path still leads to this file, and nothing else has cut it, added to it or copied over it.
    pub(crate) fn is_untouched(&self) -> bool {
        self.is_at_its_path()
            && self.file().and_then(File::metadata).is_ok_and(|metadata| metadata.len() == self.end.len)
            && self.read_head(self.head.len() as u64).is_ok_and(|head| head == self.head)
    }

    /// Turns to whatever file the path leads to now.
    pub(crate) fn reopen(&mut self, noun: &str, warn: Warn) -> Result<()> {
        self.let_go();
        self.file = None;
        *self = Self::open(&self.path, noun, warn)?;
        Ok(())
    }

    /// Adds whole lines in place of any torn one. After a failure the file may end in a torn line itself.
    pub(crate) fn append(&mut self, text: &str, warn: Warn) -> io::Result<()> {
        let End { len, intact_len, is_open } = self.end;
        if intact_len < len {
            self.file()?.set_len(intact_len)?;
        }
        let text = [if is_open { "\n" } else { "" }, text].concat();
        self.file()?.seek(SeekFrom::End(0))?;
        self.file()?.write_all(text.as_bytes())?;
        let len = intact_len + text.len() as u64;
        self.end = End { len, intact_len: len, is_open: false };
        let synced = self.file()?.sync_data();
        self.excuse(synced, warn)?;
        if intact_len == 0 {
            self.head = text.bytes().take(HEAD_BYTES as usize).collect();
            sync_folder(&self.path);
        }
        Ok(())
    }

    /// Makes `text` all that a file holds which has nothing worth keeping.
    pub(crate) fn restart(&mut self, text: &str, warn: Warn) -> io::Result<()> {
        self.end = End { len: self.file()?.metadata()?.len(), ..End::default() };
        self.append(text, warn)
    }

    /// Puts a new file that holds `text` in the place of this one, so that a crash leaves one or the other whole.
    pub(crate) fn replace(&mut self, text: &str) -> io::Result<()> {
        self.replace_with(text, RENAME)
    }

    fn replace_with(&mut self, text: &str, rename: Rename) -> io::Result<()> {
        let path = fs::canonicalize(&self.path)?;
        let draft = Draft::new(&path, text.as_bytes())?;
        if !self.is_at_its_path() {
            return Err(io::Error::other("another file has taken its place"));
        }
        if self.stand_in.is_none() {
            // The new file is locked before it gets the name, and this second handle keeps the lock.
            let file = draft.file().try_clone()?;
            let _ = file.try_lock();
            draft.commit(rename)?;
            self.file = Some(file);
        } else {
            // Where there is a stand-in, an open file may not be renamed over.
            self.file = None;
            let committed = draft.commit(rename);
            self.file = Some(writable(&path)?);
            committed?;
        }
        self.found(End { len: text.len() as u64, intact_len: text.len() as u64, is_open: false })
    }

    /// The outcome of a sync, with a warning in place of the error of a file system that has no such thing.
    fn excuse(&mut self, synced: io::Result<()>, warn: Warn) -> io::Result<()> {
        let Err(cause) = synced else { return Ok(()) };
        if !is_unsupported(&cause) {
            return Err(cause);
        }
        if std::mem::take(&mut self.can_sync) {
            let risk = "so a power loss may cost more than the last seconds of work";
            warn(&format!("{}: this file system cannot sync ({cause}), {risk}", shown(&self.path)));
        }
        Ok(())
    }

    /// The stand-in loses its name while it is still locked, so whoever locks it next sees that it is stale.
    fn let_go(&mut self) {
        if let Some((path, _lock)) = self.stand_in.take() {
            remove_if_empty(&path);
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.let_go();
    }
}

fn writable(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

#[cfg(test)]
mod tests;
