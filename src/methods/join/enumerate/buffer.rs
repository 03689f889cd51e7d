//! A list of signatures that grows with need, up to a limit, and keeps its memory from task to task.

use crate::simd::MAX_LANES;

pub(super) struct Buffer {
    /// The signatures, then room for more.
    pub(super) words: Vec<u64>,
    pub(super) len: usize,
    limit: usize,
}

impl Buffer {
    pub(super) fn new(limit: usize) -> Self {
        Self { words: Vec::new(), len: 0, limit }
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }

    /// Makes room for `more` signatures and a whole vector after them. Returns false if that would pass the limit.
    #[inline(always)]
    pub(super) fn make_room(&mut self, more: usize) -> bool {
        let needed = self.len + more + MAX_LANES;
        needed <= self.words.len() || self.grow(needed)
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> bool {
        /// The most words to add in one step. Small steps waste no memory, and do not hold up a cancellation.
        const LARGEST_STEP: usize = 1 << 22;
        if needed > self.limit {
            return false;
        }
        let len = (needed + (needed / 4).min(LARGEST_STEP)).min(self.limit);
        self.words.reserve_exact(len - self.words.len());
        self.words.resize(len, 0);
        true
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [u64] {
        &mut self.words[..self.len]
    }
}
