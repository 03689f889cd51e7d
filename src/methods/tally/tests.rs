//! Each part of a sweep against a slow and obvious version.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::grid::Grid;
use super::groups::{Group, cover};
use super::lines::{Set, members};
use super::lists::{Index, Level, Room, Row};
use super::parts::Part;
use super::roots::Roots;
use super::tails::{Lanes, Tails};
use super::{strips, tree};
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};
use crate::simd::slices::{Head, LANES, Sliced, Slices, Tally, arena};
use crate::{Board, Cancel, bits};

/// A grid of a board with one square in eight closed.
fn grid(size: usize, columns: usize, random: &mut Random) -> Grid {
    let mut board = Board::new(size).unwrap();
    (0..size).for_each(|row| board.close(row, (random.word() & random.word() & random.word()) as u32));
    Grid::new(&board, random.below(2), columns)
}

fn some(all: Set, len: usize, random: &mut Random) -> Set {
    bits::subset(all.into(), len, random.word() % bits::binomial(all.count_ones() as usize, len)) as Set
}

fn all_sets(all: Set, len: usize) -> Vec<Set> {
    (0..=all).filter(|set| set.count_ones() as usize == len).collect()
}

/// Every way to add queens on exactly `rows` and `columns` to each of `heads`.
fn extended(grid: &Grid, heads: &[Head], rows: Set, columns: Set) -> Vec<Head> {
    let Some(row) = members(rows).next() else { return heads.to_vec() };
    let with = |column: usize| {
        let queen = grid.queens[row][column];
        let heads: Vec<Head> = heads.iter().filter(|&head| head & queen == 0).map(|head| head | queen).collect();
        extended(grid, &heads, rows ^ 1 << row, columns ^ 1 << column)
    };
    members(columns & grid.open[row]).flat_map(with).collect()
}

fn random_twins(lens: [usize; 2], random: &mut Random) -> [Vec<Head>; 2] {
    lens.map(|len| (0..len).map(|_| random.word() & random.word() & random.word()).collect())
}

#[test]
fn two_queens_share_a_bit_exactly_when_they_share_a_diagonal() {
    for (size, colour) in [(31, 0), (31, 1), (32, 0), (32, 1)] {
        let grids = [0, 1].map(|rows| Grid::new(&Board::new(size).unwrap(), rows, rows ^ colour));
        let mut squares = Vec::new();
        for grid in &grids {
            for (row, column) in
                members(grid.rows.all()).flat_map(|row| members(grid.columns.all()).map(move |it| (row, it)))
            {
                squares.push((grid.rows.position(row), grid.columns.position(column), grid.queens[row][column]));
            }
        }
        for (one, other) in squares.iter().flat_map(|one| squares.iter().map(move |other| (one, other))) {
            assert_eq!(one.2 & other.2 != 0, one.0.abs_diff(other.0) == one.1.abs_diff(other.1));
        }
    }
}

#[test]
fn roots_are_all_the_placements_whatever_the_pauses_and_parts() {
    let mut random = Random(1);
    for (size, queens) in [(4, 0), (9, 1), (12, 4), (21, 6), (32, 8)] {
        let grid = grid(size, 0, &mut random);
        let rows = some(grid.rows.all(), queens, &mut random);
        let columns = some(grid.columns.all(), queens, &mut random);
        let mut expected = extended(&grid, &[0], rows, columns);
        let mut found = Vec::new();
        for index in 0..3 {
            let mut roots = Roots::new(&grid, rows, columns, Part { index, of: 3 });
            let mut most = found.len();
            while found.len() == most {
                most += 7;
                roots.fill(&mut found, most, &Cancel::new()).unwrap();
            }
        }
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "n={size}");
        assert!(size < 32 || found.len() > 300, "several batches of roots");
    }
}

#[test]
fn the_tree_of_stems_shares_its_deep_levels() {
    // Rows 0 and 1 are as common as any, but starting with them would share no parent.
    let rows = Grid::new(&Board::new(24).unwrap(), 0, 0).rows;
    let stems = [0b0_0011_0001, 0b0_0011_0010, 0b0_0011_0100, 0b0_1100_0001, 0b0_1100_0010, 0b1_0000_0011];
    let paths = tree::paths(&rows, &stems);
    assert_eq!(Vec::from_iter(paths.iter().map(|path| path.iter().map(|row| 1 << row).sum::<Set>())), stems);
    assert_eq!(BTreeSet::from_iter(paths.iter().map(|path| &path[..2])).len(), 3);
}

#[test]
fn groups_hold_each_set_once_and_tries_make_their_stems_fewer() {
    let rows = Grid::new(&Board::new(24).unwrap(), 0, 0).rows;
    for (len, tail) in [(0, 0), (1, 1), (2, 2), (3, 3), (5, 2), (6, 3), (12, 3)] {
        let mut sets = all_sets(rows.all(), len);
        sets.truncate(300);
        let [greedy, improved] = [0, 500].map(|tries| cover(&rows, &sets, tail, tries, &Cancel::new()));
        for groups in [&greedy, &improved] {
            let mut covered: Vec<Set> = groups.iter().flat_map(|group| group.sets.clone()).collect();
            covered.sort_unstable();
            assert_eq!(covered, sets);
            assert!(groups.iter().all(|group| group.sets.len() <= LANES));
            assert!(groups.iter().flat_map(|group| group.tails()).all(|last| last.count_ones() as usize == tail));
        }
        let stems = |groups: &[Group]| groups.chunk_by(|one, other| one.stem == other.stem).count();
        assert!(sets.len() < 300 || stems(&improved) < stems(&greedy), "{len} rows, {tail} last");
    }
}

fn planted(twins: &[Vec<Head>]) -> (Level, Index) {
    let mut level = Level::default();
    let mut index = Index::new(twins.len());
    level.plant([&twins[0], twins.get(1).map_or(&[], Vec::as_slice)], &mut index);
    (level, index)
}

fn check_lists<L: Slices>(slices: L) {
    let mut random = Random(2);
    for (size, lens, twins) in [(8, [0, 1], 2), (17, [33, 16], 2), (20, [70, 0], 1), (32, [300, 31], 2)] {
        let grid = grid(size, 1, &mut random);
        let twins = &random_twins(lens, &mut random)[..twins];
        let (mut parent, mut index) = planted(twins);
        let mut rows = 0;
        for (depth, row) in [(1, 3), (2, 0)] {
            let sets = all_sets(grid.columns.all(), depth);
            let mut level = Level::default();
            let mut made = 0;
            level.arena.make_room(1 << 17);
            while made < sets.len() {
                made += level.add(slices, &parent, &Row::new(&grid, row), &sets[made..], &mut index).unwrap();
            }
            parent = level;
            rows |= 1 << row;
            let [one, other] = parent.arena.stripes();
            for set in sets {
                for (heads, span) in twins.iter().zip(index.lists(set)) {
                    let mut found = Vec::from_iter((span.start()..).take(span.len()).map(|at| [one[at], other[at]]));
                    let mut expected = Vec::from_iter(extended(&grid, heads, rows, set).into_iter().map(arena::halves));
                    found.sort_unstable();
                    expected.sort_unstable();
                    assert_eq!(found, expected, "n={size}, columns {set:b}");
                }
            }
        }
    }
}

#[test]
fn lists_hold_the_heads_that_leave_the_new_square_free() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_lists(simd.slices())));
}

/// Empty heads are all kept, so the lists are as long as they can be.
fn check_room<L: Slices>(slices: L) {
    let grid = Grid::new(&Board::new(8).unwrap(), 1, 1);
    let mut level = Level::default();
    let (parent, mut index) = planted(&[vec![0; 5000], vec![0; 5000]]);
    while let Err(Room(room)) = level.add(slices, &parent, &Row::new(&grid, 0), &[1], &mut index) {
        level.arena.make_room(room);
    }
    assert_eq!(index.lists(1).map(|span| span.len()), [5000; 2]);
}

#[test]
fn a_level_asks_for_all_the_room_that_it_may_need() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_room(simd.slices())));
}

/// Also unloads the tallies, since the strips are the plain way to read them. One twin alone is counted in halves.
fn check_tails<L: Slices>(slices: L, twins: usize, tail: usize) {
    let mut random = Random(3);
    let lens = [[0, 1], [16, 17], [40, 3], [64, 50], [2, 75], [90, 0], [100, 111], [530, 300]];
    for (size, lens) in [8, 11, 13, 14, 15, 16, 18, 32].into_iter().zip(lens) {
        let grid = grid(size, 1, &mut random);
        let twins = &random_twins(lens, &mut random)[..twins];
        let (level, index) = planted(twins);
        let mut columns = Columns::default();
        let wanted = all_sets(grid.columns.all(), tail).into_iter().enumerate().filter(|(index, _)| index % 5 != 1);
        columns.reset(&grid.columns, wanted.map(|(_, set)| set), tail);
        let groups = cover(&grid.rows, &all_sets(grid.rows.all(), tail), tail, 0, &Cancel::new());
        let half = Group { stem: Vec::new(), sets: groups[0].sets.iter().rev().take(7).copied().collect() };
        let groups = [&groups[0], &half, &groups[groups.len() - 1]];
        let lanes = groups.map(|group| Lanes::new(slices, &grid, group, tail));
        let rows = Vec::from_iter(lanes.iter().flat_map(|lanes| &lanes.group.sets));
        let mut tallies = vec![Tally::default(); lanes.len() * columns.width()];
        Tails::new(slices, &grid).count((&level, &index), &columns, 0..1, &lanes, &mut tallies);

        let mut strips = vec![0; twins.len() * rows.len() * columns.width()];
        let greatest = strips::unload(slices, &lanes, &mut tallies, &[], &mut strips);
        assert!(tallies.iter().all(|tally| tally.0 == [0; 32]) && Some(&greatest) == strips.iter().max());
        for (index, strip) in strips.chunks(columns.width()).enumerate() {
            let ways =
                |&set: &Set| extended(&grid, &twins[index / rows.len()], *rows[index % rows.len()], set).len() as u16;
            assert_eq!(
                strip[..columns.wanted.len()],
                Vec::from_iter(columns.wanted.iter().map(ways)),
                "n={size}, {tail} rows"
            );
        }
    }
}

#[test]
fn tails_count_the_ways_to_add_the_last_queens() {
    for (twins, tail) in [(1, 2), (1, 3), (2, 2), (2, 3)] {
        Backend::all().for_each(|backend| dispatch!(backend, simd => check_tails(simd.slices(), twins, tail)));
    }
}

/// Empty heads leave every square free, so the sums of a pass are as great as they can be.
fn check_full_sums<L: Slices>(slices: L, tail: usize, sets: usize) {
    let grid = Grid::new(&Board::new(32).unwrap(), 1, 1);
    let mut columns = Columns::default();
    let (level, index) = planted(&[vec![0; 1000], vec![0; 1000]]);
    let rows = [3, 7][tail - 2];
    let set = [5, 0x421][tail - 2];
    columns.reset(&grid.columns, [set].into_iter(), tail);
    let group = Group { stem: Vec::new(), sets: vec![rows; sets] };
    let lanes = [Lanes::new(slices, &grid, &group, tail)];
    let mut tallies = vec![Tally::default(); columns.width()];
    Tails::new(slices, &grid).count((&level, &index), &columns, 0..1, &lanes, &mut tallies);
    assert_eq!(extended(&grid, &[0], rows, set).len(), [2, 6][tail - 2]);
    let mut strips = vec![0; 2 * sets * columns.width()];
    strips::unload(slices, &lanes, &mut tallies, &[], &mut strips);
    assert!(strips.iter().step_by(columns.width()).all(|&tally| tally == [2000, 6000][tail - 2]));
}

#[test]
fn the_longest_pass_loses_no_count() {
    for (tail, sets) in [(2, 1), (2, LANES), (3, 1), (3, LANES)] {
        Backend::all().for_each(|backend| dispatch!(backend, simd => check_full_sums(simd.slices(), tail, sets)));
    }
}
