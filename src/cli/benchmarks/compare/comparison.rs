//! Which results of the sweeps stand side by side, and what a reader must know about them.

use anyhow::Result;

use super::Named;
use super::ratio::Ratio;
use crate::cli::benchmarks::plot::{Figure, Series};
use crate::cli::benchmarks::scale::report::{Report, Row};
use crate::cli::benchmarks::scale::stats::Mode;
use crate::cli::benchmarks::scale::work;
use crate::cli::benchmarks::table::warning_notes;
use crate::cli::{human, wrong_usage};
use crate::escape::escaped;

pub struct Comparison<'a> {
    /// One for each sweep, or for each depth of a sweep that is alone.
    pub sides: Vec<Side<'a>>,
    pub sweeps: &'a [Named],
    pub notes: Vec<String>,
}

/// One depth of one sweep.
pub struct Side<'a> {
    pub sweep: &'a Named,
    pub rows: &'a [Row],
    /// For each row, its time over the first sweep's on as many threads.
    pub ratios: Vec<Option<Ratio>>,
    pub is_same_work: bool,
}

/// All that decides how much work a run is. A split only divides it.
fn aspects(report: &Report) -> [(&'static str, String); 6] {
    let setup = &report.setup;
    [
        ("n", setup.n.to_string()),
        ("method", setup.method.clone()),
        ("symmetry", setup.symmetry.clone().unwrap_or_default()),
        ("mode", report.conditions.mode.name().to_owned()),
        ("shard", report.conditions.shard.clone().unwrap_or_else(|| work::WHOLE.to_owned())),
        ("solutions", setup.solutions.clone()),
    ]
}

/// How the work of `report` differs from that of `first`.
fn differences(report: &Report, first: &Report) -> Vec<String> {
    // Another size or shard has other solutions, and only one method has a symmetry, so those go without saying.
    let is_implied = |what: &str| match what {
        "solutions" => report.setup.n != first.setup.n || report.conditions.shard != first.conditions.shard,
        "symmetry" => report.setup.method != first.setup.method,
        _ => false,
    };
    let pairs = aspects(report).into_iter().zip(aspects(first));
    let differing = pairs.filter(|((what, ours), (_, theirs))| ours != theirs && !is_implied(what));
    differing.map(|((what, ours), (_, theirs))| format!("{what} {ours} against {theirs}")).collect()
}

/// The depth to take of each sweep that has it.
fn deepest_shared(sweeps: &[Named]) -> Option<usize> {
    let depths = |sweep: &Named| sweep.report.depths().filter_map(|depth| depth[0].split_rows).collect::<Vec<_>>();
    let all: Vec<Vec<usize>> = sweeps.iter().map(depths).filter(|depths| !depths.is_empty()).collect();
    all.first()?.iter().copied().filter(|rows| all.iter().all(|depths| depths.contains(rows))).max()
}

impl<'a> Comparison<'a> {
    pub fn new(sweeps: &'a [Named], split_rows: Option<usize>) -> Result<Self> {
        let mut comparison = Self { sides: Vec::new(), sweeps, notes: Vec::new() };
        let wanted = split_rows.or_else(|| deepest_shared(sweeps));
        for sweep in sweeps {
            let mut depths: Vec<&[Row]> = sweep.report.depths().collect();
            if sweeps.len() > 1 || split_rows.is_some() {
                depths.retain(|depth| wanted.is_none() || depth[0].split_rows.is_none_or(|rows| Some(rows) == wanted));
                let Some(deepest) = depths.pop() else {
                    let name = escaped(&sweep.name);
                    let rows = human::plural(wanted.unwrap_or(0), "row");
                    let held: Vec<String> =
                        sweep.report.depths().map(|depth| sweep.report.split_name(depth[0].split_rows)).collect();
                    return Err(wrong_usage(format!("{name} has no split of {rows}; it has {}", held.join(", "))));
                };
                depths = vec![deepest];
            }
            depths.into_iter().for_each(|rows| comparison.add(sweep, rows));
            if sweep.report.interrupted {
                comparison.notes.push(format!("{} was interrupted, so some of its runs are missing.", sweep.name));
            }
        }
        Ok(comparison)
    }

    fn add(&mut self, sweep: &'a Named, rows: &'a [Row]) {
        let mut side = Side { sweep, rows, ratios: vec![None; rows.len()], is_same_work: true };
        if let Some(first) = self.sides.first().filter(|_| self.sweeps.len() > 1) {
            let base = |row: &Row| first.rows.iter().find(|base| base.threads == row.threads);
            side.ratios = rows.iter().map(|row| Some(Ratio::new(&row.seconds, &base(row)?.seconds))).collect();
            let name = &sweep.name;
            let first_name = &first.sweep.name;
            let differences = differences(&sweep.report, &first.sweep.report);
            side.is_same_work = differences.is_empty();
            if !side.is_same_work {
                self.notes.push(format!("{name} did different work from {first_name}: {}.", differences.join(", ")));
            }
            if let Some((ours, theirs)) = rows[0].split_rows.zip(first.rows[0].split_rows).filter(|(a, b)| a != b) {
                let ours = human::plural(ours, "row");
                self.notes.push(format!("{name} has another split than {first_name}: {ours} against {theirs}."));
            }
        }
        self.sides.push(side);
    }

    /// Says "scaled" only if every speed-up is.
    pub fn mode(&self) -> Mode {
        let is_weak = self.sweeps.iter().all(|sweep| sweep.report.conditions.mode == Mode::Weak);
        if is_weak { Mode::Weak } else { Mode::Strong }
    }

    pub fn figure(&self) -> Figure<'a> {
        let first = &self.sweeps[0].report;
        if self.sweeps.len() == 1 {
            let mut figure = Figure::of_sweep(first);
            let is_shown = |rows: Option<usize>| self.sides.iter().any(|side| side.rows[0].split_rows == rows);
            figure.series.retain(|series| is_shown(series.rows[0].split_rows));
            figure.timelines.retain(|(_, timeline)| is_shown(timeline.split_rows));
            return figure;
        }
        let reports = Vec::from_iter(self.sweeps.iter().map(|sweep| &sweep.report));
        let mut heading = work::describe(&reports);
        if let Some(rows) = self.shared_split() {
            heading += &format!(", {}", human::plural(rows, "row"));
        }
        // What the machines have in common, part by part.
        let machines: Vec<String> = self.sweeps.iter().map(|sweep| sweep.report.describe_machine()).collect();
        let is_shared = |part: &&str| machines.iter().all(|machine| machine.split(", ").any(|other| other == *part));
        let shared = machines[0].split(", ").filter(is_shared).collect::<Vec<_>>().join(", ");
        let series = self.sides.iter().map(|side| Series::new(self.legend(side), &side.sweep.report, side.rows));
        Figure {
            heading: vec![heading, shared],
            series: series.collect(),
            mode: self.mode(),
            timelines: Vec::new(),
            is_comparison: true,
            notes: self.notes_and_warnings(),
        }
    }

    /// The depth of every side, if they have one and the same.
    fn shared_split(&self) -> Option<usize> {
        let first = self.sides[0].rows[0].split_rows;
        first.filter(|_| self.sides.iter().all(|side| side.rows[0].split_rows == first))
    }

    /// The name of a side, with whatever it ran that some other side did not.
    fn legend(&self, side: &Side) -> String {
        let is_shared = |aspect: &(&str, String)| self.sweeps.iter().all(|it| aspects(&it.report).contains(aspect));
        let mut own = Vec::new();
        for (what, value) in aspects(&side.sweep.report).into_iter().filter(|aspect| !is_shared(aspect)) {
            match what {
                "n" => own.push(format!("n={value}")),
                _ if what == "solutions" || value.is_empty() => {}
                _ => own.push(format!("{what} {value}")),
            }
        }
        if let (Some(rows), None) = (side.rows[0].split_rows, self.shared_split()) {
            own.push(human::plural(rows, "row"));
        }
        if own.is_empty() { side.sweep.name.clone() } else { format!("{} ({})", side.sweep.name, own.join(", ")) }
    }

    /// The warnings that were saved with the sweeps, each after the name of its sweep.
    pub fn warnings(&self) -> Vec<String> {
        let of_sweep = |sweep: &'a Named| sweep.report.warnings.iter().map(|it| format!("in {}, {it}", sweep.name));
        self.sweeps.iter().flat_map(of_sweep).collect()
    }

    /// All that stands below the table, and below the figure.
    pub fn notes_and_warnings(&self) -> Vec<String> {
        self.notes.iter().cloned().chain(warning_notes(&self.warnings())).collect()
    }
}
