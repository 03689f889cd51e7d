//! The comparison of copies against faults.

use super::*;
use crate::Error;
use crate::methods::tally::faults::right_and_wrong;

/// Spoils one random tally in each of some random tasks. Of `faults` that changed the subtotal or would have, gives the
/// number that were caught. Tasks are drawn by their numbers of patterns.
fn wrong_tallies_caught(size: usize, limits: Limits, faults: usize) -> usize {
    let plan = Plan::new(size);
    let tasks = Vec::from_iter((0..plan.len()).map(|index| plan.task(index)));
    let patterns = |task: &Task| task.p.len() * task.q.len() * task.d.len();
    let most = tasks.iter().map(patterns).max().unwrap();
    let mut random = Random(size as u64);
    let trial = || {
        let task = &tasks[random.below(tasks.len())];
        (random.below(most) < patterns(task)).then_some(())?;
        let count = || {
            let mut search = Search::new(limits);
            let layout = lay_out(task, &search, fastest());
            let outcome = count_all(&layout, &mut search, fastest());
            (layout.unchecked_solutions(), outcome)
        };
        let [(right, _), (wrong, outcome)] = right_and_wrong(&mut random, count)?;
        (wrong != right).then_some(matches!(outcome, Err(Error::CopiesDiffer { .. })))
    };
    std::iter::repeat_with(trial).flatten().take(faults).filter(|&is_caught| is_caught).count()
}

#[test]
fn a_third_of_wrong_tallies_are_caught_with_one_spare_line() {
    let caught = wrong_tallies_caught(14, one_spare_line(), 300);
    assert!((100..300).contains(&caught), "{caught} of 300");
}

#[test]
#[ignore = "measures the figures of docs/checks.md"]
fn share_of_wrong_tallies_caught() {
    for (spare, least) in [(1, 334), (2, 100), (3, 10)] {
        let caught = wrong_tallies_caught(18, Limits { spare_lines: Some(spare), ..ample() }, 1000);
        println!("n=18 with {spare} spare lines: {caught} of 1000");
        assert!(caught >= least);
    }
}

#[test]
fn the_check_is_named_on_just_the_boards_that_have_copies() {
    for size in (0..=MAX_SIZE).step_by(2) {
        let plan = Plan::new(size);
        let search = Search::new(ample());
        let has_copies = (0..plan.len()).any(|index| lay_out(&plan.task(index), &search, fastest()).has_copies());
        assert_eq!(plan.has_copies(), has_copies, "n={size}");
    }
}
