//! What the name of a file says about it.

use std::path::Path;

use super::target::Target;
use crate::error::{Error, Result, shown};

/// Whether a folder that is named in place of its checkpoints stands for this file. As in a shell, hidden files are
/// left out, such as those that macOS and rsync put beside others.
pub(crate) fn has_checkpoint_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ckpt"))
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}

/// Any other file with the name of a checkpoint would keep its folder from being merged.
pub(crate) fn refuse_checkpoint_name(path: &Path, noun: &str) -> Result<()> {
    let linked = match Target::of(path) {
        Ok(Target::File(linked)) => linked,
        _ => path.to_owned(),
    };
    if let Some(name) = [path, &linked].into_iter().find(|name| has_checkpoint_name(name)) {
        let cause = format!("{} would be taken for a checkpoint, since its name ends in .ckpt", shown(name));
        return Err(Error::Invalid(format!("{cause}; give the {noun} another name")));
    }
    Ok(())
}

pub(crate) fn are_one_file(one: &Path, other: &Path) -> bool {
    one == other || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}
