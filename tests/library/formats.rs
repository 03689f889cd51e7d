//! Checkpoint files: the stored samples of every format version, and what damage does to them.

mod damage;
mod division;
mod numbering;
mod slides;
mod upgrades;

use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{Board, Count, Counter, Error, FileFault, Method, SavedRun, Shard, Square};

use crate::kernels;

const METHODS: [Method; 3] = [Method::Dfs, Method::Join, Method::Colour];

const FORMATS: [u32; 3] = [1, 2, 3];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

fn stored(format: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{format}")).join(name)
}

fn sample(name: &str) -> PathBuf {
    stored(1, name)
}

/// The first two lines of a file of `format` for the run and the shard of `text`, which is of format 2 or 3.
fn header_in(format: u32, text: &str) -> String {
    let (run, _) = text.lines().nth(1).unwrap().rsplit_once(' ').unwrap();
    let mut run = run.to_owned();
    if format == 1 && run.contains("block=") {
        let numbers: Vec<u64> = run.rsplit(['=', ' ', '/']).filter_map(|word| word.parse().ok()).take(4).collect();
        let [_, shards, index, tasks] = numbers[..] else { panic!("{run}") };
        let batch = tasks.saturating_sub(index).div_ceil(shards).div_ceil(4096).max(1);
        run = format!("{} batch={batch}", run.rsplit_once(' ').unwrap().0);
    }
    format!("nqueens checkpoint {format}\n{run} {:08x}\n", crc32fast::hash(run.as_bytes()))
}

/// The whole lines of `text` as an earlier release would have written them. For format 1, its records must already be
/// cut as they were then.
fn with_format(format: u32, text: &str) -> String {
    let mut file = header_in(format, text);
    let run = file.lines().nth(1).unwrap().rsplit_once(' ').unwrap().0.to_owned();
    for line in text.split_inclusive('\n').skip(2).filter(|line| line.ends_with('\n')) {
        let mut fields = Vec::from_iter(line.rsplit_once(' ').unwrap().0.split(' '));
        match fields[0] {
            "work" if format < 2 => continue,
            "done" if format < 3 => fields.truncate(4),
            _ => {}
        }
        let line = fields.join(" ");
        file += &format!("{line} {:08x}\n", crc32fast::hash(format!("{run}{line}").as_bytes()));
    }
    file
}

/// Resumes a copy of `bytes`. Returns the outcome, and the bytes of the copy afterwards.
fn resume(counter: &Counter, board: &Board, bytes: &[u8]) -> (nqueens::Result<Count>, Vec<u8>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    (counter.clone().checkpoint(file.path()).count(board), fs::read(&file).unwrap())
}

/// These files are half finished, so their totals are right only while every task keeps its number. Never regenerate
/// them: they stand for the files that users hold.
#[test]
fn stored_samples_resume_to_the_right_total() {
    for (name, total) in [
        ("join-12.ckpt", 14_200),
        ("join-13.ckpt", 73_712),
        ("join-14.ckpt", 365_596),
        ("join-11-placed.ckpt", 219),
        ("join-12-mirror.ckpt", 13_200),
        ("dfs-8.ckpt", 92),
        ("dfs-11-full.ckpt", 2680),
        ("dfs-11-mirror.ckpt", 2680),
        ("dfs-10-none.ckpt", 724),
    ] {
        let saved = SavedRun::open(&[sample(name)]).unwrap();
        let count = resume(&Counter::new(), saved.board(), &fs::read(sample(name)).unwrap()).0.unwrap();
        assert_eq!((count.solutions, count.method), (total, saved.method()), "{name}");
        assert!(count.tasks / 4 < count.resumed_tasks && count.resumed_tasks < count.tasks, "{name}");
        for method in METHODS {
            assert!(Counter::new().method(method).verify(&saved, usize::MAX).unwrap().differences.is_empty(), "{name}");
        }
    }
}

#[test]
fn stored_samples_of_format_2_resume_and_keep_their_stretches() {
    for (name, total) in [
        ("dfs-8.ckpt", 92),
        ("join-11-placed.ckpt", 219),
        ("dfs-11-blocks.ckpt", 2680),
        ("colour-14.ckpt", 365_596),
        ("colour-15.ckpt", 2_279_184),
        ("colour-12-mirror.ckpt", 13_200),
    ] {
        let saved = SavedRun::open(&[stored(2, name)]).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::copy(stored(2, name), &file).unwrap();
        let count = Counter::new().checkpoint(file.path()).count(saved.board()).unwrap();
        assert!(count.solutions == total && 0 < count.resumed_tasks && count.resumed_tasks < count.tasks, "{name}");
        let before = saved.stretches();
        let after = SavedRun::open(&[&file]).unwrap().stretches();
        assert!(after.len() == 2 && after.contains(&before[0]) && before[0].version == "0.1.0", "{name}");
        assert!(after.iter().any(|stretch| stretch.tasks == count.tasks - count.resumed_tasks), "{name}");
    }
}

/// The two of format 2 skipped the one of format 1.
#[test]
fn stored_samples_of_both_formats_merge_and_verify_together() {
    let paths = [sample("join-12.ckpt"), stored(2, "join-12-rest-0.ckpt"), stored(2, "join-12-rest-1.ckpt")];
    let saved = SavedRun::open(&paths).unwrap();
    assert_eq!((Counter::new().merge(&saved).unwrap().unwrap().solutions, saved.tasks_repeated()), (14_200, 0));
    let found = Counter::new().verify(&saved, usize::MAX).unwrap();
    assert!(found.checked_batches == 252 && found.differences.is_empty());
}

#[test]
fn a_file_resumes_with_its_own_method_whatever_the_default_is() {
    for (size, method) in [8, 20].into_iter().flat_map(|size| METHODS.map(|method| (size, method))) {
        let board = Board::new(size).unwrap();
        let counter = Counter::new().shard(Shard::new(0, 100_000).unwrap());
        let (first, bytes) = resume(&counter.clone().method(method), &board, b"");
        let again = resume(&counter, &board, &bytes).0.unwrap();
        assert_eq!((again.method, again.resumed_tasks), (method, first.unwrap().tasks));
    }
}

#[test]
fn stored_shards_of_large_runs_still_verify() {
    for name in ["join-19-shard.ckpt", "join-21-shard.ckpt", "join-22-shard.ckpt", "dfs-19-shard.ckpt"] {
        let found = Counter::new().verify(&SavedRun::open(&[sample(name)]).unwrap(), usize::MAX).unwrap();
        assert!(found.checked_batches >= 3 && found.differences.is_empty(), "{name}");
    }
    for name in ["colour-21-shard.ckpt", "colour-22-shard.ckpt"] {
        let found = Counter::new().verify(&SavedRun::open(&[stored(2, name)]).unwrap(), usize::MAX).unwrap();
        assert!(found.checked_batches >= 3 && found.checked_cells >= 24 && found.differences.is_empty(), "{name}");
    }
}

/// The other samples have one task to a batch.
#[test]
fn a_stored_sample_with_long_and_partial_batches_resumes() {
    let bytes = fs::read(sample("join-18-batches.ckpt")).unwrap();
    let count = resume(&Counter::new(), &Board::new(18).unwrap(), &bytes).0.unwrap();
    assert_eq!((count.solutions, count.resumed_tasks), (666_090_624, 1001));
}

#[test]
fn copies_from_other_systems_open() {
    for format in FORMATS {
        let text = fs::read_to_string(stored(format, "dfs-8.ckpt")).unwrap();
        let board = Board::new(8).unwrap();
        let records = text.matches("\ndone ").count() as u64;
        let copies = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            text.replace('\n', " \n\n"),
            text.trim_end().to_owned(),
        ];
        for copy in copies {
            let (count, after) = resume(&Counter::new(), &board, copy.as_bytes());
            assert_eq!(count.map(|count| (count.solutions, count.resumed_tasks)).unwrap(), (92, records), "{copy}");
            assert_eq!(resume(&Counter::new(), &board, &after).0.unwrap().resumed_tasks, 17);
        }
    }
}

#[test]
fn a_caller_can_tell_what_is_wrong_with_a_file() {
    let text = fs::read_to_string(stored(2, "dfs-8.ckpt")).unwrap();
    let board = Board::new(8).unwrap();
    for (text, expected) in [
        ("my notes".to_owned(), FileFault::Foreign),
        (header_in(2, &text.replace("plan=1", "plan=2")), FileFault::Version),
        (header_in(2, &text.replace("method=dfs", "method=guess")), FileFault::Version),
        (header_in(2, &text.replace("tasks=17", "tasks=18")), FileFault::Damaged),
        (text.replacen("n=8", "n=9", 1)[..text.find("work").unwrap()].to_owned(), FileFault::Damaged),
        (fs::read_to_string(sample("join-12.ckpt")).unwrap(), FileFault::OtherRun),
    ] {
        let error = resume(&Counter::new(), &board, text.as_bytes()).0.unwrap_err();
        assert!(matches!(error, Error::Checkpoint { fault, .. } if fault == expected), "{error}");
    }
    let missing = FileFault::Unreadable(std::io::ErrorKind::NotFound);
    assert!(matches!(SavedRun::open(&[sample("none")]), Err(Error::Checkpoint { fault, .. }) if fault == missing));
    let shard = SavedRun::open(&[sample("dfs-19-shard.ckpt")]).unwrap().files()[0].shard();
    assert_eq!((shard.index(), shard.count()), (3, 1000));
}

#[test]
fn refusals_name_their_cause() {
    let text = fs::read_to_string(sample("dfs-8.ckpt")).unwrap();
    let board = Board::new(8).unwrap();
    let counter = Counter::new;
    let mut other_board = board.clone();
    other_board.block(Square::new(3, 3)).unwrap();
    for (counter, board, text, cause) in [
        (counter(), &board, "my notes\n".to_owned(), "not a checkpoint"),
        (counter(), &board, text.replacen("checkpoint 1", "checkpoint 4", 1), "newer"),
        (counter(), &other_board, text.replacen("n=8", "n=9", 1), "no line shows the file to be of this run"),
        (counter(), &other_board, text.replacen("nqueens", "nquesns", 1), "another run"),
        (counter(), &other_board, text.replacen("done", "dome", 1), "another run"),
        (counter(), &board, format!("{}{text}", "\0".repeat(512)), "header is damaged"),
        (counter(), &board, "\0".repeat(9000) + "my disk", "header is damaged"),
        (counter(), &other_board, text.clone(), "another run"),
        (counter().method(Method::Join), &board, text.clone(), "another run"),
        (counter().split_rows(3), &board, text.clone(), "another run"),
        (counter().shard(Shard::new(0, 2).unwrap()), &board, text.clone(), "another run"),
    ] {
        let (count, after) = resume(&counter, board, text.as_bytes());
        let message = count.unwrap_err().to_string();
        assert!(message.contains(cause) && after == text.as_bytes(), "{message}");
    }
}

#[test]
fn a_cap_is_judged_by_the_saved_method_and_a_refused_one_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let board = Board::new(17).unwrap();
    let path = folder.path().join("run");
    let counter = Counter::new().shard(Shard::new(0, 500).unwrap()).checkpoint(&path).memory(10 << 20);
    assert!(matches!(counter.count(&board), Err(Error::Invalid(_))) && !path.exists());
    let first = counter.clone().method(Method::Dfs).count(&board).unwrap();
    assert_eq!(counter.count(&board).unwrap().resumed_tasks, first.tasks);
}

#[test]
fn a_run_resumes_with_any_threads_kernel_and_cap() {
    let bytes = fs::read(sample("join-14.ckpt")).unwrap();
    let board = Board::new(14).unwrap();
    for (kernel, threads) in kernels().into_iter().zip([1, 3, 8]) {
        let counter = Counter::new().kernel(kernel).threads(threads).memory(24 << 20);
        assert_eq!(resume(&counter, &board, &bytes).0.unwrap().solutions, 365_596);
    }
}
