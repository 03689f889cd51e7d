//! Telling a plot of this program, of any release, from other files, since only such a plot may be replaced.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

/// No plot is larger.
const MOST_BYTES: u64 = 64 << 20;

/// Every plot has one of these: in the note below a measured panel, in the title of the model, or in that of the
/// timeline. If the wording changes, the old one must stay in this list.
const PHRASES: [&str; 3] =
    ["A measured point is the median of its runs", "Model: what each split allows", ", and white is idle"];

/// A drawing program that saves a plot again lays it out in its own way, so an edited plot counts as another file.
pub fn is_plot(file: BufReader<File>) -> bool {
    let Ok(lines) = file.take(MOST_BYTES).lines().collect::<Result<Vec<String>, _>>() else { return false };
    let [start, background, body @ .., end] = &lines[..] else { return false };
    let is_one_figure = start.starts_with("<svg width=")
        && background.starts_with(r#"<rect x="0" y="0" "#)
        && end == "</svg>"
        && !body.contains(end);
    // Each line of text is a line of the file, between those of its tags.
    let text = Vec::from_iter(body.iter().map(String::as_str).filter(|line| !line.starts_with('<'))).join(" ");
    is_one_figure && PHRASES.iter().any(|phrase| text.contains(phrase))
}
