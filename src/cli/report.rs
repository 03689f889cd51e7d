//! The forms in which a count is printed, and the options that say what it reports.

use anyhow::Result;
use clap::Args;
use nqueens::{Agreement, Board, Count, Counter, Shard};
use serde::Serialize;

use super::args::with;
use super::console::Console;
use super::values::{Format, When, name};
use super::{human, output};

/// The digits of Q(32), which is near 5e22. A table cannot widen later, since each row is printed when it is known.
const TOTAL_WIDTH: usize = 23;

#[derive(Args)]
pub struct Checks {
    /// Count solutions up to rotation and reflection, and those that a turn leaves unchanged
    #[arg(long)]
    unique: bool,
    /// Check the total against a search for half-turn solutions; auto searches where that is useful and cheap
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = name::<When>())]
    half_turn_check: When,
}

impl Checks {
    pub fn apply(&self, counter: Counter) -> Counter {
        let search = (self.half_turn_check != When::Auto).then_some(self.half_turn_check == When::Always);
        with(counter.unique(self.unique), Counter::half_turn_check, search)
    }
}

/// The total that others have claimed for the board of `count`.
pub fn claim(count: &Count) -> Option<u128> {
    match count.agreement {
        Agreement::MatchesClaim => Some(count.solutions),
        Agreement::DiffersFromClaim { claimed, .. } => Some(claimed),
        _ => None,
    }
}

/// As checkpoints have it.
pub fn slide_sum(sum: u64) -> String {
    format!("{sum:016x}")
}

pub struct Report<'a> {
    pub board: &'a Board,
    pub count: &'a Count,
    pub shard: Option<Shard>,
}

/// A line of JSON or CSV. Counts are strings, since JavaScript and jq round numbers past 2^53.
#[derive(Serialize)]
struct Record<List> {
    n: usize,
    solutions: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<String>,
    complete: bool,
    method: String,
    kernel: String,
    threads: usize,
    tasks: u64,
    seconds: f64,
    split_rows: Option<usize>,
    symmetry: Option<String>,
    shard: Option<String>,
    resumed_tasks: u64,
    matches_published: Option<bool>,
    claimed: Option<String>,
    matches_claim: Option<bool>,
    checks: List,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarter_turn: Option<String>,
    board: Option<List>,
    slide_sum: Option<String>,
}

impl Report<'_> {
    /// `is_first` is false for the later sizes of a range, which share the heading of the first.
    pub fn print(&self, format: Format, as_table: bool, is_first: bool) -> Result<()> {
        let (number, checks) = (self.count.unique.unwrap_or(self.count.solutions), human::names(&self.count.checks));
        let rows = Vec::from_iter(self.board.to_string().lines().map(str::to_owned));
        match (format, self.part()) {
            (Format::Json, _) => output::json(&self.record(checks, rows)),
            (Format::Csv, _) => output::csv([self.record(checks.join("+"), rows.join("/"))], is_first),
            (Format::Text, _) if as_table => output::print(self.table_row(is_first)),
            (Format::Text, Some(shard)) => output::print(format!("{number} (subtotal of shard {shard})\n")),
            (Format::Text, None) => output::print(format!("{number}\n")),
        }
    }

    /// Says what a person must not miss.
    pub fn warn(&self, console: Console) {
        let (size, total) = (self.board.size(), self.count.solutions);
        match claim(self.count) {
            Some(claimed) if claimed == total => {
                console.note(format_args!("n={size} agrees with the total that others have claimed"));
            }
            // Even `--quiet` does not silence this.
            Some(claimed) => Console::new(false, When::Never).warn(format_args!(
                "DISAGREEMENT for n={size}: counted {total}, but others have claimed {claimed}; \
                 one of the two is wrong, so verify this run before you rely on either"
            )),
            None => {}
        }
    }

    pub fn summary(&self) -> String {
        let count = self.count;
        let split = count.split_rows.map_or(String::new(), |rows| format!(" ({} split)", human::plural(rows, "row")));
        let (threads, time) = (human::plural(count.threads, "thread"), human::seconds(count.elapsed.as_secs_f64()));
        format!("{}{split}, {} kernel, {threads}, {time}; {}", count.method, count.kernel, self.check())
    }

    /// What the total was compared with, the checks that it passed, and the counts of symmetric solutions.
    pub fn check(&self) -> String {
        let count = self.count;
        let comparison = match claim(self.count) {
            _ if count.matches_published => "matches the published total (OEIS A000170)",
            Some(claimed) if claimed == count.solutions => "agrees with the claimed total",
            Some(_) => "DIFFERS from the claimed total",
            None if count.complete => "no published total to check against",
            None => "a subtotal, to be merged with the other shards",
        };
        let checks = (!count.checks.is_empty()).then(|| format!("; passed {}", human::names(&count.checks).join(", ")));
        let turns = count.half_turn.zip(count.quarter_turn).map(|(half, quarter)| {
            format!(
                "; of {} solutions, a half turn leaves {half} unchanged and a quarter turn {quarter}",
                count.solutions
            )
        });
        format!("{comparison}{}{}", checks.unwrap_or_default(), turns.unwrap_or_default())
    }

    /// The shard, if it is one of several.
    fn part(&self) -> Option<Shard> {
        self.shard.filter(|_| !self.count.complete)
    }

    fn record<List>(&self, checks: List, rows: List) -> Record<List> {
        let count = self.count;
        Record {
            n: self.board.size(),
            solutions: count.solutions.to_string(),
            unique: count.unique.map(|unique| unique.to_string()),
            complete: count.complete,
            method: count.method.to_string(),
            kernel: count.kernel.to_string(),
            threads: count.threads,
            tasks: count.tasks,
            seconds: count.elapsed.as_secs_f64(),
            split_rows: count.split_rows,
            symmetry: count.symmetry.map(|symmetry| symmetry.to_string()),
            shard: self.shard.map(|shard| shard.to_string()),
            resumed_tasks: count.resumed_tasks,
            matches_published: count.matches_published.then_some(true),
            claimed: claim(self.count).map(|claimed| claimed.to_string()),
            matches_claim: claim(self.count).map(|claimed| claimed == count.solutions),
            checks,
            half_turn: count.half_turn.map(|solutions| solutions.to_string()),
            quarter_turn: count.quarter_turn.map(|solutions| solutions.to_string()),
            board: (!self.board.is_whole()).then_some(rows),
            slide_sum: count.slide_sum.map(slide_sum),
        }
    }

    fn table_row(&self, with_heading: bool) -> String {
        let record = self.record((), ());
        let counted = self.part().map_or("solutions".to_owned(), |shard| format!("subtotal of {shard}"));
        let width = TOTAL_WIDTH.max(counted.len());
        let line = |[n, solutions, unique, method, seconds, published, half, quarter]: [&str; 8]| {
            let (left, middle) = (format!("{n:>2}  {solutions:>width$}"), format!("{method:<6}  {seconds:>12}"));
            match record.unique {
                Some(_) => {
                    format!("{left}  {unique:>0$}  {middle}  {published:<13}  {half:>12}  {quarter:>12}\n", width - 1)
                }
                None => format!("{left}  {middle}  {published}\n"),
            }
        };
        let heading = line(["n", &counted, "unique", "method", "seconds", "published", "half-turn", "quarter-turn"]);
        let (n, seconds) = (record.n.to_string(), format!("{:.3}", record.seconds));
        let published = match record.matches_claim {
            _ if self.count.matches_published => "matches",
            Some(true) => "claim-agrees",
            Some(false) => "CLAIM-DIFFERS",
            None => "-",
        };
        let [unique, half, quarter] =
            [&record.unique, &record.half_turn, &record.quarter_turn].map(|number| number.as_deref().unwrap_or(""));
        let row = line([&n, &record.solutions, unique, &record.method, &seconds, published, half, quarter]);
        if with_heading { heading + &row } else { row }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// A count of n=29 that took 90 days, and agrees with the claim.
    fn huge() -> (Board, Count) {
        let mut count = Counter::new().unique(true).count(&Board::new(8).unwrap()).unwrap();
        (count.solutions, count.unique) = (28_898_919_943_828_158_328, Some(3_612_364_993_428_540_121));
        (count.half_turn, count.quarter_turn) = (Some(3_600_075_088), Some(43_776));
        (count.matches_published, count.agreement) = (false, Agreement::MatchesClaim);
        count.elapsed = Duration::from_secs(90 * 86_400);
        (Board::new(29).unwrap(), count)
    }

    #[test]
    fn the_columns_of_a_table_hold_the_largest_counts() {
        let (board, mut count) = huge();
        let table = Report { board: &board, count: &count, shard: None }.table_row(true);
        let row = "29 28898919943828158328 3612364993428540121 dfs 7776000.000 claim-agrees 3600075088 43776";
        assert!(table.lines().last().unwrap().split_whitespace().eq(row.split(' ')), "{table}");
        (count.solutions, count.unique, count.half_turn) =
            (5 * 10u128.pow(22), Some(10u128.pow(21) * 7), Some(181_254_386_312));
        let table = table + &Report { board: &board, count: &count, shard: None }.table_row(false);
        assert!(table.lines().all(|line| line.len() == table.find('\n').unwrap()), "{table}");
    }

    #[test]
    fn the_summary_names_the_claim_the_checks_and_the_turns() {
        let (board, count) = huge();
        let summary = Report { board: &board, count: &count, shard: None }.summary();
        let expected = "90.0 days; agrees with the claimed total; passed even, multiple-of-4, \
                        published-half-turn-mod-8, half-turn-mod-8; of 28898919943828158328 solutions, \
                        a half turn leaves 3600075088 unchanged and a quarter turn 43776";
        assert!(summary.ends_with(expected), "{summary}");
    }
}
