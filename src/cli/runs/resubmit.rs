//! The commands that finish a run.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use nqueens::{SavedFile, SavedRun};

use crate::cli::console::is_unprintable;
use crate::cli::human;

/// Rising numbers as `sbatch --array=` takes them, such as `1,4-6`.
pub fn array(numbers: &[u32]) -> String {
    let span = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => human::names(run).join(","),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(span).collect::<Vec<_>>().join(",")
}

/// Whether a shard that resumed from its own file alone would count saved work again, or leave some undone.
pub fn needs_skip(saved: &SavedRun) -> bool {
    let fullest: u64 = fullest_files(saved).values().map(|file| file.tasks_done()).sum();
    let is_mixed = saved.files().iter().any(|file| file.shard().count() != saved.shards());
    is_mixed || saved.tasks_tangled() > 0 || fullest < saved.tasks_done()
}

/// For each shard index, the file that has come furthest.
fn fullest_files(saved: &SavedRun) -> HashMap<u32, &SavedFile> {
    let mut files = Vec::from_iter(saved.files());
    files.sort_by_key(|file| file.tasks_done());
    files.into_iter().map(|file| (file.shard().index(), file)).collect()
}

/// Says why saved tasks are not done, if there are such.
pub fn tangle(saved: &SavedRun) -> Option<String> {
    let cause = "must be counted again, since their subtotals overlap others and cannot be told apart";
    (saved.tasks_tangled() > 0).then(|| format!("{} {cause}", human::plural(saved.tasks_tangled(), "saved task")))
}

/// Lines for a shell, which may run one after another or side by side.
pub fn commands(saved: &SavedRun) -> Vec<String> {
    let (unfinished, shards) = (saved.unfinished_shards(), saved.shards());
    let count = format!("nqueens count {}", saved.arguments().join(" "));
    if unfinished.is_empty() {
        return Vec::new();
    }
    if needs_skip(saved) {
        // One loop, since the list of files may be long.
        let name = |round: u32, index: &str| {
            saved.files()[0].path().with_file_name(format!("rest{round}-{index}-of-{shards}.ckpt"))
        };
        let is_free = |&round: &u32| unfinished.iter().all(|index| !name(round, &index.to_string()).exists());
        let round = (1..).find(is_free).unwrap_or(0);
        let stem = quoted(&saved.files()[0].path().with_file_name(format!("rest{round}")));
        let files = Vec::from_iter(saved.files().iter().map(|file| quoted(file.path()))).join(" ");
        let command = format!("{count} --shard $i/{shards} --checkpoint {stem}-$i-of-{shards}.ckpt --skip {files}");
        return vec![format!("for i in {}; do {command} || break; done", human::names(&unfinished).join(" "))];
    }
    let (own, pattern) = (fullest_files(saved), Pattern::of(saved.files()));
    let command = |index: u32| {
        let path = match (own.get(&index), &pattern) {
            (Some(file), _) => file.path().to_owned(),
            (None, Some(pattern)) => pattern.path(index),
            (None, None) => saved.files()[0].path().with_file_name(format!("shard-{index}-of-{shards}.ckpt")),
        };
        let shard = if shards > 1 { format!(" --shard {index}/{shards}") } else { String::new() };
        format!("{count}{shard} --checkpoint {}", quoted(&path))
    };
    unfinished.into_iter().map(command).collect()
}

/// How the files of a run are named after their shards, as in `q20-007.ckpt`.
struct Pattern<'a> {
    folder: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    /// The one that all of `files` follow, if there is just one.
    fn of(files: &'a [SavedFile]) -> Option<Self> {
        let least = files.iter().min_by_key(|file| file.shard().index())?.path();
        let (folder, name) = (least.parent()?, least.file_name()?.to_str()?);
        let is_digit = |letter: char| letter.is_ascii_digit();
        let starts = name.match_indices(is_digit).map(|(at, _)| at).filter(|&at| !name[..at].ends_with(is_digit));
        let candidates = starts.map(|at| {
            let after = name[at..].trim_start_matches(is_digit);
            let digits = if name[at..].starts_with('0') { name.len() - at - after.len() } else { 1 };
            Self { folder, before: &name[..at], digits, after }
        });
        let mut fitting = candidates.filter(|it| files.iter().all(|file| it.path(file.shard().index()) == file.path()));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn path(&self, index: u32) -> PathBuf {
        self.folder.join(format!("{}{index:0digits$}{}", self.before, self.after, digits = self.digits))
    }
}

/// `path` as one word of a shell command, which no program takes for an option.
fn quoted(path: &Path) -> String {
    let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_like_option { Path::new(".").join(path) } else { path.to_owned() };
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./+,:@".contains(letter);
    match path.to_str() {
        Some(text) if text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.chars().any(is_unprintable) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => format!("$'{}'", OsStr::as_encoded_bytes(path.as_ref()).escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shards_are_named_as_slurm_takes_them() {
        assert_eq!(super::array(&[0, 2, 3, 5, 6, 7, 8, 10]), "0,2,3,5-8,10");
    }
}
