//! The checks that a run will get, told before it is finished.

use std::fmt;

use super::symmetry::{Check, free_rules};
use super::{Checks, published};
use crate::Board;
use crate::plan::Plan;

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

impl Checks {
    /// Those of a run on `board` that follows `plan`, and finds at least `least_total` solutions.
    pub(crate) fn planned(&self, board: &Board, plan: &Plan, has_slide_sums: bool, least_total: u128) -> PlannedChecks {
        let free = free_rules(board).into_iter().map(|(check, ..)| check);
        let of_method = [has_slide_sums.then_some(Check::Slide), plan.has_copies().then_some(Check::Copies)];
        let checks = free.chain(self.half_turn_rule(board, least_total)).chain(of_method.into_iter().flatten());
        let lacks_slide_sums = plan.has_slide_sums() && !has_slide_sums;
        let published = published::TOTALS.get(board).is_some();
        PlannedChecks { published, checks: checks.collect(), lacks_slide_sums }
    }
}
