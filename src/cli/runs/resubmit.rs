//! The commands that finish a run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use nqueens::{SavedFile, SavedRun};

use super::shell::{quoted, words};
use crate::cli::human;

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
pub struct Commands<'a> {
    /// Those that finish the run. There may be a million, so they are made one at a time.
    pub all: Box<dyn Iterator<Item = String> + 'a>,
    /// One to begin with.
    pub next: Option<String>,
}

/// `named` are the paths that `saved` was read from. `rising` are its unfinished shards, and `pressing` is the one of
/// them to begin with.
pub fn commands<'a>(saved: &'a SavedRun, named: &[PathBuf], rising: &'a [u32], pressing: Option<u32>) -> Commands<'a> {
    let shards = saved.shards();
    let run = format!("nqueens count {}", saved.arguments().join(" "));
    let flagged: HashSet<&Path> = saved.damaged_files().iter().map(|file| &*file.path).collect();
    let damaged = saved.files().iter().filter(|file| flagged.contains(file.path()));
    let mend = |file: &SavedFile| count(&run, file.shard().index(), file.shard().count(), file.path());

    if !needs_skip(saved) {
        let mends = Vec::from_iter(damaged.map(mend));
        let own = fullest_files(saved);
        let pattern = Pattern::of(saved.files());
        let path = move |index: u32| match (own.get(&index), &pattern) {
            (Some(file), _) => file.path().to_owned(),
            (None, Some(pattern)) => pattern.path(index),
            (None, None) => saved.files()[0].path().with_file_name(format!("shard-{index}-of-{shards}.ckpt")),
        };
        let resume = move |index: u32| count(&run, index, shards, &path(index));
        let next = mends.first().cloned().or_else(|| pressing.map(&resume));
        let mended: HashSet<String> = mends.iter().cloned().collect();
        let others = rising.iter().copied().map(resume).filter(move |line| !mended.contains(line));
        return Commands { all: Box::new(mends.into_iter().chain(others)), next };
    }

    // A folder takes in the new files as they come. Where tasks are tangled, every shard must skip the very same ones.
    let is_tangled = saved.tasks_tangled() > 0;
    let has_folders = named.iter().all(|path| path.is_dir()) && !is_tangled;
    let skip = |own: Option<&Path>| {
        let others = saved.files().iter().map(SavedFile::path).filter(|&path| Some(path) != own);
        if has_folders { words(named) } else { words(others) }
    };
    // What is left may depend on what these count, so they come by themselves.
    let mends = Vec::from_iter(damaged.map(|file| format!("{} --skip {}", mend(file), skip(Some(file.path())))));
    let Some(pressing) = pressing.filter(|_| mends.is_empty()) else {
        return Commands { next: mends.first().cloned(), all: Box::new(mends.into_iter()) };
    };
    let beside = |name: String| saved.files()[0].path().with_file_name(name);
    let rest = |round: u32, index: u32| beside(format!("rest{round}-{index}-of-{shards}.ckpt"));
    let round = (1..).find(|&round| rising.iter().all(|&index| !rest(round, index).exists())).unwrap_or(0);
    // One loop, since the list of files may be long.
    let stem = quoted(&beside(format!("rest{round}")));
    let skip = skip(None);
    let command = format!("{run} --shard $i/{shards} --checkpoint {stem}-$i-of-{shards}.ckpt --skip {skip}");
    let indices = String::from_iter(rising.iter().map(|index| format!(" {index}")));
    let all = format!("for i in{indices}; do {command} || break; done");
    let first = format!("{} --skip {skip}", count(&run, pressing, shards, &rest(round, pressing)));
    Commands { next: Some(if is_tangled { all.clone() } else { first }), all: Box::new([all].into_iter()) }
}

/// The command `run`, for shard `index` of `shards` with the checkpoint at `path`.
fn count(run: &str, index: u32, shards: u32, path: &Path) -> String {
    let shard = if shards > 1 { format!(" --shard {index}/{shards}") } else { String::new() };
    format!("{run}{shard} --checkpoint {}", quoted(path))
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
        let folder = least.parent()?;
        let name = least.file_name()?.to_str()?;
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
