//! The ring on an open board of even size, written to be read. It shares no code with the crate, and follows
//! `docs/checkpoint-format.md` for the tasks and their weights.
//!
//! ```sh
//! rustc -O examples/ring.rs
//! ./ring 8 0/1           # 92
//! ./ring 8 0/2           # the subtotal of shard 0 of 2
//! ./ring 8 0/2 --sets    # counts nothing, and prints the sets of each task of that shard
//! ```
//!
//! # The idea
//!
//! A diagonal keeps to one colour of square. So once the rows and columns are divided between the two colours, the
//! number of solutions is the product of two *tallies*: the numbers of ways to place the queens of each colour.
//!
//! Join the rows into a ring, and the columns too, and divide the lines of both between a *heavy* colour and a *light*
//! one. That is a *pattern*. A *cut* in each ring opens it into an ordinary board, which is a *cell*. Moving a cut past
//! a line only slides the colour that does not own that line, so the cells of a pattern have many tallies in common.
//! The fast program computes each about once. This one computes them afresh in every cell, as `docs/ring.md` has the
//! sharing and no subtotal depends on it.
//!
//! Symmetry lets a few cells stand for all, each with a *weight*. The cells are grouped into numbered *tasks*, which
//! are dealt to shards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::process::ExitCode;

// ---- Sets and cells ----

/// Some rows or some columns, with bit i for row or column i.
type Lines = u64;

/// Some lines of one parity, with bit i for line 2i or for line 2i + 1.
type Set = u64;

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

/// The number of ways to put one queen in each of these rows and columns, on squares whose row + column has this
/// parity. The last two arguments are the diagonals that earlier queens hold, numbered by row + column and by
/// row − column + 31.
fn tally(parity: usize, rows: Lines, columns: Lines, rising: u64, falling: u64) -> u64 {
    const EVEN_COLUMNS: Lines = 0x5555_5555;
    let Some(row) = bits(rows).next() else {
        return 1;
    };
    let of_this_colour = EVEN_COLUMNS << ((row + parity) % 2);
    let mut ways = 0;
    for column in bits(columns & of_this_colour) {
        let up = 1 << (row + column);
        let down = 1 << (row + 31 - column);
        if rising & up == 0 && falling & down == 0 {
            ways += tally(parity, rows ^ (1 << row), columns ^ (1 << column), rising | up, falling | down);
        }
    }
    ways
}

/// The lines of the heavy colour: even rows `p`, odd rows `q`, even columns `b` and odd columns `d`.
#[derive(Clone, Copy)]
struct Pattern {
    p: Set,
    q: Set,
    b: Set,
    d: Set,
}

/// A ring of `n` lines, of which `h` are even and `h` are odd.
#[derive(Clone, Copy)]
struct Ring {
    n: usize,
    h: usize,
}

impl Ring {
    fn complement(self, set: Set) -> Set {
        set ^ ((1 << self.h) - 1)
    }

    /// Where some even and some odd lines lie on the board, when line `cut` is its first.
    fn opened(self, even: Set, odd: Set, cut: usize) -> Lines {
        let even_lines = bits(even).map(|i| 2 * i);
        let odd_lines = bits(odd).map(|i| 2 * i + 1);
        even_lines.chain(odd_lines).map(|line| 1 << ((line + self.n - cut) % self.n)).sum()
    }

    fn count_cell(self, pattern: Pattern, row_cut: usize, column_cut: usize) -> u128 {
        let all: Lines = (1 << self.n) - 1;
        let rows = self.opened(pattern.p, pattern.q, row_cut);
        let columns = self.opened(pattern.b, pattern.d, column_cut);
        // Each step of a cut slides the board by one line, which swaps black and white.
        let heavy_parity = (row_cut + column_cut) % 2;
        let heavy = tally(heavy_parity, rows, columns, 0, 0);
        let light = tally(1 - heavy_parity, all ^ rows, all ^ columns, 0, 0);
        u128::from(heavy) * u128::from(light)
    }

    /// The solutions of those cells of a pattern whose cuts count.
    fn count_pattern(self, pattern: Pattern) -> u128 {
        // The empty board has one solution, but no line at which to cut.
        if self.n == 0 {
            return 1;
        }
        let column_cuts = self.cuts(pattern.b);
        let count_row_cut = |s: usize| column_cuts.iter().map(|&t| self.count_cell(pattern, s, t)).sum::<u128>();
        self.cuts(pattern.p).into_iter().map(count_row_cut).sum()
    }
}

// ---- Classes and cuts ----

impl Ring {
    fn turned(self, set: Set, x: usize) -> Set {
        bits(set).map(|i| 1 << ((i + x) % self.h)).sum()
    }

    fn mirrored(self, set: Set, x: usize) -> Set {
        bits(set).map(|i| 1 << ((x + self.h - i) % self.h)).sum()
    }

    /// What each of the n turns and mirrors makes of a set.
    fn images(self, set: Set) -> impl Iterator<Item = Set> {
        (0..self.h).flat_map(move |x| [self.turned(set, x), self.mirrored(set, x)])
    }

    fn class(self, set: Set) -> BTreeSet<Set> {
        self.images(set).collect()
    }

    /// A class is named by its least set.
    fn class_name(self, set: Set) -> Set {
        self.images(set).fold(set, Set::min)
    }

    fn symmetries(self, set: Set) -> usize {
        self.images(set).filter(|&image| image == set).count()
    }

    /// The cuts that count for a set p or b. Its symmetries take these to all the others, each once. That needs them to
    /// start at the axis of a mirror, if the set has one.
    fn cuts(self, set: Set) -> Vec<usize> {
        let mirror = (0..self.h).find(|&x| self.mirrored(set, x) == set);
        let first = mirror.unwrap_or(0) + 1;
        let count = self.n / self.symmetries(set);
        (first..first + count).map(|cut| cut % self.n).collect()
    }

    /// The names of the classes of stems that a set has. A stem is what remains when two members are taken out, and
    /// the fast program shares work among sets that have one in common.
    fn stem_classes(self, set: Set) -> BTreeSet<Set> {
        if size(set) < 2 {
            return BTreeSet::from([0]);
        }
        let stems = less_one_member(set).flat_map(less_one_member);
        stems.map(|stem| self.class_name(stem)).collect()
    }
}

fn less_one_member(set: Set) -> impl Iterator<Item = Set> {
    bits(set).map(move |member| set ^ (1 << member))
}

// ---- The order of the classes ----

/// The classes of stems that one class offers, by their names, each with the worth of the offer.
type Offers = BTreeMap<Set, usize>;

/// One round of a gathering: a class of stems, and the classes that it took, in rising order. All go by their names.
struct Round {
    stem: Set,
    classes: Vec<Set>,
}

/// The stem whose offers are worth the most together, and the least of several such stems.
fn best_stem(classes: &[Set], offers: &BTreeMap<Set, Offers>) -> Option<Set> {
    let mut totals = Offers::new();
    for class in classes {
        for (&stem, &worth) in &offers[class] {
            *totals.entry(stem).or_default() += worth;
        }
    }
    totals.into_iter().max_by_key(|&(stem, total)| (total, Reverse(stem))).map(|(stem, _)| stem)
}

/// Lets the best stem take all the classes that offer it, again and again until none is left.
fn gather(classes: &BTreeSet<Set>, offers: &BTreeMap<Set, Offers>) -> Vec<Round> {
    let mut left: Vec<Set> = classes.iter().copied().collect();
    let mut rounds = Vec::new();
    while let Some(stem) = best_stem(&left, offers) {
        let (taken, others) = left.iter().partition(|&class| offers[class].contains_key(&stem));
        rounds.push(Round { stem, classes: taken });
        left = others;
    }
    rounds
}

/// The names of the classes that tie with one another: one, or two that are each other's complements. They
/// rise, so the first is the place's set b.
type Place = Vec<Set>;

impl Ring {
    /// The names of the classes of sets with `k` members.
    fn classes(self, k: usize) -> BTreeSet<Set> {
        (0..1 << self.h).filter(|&set| size(set) == k).map(|set| self.class_name(set)).collect()
    }

    /// The offers by which the classes are ordered. Together they are worth most for the stem with the largest family.
    fn offers_for_order(self, class: Set) -> Offers {
        let sets = self.class(class).len();
        self.stem_classes(class).into_iter().map(|stem| (stem, sets * self.symmetries(stem))).collect()
    }

    /// Where both colours have as many queens, either may be called heavy, so a set ties with its complement.
    fn place(self, class: Set) -> Place {
        let partner = if 2 * size(class) == self.h { self.class_name(self.complement(class)) } else { class };
        BTreeSet::from([class, partner]).into_iter().collect()
    }

    fn places_in_order(self, classes: &BTreeSet<Set>, steps: &[Round]) -> Vec<Place> {
        let latest_step = |place: &Place| steps.iter().rposition(|step| step.classes.iter().any(|c| place.contains(c)));
        let mut places: Vec<Place> = classes.iter().map(|&class| self.place(class)).collect();
        places.sort_by_cached_key(|place| (place.len(), latest_step(place), place[0]));
        places.dedup();
        places
    }
}

// ---- Tasks ----

/// The tasks of one set b. It has one for each pair of a part of p and a part of q.
struct Group {
    b: Set,
    /// The sets of b's own place.
    tying: BTreeSet<Set>,
    /// The sets of b's own place and of all earlier ones.
    beside: BTreeSet<Set>,
    p_parts: Vec<Vec<Set>>,
    q_parts: Vec<Vec<Set>>,
}

/// The cells that have the group's b, any p and q from these lists, any d beside b, and any cuts that count.
#[derive(Clone, Copy)]
struct Task<'group> {
    group: &'group Group,
    p: &'group [Set],
    q: &'group [Set],
}

fn tasks_of_group(group: &Group) -> impl Iterator<Item = Task<'_>> {
    group.p_parts.iter().flat_map(move |p| group.q_parts.iter().map(move |q| Task { group, p, q }))
}

/// Packs families into parts of at most `limit` sets, and keeps each together as far as it fits.
fn pack(families: &[Vec<Set>], limit: usize) -> Vec<Vec<Set>> {
    let mut parts: Vec<Vec<Set>> = Vec::new();
    for family in families {
        let pieces = family.len().div_ceil(limit);
        let start = |j: usize| family.len() * j / pieces;
        for piece in (0..pieces).map(|j| &family[start(j)..start(j + 1)]) {
            match parts.last_mut() {
                Some(last) if last.len() + piece.len() <= limit => last.extend(piece),
                _ => parts.push(piece.to_vec()),
            }
        }
    }
    parts
}

/// The families, with only those of their sets that are beside b.
fn only_beside(families: &[Vec<Set>], beside: &BTreeSet<Set>) -> Vec<Vec<Set>> {
    families.iter().map(|family| family.iter().copied().filter(|set| beside.contains(set)).collect()).collect()
}

impl Ring {
    /// The most sets p and the most sets q in a task. These sizes suit the fast program. Any others would give the same
    /// total, but other tasks.
    fn limits(self, k: usize) -> (usize, usize) {
        match (self.n, k) {
            (0..=26, _) => (40, 64),
            (28, 7) => (40, 36),
            (28, 8) => (24, 56),
            (28, _) => (12, 42),
            (_, 8) => (12, 36),
            (_, 9) => (12, 28),
            _ => (4, 21),
        }
    }

    /// Every set of the steps' classes, each in the family of the first of its step's stems that it has.
    fn q_families(self, steps: &[Round]) -> Vec<Vec<Set>> {
        let mut families = Vec::new();
        for step in steps {
            let mut left: BTreeSet<Set> = step.classes.iter().flat_map(|&class| self.class(class)).collect();
            for stem in self.class(step.stem) {
                let family: Vec<Set> = left.iter().copied().filter(|&set| set & stem == stem).collect();
                left.retain(|set| !family.contains(set));
                families.push(family);
            }
        }
        families
    }

    /// Light has the even rows p′, so it is the complements of the sets p that should have a stem in common.
    fn offers_for_p(self, class: Set) -> Offers {
        self.stem_classes(self.complement(class)).into_iter().map(|stem| (stem, 1)).collect()
    }

    /// Any one set may stand for its class as p, so each is chosen to leave the round's stem in its complement.
    fn p_family(self, round: &Round) -> Vec<Set> {
        let least_clear_of_stem = |class: Set| self.images(class).filter(|&set| set & round.stem == 0).min();
        round.classes.iter().map(|&class| least_clear_of_stem(class).expect("the class offered the stem")).collect()
    }

    /// A group for each set b with `k` members, in the order of their places.
    fn groups_of_size(self, k: usize) -> Vec<Group> {
        let classes = self.classes(k);
        let order_offers = classes.iter().map(|&class| (class, self.offers_for_order(class))).collect();
        let p_offers = classes.iter().map(|&class| (class, self.offers_for_p(class))).collect();
        let steps = gather(&classes, &order_offers);
        let q_families = self.q_families(&steps);
        let (p_limit, q_limit) = self.limits(k);

        let mut groups = Vec::new();
        let mut classes_beside = BTreeSet::new();
        let mut beside = BTreeSet::new();
        for place in self.places_in_order(&classes, &steps) {
            let tying: BTreeSet<Set> = place.iter().flat_map(|&class| self.class(class)).collect();
            classes_beside.extend(&place);
            beside.extend(&tying);
            let rounds = gather(&classes_beside, &p_offers);
            let p_families: Vec<Vec<Set>> = rounds.iter().map(|round| self.p_family(round)).collect();
            let p_parts = pack(&p_families, p_limit);
            let q_parts = pack(&only_beside(&q_families, &beside), q_limit);
            groups.push(Group { b: place[0], tying, beside: beside.clone(), p_parts, q_parts });
        }
        groups
    }

    /// All the groups, in the order in which their tasks are numbered. Heavy has at least half of the queens, and
    /// never all of them. The board of size 0 is apart: it has one task, whose four sets are empty.
    fn groups(self) -> Vec<Group> {
        if self.n == 0 {
            let (tying, beside) = (BTreeSet::from([0]), BTreeSet::from([0]));
            return vec![Group { b: 0, tying, beside, p_parts: vec![vec![0]], q_parts: vec![vec![0]] }];
        }
        (self.h.div_ceil(2)..self.h).rev().flat_map(|k| self.groups_of_size(k)).collect()
    }

    /// How many cells each cell of this pattern stands for. A symmetry can swap rows with columns, b with d, or heavy
    /// with light. Each swap doubles the weight, unless the pattern that it gives is counted in its own right.
    fn weight(self, group: &Group, Pattern { p, q, b, d }: Pattern) -> u128 {
        let ties = |set: Set| group.tying.contains(&set);
        let factor = |both_are_counted: bool| if both_are_counted { 1 } else { 2 };
        let rows = factor(ties(p) || ties(q));
        let columns = factor(ties(d));
        let sides = factor(self.class_name(self.complement(b)) == b);
        rows * columns * sides
    }

    fn count_task(self, task: Task) -> u128 {
        let mut subtotal = 0;
        for &p in task.p {
            for &q in task.q {
                for &d in &task.group.beside {
                    let pattern = Pattern { p, q, b: task.group.b, d };
                    subtotal += self.weight(task.group, pattern) * self.count_pattern(pattern);
                }
            }
        }
        subtotal
    }
}

// ---- Shards ----

/// Turns a word into one that looks random.
fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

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

/// The tasks at the positions index, index + shards, index + 2 × shards and so on, each with its number.
fn tasks_of_shard(groups: &[Group], index: u64, shards: usize) -> Vec<(u64, Task<'_>)> {
    let all: Vec<Task> = groups.iter().flat_map(tasks_of_group).collect();
    let tasks = all.len() as u64;
    let positions = (index..tasks).step_by(shards);
    positions.map(|position| task_at(position, tasks)).map(|number| (number, all[number as usize])).collect()
}

// ---- The command line ----

fn print_subtotal(ring: Ring, tasks: &[(u64, Task)]) -> io::Result<()> {
    let subtotal: u128 = tasks.iter().map(|&(_, task)| ring.count_task(task)).sum();
    writeln!(io::stdout(), "{subtotal}")
}

fn rising_list<'sets>(sets: impl IntoIterator<Item = &'sets Set>) -> String {
    let sorted: BTreeSet<&Set> = sets.into_iter().collect();
    sorted.into_iter().map(Set::to_string).collect::<Vec<_>>().join(",")
}

fn print_sets(tasks: &[(u64, Task)]) -> io::Result<()> {
    for &(number, Task { group, p, q }) in tasks {
        let (p, q, d) = (rising_list(p), rising_list(q), rising_list(&group.beside));
        writeln!(io::stdout(), "task {number} b={} p={p} q={q} d={d}", group.b)?;
    }
    Ok(())
}

struct Arguments {
    n: usize,
    index: u64,
    shards: usize,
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
    let (index, shards) = shard.split_once('/')?;
    let (index, shards) = (index.parse().ok()?, shards.parse().ok()?);
    let in_range = n <= 30 && n % 2 == 0 && index < shards as u64;
    in_range.then_some(Arguments { n, index, shards, only_sets: words.len() == 3 })
}

fn main() -> ExitCode {
    let Some(Arguments { n, index, shards, only_sets }) = arguments() else {
        eprintln!("usage: ring N I/M [--sets], with N even and from 0 to 30, and I from 0 to M-1");
        return ExitCode::from(2);
    };
    let ring = Ring { n, h: n / 2 };
    let groups = ring.groups();
    let tasks = tasks_of_shard(&groups, index, shards);
    let printed = if only_sets { print_sets(&tasks) } else { print_subtotal(ring, &tasks) };
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("ring: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
