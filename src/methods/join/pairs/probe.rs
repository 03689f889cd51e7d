//! Counting disjoint pairs between two short lists, 512 pairs at a time (the method of the Four Russians).
//!
//! One list is cut into blocks. A block is transposed into planes: plane `b` has a bit for each signature of the block
//! that has bit `b`. The live bits are taken a few at a time, and a table holds, for each value of those few, the
//! signatures that share none of it. Each signature of the other list is then a query:
//!
//! ```text
//! pairs += popcount(table[0][its first few bits] & table[1][its next few] & ...)
//! ```

use super::pack::{Packer, union};
use super::tables::{BLOCK, Planes, Tables};
use crate::simd::Simd;

/// Queries counted in one tally. They have at most 2^19 pairs, so it cannot overflow.
const QUERY_RUN: usize = 1024;

/// Building the tables of a block costs about as much as this many queries.
const BUILD_COST: usize = 150;

/// The fewest queries that pay for tables of 6 and of 7 bits. Each bit doubles the cost of building a table.
const QUERIES_FOR_6_BITS: usize = 300;
const QUERIES_FOR_7_BITS: usize = 800;

pub(crate) struct Prober {
    planes: Planes,
    tables: Tables,
    packed: [u32; QUERY_RUN],
}

/// The cost, in queries, of taking `blocked` signatures as blocks against `queries`.
fn blocks_cost(blocked: usize, queries: usize) -> usize {
    blocked.div_ceil(BLOCK) * (BUILD_COST + queries)
}

/// The cost of taking the full blocks of `blocked` against `queries`, and the rest whichever way round is cheaper.
fn tiled_cost(blocked: usize, queries: usize) -> usize {
    let rest = blocked % BLOCK;
    blocks_cost(blocked - rest, queries) + blocks_cost(rest, queries).min(blocks_cost(queries, rest))
}

impl Prober {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self { planes: Planes::new(), tables: Tables::new(), packed: [0; QUERY_RUN] })
    }

    /// The number of pairs, one from each list, that share no bit.
    pub(crate) fn count<S: Simd>(&mut self, simd: S, one: &[u32], other: &[u32]) -> u64 {
        let one_is_blocked = tiled_cost(one.len(), other.len()) <= tiled_cost(other.len(), one.len());
        let (blocked, queries) = if one_is_blocked { (one, other) } else { (other, one) };
        let (full, rest) = blocked.split_at(blocked.len() / BLOCK * BLOCK);
        let rest_is_blocked = blocks_cost(rest.len(), queries.len()) <= blocks_cost(queries.len(), rest.len());
        let mut pairs = 0;
        for (blocked, queries) in [(full, queries), if rest_is_blocked { (rest, queries) } else { (queries, rest) }] {
            for block in blocked.chunks(BLOCK).filter(|_| !queries.is_empty()) {
                pairs += self.count_block(simd, block, queries);
            }
        }
        pairs
    }

    fn count_block<S: Simd>(&mut self, simd: S, block: &[u32], queries: &[u32]) -> u64 {
        let live = simd.enter(
            #[inline(always)]
            || {
                self.planes.transpose(simd, block);
                union::<S, S::V32>(simd, block) & union::<S, S::V32>(simd, queries)
            },
        );
        match (live.count_ones(), queries.len()) {
            (..=20, _) => self.look_up::<S, 4, 5>(simd, live, queries),
            (..=24, QUERIES_FOR_6_BITS..) => self.look_up::<S, 4, 6>(simd, live, queries),
            (..=25, _) => self.look_up::<S, 5, 5>(simd, live, queries),
            (..=28, QUERIES_FOR_7_BITS..) => self.look_up::<S, 4, 7>(simd, live, queries),
            (..=30, QUERIES_FOR_6_BITS..) => self.look_up::<S, 5, 6>(simd, live, queries),
            (..=30, _) => self.look_up::<S, 6, 5>(simd, live, queries),
            _ => self.look_up::<S, 6, 6>(simd, live, queries),
        }
    }

    /// Counts the pairs between `queries` and the block in the planes, through `COUNT` tables of `WIDTH` bits each.
    fn look_up<S: Simd, const COUNT: usize, const WIDTH: usize>(&mut self, simd: S, live: u32, queries: &[u32]) -> u64 {
        simd.enter(
            #[inline(always)]
            || {
                let tables = self.tables.build::<S, COUNT, WIDTH>(simd, &self.planes, live);
                let (packer, mut pairs) = (Packer::new(live), 0);
                for mut run in queries.chunks(QUERY_RUN) {
                    if !S::FAST_EXTRACT {
                        packer.pack_all(simd, run, &mut self.packed[..run.len()]);
                        run = &self.packed[..run.len()];
                    }
                    pairs += u64::from(tables.count_disjoint(simd, run));
                }
                pairs
            },
        )
    }
}
