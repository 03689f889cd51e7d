//! Every back end against the same operations on plain words.

use std::fmt::Debug;

use super::*;
use crate::bits;
use crate::random::Random;
use crate::simd::kernel::{Backend, dispatch};

fn lanes_of<V: Vector>(vector: V) -> Vec<V::Word> {
    let mut words = vec![V::Word::default(); V::LANES];
    vector.store(&mut words, 0);
    words
}

fn check_lanes<S: Simd, V: Vector<Proof = S::Proof, Word: Debug>>(simd: S, word: impl Fn(usize) -> V::Word) {
    let words: Vec<V::Word> = (0..V::LANES).map(&word).collect();
    for set in 0..=bits::first(V::LANES) {
        let chosen: Vec<V::Word> = bits::members(set).map(&word).collect();
        let mut stored = words.clone();
        simd.load::<V>(&words, 0).store_lanes(set, &mut stored, 0);
        assert_eq!(stored[..chosen.len()], chosen);
        let sparse: Vec<V::Word> =
            (0..V::LANES).map(|lane| if set >> lane & 1 == 1 { word(lane) } else { V::Word::default() }).collect();
        let sparse = simd.load::<V>(&sparse, 0);
        let others = set ^ bits::first(V::LANES);
        assert_eq!((sparse.nonzeros(), sparse.zeros()), (set, others));
        assert_eq!(sparse.disjoint(simd.load(&words, 0), 0x5555 & bits::first(V::LANES)), others & 0x5555);
    }
}

fn check_arithmetic<S: Simd>(simd: S) {
    let mut random = Random(1);
    for round in 0..320 {
        let [one, other]: [Vec<u32>; 2] = [(); 2].map(|()| (0..S::V32::LANES).map(|_| random.word() as u32).collect());
        let (x, y, shift): (S::V32, S::V32, u32) = (simd.load(&one, 0), simd.load(&other, 0), round % 32);
        let check = |vector, plain: &dyn Fn(u32, u32) -> u32| {
            assert_eq!(
                lanes_of::<S::V32>(vector),
                one.iter().zip(&other).map(|(&x, &y)| plain(x, y)).collect::<Vec<_>>()
            );
        };
        check(x.plus(y), &u32::wrapping_add);
        check(x.least(y), &u32::min);
        check(x.negate(), &|x, _| x.wrapping_neg());
        check(x.shift_up(shift) ^ !y, &|x, y| x << shift ^ !y);
        check(x.shift_down(shift) | x & y, &|x, y| x >> shift | x & y);
        assert_eq!(simd.bit_counts(x).total(), one.iter().map(|word| word.count_ones()).sum::<u32>());
    }
    assert_eq!(simd.extract(0xAB00_0000_0000_00CD, 0xF000_0000_0000_000F), 0xAD);
}

fn check<S: Simd>(simd: S) {
    check_lanes::<S, S::V32>(simd, |lane| 1 << (2 * lane + 1));
    check_lanes::<S, S::V64>(simd, |lane| 1 << (9 * lane));
    check_arithmetic(simd);
}

#[test]
fn primitives_agree_with_plain_words() {
    Backend::all().for_each(|backend| dispatch!(backend, simd => check(simd)));
}

#[test]
fn a_vector_cannot_overrun_its_buffer() {
    fn overrun<S: Simd>(simd: S) {
        simd.splat::<S::V32>(0).store(&mut [0; 32], 33 - S::V32::LANES);
    }
    for backend in Backend::all() {
        assert!(std::panic::catch_unwind(|| dispatch!(backend, simd => overrun(simd))).is_err(), "{backend:?}");
    }
}
