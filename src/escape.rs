//! Text from outside, made safe for a terminal. The library and the program both compile this file.

use std::path::Path;

/// A path to print, with nothing in it that a terminal would obey.
pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// Whether a terminal would act on `letter` or reorder the text around it, or XML would refuse it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as one line, with whatever is unprintable spelled out, as `\n` or `\u{1b}`.
pub fn escaped(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
