//! Whole tasks against plain enumeration, under any limits, and the weights of the plan.

use super::lists::SLACK;
use super::*;
use crate::{Board, Square, bits};

const AMPLE: usize = 1 << 30;

fn count(plan: &Plan, index: u64, limits: Limits, backend: Backend) -> u128 {
    plan.count(index, &mut Search::new(limits), backend, &Cancel::new()).unwrap()
}

fn fastest() -> Backend {
    Backend::all().last().unwrap()
}

/// So little that roots come a few at a time, every level is made in parts, and a block is one group by one.
fn tightest() -> Limits {
    Limits { heads: 2 * SLACK + 1, block_bytes: 0, tally: u16::MAX }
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
    assert_eq!((plan.len(), task.row_sets(A).len(), task.row_sets(C).len(), task.d.len()), (1, 1, 1, 1));
}

#[test]
fn weights_add_up_to_the_number_of_cells() {
    for size in 0..=32usize {
        let (even, odd, last) = (size.div_ceil(2), size / 2, size.saturating_sub(1));
        let sets = |queens| u128::from(bits::binomial(even, queens) * bits::binomial(odd, queens - size % 2));
        let cells: u128 = (size % 2..=even).map(|queens| sets(queens).pow(2)).sum();
        // With no symmetry but a mirror, a flip or a half turn, and with all of them.
        let closed: [&[_]; 4] =
            [&[(0, 1), (0, last.max(1) - 1)], &[(1, 0), (last.max(1) - 1, 0)], &[(0, 0), (last, last)], &[]];
        for closed in closed.into_iter().filter(|closed| closed.is_empty() || (8..=17).contains(&size)) {
            let mut board = Board::new(size).unwrap();
            closed.iter().for_each(|&(row, column)| board.close(row, 1 << column));
            assert_eq!(Plan::new(&board).weighted_cells(), cells, "n={size}, {closed:?}");
        }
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
