//! The one rule for files, on each writer: only what is its own is replaced, and a stream is written as a stream.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;
use tempfile::TempDir;

use super::{contents, forge, read, run_folder, shards, shell, write};
use crate::run_in;

fn mode(folder: &TempDir, name: &str) -> u32 {
    fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777
}

fn set_mode(folder: &TempDir, name: &str, mode: u32) {
    fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(mode)).unwrap();
}

fn damage(folder: &TempDir, name: &str) {
    write(folder, name, &read(folder, name).replacen("done", "dome", 1));
}

#[test]
fn a_report_to_a_stream_goes_between_the_other_lines() {
    let folder = shards("8", 1);
    for script in [
        "echo before > job; nqueens merge 0 --report /dev/stdout >> job; echo after >> job",
        "{ echo before; nqueens merge 0 --report /dev/stdout; echo after; } > job",
        "{ echo before; nqueens merge 0 --report /dev/fd/3 3>&1; echo after; } > job",
        "{ echo before; nqueens merge 0 --report /dev/stdout; echo after; } | cat > job",
        "{ echo before; nqueens merge 0 --report job; echo after; } > job",
    ] {
        shell(&folder, script).result();
        let job = read(&folder, "job");
        let report = job.strip_prefix("before\n").and_then(|rest| rest.strip_suffix("92\nafter\n")).expect(script);
        assert_eq!(serde_json::from_str::<Value>(report).unwrap()["solutions"], "92");
    }
    shell(&folder, "mkfifo pipe; cat pipe > piped & nqueens merge 0 --report pipe; wait").result();
    assert!(read(&folder, "piped").contains("nqueens report"));
}

#[test]
fn a_stream_cannot_be_a_checkpoint_or_a_log() {
    let folder = shards("8", 1);
    for command in ["8 --checkpoint", "verify 0 --log"] {
        shell(&folder, &format!("nqueens {command} /dev/stdout >> job")).fails(1, "not a regular file");
        assert_eq!(read(&folder, "job"), "");
    }
}

#[test]
fn a_report_replaces_only_an_empty_file_or_an_earlier_report() {
    let folder = shards("8", 1);
    write(&folder, "out", "");
    run_in(&folder, "merge 0 --report out").result();
    run_in(&folder, "merge 0 --report out --unique").result();
    let report = read(&folder, "out");
    assert!(report.contains("\"unique\": \"12\""));

    let damaged_checkpoint = read(&folder, "0").replacen('n', "X", 1);
    for text in ["my notes\n", "{\"report\": \"sales\"}", &damaged_checkpoint, &format!("{report}my notes\n")] {
        write(&folder, "other", text);
        run_in(&folder, "merge 0 --report other").fails(2, "other than an earlier report");
        assert_eq!(read(&folder, "other"), text);
    }
}

#[test]
fn links_and_modes_are_kept() {
    let folder = shards("8", 1);
    let commands = [("report", "merge 0 --report"), ("checkpoint", "8 --checkpoint"), ("log", "verify 0 --log")];
    for (name, command) in commands {
        let link = folder.path().join(format!("to-{name}"));
        symlink(name, &link).unwrap();
        run_in(&folder, &format!("{command} to-{name}")).result();
        assert!(read(&folder, name).contains("nqueens"), "{name}");
        for kept_mode in [0o600, 0o666] {
            set_mode(&folder, name, kept_mode);
            damage(&folder, name);
            run_in(&folder, &format!("{command} to-{name}")).result();
            assert!(link.is_symlink() && mode(&folder, name) == kept_mode, "{name}");
        }
    }
    assert_eq!(mode(&folder, "to-checkpoint.damaged-1"), 0o600);
}

#[test]
fn no_file_beside_a_checkpoint_is_written_or_deleted() {
    let folder = shards("8", 1);
    write(&folder, "0.damaged-1", "mine");
    write(&folder, "notes", "mine");
    for name in ["0.rewriting", "0.dropped-1"] {
        symlink("notes", folder.path().join(name)).unwrap();
    }
    let mut before = contents(&folder);
    before.remove(&folder.path().join("0"));

    damage(&folder, "0");
    run_in(&folder, "8 --checkpoint 0").result();
    forge(&folder, "0", "0");
    assert_eq!(run_in(&folder, "verify 0 --sample all --drop").status, Some(1));

    let mut after = contents(&folder);
    for made in ["0", "0.damaged-2", "0.dropped-2"] {
        after.remove(&folder.path().join(made)).expect(made);
    }
    assert_eq!(after, before);
}

#[test]
fn notes_that_quote_a_run_are_not_its_checkpoint() {
    let folder = shards("8", 1);
    let whole = read(&folder, "0");
    let record = whole.lines().find(|line| line.starts_with("done")).unwrap();
    for notes in [
        format!("my notes\n{record}\n"),
        format!("{record}\nis the first record"),
        format!("nqueens\n{record}\n"),
        format!("nqueens checkpoint notes\n{record}\n"),
        format!("my notes\n{}\n{record}\n", whole.lines().nth(1).unwrap()),
        format!("my notes\n{whole}"),
    ] {
        write(&folder, "notes", &notes);
        run_in(&folder, "8 --checkpoint notes").fails(1, "not a checkpoint");
        assert_eq!((read(&folder, "notes"), contents(&folder).len()), (notes, 2));
    }
}

#[test]
fn a_checkpoint_whose_start_is_lost_or_garbled_is_mended() {
    let folder = shards("10", 1);
    let whole = read(&folder, "0");
    let after_first_line = &whole[whole.find('\n').unwrap()..];
    for damaged in [whole[60..].to_owned(), format!("garbage garbage garbage garbage{after_first_line}")] {
        write(&folder, "damaged", &damaged);
        let resumed = run_in(&folder, "10 --checkpoint damaged --format json").json();
        assert_eq!(resumed["resumed_tasks"], resumed["tasks"]);
    }
}

#[test]
fn only_a_checkpoint_gets_the_name_of_one() {
    let folder = run_folder("8", 1);
    std::os::unix::fs::symlink("run/r.ckpt", folder.path().join("link")).unwrap();
    let through_a_link = ["merge run --report link", "verify run --log link"];
    for command in ["merge run --report run/r.ckpt", "verify run --log run/v.CKPT"].into_iter().chain(through_a_link) {
        run_in(&folder, command).fails(2, "ends in .ckpt");
    }
    assert_eq!(fs::read_dir(folder.path().join("run")).unwrap().count(), 1);
}

#[test]
fn a_checkpoint_that_was_deleted_is_not_made_again_by_a_drop() {
    let folder = shards("8", 1);
    forge(&folder, "0", "0");
    let path = folder.path().join("0");
    let saved = nqueens::SavedRun::open(&[&path]).unwrap();
    let found = nqueens::Counter::new().verify(&saved, usize::MAX).unwrap();
    fs::remove_file(&path).unwrap();
    assert!(saved.drop_batches(&found.differences).is_err() && !path.exists());
}
