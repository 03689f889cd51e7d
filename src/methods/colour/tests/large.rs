//! The sizes whose totals cannot be counted in a test, or have nothing to be compared with.

use std::collections::BTreeSet;

use super::super::plan::symmetry::{A, B, C, D};
use super::*;
use crate::bits;
use crate::methods::tally::faults::GREATEST;
use crate::methods::tally::lines::Set;
use crate::random::mix;

fn plainly(task: &Task) -> Sums {
    plain::rectangle(task, &task.a, &task.c, &Cancel::new()).unwrap()
}

/// Stored checkpoints number their tasks so, and that can never change. The digest is of every set of seven tasks.
#[test]
fn tasks_stay_as_stored() {
    let stored = [
        (20, 10171, 0xdddc097296c9c9da),
        (21, 6319, 0x44248bbcd871f806),
        (22, 2898, 0x5eec9ce83cdfc30d),
        (23, 8006, 0x4fde2d1d9e8ceff6),
        (24, 5280, 0xf26f28114b8f0909),
        (25, 14268, 0x20286072e6d4ca4b),
        (26, 26869, 0xb969a977725415e0),
        (27, 112599, 0xd6c378640d8774ee),
        (28, 241316, 0xb7434cee4e68e09b),
        (29, 2583602, 0xcc8ae1095ed39c6e),
        (30, 6703952, 0x4f1297e8c47d3cad),
        (31, 40275955, 0xa52dde38a9e7de1f),
        (32, 99846780, 0x4384b1079f1ed618),
    ];
    for (size, len, digest) in stored {
        let plan = open(size);
        let tasks = (1..8).map(|eighth| plan.task(plan.len() * eighth / 8));
        let sets = tasks.flat_map(|task| [&task.a[..], &[task.b], &task.c, task.d].join(&0));
        let found = (plan.len(), sets.fold(0, |digest, set| mix(digest + 1) ^ u64::from(set)));
        assert_eq!(found, (len, digest), "n={size}");
    }
}

#[test]
fn sampled_cells_of_whole_tasks_equal_plain_enumeration() {
    for (size, share) in [(21, 2), (22, 3), (23, 2), (24, 2)] {
        let plan = open(size);
        let index = plan.len() / share;
        let mut search = Search::new(Limits::within(AMPLE));
        let (sums, differing) = audit(&plan, index, (50, Random(1)), &mut search);
        assert!(sums.solutions > 0 && differing == 0, "n={size}");
        assert_eq!(count(&plan.task(index), Limits::within(LEAST_BYTES), fastest()), sums);
    }
}

/// The last sets of a task are neighbours, so they fill several lanes, and on an even board they may tie with b.
#[test]
fn trimmed_tasks_equal_plain_enumeration_on_every_kernel() {
    for size in 25..=32 {
        let plan = open(size);
        let mut random = Random(size as u64);
        let mut compared = 0;
        while compared < 2 {
            let task = plan.task(plan.len() - 1 - random.word() % (plan.len() * 2 / 3));
            let last = |sets: &[Set]| sets[sets.len().saturating_sub(3)..].to_vec();
            let d = last(task.d);
            let task = Task { a: last(&task.a), c: last(&task.c), d: &d, ..task };
            // Plain enumeration takes too long where one colour has far more queens.
            if (2 * (task.b.count_ones() + d[0].count_ones())).abs_diff(size as u32) > 2 {
                continue;
            }
            let expected = plainly(&task);
            for backend in Backend::all() {
                assert_eq!(count(&task, Limits::within(AMPLE), backend), expected, "{backend:?}, n={size}");
            }
            compared += usize::from(expected.solutions > 0);
        }
    }
}

/// The images come from turning the board, and their sets tie with b as often as not.
#[test]
fn the_weights_of_the_images_of_a_cell_add_up_to_their_number() {
    for size in 20..=32 {
        let plan = open(size);
        let mut random = Random(size as u64);
        for _ in 0..300 {
            let queens = size / 4 - 1 + random.below(3);
            let mut draw = |place: usize| {
                let lines = plan.lines(place);
                let len = queens - place / 2 * (size % 2);
                bits::subset(lines.all().into(), len, random.word() % bits::binomial(lines.len(), len)) as Set
            };
            let mut cell = [A, B, C, D].map(&mut draw);
            for place in [A, C, D].into_iter().filter(|&place| place == A || size % 2 == 0) {
                let likes = [cell[place], cell[place], cell[B], cell[B] ^ plan.lines(B).all()];
                cell[place] =
                    Some(likes[random.below(4)]).filter(|it| it.count_ones() as usize == queens).unwrap_or(cell[B]);
            }
            let mut rows = plan.spread([cell[A], cell[C]]);
            let mut columns = plan.spread([cell[B], cell[D]]);
            let mut images = BTreeSet::new();
            let swapped = if size % 2 == 0 { bits::first(size) } else { 0 };
            for _ in 0..4 {
                (rows, columns) = (bits::mirrored(columns, size) ^ swapped, rows ^ swapped);
                images.extend([(rows, columns), (columns, rows)]);
            }
            let weight = |&(rows, columns): &(u32, u32)| {
                let cell = [(A, rows), (B, columns), (C, rows), (D, columns)].map(|(at, it)| plan.lines(at).among(it));
                let is_dealt = plan.symmetries.bounds(B, cell[B]).contains(&cell[B])
                    && [A, B, C, D].into_iter().all(|place| plan.beside(place, cell[B]).contains(&cell[place]));
                usize::from(is_dealt) * usize::from(plan.symmetries.weight(cell))
            };
            assert_eq!(images.iter().map(weight).sum::<usize>(), images.len(), "n={size}, {cell:x?}");
        }
    }
}

/// White has 18 queens on outer lines.
#[test]
fn a_tally_may_pass_16_bits() {
    let plan = open(32);
    let task = Task { plan: &plan, a: vec![0x8F50], b: 0xEB20, c: vec![0x9790], d: &[0xE660] };
    let expected = plainly(&task);
    for backend in Backend::all() {
        GREATEST.set(0);
        assert_eq!(count(&task, Limits::within(AMPLE), backend), expected, "{backend:?}");
        assert!(GREATEST.get() == u16::MAX && expected.solutions > 8 << 16);
    }
}

#[test]
fn a_task_that_is_stopped_part_way_leaves_nothing_behind() {
    let plan = open(30);
    let mut search = Search::new(Limits::within(AMPLE));
    let index = plan.len() / 2;
    let cancel = Cancel::new();
    let layout = plan.lay_out(index..index + 1, &search, fastest(), &Cancel::new());
    let stopped: Result<Sums, Stopped> = std::thread::scope(|scope| {
        let count_for_ever =
            || (0..usize::MAX).map(|turn| layout.count(turn % layout.len(), &mut search, fastest(), &cancel)).sum();
        let worker = scope.spawn(count_for_ever);
        // Nearly all the time goes into sweeps, so that is where the stop lands.
        std::thread::sleep(std::time::Duration::from_millis(200));
        cancel.cancel();
        worker.join().unwrap()
    });
    assert_eq!(stopped, Err(Stopped));
    let task = layout.task;
    let task = Task { a: task.a[..2].to_vec(), c: task.c[..2].to_vec(), d: &task.d[..40], ..task };
    assert_eq!(count_with(&mut search, &task, fastest()), count(&task, Limits::within(AMPLE), fastest()));
}
