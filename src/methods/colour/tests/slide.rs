//! The slide sum against its definition, and against faults.

use std::num::Wrapping;

use super::*;
use crate::methods::tally::faults::right_and_wrong;
use crate::random::mix;

fn tag(size: usize, lines: &[usize]) -> Wrapping<u64> {
    let step = if size.is_multiple_of(2) { 1 } else { 2 };
    let number = |lines: &mut dyn Iterator<Item = usize>| Wrapping(mix(lines.map(|line| 1 << line).sum::<u64>() + 1));
    let g = |shift: usize| {
        number(&mut lines.iter().map(|line| line - shift))
            - number(&mut lines.iter().map(|line| size - step - 1 - (line - shift)))
    };
    let if_all =
        |holds: &dyn Fn(usize) -> bool, shift| if lines.iter().all(|&it| holds(it)) { g(shift) } else { Wrapping(0) };
    if_all(&|line| line < size - step, 0) - if_all(&|line| line >= step, step)
}

fn tally(colour: usize, rows: &[usize], columns: &[usize], queens: &mut Vec<(usize, usize)>) -> u64 {
    let Some(&row) = rows.get(queens.len()) else { return 1 };
    let mut ways = 0;
    for &column in columns.iter().filter(|&column| (row + column) % 2 == colour) {
        if queens.iter().all(|&(r, c)| c != column && r.abs_diff(row) != c.abs_diff(column)) {
            queens.push((row, column));
            ways += tally(colour, rows, columns, queens);
            queens.pop();
        }
    }
    ways
}

/// The sums of a task as `docs/checks.md` defines them.
fn by_definition(task: &Task) -> Sums {
    let plan = task.plan;
    let size = task.plan.board.size();
    let mut solutions = 0;
    let mut slide = Wrapping(0);
    for (&a, &c) in task.a.iter().flat_map(|a| task.c.iter().map(move |c| (a, c))) {
        for &d in task.d {
            let weight = u64::from(plan.symmetries.weight([a, task.b, c, d]));
            let tallies = [0, 1].map(|colour| {
                let own = |black: u32| Vec::from_iter((0..size).filter(|line| (black >> line & 1) as usize != colour));
                let rows = own(plan.spread([a, c]));
                let columns = own(plan.spread([task.b, d]));
                let tally = tally(colour, &rows, &columns, &mut Vec::new());
                slide += Wrapping(weight * tally) * (tag(size, &rows) + tag(size, &columns));
                tally
            });
            solutions += u128::from(weight * tallies[0] * tallies[1]);
        }
    }
    Sums { solutions, slide: Some(slide.0) }
}

/// A limit of 2 on a tally forces the retry in parts, and one of 1 plain enumeration.
#[test]
fn every_task_has_the_sum_of_the_definition_and_the_sums_cancel() {
    for size in 2..=12 {
        let plan = open(size);
        let mut total = Sums::ZERO;
        for (index, task) in (0..plan.len()).map(|index| (index, plan.task(index))) {
            let expected = by_definition(&task);
            let ample = Limits::within(AMPLE);
            for limits in [ample, tightest(), Limits { tally: 2, ..tightest() }, Limits { tally: 1, ..ample }] {
                for backend in Backend::all() {
                    assert_eq!(count(&task, limits, backend), expected, "{backend:?}, n={size}, task {index}");
                }
            }
            total += expected;
        }
        assert_eq!(total.slide, Some(0), "n={size}");
    }
}

#[test]
fn only_an_open_board_has_a_sum() {
    let mut board = Board::new(8).unwrap();
    board.block(Square::new(3, 3)).unwrap();
    for plan in [Plan::new(&board), open(0), open(1)] {
        assert_eq!(count(&plan.task(0), Limits::within(AMPLE), fastest()).slide, None);
    }
}

/// Spoils one random tally in each of some random tasks. Of `faults` that changed the subtotal, gives the number that
/// changed the slide sum too. Tasks are drawn by their numbers of tallies.
fn wrong_tallies_caught(size: usize, faults: usize) -> usize {
    let plan = open(size);
    let mut random = Random(size as u64);
    let limits = Limits::within(AMPLE);
    let cells = |task: &Task| task.a.len() * task.c.len() * task.d.len();
    let most = (0..plan.len()).map(|index| cells(&plan.task(index))).max().unwrap();
    let trial = || {
        let task = plan.task(random.word() % plan.len());
        (random.below(most) < cells(&task)).then(|| {
            let [right, wrong] = right_and_wrong(&mut random, || count(&task, limits, fastest()))?;
            (wrong.solutions != right.solutions).then_some(wrong.slide != right.slide)
        })?
    };
    std::iter::repeat_with(trial).flatten().take(faults).filter(|&is_caught| is_caught).count()
}

#[test]
fn most_wrong_tallies_are_caught() {
    assert!(wrong_tallies_caught(14, 100) > 70 && wrong_tallies_caught(15, 100) > 40);
}

#[test]
#[ignore = "measures the figures of docs/checks.md"]
fn share_of_wrong_tallies_caught() {
    // The figures of the docs, less three standard deviations.
    for (size, least) in [(20, 920), (21, 650)] {
        let caught = wrong_tallies_caught(size, 1000);
        println!("n={size}: {caught} of 1000");
        assert!(caught >= least);
    }
}

#[test]
fn a_wrong_weight_and_a_missing_or_doubled_task_are_caught() {
    for size in [14, 15] {
        let plan = open(size);
        let mut lopsided = open(size);
        let mut board = Board::new(size).unwrap();
        board.block(Square::new(0, 1)).unwrap();
        lopsided.symmetries = Plan::new(&board).symmetries;
        let sums = |task: &Task| count(task, Limits::within(AMPLE), fastest());
        let right = Vec::from_iter((0..plan.len()).map(|index| sums(&plan.task(index))));
        let total = |tasks: &[&[Sums]]| tasks.concat().into_iter().sum::<Sums>().slide;
        assert_eq!(total(&[&right]), Some(0));
        for at in (right.len() / 2..right.len()).step_by(7).filter(|&at| right[at].solutions > 0) {
            let misweighed = sums(&Task { plan: &lopsided, ..plan.task(at as u64) });
            for instead in [&[misweighed][..], &[], &[right[at]; 2]] {
                assert_ne!(total(&[&right[..at], instead, &right[at + 1..]]), Some(0), "n={size}, task {at}");
            }
        }
    }
}
