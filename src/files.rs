//! The one rule for every file that the product writes: checkpoints, logs, reports and plots.
//!
//! - A file is replaced or deleted only if it is empty, or if its contents show that it is of the kind being written.
//! - A name that stands for an open stream, such as `/dev/stdout` or a pipe, is written as a stream and never replaced.
//! - A file is replaced by a finished and synced draft, so a crash or a full disk leaves the old one whole.
//! - A draft or a copy gets a name that nothing else has, and the mode of the file that it stands for.
//! - Only a checkpoint gets a name that ends in `.ckpt`.
//! - A symbolic link stays as it is, and the file that it leads to is written, whether that exists yet or not.
//!
//! The program uses this module too, but it is no part of the library's interface.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, FileFault, Result, shown};

/// The most symbolic links in a row that are followed, as in Linux.
const MOST_LINKS: usize = 40;

/// Reads a file that is not empty from its start, and says whether it is of the kind being written.
pub type IsOwn = fn(BufReader<File>) -> bool;

/// A name under which a result is written in one piece.
pub struct Destination {
    path: PathBuf,
    noun: &'static str,
    is_own: IsOwn,
}

impl Destination {
    /// Fails if the result could not be written, so that no work is done in vain. It changes no file, and leaves none
    /// behind. `noun` is what the result is, such as "report".
    pub fn check(path: &Path, noun: &'static str, is_own: IsOwn) -> Result<Self> {
        refuse_checkpoint_name(path, noun)?;
        let destination = Self { path: path.to_owned(), noun, is_own };
        if let Target::File(target) = destination.target()? {
            draft(&target).map_err(|cause| destination.failure(cause))?;
        }
        Ok(destination)
    }

    /// Looks at what has the name now, since that may have changed during the work, and then writes `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let written = match self.target()? {
            Target::Open(mut stream) => stream.write_all(bytes),
            Target::Device => File::options().append(true).open(&self.path).and_then(|mut it| it.write_all(bytes)),
            Target::File(target) => replace(&target, bytes),
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn target(&self) -> Result<Target> {
        let target = Target::of(&self.path).map_err(|cause| self.failure(cause))?;
        if let Target::File(path) = &target
            && !self.may_replace(path).map_err(|cause| self.failure(cause))?
        {
            let cause = format!("{} holds something other than an earlier {}", shown(&self.path), self.noun);
            return Err(Error::Invalid(format!("{cause}, so it is left as it is; name another file")));
        }
        Ok(target)
    }

    fn may_replace(&self, path: &Path) -> io::Result<bool> {
        // Opening it for writing refuses a folder, and a file that its owner has made read-only.
        match File::options().read(true).write(true).open(path) {
            Ok(file) => Ok(file.metadata()?.len() == 0 || (self.is_own)(BufReader::new(file))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(true),
            Err(cause) => Err(cause),
        }
    }

    fn failure(&self, cause: io::Error) -> Error {
        let remedy = "check the folder, its permissions and its free space";
        FileFault::Unwritable(cause.kind()).at(&self.path, format!("cannot write the {}: {cause}; {remedy}", self.noun))
    }
}

/// What a name stands for.
pub(crate) enum Target {
    /// A stream that this process was started with. Writing to it goes on where the last writer stopped, also if the
    /// shell has sent it to a file.
    Open(File),
    /// A pipe, a device, or a stream of another process. It is not opened yet, since a pipe would wait for its reader.
    Device,
    /// An ordinary file, which need not exist, at the end of any symbolic links.
    File(PathBuf),
}

impl Target {
    pub(crate) fn of(name: &Path) -> io::Result<Self> {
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

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, name) = draft(target)?.into_parts();
    file.write_all(bytes)?;
    sync(&file)?;
    // An SMB client may refuse to rename a file that is open.
    drop(file);
    name.persist(target)?;
    sync_folder(target);
    Ok(())
}

/// A new, hidden file that is to be renamed over `target`. It is deleted if it is dropped before that.
pub(crate) fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().prefix(".nqueens-").suffix(".tmp").make_in(folder, |path| create_like(path, target))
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

/// Makes a file at `path`, where nothing may be yet, with the mode of `model` if that exists.
fn create_like(path: &Path, model: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    let Ok(permissions) = fs::metadata(model).map(|metadata| metadata.permissions()) else { return options.open(path) };
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, std::os::unix::fs::PermissionsExt::mode(&permissions));
    let file = options.open(path)?;
    // This only gives back what the umask took away, so it does no harm that some network mounts refuse it.
    let _ = file.set_permissions(permissions);
    Ok(file)
}

/// Deletes a file that only served to be locked. One that holds anything is someone else's.
pub(crate) fn remove_if_empty(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
        let _ = fs::remove_file(path);
    }
}

/// Whether a folder that is named in place of its checkpoints stands for this file. As in a shell, hidden files are
/// left out, such as those that macOS and rsync put beside others.
pub(crate) fn has_checkpoint_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ckpt"))
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}

/// Any other file with the name of a checkpoint would keep its folder from being merged.
pub(crate) fn refuse_checkpoint_name(path: &Path, noun: &str) -> Result<()> {
    let linked = match Target::of(path) {
        Ok(Target::File(linked)) => linked,
        _ => path.to_owned(),
    };
    if let Some(name) = [path, &linked].into_iter().find(|name| has_checkpoint_name(name)) {
        let cause = format!("{} would be taken for a checkpoint, since its name ends in .ckpt", shown(name));
        return Err(Error::Invalid(format!("{cause}; give the {noun} another name")));
    }
    Ok(())
}

pub(crate) fn are_one_file(one: &Path, other: &Path) -> bool {
    one == other || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// Whether a sync failed only because the file system has no such thing.
pub(crate) fn is_unsupported(cause: &io::Error) -> bool {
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

/// Makes a new name last through a power loss, on the file systems that can.
pub(crate) fn sync_folder(path: &Path) {
    let _ = fs::canonicalize(path).and_then(|path| File::open(path.with_file_name("."))?.sync_all());
}
