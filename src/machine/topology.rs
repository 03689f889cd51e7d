//! Which CPU each pinned worker gets.
//!
//! ```text
//!           socket 0            socket 1
//!           core     core       core     core      Each core has two SMT siblings.
//! compact   0  1     2  3       4  5     6  7      The numbers are workers.
//! spread    0  4     2  6       1  5     3  7
//! ```
//!
//! Where there are fast and slow cores, the fast ones come first, so that one thread is measured on a fast one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs};

use super::affinity;
use crate::{Error, Result};

const SYSFS: &str = "/sys/devices/system/cpu";

/// A core is slow below this share of the fastest one's speed. Cores of one kind differ by a few percent in their top
/// clock, and the small cores of a hybrid CPU by a fifth or more.
const SLOW_PERCENT: usize = 85;

/// An order in which workers take the CPUs that this process may use, for [`Counter::pin`](crate::Counter::pin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pinning {
    /// Fill the SMT siblings of a core, then the cores of a NUMA node, then the nodes of a socket.
    Compact,
    /// Take turns among the sockets and their nodes, and use no core twice until all are in use.
    Spread,
}

/// A logical CPU, after all that it is part of, largest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cpu {
    socket: usize,
    node: usize,
    /// The least number among its siblings.
    core: usize,
    number: usize,
    /// The scheduler's rating and the top clock, each 0 if the system does not tell it.
    speeds: [usize; 2],
}

impl Cpu {
    /// What the system does not tell is taken to be one socket, one node and no SMT.
    fn read(sysfs: &Path, number: usize) -> Self {
        let folder = sysfs.join(format!("cpu{number}"));
        let first_number = |file: &str| {
            let text = fs::read_to_string(folder.join(file)).ok()?;
            text.trim().split([',', '-']).next()?.parse().ok()
        };
        let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let node = entries.find_map(|entry| entry.file_name().to_str()?.strip_prefix("node")?.parse().ok());
        Self {
            socket: first_number("topology/physical_package_id").unwrap_or(0),
            node: node.unwrap_or(0),
            core: first_number("topology/thread_siblings_list").unwrap_or(number),
            number,
            speeds: ["cpu_capacity", "cpufreq/cpuinfo_max_freq"].map(|file| first_number(file).unwrap_or(0)),
        }
    }

    /// All that this thread may use.
    fn allowed() -> Result<Vec<Self>> {
        // Reading hundreds of files again for each run would show in its time.
        static KNOWN: Mutex<BTreeMap<usize, Cpu>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let locate = |number: usize| *known.entry(number).or_insert_with(|| Self::read(Path::new(SYSFS), number));
        Ok(affinity::allowed_cpus()?.into_iter().map(locate).collect())
    }
}

/// The numbers of those among `cpus` that are slow beside the others.
fn slow(cpus: &[Cpu]) -> BTreeSet<usize> {
    let best = [0, 1].map(|kind| cpus.iter().map(|cpu| cpu.speeds[kind]).max().unwrap_or(0));
    let is_slow =
        |cpu: &&Cpu| cpu.speeds.iter().zip(best).any(|(&own, best)| own > 0 && own * 100 < best * SLOW_PERCENT);
    cpus.iter().filter(is_slow).map(|cpu| cpu.number).collect()
}

pub(super) fn slow_cpus() -> usize {
    Cpu::allowed().map_or(0, |cpus| slow(&cpus).len())
}

/// The cores of the whole machine, on Linux. `/proc/cpuinfo` has them only on x86.
pub(super) fn physical_cores() -> Option<usize> {
    cores_in(Path::new(SYSFS))
}

fn cores_in(sysfs: &Path) -> Option<usize> {
    let siblings = |cpu: fs::DirEntry| fs::read_to_string(cpu.path().join("topology/thread_siblings_list")).ok();
    let cores: BTreeSet<String> = fs::read_dir(sysfs).ok()?.flatten().filter_map(siblings).collect();
    (!cores.is_empty()).then_some(cores.len())
}

impl Pinning {
    /// A CPU for each of `threads`.
    pub(crate) fn place(self, threads: usize) -> Result<Vec<usize>> {
        let cpus = self.order()?;
        cpus.get(..threads).map(<[usize]>::to_vec).ok_or_else(|| {
            let cause =
                format!("cannot pin {threads} threads to a CPU each, as this process may use only {}", cpus.len());
            Error::Invalid(format!("{cause}; ask for fewer threads, or run without pinning"))
        })
    }

    /// All the CPUs that this thread may use.
    pub(crate) fn order(self) -> Result<Vec<usize>> {
        Ok(self.arrange(Cpu::allowed()?))
    }

    fn arrange(self, mut cpus: Vec<Cpu>) -> Vec<usize> {
        cpus.sort_unstable();
        // Places are counted among these CPUs alone, so a core whose first sibling is not allowed is still a free core.
        let mut places = Vec::new();
        for socket in cpus.chunk_by(|one, next| one.socket == next.socket) {
            for (nth_node, node) in socket.chunk_by(|one, next| one.node == next.node).enumerate() {
                for (nth_core, core) in node.chunk_by(|one, next| one.core == next.core).enumerate() {
                    places.extend(
                        core.iter().enumerate().map(|(nth_sibling, &cpu)| (nth_sibling, nth_core, nth_node, cpu)),
                    );
                }
            }
        }
        let slow = slow(&cpus);
        if self == Self::Spread {
            places.sort_unstable();
        }
        // The sort is stable, so each kind of core keeps its order. Spreading still takes any core before a sibling.
        places.sort_by_key(|&(nth_sibling, .., cpu)| {
            (self == Self::Spread && nth_sibling > 0, slow.contains(&cpu.number))
        });
        places.into_iter().map(|(.., cpu)| cpu.number).collect()
    }
}

impl fmt::Display for Pinning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compact => "compact",
            Self::Spread => "spread",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The compact and the spread order of `allowed`, where `describe` gives a CPU's socket, node and siblings.
    fn orders(allowed: &[usize], describe: impl Fn(usize) -> (usize, usize, String)) -> [Vec<usize>; 2] {
        let sysfs = tempfile::tempdir().unwrap();
        for &number in allowed {
            let (socket, node, siblings) = describe(number);
            let folder = sysfs.path().join(format!("cpu{number}"));
            fs::create_dir_all(folder.join("topology")).unwrap();
            fs::create_dir(folder.join(format!("node{node}"))).unwrap();
            fs::write(folder.join("topology/physical_package_id"), format!("{socket}\n")).unwrap();
            fs::write(folder.join("topology/thread_siblings_list"), siblings + "\n").unwrap();
        }
        let cpus: Vec<Cpu> = allowed.iter().map(|&number| Cpu::read(sysfs.path(), number)).collect();
        [Pinning::Compact, Pinning::Spread].map(|pinning| pinning.arrange(cpus.clone()))
    }

    const EIGHT: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

    /// Two sockets of two cores, whose second siblings are numbered after all the first.
    fn two_sockets(cpu: usize) -> (usize, usize, String) {
        (cpu % 4 / 2, cpu % 4 / 2, format!("{},{}", cpu % 4, cpu % 4 + 4))
    }

    #[test]
    fn two_sockets_with_smt_in_either_numbering() {
        assert_eq!(orders(&EIGHT, two_sockets), [[0, 4, 1, 5, 2, 6, 3, 7], [0, 2, 1, 3, 4, 6, 5, 7]]);
        let siblings_adjoin = |cpu: usize| (cpu / 4, cpu / 4, format!("{}-{}", cpu & !1, cpu | 1));
        assert_eq!(orders(&EIGHT, siblings_adjoin), [EIGHT, [0, 4, 2, 6, 1, 5, 3, 7]]);
    }

    #[test]
    fn a_socket_may_have_several_nodes() {
        assert_eq!(orders(&EIGHT, |cpu| (cpu / 4, cpu / 2, cpu.to_string())), [EIGHT, [0, 4, 2, 6, 1, 5, 3, 7]]);
        assert_eq!(orders(&EIGHT[..4], |cpu| (0, cpu % 2, cpu.to_string())), [[0, 2, 1, 3], [0, 1, 2, 3]]);
    }

    #[test]
    fn only_allowed_cpus_are_used_and_a_lone_sibling_is_a_whole_core() {
        assert_eq!(orders(&[0, 4, 5, 7], two_sockets), [[0, 4, 5, 7], [0, 7, 5, 4]]);
    }

    #[test]
    fn cores_without_smt_come_before_second_siblings() {
        let hybrid = |cpu: usize| (0, 0, if cpu < 4 { format!("{}-{}", cpu & !1, cpu | 1) } else { cpu.to_string() });
        assert_eq!(orders(&EIGHT[..6], hybrid)[1], [0, 2, 4, 5, 1, 3]);
    }

    #[test]
    fn fast_cores_come_first_and_a_favoured_core_is_no_other_kind() {
        for (file, speeds) in [("cpu_capacity", [446, 446, 1000, 1024]), ("cpufreq/cpuinfo_max_freq", [43, 43, 55, 58])]
        {
            let sysfs = tempfile::tempdir().unwrap();
            let cpus = [0, 1, 2, 3].map(|number| {
                let folder = sysfs.path().join(format!("cpu{number}"));
                fs::create_dir_all(folder.join("cpufreq")).unwrap();
                fs::write(folder.join(file), format!("{}\n", speeds[number])).unwrap();
                Cpu::read(sysfs.path(), number)
            });
            assert_eq!([Pinning::Compact, Pinning::Spread].map(|it| it.arrange(cpus.into())), [[2, 3, 0, 1]; 2]);
            assert_eq!([&cpus[..], &cpus[..2], &cpus[2..]].map(|cpus| slow(cpus).len()), [2, 0, 0]);
        }
    }

    #[test]
    fn siblings_are_one_physical_core() {
        let sysfs = tempfile::tempdir().unwrap();
        assert_eq!(cores_in(sysfs.path()), None);
        for (number, siblings) in ["0-1", "0-1", "2", "3"].into_iter().enumerate() {
            let folder = sysfs.path().join(format!("cpu{number}/topology"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("thread_siblings_list"), siblings).unwrap();
        }
        assert_eq!(cores_in(sysfs.path()), Some(3));
    }

    #[test]
    fn a_system_that_tells_nothing_is_taken_in_order() {
        let empty = tempfile::tempdir().unwrap();
        assert_eq!(Pinning::Spread.arrange([5, 2, 9].map(|cpu| Cpu::read(empty.path(), cpu)).into()), [2, 5, 9]);
    }
}
