//! What the symmetries of a board say about its total. `docs/checks.md` has the proofs.
//!
//! The symmetries sort the solutions into classes. From n=2 no solution is its own reflection, and one that a quarter
//! turn leaves unchanged is left so by a half turn too. So all but the half-turn solutions lie in full classes, with a
//! member for each symmetry of the board.

use std::fmt;

use super::unique::{self, MOMENT, Search, Turn};
use super::{Checks, Count, published};
use crate::workers::{Resources, Tracker};
use crate::{Board, Error, Result};

/// The most that a search which nobody asked for may add to a run.
const SMALL_SHARE: f64 = 0.05;

/// A search that is expected to take more seconds than this reports its progress.
const LONG_SEARCH: f64 = 1.0;

/// A rule that a whole run must obey, whether or not its total is published. It prints as a short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// `even`: a board with any reflection has an even total, from n=2.
    Even,
    /// `multiple-of-4`: a board with all eight symmetries has a total that 4 divides, from n=6.
    MultipleOfFour,
    /// `half-turn-mod-8`, `-4` or `-2`: the total agrees with the number of solutions that a half turn leaves
    /// unchanged, from n=2.
    #[non_exhaustive]
    HalfTurn {
        /// The number of symmetries that the board has, and so the modulus of the agreement.
        modulus: u8,
    },
    /// `published-half-turn-mod-8`: the same for an open board, with that number taken from OEIS A032522.
    PublishedHalfTurn,
    /// `slide`: the [slide sums](Count::slide_sum) of all the tasks add up to 0.
    Slide,
    /// `copies`: the tallies that a task of [`Method::Ring`](crate::Method::Ring) makes twice are equal.
    Copies,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Even => f.pad("even"),
            Self::MultipleOfFour => f.pad("multiple-of-4"),
            Self::HalfTurn { modulus } => f.pad(&format!("half-turn-mod-{modulus}")),
            Self::PublishedHalfTurn => f.pad("published-half-turn-mod-8"),
            Self::Slide => f.pad("slide"),
            Self::Copies => f.pad("copies"),
        }
    }
}

impl Checks {
    /// Applies the checks that `board` allows to the total in `count`, and fills in what `unique` asks for.
    pub(super) fn check_symmetry(&self, resources: &Resources, board: &Board, count: &mut Count) -> Result<()> {
        let size = board.size();
        let total = count.solutions;
        let symmetries = Symmetries::of(board);
        let wrong = || Error::Asymmetric { size, counted: total };
        let mut require = |check: Check, modulus: u8, like: u128| {
            count.checks.push(check);
            total.abs_diff(like).is_multiple_of(modulus.into()).then_some(()).ok_or_else(wrong)
        };
        // The free checks go first, so that a wrong total waits for no search.
        free_rules(board).into_iter().try_for_each(|(check, modulus, like)| require(check, modulus, like))?;

        let is_checkable = size >= 2 && symmetries.turns > 1;
        if !is_checkable && self.half_turn == Some(true) {
            resources.warn(
                "the half-turn check was left out: it needs a board of n=2 or more that a half turn leaves unchanged",
            );
        }
        if !self.unique && self.half_turn_rule(board, total).is_none() {
            return Ok(());
        }
        let resources = Resources { threads: count.threads, ..resources.clone() };
        let half_turn = count_symmetric(&resources, board, Turn::Half)?;
        if is_checkable {
            require(Check::HalfTurn { modulus: symmetries.len() }, symmetries.len(), half_turn)?;
        }
        if self.unique {
            let quarter_turn = count_symmetric(&resources, board, Turn::Quarter)?;
            let classes = unique::classes(size, total, half_turn, quarter_turn).ok_or_else(wrong)?;
            published::UNIQUE.check(board, classes)?;
            count.unique = Some(classes);
            count.half_turn = Some(half_turn);
            count.quarter_turn = Some(quarter_turn);
        }
        Ok(())
    }

    /// The check against a search that a run which finds `total` solutions gets, if any.
    pub(super) fn half_turn_rule(&self, board: &Board, total: u128) -> Option<Check> {
        let symmetries = Symmetries::of(board);
        let is_worth_it = || {
            published::HALF_TURN.get(board).is_none()
                && Search::new(board, Turn::Half).expected_seconds() <= affordable_seconds(total, symmetries.len())
        };
        let is_checkable = board.size() >= 2 && symmetries.turns > 1;
        (is_checkable && (self.unique || self.half_turn.unwrap_or_else(is_worth_it)))
            .then_some(Check::HalfTurn { modulus: symmetries.len() })
    }
}

/// Counts the solutions that `turn` leaves unchanged, and checks that against the published number.
pub(crate) fn count_symmetric(resources: &Resources, board: &Board, turn: Turn) -> Result<u128> {
    let threads = resources.thread_count()?;
    let kept = turn.kept_squares(board);
    let search = Search::new(&kept, turn);
    let mut tracker = (search.expected_seconds() > LONG_SEARCH).then(|| Tracker::new(resources, 0, 0, threads));
    let solutions = search.count(threads, &resources.cancel, |done, tasks| {
        if let Some(tracker) = &mut tracker {
            tracker.progress.total = tasks;
            tracker.progress.checking = true;
            tracker.advance(done);
        }
    })?;
    let table = if turn == Turn::Half { published::HALF_TURN } else { published::QUARTER_TURN };
    table.check(board, solutions).map(|_| solutions)
}

/// The checks of `board` that take no search, each with a modulus and a number that the total must agree with.
pub(super) fn free_rules(board: &Board) -> Vec<(Check, u8, u128)> {
    let size = board.size();
    let symmetries = Symmetries::of(board);
    let rules = [
        (size >= 2 && symmetries.reflections > 0).then_some((Check::Even, 2, 0)),
        (size >= 6 && symmetries.len() == 8).then_some((Check::MultipleOfFour, 4, 0)),
        published::HALF_TURN.get(board).filter(|_| size >= 2).map(|half_turn| (Check::PublishedHalfTurn, 8, half_turn)),
    ];
    rules.into_iter().flatten().collect()
}

/// The time that a search may take after a run that found `total` solutions on a board with so many `symmetries`.
///
/// The run's cost is judged from its total and not from a clock, so that a count, a resumed count and a merge apply the
/// same checks on any machine. The fastest method takes about 8 core-seconds for the 3.9e10 solutions of n=20, and 25
/// times more for two steps of n, in which the total grows 70 to 110 times. Each symmetry saves its share.
fn affordable_seconds(total: u128, symmetries: u8) -> f64 {
    let with_all_eight = 8.0 * (total as f64 / 3.9e10).powf(0.72);
    (SMALL_SHARE * with_all_eight * 8.0 / f64::from(symmetries)).max(MOMENT)
}

/// How many of the four turns, none included, and of the four reflections leave a board unchanged.
struct Symmetries {
    turns: u8,
    reflections: u8,
}

impl Symmetries {
    fn of(board: &Board) -> Self {
        let last = board.size().saturating_sub(1);
        let keeps = |image: &dyn Fn(usize, usize) -> (usize, usize)| board.common_with(image) == *board;
        let diagonals = [keeps(&|row, column| (column, row)), keeps(&|row, column| (last - column, last - row))];
        let reflections = [board.has_mirror(), board.has_flip()].into_iter().chain(diagonals).map(u8::from).sum();
        let quarter_turns = 2 * u8::from(keeps(&|row, column| (column, last - row)));
        Self { turns: 1 + u8::from(board.has_half_turn()) + quarter_turns, reflections }
    }

    fn len(&self) -> u8 {
        self.turns + self.reflections
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Plan, Recipe};
    use crate::{Kernel, Shard, Square, Symmetry};

    fn checks(asked: &Checks, board: &Board, solutions: u128) -> Result<Vec<Check>> {
        let plan = Plan::new(board, Recipe::Dfs { rows: 1, symmetry: Symmetry::None });
        let mut count = Count { solutions, ..Count::new(&plan, Shard::WHOLE, Kernel::Scalar, 2) };
        asked.check_symmetry(&Resources::default(), board, &mut count).map(|()| count.checks)
    }

    fn searching(half_turn: bool) -> Checks {
        Checks { half_turn: Some(half_turn), unique: false }
    }

    fn blocked(size: usize, squares: &[(usize, usize)]) -> Board {
        let mut board = Board::new(size).unwrap();
        squares.iter().for_each(|&(row, column)| board.block(Square::new(row, column)).unwrap());
        board
    }

    #[test]
    fn every_published_and_claimed_total_passes_and_its_seven_neighbours_fail() {
        for board in (2..=29).map(|size| blocked(size, &[])) {
            let total = published::TOTALS.get(&board).or(published::claimed_total(&board)).unwrap();
            assert!(checks(&Checks::default(), &board, total).unwrap().contains(&Check::PublishedHalfTurn));
            for wrong in total + 1..total + 8 {
                let outcome = checks(&Checks::default(), &board, wrong);
                assert!(matches!(outcome, Err(Error::Asymmetric { counted, .. }) if counted == wrong), "{wrong}");
            }
        }
    }

    #[test]
    fn boards_of_no_row_and_one_row_are_exempt() {
        for size in 0..2 {
            assert_eq!(checks(&searching(true), &blocked(size, &[]), 1).unwrap(), []);
        }
    }

    #[test]
    fn the_search_is_left_out_where_it_would_be_much_of_the_run() {
        let is_searched = |asked: Checks, board: &Board, total: u128| {
            !checks(&asked, board, total).is_ok_and(|checks| checks.is_empty())
        };
        // With two columns closed there is no solution, and a count sees that at once.
        let hopeless = |size: usize| {
            let columns = (0..size).flat_map(|row| [(row, 1), (row, size - 2)]);
            blocked(size, &columns.chain([(0, 2), (size - 1, size - 3)]).collect::<Vec<_>>())
        };
        assert!(!is_searched(Checks::default(), &hopeless(32), 0));
        assert!(!is_searched(Checks::default(), &hopeless(20), 0));
        assert!(is_searched(searching(true), &hopeless(20), 0));
        assert!(is_searched(Checks::default(), &hopeless(10), 0));
        assert!(!is_searched(searching(false), &hopeless(10), 0));
        assert!(is_searched(Checks::default(), &blocked(18, &[(0, 1), (17, 16)]), 600_000_000));
    }

    #[test]
    fn the_searches_of_unique_are_a_small_share_of_any_count() {
        for board in (2..=29).map(|size| blocked(size, &[])) {
            let total = published::TOTALS.get(&board).or(published::claimed_total(&board)).unwrap();
            let seconds = [Turn::Half, Turn::Quarter].map(|turn| Search::new(&board, turn).expected_seconds());
            assert!(seconds[0] + seconds[1] < affordable_seconds(total, 8), "n={}: {seconds:?}", board.size());
        }
    }
}
