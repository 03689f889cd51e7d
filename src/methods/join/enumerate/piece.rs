//! A half board, or a share of its placements, in the form that the enumeration takes.

use super::signature;
use crate::{Board, MAX_SIZE, bits};

pub(crate) const MAX_ROWS: usize = MAX_SIZE / 2;

/// The rows at the top or the bottom of a board, and the columns that they must use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// The size of the whole board.
    size: usize,
    is_bottom: bool,
    pub(crate) height: usize,
    /// The open squares of each row, from the edge of the board inwards.
    open: [u32; MAX_ROWS],
    /// The columns of the left and the right quadrant.
    pub(crate) columns: [u32; 2],
    /// For each distance of the middle row's queen from the centre, a bit that the middle column's queen also takes
    /// unless she stands farther out. It makes the two clash as if they shared a diagonal.
    cross_bits: [u64; MAX_ROWS],
}

/// For each row, the bits that a queen in one column takes. Two queens of a quadrant clash exactly when they share one.
pub(crate) type Queens = [u64; MAX_ROWS];

/// Stands for a queen on a closed square. It clashes with every other.
pub(crate) const IMPOSSIBLE: u64 = u64::MAX;

impl Piece {
    /// As many rows from one edge of `board` as there are `columns`.
    pub(crate) fn new(board: &Board, is_bottom: bool, columns: u32) -> Self {
        let size = board.size();
        let height = columns.count_ones() as usize;
        let left = columns & bits::first(size / 2);
        let right = columns & !bits::first(size.div_ceil(2));
        // The middle column of an odd board may join either quadrant, and the search is least when they are even.
        let left = if left.count_ones() < right.count_ones() { columns ^ right } else { left };
        let (open, cross_bits) = Default::default();
        let mut piece = Self { size, is_bottom, height, open, columns: [left, columns ^ left], cross_bits };
        for row in 0..height {
            piece.open[row] = board.rows()[piece.board_row(row)];
        }
        piece
    }

    /// The placements of this top half of an odd board in which the middle column's queen is farther from the centre
    /// than the middle row's. Each piece has both queens in one quadrant, and compares them in its idle bits.
    pub(crate) fn crossed(&self) -> Vec<Self> {
        let middle = self.size / 2;
        let centre = 1 << (self.size / 2);
        let mut pieces = Vec::new();
        for side in 0..2 {
            let mut columns = self.columns.map(|columns| columns & !centre);
            let choices: Vec<usize> = bits::members(self.open[middle] & columns[side]).collect();
            columns[side] |= centre;
            let idle = signature::idle_bits(self.size, side);
            for choices in choices.chunks(idle.len()) {
                let mut piece = Self { columns, ..self.clone() };
                piece.open[middle] = choices.iter().map(|column| 1 << column).sum();
                for (column, bit) in choices.iter().zip(&idle) {
                    piece.cross_bits[column.abs_diff(middle)] = *bit;
                }
                pieces.push(piece);
            }
        }
        pieces
    }

    #[inline(always)]
    fn board_row(&self, row: usize) -> usize {
        if self.is_bottom { self.size - 1 - row } else { row }
    }

    /// The queens that can stand in `column`.
    #[inline(always)]
    pub(crate) fn queens(&self, column: usize) -> Queens {
        let middle = self.size / 2;
        let mut cross = 0;
        let mut queens = [IMPOSSIBLE; MAX_ROWS];
        for (row, queen) in queens.iter_mut().enumerate().take(self.height) {
            if column == middle {
                cross |= self.cross_bits.get(middle - row).unwrap_or(&0);
            } else if row == middle {
                cross = self.cross_bits[column.abs_diff(middle)];
            }
            if self.open[row] >> column & 1 == 1 {
                *queen = signature::diagonals(self.size, self.board_row(row), column) | cross;
            }
        }
        queens
    }

    /// Those bits of the queens in `columns`, a quadrant, that belong to the signature.
    #[inline(always)]
    pub(crate) fn signature(&self, columns: u32) -> u64 {
        let shared = |row: usize| signature::shared_diagonals(self.size, self.board_row(row), columns & self.open[row]);
        (0..self.height).fold(0, |bits, row| bits | shared(row))
    }

    /// The rows that have an open square in any of `columns`.
    #[inline(always)]
    pub(crate) fn rows_with(&self, columns: u32) -> u32 {
        (0..MAX_ROWS).fold(0, |rows, row| rows | u32::from(self.open[row] & columns != 0) << row)
    }

    /// The placements whose left quadrant takes exactly `rows`, if it has that many columns.
    pub(crate) fn with_left_rows(&self, rows: u32) -> Option<Self> {
        let open = std::array::from_fn(|row| self.open[row] & self.columns[usize::from(rows >> row & 1 == 0)]);
        (rows.count_ones() == self.columns[0].count_ones()).then(|| Self { open, ..self.clone() })
    }

    /// This piece without its left quadrant.
    pub(crate) fn right_only(&self) -> Self {
        let right = self.columns[1];
        let cross_bits = if right >> (self.size / 2) & 1 == 1 { self.cross_bits } else { Default::default() };
        Self { open: self.open.map(|open| open & right), columns: [0, right], cross_bits, ..*self }
    }

    /// Two pieces that share out the placements of this one, by the row of one queen among `columns`.
    pub(crate) fn divide(&self, columns: u32) -> [Self; 2] {
        let (column, rows) = bits::members(columns)
            .map(|column| (column, self.rows_with(1 << column)))
            .find(|(_, rows)| rows.count_ones() > 1)
            .expect("a quadrant with no choice left has one placement, which fits");
        let outer = bits::subset(rows, rows.count_ones() as usize / 2, 0);
        [outer, rows ^ outer].map(|closed| {
            let mut piece = self.clone();
            bits::members(closed).for_each(|row| piece.open[row] &= !(1 << column));
            piece
        })
    }
}
