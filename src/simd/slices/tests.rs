//! The operations of every back end against loops over the heads.

use super::*;
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};

fn check_counting<L: Slices>(slices: L) {
    let (mut random, mut racks) = (Random(1), [(); 2].map(|()| Rack::default()));
    racks.iter_mut().for_each(|rack| rack.make_room(200));
    for _ in 0..300 {
        let heads: Vec<Head> = (0..100).map(|_| random.word() & random.word()).collect();
        let ([from, to], queen) = (&mut racks, 1 << random.below(32) | 1 << (32 + random.below(32)));
        heads.iter().enumerate().for_each(|(at, &head)| slices.put(head, &mut from.0, at));
        let (mut end, mut twins, mut spans) = (random.below(9), [Vec::new(), Vec::new()], [Span::default(); 2]);
        for (twin, span) in twins.iter_mut().zip(&mut spans) {
            let (list, start) = (Span::new(random.below(50), random.below(40)), end);
            let line = heads[list.start()..][..list.len().min(L::LINE)].iter();
            twin.extend(line.filter(|&head| head & queen == 0).map(|head| head | queen));
            end = slices.sift((&from.0, list), &L::queen(queen), &mut to.0, end);
            *span = Span::new(start, end - start);
            assert_eq!(span.len(), twin.len());
        }

        let rows = [(); 2].map(|()| [(); LANES].map(|()| random.below(16) as u8));
        let columns =
            [(); 2].map(|()| ([17, 16].map(|bound| random.below(bound) as u8), (random.word() | random.word()) as u16));
        let word = random.below(8) * random.below(2);
        let (planes, lanes) = (slices.planes(&to.0, spans, word), random.word() as u16);
        let free = |(first, open)| slices.free(&planes, first, slices.mask(open), rows.map(|rows| slices.rows(rows)));
        let both = slices.both(free(columns[0])[0], free(columns[1])[1]);
        let before = Tally([(); 32].map(|()| u16::MAX - random.below(200) as u16));
        let (mut tally, sum) = (before, (0..24).fold(slices.zero(), |sum, _| slices.add_count(sum, both)));
        slices.add_to(slices.add_lanes(slices.zero(), sum, slices.mask(lanes)), &mut tally);

        for (twin, lane) in (0..2).flat_map(|twin| (0..LANES).map(move |lane| (twin, lane))) {
            let is_free = |head: Head, queen: usize| {
                let (row, ([rising, falling], open)) = (rows[queen][lane], columns[queen]);
                open >> row & 1 == 1 && head & (1 << (rising + row) | 1 << (32 + falling + row)) == 0
            };
            let counts = |&&head: &&Head| lanes >> lane & 1 == 1 && is_free(head, 0) && is_free(head, 1);
            let ways = twins[twin].iter().skip(word * L::HEADS).take(L::HEADS).filter(counts).count();
            let place = L::place(twin, lane);
            assert_eq!(tally.0[place], before.0[place].saturating_add(24 * ways as u16));
        }
    }
}

fn check_transposing<L: Slices>(slices: L) {
    let tallies = std::array::from_fn(|tally| Tally(std::array::from_fn(|place| (2000 * place + tally) as u16)));
    let expected = std::array::from_fn(|place| std::array::from_fn(|tally| (2000 * place + tally) as u16));
    assert_eq!(slices.transpose(&tallies), expected);
}

#[test]
fn slices_count_the_sifted_heads_that_leave_two_squares_free() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_counting(simd.slices())));
}

#[test]
fn tallies_are_transposed() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check_transposing(simd.slices())));
}

#[test]
fn sifting_cannot_overrun_a_rack() {
    fn overrun<L: Slices>(slices: L, start: usize, end: usize) {
        slices.sift((&[0; 64], Span::new(start, 32)), &L::queen(0), &mut [0; 64], end);
    }
    for (backend, (start, end)) in Backend::all().flat_map(|backend| [(backend, (63, 0)), (backend, (0, 63))]) {
        let outcome = std::panic::catch_unwind(|| dispatch!(backend, simd => overrun(simd.slices(), start, end)));
        assert!(outcome.is_err(), "{backend:?}");
    }
}
