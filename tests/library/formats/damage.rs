//! Damage costs only what was damaged, and never changes a total.

use std::fs;
use std::path::Path;

use nqueens::{Board, Counter, Error, FileFault, Method, SavedRun, Shard, Square};

use super::{Dice, FORMATS, METHODS, stored, with_format};
use crate::textbook;

/// A board with no published total and no symmetry, so that nothing but the files' own checks can catch a wrong count.
fn blocked(size: usize) -> (Board, u128) {
    let mut board = Board::new(size).unwrap();
    board.block(Square::new(0, 1)).unwrap();
    (board, textbook::solve(size, &|row, column| (row, column) != (0, 1)).len() as u128)
}

struct SmallRun {
    counter: Counter,
    board: Board,
    total: u128,
    bytes: Vec<u8>,
}

impl SmallRun {
    fn new(format: u32) -> Self {
        let counter = Counter::new().split_rows(1).threads(1);
        let (board, total) = blocked(7);
        let bytes = with_format(format, str::from_utf8(&super::resume(&counter, &board, b"").1).unwrap()).into_bytes();
        Self { counter, board, total, bytes }
    }

    /// Resumes a file of `bytes`. Gives the tasks that it had lost, and whether a copy was kept.
    fn resume(&self, bytes: &[u8]) -> nqueens::Result<(u64, bool)> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        fs::write(&path, bytes).unwrap();
        let outcome = self.counter.clone().checkpoint(&path).count(&self.board);
        let count = outcome.inspect_err(|_| assert_eq!(fs::read(&path).unwrap(), bytes))?;
        let merged = self.counter.merge(&SavedRun::open(&[path]).unwrap()).unwrap().unwrap();
        assert_eq!([count.solutions, merged.solutions], [self.total; 2]);
        let copy = fs::read(folder.path().join("run.damaged-1")).ok();
        Ok((count.tasks - count.resumed_tasks, copy.inspect(|copy| assert_eq!(copy, bytes)).is_some()))
    }
}

#[test]
fn a_file_cut_at_any_byte_resumes_with_no_copy() {
    for run in FORMATS.map(SmallRun::new) {
        for len in 0..=run.bytes.len() {
            assert!(!run.resume(&run.bytes[..len]).unwrap().1, "cut at {len}");
        }
    }
}

/// A flipped line end joins two lines.
#[test]
fn a_flipped_bit_costs_at_most_two_records() {
    for run in FORMATS.map(SmallRun::new) {
        let mut copies = 0;
        for (at, bit) in (0..run.bytes.len()).flat_map(|at| [(at, at % 8), (at, (at / 8 + at + 1) % 8)]) {
            let mut damaged = run.bytes.clone();
            damaged[at] ^= 1 << bit;
            match run.resume(&damaged) {
                Ok((lost, is_copied)) => copies += usize::from(is_copied && lost <= 2),
                Err(Error::Checkpoint { fault: FileFault::Version, .. }) => assert_eq!(at, "nqueens checkpoint ".len()),
                Err(error) => panic!("byte {at}, bit {bit}: {error}"),
            }
        }
        // The others tear the last line, or change nothing that matters.
        assert!(copies > 2 * run.bytes.len() - 10, "{copies}");
    }
}

#[test]
fn lines_that_have_changed_places_cost_nothing() {
    for run in FORMATS.map(SmallRun::new) {
        for (one, other) in [(0, 1), (1, 2), (1, 5), (2, 4)] {
            let mut lines = Vec::from_iter(run.bytes.split_inclusive(|&byte| byte == b'\n'));
            lines.swap(one, other);
            assert_eq!(run.resume(&lines.concat()).unwrap().0, 0, "lines {one} and {other}");
        }
    }
}

#[test]
fn a_header_that_is_overwritten_or_deleted_costs_nothing() {
    let run = SmallRun::new(3);
    let lines = Vec::from_iter(run.bytes.split_inclusive(|&byte| byte == b'\n'));
    let noise = [&[0xA7, 0x03].repeat(30), &run.bytes[60..]].concat();
    for bytes in [noise, lines[1..].concat(), lines[2..].concat()] {
        assert_eq!(run.resume(&bytes).unwrap(), (0, true));
    }
}

#[test]
fn a_file_of_zeros_starts_afresh() {
    assert_eq!(SmallRun::new(3).resume(&[0; 9000]).unwrap(), (6, true));
}

#[test]
fn records_count_in_no_run_but_their_own() {
    let run = SmallRun::new(3);
    let other = fs::read_to_string(stored(2, "dfs-8.ckpt")).unwrap();
    let ours = str::from_utf8(&run.bytes).unwrap();
    let under_our_header = format!("{}{}", &ours[..ours.find("work").unwrap()], &other[other.find("work").unwrap()..]);
    assert_eq!(run.resume(under_our_header.as_bytes()).unwrap(), (6, true));
}

#[test]
fn a_reader_names_the_damaged_line_whatever_the_line_ends() {
    let text = fs::read_to_string(stored(1, "dfs-8.ckpt")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for line_end in ["\n", "\r\n", "\r"] {
        fs::write(&file, text.replacen("done", "dome", 1).replace('\n', line_end)).unwrap();
        let error = SavedRun::open(&[&file]).unwrap_err();
        assert!(matches!(error, Error::Checkpoint { fault: FileFault::Damaged, .. }), "{error}");
        let saved = SavedRun::survey(&[&file]).unwrap();
        assert!(saved.tasks_done() == 7 && saved.damaged_files()[0].cause.starts_with("line 3 is damaged"));
    }
}

/// Does to the file one of the things that machines do.
fn harm(path: &Path, dice: &mut Dice) {
    let Some(mut bytes) = fs::read(path).ok().filter(|bytes| !bytes.is_empty()) else { return };
    // The header gets more than its share.
    let reach = [bytes.len(), bytes.len(), bytes.len().min(120)][dice.below(3)];
    let at = dice.below(reach);
    match dice.below(6) {
        0 => return fs::remove_file(path).unwrap(),
        // A kill between two writes, and a cut anywhere.
        1 => bytes.truncate(bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)),
        2 => bytes.truncate(at),
        3 => bytes.iter_mut().skip(at).take(1 << dice.below(12)).for_each(|byte| *byte = 0),
        _ => bytes[at] ^= 1 + dice.below(255) as u8,
    }
    fs::write(path, bytes).unwrap();
}

#[test]
fn the_same_commands_end_in_the_total_or_in_a_refusal_that_names_a_file() {
    let mut dice = Dice(20);
    let mut refusals = 0;
    let mut copies = 0;
    let open = (Board::new(11).unwrap(), textbook::solve(11, &|_, _| true).len() as u128);
    let blocked = blocked(10);
    for round in 0..60 {
        let method = METHODS[round % 3];
        let (board, total) = if method == Method::Colour && round % 2 == 0 { &open } else { &blocked };
        let folder = tempfile::tempdir().unwrap();
        let shards = 1 + dice.below(3);
        let path = |index: usize| folder.path().join(format!("{index}.ckpt"));
        let count = |index: usize| {
            let shard = Shard::new(index as u32, shards as u32).unwrap();
            Counter::new().method(method).threads(1).shard(shard).checkpoint(path(index)).count(board)
        };
        for _ in 0..4 {
            (0..1 + dice.below(4)).for_each(|_| harm(&path(dice.below(shards)), &mut dice));
            let early = SavedRun::survey(&[&folder]).ok().and_then(|saved| Counter::new().merge(&saved).unwrap());
            assert!(early.is_none_or(|count| count.solutions == *total));
            for index in 0..shards {
                let before = fs::read(path(index)).unwrap_or_default();
                let Err(error) = count(index) else { continue };
                // Nothing in the file shows whose it is, or it claims to be of a later release.
                let Error::Checkpoint { path: named, fault, .. } = error else { panic!("{error}") };
                assert!(named == path(index) && fs::read(&named).unwrap() == before);
                assert!(
                    fault == FileFault::Version || sound_lines(&before) == 0,
                    "{fault:?}: {}",
                    before.escape_ascii()
                );
                refusals += 1;
                fs::remove_file(named).unwrap();
                count(index).unwrap();
            }
            let merged = Counter::new().merge(&SavedRun::open(&[&folder]).unwrap()).unwrap().unwrap();
            assert_eq!((merged.solutions, merged.slide_sum), (*total, board.is_whole().then_some(0)));
        }
        copies += fs::read_dir(&folder).unwrap().count() - shards;
    }
    assert!(copies > 50 && refusals < copies / 4, "{copies} copies, {refusals} refusals");
}

/// The whole records that no zero and no byte outside ASCII has touched.
fn sound_lines(bytes: &[u8]) -> usize {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines
        .filter(|line| line.starts_with(b"done ") && line.ends_with(b"\n") && line.is_ascii() && !line.contains(&0))
        .count()
}
