//! Which CPU each pinned worker gets.
//!
//! ```text
//!           socket 0            socket 1
//!           core     core       core     core      Each core has two SMT siblings.
//! compact   0  1     2  3       4  5     6  7      The numbers are workers.
//! spread    0  4     2  6       1  5     3  7
//! ```

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::{fmt, fs};

use super::affinity;
use crate::runner::lock;
use crate::{Error, Result};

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
}

impl Cpu {
    /// What the system does not tell is taken to be one socket, one node and no SMT.
    fn read(sysfs: &Path, number: usize) -> Self {
        let folder = sysfs.join(format!("cpu{number}"));
        let first_number = |file: &str| {
            let text = fs::read_to_string(folder.join("topology").join(file)).ok()?;
            text.trim().split([',', '-']).next()?.parse().ok()
        };
        let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let node = entries.find_map(|entry| entry.file_name().to_str()?.strip_prefix("node")?.parse().ok());
        Self {
            socket: first_number("physical_package_id").unwrap_or(0),
            node: node.unwrap_or(0),
            core: first_number("thread_siblings_list").unwrap_or(number),
            number,
        }
    }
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
        // Reading hundreds of files again for each run would show in its time.
        static KNOWN: Mutex<BTreeMap<usize, Cpu>> = Mutex::new(BTreeMap::new());
        let (mut known, sysfs) = (lock(&KNOWN), Path::new("/sys/devices/system/cpu"));
        let locate = |number: usize| *known.entry(number).or_insert_with(|| Cpu::read(sysfs, number));
        Ok(self.arrange(affinity::allowed_cpus()?.into_iter().map(locate).collect()))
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
        if self == Self::Spread {
            places.sort_unstable();
        }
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
            let ((socket, node, siblings), folder) = (describe(number), sysfs.path().join(format!("cpu{number}")));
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
    fn a_system_that_tells_nothing_is_taken_in_order() {
        let empty = tempfile::tempdir().unwrap();
        assert_eq!(Pinning::Spread.arrange([5, 2, 9].map(|cpu| Cpu::read(empty.path(), cpu)).into()), [2, 5, 9]);
    }
}
