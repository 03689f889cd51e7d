//! Keeping a second process from writing a file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Warn, shown};

/// Deletes a file that only served to be locked. One that holds anything is someone else's.
pub(super) fn remove_if_empty(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
        let _ = fs::remove_file(path);
    }
}

/// `.NAME.lock`, beside the file that `path` leads to. Every process must come to the same name. It is never written.
pub(super) fn stand_in_for(path: &Path) -> io::Result<PathBuf> {
    let path = fs::canonicalize(path)?;
    let parts = [".".as_ref(), path.file_name().unwrap_or_default(), ".lock".as_ref()];
    Ok(path.with_file_name(std::ffi::OsString::from_iter(parts)))
}

pub(super) fn is_at(file: &File, path: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    path.is_file()
        && same_file::Handle::from_path(path).is_ok_and(|named| {
            file.try_clone().and_then(same_file::Handle::from_file).is_ok_and(|opened| opened == named)
        })
}

/// Locks `file`, which was opened at `path`. False if another process is using it.
pub(super) fn claim(file: &File, path: &Path, warn: Warn) -> bool {
    match file.try_lock() {
        // The holder may have renamed a rewritten file over this one, and let go of the old lock, just now.
        Ok(()) => is_at(file, path),
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(cause)) if is_refusal(&cause) => false,
        Err(TryLockError::Error(cause)) => {
            warn(&format!("{}: cannot lock it ({cause}); see that no second process uses it", shown(path)));
            true
        }
    }
}

/// Whether this lock was refused, on a file system that has locks. Linux's SMB client gives `EACCES` for one that is
/// held.
#[cfg(unix)]
fn is_refusal(cause: &io::Error) -> bool {
    use rustix::io::Errno;
    Errno::from_io_error(cause).is_some_and(|code| [Errno::ACCESS, Errno::BUSY, Errno::INTR].contains(&code))
}

#[cfg(not(unix))]
fn is_refusal(_: &io::Error) -> bool {
    false
}

/// Whether a lock on `file` would also stop others from reading it, as on Windows and over SMB.
#[cfg(target_os = "linux")]
pub(super) fn are_locks_mandatory(file: &File) -> bool {
    // SMB, CIFS and SMB2 in statfs(2).
    rustix::fs::fstatfs(file).is_ok_and(|system| matches!(system.f_type as u32, 0x517B | 0xFF53_4D42 | 0xFE53_4D42))
}

#[cfg(target_os = "macos")]
pub(super) fn are_locks_mandatory(file: &File) -> bool {
    rustix::fs::fstatfs(file).is_ok_and(|system| system.f_fstypename.map(|letter| letter as u8).starts_with(b"smbfs"))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn are_locks_mandatory(_: &File) -> bool {
    cfg!(windows)
}
