//! Locks, renames and syncs on file systems that are unlike the local one.

use std::cell::Cell;

use super::*;

#[test]
fn a_lock_is_waited_for_while_its_holder_ends() {
    for needs_stand_in in [|_: &File| false, |_: &File| true] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        let open = |pause: &mut dyn FnMut()| Held::open_with(&path, "", &|_| {}, writable, needs_stand_in, pause);
        let mut holder = Some(open(&mut || {}).unwrap());
        assert!(matches!(open(&mut || {}), Err(Error::Checkpoint { fault: FileFault::InUse, .. })));
        assert!(open(&mut || holder = None).is_ok());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn where_locks_keep_readers_out_the_file_itself_is_never_locked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let mut held = Held::open_with(&path, "", &|_| {}, writable, |_| true, || {}).unwrap();
    assert!(File::open(&path).unwrap().try_lock().is_ok());
    held.replace("shorter\n").unwrap();
    assert!(File::open(&path).unwrap().try_lock().is_ok() && held.is_untouched());
}

#[test]
fn a_file_system_that_cannot_sync_gets_one_warning_and_a_failing_one_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let warnings = Cell::new(0);
    let mut held = Held::open(file.path(), "", &|_| {}).unwrap();
    let warn = |_: &str| warnings.update(|n| n + 1);
    #[cfg(unix)]
    assert!(held.excuse(Err(rustix::io::Errno::OPNOTSUPP.into()), &warn).is_ok());
    assert!(held.excuse(Err(io::ErrorKind::Unsupported.into()), &warn).is_ok());
    assert!(held.excuse(Err(io::ErrorKind::StorageFull.into()), &warn).is_err());
    assert_eq!(warnings.get(), 1);
}

/// The mock fails as Linux's SMB client did, and then also once for no reason.
#[cfg(target_os = "linux")]
#[test]
fn beside_a_stand_in_nothing_is_open_at_a_rename_and_the_path_keeps_the_work() {
    for failures in [0, 1] {
        let folder = tempfile::tempdir().unwrap();
        let renames = Cell::new(0);
        let path = folder.path().join("run");
        let mut held = Held::open_with(&path, "", &|_| {}, writable, |_| true, || {}).unwrap();
        let rename = |from: &Path, to: &Path| {
            let mut open = fs::read_dir("/proc/self/fd")?.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
            if renames.replace(renames.get() + 1) < failures || open.any(|path| path == from || path == to) {
                return fs::remove_file(to).and(Err(io::ErrorKind::NotFound.into()));
            }
            fs::rename(from, to)
        };
        held.replace_with("work\n", &rename).unwrap();
        held.append("more\n", &|_| {}).unwrap();
        assert_eq!((&*fs::read_to_string(&path).unwrap(), renames.get()), ("work\nmore\n", failures + 1));
    }
}

#[test]
fn a_file_that_has_the_name_of_the_stand_in_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join(".run.lock");
    fs::write(&other, "mine").unwrap();
    drop(Held::open_with(&folder.path().join("run"), "", &|_| {}, writable, |_| true, || {}).unwrap());
    assert_eq!(fs::read_to_string(other).unwrap(), "mine");
}
