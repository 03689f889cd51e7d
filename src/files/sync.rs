//! Making data last through a power loss, on the file systems that can.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// Whether a sync failed only because the file system has no such thing.
pub(super) fn is_unsupported(cause: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        // On macOS the first two differ, and a sync is an ioctl, which gives the last.
        let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        if Errno::from_io_error(cause).is_some_and(|code| codes.contains(&code)) {
            return true;
        }
    }
    matches!(cause.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

/// Makes a new name last.
pub(super) fn sync_folder(path: &Path) {
    let _ = fs::canonicalize(path).and_then(|path| File::open(path.with_file_name("."))?.sync_all());
}
