//! A ring of rows or of columns, and what turning, mirroring and cutting do to its lines.

use crate::bits;
use crate::methods::tally::lines::members;

/// Some of the even lines of a ring, or of the odd ones: bit `i` is line `2i` or `2i + 1`.
pub(super) type Set = crate::methods::tally::lines::Set;

/// Some cuts: bit `i` is the cut before line `i`, which makes that line the first of the board.
pub(super) type Cuts = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ring {
    size: usize,
}

impl Ring {
    /// `size` is even, and at most 30.
    pub(super) fn new(size: usize) -> Self {
        Self { size }
    }

    pub(super) fn size(self) -> usize {
        self.size
    }

    /// The number of lines of each parity.
    pub(super) fn half(self) -> usize {
        self.size / 2
    }

    pub(super) fn all(self) -> Set {
        bits::first(self.half()) as Set
    }

    /// A ring of no lines still opens into one board.
    pub(super) fn all_cuts(self) -> Cuts {
        bits::first(self.size.max(1))
    }

    /// The complement of each of `sets`.
    pub(super) fn others(self, sets: &[Set]) -> Vec<Set> {
        sets.iter().map(|set| set ^ self.all()).collect()
    }

    /// A mask of `lines`, as they lie on the board that `cut` opens.
    pub(super) fn opened(self, lines: u32, cut: usize) -> u32 {
        turned(lines, cut, self.size)
    }

    /// The image of `set` in the mirror on line `axis`.
    fn mirrored(self, set: Set, axis: usize) -> Set {
        let half = self.half();
        turned(bits::mirrored(set.into(), half), half - 1 - axis, half) as Set
    }

    /// The images of `set` under each turn and each mirror that keeps the parity of lines. They are its *class*.
    pub(super) fn images(self, set: Set) -> impl Iterator<Item = Set> {
        let half = self.half();
        let turns = (1..half).map(move |by| turned(set.into(), by, half) as Set);
        let mirrors = (0..half).map(move |axis| self.mirrored(set, axis));
        [set].into_iter().chain(turns).chain(mirrors)
    }

    /// The class of `set`, in rising order.
    pub(super) fn class(self, set: Set) -> Vec<Set> {
        let mut class = Vec::from_iter(self.images(set));
        class.sort_unstable();
        class.dedup();
        class
    }

    /// The least set of that class.
    pub(super) fn least(self, set: Set) -> Set {
        self.images(set).fold(set, Set::min)
    }

    /// The number of turns and mirrors that leave `set` unchanged, with the turn by nothing.
    pub(super) fn symmetries(self, set: Set) -> usize {
        self.images(set).filter(|&image| image == set).count()
    }

    /// The cuts that count for a `set` of even lines. Where it is its own image, the symmetry makes some cuts alike, and
    /// these are one of each kind.
    pub(super) fn cuts(self, set: Set) -> Cuts {
        let symmetries = self.symmetries(set);
        if symmetries == 1 {
            return self.all_cuts();
        }
        let axis = (0..self.half()).find(|&axis| self.mirrored(set, axis) == set).unwrap_or(0);
        bits::first(self.size / symmetries) << (axis + 1)
    }
}

/// A `set` of lines of one `parity`, as a mask of all lines.
pub(super) fn spread(set: Set, parity: usize) -> u32 {
    members(set).map(|line| 1 << (2 * line + parity)).sum()
}

/// `mask`, of `len` bits, turned so that bit `first` is bit 0.
fn turned(mask: u32, first: usize, len: usize) -> u32 {
    (mask >> first | mask << (len - first)) & bits::first(len)
}
