//! Listing in parallel, in order, with flat memory.
//!
//! Workers take subtrees in lexicographic order. Each subtree gets a short channel for its solutions, and the channels
//! queue up in the order in which they were taken. The reader drains one after the other. Every channel is bounded, so
//! a slow reader holds the workers back.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use super::{Solution, Subtrees};
use crate::cancel::{Cancel, Stopped};
use crate::methods::dfs::Search;
use crate::runner::{CancelOnDrop, lock, pool};
use crate::simd::kernel::Backend;
use crate::{Board, Error, Result, bits};

/// Solutions per message, and messages that a subtree may hold before its worker waits.
const CHUNK: usize = 1024;
const CHUNKS_AHEAD: usize = 4;

/// Subtrees that may wait for the reader, per thread. More ride out uneven subtrees, and hold more memory.
const SUBTREES_AHEAD: usize = 8;

/// One reader cannot keep up with more workers than this, and each takes memory.
const MOST_THREADS: usize = 32;

/// One lock covers both, so that the channels queue up in the order of their subtrees.
struct Source {
    subtrees: Subtrees,
    queue: SyncSender<Receiver<Vec<Solution>>>,
}

pub(crate) fn stream(
    board: &Board,
    unique: bool,
    backend: Backend,
    threads: usize,
    cancel: &Cancel,
    mut read: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    let mut board = board.clone();
    let threads = threads.min(MOST_THREADS);
    if unique && board.size() > 0 {
        // The least board of a class has its first queen no farther right than its mirror image has.
        board.close(0, !bits::first(board.size().div_ceil(2)));
    }
    let stop = Cancel::new();
    // The caller may own the flag behind `cancel` and clear it again, so a request is kept once it is seen.
    let should_stop = || {
        if cancel.is_cancelled() {
            stop.cancel();
        }
        stop.is_cancelled()
    };
    let (queue, queued) = sync_channel(SUBTREES_AHEAD * threads);
    // The last worker to finish drops the sender, which ends the reader's loop.
    let source = Arc::new(Mutex::new(Source { subtrees: Subtrees::new(&board), queue }));
    pool(threads)?.in_place_scope(|scope| {
        let _stop_workers = CancelOnDrop(&stop);
        for source in vec![source; threads] {
            scope.spawn(move |_| {
                let _: Result<(), Stopped> = work(backend, unique, &source, should_stop);
            });
        }
        for chunk in queued.into_iter().flatten() {
            // A cancelled worker leaves a gap, so nothing after it may be read.
            if should_stop() {
                break;
            } else if read(&chunk).is_break() {
                return Ok(());
            }
        }
        if should_stop() { Err(Error::Cancelled) } else { Ok(()) }
    })
}

fn work(
    backend: Backend,
    unique: bool,
    source: &Mutex<Source>,
    should_stop: impl Fn() -> bool + Copy,
) -> Result<(), Stopped> {
    let mut search = Search::default();
    loop {
        let (chunks, receiver) = sync_channel(CHUNKS_AHEAD);
        let subtree = {
            let mut source = lock(source);
            let Some(subtree) = source.subtrees.next(should_stop)? else { return Ok(()) };
            source.queue.send(receiver).map_err(|_| Stopped)?;
            subtree
        };
        let solutions = subtree.gather(&mut search, backend);
        let mut solutions = solutions.filter(|solution| !unique || solution.is_least_of_class()).peekable();
        while solutions.peek().is_some() {
            chunks.send(solutions.by_ref().take(CHUNK).collect()).map_err(|_| Stopped)?;
        }
    }
}
