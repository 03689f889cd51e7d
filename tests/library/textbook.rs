//! The oracle: plain backtracking that shares nothing with the crate, not even bit masks.

/// Every solution whose queens all stand on `allowed` squares, in lexicographic order.
pub fn solve(size: usize, allowed: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<u8>> {
    let mut solutions = Vec::new();
    extend(size, allowed, &mut Vec::new(), &mut solutions);
    solutions
}

fn extend(size: usize, allowed: &dyn Fn(usize, usize) -> bool, queens: &mut Vec<usize>, solutions: &mut Vec<Vec<u8>>) {
    let row = queens.len();
    if row == size {
        return solutions.push(queens.iter().map(|&column| column as u8).collect());
    }
    for column in (0..size).filter(|&column| allowed(row, column)) {
        if queens.iter().enumerate().all(|(above, &other)| other != column && other.abs_diff(column) != row - above) {
            queens.push(column);
            extend(size, allowed, queens, solutions);
            queens.pop();
        }
    }
}

/// The least of the eight rotations and reflections of a solution.
pub fn least_image(solution: &[u8]) -> Vec<u8> {
    let mut image = solution.to_vec();
    let mut images = Vec::new();
    for _ in 0..4 {
        let rows_by_column =
            (0..image.len()).map(|column| image.iter().position(|&other| usize::from(other) == column).unwrap());
        image = rows_by_column.map(|row| (solution.len() - 1 - row) as u8).collect();
        images.extend([image.clone(), image.iter().rev().copied().collect()]);
    }
    images.into_iter().min().unwrap()
}
