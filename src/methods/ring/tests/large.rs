//! The sizes whose totals cannot be counted in a test, or have nothing to be compared with.

use super::super::lines::Set;
use super::*;
use crate::Shard;
use crate::methods::references::Reference;
use crate::random::mix;

/// Stored checkpoints number their tasks so, and that can never change. The digest is of every set of seven tasks.
#[test]
fn tasks_stay_as_stored() {
    let stored = [
        (16, 18, 0x486e6fdabc507c81),
        (18, 31, 0x0b5c89e00bcbccb0),
        (20, 87, 0x29d6d0e912f2fcbd),
        (22, 215, 0x1722fbd3075b5479),
        (24, 790, 0x1010b9567b97baef),
        (26, 3389, 0x1e05f3032f75eaa0),
        (28, 46207, 0x856e4bd3dd99d545),
        (30, 862409, 0x90989fa9f943ae73),
    ];
    let found = stored.map(|(size, ..)| {
        let plan = Plan::new(size);
        let tasks = (1..8).map(|eighth| plan.task(plan.len() * eighth / 8));
        let sets = tasks.flat_map(|task| [task.p, vec![task.b], task.q, task.d].join(&0));
        (size, plan.len(), sets.fold(0, |digest, set| mix(digest + 1) ^ u64::from(set)))
    });
    assert_eq!(found, stored);
}

/// On small boards, `tests/reference.rs` compares the subtotals too.
#[test]
fn sampled_tasks_have_the_sets_of_the_reference() {
    let reference = Reference::build("ring");
    for size in (16..=MAX_SIZE).step_by(2) {
        let plan = Plan::new(size);
        // Every task up to n=20, and about a hundred of each larger board.
        let shard = Shard::new(0, (plan.len() / 100).max(1) as u32).unwrap();
        let describe = |step: u64| {
            let Task { number, b, p, q, d, .. } = plan.task(shard.task(plan.len(), step));
            let list = |mut sets: Vec<Set>| {
                sets.sort_unstable();
                Vec::from_iter(sets.iter().map(Set::to_string)).join(",")
            };
            format!("task {number} b={b} p={} q={} d={}", list(p), list(q), list(d))
        };
        assert!(reference.sets(size, shard).lines().eq((0..shard.len(plan.len())).map(describe)), "n={size}");
    }
}

/// The first task from the end whose heavy colour has so many `queens`, cut down to a few sets of each kind.
fn trimmed(plan: &Plan, queens: u32) -> Task<'_> {
    let tasks = (0..plan.len()).rev().step_by(plan.len() as usize / 200).map(|index| plan.task(index));
    let mut task = tasks.into_iter().find(|task| 2 * task.b.count_ones() == queens && task.q.len() > 1).unwrap();
    task.p.truncate(1);
    task.q.truncate(2);
    task.d.truncate(2);
    task
}

#[test]
fn cells_of_trimmed_tasks_equal_plain_backtracking() {
    for (size, queens, cells) in [(26, 14, 40), (26, 16, 20), (28, 14, 40), (28, 18, 8), (30, 16, 20), (30, 20, 6)] {
        let plan = Plan::new(size);
        let task = trimmed(&plan, queens);
        let backends = if queens <= 16 { Vec::from_iter(Backend::all()) } else { vec![fastest()] };
        for backend in backends {
            let (_, with_solutions) = audit(&task, cells, &mut Search::new(ample()), backend);
            assert!(with_solutions > 0, "n={size}, {queens} queens");
        }
    }
}

/// With 14 queens of one colour at n=18, the test of spread rules out some cells and not others.
#[test]
fn the_test_of_spread_loses_no_solution_and_rules_out_a_colour_with_nearly_every_queen() {
    let plan = Plan::new(18);
    for task in (0..plan.len()).map(|index| plan.task(index)).filter(|task| task.b.count_ones() >= 7) {
        let expected = plan.count_plainly(task.number, &Cancel::new()).unwrap();
        assert_eq!(count(&task, one_spare_line(), fastest()).unwrap(), expected, "task {}", task.number);
    }
    // The roots of 26 queens of one colour would take hours.
    let plan = Plan::new(30);
    assert_eq!((plan.task(3).b.count_ones(), count(&plan.task(3), ample(), fastest()).unwrap()), (13, 0));
}
