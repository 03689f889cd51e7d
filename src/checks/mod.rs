//! The checks that a total must pass before anyone sees it: the slide sum, the published tables (`published`), and what
//! the symmetries of the board imply (`symmetry`, with the searches of `unique`). `docs/checks.md` has the proofs.

mod count;
mod planned;
mod published;
mod symmetry;
mod unique;

use std::time::Instant;

pub use count::{Agreement, Count};
pub use planned::PlannedChecks;
pub use symmetry::Check;
pub(crate) use symmetry::count_symmetric;
pub use unique::Turn;

use crate::plan::Plan;
use crate::workers::Resources;
use crate::{Board, Error, Result};

/// The searches that the caller has asked for, or ruled out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checks {
    pub(crate) unique: bool,
    pub(crate) half_turn: Option<bool>,
}

impl Checks {
    pub(crate) fn check_unique(&self, board: &Board) -> Result<()> {
        if self.unique && !board.is_whole() {
            let cause = "unique solutions are only defined for a board with no placed queens or blocked squares";
            return Err(Error::Invalid(format!("{cause}; drop one or the other")));
        }
        Ok(())
    }

    /// Applies every check to `count`, of a run that `started` then.
    pub(crate) fn finish(
        &self,
        resources: &Resources,
        board: &Board,
        plan: &Plan,
        mut count: Count,
        started: Instant,
    ) -> Result<Count> {
        if plan.has_slide_sums() && count.slide_sum.is_none() {
            resources.warn(
                "this result has no slide check: some of its tasks were saved in format 1 or 2, without slide sums",
            );
        }
        if count.complete {
            if let Some(remainder @ 1..) = count.slide_sum {
                return Err(Error::SlideRemainder { size: board.size(), counted: count.solutions, remainder });
            }
            count.matches_published = published::TOTALS.check(board, count.solutions)?;
            count.agreement = match published::claimed_total(board) {
                _ if count.matches_published => Agreement::MatchesPublished,
                Some(claimed) if claimed == count.solutions => Agreement::MatchesClaim,
                Some(claimed) => Agreement::DiffersFromClaim { claimed },
                None => Agreement::NothingToCompare,
            };
            self.check_symmetry(resources, board, &mut count)?;
            count.checks.extend(count.slide_sum.map(|_| Check::Slide));
        } else if self.half_turn == Some(true) {
            resources.warn("the half-turn check needs a total; ask for it when the shards are merged");
        }
        count.checks.extend(plan.has_copies().then_some(Check::Copies));
        Ok(Count { elapsed: started.elapsed(), ..count })
    }
}
