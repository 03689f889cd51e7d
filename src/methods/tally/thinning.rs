//! Timing a block too long to count, for `benches/samples.rs`: only one sweep in so many runs, and its time is scaled up.
//! The counts are then meaningless.

use std::cell::Cell;

use cpu_time::ThreadTime;

#[derive(Clone, Copy)]
struct Thinning {
    /// One sweep in this many runs.
    every: usize,
    /// The sweeps to leave out before the next that runs.
    skip: usize,
    /// The CPU time of those that ran.
    seconds: f64,
}

thread_local! {
    static THINNING: Cell<Option<Thinning>> = const { Cell::new(None) };
}

/// Times a sweep until it is dropped.
pub(super) struct Timed(Option<ThreadTime>);

impl Drop for Timed {
    fn drop(&mut self) {
        if let Some((thinning, started)) = THINNING.get().zip(self.0) {
            THINNING.set(Some(Thinning { seconds: thinning.seconds + started.elapsed().as_secs_f64(), ..thinning }));
        }
    }
}

/// Gives nothing if this sweep is left out. One that `is_first` has yet to learn its portions, and is slower than the
/// rest. So it always runs, and stands only for itself.
pub(super) fn draw(is_first: bool) -> Option<Timed> {
    let Some(thinning) = THINNING.get().filter(|_| !is_first) else { return Some(Timed(None)) };
    let skip = thinning.skip.checked_sub(1).unwrap_or(thinning.every - 1);
    THINNING.set(Some(Thinning { skip, ..thinning }));
    (thinning.skip == 0).then(|| Timed(Some(ThreadTime::now())))
}

/// The CPU seconds that `work` would take, from running one in `every` of its sweeps, after the first `skip`.
pub(crate) fn seconds_of(every: usize, skip: usize, work: impl FnOnce()) -> f64 {
    THINNING.set(Some(Thinning { every, skip, seconds: 0.0 }));
    let started = ThreadTime::now();
    work();
    let of_sweeps = THINNING.take().map_or(0.0, |thinning| thinning.seconds);
    started.elapsed().as_secs_f64() + of_sweeps * (every - 1) as f64
}
