//! Counting the solutions that a turn leaves unchanged, and from them the solutions up to rotation and reflection.
//!
//! By Burnside's lemma the number of classes is the mean, over the eight symmetries, of the solutions that each leaves
//! unchanged. From n=2 on, a reflection leaves none: a queen off its axis would attack her image. So only the turns
//! need a search, and it is small, since each queen brings her images with her.

mod folded;
mod lines;

use folded::Folded;
use lines::Lines;

use crate::cancel::{Cancel, Stopped};
use crate::random::Random;
use crate::runner::{Intake, Job, Runner};
use crate::{Board, Result};

/// A search that is expected to end within these seconds stays on the calling thread: a pool would cost as much.
pub(crate) const MOMENT: f64 = 0.002;

/// Random descents that estimate the size of a search.
const DESCENTS: usize = 32;

/// The rough cost of visiting a partly filled board.
const NODE_SECONDS: f64 = 45e-9;

/// A search is split until it has this many tasks, enough to keep many threads busy to the end.
const LEAST_TASKS: usize = 1000;

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// `board` with only those squares open whose images are all open. No other can be in a symmetric solution.
    pub(crate) fn kept_squares(self, board: &Board) -> Board {
        let last = board.size().saturating_sub(1);
        let half = board.common_with(|row, column| (last - row, last - column));
        if self == Self::Half { half } else { half.common_with(|row, column| (column, last - row)) }
    }
}

/// The number of classes among the `total` solutions of a whole board, if they divide into classes.
pub(crate) fn classes(size: usize, total: u128, half_turn: u128, quarter_turn: u128) -> Option<u128> {
    let sum = if size < 2 { 8 * total } else { total + half_turn + 2 * quarter_turn };
    sum.is_multiple_of(8).then_some(sum / 8)
}

/// The search for the solutions that a turn leaves unchanged.
pub(crate) enum Search<'a> {
    Lines(Lines<'a>),
    Folded(Folded<'a>),
    /// On an odd board the middle row is its own image, so its queen must stand on the centre.
    CentreIsClosed,
}

impl<'a> Search<'a> {
    /// `turn` must leave `board` itself unchanged.
    pub(crate) fn new(board: &'a Board, turn: Turn) -> Self {
        let middle = board.size() / 2;
        match turn {
            _ if board.size() % 2 == 1 && board.rows()[middle] >> middle & 1 == 0 => Self::CentreIsClosed,
            Turn::Half if board.has_mirror() => Self::Folded(Folded::new(board)),
            _ => Self::Lines(Lines::new(board, turn)),
        }
    }

    /// Roughly its time on one core. The figure is the same on every machine.
    pub(crate) fn expected_seconds(&self) -> f64 {
        match *self {
            Self::Lines(root) => root.expected_seconds(),
            Self::Folded(root) => root.expected_seconds(),
            Self::CentreIsClosed => 0.0,
        }
    }

    /// The number of solutions. `advance` is told how many more tasks are done, and how many there are.
    pub(crate) fn count(&self, threads: usize, cancel: &Cancel, advance: impl FnMut(usize, u64)) -> Result<u128> {
        match *self {
            Self::Lines(root) => root.count_in_parallel(threads, cancel, advance),
            Self::Folded(root) => root.count_in_parallel(threads, cancel, advance),
            Self::CentreIsClosed => Ok(0),
        }
    }
}

/// A partly filled board.
trait Node: Copy + Sync {
    /// The solutions that it stands for, once it is full.
    fn solutions(&self) -> Option<u64>;

    /// The ways to fill the next row of one that is not full.
    fn children(&self) -> impl Iterator<Item = Self>;

    fn count(&self, cancel: &Cancel) -> Result<u64, Stopped> {
        cancel.check()?;
        self.children().map(|child| child.solutions().map_or_else(|| child.count(cancel), Ok)).sum()
    }

    /// Knuth's estimate: on a random way down, each level is as wide as the product of the choices above it.
    fn expected_seconds(self) -> f64 {
        let mut random = Random(0);
        let mut nodes = 0.0;
        let mut children = Vec::new();
        for _ in 0..DESCENTS {
            let mut node = self;
            let mut width = 1.0;
            while node.solutions().is_none() {
                children.clear();
                children.extend(node.children());
                let Some(&child) = children.get(random.below(children.len().max(1))) else { break };
                node = child;
                width *= children.len() as f64;
                nodes += width;
            }
        }
        nodes / DESCENTS as f64 * NODE_SECONDS
    }

    fn count_in_parallel(self, threads: usize, cancel: &Cancel, mut advance: impl FnMut(usize, u64)) -> Result<u128> {
        let count = |node: &Self, cancel: &Cancel| node.solutions().map_or_else(|| node.count(cancel), Ok);
        if self.expected_seconds() <= MOMENT {
            return Ok(count(&self, cancel)?.into());
        }
        // The nodes of one level are all full or all not.
        let mut tasks = vec![self];
        while tasks.len() < LEAST_TASKS && tasks.first().is_some_and(|task| task.solutions().is_none()) {
            tasks = tasks.iter().flat_map(Self::children).collect();
        }
        let mut solutions = 0;
        let len = tasks.len() as u64;
        let count_task = |job: &mut Job<()>| Ok(u128::from(count(&tasks[job.number as usize], job.stop)?));
        Runner::new(len, cancel).run(&mut vec![(); threads], count_task, |done| {
            solutions += done.iter().map(|done| done.count).sum::<u128>();
            advance(done.len(), len);
            Ok(Intake::Open)
        })?;
        Ok(solutions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::published::{HALF_TURN, QUARTER_TURN, TOTALS, UNIQUE, claimed_total};

    fn count(search: Search) -> u128 {
        search.count(2, &Cancel::new(), |_, _| {}).unwrap()
    }

    #[test]
    fn both_searches_give_the_published_half_turn_counts() {
        for board in (0..=23).map(|size| Board::new(size).unwrap()) {
            assert!(HALF_TURN.check(&board, count(Search::new(&board, Turn::Half))).unwrap());
            if board.size() <= 20 {
                assert!(HALF_TURN.check(&board, count(Search::Lines(Lines::new(&board, Turn::Half)))).unwrap());
            }
        }
    }

    #[test]
    fn both_searches_agree_up_to_the_largest_board() {
        let mut random = Random(1);
        for size in 29..=32 {
            let mut has_solutions = || {
                let mut board = Board::new(size).unwrap();
                for row in 0..size / 2 {
                    // Few open squares keep the search short.
                    let open = (0..4).fold(0u32, |open, _| open | 1 << random.below(size / 2));
                    let closed = !(open | crate::bits::mirrored(open, size));
                    board.close(row, closed);
                    board.close(size - 1 - row, closed);
                }
                let plain = count(Search::Lines(Lines::new(&board, Turn::Half)));
                assert_eq!(count(Search::Folded(Folded::new(&board))), plain, "{board:?}");
                plain > 0
            };
            assert_eq!((0..100).filter(|_| has_solutions()).take(2).count(), 2, "n={size}");
        }
    }

    #[test]
    fn the_classes_follow_from_the_published_tables() {
        for board in (0..=29).map(|size| Board::new(size).unwrap()) {
            let total = TOTALS.get(&board).or(claimed_total(&board)).unwrap();
            let [half, quarter] = [HALF_TURN, QUARTER_TURN].map(|table| table.get(&board).unwrap());
            let found = classes(board.size(), total, half, quarter).unwrap();
            assert_eq!(UNIQUE.check(&board, found).unwrap(), board.size() <= 27);
        }
        assert_eq!(classes(29, 28_898_919_943_828_158_328, 3_600_075_088, 43_776), Some(3_612_364_993_428_540_121));
        assert_eq!(classes(8, 94, 4, 0), None);
    }
}
