//! What did a part of the work, when, and at what cost.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use super::lines::field;
use crate::{Kernel, Machine};

/// The commit that this program was built from, where that is known. `-dirty` follows it if the sources had changes.
pub const COMMIT: Option<&str> = option_env!("NQUEENS_COMMIT");

/// The characters of a CPU's name that are kept.
const MAX_CPU_NAME: usize = 128;

/// The work that one process saved in a checkpoint or in the log of a verification, from its start to its last save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stretch {
    /// Random, so that a stretch is known again in a copy of its file.
    pub(crate) id: u64,
    /// The version of the program.
    pub version: String,
    /// The program's [`COMMIT`].
    pub commit: Option<String>,
    /// The name of the [`Kernel`], which may be one that this release lacks.
    pub kernel: String,
    /// The CPU's name for itself.
    pub cpu_model: String,
    /// When it began, to the second.
    pub started: SystemTime,
    /// When it last saved, to the second.
    pub saved: SystemTime,
    /// The tasks that it finished.
    pub tasks: u64,
    /// The CPU time of those tasks, on all threads together.
    pub core_time: Duration,
}

impl Stretch {
    pub(crate) fn begin(kernel: Kernel) -> Self {
        let model = Machine::detect().map(|machine| machine.cpu_model).unwrap_or_default();
        let model: String = model.chars().filter(|letter| !letter.is_control()).take(MAX_CPU_NAME).collect();
        Self {
            id: RandomState::new().hash_one((SystemTime::now(), std::process::id())),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: COMMIT.map(str::to_owned),
            kernel: kernel.to_string(),
            cpu_model: if model.trim().is_empty() { "unknown" } else { model.trim() }.to_owned(),
            started: now(),
            saved: now(),
            tasks: 0,
            core_time: Duration::ZERO,
        }
    }

    pub(crate) fn line(&self) -> String {
        let Self { id, version, kernel, cpu_model, tasks, .. } = self;
        let [started, saved] = [self.started, self.saved].map(humantime::format_rfc3339_seconds);
        let commit = self.commit.as_deref().unwrap_or("unknown");
        let micros = self.core_time.as_micros();
        format!(
            "work id={id:016x} started={started} saved={saved} tasks={tasks} core_us={micros} version={version} \
             commit={commit} kernel={kernel} cpu={cpu_model}"
        )
    }

    fn parse(line: &str) -> Option<Self> {
        let (fields, cpu_model) = line.strip_prefix("work ")?.split_once(" cpu=")?;
        let time = |name| humantime::parse_rfc3339(field(fields, name)?).ok();
        Some(Self {
            id: u64::from_str_radix(field(fields, "id")?, 16).ok()?,
            version: field(fields, "version")?.to_owned(),
            commit: Some(field(fields, "commit")?).filter(|&commit| commit != "unknown").map(str::to_owned),
            kernel: field(fields, "kernel")?.to_owned(),
            cpu_model: cpu_model.to_owned(),
            started: time("started")?,
            saved: time("saved")?,
            tasks: field(fields, "tasks")?.parse().ok()?,
            core_time: Duration::from_micros(field(fields, "core_us")?.parse().ok()?),
        })
    }
}

/// The time, within the years that a date in a file can have, however wrong the clock is.
pub(crate) fn now() -> SystemTime {
    const YEAR_9000: Duration = Duration::from_secs(7030 * 365 * 86_400);
    SystemTime::now().clamp(SystemTime::UNIX_EPOCH, SystemTime::UNIX_EPOCH + YEAR_9000)
}

/// For each stretch, its tasks and the line that gives the most. A file may have a line for every record, so only these
/// are parsed in full.
#[derive(Default)]
pub(crate) struct WorkLines(BTreeMap<u64, (u64, String)>);

impl WorkLines {
    /// False if `line` is no `work` line.
    pub(crate) fn take(&mut self, line: &str) -> bool {
        let id = line.strip_prefix("work ").and_then(|fields| u64::from_str_radix(field(fields, "id")?, 16).ok());
        let Some((id, tasks)) = id.zip(field(line, "tasks").and_then(|tasks| tasks.parse().ok())) else { return false };
        let (most, kept) = self.0.entry(id).or_default();
        if tasks >= *most {
            *most = tasks;
            line.clone_into(kept);
        }
        true
    }

    pub(crate) fn into_stretches(self) -> Stretches {
        Stretches(self.0.into_iter().filter_map(|(id, (_, line))| Some((id, Stretch::parse(&line)?))).collect())
    }
}

/// The latest word on each stretch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stretches(BTreeMap<u64, Stretch>);

impl Stretches {
    pub(crate) fn add(&mut self, stretch: Stretch) {
        if self.0.get(&stretch.id).is_none_or(|known| known.tasks < stretch.tasks) {
            self.0.insert(stretch.id, stretch);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Earliest first.
    pub(crate) fn into_vec(self) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = self.0.into_values().collect();
        stretches.sort_by_key(|stretch| stretch.started);
        stretches
    }
}
