//! Telling a plot of this program from other files, since only such a plot may be replaced.
//!
//! A plot ends in a comment with the checksum of all that comes before. A drawing program would keep a plain comment,
//! but with the checksum an edited plot counts as another file.

use std::fs::File;
use std::io::{self, BufReader, Read};

/// No plot is larger.
const MOST_BYTES: u64 = 64 << 20;

const MARKER: &str = "<!-- nqueens plot ";
const END: &str = "</svg>";

/// `svg` with the marker.
pub fn marked(svg: &str) -> String {
    let drawing = svg.trim_end().trim_end_matches(END);
    format!("{drawing}{}", ending(drawing))
}

pub fn is_plot(file: BufReader<File>) -> bool {
    // Git may have changed the line ends.
    let text = io::read_to_string(file.take(MOST_BYTES)).unwrap_or_default().replace("\r\n", "\n");
    text.rfind(MARKER).is_some_and(|at| text[at..] == ending(&text[..at]))
}

fn ending(drawing: &str) -> String {
    format!("{MARKER}{:08x} -->\n{END}\n", crc32fast::hash(drawing.as_bytes()))
}
