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

/// So little that roots come a few at a time, every level is made in parts, and a block is one group by one with a few sets d.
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
        (20, 10_171, [0x9c, 0x21c, 0x78], [46, 10, 136]),
        (21, 6319, [0x2f, 0x439, 0x170], [133, 36, 210]),
        (22, 4971, [0xf, 0x4a8, 0x246], [259, 36, 259]),
        (23, 15_027, [0x2f, 0xc94, 0x1c4], [178, 42, 330]),
        (24, 12_839, [0x1f, 0x516, 0x28e], [329, 82, 329]),
        (25, 36_375, [0x3f, 0xac5, 0x30d], [293, 98, 792]),
        (26, 83_127, [0x564, 0x1509, 0x706], [354, 62, 1062]),
        (27, 219_008, [0x3f, 0x3322, 0x98c], [454, 72, 1287]),
        (28, 498_583, [0x6d8, 0x145c, 0x12e2], [400, 85, 1201]),
        (29, 5_503_863, [0x3c26, 0x4bc8, 0xcd2], [208, 52, 3003]),
        (30, 14_739_028, [0x2748, 0x5614, 0x4c91], [242, 32, 4098]),
        (31, 40_275_955, [0x229d, 0xea44, 0x18b8], [252, 38, 5005]),
        (32, 99_846_780, [0x24ba, 0x30f4, 0x1c3c], [244, 44, 2695]),
    ];
    for (size, len, firsts, lens) in stored {
        let plan = Plan::new(&Board::new(size).unwrap());
        let task = plan.task(plan.len() / 3);
        let found = (plan.len(), [task.a[0], task.b, task.c[0]], [task.a, task.c, task.d].map(<[_]>::len));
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
