//! Whole tasks against plain enumeration, under any limits.

mod large;
mod parts;
mod reference;
mod slide;

use super::plan::Task;
use super::*;
use crate::random::Random;
use crate::{Board, Square};

const AMPLE: usize = 1 << 30;

fn count(task: &Task, limits: Limits, backend: Backend) -> Sums {
    count_with(&mut Search::new(limits), task, backend)
}

fn count_with(search: &mut Search, task: &Task, backend: Backend) -> Sums {
    let layout = dispatch!(backend, simd => search.lay_out(simd.slices(), task.clone(), &Cancel::new()));
    (0..layout.len()).map(|block| layout.count(block, search, backend, &Cancel::new()).unwrap()).sum()
}

/// The sums of a task, and how many of a sample of its cells plain enumeration counts otherwise.
fn audit(plan: &Plan, index: u64, (cells, random): (usize, Random), search: &mut Search) -> (Sums, usize) {
    let layout = plan.lay_out(index..index + 1, search, fastest(), &Cancel::new());
    layout.draw_cells(cells, random);
    let sums = (0..layout.len()).map(|block| layout.count(block, search, fastest(), &Cancel::new()).unwrap()).sum();
    (sums, layout.differing_cells(&Cancel::new()).unwrap())
}

fn open(size: usize) -> Plan {
    Plan::new(&Board::new(size).unwrap())
}

fn fastest() -> Backend {
    Backend::all().last().unwrap()
}

/// So little that roots come a few at a time, every level is made in parts, and a block is one group by one with a few
/// sets d.
fn tightest() -> Limits {
    Limits { heads: 20, block_bytes: 40_000, tally: u16::MAX }
}

#[test]
fn each_task_equals_plain_enumeration_on_every_kernel_and_in_any_memory() {
    for (size, stride) in (0..=11).map(|size| (size, 1)).chain([(12, 5), (13, 11), (16, 97), (17, 293), (18, 401)]) {
        let plan = open(size);
        let mut solutions = 0;
        for index in (0..plan.len()).step_by(stride) {
            let expected = plan.count_plainly(index, &Cancel::new()).unwrap();
            for backend in Backend::all() {
                for limits in [Limits::within(AMPLE), tightest()] {
                    assert_eq!(
                        count(&plan.task(index), limits, backend),
                        expected,
                        "{backend:?}, n={size}, task {index}"
                    );
                }
            }
            solutions += expected.solutions;
        }
        assert_eq!(solutions == 0, size == 2 || size == 3, "n={size}");
    }
}

/// A limit of 1 is reached by a single root, and the others only by several.
#[test]
fn a_narrow_tally_is_widened() {
    for (size, total) in [(12, 14_200), (13, 73_712)] {
        let plan = open(size);
        for tally in [1, 2, 3, 5] {
            let mut search = Search::new(Limits { tally, ..Limits::within(AMPLE) });
            let audit = |index| audit(&plan, index, (4, Random(index)), &mut search);
            let (subtotals, differing): (Vec<Sums>, Vec<usize>) = (0..plan.len()).map(audit).unzip();
            assert_eq!(
                (subtotals.into_iter().sum(), differing.iter().sum()),
                (Sums { solutions: total, slide: Some(0) }, 0),
                "n={size}, tally {tally}"
            );
        }
    }
}

/// The board of one cell, given the rows and the columns of its black queens.
fn cell_board(size: usize, rows: u32, columns: u32) -> Board {
    let mut board = Board::new(size).unwrap();
    for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
        let black = u32::from((row + column) % 2 == 0);
        if rows >> row & 1 != black || columns >> column & 1 != black {
            board.block(Square::new(row, column)).unwrap();
        }
    }
    board
}

#[test]
fn a_board_of_one_cell_is_one_task_of_one_cell() {
    let plan = Plan::new(&cell_board(32, 0x0FF0_F00F, 0x3C3C_C3C3));
    let task = plan.task(0);
    assert_eq!((plan.len(), task.a.len(), task.c.len(), task.d.len()), (1, 1, 1, 1));
}

#[test]
fn an_audit_notices_a_search_that_is_wrong() {
    let mut plan = open(16);
    // Plain enumeration reads the board, and the search its grids.
    plan.grids[1][1].open[3] = 0;
    let mut search = Search::new(Limits::within(AMPLE));
    let audit = |index| audit(&plan, index, (8, Random(index)), &mut search).1;
    assert!((0..plan.len()).step_by(20).map(audit).sum::<usize>() > 0);
}

#[test]
fn the_sums_of_a_task_do_not_depend_on_who_counts_which_block() {
    let plan = open(21);
    let limits = Limits { block_bytes: 200_000, ..Limits::within(AMPLE) };
    for index in [plan.len() / 3, plan.len() * 2 / 3] {
        let layout = plan.lay_out(index..index + 1, &Search::new(limits), fastest(), &Cancel::new());
        let by_a_new_worker = |block| layout.count(block, &mut Search::new(limits), fastest(), &Cancel::new()).unwrap();
        let sums: Sums = (0..layout.len()).rev().map(by_a_new_worker).sum();
        assert!(layout.len() > 1);
        assert_eq!(sums, count(&plan.task(index), Limits::within(AMPLE), fastest()));
    }
}

fn bundles(plan: &Plan) -> Vec<Range<u64>> {
    let starts = plan.bundle_starts().unwrap();
    starts.iter().zip(starts[1..].iter().chain([&plan.len()])).map(|(&start, &end)| start..end).collect()
}

#[test]
fn a_bundle_has_the_sums_of_its_tasks() {
    for size in [15, 16, 17] {
        let plan = open(size);
        let sums = |task: Task| count(&task, Limits::within(AMPLE), fastest());
        let several = Vec::from_iter(bundles(&plan).into_iter().filter(|tasks| tasks.end - tasks.start > 1));
        assert!(!several.is_empty(), "n={size}");
        for tasks in several.into_iter().step_by(5) {
            let apart: Sums = tasks.clone().map(|index| sums(plan.task(index))).sum();
            assert_eq!(sums(plan.joined(tasks)), apart, "n={size}");
        }
    }
}

/// No worker is idle while a block is left, so a run ends at most one block later than an even share would.
#[test]
fn a_block_is_small_beside_the_share_of_each_of_192_workers() {
    for (size, most_of_a_share) in [(20, 0.25), (22, 0.05)] {
        let plan = open(size);
        let search = Search::new(Limits::within(AMPLE));
        let largest_bundles = bundles(&plan).into_iter().rev().step_by(9).take(20);
        let layouts = largest_bundles.map(|tasks| plan.lay_out(tasks, &search, fastest(), &Cancel::new()));
        let largest_block = layouts.flat_map(|layout| layout.cells_by_block()).max().unwrap();
        let of_a_share = largest_block as f64 / (plan.cells() / 192.0);
        assert!(of_a_share < most_of_a_share, "n={size}: {of_a_share}");
    }
}
