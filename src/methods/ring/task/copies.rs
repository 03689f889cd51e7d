//! The check inside each task. Where an arc is split at a line that its colour does not own, the cuts on either side
//! give that colour one shape. It is tallied twice, by different sweeps, and the two copies must be equal.
//!
//! They are compared without being stored. Each tally of a pair is multiplied by the same odd pseudo-random number, its
//! *mark*, and one is added to a *remainder* from which the other is subtracted, modulo 2^32. A tally has 16 bits, so
//! a pair that differs leaves a remainder that is not 0.

use super::walk::Seam;
use crate::random::mix;

fn mark(seed: usize) -> u32 {
    mix(seed as u64) as u32 | 1
}

/// Adds to the `marks` of those `strips` that are copies. They are those of one pattern of rows by cut, and the colour
/// has the rows `owned`.
pub(super) fn mark_rows(strips: &[Option<u32>], owned: u32, marks: &mut [u32]) {
    for row in (0..strips.len()).filter(|&row| owned >> row & 1 == 0) {
        let either_side = strips[row].zip(strips[(row + 1) % strips.len()]);
        if let Some((before, after)) = either_side.filter(|(before, after)| before != after) {
            let [before, after] = [before as usize, after as usize];
            marks[before] = marks[before].wrapping_add(mark(before));
            marks[after] = marks[after].wrapping_sub(mark(before));
        }
    }
}

/// The remainder of one leg of the walk. Those of all the legs of a block add up to 0.
pub(super) struct Copies {
    /// By set d.
    marks: Vec<u16>,
    /// For each seam at which the leg is split: its place in a strip, its factor, and the marks of those sets d that
    /// have a copy beyond the split.
    splits: Vec<(usize, u32, Vec<u16>)>,
    pub(super) remainder: u32,
}

impl Copies {
    /// The colour `side` has the odd `columns`, and its strips have `width` places for each of `seams`.
    pub(super) fn new(side: usize, columns: &[u32], width: usize, seams: &[Seam]) -> Self {
        let marks = Vec::from_iter((0..width).map(|d| mark(d) as u16));
        let split = |(place, seam): (usize, &Seam)| {
            let is_before = seam.cuts == 1 << seam.column;
            let factor = mark(2 * seam.column + side);
            let if_unowned = |(&columns, &mark): (&u32, &u16)| if columns >> seam.column & 1 == 0 { mark } else { 0 };
            let marks = columns.iter().zip(&marks).map(if_unowned).collect();
            (place * width, if is_before { factor } else { factor.wrapping_neg() }, marks)
        };
        let splits = seams.iter().enumerate().filter(|(_, seam)| seam.is_split[side]).map(split).collect();
        Self { marks, splits, remainder: 0 }
    }

    /// Takes in strip number `number`, whose rows have the mark `of_rows`.
    #[inline(always)]
    pub(super) fn add(&mut self, number: usize, of_rows: u32, strip: &[u16]) {
        if of_rows != 0 {
            for seam in strip.chunks(self.marks.len()) {
                self.remainder = self.remainder.wrapping_add(marked(seam, &self.marks).wrapping_mul(of_rows));
            }
        }
        for (start, factor, marks) in &self.splits {
            let factor = factor.wrapping_mul(mark(number));
            self.remainder = self.remainder.wrapping_add(marked(&strip[*start..], marks).wrapping_mul(factor));
        }
    }
}

#[inline(always)]
fn marked(tallies: &[u16], marks: &[u16]) -> u32 {
    let mut sum = 0u32;
    for (&tally, &mark) in tallies.iter().zip(marks) {
        sum = sum.wrapping_add(u32::from(tally) * u32::from(mark));
    }
    sum
}
