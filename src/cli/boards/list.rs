//! `nqueens list`.

use std::ops::ControlFlow;
use std::sync::PoisonError;

use anyhow::Result;
use nqueens::{Board, Counter, Solution};

use super::pulse::Pulse;
use super::{ListArgs, ListFormat};
use crate::cli::console::Console;
use crate::cli::output;

pub fn run(args: &ListArgs, counter: Counter, console: Console) -> Result<()> {
    let board = args.board.get(console)?;
    let limit = args.limit.unwrap_or(usize::MAX);
    let mut listed = 0;
    let mut text = Vec::new();
    let mut written = Ok(());
    let pulse = Pulse::start(console);
    let write = |solutions: &[Solution]| {
        text.clear();
        for solution in solutions.iter().take(limit - listed) {
            append(&mut text, solution, args.format, listed == 0);
            listed += 1;
        }
        let mut shown = pulse.listed.lock().unwrap_or_else(PoisonError::into_inner);
        written = output::print(&text);
        *shown = listed;
        if written.is_err() || listed == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    if limit > 0 {
        counter.threads(args.threads.threads).unique(args.unique).list(&board, write)?;
    }
    written?;
    close(args.format, listed == 0)?;
    if listed == 0 && limit > 0 {
        note_none(&board, console);
    }
    Ok(())
}

/// Prints what follows the last solution.
pub fn close(format: ListFormat, is_empty: bool) -> Result<()> {
    if format == ListFormat::Json { output::print(if is_empty { "[]\n" } else { "]\n" }) } else { Ok(()) }
}

pub fn note_none(board: &Board, console: Console) {
    let squares = if board.is_whole() { "" } else { " with these squares" };
    console.note(format_args!("no solutions for n={}{squares}", board.size()));
}

/// Writes the bytes directly, since one thread formats all that the workers find.
pub fn append(text: &mut Vec<u8>, solution: &Solution, format: ListFormat, is_first: bool) {
    match format {
        ListFormat::Board => {
            text.extend((!is_first).then_some(b'\n'));
            let start = text.len();
            let width = solution.columns().len() + 1;
            text.resize(start + width * (width - 1), b'.');
            for (row, &column) in text[start..].chunks_exact_mut(width).zip(solution.columns()) {
                row[usize::from(column)] = b'Q';
                row[width - 1] = b'\n';
            }
        }
        ListFormat::Columns => {
            for (row, &column) in solution.columns().iter().enumerate() {
                text.extend((row > 0).then_some(b' '));
                text.extend((column >= 10).then_some(b'0' + column / 10));
                text.push(b'0' + column % 10);
            }
            text.push(b'\n');
        }
        ListFormat::Json => {
            text.extend_from_slice(if is_first { b"[[" } else { b",[" });
            for (index, row) in solution.rows().enumerate() {
                text.extend((index > 0).then_some(b','));
                text.push(b'"');
                text.extend_from_slice(row.as_bytes());
                text.push(b'"');
            }
            text.push(b']');
        }
    }
}
