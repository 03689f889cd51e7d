//! Shards, and the commands that read their checkpoints.

mod division;
mod files;
mod folders;
mod limits;
mod machines;
mod mending;
mod ownership;
mod recounts;
mod referee;
mod slurm;
mod systems;

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::{Outcome, command, run_in};

const METHODS: [&str; 3] = ["dfs", "join", "colour"];

fn read(folder: &impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap_or_default()
}

fn write(folder: &impl AsRef<Path>, name: &str, text: &str) {
    fs::write(folder.as_ref().join(name), text).unwrap();
}

/// Leaves the first half of a file, as a kill might.
fn halve(folder: &TempDir, name: &str) {
    let text = read(folder, name);
    write(folder, name, &text[..text.len() / 2]);
}

/// The name and the bytes of each file.
fn contents(folder: &TempDir) -> std::collections::BTreeMap<std::path::PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    assert!((0..60_000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(2)), false).1));
}

/// A process that is killed when dropped.
struct Running(Child);

impl Running {
    /// Returns once the file `name` has a line that starts with `word`.
    fn until(folder: &TempDir, args: &str, name: &str, word: &str) -> Self {
        let child = command(args).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let running = Self(child);
        wait_until(|| read(folder, name).contains(&format!("\n{word} ")));
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A folder with the finished files `0`, `1`... of `run`.
fn shards(run: &str, count: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..count {
        run_in(&folder, &format!("{run} --shard {index}/{count} --checkpoint {index}")).result();
    }
    folder
}

/// Copies the file `from` with 8 added to the subtotal of its first record, and the checksum made right.
fn forge(folder: &TempDir, from: &str, to: &str) {
    forge_with(folder, from, to, |fields| fields[2] = (fields[2].parse::<u128>().unwrap() + 8).to_string());
}

/// The same with any change to the fields `done`, `0..1`, the subtotal, the kernels and the slide sum.
fn forge_with(folder: &TempDir, from: &str, to: &str, change: impl Fn(&mut [String])) {
    let text = read(folder, from);
    let line = text.lines().find(|line| line.starts_with("done 0..1 ")).unwrap();
    let mut fields = Vec::from_iter(line.rsplit_once(' ').unwrap().0.split(' ').map(str::to_owned));
    change(&mut fields);
    write(folder, to, &text.replace(line, &sealed(&text, &fields.join(" "))));
}

/// `line` with the checksum that it needs in the file `text`.
fn sealed(text: &str, line: &str) -> String {
    let (run, _) = text.lines().nth(1).unwrap().rsplit_once(' ').unwrap();
    format!("{line} {:08x}", crc32fast::hash(format!("{run}{line}").as_bytes()))
}

/// A folder with the finished files `run/0.ckpt`, `run/1.ckpt`... of `run`.
fn run_folder(run: &str, count: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("run")).unwrap();
    for index in 0..count {
        run_in(&folder, &format!("{run} --shard {index}/{count} --checkpoint run/{index}.ckpt")).result();
    }
    folder
}

/// Runs `script`, in which `nqueens` is the program.
fn shell(folder: &TempDir, script: &str) -> Outcome {
    let script = format!("program=$1; nqueens() {{ \"$program\" \"$@\"; }}; set -e; {script}");
    Outcome::of(crate::in_shell(&script, "").current_dir(folder))
}

/// Runs the last line of `status run` until that is the merge. Gives its output, and the number of commands before it.
fn follow_status(folder: &TempDir) -> (String, usize) {
    let step = |commands| {
        let status = run_in(folder, "status run").result();
        let next = status.lines().last().unwrap();
        let out = shell(folder, next).result();
        next.starts_with("nqueens merge").then_some((out, commands))
    };
    (0..20).find_map(step).unwrap()
}

#[test]
fn shards_merge_to_the_total_in_any_order_and_with_repeats() {
    for (run, total) in [
        ("12 --method dfs", "14200\n"),
        ("13 --method join", "73712\n"),
        ("8 --place b4,d5 --method join", "2\n"),
        ("3", "0\n"),
    ] {
        assert_eq!(run_in(&shards(run, 3), "merge 2 0 1 0").result(), total);
    }
    let merged = run_in(&shards("12", 2), "merge 0 1 --unique --format json").json();
    assert!(merged["solutions"] == "14200" && merged["unique"] == "1787" && merged["complete"] == true, "{merged}");
}

#[test]
fn a_subtotal_never_looks_like_a_total() {
    assert!(run_in(&".", "10 --shard 1/2 -q").result().ends_with(" (subtotal of shard 1/2)\n"));
    assert_eq!(run_in(&".", "10 --shard 1/2 --format json").json()["complete"], false);
    assert_eq!(run_in(&".", "10 --shard 0/1").result(), "724\n");
}

#[test]
fn missing_work_gives_no_total_and_names_the_shards() {
    let folder = shards("12 --method join", 6);
    let text = fs::read_to_string(folder.path().join("1")).unwrap();
    fs::write(folder.path().join("1"), &text[..text.len() / 2]).unwrap();
    for cut_in_header in [0, 9, 21, 50] {
        fs::write(folder.path().join("3"), &text[..cut_in_header]).unwrap();
        run_in(&folder, "merge 0 1 2 3").fails(1, "--array=1,3-5\n");
    }
    run_in(&folder, "merge 0 1 2 3").fails(1, "%");
    // A half-finished copy does no harm beside the finished file.
    fs::write(folder.path().join("whole"), text).unwrap();
    run_in(&folder, "merge 0 1 whole 2 4 5").fails(1, "--array=3\n");
}

#[test]
fn files_of_different_runs_are_refused() {
    let folder = shards("10", 2);
    for (index, other) in
        ["11 --shard 1/2", "10 --shard 1/2 --split-rows 3", "10 --shard 1/2 --method join", "10 --shard 1/2 --block a1"]
            .iter()
            .enumerate()
    {
        run_in(&folder, &format!("{other} --checkpoint other{index}")).result();
        run_in(&folder, &format!("merge 0 other{index}")).fails(1, "different run");
    }
    run_in(&folder, "merge 0 absent").fails(1, "absent");
}

#[test]
fn a_forged_subtotal_is_caught_by_verify_by_merge_and_by_the_table() {
    for method in METHODS {
        let folder = shards(&format!("11 --method {method}"), 2);
        forge(&folder, "1", "forged");
        for route in ["auto"].iter().chain(&METHODS).map(|method| format!("--method {method}")) {
            assert!(run_in(&folder, &format!("verify 0 1 --sample 9999 {route}")).result().contains("all agree"));
            let outcome = run_in(&folder, &format!("verify 0 forged --sample 9999 {route}"));
            assert!(outcome.status == Some(1) && outcome.out.starts_with("forged: tasks 0..1 differ"), "{outcome:?}");
        }
        run_in(&folder, "merge 0 1 forged").fails(1, "disagrees");
        run_in(&folder, "merge 0 forged").fails(1, "WRONG COUNT");
    }
}

#[test]
fn a_difference_fails_verify_even_if_nobody_reads_it() {
    let folder = shards("9", 1);
    forge(&folder, "0", "forged");
    let (_, closed_pipe) = std::io::pipe().unwrap();
    Outcome::of(command("verify forged --sample 9999").current_dir(&folder).stdout(closed_pipe)).fails(1, "differs");
}

#[test]
fn verify_counts_a_repeated_batch_once() {
    assert_eq!(
        run_in(&shards("8 --split-rows 1 --symmetry none", 1), "verify 0 0 --format json").json()["saved_batches"],
        8
    );
}

#[test]
fn verify_takes_a_kernel_that_had_no_part_in_the_count() {
    let folder = shards("11", 1);
    let kernels = nqueens::Kernel::usable();
    let found = run_in(&folder, "verify 0 --sample 5 --format json").json();
    assert_eq!(
        (&found["checked_batches"], &found["kernels"][0]),
        (&5.into(), &kernels[kernels.len().saturating_sub(2)].to_string().into())
    );
}

#[test]
fn verify_takes_the_kernel_that_was_named_or_refuses() {
    let folder = shards("9 --method colour", 1);
    for kernel in nqueens::Kernel::usable() {
        let found = run_in(&folder, &format!("verify 0 --kernel {kernel} --format json")).json();
        assert_eq!(found["kernels"], serde_json::json!([kernel.to_string()]));
        let plain = run_in(&folder, &format!("verify 0 --method dfs --kernel {kernel}"));
        match kernel {
            nqueens::Kernel::Scalar => assert!(plain.result().contains("by dfs with scalar")),
            _ => plain.fails(2, "leave out --kernel or --method"),
        }
    }
}

/// A recount would put the forged subtotal right.
#[test]
fn resuming_does_not_recount_saved_work() {
    let folder = shards("8 --place b4,d5 --method join", 1);
    let run = "8 --place b4,d5 --checkpoint forged";
    halve(&folder, "0");
    forge(&folder, "0", "forged");
    assert_eq!(run_in(&folder, run).result(), "10\n");
    let finished = fs::read(folder.path().join("forged")).unwrap();
    assert_eq!(run_in(&folder, run).result(), "10\n");
    assert_eq!(fs::read(folder.path().join("forged")).unwrap(), finished);
}
