//! Whole tasks and whole boards against plain backtracking and the published totals, under any limits.

mod copies;
mod large;

use super::plan::Task;
use super::*;
use crate::methods::tally::faults::GREATEST;
use crate::random::Random;

/// OEIS A000170, for n = 0, 2, 4 and so on.
const TOTALS: [u128; 10] = [1, 0, 2, 4, 92, 724, 14_200, 365_596, 14_772_512, 666_090_624];

fn ample() -> Limits {
    Limits::within(usize::MAX, MAX_SIZE)
}

/// As n=30 has.
fn one_spare_line() -> Limits {
    Limits { spare_lines: Some(1), ..ample() }
}

/// So little that roots come a few at a time, every level is made in parts, and a block is one set p by one set q.
fn tightest() -> Limits {
    Limits { heads: 20, block_bytes: 0, ..ample() }
}

fn fastest() -> Backend {
    Backend::all().last().unwrap()
}

fn lay_out<'a>(task: &Task<'a>, search: &Search, backend: Backend) -> Layout<'a> {
    dispatch!(backend, simd => search.lay_out(simd.slices(), task.clone(), &Cancel::new()))
}

fn count_all(layout: &Layout, search: &mut Search, backend: Backend) -> Result<u128> {
    (0..layout.len()).map(|piece| layout.count(piece, search, backend, &Cancel::new())).sum()
}

fn count(task: &Task, limits: Limits, backend: Backend) -> Result<u128> {
    let mut search = Search::new(limits);
    count_all(&lay_out(task, &search, backend), &mut search, backend)
}

/// Counts `task`, and asserts that plain backtracking agrees on so many of its `cells`. Gives its subtotal, and the
/// number of those cells that have solutions.
fn audit(task: &Task, cells: usize, search: &mut Search, backend: Backend) -> (u128, usize) {
    let mut layout = lay_out(task, search, backend);
    layout.draw_cells(cells, Random(task.number));
    let solutions = count_all(&layout, search, backend).unwrap();
    assert_eq!(layout.differing_cells(&Cancel::new()), Ok(0), "n={}, task {}", task.ring.size(), task.number);
    (solutions, layout.found_in_cells().into_iter().filter(|&found| found > 0).count())
}

#[test]
fn each_task_equals_plain_backtracking_on_every_kernel_and_in_any_memory() {
    for size in (0..=14).step_by(2) {
        let plan = Plan::new(size);
        for index in 0..plan.len() {
            let expected = plan.count_plainly(index, &Cancel::new()).unwrap();
            for backend in Backend::all() {
                for limits in [ample(), one_spare_line(), tightest()] {
                    let counted = count(&plan.task(index), limits, backend).unwrap();
                    assert_eq!(counted, expected, "{backend:?}, n={size}, task {index}, {limits:?}");
                }
            }
        }
    }
}

#[test]
fn whole_boards_have_the_published_totals_with_any_number_of_spare_lines() {
    for (size, spare) in (4..=16).step_by(2).flat_map(|size| (1..5.min(size / 2)).map(move |spare| (size, spare))) {
        let plan = Plan::new(size);
        let limits = Limits { spare_lines: Some(spare), ..ample() };
        let total: u128 = (0..plan.len()).map(|index| count(&plan.task(index), limits, fastest()).unwrap()).sum();
        assert_eq!(total, TOTALS[size / 2], "n={size}, {spare} spare lines");
    }
}

/// A limit of 1 is reached by a single root, and the others only by several.
#[test]
fn tallies_that_fill_up_are_counted_in_parts() {
    for (size, tally) in [(12, 1), (12, 3), (12, 5), (14, 5), (14, 7)] {
        let plan = Plan::new(size);
        for limits in [ample(), one_spare_line()] {
            let mut search = Search::new(Limits { tally, ..limits });
            GREATEST.set(0);
            let total: u128 = (0..plan.len()).map(|index| audit(&plan.task(index), 20, &mut search, fastest()).0).sum();
            assert_eq!(total, TOTALS[size / 2], "n={size}, tally {tally}");
            assert!(GREATEST.get() >= tally, "n={size}: no tally reached {tally}");
        }
    }
}

#[test]
fn a_subtotal_does_not_depend_on_who_counts_which_piece_or_when() {
    let plan = Plan::new(18);
    let limits = Limits { block_bytes: 700_000, ..one_spare_line() };
    let task = plan.task(plan.len() - 2);
    let expected = count(&task, ample(), fastest()).unwrap();
    let by_a_new_worker =
        |layout: &Layout, piece| layout.count(piece, &mut Search::new(limits), fastest(), &Cancel::new()).unwrap();

    let layout = lay_out(&task, &Search::new(limits), fastest());
    assert!(layout.len() > 40 && expected > 0);
    assert_eq!((0..layout.len()).rev().map(|piece| by_a_new_worker(&layout, piece)).sum::<u128>(), expected);

    // Pieces that run at once find nothing waiting, so they all store their strips.
    let layout = &lay_out(&task, &Search::new(limits), fastest());
    let at_once: u128 = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..layout.len()).map(|piece| scope.spawn(move || by_a_new_worker(layout, piece))));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert_eq!(at_once, expected);
}

#[test]
fn an_audit_notices_a_product_that_is_wrong() {
    let plan = Plan::new(16);
    let mut search = Search::new(ample());
    let mut layout = lay_out(&plan.task(plan.len() - 1), &search, fastest());
    layout.draw_cells(100, Random(1));
    layout.spoil_weights();
    count_all(&layout, &mut search, fastest()).unwrap();
    assert!(layout.differing_cells(&Cancel::new()).unwrap() > 0);
}

#[test]
fn a_worker_keeps_to_the_least_memory() {
    for size in [20, 22] {
        let plan = Plan::new(size);
        let mut search = Search::new(Limits::within(least_bytes(size), size));
        let task = plan.task(plan.len() - 3);
        let solutions = count_all(&lay_out(&task, &search, fastest()), &mut search, fastest()).unwrap();
        assert_eq!(solutions, count(&task, ample(), fastest()).unwrap());
        assert!(search.bytes() <= least_bytes(size), "n={size}: {} bytes", search.bytes());
    }
}
