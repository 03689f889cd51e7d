//! The advice that `estimate` gives for a cluster.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use nqueens::{Estimate, MAX_THREADS};
use serde::Serialize;

use crate::cli::values::within;
use crate::cli::{human, time_limit, wrong_usage};

const MAX_CORES: usize = 10_000_000;

/// The most that Slurm's own process takes of a job's memory, by sbatch(1).
const SCHEDULER_MIB: u64 = 200;

#[derive(Args)]
#[group(multiple = true, conflicts_with = "shard")]
pub struct Cluster {
    /// Advise on shards and memory for C cores in all [default: the threads]
    #[arg(long, value_name = "C", value_parser = within(1..=MAX_CORES))]
    cores: Option<usize>,
    /// Advise for jobs that must end within TIME, such as 12h or 1-00:00:00
    #[arg(long, value_name = "TIME", value_parser = time_limit::parse)]
    time_limit: Option<Duration>,
    /// Advise for jobs of J cores [default: 1, or more to stay within 1000 jobs]
    #[arg(long, value_name = "J", value_parser = within(1..=MAX_THREADS))]
    pub job_cores: Option<usize>,
}

#[derive(Serialize)]
pub struct Advice {
    cores: usize,
    time_limit_seconds: Option<f64>,
    shards: u32,
    job_cores: usize,
    job_memory_bytes: u64,
    job_seconds: f64,
    run_seconds: f64,
    pub fits_time_limit: bool,
}

impl Cluster {
    /// Refuses before the sample is taken what `advise` would refuse after it.
    pub fn check(&self) -> Result<()> {
        match self.cores.zip(self.job_cores) {
            Some((cores, job_cores)) if job_cores > cores => Err(wrong_usage(format!(
                "a job cannot have {job_cores} of {cores} cores; --cores is the number in all"
            ))),
            _ => Ok(()),
        }
    }

    /// Nothing, unless an option asks for it.
    pub fn advise(&self, estimate: &Estimate) -> Result<Option<Advice>> {
        if (self.cores, self.time_limit, self.job_cores) == (None, None, None) {
            return Ok(None);
        }
        let cores = self.cores.or(self.job_cores).unwrap_or(estimate.threads);
        let advice = estimate.advise(cores, self.job_cores, self.time_limit)?;
        Ok(Some(Advice {
            cores,
            time_limit_seconds: self.time_limit.map(|limit| limit.as_secs_f64()),
            shards: advice.shards,
            job_cores: advice.job_cores,
            job_memory_bytes: advice.job_memory_bytes,
            job_seconds: advice.job_seconds,
            run_seconds: advice.run_seconds,
            fits_time_limit: advice.fits_time_limit,
        }))
    }
}

impl Advice {
    pub fn fields(&self) -> [(&'static str, String); 4] {
        let Self { shards, job_cores, .. } = *self;
        let array = human::plural(shards, "shard");
        let cores = human::plural(job_cores, "core");
        let job = human::seconds(self.job_seconds);
        let memory = self.job_memory_bytes >> 20;
        // The cap leaves the system a tenth of the job's memory besides, as `examples/slurm.sh` does.
        let reserved = (10 * (memory + SCHEDULER_MIB)).div_ceil(9);
        let busy_cores = self.cores.min(shards as usize * job_cores);
        [
            ("a cluster", format!("{array} for examples/slurm.sh, each a job of about {job} on {cores}")),
            ("job memory", format!("reserve {reserved} MiB")),
            ("job options", format!("--shard I/{shards} --threads {job_cores} --memory {memory}MiB --checkpoint FILE")),
            ("all jobs", format!("{} on {}", human::seconds(self.run_seconds), human::plural(busy_cores, "core"))),
        ]
    }
}
