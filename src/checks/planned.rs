//! The checks that a run will get, told before it is finished.

use std::fmt;

use super::symmetry::{Check, free_rules};
use crate::{Board, Counter, Result, SavedRun, published};

/// What the total of a whole run will be put through. It prints as a list of names, or as `none`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlannedChecks {
    /// Whether the board has a published total.
    pub published: bool,
    /// The rules, as [`Count::checks`](crate::Count::checks) will have them. A [`Check::HalfTurn`] that only a large
    /// total pays for may come on top.
    pub checks: Vec<Check>,
    /// Whether [`Check::Slide`] is missing only because some checkpoints are of format 1 or 2.
    pub lacks_slide_sums: bool,
}

impl PlannedChecks {
    /// The name of each.
    pub fn names(&self) -> Vec<String> {
        let published = self.published.then(|| "published total".to_owned());
        published.into_iter().chain(self.checks.iter().map(Check::to_string)).collect()
    }
}

impl fmt::Display for PlannedChecks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.names();
        f.pad(&if names.is_empty() { "none".to_owned() } else { names.join(", ") })
    }
}

impl Counter {
    /// The checks that a new count of `board` with these settings will get, or the merge of its shards.
    pub fn planned_checks(&self, board: &Board) -> Result<PlannedChecks> {
        Ok(self.plan_checks(board, self.plan(board)?.has_slide_sums(), 0))
    }

    /// The checks that [`merge`](Self::merge) will give `saved`, once it is finished.
    pub fn planned_checks_of(&self, saved: &SavedRun) -> PlannedChecks {
        let has_slide_sums = saved.has_slide_sums();
        let lacks_slide_sums = saved.plan.has_slide_sums() && !has_slide_sums;
        PlannedChecks { lacks_slide_sums, ..self.plan_checks(saved.board(), has_slide_sums, saved.sums().solutions) }
    }

    fn plan_checks(&self, board: &Board, has_slide_sums: bool, least_total: u128) -> PlannedChecks {
        let free = free_rules(board).into_iter().map(|(check, ..)| check);
        let checks = free.chain(self.half_turn_rule(board, least_total)).chain(has_slide_sums.then_some(Check::Slide));
        let published = published::TOTALS.get(board).is_some();
        PlannedChecks { published, checks: checks.collect(), lacks_slide_sums: false }
    }
}
