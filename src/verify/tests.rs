//! Recounts that go wrong, which no sound kernel can be made to do.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::Board;
use crate::checkpoint::{Header, Paths, Store};
use crate::plan::{Plan, Recipe, Request};

/// Calls `test` with a verifier that has a log and one thread. Its run is of n=10, and has every task saved as 0.
fn with_verifier(test: impl FnOnce(&Verifier)) {
    let folder = tempfile::tempdir().unwrap();
    let resources = Resources { threads: 1, ..Resources::default() };
    let paths = Paths { checkpoint: Some(folder.path().join("run.ckpt")), skip: Vec::new() };
    let board = Board::new(10).unwrap();
    let plan = Plan::new(&board, Recipe::Colour);
    let header = Header::new(&board, &plan, Shard::WHOLE);
    let mut store = Store::open(&paths, &header, plan, &Request::default(), &resources).unwrap();
    store.begin(header.steps(), Kernel::Scalar).unwrap();
    (0..header.steps()).for_each(|step| store.add(step, Sums::ZERO, Kernel::Scalar, Duration::ZERO));
    store.close(Ok(())).unwrap();

    let saved = SavedRun::open(&[&folder]).unwrap();
    let settings = Settings { log: Some(folder.path().join("log")), ..Settings::default() };
    test(&Verifier {
        saved: &saved,
        settings: &settings,
        resources: &resources,
        method: None,
        seed: None,
        default_seed: 1,
    });
}

#[test]
fn a_cell_on_which_the_routes_differ_is_a_wrong_count_and_stays_out_of_the_log() {
    with_verifier(|verifier| {
        for _ in 0..2 {
            let outcome = verifier.run_by(usize::MAX, &|_, job, _| Ok((Sums::ZERO, usize::from(job.task == 3))));
            let error = outcome.unwrap_err();
            assert!(matches!(error, Error::RoutesDiffer { task: 3, .. }));
            assert!(error.to_string().starts_with("WRONG COUNT"));
        }
    });
}

#[test]
fn what_was_finished_is_logged_when_a_worker_has_failed() {
    with_verifier(|verifier| {
        let calls = AtomicUsize::new(0);
        let outcome = verifier.run_by(usize::MAX, &|_, _, _| {
            assert!(calls.fetch_add(1, Relaxed) < 5, "the sixth task fails");
            Ok((Sums::ZERO, 0))
        });
        assert!(matches!(outcome, Err(Error::Panic { .. })));
        assert_eq!(verifier.run(usize::MAX).unwrap().resumed_batches, 5);
    });
}
