//! The options that several commands share.

use clap::Args;
use nqueens::{Counter, Kernel, MAX_SPLIT_ROWS, MAX_THREADS, Pinning, Shard, Symmetry};

use super::values::{self, Auto, KERNELS, MethodName, SYMMETRIES, name, one_of, within};

#[derive(Args)]
pub struct Threads {
    /// Worker threads, 1 to 4096; 0 takes RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK, else the usable CPUs
    #[arg(short, long, value_name = "T", default_value = "0", value_parser = within(0..=MAX_THREADS))]
    pub threads: usize,
}

#[derive(Args)]
pub struct Hardware {
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = one_of(KERNELS))]
    kernel: Auto<Kernel>,
    /// Cap on the whole run, such as 512MiB or 8G [default: half the memory]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

#[derive(Args)]
pub struct Pin {
    /// Keep each worker on one CPU: compact fills a core and a socket first, spread shares them last (Linux)
    #[arg(long = "pin", value_name = "HOW")]
    #[arg(value_parser = one_of(&[("compact", Pinning::Compact), ("spread", Pinning::Spread)]))]
    how: Option<Pinning>,
}

/// The options that shape the work of a count.
#[derive(Args)]
pub struct Work {
    #[command(flatten)]
    threads: Threads,
    /// dfs searches the subtrees of the first rows; join pairs half boards; colour multiplies the counts of the two
    /// colours of square; ring does that twice as fast on open boards of even size; auto takes the one expected to be fastest
    #[arg(long, default_value = "auto", value_parser = name::<MethodName>())]
    method: MethodName,
    /// Rows split into subtrees, 1 to 6; implies dfs [default: 2, or more for many threads and saved runs]
    #[arg(long, value_name = "K", value_parser = within(1..=MAX_SPLIT_ROWS))]
    split_rows: Option<usize>,
    /// Symmetry to use; implies dfs [default: full]
    #[arg(long, value_parser = one_of(SYMMETRIES))]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    hardware: Hardware,
    /// Do only part I of M, with I from 0
    #[arg(long, value_name = "I/M", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
}

/// `counter` with `setting` applied, if there is a value for it.
pub fn with<T>(counter: Counter, setting: impl FnOnce(Counter, T) -> Counter, value: Option<T>) -> Counter {
    match value {
        Some(value) => setting(counter, value),
        None => counter,
    }
}

impl Hardware {
    pub fn apply(&self, counter: Counter) -> Counter {
        crate::allocator::advise_cap();
        with(with(counter, Counter::kernel, self.kernel), Counter::memory, self.memory)
    }
}

impl Pin {
    pub fn apply(&self, counter: Counter) -> Counter {
        with(counter, Counter::pin, self.how)
    }

    pub fn name(&self) -> Option<String> {
        self.how.map(|pinning| pinning.to_string())
    }
}

impl Work {
    pub fn apply(&self, counter: Counter) -> Counter {
        let counter = self.hardware.apply(counter).threads(self.threads.threads);
        let counter = with(counter, Counter::method, self.method.get());
        let counter = with(counter, Counter::split_rows, self.split_rows);
        let counter = with(counter, Counter::symmetry, self.symmetry);
        with(counter, Counter::shard, self.shard)
    }
}
