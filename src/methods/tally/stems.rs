//! Finding few stems such that each set of rows has one: a set cover, by local search.
//!
//! Each step swaps a stem for one that reaches a set which has none. The sets that stay without one gain weight, which
//! drives the search out of any corner. Whenever all have a stem, one is given up.

use super::lines::{Set, members, stems};
use crate::cancel::Cancel;
use crate::random::Random;

/// The fewest stems that `tries` steps find for `sets`, which are subsets of `all` and have `tail` rows more than a
/// stem.
pub(super) fn few(sets: &[Set], all: Set, tail: usize, tries: usize, cancel: &Cancel) -> Vec<Set> {
    let mut search = Search::new(sets, all, tail);
    let mut fewest = search.stems.clone();
    // A few stems leave little to try, and one leaves nothing.
    let worth_trying = 30 * fewest.len().saturating_sub(1).pow(2);
    for _ in (0..tries.min(worth_trying)).take_while(|_| !cancel.is_cancelled()) {
        if let Some(stems) = search.step() {
            fewest = stems.to_vec();
        }
    }
    fewest
}

struct Search<'a> {
    sets: &'a [Set],
    /// The rows of a set that are not in its stem: 2 or 3.
    tail: usize,
    /// Those that are taken, the latest last.
    stems: Vec<Set>,
    /// By set: its weight, the number of its stems that are taken, and their exclusive or.
    weights: Vec<u32>,
    counts: Vec<u16>,
    sums: Vec<Set>,
    /// By stem: the weight of the sets that have no other. It is all zero between steps.
    losses: Vec<u32>,
    random: Random,
}

impl<'a> Search<'a> {
    /// It starts with a cover. `all` has every row.
    fn new(sets: &'a [Set], all: Set, tail: usize) -> Self {
        let weights = vec![1; sets.len()];
        let counts = vec![0; sets.len()];
        let sums = vec![0; sets.len()];
        let losses = vec![0; usize::from(all) + 1];
        let mut search = Self { sets, tail, stems: Vec::new(), weights, counts, sums, losses, random: Random(0) };
        while !search.is_cover() {
            search.take(None);
        }
        search
    }

    fn is_cover(&self) -> bool {
        !self.counts.contains(&0)
    }

    /// Gives the stems, if they are now a cover.
    fn step(&mut self) -> Option<&[Set]> {
        let was_cover = self.is_cover();
        let given_up = self.give_up();
        if !was_cover {
            self.take(given_up);
        }
        self.is_cover().then_some(&self.stems)
    }

    /// Gives up the stem that loses least, and of those the oldest. The latest is kept, lest the search go back.
    fn give_up(&mut self) -> Option<Set> {
        for ((&sum, &count), &weight) in self.sums.iter().zip(&self.counts).zip(&self.weights) {
            self.losses[usize::from(sum)] += if count == 1 { weight } else { 0 };
        }
        let loss = |&at: &usize| self.losses[usize::from(self.stems[at])];
        let at = (0..self.stems.len().saturating_sub(1)).min_by_key(loss);
        self.stems.iter().for_each(|&stem| self.losses[usize::from(stem)] = 0);
        let stem = self.stems.remove(at?);
        self.record(stem, u16::MAX);
        Some(stem)
    }

    /// Takes the best stem of a random set that has none, but not the one `given_up`.
    fn take(&mut self, given_up: Option<Set>) {
        let bare = Vec::from_iter((0..self.sets.len()).filter(|&at| self.counts[at] == 0));
        let (sets, weights): (Vec<Set>, Vec<u32>) = bare.iter().map(|&at| (self.sets[at], self.weights[at])).unzip();
        let set = sets[self.random.below(sets.len())];
        let salt = self.random.word() as Set | 1;
        let gain =
            |stem: Set| sets.iter().zip(&weights).map(|(set, weight)| weight * u32::from(set & stem == stem)).sum();
        // The salt breaks ties at random.
        let worth = |&stem: &Set| -> (bool, u32, Set) { (Some(stem) != given_up, gain(stem), stem.wrapping_mul(salt)) };
        let below = |high: usize| set & ((1 << high) - 1);
        let stem = match self.tail {
            2 => stems(set).max_by_key(worth),
            _ => members(set)
                .flat_map(|high| stems(below(high)).map(move |rest| set ^ 1 << high ^ below(high) ^ rest))
                .max_by_key(worth),
        };
        self.stems.extend(stem);
        self.record(stem.expect("a set has as many rows as its tail"), 1);
        bare.into_iter().for_each(|at| self.weights[at] += u32::from(self.counts[at] == 0 && given_up.is_some()));
    }

    /// Adds `change` to the count of each set that has `stem`.
    fn record(&mut self, stem: Set, change: u16) {
        for ((set, count), sum) in self.sets.iter().zip(&mut self.counts).zip(&mut self.sums) {
            let has_it = if set & stem == stem { u16::MAX } else { 0 };
            *count = count.wrapping_add(change & has_it);
            *sum ^= stem & has_it;
        }
    }
}
