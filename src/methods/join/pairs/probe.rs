//! Counting disjoint pairs between two short lists, 512 pairs at a time (the method of the Four Russians).
//!
//! One list is divided into pages. A page is transposed into planes: plane `b` has a bit for each signature of the page
//! that has bit `b`. The live bits are taken a few at a time, and a table holds, for each value of those few, the
//! signatures that share none of it. Each signature of the other list is then a query:
//!
//! ```text
//! pairs += popcount(table[0][its first few bits] & table[1][its next few] & ...)
//! ```

use super::pack::{Packer, union};
use super::tables::{PAGE, Planes, Tables};
use crate::simd::Simd;

/// Queries counted in one tally. They have at most 2^19 pairs, so it cannot overflow.
const QUERY_CHUNK: usize = 1024;

/// Building the tables of a page costs about as much as this many queries.
const BUILD_COST: usize = 150;

/// The fewest queries that pay for tables of 6 and of 7 bits. Each bit doubles the cost of building a table.
const QUERIES_FOR_6_BITS: usize = 300;
const QUERIES_FOR_7_BITS: usize = 800;

pub(crate) struct Prober {
    planes: Planes,
    tables: Tables,
    packed: [u32; QUERY_CHUNK],
}

/// The cost, in queries, of taking `paged` signatures as pages against `queries`.
fn pages_cost(paged: usize, queries: usize) -> usize {
    paged.div_ceil(PAGE) * (BUILD_COST + queries)
}

/// The cost of taking the full pages of `paged` against `queries`, and the rest whichever way round is cheaper.
fn tiled_cost(paged: usize, queries: usize) -> usize {
    let rest = paged % PAGE;
    pages_cost(paged - rest, queries) + pages_cost(rest, queries).min(pages_cost(queries, rest))
}

impl Prober {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self { planes: Planes::new(), tables: Tables::new(), packed: [0; QUERY_CHUNK] })
    }

    /// The number of pairs, one from each list, that share no bit.
    pub(crate) fn count<S: Simd>(&mut self, simd: S, one: &[u32], other: &[u32]) -> u64 {
        let one_is_paged = tiled_cost(one.len(), other.len()) <= tiled_cost(other.len(), one.len());
        let (paged, queries) = if one_is_paged { (one, other) } else { (other, one) };
        let (full, rest) = paged.split_at(paged.len() / PAGE * PAGE);
        let rest_is_paged = pages_cost(rest.len(), queries.len()) <= pages_cost(queries.len(), rest.len());
        let mut pairs = 0;
        for (paged, queries) in [(full, queries), if rest_is_paged { (rest, queries) } else { (queries, rest) }] {
            for page in paged.chunks(PAGE).filter(|_| !queries.is_empty()) {
                pairs += self.count_page(simd, page, queries);
            }
        }
        pairs
    }

    fn count_page<S: Simd>(&mut self, simd: S, page: &[u32], queries: &[u32]) -> u64 {
        let live = simd.enter(
            #[inline(always)]
            || {
                self.planes.transpose(simd, page);
                union::<S, S::V32>(simd, page) & union::<S, S::V32>(simd, queries)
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

    /// Counts the pairs between `queries` and the page in the planes, through `COUNT` tables of `WIDTH` bits each.
    fn look_up<S: Simd, const COUNT: usize, const WIDTH: usize>(&mut self, simd: S, live: u32, queries: &[u32]) -> u64 {
        simd.enter(
            #[inline(always)]
            || {
                let tables = self.tables.build::<S, COUNT, WIDTH>(simd, &self.planes, live);
                let packer = Packer::new(live);
                let mut pairs = 0;
                for mut chunk in queries.chunks(QUERY_CHUNK) {
                    if !S::FAST_EXTRACT {
                        packer.pack_all(simd, chunk, &mut self.packed[..chunk.len()]);
                        chunk = &self.packed[..chunk.len()];
                    }
                    pairs += u64::from(tables.count_disjoint(simd, chunk));
                }
                pairs
            },
        )
    }
}
