//! Enumerating the signatures of a half board.
//!
//! A search through all the rows of a half visits several dead ends for each half that it finds. Its two quadrants
//! are far smaller. So search those, and pair each placement on the left with each on the right that takes the other
//! rows: they fit together exactly when their signatures are disjoint.

mod buffer;
pub(super) mod piece;
mod quadrant;
pub(super) mod sides;
pub(super) mod signature;

use buffer::Buffer;
use piece::Piece;
use quadrant::{Overflow, Quadrant};
use sides::SideTest;

use crate::bits;
use crate::cancel::{Cancel, Stopped};
use crate::simd::{MAX_LANES, Simd, Vector};

/// Placements paired with one vector between two checks for room. It bounds the room that a list leaves unused.
const CHUNK: usize = 128;

/// The top or bottom half of a cut.
pub(super) struct Half {
    /// No two pieces share a placement.
    pub(super) pieces: Vec<Piece>,
    pub(super) test: Option<SideTest>,
    /// Whether the next cut is likely to have the same right quadrants, so that they are worth keeping.
    pub(super) recurs: bool,
}

/// Takes a list of signatures, which it may reorder.
pub(super) type Sink<'a> = dyn FnMut(&mut [u64]) -> Result<(), Stopped> + 'a;

/// The memory in which one half is enumerated.
pub(super) struct Enumerator {
    left: Quadrant,
    /// The second serves only a half that recurs, which has at most two pieces.
    rights: [Right; 2],
    list: Buffer,
}

struct Right {
    quadrant: Quadrant,
    /// If it may serve again, all that it was filled from: its piece, the test, and the rows open to the left quadrant.
    source: Option<(Piece, Option<SideTest>, u32)>,
}

impl Enumerator {
    /// The limits are in signatures.
    pub(super) fn new(quadrant_limit: usize, list_limit: usize) -> Self {
        assert!(list_limit > (CHUNK + 1) * MAX_LANES, "a list must hold a chunk");
        let rights = [(); 2].map(|()| Right { quadrant: Quadrant::new(quadrant_limit), source: None });
        Self { left: Quadrant::new(quadrant_limit), rights, list: Buffer::new(list_limit) }
    }

    pub(super) fn bytes(&self) -> usize {
        self.left.bytes() + self.rights.iter().map(|right| right.quadrant.bytes()).sum::<usize>() + self.list.bytes()
    }

    /// Gives `sink` the signature of each placement of `half`: in one list if that fits, and otherwise in several.
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        half: &Half,
        cancel: &Cancel,
        sink: &mut Sink,
    ) -> Result<(), Stopped> {
        self.list.len = 0;
        for (index, piece) in half.pieces.iter().enumerate() {
            self.add_piece(simd, piece, half, usize::from(half.recurs && index > 0), cancel, sink)?;
        }
        if self.list.len > 0 { sink(self.list.as_mut_slice()) } else { Ok(()) }
    }

    /// Lists `piece` of `half`, with the right quadrant in `slot`.
    fn add_piece<S: Simd>(
        &mut self,
        simd: S,
        piece: &Piece,
        half: &Half,
        slot: usize,
        cancel: &Cancel,
        sink: &mut Sink,
    ) -> Result<(), Stopped> {
        cancel.check()?;
        if let Err(columns) = self.fill_quadrants(simd, piece, half, slot) {
            let parts = piece.divide(columns);
            return parts.iter().try_for_each(|part| self.add_piece(simd, part, half, slot, cancel, sink));
        }
        let left = &self.left;
        let right = &self.rights[slot].quadrant;
        let list = &mut self.list;
        let test = half.test;
        simd.enter(
            #[inline(always)]
            || {
                for right_rows in right.row_sets() {
                    let left_rows = right_rows ^ bits::first(piece.height);
                    let marks = simd.splat(marks(test, left_rows).unwrap_or(0));
                    let left = left.on_rows(left_rows);
                    let right = right.on_rows(right_rows);
                    // The longer group fills the vectors better.
                    let (few, many) = if left.len < right.len { (left, right) } else { (right, left) };
                    for chunk in few.padded[..few.len].chunks(CHUNK) {
                        cancel.check()?;
                        let mut at = 0;
                        while at < many.len {
                            if !list.make_room(chunk.len() * S::V64::LANES) {
                                sink(list.as_mut_slice())?;
                                list.len = 0;
                                continue;
                            }
                            let lanes = bits::first((many.len - at).min(S::V64::LANES));
                            push_pairs(simd, list, chunk, simd.load::<S::V64>(many.padded, at) | marks, lanes);
                            at += S::V64::LANES;
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// Fills each quadrant for the sets of rows that the other can complete. Fails with the columns of one that is too
    /// large.
    fn fill_quadrants<S: Simd>(&mut self, simd: S, piece: &Piece, half: &Half, slot: usize) -> Result<(), u32> {
        let left = &mut self.left;
        let right = &mut self.rights[slot];
        let [left_columns, right_columns] = piece.columns;
        let test = half.test;
        let recurs = half.recurs;
        let all_rows = bits::first(piece.height);
        let [left_open, right_open] = piece.columns.map(|c| piece.rows_with(c));
        // `&` rather than `&&`, since the CPU cannot predict these tests.
        let wanted =
            |rows: u32| (rows & !left_open == 0) & (rows | right_open == all_rows) & marks(test, rows).is_some();
        left.fill(simd, piece, left_columns, wanted).map_err(|Overflow| left_columns)?;
        let source = recurs.then(|| (piece.right_only(), test, left_open));
        if source.is_none() || source != right.source {
            right.source = None;
            let piece = source.as_ref().map_or(piece, |(piece, ..)| piece);
            // A quadrant that is kept must suit any left one.
            let has_partner = |rows: u32| wanted(rows ^ all_rows) & (recurs | left.has_any(rows ^ all_rows));
            right.quadrant.fill(simd, piece, right_columns, has_partner).map_err(|Overflow| right_columns)?;
            right.source = source;
        }
        Ok(())
    }
}

#[inline(always)]
fn marks(test: Option<SideTest>, left_rows: u32) -> Option<u64> {
    test.map_or(Some(0), |test| test.marks(left_rows))
}

/// Appends the union of each of `chunk` with each of the `lanes` of `others` that is disjoint from it.
#[inline(always)]
fn push_pairs<S: Simd>(simd: S, list: &mut Buffer, chunk: &[u64], others: S::V64, lanes: u32) {
    let words = list.words.as_mut_slice();
    let mut len = list.len;
    for &one in chunk {
        let one: S::V64 = simd.splat(one);
        let disjoint = one.disjoint(others, lanes);
        (one | others).store_lanes(disjoint, words, len);
        len += S::V64::count(disjoint);
    }
    list.len = len;
}
