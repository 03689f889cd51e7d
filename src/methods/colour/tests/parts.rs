//! The parts of the plan and of a task, each against a slow and obvious version.

use super::super::plan::Plan;
use super::super::plan::parts::part;
use super::super::plan::symmetry::{A, B, C, D};
use super::super::task::scatter;
use super::super::task::weights::Weights;
use crate::methods::tally::groups::cover;
use crate::methods::tally::lines::{Lines, Set};
use crate::methods::tally::products;
use crate::random::Random;
use crate::{Board, Cancel, bits};

#[test]
fn families_hold_each_set_once_and_need_fewer_groups_than_even_cuts() {
    let rows = Lines::new(24, 0);
    for (len, flipped, parts) in [(1, 0, 5), (2, 0, 3), (11, rows.all(), 12), (5, 0, 8), (5, rows.all(), 8), (6, 0, 30)]
    {
        let sets = Vec::from_iter((0..=rows.all()).filter(|set| set.count_ones() == len));
        let found = Vec::from_iter((0..parts).map(|number| part(&rows, (&sets, flipped), [number, parts])));
        assert!(found.iter().all(|part| !part.is_empty() && part.is_sorted()), "{len} rows");
        let mut all = found.concat();
        all.sort_unstable();
        assert_eq!(all, sets);
        let groups = |part: &[Set]| {
            cover(&rows, &Vec::from_iter(part.iter().map(|set| set ^ flipped)), 2, 0, &Cancel::new()).len()
        };
        let even = sets.chunks(sets.len().div_ceil(parts)).map(groups);
        assert!(sets.len() < 100 || found.iter().map(|part| groups(part)).sum::<usize>() < even.sum(), "{len} rows");
    }
}

#[test]
fn products_weigh_each_cell_and_hold_the_greatest_tallies() {
    let mut random = Random(4);
    for size in [12, 13, 32] {
        let plan = Plan::new(&Board::new(size).unwrap());
        let task = plan.task(plan.len() - 1);
        let [one, other] = [(); 2].map(|()| Vec::from_iter(task.d.iter().map(|_| u16::MAX - random.below(9) as u16)));
        for (a, c) in
            [0, task.a.len() - 1].into_iter().flat_map(|a| [0, task.c.len() - 1].map(|c| (task.a[a], task.c[c])))
        {
            let cell = |d: usize| {
                u128::from(one[d])
                    * u128::from(other[d])
                    * u128::from(plan.symmetries.weight([a, task.b, c, task.d[d]]))
            };
            let found = products::multiply([&one, &other], Weights::new(&task).of([a, c]));
            assert_eq!(u128::from(found), (0..task.d.len()).map(cell).sum(), "n={size}");
        }
    }
}

#[test]
fn scatter_rules_out_a_colour_that_has_nearly_every_queen() {
    let plan = Plan::new(&Board::new(32).unwrap());
    let first = plan.task(1);
    let last = plan.task(plan.len() - 1);
    assert!(scatter::divide(&first, true).0.is_empty() && scatter::divide(&last, true).0 == last.d);
}

/// The number of cells that all the tasks of `board` stand for.
fn weighted_cells(board: &Board) -> u128 {
    let plan = Plan::new(board);
    let mut cells = 0;
    for task in (0..plan.len()).map(|index| plan.task(index)) {
        let ones = vec![1; task.d.len()];
        let mut weights = Weights::new(&task);
        for (&a, &c) in task.a.iter().flat_map(|a| task.c.iter().map(move |c| (a, c))) {
            cells += u128::from(products::multiply([&ones; 2], weights.of([a, c])));
        }
    }
    cells
}

#[test]
fn weights_add_up_to_the_number_of_cells() {
    for size in 0..=19usize {
        let whole = Board::new(size).unwrap();
        let last = size.saturating_sub(1);
        let lines = [A, B, C, D].map(|place| Plan::new(&whole).lines(place).len());
        let sets = |queens| bits::binomial(lines[A], queens) * bits::binomial(lines[C], queens - size % 2);
        let cells: u128 = (size % 2..=lines[A]).map(|queens| u128::from(sets(queens)).pow(2)).sum();
        assert_eq!(weighted_cells(&whole), cells, "n={size}");
        // A mirror, a flip, a half turn, and all three.
        let corners = [(0, 0), (0, last), (last, 0), (last, last)];
        for closed in [0b0011, 0b0101, 0b1001, 0b1111].into_iter().filter(|_| (8..=15).contains(&size)) {
            let mut board = whole.clone();
            bits::members(closed)
                .map(|corner| corners[corner])
                .for_each(|(row, column)| board.close(row, 1 << column.clamp(1, last - 1)));
            assert_eq!(weighted_cells(&board), cells, "n={size}, {closed:b}");
        }
    }
}
