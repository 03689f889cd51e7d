//! Whole tasks against plain enumeration, under any limits.

mod parts;

use super::*;
use crate::{Board, Square};

const AMPLE: usize = 1 << 30;

fn count(plan: &Plan, index: u64, limits: Limits, backend: Backend) -> u128 {
    plan.count(index, &mut Search::new(limits), backend, &Cancel::new()).unwrap()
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
        let (plan, mut solutions) = (Plan::new(&Board::new(size).unwrap()), 0);
        for index in (0..plan.len()).step_by(stride) {
            let expected = plan.count_plainly(index, &Cancel::new()).unwrap();
            for backend in Backend::all() {
                for limits in [Limits::within(AMPLE), tightest()] {
                    assert_eq!(count(&plan, index, limits, backend), expected, "{backend:?}, n={size}, task {index}");
                }
            }
            solutions += expected;
        }
        assert_eq!(solutions == 0, size == 2 || size == 3, "n={size}");
    }
}

/// A limit of 1 is reached by a single root, and the others only by several.
#[test]
fn a_narrow_tally_is_widened() {
    for (size, total) in [(12, 14_200), (13, 73_712)] {
        let plan = Plan::new(&Board::new(size).unwrap());
        for tally in [1, 2, 3, 5] {
            let mut search = Search::new(Limits { tally, ..Limits::within(AMPLE) });
            let audit = |index| plan.audit(index, (4, Random(index)), &mut search, fastest(), &Cancel::new()).unwrap();
            let (subtotals, differing): (Vec<u128>, Vec<usize>) = (0..plan.len()).map(audit).unzip();
            assert_eq!((subtotals.iter().sum(), differing.iter().sum()), (total, 0), "n={size}, tally {tally}");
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

/// Stored checkpoints number their tasks so, and that can never change.
#[test]
fn tasks_of_large_boards_stay_as_stored() {
    let stored = [
        (20, 10_171, [0x2b, 0x21c, 0x8e], [38, 13, 136]),
        (21, 6319, [0x2f, 0x439, 0x151], [133, 16, 210]),
        (22, 2898, [0xf, 0x416, 0xf], [217, 55, 217]),
        (23, 8006, [0x2f, 0xa4c, 0x55], [278, 64, 330]),
        (24, 5280, [0xf, 0xc0c, 0xf], [456, 109, 456]),
        (25, 14_268, [0x3f, 0x21f, 0xe3], [17, 214, 792]),
        (26, 26_869, [0x2f, 0x1452, 0x9d], [511, 81, 1030]),
        (27, 112_599, [0xbb, 0x2e18, 0x6b], [629, 110, 1287]),
        (28, 241_316, [0x3f, 0x1097, 0x8c7], [485, 121, 947]),
        (29, 2_583_602, [0x2b7, 0x4ae4, 0x3027], [279, 113, 3003]),
        (30, 6_703_952, [0x927, 0x54a4, 0xa39], [351, 50, 4053]),
        (31, 40_275_955, [0xe9c, 0xea44, 0x987], [245, 35, 5005]),
        (32, 99_846_780, [0x1d7, 0x30f4, 0x112f], [246, 22, 2695]),
    ];
    for (size, len, firsts, lens) in stored {
        let plan = Plan::new(&Board::new(size).unwrap());
        let task = plan.task(plan.len() / 3);
        let found = (plan.len(), [task.a[0], task.b, task.c[0]], [task.a.len(), task.c.len(), task.d.len()]);
        assert_eq!(found, (len, firsts, lens), "n={size}");
    }
}

#[test]
fn sampled_cells_of_large_tasks_equal_plain_enumeration() {
    for (size, share) in [(21, 2), (22, 3), (23, 2), (24, 2)] {
        let plan = Plan::new(&Board::new(size).unwrap());
        let (index, mut search) = (plan.len() / share, Search::new(Limits::within(AMPLE)));
        let (subtotal, differing) = plan.audit(index, (50, Random(1)), &mut search, fastest(), &Cancel::new()).unwrap();
        assert!(subtotal > 0 && differing == 0, "n={size}");
        assert_eq!(count(&plan, index, Limits::within(limits::LEAST_BYTES), fastest()), subtotal);
    }
}

#[test]
fn an_audit_notices_a_search_that_is_wrong() {
    let mut plan = Plan::new(&Board::new(16).unwrap());
    // Plain enumeration reads the board, and the search its grids.
    plan.grids[1][1].open[3] = 0;
    let mut search = Search::new(Limits::within(AMPLE));
    let audit = |index| plan.audit(index, (8, Random(index)), &mut search, fastest(), &Cancel::new()).unwrap().1;
    assert!((0..plan.len()).step_by(20).map(audit).sum::<usize>() > 0);
}

#[test]
fn a_stopped_task_leaves_nothing_behind() {
    let (plan, mut search) = (Plan::new(&Board::new(22).unwrap()), Search::new(Limits::within(AMPLE)));
    let (index, cancel) = (plan.len() / 2, Cancel::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            cancel.cancel();
        });
        while plan.count(index, &mut search, fastest(), &cancel).is_ok() {}
    });
    let again = plan.count(index, &mut search, fastest(), &Cancel::new());
    assert_eq!(again, Ok(count(&plan, index, Limits::within(AMPLE), fastest())));
}
