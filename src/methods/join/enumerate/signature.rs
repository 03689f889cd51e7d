//! A signature is the set of diagonals on which some queens attack the middle of the board.
//!
//! A diagonal is named by the column at which it crosses the horizontal line through the centre, rounded down. Those
//! that run down and to the right take the low 32 bits, and the others the high 32.

/// Bits that name no diagonal, since at most 31 of each direction cross the line.
pub(crate) const SPARE_BITS: [u64; 2] = [1 << 31, 1 << 63];

/// Twice the columns at which the two diagonals of a square cross the line.
#[inline(always)]
fn crossings(size: usize, row: usize, column: usize) -> [isize; 2] {
    let above_line = size as isize - 1 - 2 * row as isize;
    [2 * column as isize + above_line, 2 * column as isize - above_line]
}

/// Both diagonals of a square. One that meets the line off the board wraps around within its 32 bits. A quadrant has
/// at most 31 diagonals in each direction, so within one quadrant no two share a bit.
#[inline(always)]
pub(crate) fn diagonals(size: usize, row: usize, column: usize) -> u64 {
    let [rightward, leftward] = crossings(size, row, column).map(|twice| 1u64 << (twice >> 1 & 31));
    rightward | leftward << 32
}

/// Those [`diagonals`] of the squares `columns` of a row that cross the line on the board. No other can hold a queen of
/// another quadrant.
#[inline(always)]
pub(crate) fn shared_diagonals(size: usize, row: usize, columns: u32) -> u64 {
    // On an even board the line runs between two rows, so a diagonal crosses it between two columns.
    let on_board = u64::from(crate::bits::first(size - 1 + size % 2));
    let [rightward, leftward] =
        crossings(size, row, 0).map(|twice| u64::from(columns) << 16 >> (16 - (twice >> 1)) & on_board);
    rightward | leftward << 32
}

/// The bits that no diagonal takes in the top left (`side` 0) or top right quadrant of an odd board, with the middle
/// row and column included. There are at least two.
pub(crate) fn idle_bits(size: usize, side: usize) -> Vec<u64> {
    let middle = size / 2;
    let edge = side * (size - 1);
    // Every diagonal of the quadrant passes through its outer or its inner column, or both.
    let taken = (0..=middle).fold(0, |taken, row| taken | diagonals(size, row, edge) | diagonals(size, row, middle));
    (0..64).map(|bit| 1 << bit).filter(|bit| taken & bit == 0).collect()
}
