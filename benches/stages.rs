//! The stages of the join and of the colour split on each kernel:
//! `cargo bench --features bench-internals --bench stages`.

use divan::Bencher;
use divan::counter::ItemsCount;
use nqueens::Kernel;
use nqueens::colour_stages::{Stage, with_stage};
use nqueens::stages::Stages;

const SIZE: usize = 20;

fn main() {
    divan::main();
}

/// An item is a half board.
#[divan::bench(args = Kernel::usable())]
fn enumerate(bencher: Bencher, kernel: Kernel) {
    let mut stages = Stages::new(SIZE, kernel);
    bencher.counter(ItemsCount::new(stages.lists[0].len())).bench_local(|| stages.enumerate());
}

/// An item is a pair of halves, looked at or not.
#[divan::bench(args = Kernel::usable())]
fn split(bencher: Bencher, kernel: Kernel) {
    let mut stages = Stages::new(SIZE, kernel);
    let lists = stages.lists.clone();
    let pairs = ItemsCount::new(lists[0].len() * lists[1].len());
    bencher.counter(pairs).with_inputs(|| lists.clone()).bench_local_refs(|lists| stages.split(lists));
}

/// An item is a query against a full block, with 26 bits live.
#[divan::bench(args = Kernel::usable())]
fn probe(bencher: Bencher, kernel: Kernel) {
    let mut stages = Stages::new(SIZE, kernel);
    let narrow = |word: &u64| (word & 0x1FFF | word >> 32 << 13 & 0x3FF_E000) as u32;
    let [block, queries]: [Vec<u32>; 2] =
        [0, 1].map(|side| stages.lists[side].iter().step_by(7).take(512).map(narrow).collect());
    bencher.counter(ItemsCount::new(queries.len())).bench_local(|| stages.probe(&block, &queries));
}

#[divan::bench_group]
mod colour {
    use super::{Bencher, Kernel, Stage, with_stage};

    const SIZE: usize = 26;

    #[divan::bench(args = Kernel::usable())]
    fn roots(bencher: Bencher, kernel: Kernel) {
        with_stage(SIZE, kernel, Stage::Roots, |work| bencher.bench_local(work));
    }

    #[divan::bench(args = Kernel::usable())]
    fn lists(bencher: Bencher, kernel: Kernel) {
        with_stage(SIZE, kernel, Stage::Lists, |work| bencher.bench_local(work));
    }

    #[divan::bench(args = Kernel::usable())]
    fn pairs(bencher: Bencher, kernel: Kernel) {
        with_stage(SIZE, kernel, Stage::Pairs, |work| bencher.bench_local(work));
    }

    #[divan::bench(args = Kernel::usable())]
    fn triples(bencher: Bencher, kernel: Kernel) {
        with_stage(SIZE, kernel, Stage::Triples, |work| bencher.bench_local(work));
    }

    #[divan::bench(args = Kernel::usable())]
    fn products(bencher: Bencher, kernel: Kernel) {
        with_stage(SIZE, kernel, Stage::Products, |work| bencher.bench_local(work));
    }
}
