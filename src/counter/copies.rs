//! Work that grows with the threads, by whole copies of one count.

use std::time::Instant;

use crate::runner::Intake;
use crate::workers::Tracker;
use crate::{Board, Count, Counter, Result, Shard};

impl Counter {
    /// Counts `board`, or the shard of it, once for each thread, as a benchmark of weak scaling. The copies queue up
    /// one after the other, and any worker takes the next task. Each is added up and checked apart, and has the time of
    /// all together. No checkpoint is read or written.
    pub fn count_copies(&self, board: &Board) -> Result<Vec<Count>> {
        let started = Instant::now();
        let (kernel, backend) = self.resources.backend()?;
        let plan = self.plan(board)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        self.checks.check_unique(board)?;
        let mut workers = self.resources.workers(plan.recipe().method(), board.size())?;
        let mut copies = vec![Count::new(&plan, shard, kernel, workers.len()); workers.len()];

        let bundles = self.request.bundles(&plan);
        let jobs_per_copy = shard.len(bundles.len());
        let jobs = jobs_per_copy * copies.len() as u64;
        let bundle = |job: u64| bundles.get(shard.task(bundles.len(), job % jobs_per_copy));
        let mut tracker = Tracker::new(&self.resources, 0, copies.iter().map(|copy| copy.tasks).sum(), workers.len());
        self.resources.run_tasks(&mut workers, (&plan, backend), jobs, false, bundle, |done| {
            for done in done {
                let copy = &mut copies[(done.job / jobs_per_copy) as usize];
                copy.add(done.count);
                copy.timeline.extend(done.times().filter(|_| self.timeline));
            }
            tracker.advance(done.iter().flat_map(|done| bundle(done.job)).count());
            Ok(Intake::Open)
        })?;
        let elapsed = started.elapsed();
        let finish = |mut copy: Count| {
            copy.timeline.sort_by_key(|time| time.start);
            Ok(Count { elapsed, ..self.checks.finish(&self.resources, board, &plan, copy, started)? })
        };
        copies.into_iter().map(finish).collect()
    }
}
