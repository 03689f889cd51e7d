//! Options that several benchmarks take, and reading their values.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use clap::ValueEnum;
use nqueens::{MAX_SPLIT_ROWS, MAX_THREADS};

use crate::cli::values::within;

/// The most characters in a label or a title.
pub const LONGEST_CAPTION: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Text,
    Json,
    Csv,
    Markdown,
}

/// Different numbers, in rising order.
#[derive(Clone)]
pub struct Numbers(pub Vec<usize>);

/// Numbers and ranges with both ends. A range may be written as in Rust, `4..=8`, or as for taskset, `4-8`.
fn numbers(text: &str, range: RangeInclusive<usize>) -> Result<Numbers, String> {
    let number = within(range);
    let mut numbers = BTreeSet::new();
    // Spaces part numbers as commas do, but not around the dots of a range.
    let text = text.replace("..=", "..").split("..").map(str::trim).collect::<Vec<_>>().join("..");
    for item in text.split([',', ';']).flat_map(str::split_whitespace) {
        let ends = item.split_once("..").or_else(|| item.split_once('-').filter(|(first, _)| !first.is_empty()));
        let (first, last) = ends.unwrap_or((item, item));
        if first.is_empty() || last.is_empty() {
            return Err(format!("the range {item:?} needs both its ends, as in 1..4"));
        }
        match (number(first)?, number(last)?) {
            (first, last) if first > last => return Err(format!("the range runs backwards; write {last}..{first}")),
            (first, last) => numbers.extend(first..=last),
        }
    }
    if numbers.is_empty() {
        Err("the list is empty; write numbers with commas between, such as 1,2".to_owned())
    } else {
        Ok(Numbers(numbers.into_iter().collect()))
    }
}

pub fn thread_list(text: &str) -> Result<Numbers, String> {
    numbers(text, 1..=MAX_THREADS)
}

pub fn row_list(text: &str) -> Result<Numbers, String> {
    numbers(text, 1..=MAX_SPLIT_ROWS)
}

pub fn caption(text: &str) -> Result<String, String> {
    match text.trim().chars().count() {
        ..=LONGEST_CAPTION => Ok(text.trim().to_owned()),
        len => Err(format!("{len} characters are too many; the most is {LONGEST_CAPTION}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_read_alike_however_they_are_typed() {
        for text in ["1,2,4..6", "4..=6, 2, 1,", "1 2 4 .. 6", "1-2;4-6", "5,1..2,4..6,4..4"] {
            assert_eq!(thread_list(text).map(|list| list.0), Ok(vec![1, 2, 4, 5, 6]), "{text}");
        }
        for (text, words) in [
            ("8..4", "4..8"),
            ("4..", "both"),
            ("..4", "both"),
            ("0..4", "\"0\""),
            ("1..9999", "4096"),
            ("-2", "\"-2\""),
        ] {
            assert!(thread_list(text).is_err_and(|cause| cause.contains(words)), "{text}");
        }
    }
}
