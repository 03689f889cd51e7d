//! Listing in parallel, in order, with flat memory.
//!
//! Workers take subtrees in lexicographic order. Each subtree gets a short channel for its solutions, and the channels
//! queue up in the order in which they were taken. The reader drains one after the other. Every channel is bounded, so
//! a slow reader holds the workers back.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::{Solution, Walk};
use crate::cancel::{Cancel, Stopped};
use crate::runner::{CancelOnDrop, lock, pool};
use crate::{Board, Error, Result, bits};

/// Solutions per message, and messages that a subtree may hold before its worker waits.
const CHUNK: usize = 1024;
const CHUNKS_AHEAD: usize = 4;

/// Subtrees that may wait for the reader, per thread. More ride out uneven subtrees, and hold more memory.
const SUBTREES_AHEAD: usize = 8;

/// One reader cannot keep up with more workers than this, and each takes memory.
const MOST_THREADS: usize = 32;

struct Subtrees {
    prefixes: Walk,
    queue: SyncSender<Receiver<Vec<Solution>>>,
}

pub(crate) fn stream(
    board: &Board,
    unique: bool,
    threads: usize,
    cancel: &Cancel,
    mut read: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    let (mut board, threads) = (board.clone(), threads.min(MOST_THREADS));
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
    let subtrees =
        std::sync::Arc::new(Mutex::new(Subtrees { prefixes: Walk::new(&board, prefix_rows(&board)), queue }));
    pool(threads)?.in_place_scope(|scope| {
        let _stop_workers = CancelOnDrop(&stop);
        for subtrees in vec![subtrees; threads] {
            let board = &board;
            scope.spawn(move |_| {
                let _: Result<(), Stopped> = work(board, unique, &subtrees, should_stop);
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
    board: &Board,
    unique: bool,
    subtrees: &Mutex<Subtrees>,
    should_stop: impl Fn() -> bool + Copy,
) -> Result<(), Stopped> {
    loop {
        let (mut subtree, (chunks, receiver)) = (board.clone(), sync_channel(CHUNKS_AHEAD));
        {
            let mut subtrees = lock(subtrees);
            if should_stop() || !subtrees.prefixes.advance(should_stop)? {
                return Ok(());
            }
            subtrees.queue.send(receiver).map_err(|_| Stopped)?;
            for (row, &column) in subtrees.prefixes.columns().iter().enumerate() {
                subtree.put_queen(row, column.into());
            }
        }
        let (mut walk, mut chunk) = (Walk::new(&subtree, board.size()), Vec::new());
        while walk.advance(should_stop)? {
            chunk.extend(Some(Solution::new(walk.columns())).filter(|found| !unique || found.is_least_of_class()));
            if chunk.len() == CHUNK {
                chunks.send(std::mem::take(&mut chunk)).map_err(|_| Stopped)?;
            }
        }
        if !chunk.is_empty() {
            chunks.send(chunk).map_err(|_| Stopped)?;
        }
    }
}

/// The rows above a subtree, such that it takes about a millisecond. The rows left on a larger board are more crowded.
fn prefix_rows(board: &Board) -> usize {
    let with_choice: Vec<usize> = (0..board.size()).filter(|&row| board.rows()[row].count_ones() > 1).collect();
    let subtree_rows = 12 + board.size().saturating_sub(16) * 3 / 8;
    with_choice.get(with_choice.len().saturating_sub(subtree_rows).max(1)).copied().unwrap_or(0)
}
