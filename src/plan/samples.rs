//! Timing small random pieces of a large count, for `benches/samples.rs`. This is not part of the public API.

use cpu_time::ThreadTime;

use super::{Plan, Recipe, Worker};
use crate::methods::thinning::seconds_of;
use crate::random::Random;
use crate::simd::kernel::Backend;
use crate::{Board, Cancel, Kernel, Method};

/// One worker, and the plan that it takes samples of.
pub struct Sampler {
    plan: Plan,
    worker: Worker,
    backend: Backend,
    random: Random,
}

impl Sampler {
    /// The worker may take `bytes`. Panics if `method` is `dfs`, or if the CPU lacks `kernel`.
    pub fn new(size: usize, method: Method, kernel: Kernel, bytes: usize) -> Self {
        let plan = Plan::new(&Board::new(size).unwrap(), Recipe::of(method).unwrap());
        Self { plan, worker: Worker::new(bytes), backend: kernel.backend().unwrap(), random: Random(size as u64) }
    }

    /// Draws a task from stretch number `stretch` of so many `stretches` of the plan, and times two of its pieces. Of
    /// those it runs one in `every` sweeps, and all the rest. Gives the CPU seconds of the whole count by that.
    pub fn sample(&mut self, stretch: u64, stretches: u64, every: usize) -> f64 {
        let Self { plan, worker, backend, random } = self;
        let task = (stretch * plan.len() + random.word() % plan.len()) / stretches;
        let cancel = Cancel::new();
        let started = ThreadTime::now();
        let pieces = worker.cut(plan, task..task + 1, *backend, &cancel);
        let mut task_seconds = started.elapsed().as_secs_f64();

        // The second of two neighbouring pieces of the ring multiplies strips that the first has stored.
        let first = random.below(pieces.len());
        let timed = pieces.len().min(2);
        for number in (first..first + timed).map(|number| number % pieces.len()) {
            let count = || drop(worker.count_piece(&pieces, number, *backend, &cancel));
            task_seconds += seconds_of(every, random.below(every), count) * pieces.len() as f64 / timed as f64;
        }
        task_seconds * plan.len() as f64
    }
}
