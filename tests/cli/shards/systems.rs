//! Files with other owners, with access control lists, and on file systems that refuse what a local one allows.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_int, c_long, sock_filter};
use rustix::fs::{XattrFlags, getxattr, setxattr};
use tempfile::TempDir;

use super::{contents, read, shards, write};
use crate::{Outcome, command, run_in};

const NOBODY: u32 = 65_534;
const ACL: &str = "system.posix_acl_access";

/// The call that the C library's `rename` makes.
#[cfg(target_arch = "x86_64")]
const RENAME: c_long = libc::SYS_rename;
#[cfg(target_arch = "aarch64")]
const RENAME: c_long = libc::SYS_renameat;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const RENAME: c_long = libc::SYS_renameat2;

/// Runs the program under a seccomp filter, by which the system call `call` fails with `error`.
fn run_refusing(folder: &TempDir, args: &str, call: c_long, error: c_int) -> Outcome {
    let instruction = |code: u32, k: u32, jf: u8| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        instruction(BPF_JMP | BPF_JEQ, call as u32, 1),
        instruction(BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32, 0),
        instruction(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let install = move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: the calls take numbers, and a pointer to a program that outlives them.
        let has_failed = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &raw const program) != 0
        };
        if has_failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
    };
    let mut command = command(args);
    // SAFETY: between fork and exec this only makes system calls.
    unsafe { command.pre_exec(install) };
    Outcome::of(command.current_dir(folder))
}

/// A folder with the checkpoint `0`, which has `mode` and which the next count will replace.
fn damaged_checkpoint(mode: u32) -> TempDir {
    let folder = shards("8", 1);
    write(&folder, "0", &read(&folder, "0").replacen("done", "dome", 1));
    fs::set_permissions(folder.path().join("0"), fs::Permissions::from_mode(mode)).unwrap();
    folder
}

/// The owner, the group, the mode and the ACL.
fn access(folder: &TempDir, name: &str) -> (u32, u32, u32, Option<Vec<u8>>) {
    let path = folder.path().join(name);
    let metadata = fs::metadata(&path).unwrap();
    let mut acl = [0; 256];
    let acl = getxattr(&path, ACL, &mut acl).ok().map(|len| acl[..len].to_vec());
    (metadata.uid(), metadata.gid(), metadata.mode() & 0o777, acl)
}

/// Lets the owner and `nobody` read and write, and the group do nothing. False if the file system has no ACLs.
fn share_with_nobody(path: &Path, attribute: &str) -> bool {
    // The tag, the permissions and the id, for the owner, a named user, the group, the mask and the others.
    let entries: [(u16, u16, u32); 5] = [(0x01, 6, !0), (0x02, 6, NOBODY), (0x04, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
    let mut acl = 2u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in entries {
        acl.extend(tag.to_le_bytes());
        acl.extend(permissions.to_le_bytes());
        acl.extend(id.to_le_bytes());
    }
    setxattr(path, attribute, &acl, XattrFlags::empty()).inspect_err(|cause| eprintln!("skipped: {cause}")).is_ok()
}

/// False unless this is root.
fn give_to_nobody(path: &Path) -> bool {
    chown(path, Some(NOBODY), Some(NOBODY)).inspect_err(|cause| eprintln!("skipped: {cause}")).is_ok()
}

#[test]
fn a_lock_that_is_refused_as_over_smb_is_taken_to_be_held() {
    let folder = shards("8", 1);
    for args in ["8 --checkpoint new", "verify 0 --log log"] {
        run_refusing(&folder, args, libc::SYS_flock, libc::EACCES).fails(1, "another process");
    }
    assert_eq!(read(&folder, "new") + &read(&folder, "log"), "");
}

#[test]
fn a_file_system_with_no_locks_gets_a_warning() {
    for error in [libc::ENOLCK, libc::ENOSYS, libc::EOPNOTSUPP] {
        let outcome = run_refusing(&tempfile::tempdir().unwrap(), "8 --checkpoint new", libc::SYS_flock, error);
        assert!(outcome.err.contains("cannot lock it"), "{outcome:?}");
        assert_eq!(outcome.result(), "92\n");
    }
}

#[test]
fn a_checkpoint_is_mended_where_modes_cannot_be_changed() {
    let folder = damaged_checkpoint(0o600);
    assert_eq!(run_refusing(&folder, "8 --checkpoint 0", libc::SYS_fchmod, libc::EPERM).result(), "92\n");
    assert_eq!((contents(&folder).len(), access(&folder, "0").2), (2, 0o600));
}

#[test]
fn root_leaves_a_file_and_its_copy_to_their_owner() {
    let folder = damaged_checkpoint(0o640);
    write(&folder, "report", "");
    if !["0", "report"].iter().all(|name| give_to_nobody(&folder.path().join(name))) {
        return;
    }
    let before = ["0", "0", "report"].map(|name| access(&folder, name));
    run_in(&folder, "8 --checkpoint 0").result();
    run_in(&folder, "merge 0 --report report").result();
    assert_eq!(["0", "0.damaged-1", "report"].map(|name| access(&folder, name)), before);
}

#[test]
fn another_group_gets_no_more_than_everyone() {
    let folder = damaged_checkpoint(0o664);
    if give_to_nobody(&folder.path().join("0")) {
        run_refusing(&folder, "8 --checkpoint 0", libc::SYS_fchown, libc::EPERM).result();
        assert_eq!(access(&folder, "0").2, 0o644);
    }
}

#[test]
fn an_acl_is_neither_lost_nor_gained() {
    for (name, attribute) in [("0", ACL), (".", "system.posix_acl_default")] {
        let folder = damaged_checkpoint(0o660);
        if share_with_nobody(&folder.path().join(name), attribute) {
            let before = access(&folder, "0");
            run_in(&folder, "8 --checkpoint 0").result();
            assert_eq!(["0", "0.damaged-1"].map(|name| access(&folder, name)), [before.clone(), before]);
        }
    }
}

#[test]
fn the_mask_of_an_acl_that_cannot_be_kept_does_not_go_to_the_group() {
    let folder = damaged_checkpoint(0o600);
    if share_with_nobody(&folder.path().join("0"), ACL) {
        run_refusing(&folder, "8 --checkpoint 0", libc::SYS_fsetxattr, libc::EPERM).result();
        assert_eq!(access(&folder, "0").2, 0o600);
    }
}

/// Linux gives `EBUSY` for a file that is mounted by itself.
#[test]
fn a_file_that_cannot_be_renamed_over_gets_the_true_cause_and_the_result_is_printed() {
    let folder = damaged_checkpoint(0o644);
    run_in(&folder, "8 --checkpoint sound").result();
    write(&folder, "out", "");
    let before = contents(&folder);
    for (args, result) in
        [("merge sound --report out", "92\n"), ("scale 6 --runs 1 --plot out", "median"), ("8 --checkpoint 0", "")]
    {
        let outcome = run_refusing(&folder, args, RENAME, libc::EBUSY);
        let is_cause_told =
            outcome.err.contains("cannot be renamed over it") && outcome.err.contains("mount its folder");
        assert!(outcome.status == Some(1) && is_cause_told && outcome.out.contains(result), "{outcome:?}");
    }
    assert_eq!(contents(&folder), before);
}
