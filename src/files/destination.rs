//! A result that is written in one piece: a report or a plot.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, RENAME};
use super::names::refuse_checkpoint_name;
use super::target::Target;
use crate::error::{Error, FileFault, Result, remedy_for_writing, shown};

/// Reads a file that is not empty from its start, and says whether it is of the kind being written.
pub type IsOwn = fn(BufReader<File>) -> bool;

/// A name under which a result is written in one piece.
pub struct Destination {
    path: PathBuf,
    noun: &'static str,
    is_own: IsOwn,
}

impl Destination {
    /// Fails if the result could not be written, so that no work is done in vain. It changes no file, and leaves none
    /// behind. `noun` is what the result is, such as "report".
    pub fn check(path: &Path, noun: &'static str, is_own: IsOwn) -> Result<Self> {
        refuse_checkpoint_name(path, noun)?;
        let destination = Self { path: path.to_owned(), noun, is_own };
        if let Target::File(target) = destination.target()? {
            Draft::new(&target, b"").map_err(|cause| destination.failure(cause))?;
        }
        Ok(destination)
    }

    /// Looks at what has the name now, since that may have changed during the work, and then writes `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let written = match self.target()? {
            Target::Open(mut stream) => stream.write_all(bytes),
            Target::Device => File::options().append(true).open(&self.path).and_then(|mut it| it.write_all(bytes)),
            Target::File(target) => Draft::new(&target, bytes).and_then(|draft| draft.commit(RENAME)),
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn target(&self) -> Result<Target> {
        let target = Target::of(&self.path).map_err(|cause| self.failure(cause))?;
        if let Target::File(path) = &target
            && !self.may_replace(path).map_err(|cause| self.failure(cause))?
        {
            let cause = format!("{} holds something other than an earlier {}", shown(&self.path), self.noun);
            let remedy = "name another file, or delete that one if you no longer need it";
            return Err(Error::Invalid(format!("{cause}, so it is left as it is; {remedy}")));
        }
        Ok(target)
    }

    fn may_replace(&self, path: &Path) -> io::Result<bool> {
        // Opening it for writing refuses a folder, and a file that its owner has made read-only.
        match File::options().read(true).write(true).open(path) {
            Ok(file) => Ok(file.metadata()?.len() == 0 || (self.is_own)(BufReader::new(file))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(true),
            Err(cause) => Err(cause),
        }
    }

    fn failure(&self, cause: io::Error) -> Error {
        let remedy = remedy_for_writing(&cause);
        FileFault::Unwritable(cause.kind()).at(&self.path, format!("cannot write the {}: {cause}; {remedy}", self.noun))
    }
}
