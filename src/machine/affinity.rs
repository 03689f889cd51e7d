//! The CPUs that a thread may run on.

pub(super) use system::allowed_cpus;
pub(crate) use system::pin_this_thread;

#[cfg(target_os = "linux")]
mod system {
    use rustix::io::Errno;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    use crate::{Error, Result};

    pub(crate) fn allowed_cpus() -> Result<Vec<usize>> {
        let mask = sched_getaffinity(None).map_err(|cause| {
            Error::Invalid(format!("cannot pin threads, as the system hides their CPUs: {cause}; run without pinning"))
        })?;
        Ok((0..CpuSet::MAX_CPU).filter(|&cpu| mask.is_set(cpu)).collect())
    }

    /// The thread is on `cpu` when this returns.
    pub(crate) fn pin_this_thread(cpu: usize) -> Result<()> {
        let outcome = if cpu < CpuSet::MAX_CPU {
            let mut mask = CpuSet::new();
            mask.set(cpu);
            sched_setaffinity(None, &mask)
        } else {
            Err(Errno::INVAL)
        };
        outcome
            .map_err(|cause| Error::Invalid(format!("cannot pin a thread to CPU {cpu}: {cause}; run without pinning")))
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use crate::{Error, Result};

    pub(crate) fn allowed_cpus() -> Result<Vec<usize>> {
        let system = std::env::consts::OS;
        Err(Error::Invalid(format!("cannot pin threads on {system}, only on Linux; run without pinning")))
    }

    pub(crate) fn pin_this_thread(_cpu: usize) -> Result<()> {
        allowed_cpus().map(drop)
    }
}
