//! A solution in 64 bits, as the way to it from the top row.
//!
//! ```text
//! . Q . .     the second of 4 free squares     Each row has a digit: how many of its free squares
//! x x x Q     the first of 1                   were passed over. The top row's is the highest, so
//! Q x x x     the first of 1                   routes sort as their solutions do. A search needs only
//! x x Q x     the first of 1                   to add 1 to a digit each time it moves a queen along.
//! ```

use super::Solution;
use crate::board::Frontier;
use crate::methods::dfs::Search;
use crate::simd::kernel::{Backend, dispatch};
use crate::{Board, Cancel, MAX_SIZE};

#[derive(Clone, Copy, Debug, Default)]
struct Digit {
    open: u32,
    shift: u32,
    /// The most free squares that the row can have.
    radix: u32,
    mask: u32,
}

/// Where each row's digit lies in the routes of one board.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    board: Board,
    digits: [Digit; MAX_SIZE],
}

impl Routes {
    /// `None` if the board has too many choices for 64 bits.
    pub(super) fn new(board: &Board) -> Option<Self> {
        let mut digits = [Digit::default(); MAX_SIZE];
        let mut shift = 0;
        let mut rows_with_choice = 0;
        for (digit, &open) in digits.iter_mut().zip(board.rows()).rev() {
            // The board is narrowed, so a row with a choice shares its columns only with other such rows. When its
            // turn comes, they have as many left as there are of them left.
            rows_with_choice += u32::from(open.count_ones() > 1);
            let radix = open.count_ones().min(rows_with_choice).max(1);
            let width = radix.next_power_of_two().ilog2();
            // A search holds a route as two words, and carries nothing from one to the other.
            if shift < u32::BITS && shift + width > u32::BITS {
                shift = u32::BITS;
            }
            *digit = Digit { open, shift: shift % u64::BITS, radix, mask: (1 << width) - 1 };
            shift += width;
        }
        (shift <= u64::BITS).then(|| Self { board: board.clone(), digits })
    }

    /// The solutions of the board, in order. The counting search finds their routes, which are then sorted.
    pub(super) fn gather(self, search: &mut Search<2>, backend: Backend) -> impl Iterator<Item = Solution> + use<> {
        let step = |row: usize| [32, 0].map(|low| (1u64 << self.digits[row].shift >> low) as u32);
        let mut routes = Vec::new();
        dispatch!(backend, simd => search.run(simd, &self.board, &Cancel::new(), step, |[high, low], len| {
            routes.extend(high.iter().zip(low).take(len).map(|(&high, &low)| u64::from(high) << 32 | u64::from(low)));
        }))
        .expect("nothing can cancel it");
        routes.sort_unstable();
        routes.into_iter().map(move |route| self.solution(route))
    }

    fn solution(&self, route: u64) -> Solution {
        let mut frontier = Frontier::start(&self.board);
        Solution::of(self.digits[..self.board.size()].iter().map(|digit| {
            let mut free = frontier.free(digit.open);
            let passed = (route >> digit.shift) as u32 & digit.mask;
            // The same number of turns for every route, so that the CPU can predict them.
            for turn in 1..digit.radix {
                free &= free.wrapping_sub(u32::from(turn <= passed));
            }
            frontier = frontier.after(free & free.wrapping_neg());
            free.trailing_zeros() as usize
        }))
    }
}
