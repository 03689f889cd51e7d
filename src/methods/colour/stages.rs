//! The stages of the colour split, one at a time, for `benches/stages.rs`. This is not part of the public API.

use std::hint::black_box;

use super::Plan;
use super::plan::Task;
use super::plan::symmetry::D;
use super::task::weights::Weights;
use crate::methods::tally::columns::Columns;
use crate::methods::tally::groups::cover;
use crate::methods::tally::lists::{Index, Level, Row};
use crate::methods::tally::parts::Part;
use crate::methods::tally::products;
use crate::methods::tally::roots::Roots;
use crate::methods::tally::strips;
use crate::methods::tally::tails::{Lanes, Tails};
use crate::simd::kernel::dispatch;
use crate::simd::slices::{Sliced, Slices, Tally};
use crate::{Board, Cancel, Kernel};

/// A stage of one sweep of black, in the last task of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The roots of two sets of rows.
    Roots,
    /// Their lists for one stem.
    Lists,
    /// The tails of those lists, with two last rows.
    Pairs,
    /// The same with three.
    Triples,
    /// Unloading one group's tallies, and multiplying each strip by the first.
    Products,
}

/// Gives `time` a function that does `stage` once. Panics if the CPU lacks `kernel`.
pub fn with_stage(size: usize, kernel: Kernel, stage: Stage, time: impl FnOnce(&mut dyn FnMut())) {
    let plan = Plan::new(&Board::new(size).unwrap());
    dispatch!(kernel.backend().unwrap(), simd => run(simd.slices(), &plan.task(plan.len() - 1), stage, time));
}

fn run<L: Slices>(slices: L, task: &Task, stage: Stage, time: impl FnOnce(&mut dyn FnMut())) {
    let grids = &task.plan.grids;
    let tail = if stage == Stage::Triples { 3 } else { 2 };
    let roots = || {
        [task.a[0], task.a[1]].map(|a| {
            let mut roots = Roots::new(&grids[0][0], a, task.b, Part::WHOLE);
            let mut found = Vec::new();
            roots.fill(&mut found, usize::MAX, &Cancel::new()).unwrap();
            found
        })
    };
    let grid = &grids[1][1];
    let mut columns = Columns::default();
    let twins = roots();
    columns.reset(task.plan.lines(D), task.d.iter().copied(), tail);
    let group =
        cover(&grid.rows, &task.c, tail, 0, &Cancel::new()).into_iter().max_by_key(|group| group.sets.len()).unwrap();
    let mut levels = [(); 2].map(|()| Level::default());
    let mut index = Index::new(2);
    levels.iter_mut().for_each(|level| level.arena.make_room(1 << 22));
    let mut lists = || {
        levels[0].plant([&twins[0], &twins[1]], &mut index);
        for (&row, sets) in group.stem.iter().zip(&columns.levels[1..]) {
            let [parent, level] = &mut levels;
            let row = Row::new(grid, row.into());
            let mut made = 0;
            level.len = 0;
            slices.enter(
                #[inline(always)]
                || {
                    while made < sets.len() {
                        made += level.add(slices, parent, &row, &sets[made..], &mut index).unwrap();
                    }
                },
            );
            levels.swap(0, 1);
        }
    };
    match stage {
        Stage::Roots => return time(&mut || drop(black_box(roots()))),
        Stage::Lists => return time(&mut lists),
        _ => lists(),
    }

    let lanes = [Lanes::new(slices, grid, &group, tail)];
    let mut tails = Tails::new(slices, grid);
    let mut tallies = vec![Tally::default(); columns.width()];
    let sets = columns.levels[group.stem.len()].len();
    if stage != Stage::Products {
        return time(&mut || tails.count((&levels[0], &index), &columns, 0..sets, &lanes, &mut tallies));
    }
    let mut strips = vec![0; 2 * group.sets.len() * columns.width()];
    let mut weights = Weights::new(task);
    time(&mut || {
        slices.enter(
            #[inline(always)]
            || {
                strips::unload(slices, &lanes, &mut tallies, &[], &mut strips);
                for strip in strips.chunks(columns.width()) {
                    black_box(products::multiply([&strips, strip], weights.of([task.a[0], task.c[0]])));
                }
            },
        );
    });
}
