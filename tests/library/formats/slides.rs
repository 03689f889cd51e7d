//! Slide sums in shards, in files of every format, and in the logs of verifications.

use std::fs;
use std::sync::{Arc, Mutex};

use nqueens::{Board, Check, Counter, Method, SavedRun, Shard, Square};

use super::{resume, stored, with_format};

fn colour(index: u32, count: u32) -> Counter {
    Counter::new().method(Method::Colour).shard(Shard::new(index, count).unwrap())
}

/// The sums are those of an earlier, separate implementation of the definition. They are part of format 3.
#[test]
fn shards_have_their_known_sums() {
    for (size, index, shards, solutions, slide_sum) in [
        (8, 0, 2, 72, 0x3548_720f_0f45_a6d8),
        (8, 1, 2, 20, 0xcab7_8df0_f0ba_5928),
        (9, 1, 3, 136, 0x5d6f_3811_a46b_9550),
        (12, 2, 5, 5298, 0x8b26_6464_54e2_7190),
        (13, 0, 7, 13_600, 0x6ac7_dc12_d1dc_0f48),
        (17, 3, 11, 8_725_334, 0xd592_aa2f_8a67_c20e),
        (20, 5, 100, 322_158_600, 0x4eab_904d_83cf_c430),
        (23, 7, 4000, 2_306_012_652, 0xe5be_60b7_740a_a198),
    ] {
        let counter = colour(index, shards);
        let board = Board::new(size).unwrap();
        let (count, bytes) = resume(&counter, &board, b"");
        for count in [count, resume(&counter, &board, &bytes).0].map(Result::unwrap) {
            assert_eq!((count.solutions, count.slide_sum), (solutions, Some(slide_sum)), "n={size}");
        }
    }
}

#[test]
fn a_run_gets_the_checks_that_were_planned() {
    let mut blocked = Board::new(8).unwrap();
    [(0, 0), (7, 7)].into_iter().for_each(|(row, column)| blocked.block(Square::new(row, column)).unwrap());
    for board in (0..10).map(|size| Board::new(size).unwrap()).chain([blocked]) {
        for method in super::METHODS {
            let counter = Counter::new().method(method).threads(2);
            let has_slide = method == Method::Colour && board.is_whole() && board.size() >= 2;
            let planned = counter.planned_checks(&board).unwrap();
            assert_eq!(planned.checks.contains(&Check::Slide), has_slide);
            for count in counter.count_copies(&board).unwrap().into_iter().chain(counter.count(&board)) {
                assert_eq!((&count.checks, count.matches_published), (&planned.checks, planned.published));
                assert_eq!(count.slide_sum, has_slide.then_some(0));
            }
        }
    }
}

#[test]
fn a_run_with_an_older_file_in_it_says_that_it_had_no_slide_check() {
    for format in super::FORMATS {
        let folder = tempfile::tempdir().unwrap();
        let board = Board::new(12).unwrap();
        let said = Arc::new(Mutex::new(0));
        let [old, new] = ["old.ckpt", "new.ckpt"].map(|name| folder.path().join(name));
        let text = String::from_utf8(resume(&colour(0, 2), &board, b"").1).unwrap();
        fs::write(&old, with_format(format, &text[..text.trim_end().rfind('\n').unwrap() + 1])).unwrap();
        colour(1, 2).checkpoint(&new).count(&board).unwrap();
        let planned = Counter::new().planned_checks_of(&SavedRun::open(&[&folder]).unwrap());
        colour(0, 2).checkpoint(&old).count(&board).unwrap();

        let saved = SavedRun::open(&[&folder]).unwrap();
        let has_sums = format == 3;
        let warnings = Arc::clone(&said);
        let counter = Counter::new()
            .on_warning(move |message| *warnings.lock().unwrap() += u32::from(message.contains("no slide check")));
        let skipping = counter.clone().skip([&old]);
        let own = skipping.clone().checkpoint(folder.path().join("own"));
        for count in
            [counter.merge(&saved).unwrap().unwrap(), skipping.count(&board).unwrap(), own.count(&board).unwrap()]
        {
            assert_eq!((count.solutions, count.slide_sum), (14_200, has_sums.then_some(0)));
            assert_eq!((&count.checks, planned.lacks_slide_sums), (&planned.checks, !has_sums));
        }
        assert_eq!(*said.lock().unwrap(), if has_sums { 0 } else { 3 });
        assert!(counter.verify(&saved, usize::MAX).unwrap().differences.is_empty());
    }
}

/// These files are half finished, so their sums cancel only while the slide sum keeps its definition.
#[test]
fn stored_samples_of_format_3_resume_and_pass_the_slide_check() {
    for (name, total) in [("colour-14.ckpt", 365_596), ("colour-15.ckpt", 2_279_184)] {
        let saved = SavedRun::open(&[stored(3, name)]).unwrap();
        let count = resume(&Counter::new(), saved.board(), &fs::read(stored(3, name)).unwrap()).0.unwrap();
        assert_eq!((count.solutions, count.slide_sum), (total, Some(0)));
        assert!(0 < count.resumed_tasks && count.resumed_tasks < count.tasks, "{name}");
    }
}

#[test]
fn stored_logs_open_and_go_on_in_the_newest_format() {
    let half = Shard::new(1, 2).unwrap();
    for (format, checkpoint, shard, cells, stretches) in
        [(1, 2, Shard::new(0, 1).unwrap(), 0, 0), (2, 3, half, 40, 1), (3, 3, half, 40, 1)]
    {
        let log = stored(checkpoint, &format!("colour-14.verify-{format}.log"));
        let file = tempfile::NamedTempFile::new().unwrap();
        let saved = SavedRun::open(&[stored(checkpoint, "colour-14.ckpt")]).unwrap();
        let logged = Counter::new().verified(&saved, &[&log]).unwrap();
        assert_eq!((logged.checked_batches, logged.checked_cells, logged.differences.len()), (5, cells, 0));
        assert_eq!((logged.logs[0].format, logged.logs[0].stretches.len()), (format, stretches));
        assert!(logged.wrong_batches_caught(0.95).is_some());
        assert_eq!(logged.once_differed.len(), usize::from(format == 3));

        fs::copy(&log, &file).unwrap();
        let found = Counter::new().verify_log(file.path()).seed(1).verify_shard(shard).verify(&saved, 14).unwrap();
        assert!(found.resumed_batches == 5 && found.checked_batches > 5 && found.differences.is_empty());
        let after = Counter::new().verified(&saved, &[&file]).unwrap();
        assert_eq!((after.logs[0].format, after.checked_batches), (3, found.checked_batches));
        assert_eq!(after.logs[0].stretches.len(), stretches + 1);
        assert_eq!(after.wrong_batches_caught(0.95), found.wrong_batches_caught(0.95));
    }
}
