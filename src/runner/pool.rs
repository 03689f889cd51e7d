//! Starting and ending threads, in numbers far past the CPUs and under tight limits on processes.

use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The most threads in one pool. An idle rayon thread looks through the queues of all the others, many times over,
/// before it sleeps, so the cost of a pool grows with the square of its size. Smaller pools nest more scopes on the
/// caller's stack.
const LARGEST_POOL: usize = 8;

/// Busy threads for each CPU among which the overseer still gets its turn within a few ticks.
const CROWD: usize = 8;

/// The pauses between tries to start a pool. A thread still counts against the limit on processes for a moment after it
/// has been joined.
const PAUSES_MS: [u64; 4] = [1, 4, 20, 100];

/// A rayon pool whose threads have ended once it is dropped, so that the next pool can have their places.
pub(crate) struct Pool {
    // Fields drop in order: the pool tells its threads to end, and then they are joined.
    pool: ThreadPool,
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        // A panic in a job has reached the caller through its scope.
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Deref for Pool {
    type Target = ThreadPool;

    fn deref(&self) -> &ThreadPool {
        &self.pool
    }
}

pub(crate) fn pool(threads: usize) -> Result<Pool> {
    start(0, threads).map_err(|cause| Error::Threads { threads, cause: cause.to_string() })
}

/// A pool of `len` threads, named by their numbers from `first`.
fn start(first: usize, len: usize) -> io::Result<Pool> {
    let mut pauses = PAUSES_MS.into_iter();
    loop {
        let (mut threads, mut is_limit) = (Threads(Vec::new()), false);
        let builder = ThreadPoolBuilder::new().num_threads(len).spawn_handler(|worker| {
            let thread = thread::Builder::new().name(format!("nqueens-{}", first + worker.index()));
            let thread = thread.spawn(|| worker.run());
            threads.0.push(thread.inspect_err(|error| is_limit = error.kind() == ErrorKind::WouldBlock)?);
            Ok(())
        });
        match (builder.build(), pauses.next()) {
            (Ok(pool), _) => return Ok(Pool { pool, _threads: threads }),
            (Err(_), Some(pause)) if is_limit => {
                drop(threads);
                thread::sleep(Duration::from_millis(pause));
            }
            (Err(cause), _) => return Err(io::Error::other(cause)),
        }
    }
}

/// Runs each of `shifts` on a thread of its own, and `oversee` on this one. No shift begins until all are handed out,
/// since busy threads would keep this one from the CPU.
pub(super) fn beside<T>(shifts: Vec<impl FnOnce() + Send>, oversee: impl FnOnce() -> Result<T>) -> Result<T> {
    let (threads, go) = (shifts.len(), OnceLock::new());
    let pools = (0..threads).step_by(LARGEST_POOL).map(|first| start(first, LARGEST_POOL.min(threads - first)));
    let pools: io::Result<Vec<Pool>> = pools.collect();
    let pools = pools.map_err(|cause| Error::Threads { threads, cause: cause.to_string() })?;
    let (go, niceness) = (&go, if threads > CROWD { niceness(threads, crate::machine::cpus()) } else { 0 });
    let mut shifts = shifts.into_iter().map(|shift| {
        move || {
            give_way(niceness);
            go.wait();
            shift();
        }
    });
    hand_out(&pools, &mut shifts, || {
        go.get_or_init(|| ());
        oversee()
    })
}

/// The steps by which `threads` must give way to weigh as much as a [`CROWD`]. Each takes a fifth off a thread's weight.
/// Without that, a thousand workers on two CPUs hold up signals, progress and saving for seconds.
fn niceness(threads: usize, cpus: usize) -> i32 {
    (threads as f64 / (CROWD * cpus) as f64).log(1.25).clamp(0.0, 19.0) as i32
}

/// Only on Linux does a thread have a priority of its own.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn give_way(niceness: i32) {
    #[cfg(target_os = "linux")]
    if niceness > 0 {
        // A refusal only makes the run slower to answer.
        let _ = rustix::process::nice(niceness);
    }
}

/// Calls `then` inside a scope of each of `pools`, with a shift on each of their threads.
fn hand_out<T>(pools: &[Pool], shifts: &mut impl Iterator<Item: FnOnce() + Send>, then: impl FnOnce() -> T) -> T {
    let Some((pool, others)) = pools.split_first() else { return then() };
    pool.in_place_scope(|scope| {
        shifts.take(pool.current_num_threads()).for_each(|shift| scope.spawn(|_| shift()));
        hand_out(others, shifts, then)
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::{Arc, Barrier};

    use super::*;

    #[test]
    fn shifts_of_several_pools_all_run_at_once() {
        let (all, shifts) = (Barrier::new(3 * LARGEST_POOL + 2), 3 * LARGEST_POOL + 1);
        let arrived = std::sync::atomic::AtomicUsize::new(0);
        let shift = || {
            arrived.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            all.wait();
        };
        beside(vec![shift; shifts], || Ok(all.wait())).unwrap();
        assert_eq!(arrived.into_inner(), shifts);
    }

    #[test]
    fn only_a_crowd_gives_way() {
        assert_eq!(
            [(2, 2), (16, 2), (256, 256), (32, 2), (4096, 1)].map(|(threads, cpus)| niceness(threads, cpus)),
            [0, 0, 0, 3, 19]
        );
    }

    #[test]
    fn the_threads_of_a_dropped_pool_have_ended() {
        thread_local!(static HELD: Cell<Option<Arc<()>>> = const { Cell::new(None) });
        let (token, pool) = (Arc::new(()), pool(8).unwrap());
        pool.broadcast(|_| HELD.set(Some(Arc::clone(&token))));
        assert_eq!(Arc::strong_count(&token), 9);
        drop(pool);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
