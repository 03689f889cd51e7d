//! Which tasks a set of files accounts for, each once, and what they add up to.
//!
//! A record that shares no task with another simply counts. The others are taken in the order of their first positions,
//! and cut into knots wherever none reaches across. From format 2, files are cut at every block, so a knot is small.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use roaring::RoaringTreemap as Positions;

use super::overlap::{self, Piece};
use super::saved_file::SavedFile;
use crate::Result;
use crate::sums::Sums;

/// The sum over some consecutive positions of a run. It does not depend on the shards that counted them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subtotal {
    /// The positions, in the scrambled order of the whole run.
    pub positions: Range<u64>,
    /// The solutions that their tasks stand for.
    pub solutions: u128,
}

#[derive(Debug)]
pub(super) struct Cover {
    /// The tasks that the subtotals are the sum of.
    pub(super) done: Positions,
    /// The tasks that several files hold.
    pub(super) repeated: Positions,
    /// The number that a file holds, but only in a subtotal that cannot be set against the others.
    pub(super) tangled: u64,
    tasks: u64,
    block: u64,
    /// For each block: the sum of what starts in it, and the last block that any of that reaches.
    sums: Vec<(Sums, usize)>,
}

impl Cover {
    /// `files` are of one run, and there is at least one. Fails if they contradict each other.
    pub(super) fn new(files: &[&SavedFile]) -> Result<Self> {
        let mut done = Positions::default();
        let mut repeated = Positions::default();
        for position in files.iter().flat_map(|file| Piece::all(file)).flat_map(|piece| piece.positions()) {
            if !done.insert(position) {
                repeated.insert(position);
            }
        }
        let tasks = files[0].header.tasks;
        let block = files[0].header.block();
        let sums = (0..tasks.div_ceil(block) as usize).map(|block| (Sums::ZERO, block)).collect();
        let mut cover = Self { done, repeated: repeated.clone(), tangled: 0, tasks, block, sums };

        let is_shared = |piece: &Piece| !repeated.is_empty() && piece.positions().any(|at| repeated.contains(at));
        let mut queues = Vec::new();
        for file in files {
            let mut shares_any = false;
            for piece in Piece::all(file) {
                if is_shared(&piece) {
                    shares_any = true;
                } else {
                    cover.add(piece.first(), piece.last(), piece.sums);
                }
            }
            queues.extend(shares_any.then(|| Piece::all(file).filter(is_shared).peekable()));
        }

        let firsts = queues.iter_mut().enumerate().filter_map(|(at, queue)| Some(Reverse((queue.peek()?.first(), at))));
        let mut next: BinaryHeap<_> = firsts.collect();
        let mut knot: Vec<Piece> = Vec::new();
        let mut reach = 0;
        while let Some(Reverse((_, at))) = next.pop() {
            knot.extend(queues[at].next().inspect(|piece| reach = piece.last().max(reach)));
            next.extend(queues[at].peek().map(|piece| Reverse((piece.first(), at))));
            if next.peek().is_none_or(|&Reverse((first, _))| first > reach) {
                let (sums, left_out) = overlap::untie(&knot)?;
                cover.add(knot[0].first(), reach, sums);
                cover.tangled += left_out.iter().filter(|&position| cover.done.remove(position)).count() as u64;
                knot.clear();
            }
        }
        Ok(cover)
    }

    fn add(&mut self, first: u64, last: u64, sums: Sums) {
        let (sum, reach) = &mut self.sums[(first / self.block) as usize];
        *sum += sums;
        *reach = (*reach).max((last / self.block) as usize);
    }

    pub(super) fn sums(&self) -> Sums {
        self.sums.iter().map(|&(sum, _)| sum).sum()
    }

    /// One for each block, or for several where a record of format 1 reaches across them.
    pub(super) fn subtotals(&self) -> Vec<Subtotal> {
        let mut subtotals = Vec::new();
        let mut start = 0;
        let mut solutions = 0;
        let mut farthest = 0;
        for (block, &(sum, reach)) in self.sums.iter().enumerate() {
            solutions += sum.solutions;
            farthest = reach.max(farthest);
            if farthest == block {
                let end = ((block as u64 + 1) * self.block).min(self.tasks);
                subtotals.push(Subtotal { positions: start..end, solutions });
                start = end;
                solutions = 0;
            }
        }
        subtotals
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::checkpoint::file::header::Cut;
    use crate::checkpoint::{Header, Kernels, Ledger, Record};
    use crate::plan::Recipe;
    use crate::random::{Random, mix};
    use crate::{Board, Error, FileFault, Shard};

    const TASKS: u64 = 50_000;

    fn value(position: u64) -> Sums {
        Sums { solutions: (mix(position) % 1000).into(), slide: Some(mix(!position)) }
    }

    /// A file of shard `index` of `count`, with the tasks that `has` accepts.
    fn file(format: u32, (index, count): (u32, u32), has: impl Fn(u64) -> bool) -> SavedFile {
        with_values(format, Shard { index, count }, |position| has(position).then(|| value(position)))
    }

    fn with_values(format: u32, shard: Shard, value: impl Fn(u64) -> Option<Sums>) -> SavedFile {
        let board = Board::new(20).unwrap();
        let cut = if format == 1 { Cut::Steps } else { Cut::Positions };
        let header = Header { format, cut, board, recipe: Recipe::Join, plan_version: 1, tasks: TASKS, shard };
        let mut ledger = Ledger::new(header.batches());
        for step in 0..header.steps() {
            if let Some(mut sums) = value(shard.position(step)) {
                sums.slide = sums.slide.filter(|_| format >= 3);
                ledger.add(Record { steps: step..step + 1, sums, kernels: Kernels::default() });
            }
        }
        SavedFile::new(Path::new("file"), header, &ledger)
    }

    /// Whatever the cover says is done must be what its subtotals add up.
    fn cover(files: &[SavedFile]) -> Cover {
        let cover = Cover::new(&Vec::from_iter(files)).unwrap();
        for Subtotal { positions, solutions } in cover.subtotals() {
            assert_eq!(
                solutions,
                positions.filter(|&position| cover.done.contains(position)).map(|at| value(at).solutions).sum()
            );
        }
        assert!(cover.sums().agrees(cover.done.iter().map(value).sum()));
        assert!(cover.sums().slide.is_some() || files.iter().any(|file| file.format() < 3));
        cover
    }

    #[test]
    fn any_files_are_finished_by_one_round_that_skips_them_all() {
        let mut random = Random(12);
        let mut tangles = 0;
        for round in 0..40 {
            let mut files = Vec::new();
            for _ in 0..2 + random.below(5) {
                let count = [1, 2, 3, 4, 6, 8][random.below(6)];
                let [from, to] = [0, 0].map(|_| random.below(3 * TASKS as usize / 2) as u64);
                let held = from.min(to).saturating_sub(TASKS / 2)..from.max(to);
                let shard = (random.below(count) as u32, count as u32);
                files
                    .push(file([1 + random.below(3) as u32, 3][round % 2], shard, |position| held.contains(&position)));
            }
            let before = cover(&files);
            let count = 1 + random.below(5) as u32;
            tangles += u32::from(before.tangled > 0);
            files.extend((0..count).map(|index| file(3, (index, count), |position| !before.done.contains(position))));
            assert_eq!(cover(&files).done.len(), TASKS);
        }
        assert!(tangles > 5, "{tangles}");
    }

    #[test]
    fn whole_shards_are_enough_whatever_else_is_there() {
        for format in [1, 2, 3] {
            let mut files =
                vec![file(format, (0, 3), |position| position < 30_001), file(format, (0, 1), |at| at < 77)];
            files.extend([(0, 2), (1, 4), (3, 4)].map(|shard| file(format, shard, |_| true)));
            assert_eq!(cover(&files).done.len(), TASKS);
        }
    }

    #[test]
    fn a_shard_that_went_on_after_it_was_skipped_costs_less_than_a_batch() {
        for (stop, most_tangled) in [(10_010, 13), (30_005, 0), (TASKS, 0)] {
            let mut files = vec![file(2, (0, 1), |position| position < stop)];
            files.extend([(0, 2), (1, 2)].map(|shard| file(2, shard, |position| position >= 10_003)));
            let cover = cover(&files);
            assert!(cover.tangled <= most_tangled && cover.done.len() + cover.tangled == TASKS, "{stop}");
        }
    }

    #[test]
    fn a_batch_is_compared_with_its_parts_in_other_shards() {
        for error in [Sums { solutions: 1, slide: Some(0) }, Sums { solutions: 0, slide: Some(1) }] {
            let wrong = with_values(3, Shard::WHOLE, |at| Some(value(at) + if at == 777 { error } else { Sums::ZERO }));
            let parts = [(0, 3), (1, 3), (2, 3)].map(|shard| file(3, shard, |_| true));
            let outcome = Cover::new(&[&parts[0], &parts[1], &wrong, &parts[2]]);
            assert!(matches!(outcome, Err(Error::Checkpoint { fault: FileFault::Contradiction, .. })));
        }
    }

    #[test]
    fn an_older_file_beside_whole_new_ones_takes_no_slide_sum_away() {
        for (format, shard) in [(1, (0, 1)), (2, (0, 1)), (2, (0, 2)), (2, (1, 3))] {
            let files = [file(format, shard, |at| at < 9000), file(3, (0, 2), |_| true), file(3, (1, 2), |_| true)];
            assert_eq!(cover(&files).sums(), (0..TASKS).map(value).sum());
        }
    }
}
