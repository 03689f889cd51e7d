//! The forms in which a count is printed, and the options that say what it reports.

use anyhow::Result;
use clap::Args;
use nqueens::{Agreement, Board, Check, Count, Counter, Shard};
use serde_json::{Value, json};

use super::args::with;
use super::console::Console;
use super::values::{Format, When, name};
use super::{human, output};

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

/// What a total that has passed `check` is known to obey.
fn in_words(check: Check) -> String {
    match check {
        Check::Even => "it is even".to_owned(),
        Check::MultipleOfFour => "4 divides it".to_owned(),
        Check::PublishedHalfTurn => "it agrees modulo 8 with the published number of half-turn solutions".to_owned(),
        Check::HalfTurn { modulus, .. } => format!("it agrees modulo {modulus} with a search for half-turn solutions"),
        Check::Slide => "the counts of each colour agree with each other (their slide sums cancel)".to_owned(),
        Check::Copies => "the counts of a colour that were made twice are equal".to_owned(),
        other => format!("it obeys the rule {other}"),
    }
}

pub struct Report<'a> {
    pub board: &'a Board,
    pub count: &'a Count,
    pub shard: Option<Shard>,
}

impl Report<'_> {
    /// `is_first` is false for the later sizes of a range, which share the heading of the first.
    pub fn print(&self, format: Format, has_skipped: bool, is_first: bool) -> Result<()> {
        let number = self.count.unique.unwrap_or(self.count.solutions);
        let skipped = if has_skipped { ", without the skipped tasks" } else { "" };
        match (format, self.part()) {
            (Format::Json, _) => output::json(&self.record(format)),
            (Format::Csv, _) => output::csv([self.record(format)], is_first),
            (Format::Text, Some(shard)) => output::print(format!("{number} (subtotal of shard {shard}{skipped})\n")),
            (Format::Text, None) => output::print(format!("{number}\n")),
        }
    }

    /// Says what a person must not miss.
    pub fn warn(&self, console: Console) {
        let size = self.board.size();
        let total = self.count.solutions;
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
        let threads = human::plural(count.threads, "thread");
        let time = human::seconds(count.elapsed.as_secs_f64());
        format!("{}{split}, {} kernel, {threads}, {time}; {}", count.method, count.kernel, self.check())
    }

    /// What the total was compared with, the checks that it passed, and the counts of symmetric solutions.
    pub fn check(&self) -> String {
        let count = self.count;
        let comparison = match claim(self.count) {
            _ if count.agreement == Agreement::MatchesPublished => "matches the published total (OEIS A000170)",
            Some(claimed) if claimed == count.solutions => "agrees with the claimed total",
            Some(_) => "DIFFERS from the claimed total",
            None if count.complete => "no published total to check against",
            None => "a subtotal, to be merged with the other shards",
        };
        let checks = Vec::from_iter(count.checks.iter().map(|&check| in_words(check)));
        let checks = checks.split_last().map(|(last, others)| match others {
            [] => format!("; checked that {last}"),
            _ => format!("; checked that {}, and that {last}", others.join(", that ")),
        });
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

    /// A line of JSON or CSV. Counts are strings, since JavaScript and jq round numbers past 2^53.
    fn record(&self, format: Format) -> Value {
        let count = self.count;
        let text = |number: Option<u128>| number.map(|number| number.to_string());
        let list =
            |items: Vec<String>, sign| if format == Format::Csv { json!(items.join(sign)) } else { json!(items) };
        let rows = self.board.to_string().lines().map(str::to_owned).collect();
        let mut record = json!({
            "n": self.board.size(),
            "solutions": count.solutions.to_string(),
            "unique": text(count.unique),
            "complete": count.complete,
            "method": count.method.to_string(),
            "kernel": count.kernel.to_string(),
            "threads": count.threads,
            "tasks": count.tasks,
            "seconds": count.elapsed.as_secs_f64(),
            "split_rows": count.split_rows,
            "symmetry": count.symmetry.map(|symmetry| symmetry.to_string()),
            "shard": self.shard.map(|shard| shard.to_string()),
            "resumed_tasks": count.resumed_tasks,
            "matches_published": (count.agreement == Agreement::MatchesPublished).then_some(true),
            "claimed": text(claim(count)),
            "matches_claim": claim(count).map(|claimed| claimed == count.solutions),
            "checks": list(human::names(&count.checks), "+"),
            "half_turn": text(count.half_turn),
            "quarter_turn": text(count.quarter_turn),
            "board": (!self.board.is_whole()).then(|| list(rows, "/")),
            "slide_sum": count.slide_sum.map(slide_sum),
        });
        if let Some(fields) = record.as_object_mut().filter(|_| count.unique.is_none()) {
            fields.retain(|name, _| !["unique", "half_turn", "quarter_turn"].contains(&name.as_str()));
        }
        record
    }

    /// A row is printed as soon as it is known, so its columns have room for the counts of the `largest` size to come.
    /// From n=18 a total has n - 9 digits, and from n=26 a half-turn count has n / 2 - 4. Claims start at n=28.
    pub fn table_row(&self, largest: usize, with_heading: bool) -> String {
        let count = self.count;
        let counted = self.part().map_or("solutions".to_owned(), |shard| format!("subtotal of {shard}"));
        let published = match count.agreement {
            Agreement::MatchesPublished => "matches",
            Agreement::MatchesClaim => "claim-agrees",
            Agreement::DiffersFromClaim { .. } => "CLAIM-DIFFERS",
            _ => "-",
        };
        let digits = largest.max(18) - 9;
        let text = |number: Option<u128>| number.map(|number| number.to_string());
        let columns = [
            ("n", 2, Some(self.board.size().to_string())),
            (&counted, digits, text(Some(count.solutions))),
            ("unique", digits, text(count.unique)),
            ("method", 0, Some(count.method.to_string())),
            ("seconds", digits.min(12), Some(format!("{:.3}", count.elapsed.as_secs_f64()))),
            ("published", if largest < 28 { 0 } else { 13 }, Some(published.to_owned())),
            ("half-turn", largest.max(26) / 2 - 4, text(count.half_turn)),
            ("quarter-turn", 0, text(count.quarter_turn)),
        ];
        let pad = |(name, width, cell): (&str, usize, Option<String>)| {
            let width = width.max(name.len());
            Some((format!("{name:>width$}"), format!("{:>width$}", cell?)))
        };
        let (heading, row): (Vec<_>, Vec<_>) = columns.into_iter().filter_map(pad).unzip();
        [heading, row][usize::from(!with_heading)..].iter().map(|cells| cells.join("  ") + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// A count of n=29 that took 90 days, and agrees with the claim.
    fn huge() -> (Board, Count) {
        let mut count = Counter::new().unique(true).count(&Board::new(8).unwrap()).unwrap();
        count.solutions = 28_898_919_943_828_158_328;
        count.unique = Some(3_612_364_993_428_540_121);
        count.half_turn = Some(3_600_075_088);
        count.quarter_turn = Some(43_776);
        count.agreement = Agreement::MatchesClaim;
        count.elapsed = Duration::from_secs(90 * 86_400);
        (Board::new(29).unwrap(), count)
    }

    #[test]
    fn the_columns_of_a_table_hold_the_largest_counts() {
        let (board, mut count) = huge();
        let table = Report { board: &board, count: &count, shard: None }.table_row(32, true);
        let row = "29 28898919943828158328 3612364993428540121 dfs 7776000.000 claim-agrees 3600075088 43776";
        assert!(table.lines().last().unwrap().split_whitespace().eq(row.split(' ')), "{table}");
        (count.solutions, count.unique, count.half_turn) =
            (5 * 10u128.pow(22), Some(10u128.pow(21) * 7), Some(181_254_386_312));
        let table = table + &Report { board: &board, count: &count, shard: None }.table_row(32, false);
        assert!(table.lines().all(|line| line.len() == table.find('\n').unwrap()), "{table}");
    }

    #[test]
    fn the_summary_names_the_claim_the_checks_and_the_turns() {
        let (board, count) = huge();
        let summary = Report { board: &board, count: &count, shard: None }.summary();
        let expected = "90.0 days; agrees with the claimed total; checked that it is even, that 4 divides it, \
                        that it agrees modulo 8 with the published number of half-turn solutions, \
                        and that it agrees modulo 8 with a search for half-turn solutions; of 28898919943828158328 solutions, \
                        a half turn leaves 3600075088 unchanged and a quarter turn 43776";
        assert!(summary.ends_with(expected), "{summary}");
    }
}
