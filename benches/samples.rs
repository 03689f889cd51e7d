//! The core time of large counts by `colour` and by `ring`, extrapolated from small random pieces of each.
//!
//! The two take turns, so that they share the machine's noise. Each draws its tasks evenly from its whole plan.
//!
//! `cargo bench --bench samples` takes some minutes for each size and kernel. After `--`, sizes and the names of kernels
//! narrow it down, `samples=S` sets the number of samples, and `memory=M` gives each worker M MiB.

use nqueens::samples::Sampler;
use nqueens::{Kernel, Method};

const METHODS: [Method; 2] = [Method::Colour, Method::Ring];

/// Each size, and for each method the share of its sweeps that are run: one in so many.
const SIZES: [(usize, [usize; 2]); 4] = [(24, [8, 10]), (26, [20, 40]), (28, [40, 100]), (30, [50, 100])];

const SAMPLES: u64 = 600;
const MEBIBYTES: u64 = 1024;

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let setting = |name: &str| words.iter().find_map(|word| word.strip_prefix(name)?.parse().ok());
    let samples = setting("samples=").unwrap_or(SAMPLES);
    let bytes = (setting("memory=").unwrap_or(MEBIBYTES) << 20) as usize;
    let kernels = Kernel::usable().into_iter().rev().take(2).filter(|&kernel| kernel != Kernel::Scalar).collect();

    println!(" n  kernel   colour, core-hours     ring, core-hours   colour/ring");
    for (size, every) in chosen(SIZES.to_vec(), &words, |(size, _)| size.to_string()) {
        for kernel in chosen(Vec::clone(&kernels), &words, Kernel::to_string) {
            let mut samplers = METHODS.map(|method| Sampler::new(size, method, kernel, bytes));
            let mut hours = [Vec::new(), Vec::new()];
            for stretch in 0..samples {
                for method in 0..METHODS.len() {
                    hours[method].push(samplers[method].sample(stretch, samples, every[method]) / 3600.0);
                }
            }
            let [(colour, colour_error), (ring, ring_error)] = hours.map(|hours| mean_and_error(&hours));
            let ratio = colour / ring;
            let ratio_error = ratio * (colour_error / colour).hypot(ring_error / ring);
            println!(
                "{size}  {kernel:6}  {colour:9.2} ± {colour_error:7.2}  {ring:9.2} ± {ring_error:7.2}   \
                 {ratio:.2} ± {ratio_error:.2}"
            );
        }
    }
}

/// Those of `all` that the `words` name, or all if they name none.
fn chosen<T>(all: Vec<T>, words: &[String], name: impl Fn(&T) -> String) -> Vec<T> {
    let (named, others): (Vec<T>, Vec<T>) = all.into_iter().partition(|one| words.contains(&name(one)));
    if named.is_empty() { others } else { named }
}

/// The mean, and its standard error. The samples are spread evenly, so only the differences between neighbours are luck.
fn mean_and_error(samples: &[f64]) -> (f64, f64) {
    let len = samples.len() as f64;
    let squares: f64 = samples.windows(2).map(|pair| (pair[0] - pair[1]).powi(2)).sum();
    (samples.iter().sum::<f64>() / len, (squares / (2.0 * (len - 1.0)) / len).sqrt())
}
