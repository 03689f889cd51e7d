//! Checkpoints that are deleted, replaced, padded, protected or oddly named.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Running, forge, halve, read, shards, wait_until, write};
use crate::{Outcome, in_shell, run_in};

const ENDLESS: &str = "23 --method join -t 1 --checkpoint run";

fn tasks_in(folder: &tempfile::TempDir, name: &str) -> u64 {
    nqueens::SavedRun::open(&[folder.path().join(name)]).map_or(0, |saved| saved.tasks_done())
}

/// Runs `script` while the count is stopped, so that no save comes between its parts.
fn meddle(folder: &tempfile::TempDir, running: &Running, script: &str) {
    let script = format!("kill -STOP {0}; {script}; kill -CONT {0}", running.0.id());
    assert!(Command::new("sh").args(["-ec", &script]).current_dir(folder).status().unwrap().success());
}

#[test]
fn a_checkpoint_that_is_taken_away_is_written_again() {
    for script in ["rm run", ": > run", "cp run b; mv b run", "mv run b", "head -n 3 before > run"] {
        let folder = tempfile::tempdir().unwrap();
        let mut running = Running::until(&folder, ENDLESS, "run", "done");
        meddle(&folder, &running, &format!("cp run before; {script}"));
        let mut lines = BufReader::new(running.0.stderr.as_mut().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().contains("written again"), "{script}");
        let restored = tasks_in(&folder, "run");
        assert!(restored >= tasks_in(&folder, "before"), "{script}");
        wait_until(|| tasks_in(&folder, "run") > restored);
        if script == "rm run" {
            run_in(&folder, ENDLESS).fails(1, "another process");
        }
    }
}

#[test]
fn another_file_in_its_place_is_never_written_to_and_the_work_is_rescued() {
    for script in ["cp 0 run", "cp 0 b; mv b run", "echo notes > 0; cp 0 run"] {
        let folder = shards("10", 1);
        let mut running = Running::until(&folder, ENDLESS, "run", "done");
        let mut message = String::new();
        // The stop may fall between a look at the file and the write that follows it, unless saves have become rare.
        wait_until(|| read(&folder, "run").matches("\nwork ").count() > 2);
        meddle(&folder, &running, &format!("cp run before; {script}"));
        running.0.stderr.as_mut().unwrap().read_to_string(&mut message).unwrap();
        assert!(running.0.wait().unwrap().code() == Some(1) && message.contains("run.rescued-1"), "{message}");
        assert_eq!(read(&folder, "run"), read(&folder, "0"));
        assert!(tasks_in(&folder, "run.rescued-1") >= tasks_in(&folder, "before"));
    }
}

#[test]
fn an_endless_or_padded_file_is_refused() {
    let folder = shards("10", 1);
    let in_little_memory =
        |script: &str| Outcome::of(in_shell(&format!("ulimit -v 400000; {script}"), "").current_dir(&folder));
    in_little_memory(r#"(cat 0; yes damaged) | "$@" merge /dev/stdin"#).fails(1, "64 MiB");
    in_little_memory(r#"yes "$(printf '%99s')" | "$@" merge /dev/stdin"#).fails(1, "64 MiB");
    run_in(&folder, "verify 0 --log log").result();
    fs::File::options().write(true).open(folder.path().join("log")).unwrap().set_len(1 << 30).unwrap();
    for command in ["verify 0 --log log", "merge 0 --report out --verified log"] {
        in_little_memory(&format!(r#""$@" {command} "#)).fails(1, "64 MiB, the limit for a log");
    }
    fs::File::options().write(true).open(folder.path().join("0")).unwrap().set_len(1 << 30).unwrap();
    for command in ["merge 0", "status 0", "verify 0", "10 --checkpoint 0", "10 --skip 0"] {
        in_little_memory(&format!(r#""$@" {command} "#)).fails(1, "64 MiB");
    }
}

#[test]
fn a_read_only_file_gives_its_total_if_it_is_finished() {
    let folder = shards("10", 1);
    write(&folder, "half", &read(&folder, "0"));
    halve(&folder, "half");
    // Root may write anything, so it runs a copy of the program as nobody.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_nqueens")).arg(folder.path()).status().unwrap().success());
    for (name, mode) in [("0", 0o444), ("half", 0o444), (".", 0o755)] {
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    let resume = |name: &str| {
        let mut command = Command::new(folder.path().join("nqueens"));
        if fs::metadata(&folder).unwrap().uid() == 0 {
            command.uid(65_534);
        }
        Outcome::of(command.args(["10", "--checkpoint", name]).current_dir(&folder))
    };
    assert_eq!(resume("0").result(), "724\n");
    resume("half").fails(1, "cannot write the checkpoint");
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let folder = shards("9", 2);
    let name = "a\x1b[2J\x07\u{9b}b";
    forge(&folder, "0", name);
    write(&folder, name, &(read(&folder, name) + "do"));
    run_in(&folder, "8 --checkpoint other").result();
    for command in [
        "verify {} --sample 999",
        "merge 0 {}",
        "merge {} other",
        "merge {}x",
        "status {}",
        "9 --shard 0/2 --checkpoint {}",
    ] {
        let Outcome { out, err, .. } = run_in(&folder, &command.replace("{}", name));
        let all = out + &err;
        assert!(all.contains("[2J") && all.chars().all(|letter| letter == '\n' || !letter.is_control()), "{all:?}");
    }
}
