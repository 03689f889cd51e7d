//! The stages of the colour split on each kernel:
//! `cargo bench --bench stages`.

use divan::Bencher;
use nqueens::Kernel;
use nqueens::colour_stages::{Stage, with_stage};

fn main() {
    divan::main();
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
