//! What counting some tasks yields.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// The subtotal of some tasks, and their slide sum. The two go everywhere together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sums {
    pub(crate) solutions: u128,
    /// Modulo 2^64. Nothing if any of the tasks has none. `docs/checks.md` defines it.
    pub(crate) slide: Option<u64>,
}

impl Sums {
    /// Those of no tasks.
    pub(crate) const ZERO: Self = Self { solutions: 0, slide: Some(0) };

    /// Whether both can be right for the same tasks. Slide sums are compared where both have one.
    pub(crate) fn agrees(self, other: Self) -> bool {
        self.solutions == other.solutions && self.slide.zip(other.slide).is_none_or(|(one, other)| one == other)
    }
}

/// A subtotal with no slide sum.
impl From<u128> for Sums {
    fn from(solutions: u128) -> Self {
        Self { solutions, slide: None }
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let slide = self.slide.zip(other.slide).map(|(one, other)| one.wrapping_add(other));
        Self { solutions: self.solutions + other.solutions, slide }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}
