//! Which cells are counted, and how many cells each stands for.
//!
//! A cell is four sets of lines (a, b, c, d). The *class* of a set is its pattern on the few most central lines, and a
//! cell's *label* is its four classes and the size of a. Symmetries map labels to labels, so of each family of labels
//! the greatest is counted in full, and the others not at all. Few labels are their own image, so little is lost by
//! not looking closer.
//!
//! On an odd board a mirror maps each parity of lines to itself, and too many classes would be their own image. So
//! there a and b are each compared with their mirror image, and labels deal with transposing alone.

use std::cmp::Reverse;

use crate::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    /// The size of a and of b.
    pub(super) queens: usize,
    /// Of a, b, c and d.
    pub(super) classes: [usize; 4],
}

/// A symmetry, as it acts on labels.
#[derive(Clone, Copy, Debug)]
struct Image {
    /// Which of a, b, c and d goes to each place.
    from: [usize; 4],
    /// Whether the colours swap, so that each set becomes its complement.
    swaps_colours: bool,
}

#[derive(Debug)]
pub(super) struct Symmetries {
    images: Vec<Image>,
    /// Whether a set a stands for its mirror image too, and whether a set b does.
    pub(super) mirrors: [bool; 2],
    half: usize,
}

impl Symmetries {
    pub(super) fn new(board: &Board) -> Self {
        let (flip, mirror, turn) = (board.has_flip(), board.has_mirror(), board.has_half_turn());
        let (all, even) = (board.has_all_symmetries(), board.size().is_multiple_of(2));
        let images = [
            (true, [0, 1, 2, 3], false),
            (all, [1, 0, 3, 2], false),
            (even && turn, [2, 3, 0, 1], false),
            (even && all, [3, 2, 1, 0], false),
            (even && flip, [2, 1, 0, 3], true),
            (even && mirror, [0, 3, 2, 1], true),
            (even && all, [1, 2, 3, 0], true),
            (even && all, [3, 0, 1, 2], true),
        ];
        let images = images.into_iter().filter(|image| image.0);
        Self {
            images: images.map(|(_, from, swaps_colours)| Image { from, swaps_colours }).collect(),
            mirrors: [!even && flip, !even && (mirror || (turn && !flip))],
            half: board.size() / 2,
        }
    }

    /// The number of images of `label` if it is the greatest of them, and otherwise 0. `full` is the class that has
    /// all the central lines.
    pub(super) fn weight(&self, label: Label, full: usize) -> u8 {
        // Fewer black queens first. Then a great b and d, which leaves each task many sets d to share its lists.
        let key = |Label { queens, classes: [a, b, c, d] }: Label| (Reverse(queens), b, d, c, a);
        let mut unchanged = 0;
        for &Image { from, swaps_colours } in &self.images {
            let (queens, flipped) = if swaps_colours { (self.half - label.queens, full) } else { (label.queens, 0) };
            let image = Label { queens, classes: from.map(|place| label.classes[place] ^ flipped) };
            if key(image) > key(label) {
                return 0;
            }
            unchanged += usize::from(image == label);
        }
        (self.images.len() / unchanged) as u8
    }
}
