//! Whole tasks against plain enumeration, under any limits.

mod large;
mod parts;
pub(super) mod slide;

use super::plan::Task;
use super::*;
use crate::{Board, Square};

const AMPLE: usize = 1 << 30;

fn count(task: &Task, limits: Limits, backend: Backend) -> Sums {
    let (mut search, blocks) = (Search::new(limits), Blocks::default());
    dispatch!(backend, simd => search.count(simd.slices(), task, &blocks, &Cancel::new(), &mut [])).unwrap()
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
        let (plan, mut solutions) = (open(size), 0);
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
            let audit = |index| plan.audit(index, (4, Random(index)), &mut search, fastest(), &Cancel::new()).unwrap();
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
    let audit = |index| plan.audit(index, (8, Random(index)), &mut search, fastest(), &Cancel::new()).unwrap().1;
    assert!((0..plan.len()).step_by(20).map(audit).sum::<usize>() > 0);
}

#[test]
fn the_sums_of_a_task_do_not_depend_on_who_counts_which_block() {
    let (plan, limits) = (open(21), Limits { block_bytes: 200_000, ..Limits::within(AMPLE) });
    for index in [plan.len() / 3, plan.len() - 1] {
        let blocks = Blocks::default();
        let share = || plan.count(index, &blocks, &mut Search::new(limits), fastest(), &Cancel::new()).unwrap();
        let shares = std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(share)).map(|it| it.join().unwrap()));
        assert_eq!(shares.into_iter().sum::<Sums>(), count(&plan.task(index), Limits::within(AMPLE), fastest()));
        assert_eq!((blocks.left(), share()), (0, Sums::ZERO));
    }
}
