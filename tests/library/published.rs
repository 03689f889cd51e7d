//! Known answers from The On-Line Encyclopedia of Integer Sequences, kept apart from the crate's own tables.

mod checks;

/// <https://oeis.org/A000170>, from n=0.
pub const TOTALS: [u128; 18] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104];

/// <https://oeis.org/A002562>, from n=1.
pub const UNIQUE: [u128; 16] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955];

/// <https://oeis.org/A032522>, from n=1.
const HALF_TURN: [u128; 16] = [1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000];

/// <https://oeis.org/A033148>, from n=1.
const QUARTER_TURN: [u128; 16] = [1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64];

/// <https://oeis.org/A141843>, from n=4, with the columns counted from 0.
pub const FIRST_SOLUTIONS: [&[u8]; 9] = [
    &[1, 3, 0, 2],
    &[0, 2, 4, 1, 3],
    &[1, 3, 5, 0, 2, 4],
    &[0, 2, 4, 6, 1, 3, 5],
    &[0, 4, 7, 5, 2, 6, 1, 3],
    &[0, 2, 5, 7, 1, 3, 8, 6, 4],
    &[0, 2, 5, 7, 9, 4, 8, 1, 3, 6],
    &[0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9],
    &[0, 2, 4, 7, 9, 11, 5, 10, 1, 6, 8, 3],
];
