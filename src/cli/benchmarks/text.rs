//! Keeping a person's words, and those of a file, as mere text wherever they are put.

use textwrap::{Options, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::escape::escaped;

/// Text with no meaning in Markdown, in a table's cell or at the start of a line.
pub fn markdown(text: &str) -> String {
    let text = escaped(text);
    let mut marked = String::new();
    let is_word = |at: usize| text[at + 1..].starts_with(|c: char| c != ' ');
    for (at, c) in text.char_indices() {
        let starts_block = match c {
            '-' | '+' => at == 0 && text.len() > 1 && !text[1..].starts_with(|c: char| c.is_ascii_digit()),
            '.' | ')' => at > 0 && text[..at].bytes().all(|byte| byte.is_ascii_digit()) && !is_word(at),
            _ => false,
        };
        if starts_block || "\\`*_[]<>|#~&$".contains(c) {
            marked.push('\\');
        }
        marked.push(c);
    }
    marked
}

/// `text` in at most `width` columns. It loses its middle, since names that are alike often differ at the end.
pub fn shortened(text: &str, width: usize) -> String {
    fn half(chars: impl Iterator<Item = char>, width: usize) -> Vec<char> {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used <= width.saturating_sub(1) / 2
        };
        chars.take_while(fits).collect()
    }
    if text.width() <= width {
        return text.to_owned();
    }
    half(text.chars(), width)
        .into_iter()
        .chain(['…'])
        .chain(half(text.chars().rev(), width).into_iter().rev())
        .collect()
}

/// `text` in lines of at most `width` columns, of which all but the first start with `indent`.
pub fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    // The name of an option or a file is never broken at a hyphen.
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation).subsequent_indent(indent);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_words_are_left_alone() {
        for text in ["Zen 5 (c7a), 2.6 GHz", "é 日本語 x-1", "1.50 s", "-0.3%", "-"] {
            assert_eq!([escaped(text), markdown(text)], [text; 2]);
        }
    }

    #[test]
    fn whatever_would_act_is_disarmed() {
        assert_eq!(escaped("a\x1b[2J\nb\u{202e}"), r"a\u{1b}[2J\nb\u{202e}");
        assert_eq!(
            ["a|*b*<i>", "# a", "- a", "1. a", "---"].map(markdown),
            [r"a\|\*b\*\<i\>", r"\# a", r"\- a", r"1\. a", r"\---"]
        );
    }

    #[test]
    fn long_text_is_fitted_by_its_width() {
        assert_eq!(
            [shortened("abcdefghij", 7), shortened("日本語日本語", 9), shortened("abc", 3)],
            ["abc…hij", "日本…本語", "abc"]
        );
        assert_eq!(wrapped("raise --split-rows now", 15, " "), ["raise", " --split-rows", " now"]);
    }
}
