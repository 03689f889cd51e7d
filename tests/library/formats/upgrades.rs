//! Older formats are read, and no longer written: a file that is resumed is upgraded whole.

use std::fs;

use nqueens::{Board, Counter, Method, SavedRun, Shard};

use super::{header_in, resume, stored, with_format};

fn open(bytes: &[u8]) -> SavedRun {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    SavedRun::open(&[file]).unwrap()
}

/// The records of a file, without their checksums.
fn records(text: &str) -> Vec<&str> {
    let whole_lines = text.split_inclusive('\n').filter(|line| line.starts_with("done ") && line.ends_with('\n'));
    whole_lines.map(|line| line.rsplit_once(' ').unwrap().0).collect()
}

#[test]
fn a_resumed_sample_is_upgraded_with_every_record() {
    for (format, name, total) in [
        (1, "dfs-8.ckpt", 92),
        (1, "join-12.ckpt", 14_200),
        (1, "join-11-placed.ckpt", 219),
        (2, "dfs-8.ckpt", 92),
        (2, "colour-14.ckpt", 365_596),
    ] {
        let before = fs::read_to_string(stored(format, name)).unwrap();
        let old = open(before.as_bytes());
        let after = String::from_utf8(resume(&Counter::new(), old.board(), before.as_bytes()).1).unwrap();
        assert!(after.starts_with("nqueens checkpoint 3\n") && after.contains(" block="), "{name}");
        assert!(records(&after).starts_with(&records(&before)), "{name}");

        let new = open(after.as_bytes());
        assert_eq!(Counter::new().merge(&new).unwrap().unwrap().solutions, total);
        assert_eq!(new.files()[0].untimed_tasks(), if format == 1 { old.tasks_done() } else { 0 });
    }
}

#[test]
fn records_of_format_1_under_a_newer_header_are_upgraded_too() {
    let old = fs::read_to_string(stored(1, "dfs-8.ckpt")).unwrap();
    let before =
        header_in(2, &fs::read_to_string(stored(2, "dfs-8.ckpt")).unwrap()) + &old[old.find("done").unwrap()..];
    let (count, after) = resume(&Counter::new(), &Board::new(8).unwrap(), before.as_bytes());
    assert_eq!(count.map(|count| (count.solutions, count.resumed_tasks)).unwrap(), (92, 8));
    assert_eq!(open(&after).tasks_done(), 17);
}

/// The batches of such a shard reach across the blocks of today's files.
#[test]
fn a_shard_of_format_1_keeps_its_batches() {
    let board = Board::new(12).unwrap();
    let counter = |index| Counter::new().split_rows(6).shard(Shard::new(index, 3).unwrap());
    let (fresh, text) = resume(&counter(1), &board, b"");
    let header = header_in(1, str::from_utf8(&text).unwrap());
    let whole = String::from_utf8(resume(&counter(1), &board, header.as_bytes()).1).unwrap();
    let old = with_format(1, &whole[..whole.len() / 2]);
    assert!(!old.contains("batch=1 "));

    let (count, after) = resume(&counter(1), &board, old.as_bytes());
    let count = count.unwrap();
    assert_eq!((count.solutions, count.resumed_tasks), (fresh.unwrap().solutions, open(old.as_bytes()).tasks_done()));
    assert!(after.starts_with(b"nqueens checkpoint 3\n") && str::from_utf8(&after).unwrap().contains(" batch="));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("1.ckpt"), after).unwrap();
    for index in [0, 2] {
        counter(index).checkpoint(folder.path().join(format!("{index}.ckpt"))).count(&board).unwrap();
    }
    assert_eq!(Counter::new().merge(&SavedRun::open(&[&folder]).unwrap()).unwrap().unwrap().solutions, 14_200);
}

#[test]
fn a_finished_file_keeps_its_bytes() {
    let board = Board::new(8).unwrap();
    let finished = String::from_utf8(resume(&Counter::new(), &board, b"").1).unwrap();
    for old in [1, 2].map(|format| with_format(format, &finished)) {
        let (count, after) = resume(&Counter::new(), &board, old.as_bytes());
        assert_eq!((count.unwrap().resumed_tasks, after), (17, old.into_bytes()));
    }
}

#[test]
fn a_first_line_that_names_too_old_a_format_costs_no_slide_sum() {
    let sound = fs::read_to_string(stored(3, "colour-14.ckpt")).unwrap();
    let counter = Counter::new().method(Method::Colour);
    for first_line in ["checkpoint 1", "checkpoint 2"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        fs::write(&path, sound.replacen("checkpoint 3", first_line, 1)).unwrap();
        assert!(SavedRun::open(&[&path]).unwrap_err().to_string().contains("repeat the count command"));

        let count = counter.clone().checkpoint(&path).count(&Board::new(14).unwrap()).unwrap();
        assert_eq!((count.slide_sum, count.resumed_tasks), (Some(0), open(sound.as_bytes()).tasks_done()));
        assert_eq!(counter.merge(&SavedRun::open(&[&path]).unwrap()).unwrap().unwrap().slide_sum, Some(0));
        assert!(folder.path().join("run.damaged-1").exists());
    }
}
