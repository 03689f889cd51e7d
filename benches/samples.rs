//! The core time of large counts by the colour split, extrapolated from fixed samples of their tasks.
//!
//! `cargo bench --bench samples` takes some minutes. After `--`, sizes and the names of kernels narrow it down.

use std::time::Duration;

use nqueens::{Board, Counter, Kernel, Method, Shard};

/// Each size, and the number of shards of which the first is its sample.
const SAMPLES: [(usize, u32); 5] = [(22, 20), (23, 60), (24, 150), (26, 1500), (28, 30_000)];

fn main() -> nqueens::Result<()> {
    let words: Vec<String> = std::env::args().collect();
    let chosen = |names: Vec<String>| -> Vec<bool> {
        let is_named = |name: &String| words.contains(name);
        names.iter().map(|name| is_named(name) || !names.iter().any(is_named)).collect()
    };
    let kernels: Vec<Kernel> = Kernel::usable().into_iter().rev().take(2).collect();
    let are_kernels_chosen = chosen(kernels.iter().map(Kernel::to_string).collect());
    println!(" n  kernel  tasks  longest task  core-seconds of the whole count");
    for ((size, shards), is_size_chosen) in SAMPLES.into_iter().zip(chosen(SAMPLES.map(|it| it.0.to_string()).into())) {
        for (&kernel, _) in
            kernels.iter().zip(&are_kernels_chosen).filter(|&(_, &is_chosen)| is_chosen && is_size_chosen)
        {
            let counter = Counter::new().method(Method::Colour).kernel(kernel).threads(1).timeline(true);
            let count = counter.shard(Shard::new(0, shards)?).count(&Board::new(size)?)?;
            let times = || count.timeline.iter().map(|task| task.duration);
            let longest = times().max().unwrap_or_default();
            let sum = times().sum::<Duration>();
            println!(
                "{size}  {kernel:6}  {:5}  {:10.2} s  {:.0}",
                count.tasks,
                longest.as_secs_f64(),
                sum.as_secs_f64() * f64::from(shards)
            );
        }
    }
    Ok(())
}
