//! The bit slices of every back end against a loop over the heads.

use super::*;
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};

fn check_counting<L: Slices>(slices: L) {
    let mut random = Random(1);
    for _ in 0..200 {
        let twins: [Vec<u64>; 2] = [(); 2].map(|()| (0..L::HEADS).map(|_| random.word() & random.word()).collect());
        let rows = [(); 2].map(|()| [(); LANES].map(|()| random.below(16) as u8));
        let columns =
            [(); 2].map(|()| ([random.below(17), 32 + random.below(17)], (random.word() | random.word()) as u16));
        let lens = [(); 2].map(|()| random.below(20).min(L::HEADS));
        let (planes, lanes) = (slices.planes([&twins[0], &twins[1]], lens), random.word() as u16);
        let [one, other] = columns
            .map(|(first, open)| slices.free(&planes, first, slices.mask(open), rows.map(|rows| slices.rows(rows))));
        let mut tally = Tally([(); 32].map(|()| u16::MAX - random.below(200) as u16));
        let (before, times) = (tally, 2 * L::WORDS);
        let sum = (0..times).fold(slices.zero(), |sum, _| slices.add_common(sum, one[0], other[1]));
        slices.add_to(sum, slices.mask(lanes), &mut tally);

        for (twin, lane) in (0..2).flat_map(|twin| (0..LANES).map(move |lane| (twin, lane))) {
            let is_free = |head: u64, queen: usize| {
                let (row, (first, open)) = (usize::from(rows[queen][lane]), columns[queen]);
                open >> row & 1 == 1 && head & (head_bit(first[0] + row) | head_bit(first[1] + row)) == 0
            };
            let ways = twins[twin][..lens[twin]]
                .iter()
                .filter(|&&head| lanes >> lane & 1 == 1 && is_free(head, 0) && is_free(head, 1));
            let place = L::place(twin, lane);
            assert_eq!(tally.0[place], before.0[place].saturating_add((ways.count() * times) as u16));
        }
    }
}

fn check_transposing<L: Slices>(slices: L) {
    let tallies = std::array::from_fn(|tally| Tally(std::array::from_fn(|place| (2000 * place + tally) as u16)));
    let expected = std::array::from_fn(|place| std::array::from_fn(|tally| (2000 * place + tally) as u16));
    assert_eq!(slices.transpose(&tallies), expected);
}

#[test]
fn slices_count_the_heads_that_leave_two_squares_free() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_counting(simd.slices())));
}

#[test]
fn tallies_are_transposed() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_transposing(simd.slices())));
}
