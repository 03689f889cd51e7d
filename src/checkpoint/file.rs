//! A checkpoint on disk, held by the run that adds to it.
//!
//! Records are only ever appended, so a crash can tear the last one and nothing else. When many have piled up that
//! could be joined, a shorter file is written beside this one and renamed over it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{self, Header, MAGIC};
use super::ledger::{Ledger, Record};
use crate::{Error, Result};

/// The time between saves starts at the first of these and doubles up to the second, which is the most finished work
/// that a kill can lose. Each save waits for the disk, though no worker waits for it.
const PAUSES: (Duration, Duration) = (Duration::from_millis(25), Duration::from_secs(2));

/// The number of needless lines at which the file is rewritten.
const SLACK_LINES: usize = 4096;

/// How often to try for the lock, and how far apart. A process that was killed just now holds it until it is torn down.
const LOCK_TRIES: usize = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Checkpoint {
    path: PathBuf,
    file: File,
    pub(crate) header: Header,
    pub(crate) saved: Ledger,
    unsaved: Ledger,
    /// Where a torn record starts, and whether the last good one lacks its line end. The first save mends both.
    torn_from: Option<u64>,
    lacks_line_end: bool,
    lines_since_rewrite: usize,
    last_save: Instant,
    pause: Duration,
}

/// The bytes of a file that is empty or starts as a checkpoint does. Any other is refused unread.
pub(super) fn read(path: &Path, mut file: &File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(256).read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
    if !format::body(&bytes).iter().zip(MAGIC.bytes()).all(|(&found, expected)| found == expected) {
        return Err(Error::checkpoint(path, format::not_ours()));
    }
    file.read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
    Ok(bytes)
}

impl Checkpoint {
    /// Resumes the file at `path` if its header `fits`, or starts one with the header `wanted`. A file that is refused
    /// is left as it was.
    pub(crate) fn open(
        path: &Path,
        wanted: Header,
        fits: impl Fn(&Header) -> bool,
        warn: &dyn Fn(&str),
    ) -> Result<Self> {
        let mut file = open_locked(path, warn, || std::thread::sleep(LOCK_PAUSE))?;
        let (mut bytes, text) = (read(path, &file)?, wanted.text());
        // The file is new, or its first write was cut short.
        if let Some(missing @ [_, ..]) = text.as_bytes().strip_prefix(bytes.as_slice()) {
            let written = file.write_all(missing).and_then(|()| file.sync_all());
            written.map_err(|cause| Error::unwritable(path, cause))?;
            sync_folder(path);
            bytes = text.into();
        }
        let contents = format::parse(&bytes).map_err(|cause| Error::checkpoint(path, cause))?;
        if !fits(&contents.header) {
            let squares =
                if contents.header.board == wanted.board || contents.header.board.size() != wanted.board.size() {
                    ""
                } else {
                    " on other squares"
                };
            let cause = format!("it belongs to another run{squares} ({}), not to this one ({wanted})", contents.header);
            return Err(Error::checkpoint(path, format!("{cause}; repeat that run's options, or name another file")));
        }
        let torn_from = (contents.intact_len < bytes.len()).then_some(contents.intact_len as u64);
        if torn_from.is_some() {
            warn(&format!("{}: the last record is torn, so its tasks will be counted again", path.display()));
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            unsaved: Ledger::new(contents.header.batch()),
            torn_from,
            lacks_line_end: !bytes[..contents.intact_len].ends_with(b"\n"),
            lines_since_rewrite: contents.lines,
            header: contents.header,
            saved: contents.ledger,
            last_save: Instant::now(),
            pause: PAUSES.0,
        })
    }

    pub(crate) fn add(&mut self, record: Record) {
        self.unsaved.add(record);
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if self.last_save.elapsed() >= self.pause { self.save() } else { Ok(()) }
    }

    /// After a failure the file may end in a torn record, so it must not be saved to again.
    pub(crate) fn save(&mut self) -> Result<()> {
        let unsaved = std::mem::replace(&mut self.unsaved, Ledger::new(self.header.batch()));
        if unsaved.records().len() == 0 {
            return Ok(());
        }
        self.append(&self.header.records_text(&unsaved)).map_err(|cause| Error::unwritable(&self.path, cause))?;
        unsaved.records().for_each(|record| self.saved.add(record.clone()));
        self.lines_since_rewrite += unsaved.records().len();
        if self.lines_since_rewrite > self.saved.records().len() + SLACK_LINES {
            // The long file is whole and right, so a rewrite that fails costs only space.
            let _ = self.rewrite();
            self.lines_since_rewrite = self.saved.records().len();
        }
        (self.last_save, self.pause) = (Instant::now(), (2 * self.pause).min(PAUSES.1));
        Ok(())
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        if let Some(len) = self.torn_from.take() {
            self.file.set_len(len)?;
        }
        if std::mem::take(&mut self.lacks_line_end) {
            self.file.write_all(b"\n")?;
        }
        self.file.write_all(text.as_bytes())?;
        self.file.sync_data()
    }

    fn rewrite(&mut self) -> io::Result<()> {
        let path = fs::canonicalize(&self.path)?;
        let mut new_path = path.clone().into_os_string();
        new_path.push(".rewriting");
        let write = || {
            let mut file = appending(Path::new(&new_path))?;
            let _ = file.try_lock();
            file.set_len(0)?;
            file.set_permissions(self.file.metadata()?.permissions())?;
            file.write_all((self.header.text() + &self.header.records_text(&self.saved)).as_bytes())?;
            file.sync_all()?;
            fs::rename(&new_path, &path).map(|()| file)
        };
        self.file = write().inspect_err(|_| drop(fs::remove_file(&new_path)))?;
        sync_folder(&path);
        Ok(())
    }
}

fn appending(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

fn open_locked(path: &Path, warn: &dyn Fn(&str), mut pause: impl FnMut()) -> Result<File> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::checkpoint(path, "this is not a regular file, so it cannot hold a checkpoint; name one"));
    }
    for _ in 0..LOCK_TRIES {
        let file = appending(path).map_err(|cause| Error::unwritable(path, cause))?;
        if claim(&file, path, warn) {
            return Ok(file);
        }
        pause();
    }
    Err(Error::checkpoint(path, "another process is using it; wait for that to end, or name another file"))
}

/// Locks `file`, which was opened at `path`. False if another process is using it.
fn claim(file: &File, path: &Path, warn: &dyn Fn(&str)) -> bool {
    match file.try_lock() {
        // The holder may have renamed a rewritten file over this one, and let go of the old lock, just now.
        Ok(()) => same_file::Handle::from_path(path).is_ok_and(|named| {
            file.try_clone().and_then(same_file::Handle::from_file).is_ok_and(|opened| opened == named)
        }),
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(cause)) => {
            warn(&format!("{}: cannot lock it ({cause}); see that no second process uses it", path.display()));
            true
        }
    }
}

/// Makes a new name last through a power loss, on the file systems that can.
fn sync_folder(path: &Path) {
    let _ = fs::canonicalize(path).and_then(|path| File::open(path.with_file_name("."))?.sync_all());
}

#[cfg(test)]
mod tests {
    use super::super::ledger::Kernels;
    use super::*;
    use crate::plan::{Plan, Recipe};
    use crate::{Board, Kernel, Shard};

    #[test]
    fn a_lock_is_waited_for_while_its_holder_ends() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut holder = Some(open_locked(file.path(), &|_| {}, || {}).unwrap());
        assert!(open_locked(file.path(), &|_| {}, || {}).is_err());
        assert!(open_locked(file.path(), &|_| {}, || holder = None).is_ok());
    }

    #[test]
    fn a_huge_run_saved_task_by_task_stays_small_and_locked() {
        let (folder, board) = (tempfile::tempdir().unwrap(), Board::new(32).unwrap());
        let (path, header) =
            (folder.path().join("run"), Header::new(&board, &Plan::new(&board, Recipe::Join), Shard::WHOLE));
        assert!(header.tasks > 65_000_000);
        let open = || Checkpoint::open(&path, header.clone(), |_| true, &|_| {});
        let mut checkpoint = open().unwrap();
        // Even tasks and then odd ones, so that no save can join two of its own.
        for steps in (0..10).flat_map(|round| [0, 1].map(|first| (4000 * round + first..4000 * (round + 1)).step_by(2)))
        {
            for step in steps {
                checkpoint.add(Record { steps: step..step + 1, subtotal: 3, kernels: Kernels::of(Kernel::Scalar) });
            }
            checkpoint.save().unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap().lines().count() < SLACK_LINES + 10);
        assert!(open().is_err_and(|error| error.to_string().contains("another process")));
        drop(checkpoint);
        let saved = open().unwrap().saved;
        assert_eq!((saved.tasks_done(), saved.subtotal()), (40_000, 120_000));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
