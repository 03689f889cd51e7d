//! Bundles: tasks that are dealt to a worker together, since that is faster than one by one.
//!
//! A checkpoint and a shard need the subtotal of each task, so there every task is a bundle of its own.

use std::ops::Range;

use super::Plan;

pub(crate) struct Bundles {
    /// The first task of each bundle, unless each task is one.
    starts: Option<Vec<u64>>,
    tasks: u64,
}

impl Bundles {
    /// About how many times as long the tasks of a bundle take one by one. It is more on small boards, and less at
    /// n=22.
    pub(crate) const GAIN: f64 = 1.2;

    /// Those that count `plan` fastest.
    pub(crate) fn fastest(plan: &Plan) -> Self {
        let starts = match plan {
            Plan::Colour(plan) => plan.bundle_starts(),
            Plan::Dfs(_) | Plan::Join(_) | Plan::Ring(_) => None,
        };
        Self { starts, tasks: plan.len() }
    }

    pub(crate) fn of_single_tasks(plan: &Plan) -> Self {
        Self { starts: None, tasks: plan.len() }
    }

    pub(crate) fn len(&self) -> u64 {
        self.starts.as_ref().map_or(self.tasks, |starts| starts.len() as u64)
    }

    /// For each bundle, a number to which its time is roughly proportional. Nothing is known of single tasks.
    pub(crate) fn sizes(&self, plan: &Plan) -> Option<Vec<f64>> {
        match plan {
            Plan::Colour(plan) if self.starts.is_some() => Some(plan.bundle_sizes()),
            _ => None,
        }
    }

    /// The tasks of bundle `number`.
    pub(crate) fn get(&self, number: u64) -> Range<u64> {
        let Some(starts) = &self.starts else { return number..number + 1 };
        let number = number as usize;
        starts[number]..starts.get(number + 1).copied().unwrap_or(self.tasks)
    }
}
