//! Telling files from streams.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// The most symbolic links in a row that are followed, as in Linux.
const MOST_LINKS: usize = 40;

/// What a name stands for.
pub(super) enum Target {
    /// A stream that this process was started with. Writing to it goes on where the last writer stopped, also if the
    /// shell has sent it to a file.
    Open(File),
    /// A pipe, a device, or a stream of another process. It is not opened yet, since a pipe would wait for its reader.
    Device,
    /// An ordinary file, which need not exist, at the end of any symbolic links.
    File(PathBuf),
}

impl Target {
    pub(super) fn of(name: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(name)?;
        for _ in 0..MOST_LINKS {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            if Path::new("/dev/fd").canonicalize().is_ok_and(|descriptors| descriptors == folder) {
                return inherited(&path).map(Self::Open);
            }
            let Ok(next) = fs::read_link(&path) else { return Self::at_end(path) };
            if folder.starts_with("/proc") {
                return Ok(Self::Device);
            }
            path = folder.join(next);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn at_end(path: PathBuf) -> io::Result<Self> {
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            return Ok(Self::Device);
        }
        // The shell may have sent our own output to this very file.
        let named = Handle::from_path(&path).ok();
        match [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|own| Some(own) == named.as_ref()) {
            Some(own) => own.as_file().try_clone().map(Self::Open),
            None => Ok(Self::File(path)),
        }
    }
}

/// A second handle on the stream that `path` names in `/dev/fd`. Opening the path would give one with a position of its
/// own, and the two would write over each other.
#[cfg(unix)]
fn inherited(path: &Path) -> io::Result<File> {
    use rustix::io::{Errno, FdFlags, fcntl_getfd};

    fs::symlink_metadata(path)?;
    let number = path.file_name().and_then(|name| name.to_str()?.parse().ok()).ok_or(Errno::BADF)?;
    // SAFETY: `/dev/fd` lists it, so it is open, and it is only borrowed to be asked for its flags and duplicated.
    let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    // One that would not outlive an exec was opened by this process, for some other purpose.
    if fcntl_getfd(descriptor)?.contains(FdFlags::CLOEXEC) {
        return Err(Errno::BADF.into());
    }
    descriptor.try_clone_to_owned().map(File::from)
}

#[cfg(not(unix))]
fn inherited(_: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
