#![allow(dead_code, missing_docs)]
mod bits;
mod board;
mod cancel;
mod dfs;
mod error;
mod join;
mod kernel;
mod random;
mod simd;
mod square;
pub use {board::*, cancel::*, dfs::*, error::*, kernel::*, square::*};
pub fn tmp(n: usize, m: &str, k: Kernel, every: u64) -> u128 {
    let b = Board::new(n).unwrap();
    let c = Cancel::new();
    let be = k.backend().unwrap();
    if m == "dfs" {
        let p = dfs::Plan::new(&b, 2, Symmetry::Full);
        let mut s = dfs::Search::default();
        (0..p.len())
            .flat_map(|i| p.task(i))
            .map(|(b, w)| w as u128 * kernel::dispatch!(be, v => s.count(v, &b, &c)).unwrap())
            .sum()
    } else {
        let p = join::Plan::new(&b);
        let mut s = join::Search::new(n, 4 << 30);
        (0..p.len())
            .filter(|&i| random::mix(i + 1) % every == 0)
            .map(|i| kernel::dispatch!(be, v => s.count(v, &p.task(i), &c)).unwrap())
            .sum::<u128>()
            * every as u128
    }
}
