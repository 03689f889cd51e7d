//! A number with its noun. The library and the program both compile this file.

use std::fmt::Display;

/// "1 task", "2 tasks".
pub fn plural<T: Display + PartialEq + From<u8>>(count: T, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1.into() { "" } else { "s" })
}
