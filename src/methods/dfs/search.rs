//! Counting one board by bitmask depth-first search, many partial boards at a time.
//!
//! The textbook search follows one partial board, and spends its time on branches that the CPU cannot predict. Here
//! each row keeps a pile of partial boards, and a sweep does the same to every one of them, without a branch:
//!
//! ```text
//! for each partial board in the pile:
//!     put a queen on its first untried square
//!     if the next few rows each still have a free square:  add the result to the next row's pile
//!     if it has more untried squares:                      keep it in this pile
//! ```
//!
//! The deepest full pile is always swept first, so no pile grows past twice [`SWEEP`].
//!
//! For a listing, each partial board also carries a *route* of `ROUTE` words, which gains its row's step with every
//! square that is passed over. A count has no such words.

use crate::bits;
use crate::board::{Board, columns_of};
use crate::cancel::{Cancel, Stopped};
use crate::simd::{Arithmetic, MAX_LANES, Simd, Vector};

/// Partial boards per sweep. More spreads the cost of starting a sweep; fewer keeps the busy rows in the L1 cache.
const SWEEP: usize = 256;
const CAPACITY: usize = 2 * SWEEP + 3 * MAX_LANES;

/// Rows that a sweep checks for a free square. Each costs five operations a vector, and saves the dead ends it finds.
const LOOKAHEAD: usize = 3;

/// Partial boards that have queens in the same rows. The fields are those of a [`Frontier`](crate::board::Frontier).
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Pile<const ROUTE: usize> {
    columns: [u32; CAPACITY],
    rightward: [u32; CAPACITY],
    leftward: [u32; CAPACITY],
    /// Free squares of this row that have not been tried. Never empty.
    untried: [u32; CAPACITY],
    route: [[u32; CAPACITY]; ROUTE],
    len: usize,
}

impl<const ROUTE: usize> Pile<ROUTE> {
    const EMPTY: Self = Self {
        columns: [0; CAPACITY],
        rightward: [0; CAPACITY],
        leftward: [0; CAPACITY],
        untried: [0; CAPACITY],
        route: [[0; CAPACITY]; ROUTE],
        len: 0,
    };

    /// Writes `lanes` of the four fields and the route from position `at`, and returns the position after them.
    #[inline(always)]
    fn put<V: Vector<Word = u32>>(&mut self, at: usize, lanes: u32, fields: [V; 4], route: [V; ROUTE]) -> usize {
        fields[0].store_lanes(lanes, &mut self.columns, at);
        fields[1].store_lanes(lanes, &mut self.rightward, at);
        fields[2].store_lanes(lanes, &mut self.leftward, at);
        fields[3].store_lanes(lanes, &mut self.untried, at);
        for (vector, words) in route.into_iter().zip(&mut self.route) {
            vector.store_lanes(lanes, words, at);
        }
        at + V::count(lanes)
    }
}

/// A worker's piles, one per row, kept from task to task.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search<const ROUTE: usize = 0> {
    piles: Vec<Pile<ROUTE>>,
}

impl Search {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.piles.as_slice())
    }

    /// The number of solutions of `board`.
    pub(crate) fn count<S: Simd>(&mut self, simd: S, board: &Board, cancel: &Cancel) -> Result<u128, Stopped> {
        let mut solutions = 0;
        self.run(simd, board, cancel, |_| [], |_, len| solutions += len as u128)?;
        Ok(solutions)
    }
}

impl<const ROUTE: usize> Search<ROUTE> {
    /// Gives `found` the routes of the solutions, word by word, and their number. They come in no useful order.
    pub(crate) fn run<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        cancel: &Cancel,
        step: impl Fn(usize) -> [u32; ROUTE],
        mut found: impl FnMut(&[[u32; CAPACITY]; ROUTE], usize),
    ) -> Result<(), Stopped> {
        let size = board.size();
        let open = board.rows();
        if size < 2 || board.is_hopeless() {
            found(&Pile::EMPTY.route, usize::from(!board.is_hopeless()));
            return Ok(());
        }
        self.piles.resize(size, Pile::EMPTY);
        self.piles.iter_mut().for_each(|pile| pile.len = 0);
        let root = &mut self.piles[0];
        let fields = [board.all_columns(), 0, 0, open[0]].map(|word| simd.splat(word));
        root.len = root.put::<S::V32>(0, 1, fields, [simd.splat(0); ROUTE]);

        // Every row above `first` is used up, so the pile of `first` will not fill again and is swept until empty.
        let mut first = 0;
        let mut row = 0;
        while first < size - 1 {
            let (above, below) = self.piles.split_at_mut(row + 1);
            let pile = &mut above[row];
            let next = &mut below[0];
            if row == first && pile.len == 0 {
                first += 1;
                row += 1;
            } else if row > first && pile.len < SWEEP {
                row -= 1;
            } else {
                cancel.check()?;
                let rest = &open[row + 1..];
                let step = step(row);
                match rest.len() {
                    1 => sweep::<S, 1, ROUTE>(simd, pile, next, rest, step),
                    2 => sweep::<S, 2, ROUTE>(simd, pile, next, rest, step),
                    4 => sweep::<S, 4, ROUTE>(simd, pile, next, rest, step),
                    5 => sweep::<S, 5, ROUTE>(simd, pile, next, rest, step),
                    _ => sweep::<S, LOOKAHEAD, ROUTE>(simd, pile, next, rest, step),
                }
                if rest.len() == 1 {
                    // One column is left, and the sweep saw that it is free.
                    found(&next.route, std::mem::take(&mut next.len));
                } else {
                    row += 1;
                }
            }
        }
        Ok(())
    }
}

/// Tries one more square for each of the last [`SWEEP`] boards of `pile`. `rest` is the rows below, as masks.
#[inline(always)]
fn sweep<S: Simd, const AHEAD: usize, const ROUTE: usize>(
    simd: S,
    pile: &mut Pile<ROUTE>,
    next: &mut Pile<ROUTE>,
    rest: &[u32],
    step: [u32; ROUTE],
) {
    simd.enter(
        #[inline(always)]
        || {
            let lanes = S::V32::LANES;
            let open: [u32; AHEAD] = std::array::from_fn(|ahead| rest[ahead]);
            let open_later: S::V32 = simd.splat(columns_of(&rest[AHEAD..]));
            // Lanes past the end have no column and no square, so they lead nowhere.
            pile.put::<S::V32>(pile.len, bits::first(lanes), [simd.splat(0); 4], [simd.splat(0); ROUTE]);
            let start = pile.len.saturating_sub(SWEEP) / lanes * lanes;
            let end = pile.len;
            let mut at = start;
            let mut kept = start;
            let mut added = next.len;
            while at < end {
                let columns: S::V32 = simd.load(&pile.columns, at);
                let rightward: S::V32 = simd.load(&pile.rightward, at);
                let leftward: S::V32 = simd.load(&pile.leftward, at);
                let untried: S::V32 = simd.load(&pile.untried, at);
                let mut route = [untried; ROUTE];
                let mut moved_on = [untried; ROUTE];
                for word in 0..ROUTE {
                    route[word] = simd.load(&pile.route[word], at);
                    moved_on[word] = route[word].plus(simd.splat(step[word]));
                }
                at += lanes;

                let queen = untried & untried.negate();
                let untried = untried ^ queen;
                kept = pile.put(kept, untried.nonzeros(), [columns, rightward, leftward, untried], moved_on);

                let columns = columns ^ queen;
                let rightward = (rightward | queen).shift_up(1);
                let leftward = (leftward | queen).shift_down(1);
                let free = columns & simd.splat(open[0]) & !(rightward | leftward);
                let mut least_free = free;
                let mut reachable = free | open_later;
                let mut far_rightward = rightward;
                let mut far_leftward = leftward;
                for &open in &open[1..] {
                    far_rightward = far_rightward.shift_up(1);
                    far_leftward = far_leftward.shift_down(1);
                    let free = columns & simd.splat(open) & !(far_rightward | far_leftward);
                    least_free = least_free.least(free);
                    reachable = reachable | free;
                }
                let alive = least_free.nonzeros() & (columns & !reachable).zeros();
                added = next.put(added, alive, [columns, rightward, leftward, free], route);
            }
            pile.len = kept;
            next.len = added;
        },
    )
}
