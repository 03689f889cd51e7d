//! Strips: the tallies of one set of rows, with a count for each set of columns.
//!
//! A sweep counts with a lane for each set of rows, and the two colours have different sets in their lanes. So its
//! tallies are transposed before they are multiplied.

use super::groups::HALF;
use super::tails::Lanes;
use crate::simd::slices::{LANES, Slices, TILE, Tally};

/// Moves the tallies of `groups` to `strips`, and leaves zeros. `strips` has one twin's strips, lane after lane, and
/// then the other's. If it has room for only one, that gets the sum of both. A strip has the tallies in their order, or
/// their [`sums`](super::columns::Columns::sums) if there are any. Returns the greatest count.
#[inline(always)]
pub(crate) fn unload<L: Slices>(
    slices: L,
    groups: &[Lanes<L>],
    tallies: &mut [Tally],
    sums: &[[u16; 2]],
    strips: &mut [u16],
) -> u16 {
    let width = tallies.len() / groups.len();
    let tiles = if sums.is_empty() { width } else { sums.len() } / TILE;
    let sets: usize = groups.iter().map(|lanes| lanes.group.sets.len()).sum();
    let twins = strips.len() / (sets * tiles * TILE);
    let mut sets_before = 0;
    for (lanes, tallies) in groups.iter().zip(tallies.chunks_exact_mut(width)) {
        let len = lanes.group.sets.len();
        for tile in 0..tiles {
            let mut counts = match sums.as_chunks().0.get(tile) {
                Some(sums) => slices.transpose(&added_up(tallies, sums)),
                None => slices.transpose(&tallies.as_chunks().0[tile]),
            };
            if lanes.group.is_half() {
                for twin in 0..2 {
                    (0..HALF).for_each(|lane| add(&mut counts, L::place(twin, lane), L::place(twin, HALF + lane)));
                }
            }
            if twins == 1 {
                (0..LANES).for_each(|lane| add(&mut counts, L::place(0, lane), L::place(1, lane)));
            }
            for twin in [0, 1].into_iter().take(twins) {
                let strips = &mut strips.as_chunks_mut().0[(twin * sets + sets_before) * tiles + tile..];
                // The loop has a fixed length, so that it is unrolled.
                for lane in (0..LANES).filter(|&lane| lane < len) {
                    strips[lane * tiles] = counts[L::place(twin, lane)];
                }
            }
        }
        tallies.fill(Tally::default());
        sets_before += len;
    }
    strips.iter().copied().fold(0, u16::max)
}

/// A tile of `sums` of `tallies`. A count that is full stays full.
#[inline(always)]
fn added_up(tallies: &[Tally], sums: &[[u16; 2]; TILE]) -> [Tally; TILE] {
    static ZERO: Tally = Tally([0; 2 * LANES]);
    let mut tile = [ZERO; TILE];
    for (sum, numbers) in tile.iter_mut().zip(sums) {
        let one = tallies.get(usize::from(numbers[0])).unwrap_or(&ZERO);
        let other = tallies.get(usize::from(numbers[1])).unwrap_or(&ZERO);
        for place in 0..2 * LANES {
            sum.0[place] = one.0[place].saturating_add(other.0[place]);
        }
    }
    tile
}

/// Adds the counts of the place `from` to those of the place `to`. A count that is full stays full.
#[inline(always)]
fn add(counts: &mut [[u16; TILE]; 2 * LANES], to: usize, from: usize) {
    counts[to] = std::array::from_fn(|set| counts[to][set].saturating_add(counts[from][set]));
}
