//! Tables and lines for people. Every cell and line is escaped here, so callers pass text as it is.

use unicode_width::UnicodeWidthStr;

use super::text;

#[derive(Clone, Copy)]
pub enum Style {
    Text,
    Markdown,
}

impl Style {
    fn escape(self, text: &str) -> String {
        match self {
            Self::Text => text::plain(text),
            Self::Markdown => text::markdown(text),
        }
    }

    pub fn lines(self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().map(|line| self.escape(&line) + "\n").collect()
    }

    /// Lines that stay apart where Markdown would run them together.
    pub fn list(self, lines: impl IntoIterator<Item = String>) -> String {
        let bullet = if matches!(self, Self::Markdown) { "- " } else { "" };
        lines.into_iter().map(|line| format!("{bullet}{}\n", self.escape(&line))).collect()
    }

    /// `rows` start with the heading, and are all of one length.
    pub fn table(self, rows: &[Vec<String>]) -> String {
        let rows: Vec<Vec<String>> =
            rows.iter().map(|row| row.iter().map(|cell| self.escape(cell)).collect()).collect();
        match self {
            Self::Text => {
                let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
                let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
                let pad = |(cell, width): (&String, &usize)| " ".repeat(width - cell.width()) + cell;
                let line = |row: &Vec<String>| row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ");
                rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
            }
            Self::Markdown => {
                let mut lines: Vec<String> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
                lines.insert(1, format!("|{}\n", "--:|".repeat(rows[0].len())));
                lines.concat()
            }
        }
    }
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
        assert_eq!(Style::Text.table(&rows), "  name    x\n日本語  a|b\n");
        assert_eq!(Style::Markdown.table(&rows), "| name | x |\n|--:|--:|\n| 日本語 | a\\|b |\n");
    }
}
