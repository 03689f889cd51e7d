//! Saying what one sweep ran, or several.

use super::report::Report;
use super::stats::Mode;

/// The shard of a whole board.
pub const WHOLE: &str = "0/1";

/// Such as `n=12: 14200 solutions, method dfs, symmetry full`. Where the sweeps differ it names every value, as in
/// `method dfs and colour`.
pub fn describe(reports: &[&Report]) -> String {
    let values = |value: fn(&Report) -> Option<String>| {
        let mut values = Vec::new();
        for value in reports.iter().filter_map(|report| value(report)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    };
    let sizes = values(|report| Some(format!("n={}", report.setup.n)));
    let shards = values(|report| Some(report.conditions.shard.as_deref().unwrap_or(WHOLE).to_owned()));
    let mut board = listed(&sizes);
    if reports.iter().any(|report| report.conditions.shard.is_some()) {
        board += &format!(", shard {}", listed(&shards));
    }

    let mut details = Vec::new();
    if let [solutions] = &values(|report| Some(report.setup.solutions.clone()))[..] {
        details.push(format!("{solutions} solutions"));
    }
    details.push(format!("method {}", listed(&values(|report| Some(report.setup.method.clone())))));
    if reports.iter().all(|report| report.setup.symmetry.is_some()) {
        details.push(format!("symmetry {}", listed(&values(|report| report.setup.symmetry.clone()))));
    }
    if reports.iter().any(|report| report.conditions.mode == Mode::Weak) {
        details.push(format!("{} scaling", listed(&values(|report| Some(report.conditions.mode.name().to_owned())))));
    }
    format!("{board}: {}", details.join(", "))
}

/// "a", "a and b", "a, b and c".
fn listed(values: &[String]) -> String {
    match values {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => values.concat(),
    }
}
