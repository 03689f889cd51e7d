//! Counts and lists the solutions of the N-Queens problem, in parallel, on boards of 0 to 32 rows.
//!
//! ```
//! assert_eq!(nqueens::total_n_queens(8)?, 92);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! [`Counter`] has every setting: threads, method, progress, cancelling, checkpoints and shards. A [`Board`] may have
//! placed queens and blocked squares, and [`Board::solutions`] iterates over its solutions. The library prints nothing
//! and installs no signal handler. Turn the default `cli` feature off to leave out the command line's dependencies.

mod bits;
mod board;
mod cancel;
mod checkpoint;
mod checks;
mod counter;
mod error;
mod escape;
mod estimate;
#[doc(hidden)]
pub mod files;
mod list;
mod machine;
mod methods;
mod plan;
mod plural;
mod quote;
mod random;
mod runner;
mod simd;
mod sums;
mod verify;
mod workers;

pub use board::{Board, MAX_SIZE, Mark, Square};
pub use cancel::Cancel;
pub use checkpoint::{COMMIT, DamagedFile, Dropped, SavedFile, SavedRun, ShardState, ShardStatus, Stretch, Subtotal};
pub use checks::{Agreement, Check, Count, PlannedChecks, Turn};
pub use counter::Counter;
pub use error::{Error, FileFault, Result};
pub use estimate::{Advice, Estimate};
pub use list::{Solution, Solutions, find};
#[doc(hidden)]
pub use machine::CpuShare;
pub use machine::{MAX_THREADS, Machine, Pinning};
#[cfg(feature = "bench-internals")]
#[doc(hidden)]
pub use methods::colour::stages as colour_stages;
pub use methods::dfs::{MAX_SPLIT_ROWS, Symmetry};
pub use plan::Method;
#[cfg(feature = "bench-internals")]
#[doc(hidden)]
pub use plan::samples;
pub use runner::{Shard, TaskTime};
pub use simd::kernel::Kernel;
pub use verify::{Difference, LoggedVerification, Verification, VerifyLog};
pub use workers::Progress;

/// The number of ways to place `n` queens (LeetCode 52), counted on every core by the fastest method.
pub fn total_n_queens(n: usize) -> Result<u128> {
    Ok(Counter::new().count(&Board::new(n)?)?.solutions)
}

/// Every way to place `n` queens, as rows of `.` and `Q` (LeetCode 51). All are held in memory, which is about 12 GB
/// at n=16; for large boards use [`Board::solutions`].
///
/// ```
/// assert_eq!(nqueens::solve_n_queens(4)?[0], [".Q..", "...Q", "Q...", "..Q."]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn solve_n_queens(n: usize) -> Result<Vec<Vec<String>>> {
    Ok(Board::new(n)?.solutions().map(|solution| solution.rows().map(str::to_owned).collect()).collect())
}
