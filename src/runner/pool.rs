//! Starting and ending a pool of threads, also under a tight limit on processes.

use std::io::ErrorKind;
use std::ops::Deref;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The pauses between tries to start a pool. A thread still counts against the limit on processes for a moment after it
/// has been joined.
const PAUSES_MS: [u64; 4] = [1, 4, 20, 100];

/// A rayon pool whose threads have ended once it is dropped, so that the next pool can have their places.
pub(crate) struct Pool {
    // Fields drop in order: the pool tells its threads to end, and then they are joined.
    pool: ThreadPool,
    _threads: Threads,
}

#[derive(Default)]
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

pub(crate) fn pool(len: usize) -> Result<Pool> {
    let mut pauses = PAUSES_MS.into_iter();
    loop {
        let mut threads = Threads::default();
        let mut is_limit = false;
        let builder = ThreadPoolBuilder::new().num_threads(len).spawn_handler(|worker| {
            let thread = thread::Builder::new().name(format!("nqueens-{}", worker.index())).spawn(|| worker.run());
            threads.0.push(thread.inspect_err(|error| is_limit = error.kind() == ErrorKind::WouldBlock)?);
            Ok(())
        });
        match (builder.build(), pauses.next()) {
            (Ok(pool), _) => return Ok(Pool { pool, _threads: threads }),
            (Err(_), Some(pause)) if is_limit => {
                drop(threads);
                thread::sleep(Duration::from_millis(pause));
            }
            (Err(cause), _) => return Err(Error::Threads { threads: len, cause: cause.to_string() }),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_threads_of_a_dropped_pool_have_ended() {
        thread_local!(static HELD: Cell<Option<Arc<()>>> = const { Cell::new(None) });
        let token = Arc::new(());
        let pool = pool(8).unwrap();
        pool.broadcast(|_| HELD.set(Some(Arc::clone(&token))));
        assert_eq!(Arc::strong_count(&token), 9);
        drop(pool);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
