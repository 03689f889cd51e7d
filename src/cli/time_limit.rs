//! Reading the time limit of a job.

use std::time::Duration;

/// A time with units, such as `12h` or `1 day 6 hours`, or as Slurm writes it.
pub fn parse(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    if text.parse::<f64>().is_ok() || !text.contains('-') && text.matches(':').count() == 1 {
        return Err("the unit is not clear; write a time such as 90min, 12h or 12:00:00".to_owned());
    }
    let time = humantime::parse_duration(&with_units(&text).unwrap_or(text)).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "this is not a time above 0, such as 90min, 12h, 12:00:00 or 2-00:00:00".to_owned())
}

/// The same, or a bare number of seconds, for an option that is about seconds.
pub fn parse_or_seconds(text: &str) -> Result<Duration, String> {
    if text.trim().parse::<f64>().is_ok() { super::values::seconds(text) } else { parse(text) }
}

/// `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`, with a unit after each number.
fn with_units(text: &str) -> Option<String> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let numbers: Vec<u32> =
        [days].into_iter().chain(clock.split(':')).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() <= 4)
        .then(|| numbers.iter().zip(["d", "h", "m", "s"]).map(|(number, unit)| format!("{number}{unit} ")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_and_a_half_is_read_in_every_form() {
        for text in ["36h", " 36 H\r", "2160M", "1.5 days", "1d 12h", "36:00:00", "1-12", "1-12:00", "1-11:59:60"] {
            assert_eq!(parse(text), Ok(Duration::from_secs(36 * 3600)), "{text}");
            assert_eq!(parse_or_seconds(text), parse_or_seconds(" 129600"), "{text}");
        }
    }

    #[test]
    fn an_unclear_time_is_refused() {
        for (texts, words) in
            [(&["12", "1.5", "12:30"][..], "unit"), (&["", "0s", "-1h", "soon", "1:2:3:4"], "above 0")]
        {
            assert!(texts.iter().all(|text| parse(text).is_err_and(|cause| cause.contains(words))), "{texts:?}");
        }
    }
}
