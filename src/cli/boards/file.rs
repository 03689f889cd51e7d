//! Reading the file of `--board`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use nqueens::{Board, Mark};

use crate::cli::console::Console;
use crate::cli::{human, wrong_usage};

/// The largest board, as indented JSON with a line for each square, is a tenth of this.
const MOST_BYTES: u64 = 256 << 10;

/// The board in the file at `path`, or on standard input if that is `-`. It must have `size` rows, if given.
pub fn read(path: &Path, marks: &[(&str, Mark)], size: Option<usize>, console: Console) -> Result<Board> {
    let name = if path == Path::new("-") { "standard input".to_owned() } else { format!("{path:?}") };
    let bytes = first_bytes(path)
        .with_context(|| format!("cannot read the board from {name}; --board takes a file, or - for standard input"))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(wrong_usage(format!("{name} is over {}, too much for one board", human::bytes(MOST_BYTES))));
    }
    // A byte order mark may name UTF-16 instead.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let board = match size {
        Some(size) => Board::parse_with_size(&text, marks, size),
        None => Board::parse_with_marks(&text, marks),
    };
    let board = board.with_context(|| name.clone())?;
    console.say(format_args!("read {}, from {name}", board.heading()));
    Ok(board)
}

fn first_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
