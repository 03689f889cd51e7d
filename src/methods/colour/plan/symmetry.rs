//! Which cells are counted, and how many cells each stands for.
//!
//! **Even boards.** A symmetry permutes the four sets (a, b, c, d) of a cell, and takes their complements if it swaps
//! the colours. Of a cell's images, the one that counts has the fewest black queens, and then the greatest b, d, c and
//! a, as numbers. So b bounds each set that some symmetry would put in its place.
//!
//! **Odd boards.** No symmetry swaps the colours or the parities, so a and b alone decide: each is no less than its
//! mirror image, and a is no greater than b.

use std::ops::RangeInclusive;

use crate::Board;
use crate::methods::tally::lines::{Lines, Set};

/// The places of a, b, c and d in an array of four.
pub(crate) const A: usize = 0;
pub(crate) const B: usize = 1;
pub(crate) const C: usize = 2;
pub(crate) const D: usize = 3;

/// A symmetry other than the identity, as it acts on the cells of an even board. Transposing does the same on any.
#[derive(Clone, Copy, Debug)]
struct Image {
    /// Which set goes to each place.
    from: [usize; 4],
    /// All the lines of a parity if it swaps the colours, and else none.
    flipped: Set,
}

#[derive(Debug)]
pub(crate) struct Symmetries {
    images: Vec<Image>,
    /// On an odd board: whether a set a stands for its mirror image too, and whether a set b does.
    mirrors: [bool; 2],
    is_even: bool,
    /// The even lines.
    lines: Lines,
}

impl Symmetries {
    pub(crate) fn new(board: &Board) -> Self {
        let flip = board.has_flip();
        let mirror = board.has_mirror();
        let turn = board.has_half_turn();
        let all = board.has_all_symmetries();
        let is_even = board.size().is_multiple_of(2);
        let images = [
            (all, [B, A, D, C], false),
            (is_even && turn, [C, D, A, B], false),
            (is_even && all, [D, C, B, A], false),
            (is_even && flip, [C, B, A, D], true),
            (is_even && mirror, [A, D, C, B], true),
            (is_even && all, [B, C, D, A], true),
            (is_even && all, [D, A, B, C], true),
        ];
        let lines = Lines::new(board.size(), 0);
        let image = |(_, from, swaps_colours)| Image { from, flipped: if swaps_colours { lines.all() } else { 0 } };
        Self {
            images: images.into_iter().filter(|&(is_there, ..)| is_there).map(image).collect(),
            mirrors: [!is_even && flip, !is_even && (mirror || (turn && !flip))],
            is_even,
            lines,
        }
    }

    /// How many sets `set` stands for in `place`: 0 if its mirror image stands for it.
    #[inline(always)]
    pub(crate) fn mirror_weight(&self, place: usize, set: Set) -> u8 {
        if place > B || !self.mirrors[place] {
            return 1;
        }
        let image = self.lines.mirrored(set);
        u8::from(set >= image) + u8::from(set > image)
    }

    /// The sets that may stand in `place` beside `b`. For the place of b itself, that says whether `b` counts at all.
    pub(crate) fn bounds(&self, place: usize, b: Set) -> RangeInclusive<Set> {
        let mut least = 0;
        let mut greatest = Set::MAX;
        let complement = b ^ self.lines.all();
        for image in &self.images {
            match (image.flipped != 0, complement.count_ones().cmp(&b.count_ones())) {
                (true, std::cmp::Ordering::Less) => return RangeInclusive::new(1, 0),
                (true, std::cmp::Ordering::Equal) if image.from[B] == place => least = complement,
                (false, _) if image.from[B] == place => greatest = b,
                _ => {}
            }
        }
        least..=greatest
    }

    /// Whether a symmetry might put `set` in the place of `b` and leave that unchanged, so that the other sets decide.
    #[inline(always)]
    pub(crate) fn ties(&self, set: Set, b: Set) -> bool {
        self.is_even && (set == b || set == b ^ self.lines.all())
    }

    /// The number of cells that one with the sets `a` and `b` stands for, if none of its sets ties with b.
    #[inline(always)]
    pub(crate) fn weight_without_ties(&self, a: Set, b: Set) -> u8 {
        let order = self.images.len() as u8 + 1;
        if self.is_even {
            return order;
        }
        let transposes = if a == b { 1 } else { order };
        transposes * self.mirror_weight(A, a) * self.mirror_weight(B, b)
    }

    /// The number of cells that `cell`, which is within the bounds, stands for.
    #[inline(always)]
    pub(crate) fn weight(&self, cell: [Set; 4]) -> u8 {
        let weight = self.weight_without_ties(cell[A], cell[B]);
        if ![A, C, D].into_iter().any(|place| self.ties(cell[place], cell[B])) {
            return weight;
        }
        let key = |[a, _, c, d]: [Set; 4]| u64::from(d) << 32 | u64::from(c) << 16 | u64::from(a);
        let mut unchanged = 1;
        let mut is_greatest = true;
        for &Image { from, flipped } in &self.images {
            // The bounds see to it that an image with another b has a lesser one, or more black queens.
            if cell[from[B] % 4] ^ flipped == cell[B] {
                let image = from.map(|place| cell[place % 4] ^ flipped);
                is_greatest &= key(image) <= key(cell);
                unchanged += u8::from(image == cell);
            }
        }
        u8::from(is_greatest) * weight / unchanged
    }
}
