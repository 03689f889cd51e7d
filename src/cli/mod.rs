//! The command line: from arguments to an exit status.

mod args;
mod benchmarks;
mod boards;
mod commands;
mod console;
mod count;
mod estimate;
mod human;
mod info;
mod meter;
mod output;
mod report;
mod runs;
mod signals;
mod time_limit;
mod values;

use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;
use nqueens::{Counter, Error, FileFault};

use commands::{Arguments, Command};
use console::Console;

const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;

pub fn main() -> ExitCode {
    let arguments = match Arguments::from_environment() {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() => {
            console::usage(usage);
            return ExitCode::from(WRONG_USAGE);
        }
        Err(help) => return exit_status(help.print().context(output::CANNOT_WRITE)),
    };
    exit_status(run(arguments.command, Console::new(arguments.quiet, arguments.progress)))
}

fn run(command: Command, console: Console) -> Result<()> {
    let has_last_words = !matches!(command, Command::Boards(_) | Command::Info { .. } | Command::Completions { .. });
    let counter = Counter::new().cancel_with(signals::install(has_last_words).context("cannot handle signals")?);
    match command {
        Command::Count(args) => count::run(&args, counter, console),
        Command::Boards(command) => command.run(counter, console),
        Command::Estimate(args) => estimate::run(&args, counter, console),
        Command::Benchmarks(command) => command.run(counter, console),
        Command::Runs(command) => command.run(counter, console),
        Command::Info { format } => info::run(format),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "nqueens", &mut script);
            output::print(script)
        }
    }
}

/// An error that ends the program with the status for wrong usage.
fn wrong_usage(message: impl Into<String>) -> anyhow::Error {
    Error::Invalid(message.into()).into()
}

fn is_interrupt(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Cancelled))
}

/// Whether the reader of the result has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = match error.downcast_ref() {
        Some(Error::Checkpoint { fault: FileFault::Unwritable(kind), .. }) => Some(*kind),
        _ => error.downcast_ref().map(io::Error::kind),
    };
    kind == Some(io::ErrorKind::BrokenPipe)
}

fn exit_status(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    } else if is_interrupt(&error) {
        return ExitCode::from(signals::exit_status());
    }
    console::error(format_args!("{error:#}"));
    ExitCode::from(if matches!(error.downcast_ref(), Some(Error::Invalid(_))) { WRONG_USAGE } else { FAILED })
}
