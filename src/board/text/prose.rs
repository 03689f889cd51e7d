//! The text around a board: titles, legends, comments and remarks.
//!
//! It may be in any language, so it is never interpreted. All that is asked of it is whether it is there, whether it
//! has a mark as a word by itself, and whether it says `x = blocked` in the words of `--marks`.

use super::line::{Line, WRAPPING, is_stroke};
use super::marks::same_letters;
use super::{Mark, chars, offset};

/// What Markdown puts round a word.
const EMPHASIS: [char; 2] = ['*', '`'];

/// Whether `text` is more than punctuation and frames.
pub(super) fn says_something(text: &str) -> bool {
    !text.chars().all(|char| char.is_whitespace() || char.is_ascii_punctuation() || is_stroke(char))
}

/// Whether `line` only gives labels or the size, or opens a block of code.
pub(super) fn is_part_of_board(line: &Line) -> bool {
    let is_fence = line.words.len() == 1 && line.words[0].starts_with("```");
    is_fence || line.column_labels().is_some() || line.size().is_some() || line.numbers().is_some()
}

/// Whether `text` has the program's own `heading`. The numbers and plurals may differ, as a drawing may be edited.
pub(super) fn has_heading(text: &str, heading: &str) -> bool {
    let stem = |text: &str| text.replace(|char: char| !char.is_alphabetic() || char == 's', "");
    stem(text).contains(&stem(heading))
}

/// Where `text` has `mark` as a word by itself. The `x` of `8 x 8` is part of a size.
pub(super) fn mention<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    // Scripts with no letter case, such as Chinese, need no space to end a word.
    let joins = |char: char| char.is_lowercase() || char.is_uppercase() || char.is_numeric() || mark.contains(char);
    chars(text).filter(|char| same_letters(char, mark)).find(|char| {
        let before = &text[..offset(text, char)];
        let after = &text[before.len() + char.len()..];
        let is_between_numbers =
            before.trim_end().ends_with(char::is_numeric) && after.trim_start().starts_with(char::is_numeric);
        let is_times = is_between_numbers && matches!(*char, "x" | "X" | "×");
        !before.ends_with(joins) && !after.starts_with(joins) && !is_times
    })
}

/// Each clause of `text` such as `x = blocked`, as its mark and its meaning.
pub(super) fn declarations(text: &str) -> impl Iterator<Item = (&str, Mark)> {
    text.split([',', ';', ':']).filter_map(|clause| {
        let (left, right) = clause.split_once('=')?;
        let word = right.trim_matches(|char: char| !says_something(char.encode_utf8(&mut [0; 4])));
        let meaning = Mark::ALL.into_iter().find(|meaning| word.eq_ignore_ascii_case(meaning.name()))?;
        let (bullet, mark) = left.trim_end().rsplit_once(' ').unwrap_or(("", left.trim_end()));
        (!says_something(bullet)).then_some((mark.trim().trim_matches(EMPHASIS).trim_matches(WRAPPING), meaning))
    })
}
