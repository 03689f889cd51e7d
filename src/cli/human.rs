//! Amounts as people read them.

use std::fmt::Display;
use std::ops::Add;

pub use crate::plural::plural;

/// Three significant digits, in a unit that suits.
pub fn seconds(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    // The least amount that each unit is used for, its length, and its name.
    const UNITS: [(f64, f64, &str); 6] = [
        (730.0 * DAY, 365.25 * DAY, "years"),
        (2.0 * DAY, DAY, "days"),
        (7200.0, 3600.0, "h"),
        (120.0, 60.0, "min"),
        (1.0, 1.0, "s"),
        (1e-3, 1e-3, "ms"),
    ];
    let (_, unit, name) = UNITS.into_iter().find(|&(least, ..)| seconds >= least).unwrap_or((0.0, 1e-6, "µs"));
    let amount = seconds / unit;
    format!("{amount:.*} {name}", usize::from(amount < 99.95) + usize::from(amount < 9.995))
}

pub fn bytes(bytes: u64) -> String {
    bytesize::ByteSize(bytes).to_string()
}

pub fn names<T: Display>(values: &[T]) -> Vec<String> {
    values.iter().map(T::to_string).collect()
}

/// Numbers in their given order, as `sbatch --array` and `taskset` read them: `0,2,3,5-8`.
pub fn ranges<T: Copy + Display + PartialEq + Add<Output = T> + From<u8>>(numbers: &[T]) -> String {
    let range = |consecutive: &[T]| match consecutive {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => names(consecutive).join(","),
    };
    numbers.chunk_by(|&one, &next| one + 1.into() == next).map(range).collect::<Vec<_>>().join(",")
}

/// Rounded down, so that unfinished work never shows as 100%.
pub fn percent_done(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).floor() / 10.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn three_or_more_consecutive_numbers_are_a_range_and_the_order_is_kept() {
        assert_eq!(super::ranges(&[0, 2, 3, 5, 6, 7, 8, 10]), "0,2,3,5-8,10");
        assert_eq!(super::ranges(&[8, 0, 1, 2]), "8,0-2");
    }

    #[test]
    fn times_have_three_digits_and_a_fitting_unit() {
        let times = [0.000_25, 0.0123, 1.0, 99.99, 600.0, 1e5, 1e6, 1e9].map(super::seconds);
        assert_eq!(times, ["250 µs", "12.3 ms", "1.00 s", "100 s", "10.0 min", "27.8 h", "11.6 days", "31.7 years"]);
    }
}
