//! Giving a new file the owner, the group, the mode and the access control list (ACL) of the one that it stands for.
//!
//! Each is kept where this process may keep it. Where it may not, nobody gains access.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Makes a file at `path`, where nothing may be yet, with the access that `model` has if that exists.
pub(super) fn create_like(path: &Path, model: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    let Ok(metadata) = fs::metadata(model) else { return options.open(path) };
    create_as(options, path, model, &metadata)
}

/// Any step after the first may be refused, to a user who is not root or by a network mount. The file is then still
/// good, and no more open than its model.
#[cfg(unix)]
fn create_as(mut options: fs::OpenOptions, path: &Path, model: &Path, metadata: &fs::Metadata) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    let mode = metadata.mode() & 0o777;
    // The group's bits may be meant for another group, or be the mask of an ACL. So it starts with what anyone has.
    let for_anyone = mode & 0o007;
    let wary_mode = mode & (0o707 | for_anyone << 3);
    let file = options.mode(wary_mode).open(path)?;

    let _ = fchown(&file, None, Some(metadata.gid()));
    let has_same_group = file.metadata()?.gid() == metadata.gid();
    let acl = acl::of(model);
    // The folder may have handed one down that the model does not have.
    let is_plain = acl::remove(&file) && acl.is_none();
    let _ = file.set_permissions(fs::Permissions::from_mode(if has_same_group && is_plain { mode } else { wary_mode }));
    if let Some(acl) = acl.filter(|_| has_same_group) {
        // This sets the mode too.
        let _ = acl::set(&file, &acl);
    }
    // This comes last, since the other steps are for the owner.
    let _ = fchown(&file, Some(metadata.uid()), None);
    Ok(file)
}

#[cfg(not(unix))]
fn create_as(options: fs::OpenOptions, path: &Path, _: &Path, metadata: &fs::Metadata) -> io::Result<File> {
    let file = options.open(path)?;
    let _ = file.set_permissions(metadata.permissions());
    Ok(file)
}

/// Linux keeps an ACL in an extended attribute.
#[cfg(target_os = "linux")]
mod acl {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr, getxattr};

    const POSIX: &str = "system.posix_acl_access";
    const NFS4: &str = "system.nfs4_acl";

    /// The limit for an attribute, from xattr(7).
    const MOST_BYTES: usize = 64 << 10;

    /// The name of the attribute, and its value.
    type Acl = (&'static str, Vec<u8>);

    pub(super) fn of(path: &Path) -> Option<Acl> {
        let mut value = vec![0; MOST_BYTES];
        [POSIX, NFS4].into_iter().find_map(|name| {
            let len = getxattr(path, name, &mut value[..]).ok()?;
            Some((name, value[..len].to_vec()))
        })
    }

    pub(super) fn set(file: &File, (name, value): &Acl) -> io::Result<()> {
        Ok(fsetxattr(file, *name, value, XattrFlags::empty())?)
    }

    /// False if the file still has a POSIX ACL.
    pub(super) fn remove(file: &File) -> bool {
        fremovexattr(file, POSIX).is_ok() || fgetxattr(file, POSIX, &mut [0u8; 0]).is_err()
    }
}

/// Elsewhere a new file has the ACL that its folder hands down.
#[cfg(all(unix, not(target_os = "linux")))]
mod acl {
    use std::convert::Infallible;
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn of(_: &Path) -> Option<Infallible> {
        None
    }

    pub(super) fn set(_: &File, acl: &Infallible) -> io::Result<()> {
        match *acl {}
    }

    pub(super) fn remove(_: &File) -> bool {
        true
    }
}
