//! `examples/machines.sh`, with a stand-in for `ssh`. `.ci/machines` runs it on the real one.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::{read, write};
use crate::{Outcome, run_in};

/// Notes its arguments up to the script's own options, and runs the command here.
const SSH: &str = r#"words=$*
echo "${words%% -o BatchMode*}" >>../logins
exec "${@: -1}""#;

/// A folder with the stand-in and a list of machines.
fn listing(machines: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "ssh", SSH);
    write(&folder, "machines", machines);
    folder
}

/// Counts `size` in `shards` in the subfolder `run`.
fn deal(folder: &TempDir, size: u32, shards: u32, options: &[&str]) -> Outcome {
    let mut bash = Command::new("bash");
    bash.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/machines.sh"));
    bash.args([&size.to_string(), &shards.to_string(), "run", "machines"]).args(options);
    bash.env("NQUEENS", env!("CARGO_BIN_EXE_nqueens")).env("PARALLEL_SSH", "bash ../ssh");
    Outcome::of(bash.current_dir(folder))
}

fn remove(folder: &TempDir, name: &str) {
    fs::remove_file(folder.path().join(name)).unwrap();
}

#[test]
fn a_board_file_that_has_changed_is_refused_and_another_way_to_write_the_board_is_not() {
    let folder = listing("box");
    let name = "it's $(a) board";
    let path = folder.path().join(name);
    let options = ["--board", path.to_str().unwrap()];
    write(&folder, name, ".Q..\n....\n....\n....\n");
    assert_eq!(deal(&folder, 4, 2, &options).result(), "1\n");
    assert_eq!(deal(&folder, 4, 2, &["--place", "0:1", "-t", "1"]).result(), "1\n");

    write(&folder, name, "Q...\n....\n....\n....\n");
    deal(&folder, 4, 2, &options).fails(2, "another run");
    remove(&folder, "run/definition");
    deal(&folder, 4, 2, &options).fails(2, "another run");
}

#[test]
fn shards_that_have_not_started_take_the_method_of_the_folder_on_every_machine() {
    for lost in ["run/definition", "run/nqueens-12-0-of-3.ckpt"] {
        let folder = listing(":\nbox");
        deal(&folder, 12, 3, &["--method", "colour"]).result();
        for name in [lost, "run/nqueens-12-1-of-3.ckpt", "run/nqueens-12-2-of-3.ckpt"] {
            remove(&folder, name);
        }
        deal(&folder, 12, 3, &["--method", "join"]).fails(2, "--method colour");
        assert_eq!(deal(&folder, 12, 3, &[]).result(), "14200\n");
        assert_eq!(run_in(&folder, "status run --format json").json()["method"], "colour");
    }
}

#[test]
fn a_folder_with_other_files_is_left_as_it_is() {
    for name in ["run/total", "run/run", "run/definition", "run/report.json"] {
        let folder = listing(":");
        fs::create_dir(folder.path().join("run")).unwrap();
        write(&folder, name, "my notes\n");
        assert_eq!(deal(&folder, 8, 2, &[]).status, Some(2), "{name}");
        assert_eq!(read(&folder, name), "my notes\n");
        assert_eq!(fs::read_dir(folder.path().join("run")).unwrap().count(), 1);
    }
}

#[test]
fn a_shard_takes_the_place_only_of_a_checkpoint_which_is_kept() {
    let folder = listing("box");
    let shard = "run/nqueens-8-0-of-1.ckpt";
    deal(&folder, 8, 1, &[]).result();
    let damaged = read(&folder, shard).replacen("run n=8", "run n=?", 1);

    write(&folder, shard, "my notes\n");
    deal(&folder, 8, 1, &[]).fails(2, "not a checkpoint");
    assert_eq!(read(&folder, shard), "my notes\n");

    write(&folder, shard, &damaged);
    assert_eq!(deal(&folder, 8, 1, &[]).result(), "92\n");
    let mut earlier = fs::read_dir(folder.path().join("run/earlier")).unwrap();
    assert!(earlier.any(|entry| fs::read_to_string(entry.unwrap().path()).unwrap() == damaged));
}

#[test]
fn each_form_of_a_login_reaches_ssh_as_ssh_takes_it() {
    let forms = [
        ("2/box", "box"),
        ("@group/me@box", "me@box"),
        ("@group/4/box:2222 # rented", "ssh://box:2222"),
        ("me@2001:db8::1", "me@2001:db8::1"),
        ("bash ../ssh me@box -p 2222", "me@box -p 2222"),
        ("bash ../ssh -J a,b me@box", "-J a,b me@box"),
        ("$HOME;x", "$HOME;x"),
    ];
    let folder = listing(&(forms.map(|(line, _)| line).join("\n") + "\n2/:"));
    assert_eq!(deal(&folder, 12, 8, &[]).result(), "14200\n");
    let logins = read(&folder, "logins");
    assert_eq!(logins.lines().count(), forms.len(), "{logins}");
    for (line, arguments) in forms {
        assert!(logins.lines().any(|login| login == arguments), "{line}: {logins}");
    }
}

#[test]
fn options_that_the_script_sets_itself_are_refused() {
    let folder = listing(":");
    for option in ["--shard=0/2", "--checkpoint=x", "--skip=x", "--unique"] {
        deal(&folder, 8, 2, &[option]).fails(2, "cannot be used");
    }
    assert_eq!(fs::read_dir(folder.path().join("run")).unwrap().count(), 0);
}
