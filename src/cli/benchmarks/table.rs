//! Tables and lines for people. Every cell and line is escaped here, so callers pass text as it is.

use unicode_width::UnicodeWidthStr;

use super::text;
use crate::escape::escaped;

/// The columns of the narrowest usual terminal.
const SCREEN: usize = 80;

const GAP: &str = "  ";

#[derive(Clone, Copy)]
pub enum Style {
    Text,
    Markdown,
}

impl Style {
    fn escape(self, text: &str) -> String {
        match self {
            Self::Text => escaped(text),
            Self::Markdown => text::markdown(text),
        }
    }

    pub fn lines(self, lines: impl IntoIterator<Item = String>) -> String {
        let line = |line: String| match self {
            Self::Text => text::wrapped(&self.escape(&line), SCREEN, "").join("\n") + "\n",
            Self::Markdown => self.escape(&line) + "\n",
        };
        lines.into_iter().map(line).collect()
    }

    /// Lines that stay apart where Markdown would run them together.
    pub fn list(self, items: impl IntoIterator<Item = String>) -> String {
        let item = |item: String| match self {
            Self::Text => text::wrapped(&self.escape(&item), SCREEN, GAP).join("\n") + "\n",
            Self::Markdown => format!("- {}\n", self.escape(&item)),
        };
        items.into_iter().map(item).collect()
    }

    /// `rows` start with the heading, and are all of one length. Their first `keys` cells say which row it is. In
    /// text, columns that do not fit the screen go on below, after the keys again.
    pub fn table(self, rows: &[Vec<String>], keys: usize) -> String {
        let rows: Vec<Vec<String>> =
            rows.iter().map(|row| row.iter().map(|cell| self.escape(cell)).collect()).collect();
        match self {
            Self::Text => {
                let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
                let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
                let part = |columns: &Vec<usize>| {
                    let line = |row: &Vec<String>| {
                        let pad = |&column: &usize| " ".repeat(widths[column] - row[column].width()) + &row[column];
                        columns.iter().map(pad).collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
                    };
                    rows.iter().map(line).collect::<String>()
                };
                parts(&widths, keys).iter().map(part).collect::<Vec<_>>().join("\n")
            }
            Self::Markdown => {
                let mut lines: Vec<String> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
                lines.insert(1, format!("|{}\n", "--:|".repeat(rows[0].len())));
                lines.concat()
            }
        }
    }
}

/// The columns of each part of a table.
fn parts(widths: &[usize], keys: usize) -> Vec<Vec<usize>> {
    let start = |columns: &[usize]| columns.iter().map(|&column| widths[column] + GAP.len()).sum::<usize>();
    let keys = Vec::from_iter(0..keys);
    // Keys that take most of the screen would leave a part for every column.
    let screen = if start(&keys) > SCREEN * 2 / 3 { usize::MAX } else { SCREEN };
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for (column, width) in widths.iter().enumerate().skip(keys.len()) {
        match parts.last_mut() {
            Some(part) if start(part) + width <= screen => part.push(column),
            _ => parts.push([&keys[..], &[column]].concat()),
        }
    }
    parts
}

/// Those of `parts` that are not empty, with an empty line between them.
pub fn page(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// `warnings` as sentences to stand below a table or a figure.
pub fn warning_notes(warnings: &[String]) -> impl Iterator<Item = String> {
    warnings.iter().map(|warning| format!("Warning: {warning}."))
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_keep_the_columns_straight() {
        let rows = [["name", "x"], ["日本語", "a|b"]].map(|row| row.map(str::to_owned).to_vec());
        assert_eq!(Style::Text.table(&rows, 1), "  name    x\n日本語  a|b\n");
        assert_eq!(Style::Markdown.table(&rows, 1), "| name | x |\n|--:|--:|\n| 日本語 | a\\|b |\n");
    }

    #[test]
    fn what_does_not_fit_the_screen_goes_on_below() {
        assert_eq!(parts(&[5, 7, 30, 32, 1, 90], 2), [vec![0, 1, 2, 3], vec![0, 1, 4], vec![0, 1, 5]]);
        assert_eq!(parts(&[200, 7, 30], 1), [[0, 1, 2]]);
        let long = "x".repeat(70);
        assert_eq!(
            Style::Text.lines([format!("{long}, 2.6 GHz, two words")]),
            format!("{long}, 2.6 GHz,\ntwo words\n")
        );
    }
}
