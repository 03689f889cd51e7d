//! A page of signatures as bit planes, and the tables that a probe looks its queries up in.

use super::tally::{GROUP, Tally};
use crate::bits;
use crate::simd::{Arithmetic, Simd, Vector};

/// Signatures per page: one AVX-512 register, and one cache line, per table entry.
pub(super) const PAGE: usize = 512;

const WORDS: usize = PAGE / 32;

/// Room for the largest layout: four tables of seven bits.
const ENTRIES: usize = 512;

/// A set of the signatures of a page. Signature `16 * i + j` is bit `i` of word `j`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Set([u32; WORDS]);

/// Where each vector of a [`Set`] starts.
#[inline(always)]
fn vectors<S: Simd>() -> impl Iterator<Item = usize> {
    (0..WORDS / S::V32::LANES).map(|index| index * S::V32::LANES)
}

/// For each bit, the signatures of a page that have it.
pub(super) struct Planes {
    sets: [Set; 32],
    /// The length of the page. What the sets say of later signatures means nothing.
    len: usize,
}

impl Planes {
    pub(super) fn new() -> Self {
        Self { sets: Default::default(), len: 0 }
    }

    /// Laid out in 32 rows of 16, the page is 16 square matrices of bits side by side. All are transposed at once, by
    /// swapping ever smaller corners, in two passes over as many rows as stay in registers.
    #[inline(always)]
    pub(super) fn transpose<S: Simd>(&mut self, simd: S, page: &[u32]) {
        assert!(page.len() <= PAGE, "a signature would be left out");
        let (whole, rest) = page.as_chunks::<WORDS>();
        let mut last = [0; WORDS];
        last[..rest.len()].copy_from_slice(rest);
        self.len = page.len();
        let mut rows = [simd.splat::<S::V32>(0); 8];
        for at in vectors::<S>() {
            for first in 0..4 {
                for (index, row) in rows.iter_mut().enumerate() {
                    *row = simd.load(whole.get(first + 4 * index).unwrap_or(&last), at);
                }
                swap_corners(simd, &mut rows, 4, 16);
                swap_corners(simd, &mut rows, 2, 8);
                swap_corners(simd, &mut rows, 1, 4);
                for (index, row) in rows.into_iter().enumerate() {
                    row.store(&mut self.sets[first + 4 * index].0, at);
                }
            }
            for sets in self.sets.as_chunks_mut::<8>().0 {
                for (row, set) in rows.iter_mut().zip(&*sets) {
                    *row = simd.load(&set.0, at);
                }
                swap_corners(simd, &mut rows, 2, 2);
                swap_corners(simd, &mut rows, 1, 1);
                for (row, set) in rows.into_iter().zip(sets) {
                    row.store(&mut set.0, at);
                }
            }
        }
    }
}

/// Swaps the high `side` bits of every `2 * side` in a row with the low ones of the row `apart` below it.
#[inline(always)]
fn swap_corners<S: Simd>(simd: S, rows: &mut [S::V32; 8], apart: usize, side: u32) {
    let low: S::V32 = simd.splat(u32::MAX / ((1 << side) + 1));
    for pair in 0..4 {
        let upper = pair / apart * 2 * apart + pair % apart;
        let one = rows[upper];
        let other = rows[upper + apart];
        rows[upper] = one.select(low, other.shift_up(side));
        rows[upper + apart] = one.shift_down(side).select(low, other);
    }
}

pub(super) struct Tables([Set; ENTRIES]);

/// `COUNT` tables, each for the next `WIDTH` live bits. An entry is the signatures that share no bit with its index.
pub(super) struct Lookup<'a, const COUNT: usize, const WIDTH: usize> {
    entries: &'a [Set; ENTRIES],
    /// The bits that each table stands for: at most `WIDTH`.
    masks: [u32; COUNT],
}

impl Tables {
    pub(super) fn new() -> Self {
        Self([Set::default(); ENTRIES])
    }

    /// Each further bit doubles a table: the new entries are the old ones, less the signatures that have the bit.
    #[inline(always)]
    pub(super) fn build<S: Simd, const COUNT: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        planes: &Planes,
        live: u32,
    ) -> Lookup<'_, COUNT, WIDTH> {
        const { assert!(COUNT << WIDTH <= ENTRIES) };
        assert!(live.count_ones() as usize <= COUNT * WIDTH, "a live bit would be lost");
        let everyone = Set(std::array::from_fn(|word| bits::first((planes.len + WORDS - 1 - word) / WORDS)));
        let mut live = bits::members(live);
        let mut masks = [0; COUNT];
        for (table, mask) in self.0.chunks_exact_mut(1 << WIDTH).zip(&mut masks) {
            table[0] = everyone;
            for place in 0..WIDTH {
                let Some(bit) = live.next() else { break };
                *mask |= 1 << bit;
                let plane = planes.sets[bit];
                let (old, new) = table.split_at_mut(1 << place);
                for (old, new) in old.iter().zip(new) {
                    for at in vectors::<S>() {
                        (simd.load::<S::V32>(&old.0, at) & !simd.load::<S::V32>(&plane.0, at)).store(&mut new.0, at);
                    }
                }
            }
        }
        Lookup { entries: &self.0, masks }
    }
}

impl<const COUNT: usize, const WIDTH: usize> Lookup<'_, COUNT, WIDTH> {
    /// The number of pairs between the page and `queries`. Without [`Simd::FAST_EXTRACT`], their live bits must be
    /// packed already.
    #[inline(always)]
    pub(super) fn count_disjoint<S: Simd>(&self, simd: S, queries: &[u32]) -> u32 {
        assert!(queries.len() <= u32::MAX as usize / PAGE, "the tally could overflow");
        let mut tally = Tally::new(simd);
        let parts = WORDS / S::V32::LANES;
        let groups = queries.chunks_exact(GROUP / parts);
        for &query in groups.remainder() {
            for at in vectors::<S>() {
                tally.add(self.disjoint(simd, query, at));
            }
        }
        for group in groups {
            tally.add_group(
                #[inline(always)]
                |index| self.disjoint(simd, group[index / parts], index % parts * S::V32::LANES),
            );
        }
        tally.total()
    }

    /// The vector at `at` of the set of signatures that are disjoint from `query`.
    #[inline(always)]
    fn disjoint<S: Simd>(&self, simd: S, query: u32, at: usize) -> S::V32 {
        let mut disjoint: S::V32 = simd.splat(u32::MAX);
        for table in 0..COUNT {
            disjoint = disjoint & simd.load(&self.entry(simd, table, query).0, at);
        }
        disjoint
    }

    #[inline(always)]
    fn entry<S: Simd>(&self, simd: S, table: usize, query: u32) -> &Set {
        let entries = &self.entries[table << WIDTH..][..1 << WIDTH];
        if !S::FAST_EXTRACT {
            return &entries[(query as usize >> (table * WIDTH)) % (1 << WIDTH)];
        }
        // Three zeros below the index make it count eighths of an entry, which an address can scale for nothing.
        let eighths = simd.extract(u64::from(query) << 3, u64::from(self.masks[table]) << 3 | 7) as usize;
        // SAFETY: the mask has at most `WIDTH` bits, so `eighths` is eight times an index into `entries`.
        unsafe { &*entries.as_ptr().byte_add(eighths * (size_of::<Set>() / 8)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::kernel::{Backend, dispatch};

    /// Through tables that have room for 20 bits.
    fn probe(page: usize, live: usize, queries: usize) -> u32 {
        let mut planes = Planes::new();
        let mut tables = Tables::new();
        let backend = Backend::all().next().unwrap();
        dispatch!(backend, simd => {
            planes.transpose(simd, &vec![0; page]);
            tables.build::<_, 4, 5>(simd, &planes, bits::first(live)).count_disjoint(simd, &vec![0; queries])
        })
    }

    #[test]
    fn each_limit_can_be_reached_and_none_passed() {
        assert_eq!(probe(512, 20, (1 << 23) - 1), u32::MAX - 511);
        for (page, live, queries, words) in
            [(513, 20, 1, "left out"), (512, 21, 1, "lost"), (512, 20, 1 << 23, "tally")]
        {
            let panic = std::panic::catch_unwind(|| probe(page, live, queries)).unwrap_err();
            assert!(panic.downcast_ref::<&str>().is_some_and(|message| message.contains(words)), "{words}");
        }
    }
}
