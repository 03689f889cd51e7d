//! The check inside each task. Where an arc is split at a line that its colour does not own, the cuts on either side
//! give that colour one shape. It is tallied twice, by different sweeps, and the two copies must be equal.
//!
//! They are compared without being stored. Each tally of a pair is multiplied by the same odd pseudo-random number, its
//! *tag*, and one is added to a *remainder* from which the other is subtracted, modulo 2^32. A tally has 16 bits, so
//! a pair that differs leaves a remainder that is not 0.

use super::walk::Seam;
use crate::random::mix;

fn tag(seed: usize) -> u32 {
    mix(seed as u64) as u32 | 1
}

/// Adds to the `tags` of those `strips` that are copies. They are those of one pattern of rows by cut, and the colour
/// has the rows `owned`.
pub(super) fn tag_rows(strips: &[Option<u32>], owned: u32, tags: &mut [u32]) {
    for row in (0..strips.len()).filter(|&row| owned >> row & 1 == 0) {
        let either_side = strips[row].zip(strips[(row + 1) % strips.len()]);
        if let Some((before, after)) = either_side.filter(|(before, after)| before != after) {
            let [before, after] = [before as usize, after as usize];
            tags[before] = tags[before].wrapping_add(tag(before));
            tags[after] = tags[after].wrapping_sub(tag(before));
        }
    }
}

/// The remainder of one leg of the walk. Those of all the legs of a block add up to 0.
pub(super) struct Copies {
    /// By set d.
    tags: Vec<u16>,
    /// For each seam at which the leg is split: its place in a strip, its factor, and the tags of those sets d that
    /// have a copy beyond the split.
    splits: Vec<(usize, u32, Vec<u16>)>,
    pub(super) remainder: u32,
}

impl Copies {
    /// The colour `side` has the odd `columns`, and its strips have `width` places for each of `seams`.
    pub(super) fn new(side: usize, columns: &[u32], width: usize, seams: &[Seam]) -> Self {
        let tags = Vec::from_iter((0..width).map(|d| tag(d) as u16));
        let split = |(place, seam): (usize, &Seam)| {
            let is_before = seam.cuts == 1 << seam.column;
            let factor = tag(2 * seam.column + side);
            let if_unowned = |(&columns, &tag): (&u32, &u16)| if columns >> seam.column & 1 == 0 { tag } else { 0 };
            let tags = columns.iter().zip(&tags).map(if_unowned).collect();
            (place * width, if is_before { factor } else { factor.wrapping_neg() }, tags)
        };
        let splits = seams.iter().enumerate().filter(|(_, seam)| seam.is_split[side]).map(split).collect();
        Self { tags, splits, remainder: 0 }
    }

    /// Takes in strip number `number`, whose rows have the tag `of_rows`.
    #[inline(always)]
    pub(super) fn add(&mut self, number: usize, of_rows: u32, strip: &[u16]) {
        if of_rows != 0 {
            for seam in strip.chunks(self.tags.len()) {
                self.remainder = self.remainder.wrapping_add(tagged(seam, &self.tags).wrapping_mul(of_rows));
            }
        }
        for (start, factor, tags) in &self.splits {
            let factor = factor.wrapping_mul(tag(number));
            self.remainder = self.remainder.wrapping_add(tagged(&strip[*start..], tags).wrapping_mul(factor));
        }
    }
}

#[inline(always)]
fn tagged(tallies: &[u16], tags: &[u16]) -> u32 {
    let mut sum = 0u32;
    for (&tally, &tag) in tallies.iter().zip(tags) {
        sum = sum.wrapping_add(u32::from(tally) * u32::from(tag));
    }
    sum
}
