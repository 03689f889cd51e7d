//! The portable back end, in plain Rust for any CPU.
//!
//! A wide word is its own vector. Narrow words go four at a time, which lets the compiler overlap them, or use whatever
//! vectors every CPU of the target has.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Arithmetic, Simd, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

impl Simd for Scalar {
    type Proof = ();
    type V32 = Four;
    type V64 = u64;

    fn proof(self) {}

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn bit_counts(self, vector: Four) -> Four {
        vector.zip(vector, |word, _| word.count_ones())
    }
}

impl Vector for u64 {
    type Proof = ();
    type Word = Self;
    const LANES: usize = 1;

    #[inline(always)]
    fn splat((): (), word: Self) -> Self {
        word
    }

    #[inline(always)]
    fn load((): (), words: &[Self], at: usize) -> Self {
        words[at]
    }

    #[inline(always)]
    fn store(self, words: &mut [Self], at: usize) {
        words[at] = self;
    }

    #[inline(always)]
    fn store_lanes(self, _: u32, words: &mut [Self], at: usize) {
        words[at] = self;
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        (self == 0).into()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Four([u32; 4]);

impl Four {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let Self([a, b, c, d]) = self;
        let Self([e, f, g, h]) = other;
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident :: $method:ident),+) => {$(
        impl $operator for Four {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u32::$method)
            }
        }
    )+};
}
lane_by_lane!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Four {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u32::MAX; 4])
    }
}

impl Vector for Four {
    type Proof = ();
    type Word = u32;
    const LANES: usize = 4;

    #[inline(always)]
    fn splat((): (), word: u32) -> Self {
        Self([word; 4])
    }

    #[inline(always)]
    fn load((): (), words: &[u32], at: usize) -> Self {
        let mut lanes = [0; 4];
        lanes.copy_from_slice(&words[at..at + 4]);
        Self(lanes)
    }

    #[inline(always)]
    fn store(self, words: &mut [u32], at: usize) {
        words[at..at + 4].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn store_lanes(self, lanes: u32, words: &mut [u32], at: usize) {
        let words = &mut words[at..at + 4];
        let mut place = 0;
        for lane in 0..4 {
            words[place] = self.0[lane];
            place += (lanes >> lane & 1) as usize;
        }
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        let [a, b, c, d] = self.zip(Self([1, 2, 4, 8]), |word, lane| if word == 0 { lane } else { 0 }).0;
        a | b | c | d
    }

    #[inline(always)]
    fn count(lanes: u32) -> usize {
        ((lanes & 1) + (lanes >> 1 & 1) + (lanes >> 2 & 1) + (lanes >> 3 & 1)) as usize
    }
}

impl Arithmetic for Four {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn negate(self) -> Self {
        Self([0; 4]).zip(self, u32::wrapping_sub)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        self.zip(self, |word, _| word << bits)
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        self.zip(self, |word, _| word >> bits)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.zip(other, u32::min)
    }
}
