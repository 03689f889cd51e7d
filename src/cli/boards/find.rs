//! `nqueens find`.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use nqueens::MAX_SIZE;

use super::pulse::Pulse;
use super::{FindArgs, ListFormat, list};
use crate::cli::console::Console;
use crate::cli::values::within;
use crate::cli::{output, wrong_usage};

const MOST_QUEENS: usize = 10_000_000;

/// The grid forms take a byte for each square, which is 100 MB at this size.
const MOST_GRID_ROWS: usize = 10_000;

/// Reads N, in which commas or underscores may set off the thousands.
pub fn size(text: &str) -> Result<usize, String> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    within(0..=MOST_QUEENS)(&if is_grouped { groups.concat() } else { text.to_owned() })
}

pub fn run(args: &FindArgs, console: Console) -> Result<()> {
    match args.size {
        Some(size) if size > MAX_SIZE && !args.squares.is_empty() => {
            Err(wrong_usage(format!("--place, --block and --board need N of at most {MAX_SIZE}, not {size}")))
        }
        Some(size) if size > MOST_GRID_ROWS && args.format != ListFormat::Columns => Err(wrong_usage(format!(
            "a grid of {size} rows is too large to print, as the limit is {MOST_GRID_ROWS}; use --format columns"
        ))),
        Some(size) if size > MAX_SIZE => {
            let columns = nqueens::find(size).context("no solution was found")?;
            write_large(columns, args.format).context(output::CANNOT_WRITE)
        }
        size => {
            let board = args.squares.board(size, console)?;
            let mut text = Vec::new();
            let pulse = Pulse::start(console);
            let solution = board.find();
            drop(pulse);
            solution.inspect(|solution| list::append(&mut text, solution, args.format, true));
            output::print(text)?;
            list::close(args.format, solution.is_none())?;
            if solution.is_none() {
                list::note_none(&board, console);
            }
            Ok(())
        }
    }
}

/// Writes the bytes that `list` would, one row at a time.
fn write_large(columns: impl ExactSizeIterator<Item = usize>, format: ListFormat) -> io::Result<()> {
    let (start, between, end) = match format {
        ListFormat::Board => ("", "\n", "\n"),
        ListFormat::Columns => ("", " ", "\n"),
        ListFormat::Json => ("[[\"", "\",\"", "\"]]\n"),
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let size = columns.len();
    for (row, column) in columns.enumerate() {
        out.write_all(if row == 0 { start } else { between }.as_bytes())?;
        if format == ListFormat::Columns {
            write!(out, "{column}")?;
        } else {
            write!(out, "{}Q{}", ".".repeat(column), ".".repeat(size - 1 - column))?;
        }
    }
    out.write_all(end.as_bytes())?;
    out.flush()
}
