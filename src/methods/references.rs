//! The reference programs of `examples`, which were written from the docs and share no code with the crate.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::Shard;

/// A reference that is built, in a folder of its own.
pub(super) struct Reference(TempDir);

impl Reference {
    pub(super) fn build(example: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/{example}.rs"));
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        assert!(rustc.arg("-O").arg(source).arg("-o").arg(folder.path().join("program")).status().unwrap().success());
        Self(folder)
    }

    /// What it prints of the tasks of `shard`, which has at least one.
    pub(super) fn sets(&self, size: usize, shard: Shard) -> String {
        let arguments = [size.to_string(), shard.to_string(), "--sets".to_owned()];
        let output = Command::new(self.0.path().join("program")).args(arguments).output().unwrap();
        assert!(output.status.success() && !output.stdout.is_empty());
        String::from_utf8(output.stdout).unwrap()
    }
}
