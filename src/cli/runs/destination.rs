//! Writing a report, so that a failure spares whatever was there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::{Builder, NamedTempFile};

use crate::cli::console::shown;
use crate::cli::wrong_usage;

/// A path that a report can be written to.
pub struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Changes no file, and leaves none behind.
    pub fn check(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        // `--report *.ckpt` takes the first checkpoint for the report.
        let mut start = Vec::new();
        if path.is_file() {
            let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        }
        let is_ours =
            String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').trim_start().starts_with("nqueens ");
        if is_ours || inputs.iter().any(|input| input == path) {
            let cause = format!("{} is a checkpoint or a log, which the report would replace", shown(path));
            return Err(wrong_usage(format!("{cause}; name another file for it")));
        }
        let destination = Self(path);
        let probe = || {
            if path.is_file() || path.is_dir() {
                File::options().write(true).open(path)?;
            }
            destination.draft().map(drop)
        };
        probe().with_context(|| destination.failure())?;
        Ok(destination)
    }

    /// Where to write first, so that a full disk spares an earlier report, and the name to give that. Nothing for a
    /// device or a pipe.
    fn draft(&self) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
        let target = match fs::metadata(self.0) {
            Ok(metadata) if !metadata.is_file() => return Ok(None),
            Ok(_) => fs::canonicalize(self.0)?,
            Err(_) => std::path::absolute(self.0)?,
        };
        // A report is for others to read, so it gets the permissions of any new file.
        let draft = Builder::new().make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
        Ok(Some((draft, target)))
    }

    pub fn write(&self, record: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string_pretty(record)? + "\n";
        let write = || match self.draft()? {
            None => File::options().write(true).open(self.0)?.write_all(text.as_bytes()),
            Some((mut draft, target)) => {
                draft.write_all(text.as_bytes()).and_then(|()| Ok(draft.into_temp_path().persist(target)?))
            }
        };
        write().with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("{}: cannot write the report; check the folder, its permissions and its free space", shown(self.0))
    }
}
