//! The numbering of tasks, written from the words of `docs/checkpoint-format.md` and sharing nothing with the crate.

use nqueens::{Board, Counter, Method, Square, Symmetry};

use super::resume;
use crate::textbook;

type Open<'a> = &'a dyn Fn(usize, usize) -> bool;

fn task_at(position: u64, tasks: u64) -> usize {
    let mix = |x: u64| {
        let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    let k = (0..).map(|bits| 1u64 << bits).find(|k| k * k >= tasks).unwrap();
    let mut x = position;
    loop {
        let mut high = x / k;
        let mut low = x % k;
        for round in 1..=4 {
            (high, low) = (low, high ^ (mix((round << 32) ^ low) % k));
        }
        x = high * k + low;
        if x < tasks {
            return x as usize;
        }
    }
}

/// Asserts that a whole run saves `subtotals`, which are by task.
#[track_caller]
fn assert_saved(counter: Counter, n: usize, open: Open, subtotals: &[usize]) {
    let mut board = Board::new(n).unwrap();
    (0..n * n).filter(|at| !open(at / n, at % n)).for_each(|at| board.block(Square::new(at / n, at % n)).unwrap());
    let text = String::from_utf8(resume(&counter, &board, b"").1).unwrap();
    assert_eq!(text.matches("\ndone ").count(), subtotals.len(), "n={n}");
    for step in 0..subtotals.len() as u64 {
        let line = format!("\ndone {step}..{} {} ", step + 1, subtotals[task_at(step, subtotals.len() as u64)]);
        assert!(text.contains(&line), "n={n}: {line}");
    }
}

fn solutions(n: usize, open: Open) -> Vec<Vec<usize>> {
    textbook::solve(n, open).into_iter().map(|queens| queens.into_iter().map(usize::from).collect()).collect()
}

fn row_of(queens: &[usize], column: usize) -> usize {
    queens.iter().position(|&other| other == column).unwrap()
}

#[test]
fn the_tasks_of_dfs_are_as_the_format_page_says() {
    for (n, symmetry) in
        [8, 9, 12].into_iter().flat_map(|n| [Symmetry::None, Symmetry::Mirror, Symmetry::Full].map(|it| (n, it)))
    {
        let all = solutions(n, &|_, _| true);
        let z = n - 1;
        let is_allowed = |queens: &[usize]| {
            let is_near_corner = |line: usize| line.min(z - line) < queens[0];
            let is_closed = |(row, &column): (usize, &usize)| {
                (column == 0 || column == z) && is_near_corner(row) || row == z && is_near_corner(column)
            };
            match symmetry {
                Symmetry::None => true,
                Symmetry::Mirror => queens[0] < n.div_ceil(2),
                _ => queens[0] < n / 2 && !queens.iter().enumerate().any(is_closed),
            }
        };
        let weight = |queens: &Vec<usize>| match (symmetry, queens[0]) {
            (Symmetry::None, _) => 1,
            (Symmetry::Mirror, b) => 1 + usize::from(2 * b < z),
            (_, 0) => 8 * usize::from(row_of(queens, 1) > queens[1]),
            (_, b) => match (queens[b] == z, queens[z] == z - b, queens[z - b] == 0) {
                (true, true, true) => 2,
                (false, true, false) => 4,
                (_, _, true) => 0,
                _ => 8,
            },
        };
        let starts = (0..n * n).map(|at| [at / n, at % n]).filter(|it| it[0].abs_diff(it[1]) > 1 && is_allowed(it));
        let subtotal =
            |start: [usize; 2]| all.iter().filter(|it| it.starts_with(&start) && is_allowed(it)).map(weight).sum();
        let counter = Counter::new().split_rows(2).symmetry(symmetry);
        assert_saved(counter, n, &|_, _| true, &Vec::from_iter(starts.map(subtotal)));
    }
}

fn sets(lines: usize, members: usize) -> Vec<u32> {
    (0..1u32 << lines).filter(|set| set.count_ones() as usize == members).collect()
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|high| (0..=high).map(move |low| (low, high)))
}

fn mirrored(set: u32, n: usize) -> u32 {
    set.reverse_bits() >> (32 - n)
}

fn top_of(queens: &[usize]) -> u32 {
    queens[..queens.len().div_ceil(2)].iter().map(|column| 1 << column).sum()
}

#[test]
fn the_tasks_of_the_join_are_as_the_format_page_says() {
    for n in 8..=12 {
        let all = solutions(n, &|_, _| true);
        let h = n / 2;
        let mut subtotals = Vec::new();
        let side = (1 << h) - 1;
        let columns = |left: u32, right: u32| left | mirrored(right, n) | (n as u32 % 2) << h;
        let sum = |top: u32, times: &dyn Fn(&[usize]) -> usize| -> usize {
            all.iter().filter(|queens| top_of(queens) == top).map(|queens| times(queens)).sum()
        };
        let key = |lines: u32| {
            let class = |set: u32| [set, set ^ side].into_iter().min_by_key(|set| (set.count_zeros(), *set)).unwrap();
            let near = class(lines & side);
            let far = class(mirrored(lines, n) & side);
            (near.min(far), near.max(far))
        };
        for (q, sets) in (0..=h / 2).map(|q| (q, sets(h, q))) {
            for (i, j) in pairs(if 2 * q == h { sets.len() / 2 } else { sets.len() }) {
                for right in [sets[j] ^ side].into_iter().chain((2 * q == h).then_some(sets[j])) {
                    let times = |queens: &[usize]| {
                        let left_rows = (0..n).filter(|&row| queens[row] < h).map(|row| 1 << row).sum();
                        let times = (key(left_rows).cmp(&key(top_of(queens))) as i8 + 1) as usize;
                        if n % 2 == 0 || queens[h] == h { times } else { 0 }
                    };
                    subtotals.push(if i == j { 2 } else { 4 } * sum(columns(sets[i], right), &times));
                }
            }
        }
        for q in (0..=h / 2).filter(|_| n % 2 == 1) {
            let lefts = sets(h, q);
            let rights = sets(h, h - q);
            let all_pairs = (0..rights.len()).flat_map(|j| (0..lefts.len()).map(move |i| (i, j)));
            let tops = all_pairs.filter(|(i, j)| 2 * q < h || i <= j).map(|(i, j)| columns(lefts[i], rights[j]));
            let times = |queens: &[usize]| 2 * usize::from(row_of(queens, h).abs_diff(h) > queens[h].abs_diff(h));
            let parts = Vec::from_iter(tops.map(|top| if top == mirrored(top, n) { 2 } else { 4 } * sum(top, &times)));
            subtotals.extend(parts.chunks(16).map(|parts| parts.iter().sum::<usize>()));
        }
        assert_saved(Counter::new().method(Method::Join), n, &|_, _| true, &subtotals);
    }
}

/// This board has a mirror and no other symmetry. Its outer columns are closed in the bottom half.
#[test]
fn so_are_those_of_a_board_that_lacks_a_symmetry() {
    let (n, open) = (10, |row: usize, column: usize| row < 5 || !column.is_multiple_of(9));
    let all = solutions(n, &open);
    let subtotal = |top: u32| {
        let weight = (mirrored(top, n).cmp(&top) as i8 + 1) as usize;
        weight * all.iter().filter(|queens| top_of(queens) == top).count()
    };
    let tops = sets(n, 5).into_iter().filter(|top| top & 0x201 == 0x201);
    assert_saved(Counter::new().method(Method::Join), n, &open, &Vec::from_iter(tops.map(subtotal)));
}

/// The sets (a, b, c, d) of a solution.
fn cell(queens: &[usize]) -> [usize; 4] {
    let mut sets = [0; 4];
    for (row, &column) in queens.iter().enumerate().filter(|(row, column)| (row + *column) % 2 == 0) {
        sets[row % 2 * 2] |= line_bit(queens.len(), row);
        sets[row % 2 * 2 + 1] |= line_bit(queens.len(), column);
    }
    sets
}

fn line_bit(n: usize, line: usize) -> usize {
    let key = |line: usize| (line.min(n - 1 - line), line);
    1 << (line % 2..n).step_by(2).filter(|&other| key(other) < key(line)).count()
}

/// The parts of `sets`, which stand as their complements in the lines `flipped`.
fn parts(sets: Vec<usize>, flipped: usize, pairs: usize) -> Vec<Vec<usize>> {
    let len = sets.len();
    let mut left = Vec::from_iter(sets.iter().map(|set| set ^ flipped));
    let mut order = Vec::new();
    while !left.is_empty() {
        let has =
            |set: usize, stem: usize| set & stem == stem && stem.count_ones() == set.count_ones().saturating_sub(2);
        let stem = (0..128).rev().max_by_key(|&stem| left.iter().filter(|&&set| has(set, stem)).count()).unwrap();
        order.extend(left.extract_if(.., |set| has(*set, stem)).map(|set| (stem, set)));
    }
    order.sort();
    let parts = len.div_ceil(2 * pairs);
    let start = |part: usize| {
        let mut numbers = len * part / parts..len * (part + 1) / parts;
        numbers.find(|&at| at == 0 || order[at - 1].0 != order[at].0).unwrap_or(len * part / parts)
    };
    let end = |part: usize| if part + 1 == parts { len } else { start(part + 1) };
    Vec::from_iter((0..parts).map(|part| order[start(part)..end(part)].iter().map(|it| it.1 ^ flipped).collect()))
}

#[test]
fn the_tasks_of_colour_are_as_the_format_page_says() {
    // Each board has these of the mirror, the flip, the half turn and the transposition.
    let boards: [(Open, [bool; 4]); 2] =
        [(&|_, _| true, [true; 4]), (&|row, column| (row, column) != (1, 2), [false; 4])];
    for (n, (open, [mirror, flip, turn, all])) in
        [8usize, 9, 11, 12, 13].into_iter().flat_map(|n| boards.map(|it| (n, it)))
    {
        let even = n.div_ceil(2);
        let is_odd = n % 2 == 1;
        let full = (1 << even) - 1;
        let mirrored = |set: usize| {
            (0..n)
                .step_by(2)
                .filter(|&line| set & line_bit(n, line) != 0)
                .map(|line| line_bit(n, n - 1 - line))
                .sum::<usize>()
        };
        let images = |[a, b, c, d]: [usize; 4]| {
            let swapped = |sets: [usize; 4]| sets.map(|set| set ^ full);
            let images = [
                (true, [a, b, c, d]),
                (all, [b, a, d, c]),
                (turn, [c, d, a, b]),
                (all, [d, c, b, a]),
                (flip, swapped([c, b, a, d])),
                (mirror, swapped([a, d, c, b])),
                (all, swapped([b, c, d, a])),
                (all, swapped([d, a, b, c])),
            ];
            std::collections::BTreeSet::from_iter(images.into_iter().filter(|it| it.0).map(|it| it.1))
        };
        let weight = |cell @ [a, b, ..]: [usize; 4]| match (is_odd, all) {
            (true, true) => {
                [a, b].map(|set| if set == mirrored(set) { 1 } else { 2 }).iter().product::<usize>()
                    * if a == b { 1 } else { 2 }
            }
            (true, false) => 1,
            _ if images(cell).into_iter().max_by_key(|&[a, b, c, d]| (b.count_zeros(), b, d, c, a)) == Some(cell) => {
                images(cell).len()
            }
            _ => 0,
        };
        let cells = Vec::from_iter(solutions(n, open).iter().map(|queens| cell(queens)));
        let mut subtotals = Vec::new();
        for (k, b) in (usize::from(is_odd)..=even)
            .flat_map(|k| (0..=full).filter(move |b| b.count_ones() as usize == k).map(move |b| (k, b)))
        {
            let is_kept = |place: usize, set: usize| match (is_odd, all) {
                (true, true) => place > 1 || set >= mirrored(set) && set <= b,
                (false, true) => 4 * k <= n && set <= b && (4 * k < n || set >= b ^ full),
                _ => true,
            };
            let list = |place: usize| {
                let (lines, len) = if place > 1 { (n / 2, k - n % 2) } else { (even, k) };
                Vec::from_iter(
                    (0..1usize << lines).filter(|&set| set.count_ones() as usize == len && is_kept(place, set)),
                )
            };
            let lead = (4 * k - 2 * (n % 2)).abs_diff(n);
            let more = 16 * (4 + lead.min(4)) / 4;
            let fewer = 32usize.div_ceil(2 + lead);
            let (a_pairs, c_pairs) = if 4 * k - 2 * (n % 2) <= n { (more, fewer) } else { (fewer, more) };
            for a in parts(list(0), full, a_pairs).iter().filter(|_| is_kept(1, b)) {
                for c in parts(list(2), 0, c_pairs) {
                    let mine = cells.iter().filter(|cell| a.contains(&cell[0]) && cell[1] == b && c.contains(&cell[2]));
                    subtotals.push(mine.map(|&cell| weight(cell)).sum());
                }
            }
        }
        assert_saved(Counter::new().method(Method::Colour), n, open, &subtotals);
    }
}
