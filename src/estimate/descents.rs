//! The number of solutions, from random descents of a search tree.
//!
//! A few dozen tasks say little about a total, since a few large ones hold much of it. A descent takes a microsecond:
//! it places queens at random until it is stuck or done, and multiplies the numbers of squares that it could choose
//! from. It reaches a solution with a chance of one in that product. So the product, or 0 if it is stuck, has the
//! number of solutions as its mean (Knuth's estimator).
//!
//! That holds in any order of the rows. Taking the row with the fewest free squares gets stuck far less often than
//! going from top to bottom, and so needs far fewer descents.

use super::sample::Sample;
use crate::random::{Random, mix};
use crate::{Board, MAX_SIZE, bits};

/// The descents of one job: enough that taking the job costs nothing, and that the sums of jobs are near to normal.
pub(super) const DESCENTS_A_JOB: u64 = 2048;

/// The sum of the products of job number `job`. A product is at most 32!, which is under 2^118, and one that reaches a
/// solution is many powers of ten below that.
pub(super) fn job(board: &Board, seed: u64, job: u64) -> u128 {
    let mut random = Random(mix(mix(seed) ^ job));
    (0..DESCENTS_A_JOB).map(|_| descend(board, &mut random)).sum::<f64>() as u128
}

/// The expected number of solutions and the margin of its 95% interval, from the sums of `jobs`.
pub(super) fn total(jobs: &Sample) -> (f64, f64) {
    let descents = DESCENTS_A_JOB as f64;
    (jobs.mean() / descents, jobs.margin_of_one() / (jobs.len() as f64).sqrt() / descents)
}

fn descend(board: &Board, random: &mut Random) -> f64 {
    // The rows with no queen yet, and their free squares.
    let mut rows = [(0, 0); MAX_SIZE];
    rows.iter_mut().zip(board.rows().iter().copied().enumerate()).for_each(|(slot, row)| *slot = row);
    let mut rows = &mut rows[..board.size()];
    let mut product = 1.0;
    while let Some((choices, tightest)) = rows.iter().map(|(_, free)| free.count_ones()).zip(0..).min() {
        rows.swap(0, tightest);
        let (row, free) = rows[0];
        let Some(column) = bits::members(free).nth(random.below(choices.max(1) as usize)) else { return 0.0 };
        rows = &mut rows[1..];
        product *= f64::from(choices);
        let queen = 1u32 << column;
        for (other, free) in rows.iter_mut() {
            let distance = other.abs_diff(row);
            *free &= !(queen | queen << distance | queen >> distance);
        }
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Counter, Square};

    fn estimate(board: &Board, seed: u64, jobs: u64) -> (f64, f64) {
        let mut sample = Sample::default();
        (0..jobs).for_each(|index| sample.add(job(board, seed, index)));
        total(&sample)
    }

    #[test]
    fn the_interval_holds_the_count_of_a_constrained_board_about_95_times_in_100() {
        let mut board = Board::new(12).unwrap();
        board.place(Square::new(3, 5)).unwrap();
        (0..12).for_each(|row| board.block(Square::new(row, row * row % 12)).unwrap());
        let count = Counter::new().count(&board).unwrap().solutions as f64;
        let holds = |&seed: &u64| {
            let (total, margin) = estimate(&board, seed, 6);
            (total - count).abs() <= margin
        };
        let held = (0..200).filter(holds).count();
        assert!((180..=198).contains(&held), "{held} of 200");
    }

    #[test]
    fn boards_with_no_choice_are_exact() {
        let totals = [0, 1, 2, 3].map(|size| estimate(&Board::new(size).unwrap(), 0, 2));
        assert_eq!(totals, [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 0.0)]);
    }
}
