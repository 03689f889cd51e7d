//! The colour split on an open board, written to be read. It shares no code with the crate, and follows
//! `docs/checkpoint-format.md` for the tasks and their weights and `docs/checks.md` for the slide sum.
//!
//! ```sh
//! rustc -O examples/reference.rs
//! ./reference 8 0/1           # 92 0000000000000000
//! ./reference 8 0/2           # the subtotal and the slide sum of shard 0 of 2
//! ./reference 8 0/2 --sets    # counts nothing, and prints the sets of each task of that shard
//! ```
//!
//! The boards of size 0 and 1 have no slide sum, and 16 zeros stand in its place.
//!
//! # The idea
//!
//! A diagonal keeps to one colour, so a black queen can attack a white one only along a row or a column. Decide
//! which rows and columns belong to the black queens, and the white queens get the rest. Such a choice is a *cell*.
//! Within a cell the two colours cannot meet, so its number of solutions is the number of ways to place the black
//! queens times the number of ways to place the white ones. Each of those two numbers is a *tally*.
//!
//! ```text
//!       0 1 2 3 4
//!     0 B . . . .      A square is black if its row and column are both even or both odd.
//!     1 . . W . .      The black queens here have   a: the even rows     0, 2
//!     2 . . . . B                                   b: the even columns  0, 4
//!     3 . B . . .                                   c: the odd row       3
//!     4 . . . W .                                   d: the odd column    1
//! ```
//!
//! Turning or mirroring the board maps a cell to another with as many solutions. So only some cells are counted, each
//! with a *weight* that stands for the others. The cells are grouped into numbered *tasks*, which are dealt to shards.
//!
//! The file goes from the cells to the slide sum, the tasks, the shards and the command line.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

// ---- Sets and cells ----

/// Some rows or some columns of the board, with bit i for row or column i.
type Lines = u64;

/// Some lines of one parity, with bit i for the i-th line of that [`Parity`].
type Set = usize;

/// The positions of the ones in a word, lowest first.
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

fn size(set: Set) -> usize {
    set.count_ones() as usize
}

/// Mirrors the lowest `width` bits of a word.
fn reversed(lines: Lines, width: usize) -> Lines {
    bits(lines).map(|line| 1 << (width - 1 - line)).sum()
}

/// The even lines of a board, or the odd ones.
struct Parity {
    n: usize,
    /// From the edge inwards: 0, 6, 2, 4 or 7, 1, 5, 3 for n=8. So on an even board, where a mirror swaps the two
    /// parities, a set and its mirror image are the same number.
    order: Vec<usize>,
}

impl Parity {
    fn new(n: usize, first_line: usize) -> Parity {
        let mut order: Vec<usize> = (first_line..n).step_by(2).collect();
        order.sort_by_key(|&line| (line.min(n - 1 - line), line));
        Parity { n, order }
    }

    fn complement(&self, set: Set) -> Set {
        set ^ ((1 << self.order.len()) - 1)
    }

    fn lines(&self, set: Set) -> Lines {
        bits(set as u64).map(|i| 1 << self.order[i]).sum()
    }

    /// For odd boards, where the mirror image of a line has the same parity.
    fn mirror_image(&self, set: Set) -> Set {
        let mirrored = reversed(self.lines(set), self.n);
        (0..self.order.len()).filter(|&i| mirrored & (1 << self.order[i]) != 0).map(|i| 1 << i).sum()
    }

    /// Every set, in a rising list for each number of members.
    fn sets_by_size(&self) -> Vec<Vec<Set>> {
        let mut sets = vec![Vec::new(); self.order.len() + 1];
        for set in 0..1 << self.order.len() {
            sets[size(set)].push(set);
        }
        sets
    }
}

/// The lines of the black queens: even rows `a`, even columns `b`, odd rows `c` and odd columns `d`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    a: Set,
    b: Set,
    c: Set,
    d: Set,
}

/// A square's colour is its row plus its column, modulo 2.
#[derive(Clone, Copy)]
enum Colour {
    Black = 0,
    White = 1,
}

/// The number of ways to put one queen of a colour in each of these rows and columns. The last two arguments are the
/// diagonals that earlier queens hold, numbered by row + column and by row − column + 31.
fn tally(colour: Colour, rows: Lines, columns: Lines, rising: u64, falling: u64) -> u64 {
    const EVEN_COLUMNS: Lines = 0x5555_5555;
    let Some(row) = bits(rows).next() else {
        return 1;
    };
    let of_this_colour = EVEN_COLUMNS << ((row + colour as usize) % 2);
    let mut ways = 0;
    for column in bits(columns & of_this_colour) {
        let up = 1 << (row + column);
        let down = 1 << (row + 31 - column);
        if rising & up == 0 && falling & down == 0 {
            ways += tally(colour, rows ^ (1 << row), columns ^ (1 << column), rising | up, falling | down);
        }
    }
    ways
}

struct Board {
    n: usize,
    even: Parity,
    odd: Parity,
    /// The candidates for a and b, by their size. On an odd board, those that are at least their mirror image.
    even_sets: Vec<Vec<Set>>,
    /// The candidates for c and d, by their size.
    odd_sets: Vec<Vec<Set>>,
}

impl Board {
    fn new(n: usize) -> Board {
        let even = Parity::new(n, 0);
        let odd = Parity::new(n, 1);
        let mut even_sets = even.sets_by_size();
        let odd_sets = odd.sets_by_size();
        if n % 2 == 1 {
            for sets in &mut even_sets {
                sets.retain(|&set| set >= even.mirror_image(set));
            }
        }
        Board { n, even, odd, even_sets, odd_sets }
    }

    /// How many cells this one stands for. The cell must be made of [kept](Board::kept) sets.
    fn weight(&self, cell: Cell) -> u64 {
        if self.n % 2 == 1 { self.weight_on_odd_board(cell) } else { self.weight_on_even_board(cell) }
    }

    /// Swapping top and bottom mirrors a, swapping left and right mirrors b, and swapping rows and columns exchanges
    /// the two. Only one side of each choice was kept, so it counts twice unless both sides are the same.
    fn weight_on_odd_board(&self, Cell { a, b, .. }: Cell) -> u64 {
        let factor = |kept: Set, other: Set| if kept == other { 1 } else { 2 };
        factor(a, self.even.mirror_image(a)) * factor(b, self.even.mirror_image(b)) * factor(b, a)
    }

    /// The first of a cell's images stands for them all. A mirror turns black into white here, hence the complements.
    fn weight_on_even_board(&self, cell: Cell) -> u64 {
        let Cell { a, b, c, d } = cell;
        let not = |set| self.even.complement(set);
        let images = [
            [a, b, c, d],
            [c, d, a, b],
            [b, a, d, c],
            [d, c, b, a],
            [not(c), not(b), not(a), not(d)],
            [not(a), not(d), not(c), not(b)],
            [not(b), not(c), not(d), not(a)],
            [not(d), not(a), not(b), not(c)],
        ]
        .map(|[a, b, c, d]| Cell { a, b, c, d });
        let rank = |cell: Cell| (size(cell.b), Reverse([cell.b, cell.d, cell.c, cell.a]));
        if images.iter().any(|&image| rank(image) < rank(cell)) {
            return 0;
        }
        BTreeSet::from(images).len() as u64
    }

    /// Adds a cell's solutions to the subtotal, and its tagged tallies to the slide sum.
    fn count_cell(&self, cell: Cell, sums: &mut Sums) {
        let weight = self.weight(cell);
        if weight == 0 {
            return;
        }
        let all: Lines = (1 << self.n) - 1;
        let black_rows = self.even.lines(cell.a) | self.odd.lines(cell.c);
        let black_columns = self.even.lines(cell.b) | self.odd.lines(cell.d);
        let black = (Colour::Black, black_rows, black_columns);
        let white = (Colour::White, all ^ black_rows, all ^ black_columns);

        let mut solutions = 1;
        for (colour, rows, columns) in [black, white] {
            let ways = tally(colour, rows, columns, 0, 0);
            solutions *= u128::from(ways);
            let tags = tag(self.n, rows).wrapping_add(tag(self.n, columns));
            sums.slide = sums.slide.wrapping_add(tags.wrapping_mul(weight * ways));
        }
        sums.subtotal += u128::from(weight) * solutions;
    }
}

#[derive(Default)]
struct Sums {
    subtotal: u128,
    slide: u64,
}

// ---- The slide sum ----

/// Turns a word into one that looks random.
fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// Sliding all the queens of one colour along the board leaves their tally the same. Each slide from one position to
/// the next has a number `g`, which is added to the tag before it and taken from the tag after it. So the tagged
/// tallies of a whole run add up to zero, unless the copies of some tally differ.
fn tag(n: usize, lines: Lines) -> u64 {
    if n < 2 {
        return 0;
    }
    let step = 1 + n % 2;
    let width = n - step;
    let g = |lines: Lines| mix(lines + 1).wrapping_sub(mix(reversed(lines, width) + 1));
    let can_slide_on = lines < (1 << width);
    let can_slide_back = lines.trailing_zeros() as usize >= step;
    let slide_on = if can_slide_on { g(lines) } else { 0 };
    let slide_back = if can_slide_back { g(lines >> step) } else { 0 };
    slide_on.wrapping_sub(slide_back)
}

// ---- Tasks ----

/// The cells that have this set b, and any a, c and d from these lists.
struct Task {
    b: Set,
    a: Vec<Set>,
    c: Vec<Set>,
    d: Vec<Set>,
}

/// The sets that are kept beside one b. Its tasks are this with the lists of a and c cut into parts.
struct Kept<'board> {
    b: Set,
    a: &'board [Set],
    c: &'board [Set],
    d: &'board [Set],
}

/// The sets of a rising list that are from `least` to `greatest`.
fn between(sets: &[Set], least: Set, greatest: Set) -> &[Set] {
    let end = sets.partition_point(|&set| set <= greatest);
    let start = sets[..end].partition_point(|&set| set < least);
    &sets[start..end]
}

impl Board {
    /// The sets that can share a cell of some weight with `b`, or `None` if `b` has no tasks.
    fn kept(&self, b: Set) -> Option<Kept<'_>> {
        let k = size(b);
        if self.n % 2 == 1 {
            // There is one more even line than odd ones, and the white queens take as many of each.
            let odd_sets = &self.odd_sets[k.checked_sub(1)?];
            return Some(Kept { b, a: between(&self.even_sets[k], 0, b), c: odd_sets, d: odd_sets });
        }
        // Each set of a cell, and each one's complement, is the b of some image, and none of them may outrank this b.
        // A complement has fewer members if 4k > n. It has as many if 4k = n, and is then at most b if its set is at
        // least the complement of b.
        if 4 * k > self.n {
            return None;
        }
        let least = if 4 * k == self.n { self.even.complement(b) } else { 0 };
        let sets = between(&self.even_sets[k], least, b);
        (b >= least).then_some(Kept { b, a: sets, c: sets, d: sets })
    }

    /// Into how many parts the sets a and the sets c are cut. These sizes suit the caches of the fast program. Any
    /// others would give the same total, but other tasks.
    fn numbers_of_parts(&self, kept: &Kept) -> (usize, usize) {
        let unit = match self.n {
            0..=20 => 16,
            21 => 48,
            22..=23 => 128,
            24..=26 => 256,
            27..=28 => 192,
            29..=30 => 96,
            _ => 64,
        };
        let black_queens = 2 * size(kept.b) - self.n % 2;
        let white_queens = self.n - black_queens;
        let excess = black_queens.abs_diff(white_queens);
        let long = 2 * (unit * (4 + excess.min(4)) / 4);
        let short = 2 * (2 * unit).div_ceil(2 + excess);
        if black_queens <= white_queens {
            (kept.a.len().div_ceil(long), kept.c.len().div_ceil(short))
        } else {
            (kept.a.len().div_ceil(short), kept.c.len().div_ceil(long))
        }
    }

    /// Task `index` of those that have one b.
    fn task(&self, kept: &Kept, index: usize) -> Task {
        let (a_parts, c_parts) = self.numbers_of_parts(kept);
        let complements = |sets: &[Set]| sets.iter().map(|&set| self.even.complement(set)).collect::<Vec<_>>();
        let mut a = complements(&part(&complements(kept.a), index / c_parts, a_parts));
        let mut c = part(kept.c, index % c_parts, c_parts);
        a.sort();
        c.sort();
        Task { b: kept.b, a, c, d: kept.d.to_vec() }
    }

    fn count_task(&self, task: &Task, sums: &mut Sums) {
        for &a in &task.a {
            for &c in &task.c {
                for &d in &task.d {
                    self.count_cell(Cell { a, b: task.b, c, d }, sums);
                }
            }
        }
    }
}

/// Every way to take two members out of a set.
fn stems(set: Set) -> Vec<Set> {
    if size(set) < 2 {
        return vec![0];
    }
    let mut stems = Vec::new();
    for first in bits(set as u64) {
        for second in bits(set as u64).filter(|&second| second > first) {
            stems.push(set ^ (1 << first) ^ (1 << second));
        }
    }
    stems
}

/// Sorts sets into families that have a stem in common, which lets the fast program share work among them. The
/// result has each set after the stem of its family, in rising order of both.
fn by_family(sets: &[Set]) -> Vec<(Set, Set)> {
    let greatest = sets.iter().copied().max().unwrap_or(0);
    let mut sets_with_stem = vec![Vec::new(); greatest + 1];
    for &set in sets {
        for stem in stems(set) {
            sets_with_stem[stem].push(set);
        }
    }
    let mut sets_left: Vec<usize> = sets_with_stem.iter().map(Vec::len).collect();
    let all_stems: Vec<Set> = (0..=greatest).filter(|&stem| sets_left[stem] > 0).collect();
    let largest_family = sets_left.iter().copied().max().unwrap_or(0);

    // Always take the stem with the most sets left, and the least such stem. Those numbers only fall, so one pass
    // over the stems finds all the families of one size.
    let mut placed = Vec::new();
    let mut is_placed = vec![false; greatest + 1];
    for family_size in (1..=largest_family).rev() {
        for &stem in &all_stems {
            if sets_left[stem] != family_size {
                continue;
            }
            for &set in &sets_with_stem[stem] {
                if !is_placed[set] {
                    is_placed[set] = true;
                    placed.push((stem, set));
                    stems(set).into_iter().for_each(|its_stem| sets_left[its_stem] -= 1);
                }
            }
        }
    }
    placed.sort();
    placed
}

/// Part `index` of a list that is cut into `parts` of about equal length, between families where that is possible.
fn part(sets: &[Set], index: usize, parts: usize) -> Vec<Set> {
    let ordered = by_family(sets);
    let begins_family = |i: usize| i == 0 || ordered[i].0 != ordered[i - 1].0;
    let even_cut = |p: usize| (sets.len() * p / parts).min(sets.len());
    let start = |p: usize| (even_cut(p)..even_cut(p + 1)).find(|&i| begins_family(i)).unwrap_or(even_cut(p));
    ordered[start(index)..start(index + 1)].iter().map(|&(_, set)| set).collect()
}

// ---- Shards ----

/// The number of the task at a position of the run. This shuffles `0..tasks`, so that shards are of like cost.
fn task_at(position: u64, tasks: u64) -> u64 {
    let mut side = 1;
    while side * side < tasks {
        side *= 2;
    }
    let mut x = position;
    loop {
        let mut high = x / side;
        let mut low = x % side;
        for round in 1..=4 {
            high ^= mix((round << 32) ^ low) % side;
            std::mem::swap(&mut high, &mut low);
        }
        x = high * side + low;
        if x < tasks {
            return x;
        }
    }
}

/// Shard `index` of `count` takes the positions index, index + count, index + 2 × count and so on.
struct Shard {
    index: u64,
    count: usize,
}

impl Board {
    /// The tasks of a shard, each with its number, in the order in which the shard takes them.
    fn tasks(&self, shard: Shard) -> impl Iterator<Item = (u64, Task)> + '_ {
        let every_b: Vec<Kept> = self.even_sets.iter().flatten().filter_map(|&b| self.kept(b)).collect();
        let mut first_task_of_b = Vec::new();
        let mut tasks = 0;
        for kept in &every_b {
            first_task_of_b.push(tasks);
            let (a_parts, c_parts) = self.numbers_of_parts(kept);
            tasks += (a_parts * c_parts) as u64;
        }
        (shard.index..tasks).step_by(shard.count).map(move |position| {
            let number = task_at(position, tasks);
            let which_b = first_task_of_b.partition_point(|&first| first <= number) - 1;
            let index = number - first_task_of_b[which_b];
            (number, self.task(&every_b[which_b], index as usize))
        })
    }
}

// ---- The command line ----

fn print_sums(board: &Board, shard: Shard) -> io::Result<()> {
    let mut sums = Sums::default();
    for (_, task) in board.tasks(shard) {
        board.count_task(&task, &mut sums);
    }
    writeln!(io::stdout(), "{} {:016x}", sums.subtotal, sums.slide)
}

fn print_sets(board: &Board, shard: Shard) -> io::Result<()> {
    let list = |sets: &[Set]| sets.iter().map(Set::to_string).collect::<Vec<_>>().join(",");
    for (number, Task { b, a, c, d }) in board.tasks(shard) {
        writeln!(io::stdout(), "task {number} b={b} a={} c={} d={}", list(&a), list(&c), list(&d))?;
    }
    Ok(())
}

struct Arguments {
    n: usize,
    shard: Shard,
    only_sets: bool,
}

fn arguments() -> Option<Arguments> {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let (n, shard) = match words.as_slice() {
        [n, shard] => (n, shard),
        [n, shard, flag] if flag == "--sets" => (n, shard),
        _ => return None,
    };
    let n = n.parse().ok()?;
    let (index, count) = shard.split_once('/')?;
    let shard = Shard { index: index.parse().ok()?, count: count.parse().ok()? };
    let in_range = n <= 32 && shard.index < shard.count as u64;
    in_range.then_some(Arguments { n, shard, only_sets: words.len() == 3 })
}

fn main() -> ExitCode {
    let Some(Arguments { n, shard, only_sets }) = arguments() else {
        eprintln!("usage: reference N I/M [--sets], with N from 0 to 32 and I from 0 to M-1");
        return ExitCode::from(2);
    };
    let board = Board::new(n);
    let printed = if only_sets { print_sets(&board, shard) } else { print_sums(&board, shard) };
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("reference: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
