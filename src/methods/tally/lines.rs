//! The even or the odd lines of a board, and sets of them.

use crate::bits;

/// A set of [`Lines`]: bit `i` is the `i`-th from the edge inwards.
pub(crate) type Set = u16;

/// The members of `set`, in rising order.
#[inline(always)]
pub(crate) fn members(set: Set) -> impl Iterator<Item = usize> + Clone {
    bits::members(set.into())
}

/// Each set that is `set` less two members.
#[inline(always)]
pub(crate) fn stems(set: Set) -> impl Iterator<Item = Set> {
    members(set).flat_map(move |high| members(set & ((1 << high) - 1)).map(move |low| set ^ 1 << high ^ 1 << low))
}

/// The rows, or the columns, of one parity. They are numbered from the edge inwards, and the lower of two at the same
/// distance first. On an even board, a line and its mirror image then have the same number in their two parities.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    positions: Vec<usize>,
}

impl Lines {
    pub(crate) fn new(size: usize, parity: usize) -> Self {
        let mut positions: Vec<usize> = (parity..size).step_by(2).collect();
        positions.sort_by_key(|&position| position.min(size - 1 - position));
        Self { positions }
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn all(&self) -> Set {
        bits::first(self.len()) as Set
    }

    /// Where `line` is on the board.
    #[inline(always)]
    pub(crate) fn position(&self, line: usize) -> usize {
        self.positions[line]
    }

    /// `set` as a mask of positions on the board.
    pub(crate) fn spread(&self, set: Set) -> u32 {
        members(set).map(|line| 1 << self.position(line)).sum()
    }

    /// Those of the lines that are in a mask of `positions`.
    pub(crate) fn among(&self, positions: u32) -> Set {
        members(self.all()).filter(|&line| positions >> self.position(line) & 1 == 1).map(|line| 1 << line).sum()
    }

    /// The mirror image of `set`, on an odd board: neighbouring lines swap, and one on the centre stays.
    pub(crate) fn mirrored(&self, set: Set) -> Set {
        let paired = bits::first(self.len() / 2 * 2) as Set;
        (set & paired & 0x5555) << 1 | (set & 0xAAAA) >> 1 | set & !paired
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirrored_sets_are_mirrored_on_the_board() {
        for (size, parity) in [(1, 0), (7, 0), (7, 1), (9, 0), (9, 1), (31, 0), (31, 1)] {
            let lines = Lines::new(size, parity);
            for set in (0..=lines.all()).step_by(3) {
                assert_eq!(lines.spread(lines.mirrored(set)), bits::mirrored(lines.spread(set), size));
                assert_eq!(lines.among(lines.spread(set)), set);
            }
        }
        let even = Lines::new(32, 0);
        let odd = Lines::new(32, 1);
        assert!((0..16).all(|line| even.position(line) + odd.position(line) == 31));
    }
}
