//! One solution of an open board of any size, with no search.
//!
//! ```text
//! . Q . . . .     Two staircases of knight's moves: one down the odd columns, and
//! . . . Q . .     one down the even columns. They share a diagonal only when the
//! . . . . . Q     size is 2 more than a multiple of 6. There the first starts near
//! Q . . . . .     the middle and wraps round, and the second is its half turn.
//! . . Q . . .     Neither kind touches the main diagonal, so an odd board is the
//! . . . . Q .     even one below it with one more queen in the corner.
//! ```

/// One solution for `n` queens, as the column of each row's queen, from 0, top row first. There is none for 2 and 3.
///
/// The columns come from a formula, so `n` is not limited to [`MAX_SIZE`](crate::MAX_SIZE), and nothing is held in
/// memory. For a board with placed queens or blocked squares, use [`Board::find`](crate::Board::find).
///
/// ```
/// assert_eq!(nqueens::find(6).unwrap().collect::<Vec<_>>(), [1, 3, 5, 0, 2, 4]);
/// assert_eq!(nqueens::find(1_000_000).unwrap().len(), 1_000_000);
/// assert!(nqueens::find(3).is_none());
/// ```
pub fn find(n: usize) -> Option<impl ExactSizeIterator<Item = usize> + Clone> {
    let even = n - n % 2;
    let half = n / 2;
    // (2 * row + half - 1) % even, without a sum that could overflow.
    let wrapped = move |row: usize| (2 * row).checked_sub(half + 1).unwrap_or_else(|| 2 * row + half - 1);
    let column = move |row: usize| match (even % 6 == 2, row < half) {
        _ if row == even => even,
        (false, true) => 2 * row + 1,
        (false, false) => 2 * (row - half),
        (true, true) => wrapped(row),
        (true, false) => even - 1 - wrapped(even - 1 - row),
    };
    (even != 2).then(|| (0..n).map(column))
}
