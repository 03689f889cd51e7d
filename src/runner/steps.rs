//! Numbering the members of some ranges consecutively, so that one atomic counter can deal them out.

use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Steps {
    /// For each range, the number of its first member, and that member.
    firsts: Vec<(u64, u64)>,
    len: u64,
}

impl Steps {
    pub(crate) fn new(ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        let mut steps = Self { firsts: Vec::new(), len: 0 };
        for range in ranges {
            steps.firsts.push((steps.len, range.start));
            steps.len += range.end - range.start;
        }
        steps
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// The number of the first member of range number `range`.
    pub(crate) fn first(&self, range: usize) -> u64 {
        self.firsts[range].0
    }

    /// Which range holds member `number`, and the member.
    pub(crate) fn get(&self, number: u64) -> (usize, u64) {
        let range = self.firsts.partition_point(|&(first, _)| first <= number) - 1;
        let (first, start) = self.firsts[range];
        (range, start + (number - first))
    }
}
