//! The build script. It finds the commit that is being built, for checkpoints and reports to name.

use std::path::Path;
use std::process::Command;

const SOURCES: [&str; 3] = ["src", "Cargo.toml", "Cargo.lock"];

fn main() {
    SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    if let Some(commit) = packaged_commit().or_else(checked_out_commit) {
        println!("cargo::rustc-env=NQUEENS_COMMIT={commit}");
    }
}

/// `cargo package` leaves the commit in a file.
fn packaged_commit() -> Option<String> {
    let info = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let commit = info.split_once("\"sha1\"")?.1.split('"').nth(1)?;
    Some(marked(commit, info.contains("\"dirty\": true")))
}

fn checked_out_commit() -> Option<String> {
    // A copy of the sources inside some other repository has no commit.
    if !Path::new(".git").exists() {
        return None;
    }
    let git = |args: &[&str]| {
        let output = Command::new("git").arg("--no-optional-locks").args(args).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    // A commit changes the log of HEAD, if one is kept, and the file of the branch. With reftable it changes only the
    // list of tables, of which a worktree has one of its own beside the common one.
    let branch = git(&["symbolic-ref", "--quiet", "HEAD"]);
    let names = ["HEAD", "logs/HEAD", "reftable/tables.list"].into_iter().chain(branch.as_deref());
    let common = git(&["rev-parse", "--git-common-dir"]).map(|folder| format!("{folder}/reftable/tables.list"));
    for path in names.filter_map(|name| git(&["rev-parse", "--git-path", name])).chain(common) {
        if Path::new(&path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    let changes = git(&[["status", "--porcelain", "--"], SOURCES].concat())?;
    Some(marked(&git(&["rev-parse", "HEAD"])?, !changes.is_empty()))
}

fn marked(commit: &str, has_changes: bool) -> String {
    format!("{commit}{}", if has_changes { "-dirty" } else { "" })
}
