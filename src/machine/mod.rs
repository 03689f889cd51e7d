//! What this process may use of the machine.

mod affinity;
mod busy;
mod topology;

use std::collections::BTreeSet;
use std::path::Path;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

pub(crate) use affinity::pin_this_thread;
pub use busy::CpuShare;
pub use topology::Pinning;

use crate::{Error, Result};

/// The most worker threads that a run may have.
pub const MAX_THREADS: usize = 4096;

/// No more threads than this are started for each CPU. More would count no faster, and would take many seconds to stop:
/// an idle rayon thread looks through the queues of all the others.
pub(crate) const THREADS_PER_CPU: usize = 128;

/// A description of the machine, for reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// The CPU's name for itself, or `unknown`. Where the cores have different names, they are joined by ` + `.
    pub cpu_model: String,
    /// The logical CPUs that this process may use, after affinity and container quotas. On Windows they are those of
    /// one processor group, so at most 64.
    pub logical_cpus: usize,
    /// The physical cores of the whole machine, whatever this process may use.
    pub physical_cores: usize,
    /// Of the CPUs that affinity allows, those on the slow cores of a machine that has fast and slow ones. It is 0
    /// where the system does not tell.
    pub slow_cpus: usize,
    /// The threads that a run gets unless told otherwise.
    pub default_threads: usize,
    /// The memory of the machine, or less where a cgroup or `ulimit` says so.
    pub memory_bytes: u64,
    /// The cap that a run gets unless told otherwise.
    pub default_memory_bytes: u64,
}

impl Machine {
    /// Asks the system. Fails if an environment variable sets an unusable thread count.
    pub fn detect() -> Result<Self> {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        Ok(Self {
            cpu_model: model(system.cpus().iter().map(|cpu| cpu.brand())),
            logical_cpus: cpus(),
            physical_cores: topology::physical_cores().or_else(System::physical_core_count).unwrap_or_else(cpus),
            slow_cpus: topology::slow_cpus(),
            default_threads: default_threads()?,
            memory_bytes: memory(),
            default_memory_bytes: default_memory(),
        })
    }
}

fn model<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: BTreeSet<&str> = names.map(str::trim).filter(|name| !name.is_empty()).collect();
    if names.is_empty() { "unknown".to_owned() } else { Vec::from_iter(names).join(" + ") }
}

pub(crate) fn default_threads() -> Result<usize> {
    for name in ["RAYON_NUM_THREADS", "SLURM_CPUS_PER_TASK"] {
        let value = std::env::var(name).unwrap_or_default();
        match value.trim().parse() {
            Ok(threads @ 1..=MAX_THREADS) => return Ok(startable_threads(threads)),
            Ok(0) => {}
            Err(_) if value.trim().is_empty() => {}
            _ => {
                let remedy = format!("set it to a number from 1 to {MAX_THREADS}, or unset it");
                return Err(Error::Invalid(format!("{name} is {value:?}, which is no thread count; {remedy}")));
            }
        }
    }
    Ok(cpus().min(MAX_THREADS))
}

/// Those of the threads `asked` for that are started.
pub(crate) fn startable_threads(asked: usize) -> usize {
    // Counting the CPUs takes longer than counting a small board.
    if asked <= THREADS_PER_CPU { asked } else { asked.min(THREADS_PER_CPU * cpus()) }
}

/// The CPUs that affinity and quotas allow. Only the standard library sees the quota of an enclosing cgroup, which is
/// where Slurm and Kubernetes set it.
pub(crate) fn cpus() -> usize {
    num_cpus::get().min(std::thread::available_parallelism().map_or(usize::MAX, usize::from))
}

pub(crate) fn default_memory() -> u64 {
    memory() / 2
}

fn memory() -> u64 {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [cgroup_limit(Path::new("/sys/fs/cgroup"), &groups), process_limit()];
    limits.into_iter().flatten().fold(system.total_memory(), u64::min)
}

/// The lesser of `ulimit -v` and `ulimit -d`, which Slurm passes on to a job from the shell that submits it.
#[cfg(all(unix, not(target_os = "openbsd")))]
fn process_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn process_limit() -> Option<u64> {
    None
}

/// The tightest limit on any group above the process. Slurm sets it on the job, some levels up from the step.
fn cgroup_limit(mount: &Path, groups: &str) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let files: &[&str] = match controllers {
            // Past `memory.high` a process is not killed, but slowed to a crawl.
            "" => &["memory.max", "memory.high"],
            "memory" => &["memory.limit_in_bytes"],
            _ => return None,
        };
        let folders = Path::new(group).ancestors().map(|group| mount.join(controllers).join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse::<u64>().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_names_every_kind_of_core_and_is_never_blank() {
        assert_eq!(model(["Cortex-A55", "Cortex-A55 ", "Cortex-A76"].into_iter()), "Cortex-A55 + Cortex-A76");
        assert_eq!(model(["", " "].into_iter()), "unknown");
    }

    #[test]
    fn the_limit_of_an_enclosing_group_applies() {
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "4096\n"),
            ("job/step/memory.max", "max\n"),
            ("job/slowed/memory.high", "1024\n"),
            ("memory/job/memory.limit_in_bytes", "8192\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit(mount.path(), "0::/job/step\n"), Some(4096));
        assert_eq!(cgroup_limit(mount.path(), "0::/job/slowed/step\n"), Some(1024));
        assert_eq!(cgroup_limit(mount.path(), "5:cpu:/job\n4:memory:/job/step\n"), Some(8192));
        assert_eq!(cgroup_limit(mount.path(), "0::/\n"), None);
    }
}
