//! Each stage of the join against a slow and obvious version, and whole cuts against a depth-first search.

use super::enumerate::piece::Piece;
use super::enumerate::{Half, signature::shared_diagonals};
use super::pairs::probe::Prober;
use super::*;
use crate::board::Frontier;
use crate::random::Random;
use crate::{Board, bits};

fn visit_solutions(cut: &Cut) -> u128 {
    let times = |solution: crate::Solution| u128::from(cut.times(solution.columns()));
    u128::from(cut.weight) * cut.board.solutions().map(times).sum::<u128>()
}

/// Words with each bit of `mask` set with a chance of 1 in `2^sparseness`.
fn random_list(random: &mut Random, len: usize, mask: u64, sparseness: usize) -> Vec<u64> {
    (0..len).map(|_| (0..sparseness).fold(mask, |word, _| word & random.word())).collect()
}

fn disjoint_pairs(one: &[u64], other: &[u64]) -> u64 {
    one.iter().map(|one| other.iter().filter(|&other| one & other == 0).count() as u64).sum()
}

fn check_splitting(one: &[u64], other: &[u64]) {
    let expected = disjoint_pairs(one, other);
    for (backend, sort_limit) in Backend::all().flat_map(|backend| [(backend, 700), (backend, 1 << 20)]) {
        let mut splitter = Splitter::new(sort_limit);
        let mut one = one.to_vec();
        let mut other = other.to_vec();
        let pairs = dispatch!(backend, simd => splitter.count(simd, &mut one, &mut other, &Cancel::new()));
        assert_eq!(pairs, Ok(expected), "{backend:?}, {} by {}", one.len(), other.len());
    }
}

#[test]
fn probing_equals_a_double_loop() {
    let mut random = Random(1);
    let mut prober = Prober::new();
    for live in [0, 1, 20, 21, 24, 25, 26, 28, 29, 30, 31, 32] {
        let mask = bits::subset(u32::MAX, live, random.word() % bits::binomial(32, live)).into();
        for (one, other) in [(0, 9), (1, 1), (17, 15), (511, 200), (512, 512), (513, 299), (500, 1100), (1030, 1025)] {
            let lists = [one, other].map(|len| random_list(&mut random, len, mask, 2));
            let [one, other] = lists.each_ref().map(|list| list.iter().map(|&word| word as u32).collect::<Vec<_>>());
            for backend in Backend::all() {
                let pairs = dispatch!(backend, simd => prober.count(simd, &one, &other));
                assert_eq!(pairs, disjoint_pairs(&lists[0], &lists[1]), "{backend:?}, {live} bits");
            }
        }
    }
}

#[test]
fn one_probe_counts_past_32_bits() {
    let page = [1; 512];
    let queries = vec![2; (1 << 23) + 1];
    for backend in Backend::all() {
        assert_eq!(dispatch!(backend, simd => Prober::new().count(simd, &page, &queries)), (1 << 32) + 512);
    }
}

#[test]
fn splitting_equals_a_double_loop() {
    let mut random = Random(2);
    for mask in [0xFFF, 0x3FFF_8000_FFFF, 0x7_FFFF_0007_FFFF, u64::MAX] {
        for (one, other) in [(0, 600), (1, 1), (1, 70_000), (511, 513), (512, 512), (3000, 700), (4000, 5000)] {
            check_splitting(&random_list(&mut random, one, mask, 2), &random_list(&mut random, other, mask, 2));
        }
    }
}

#[test]
fn splitting_copes_with_lists_that_have_no_useful_bit() {
    let mut random = Random(3);
    for (one, other) in [(0, 0), (0, u64::MAX), (u64::MAX, u64::MAX), (0b01, 0b10), (0xF0F, 0xF0F)] {
        check_splitting(&vec![one; 2000], &vec![other; 1500]);
    }
    check_splitting(&random_list(&mut random, 3000, 0xFFFF_FFFF, 6), &random_list(&mut random, 3000, 0xFFFF_FFFF, 6));
    check_splitting(&random_list(&mut random, 1500, u64::MAX, 6), &random_list(&mut random, 1500, u64::MAX, 6));
}

#[test]
fn enumeration_finds_the_signature_of_every_half() {
    let mut random = Random(4);
    for (size, height) in [(2, 1), (9, 5), (12, 6), (15, 7), (15, 8), (16, 8)] {
        for _ in 0..6 {
            let board = Board::new(size).unwrap();
            let rank = random.word() % bits::binomial(size, height);
            let columns = bits::subset(board.all_columns(), height, rank);
            let mut halves = vec![(Frontier::start(&board), 0)];
            for row in 0..height {
                let fill = |(frontier, diagonals): (Frontier, u64)| {
                    let queens = bits::members(frontier.free(columns)).map(|column| 1 << column);
                    queens.map(move |queen| (frontier.after(queen), diagonals + shared_diagonals(size, row, queen)))
                };
                halves = halves.into_iter().flat_map(fill).collect();
            }
            let mut expected = Vec::from_iter(halves.into_iter().map(|(_, diagonals)| diagonals));
            expected.sort_unstable();
            let half = Half { pieces: vec![Piece::new(&board, false, columns)], test: None, recurs: false };
            for (backend, limit) in Backend::all().flat_map(|backend| [(backend, 2500), (backend, 1 << 20)]) {
                let mut enumerator = Enumerator::new(limit, limit);
                let mut found = Vec::new();
                let mut sink = |list: &mut [u64]| {
                    found.extend_from_slice(list);
                    Ok(())
                };
                dispatch!(backend, simd => enumerator.run(simd, &half, &Cancel::new(), &mut sink)).unwrap();
                found.sort_unstable();
                assert_eq!(found, expected, "{backend:?}, n={size}, columns {columns:b}");
            }
        }
    }
}

/// Checks `cut` on every kernel, with ample memory and with so little that it takes passes. Returns its count.
fn check_cut(cut: &Cut) -> u128 {
    let expected = visit_solutions(cut);
    for backend in Backend::all() {
        for mut search in [Search::new(cut.board.size(), 1 << 30), Search::with_limits(3000, 2200, 300)] {
            assert_eq!(
                dispatch!(backend, simd => search.count(simd, cut, &Cancel::new())),
                Ok(expected),
                "{backend:?}, {cut:?}"
            );
        }
    }
    expected
}

#[test]
fn each_cut_equals_a_search_of_its_board() {
    for (size, stride) in (0..=11).map(|size| (size, 1)).chain([(12, 7), (13, 17), (16, 211), (17, 701), (18, 3001)]) {
        let plan = Plan::new(&Board::new(size).unwrap());
        let solutions: u128 = plan.cuts().step_by(stride).map(|cut| check_cut(&cut)).sum();
        assert_eq!(solutions == 0, size == 2 || size == 3, "n={size}");
    }
}

/// The cuts of an odd board keep their right quadrants, and no order of cuts or change of board may see a stale one.
#[test]
fn a_search_gives_the_same_counts_whatever_it_counted_before() {
    let mut random = Random(6);
    let whole = Board::new(13).unwrap();
    let mut cuts: Vec<Cut> = Plan::new(&whole).cuts().collect();
    for _ in 0..500 {
        let mut cut = cuts[random.below(cuts.len())].clone();
        cuts.push(cut.clone());
        cut.board.close(random.below(13), (random.word() & random.word()) as u32);
        cuts.push(cut);
    }
    let expected: Vec<_> = cuts.iter().map(|cut| Ok(visit_solutions(cut))).collect();
    for backend in Backend::all() {
        for mut search in [Search::new(13, 1 << 30), Search::with_limits(600, 2200, 300)] {
            for (cut, expected) in cuts.iter().zip(&expected) {
                let found = dispatch!(backend, simd => search.count(simd, cut, &Cancel::new()));
                assert_eq!(found, *expected, "{backend:?}, {cut:?}");
            }
        }
    }
}

/// Closes squares of `cut` at random, but none of one of its solutions, until few solutions are left.
fn narrow(cut: &mut Cut, random: &mut Random) -> bool {
    let size = cut.board.size();
    let mut board = cut.board.clone();
    // A few random queens in the outer rows make the search for one solution short.
    for row in (0..size.saturating_sub(18)).map(|row| if row % 2 == 0 { row / 2 } else { size - 1 - row / 2 }) {
        let open = board.rows()[row];
        let Some(column) = bits::members(open).nth(random.below(open.count_ones().max(1) as usize)) else {
            return false;
        };
        board.put_queen(row, column);
    }
    let Some(solution) = board.solutions().take(20).find(|solution| cut.times(solution.columns()) > 0) else {
        return false;
    };
    for (row, &column) in solution.columns().iter().enumerate() {
        let open = (0..5).fold(1 << column, |open, _| open | 1 << random.below(size));
        cut.board.close(row, !open);
    }
    true
}

#[test]
fn narrowed_cuts_of_wide_boards_equal_a_search() {
    let mut random = Random(5);
    for size in 19..=32 {
        let plan = Plan::new(&Board::new(size).unwrap());
        // The first cuts of an odd board have a queen on the centre, and the last have none. At n=19 those come
        // 16 to a task, and are only the last ninth.
        let tasks = plan.len();
        for (first, len) in [(0, tasks / 4), (tasks / 2, tasks / 2), (tasks - tasks / 10, tasks / 10)] {
            let draw = || {
                let mut cut = plan.task(first + random.word() % len).next().unwrap();
                narrow(&mut cut, &mut random).then_some(cut)
            };
            let cut = std::iter::repeat_with(draw).flatten().next().unwrap();
            assert!(check_cut(&cut) > 0);
        }
    }
}

#[test]
fn weights_add_up_to_the_number_of_column_sets() {
    for size in 2..=22 {
        let whole = Board::new(size).unwrap();
        let half = size / 2;
        let weights = |board: &Board| Plan::new(board).cuts().map(|cut| u64::from(cut.weight)).sum::<u64>();
        // An odd board has each set of the other columns once with a queen on the centre, and twice with the middle
        // column's queen above or below it.
        assert_eq!(weights(&whole), bits::binomial(2 * half, half) * if size % 2 == 1 { 3 } else { 1 }, "n={size}");
        for closed in [[(0, 0), (0, size - 1)], [(0, 0), (size - 1, 0)], [(0, 0), (size - 1, size - 1)]] {
            let mut board = whole.clone();
            closed.into_iter().for_each(|(row, column)| board.close(row, 1 << column));
            assert!(size < 4 || weights(&board) == bits::binomial(size, half), "n={size}, {closed:?}");
        }
    }
}

#[test]
fn buffers_stay_within_the_least_share() {
    let plan = Plan::new(&Board::new(22).unwrap());
    let backend = Backend::all().last().unwrap();
    let mut tight = Search::new(22, LEAST_BYTES);
    let mut ample = Search::new(22, 1 << 30);
    for cut in plan.cuts().step_by(22_000) {
        let [tight, ample] =
            [&mut tight, &mut ample].map(|search| dispatch!(backend, simd => search.count(simd, &cut, &Cancel::new())));
        assert_eq!(tight, ample);
    }
    assert!(tight.bytes() < LEAST_BYTES && LEAST_BYTES < ample.bytes(), "{} and {}", tight.bytes(), ample.bytes());
}

/// Stored checkpoints hold such subtotals, so the numbering of cuts and the order of classes can never change.
#[test]
fn subtotals_of_light_cuts_stay_as_released() {
    let released = [
        (23, 529_586, &[(529_486, 493_056), (529_576, 136)][..]),
        (24, 677_294, &[(300, 222_216), (149_357, 274_048), (463_385, 49_665_104), (677_194, 5_363_888)]),
        (25, 2_029_834, &[(1000, 2392), (463_387, 16_562_680), (975_223, 13_792), (2_029_734, 2_126_144)]),
        (26, 2_602_198, &[(300, 128_456), (300_183, 14_228), (1_129_011, 44_476_404)]),
        (27, 7_802_498, &[(300_181, 954_720), (1_129_011, 60_137_140), (2_608_455, 1224)]),
        (28, 10_034_104, &[(10_034_094, 6_655_568), (10_034_102, 9288)]),
    ];
    for (size, len, subtotals) in released {
        let plan = Plan::new(&Board::new(size).unwrap());
        let mut search = Search::new(size, 1 << 30);
        assert_eq!(plan.len(), len);
        for &(index, subtotal) in subtotals {
            let cut = plan.task(index).next().unwrap();
            let backend = Backend::all().last().unwrap();
            let found = dispatch!(backend, simd => search.count(simd, &cut, &Cancel::new()));
            assert_eq!(found, Ok(subtotal), "n={size}, cut {index}");
        }
    }
}

/// No search could visit the solutions of a cut this dense. But with the queens of its first and last rows fixed, it
/// falls into pieces whose lists are short, and so take other paths through the splitter.
#[test]
fn a_dense_cut_with_the_widest_keys_equals_the_sum_of_its_pieces() {
    let cut = Plan::new(&Board::new(24).unwrap()).task(477_003).next().unwrap();
    let count = |cut: &Cut, search: &mut Search, backend: Backend| {
        dispatch!(backend, simd => search.count(simd, cut, &Cancel::new())).unwrap()
    };
    let mut search = Search::new(24, 1 << 30);
    let mut sum = 0;
    let fastest = Backend::all().last().unwrap();
    for first in bits::members(cut.board.rows()[0]) {
        for last in bits::members(cut.board.rows()[23]) {
            let mut piece = cut.clone();
            piece.board.close(0, !(1 << first));
            piece.board.close(23, !(1 << last));
            sum += count(&piece, &mut search, fastest);
        }
    }
    assert!(sum > 0 && !search.splitter.had_widest_key());
    for backend in Backend::all() {
        let mut search = Search::new(24, 1 << 30);
        assert_eq!(count(&cut, &mut search, backend), sum, "{backend:?}");
        assert!(search.splitter.had_widest_key(), "{backend:?}");
    }
}
