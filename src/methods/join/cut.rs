//! One cut of a board into halves, and the rule by which it counts a solution and its transpose as one.

use std::cmp::Ordering;

use super::enumerate::Half;
use super::enumerate::piece::Piece;
use super::enumerate::sides::{SideTest, class};
use super::enumerate::signature::SPARE_BITS;
use crate::{Board, bits};

/// Which solutions of a cut count, and how often.
///
/// Mirroring and flipping map cuts to cuts, so the plan deals with them. Transposing does not: it scatters the
/// solutions of one cut over all the others. Each rule picks one of a solution and its transpose by a test that can be
/// made on the halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// Every solution counts once.
    All,
    /// For a board with no middle row, or with a queen on the centre. A solution counts twice if the [`class`]es of its
    /// top and bottom sides, least first, come after those of its left and right sides; once if they are the same.
    Sides,
    /// For an odd board with an empty centre. A solution counts twice if the queen of the middle column is farther
    /// from the centre than the queen of the middle row. They cannot be level, as they would share a diagonal.
    Cross,
}

impl Rule {
    /// How many consecutive cuts make a task. Those under [`Self::Cross`] differ only on the left, and a task
    /// of them fills its right quadrants once. That saves 14% at n=19; on larger boards the quadrants cost little, and
    /// long tasks would leave an estimate few samples. These numbers are part of the checkpoint format.
    pub(super) fn cuts_a_task(self, size: usize) -> u64 {
        if self == Self::Cross && size <= 19 { 16 } else { 1 }
    }
}

/// The solutions whose top half, with the middle row if there is one, uses a given set of columns.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    /// The board with the top half held to `top`, and the bottom half to the other columns.
    pub(crate) board: Board,
    top: u32,
    /// How many sets of columns this one stands for.
    pub(crate) weight: u8,
    rule: Rule,
}

/// Two halves to join, and how often each pair of them counts.
pub(super) struct Part {
    pub(super) top: Half,
    pub(super) bottom: Half,
    pub(super) times: u8,
}

impl Cut {
    pub(super) fn new(mut board: Board, top: u32, weight: u8, rule: Rule) -> Self {
        let size = board.size();
        (0..size).for_each(|row| board.close(row, if row < size.div_ceil(2) { !top } else { top }));
        Self { board, top, weight, rule }
    }

    /// How often the solution with these columns counts. This states the rule; [`Self::parts`] carries it out.
    pub(crate) fn times(&self, columns: &[u8]) -> u8 {
        let size = columns.len();
        let half = columns.len() / 2;
        match self.rule {
            Rule::All => 1,
            Rule::Cross => {
                let down = columns.iter().position(|&column| usize::from(column) == half).map(|row| row.abs_diff(half));
                if down > Some(usize::from(columns[half]).abs_diff(half)) { 2 } else { 0 }
            }
            Rule::Sides => {
                let left_rows = (0..size).filter(|&row| usize::from(columns[row]) < half).map(|row| 1 << row).sum();
                match self.classes(left_rows).cmp(&self.classes(self.top)) {
                    Ordering::Less => 0,
                    Ordering::Equal => 1,
                    Ordering::Greater => 2,
                }
            }
        }
    }

    /// The classes of the two ends of a set of lines, least first.
    fn classes(&self, lines: u32) -> (u32, u32) {
        let size = self.board.size();
        let half = self.board.size() / 2;
        let [near, far] = [lines, bits::mirrored(lines, size)].map(|lines| class(lines & bits::first(half), half));
        (near.min(far), near.max(far))
    }

    /// The joins that make up this cut.
    pub(super) fn parts(&self) -> Vec<Part> {
        if self.weight == 0 || self.board.is_hopeless() {
            return Vec::new();
        }
        let size = self.board.size();
        let half = self.board.size() / 2;
        // A queen on the centre has closed her lines already, and belongs to neither half.
        let centre = u32::from(self.rule == Rule::Sides && size % 2 == 1) << half;
        let top = Piece::new(&self.board, false, self.top ^ centre);
        let bottom = Piece::new(&self.board, true, self.top ^ self.board.all_columns());
        let plain = |pieces: Vec<Piece>| Half { pieces, test: None, recurs: self.rule.cuts_a_task(size) > 1 };
        match self.rule {
            Rule::All => vec![Part { top: plain(vec![top]), bottom: plain(vec![bottom]), times: 1 }],
            Rule::Cross => vec![Part { top: plain(top.crossed()), bottom: plain(vec![bottom]), times: 2 }],
            Rule::Sides => {
                let (low, high) = self.classes(self.top);
                let of_class = |piece: &Piece, class: u32| {
                    plain(
                        [class, class ^ bits::first(half)]
                            .iter()
                            .filter_map(|&rows| piece.with_left_rows(rows))
                            .collect(),
                    )
                };
                let level = |(upper, lower): (u32, u32)| Part {
                    top: of_class(&top, upper),
                    bottom: of_class(&bottom, lower),
                    times: 1,
                };
                let mut parts = vec![level((low, high))];
                parts.extend((low != high).then(|| level((high, low))));
                let tested = |piece: Piece, marks: [u64; 2]| Half {
                    pieces: vec![piece],
                    test: Some(SideTest { half, low, high, marks }),
                    recurs: false,
                };
                // Pairs whose classes come after (`low`, `high`) count twice. The marks make every other pair clash, so
                // the search drops it at no cost, and the parts above count the level ones.
                let [one, other] = SPARE_BITS;
                parts.push(Part { top: tested(top, [one, other]), bottom: tested(bottom, [other, one]), times: 2 });
                parts
            }
        }
    }
}
