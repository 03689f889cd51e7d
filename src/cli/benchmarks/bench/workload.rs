//! The work that `bench` times.

use anyhow::{Result, ensure};
use nqueens::{Board, Count, Counter, Method, Shard, Symmetry};

/// Scores compare only under one name. A test pins the work that this one stands for.
pub const NAME: &str = "nqueens-bench-2604d808";

pub const PARTS: [Part; 2] = [
    Part {
        name: "compute",
        method: Method::Dfs,
        size: 17,
        split: Some((3, Symmetry::Mirror)),
        shard: (0, 1),
        subtotal: 95_815_104,
        reference_seconds: 2.0,
    },
    Part {
        name: "cache",
        method: Method::Colour,
        size: 22,
        split: None,
        shard: (0, 80),
        subtotal: 33_429_626_160,
        reference_seconds: 2.0,
    },
];

/// The cap for each thread, and once more for the rest of the program. It is fixed because a method fits its work to
/// its memory.
const BYTES_PER_THREAD: u64 = 64 << 20;

/// The score of one thread that takes the reference time.
const REFERENCE_SCORE: f64 = 1000.0;

/// The work of one thread in one run. It should take a few seconds.
pub struct Part {
    pub name: &'static str,
    pub method: Method,
    pub size: usize,
    /// The rows and the symmetry, for a method that has them.
    pub split: Option<(usize, Symmetry)>,
    pub shard: (u32, u32),
    pub subtotal: u128,
    /// The unit of the score: a convention, and no machine's time.
    pub reference_seconds: f64,
}

impl Part {
    /// A copy for each of `threads`.
    fn count(&self, counter: Counter, threads: usize) -> Result<Vec<Count>> {
        let mut counter = counter.method(self.method).shard(Shard::new(self.shard.0, self.shard.1)?);
        if let Some((rows, symmetry)) = self.split {
            counter = counter.split_rows(rows).symmetry(symmetry);
        }
        let counter = counter.threads(threads).memory(BYTES_PER_THREAD * (threads as u64 + 1));
        Ok(counter.count_copies(&Board::new(self.size)?)?)
    }

    /// The seconds in which `threads` count a copy each.
    pub fn time(&self, counter: Counter, threads: usize) -> Result<f64> {
        let copies = self.count(counter, threads)?;
        crate::cli::benchmarks::check_threads(&copies[0], threads)?;
        for copy in &copies {
            ensure!(
                copy.solutions == self.subtotal,
                "WRONG COUNT: the {} part gave {}, not {}; suspect the hardware",
                self.name,
                copy.solutions,
                self.subtotal
            );
        }
        Ok(copies[0].elapsed.as_secs_f64())
    }

    /// Work per second, so twice the score is twice the speed, on any number of threads.
    pub fn score(&self, threads: usize, seconds: f64) -> f64 {
        REFERENCE_SCORE * threads as f64 * self.reference_seconds / seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Part = Part {
        name: "small",
        method: Method::Dfs,
        size: 8,
        split: None,
        shard: (0, 1),
        subtotal: 92,
        reference_seconds: 3.0,
    };

    /// Other work needs another name. A faster way to count the same tasks does not.
    #[test]
    fn the_name_stands_for_this_work() {
        let work = PARTS.map(|part| {
            let Count { method, tasks, solutions, .. } = part.count(Counter::new(), 1).unwrap()[0];
            assert_eq!(solutions, part.subtotal);
            format!("{}: {method}, {tasks} tasks, {solutions} solutions, {} in 1 s", part.name, part.score(1, 1.0))
        });
        assert_eq!(NAME, "nqueens-bench-2604d808");
        assert_eq!(BYTES_PER_THREAD, 64 << 20);
        assert_eq!(work[0], "compute: dfs, 1473 tasks, 95815104 solutions, 2000 in 1 s");
        assert_eq!(work[1], "cache: colour, 37 tasks, 33429626160 solutions, 2000 in 1 s");
    }

    #[test]
    fn another_subtotal_is_an_error() {
        SMALL.time(Counter::new(), 256).unwrap();
        let error = Part { subtotal: 93, ..SMALL }.time(Counter::new(), 2).unwrap_err();
        assert!(error.to_string().contains("gave 92, not 93"), "{error}");
    }

    #[test]
    fn a_score_is_work_per_second() {
        assert_eq!([SMALL.score(1, 3.0), SMALL.score(1, 1.5), SMALL.score(256, 6.0)], [1000.0, 2000.0, 128_000.0]);
    }
}
