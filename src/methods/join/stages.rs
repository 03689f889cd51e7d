//! The stages of the join, one at a time, for `benches/stages.rs`. This is not part of the public API.

use super::pairs::probe::Prober;
use super::task::Part;
use super::{Plan, Search};
use crate::methods::Tasks;
use crate::simd::kernel::{Backend, dispatch};
use crate::{Board, Cancel, Kernel};

/// A task from the middle of the plan of one board, with its signatures.
pub struct Stages {
    backend: Backend,
    part: Part,
    search: Search,
    prober: Box<Prober>,
    /// The signatures of the top and the bottom half.
    pub lists: [Vec<u64>; 2],
}

impl Stages {
    /// Panics if the CPU lacks `kernel`.
    pub fn new(size: usize, kernel: Kernel) -> Self {
        let plan = Plan::new(&Board::new(size).unwrap());
        let part = plan.run(plan.len() / 2).next().unwrap().parts().pop().unwrap();
        let (backend, mut search) = (kernel.backend().unwrap(), Search::new(size, 1 << 30));
        let lists = [&part.top, &part.bottom].map(|half| {
            let mut list = Vec::new();
            let mut keep = |signatures: &mut [u64]| {
                list.extend_from_slice(signatures);
                Ok(())
            };
            dispatch!(backend, simd => search.top.run(simd, half, &Cancel::new(), &mut keep)).unwrap();
            list
        });
        Self { backend, part, search, prober: Prober::new(), lists }
    }

    /// Lists the signatures of the top half.
    pub fn enumerate(&mut self) {
        dispatch!(self.backend, simd => self.search.top.run(simd, &self.part.top, &Cancel::new(), &mut |_| Ok(())))
            .unwrap();
    }

    /// Counts the disjoint pairs of two long lists, by splitting and then probing.
    pub fn split(&mut self, [one, other]: &mut [Vec<u64>; 2]) -> u64 {
        dispatch!(self.backend, simd => self.search.splitter.count(simd, one, other, &Cancel::new())).unwrap()
    }

    /// Counts the disjoint pairs of two short lists, by probing alone.
    pub fn probe(&mut self, one: &[u32], other: &[u32]) -> u64 {
        dispatch!(self.backend, simd => self.prober.count(simd, one, other))
    }
}
