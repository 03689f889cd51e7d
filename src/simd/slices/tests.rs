//! The operations of every back end against loops over the heads.

use super::*;
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};

fn chunk(heads: &[Head; CHUNK]) -> Stripes<[u32; CHUNK]> {
    [0, 1].map(|stripe| heads.map(|head| arena::halves(head)[stripe]))
}

/// From heads that are all kept to heads of which none is.
fn check_filtering<L: Slices>(slices: L) {
    let mut random = Random(1);
    for round in 0..600 {
        let head = |random: &mut Random| match round % 6 {
            5 => Head::MAX,
            words => (0..words).fold(0, |head, _| head | random.word() & random.word()),
        };
        let heads = [(); 2].map(|()| [(); CHUNK].map(|()| head(&mut random)));
        let chunks = heads.each_ref().map(chunk);
        let queen = arena::head([2 * random.below(16), 2 * random.below(16) + 1]);
        let mut kept = [[0; 2 * CHUNK]; 2];
        let len = slices.filter(chunks.each_ref().map(Stripes::each_ref), arena::halves(queen)[0], kept.each_mut());

        let mut found = Vec::from_iter((0..len).map(|at| [kept[0][at], kept[1][at]]));
        let free = heads.as_flattened()[..L::FILTERED].iter().filter(|&head| head & queen == 0);
        let mut expected = Vec::from_iter(free.map(|head| arena::halves(head | queen)));
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }
}

fn check_counting<L: Slices>(slices: L) {
    assert!(L::PASS <= MOST_WORDS && (L::PASS * L::HEADS).is_multiple_of(CHUNK));
    let mut random = Random(1);
    let mut planes = [slices.no_planes(); CHUNK];
    for _ in 0..300 {
        let twins = [(); 2].map(|()| [(); CHUNK].map(|()| random.word() & random.word() & random.word()));
        slices.transpose_chunk(twins.each_ref().map(chunk).each_ref().map(Stripes::each_ref), &mut planes);
        let rows = [(); 2].map(|()| [(); LANES].map(|()| random.below(16) as u8));
        let columns = [(); 2].map(|()| (random.below(16), (random.word() | random.word()) as u16));
        let word = random.below(CHUNK / L::HEADS);
        let lanes = random.word() as u16;
        let [one, other] = columns.map(|(column, open)| {
            slices.free(&planes[word], column, slices.mask(open), rows.map(|it| slices.rows(it)))
        });
        let add = |count, _| slices.add_pairs(count, [[one[0], other[1]], [one[1], other[0]]]);
        let sum = slices.total((0..11).fold((slices.no_heads(), slices.zero()), add));
        let sum = slices.add_count(sum, slices.both(one[0], other[1]));
        let before = Tally([(); 32].map(|()| u16::MAX - random.below(200) as u16));
        let mut tally = before;
        slices.add_to(slices.add_lanes(slices.zero(), sum, slices.mask(lanes)), &mut tally);

        for (twin, lane) in (0..2).flat_map(|twin| (0..LANES).map(move |lane| (twin, lane))) {
            let is_free = |head: Head, column: usize, row: usize| {
                let row = usize::from(rows[row][lane]);
                let (column, open) = columns[column];
                open >> row & 1 == 1 && head & arena::head([row + column, row + 15 - column]) == 0
            };
            let ways = |[one, other]: [usize; 2]| {
                let counts =
                    |&&head: &&Head| lanes >> lane & 1 == 1 && is_free(head, 0, one) && is_free(head, 1, other);
                twins[twin][word * L::HEADS..][..L::HEADS].iter().filter(counts).count() as u16
            };
            let place = L::place(twin, lane);
            assert_eq!(tally.0[place], before.0[place].saturating_add(12 * ways([0, 1]) + 11 * ways([1, 0])));
        }
    }
}

fn check_transposing<L: Slices>(slices: L) {
    let tallies = std::array::from_fn(|tally| Tally(std::array::from_fn(|place| (2000 * place + tally) as u16)));
    let expected = std::array::from_fn(|place| std::array::from_fn(|tally| (2000 * place + tally) as u16));
    assert_eq!(slices.transpose(&tallies), expected);
}

#[test]
fn filtering_keeps_the_heads_that_leave_a_square_free() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_filtering(simd.slices())));
}

#[test]
fn slices_count_the_heads_that_leave_two_squares_free() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_counting(simd.slices())));
}

#[test]
fn tallies_are_transposed() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_transposing(simd.slices())));
}
