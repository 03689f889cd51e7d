//! Whole counts by kernel, split depth and thread count: `cargo bench --bench counting`.

use nqueens::{Board, Counter, Kernel, Method};

fn main() {
    divan::Divan::default().sample_count(10).config_with_args().main();
}

fn count(counter: Counter, size: usize) -> u128 {
    counter.count(&Board::new(size).unwrap()).unwrap().solutions
}

fn one_to_all_threads() -> impl Iterator<Item = usize> {
    1..=num_cpus::get()
}

#[divan::bench(args = Kernel::usable())]
fn dfs_16_by_kernel(kernel: Kernel) -> u128 {
    count(Counter::new().method(Method::Dfs).kernel(kernel).threads(1), 16)
}

#[divan::bench(args = 1..=nqueens::MAX_SPLIT_ROWS)]
fn dfs_16_by_split_rows(rows: usize) -> u128 {
    count(Counter::new().split_rows(rows), 16)
}

#[divan::bench(args = one_to_all_threads())]
fn dfs_17_by_threads(threads: usize) -> u128 {
    count(Counter::new().method(Method::Dfs).threads(threads), 17)
}

#[divan::bench(args = Kernel::usable())]
fn join_17_by_kernel(kernel: Kernel) -> u128 {
    count(Counter::new().method(Method::Join).kernel(kernel).threads(1), 17)
}

#[divan::bench(args = one_to_all_threads())]
fn join_18_by_threads(threads: usize) -> u128 {
    count(Counter::new().method(Method::Join).threads(threads), 18)
}

#[divan::bench(args = Kernel::usable())]
fn colour_18_by_kernel(kernel: Kernel) -> u128 {
    count(Counter::new().method(Method::Colour).kernel(kernel).threads(1), 18)
}

#[divan::bench(args = one_to_all_threads())]
fn colour_19_by_threads(threads: usize) -> u128 {
    count(Counter::new().method(Method::Colour).threads(threads), 19)
}

#[divan::bench(args = Kernel::usable())]
fn ring_18_by_kernel(kernel: Kernel) -> u128 {
    count(Counter::new().method(Method::Ring).kernel(kernel).threads(1), 18)
}

#[divan::bench(args = one_to_all_threads())]
fn ring_20_by_threads(threads: usize) -> u128 {
    count(Counter::new().method(Method::Ring).threads(threads), 20)
}
