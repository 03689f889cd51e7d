//! The portable back end: a vector of one lane is a plain word.

use super::{Arithmetic, Simd, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

impl Simd for Scalar {
    type Proof = ();
    type V32 = u32;
    type V64 = u64;

    fn proof(self) {}

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn bit_counts(self, vector: u32) -> u32 {
        vector.count_ones()
    }
}

macro_rules! one_lane {
    ($($word:ty),+) => {$(
        impl Vector for $word {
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
            fn zeros(self) -> u32 {
                (self == 0).into()
            }

            #[inline(always)]
            fn compress(self, _: u32) -> Self {
                self
            }
        }
    )+};
}
one_lane!(u32, u64);

impl Arithmetic for u32 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn negate(self) -> Self {
        self.wrapping_neg()
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }
}
