//! Standard error: everything that is not the result. A failure to write here never stops a run.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr};

use clap::error::{ContextKind, ContextValue};

use super::values::When;
pub use crate::escape::{escaped, is_unprintable, shown};

/// A summary fits a terminal of the usual size.
const SUMMARY_WIDTH: usize = 80;

#[derive(Clone, Copy)]
pub struct Console {
    quiet: bool,
    progress: When,
}

impl Console {
    pub fn new(quiet: bool, progress: When) -> Self {
        Self { quiet, progress: if quiet { When::Never } else { progress } }
    }

    pub fn progress(self) -> When {
        self.progress
    }

    pub fn say(self, message: impl Display) {
        if !self.quiet {
            line(message);
        }
    }

    pub fn note(self, message: impl Display) {
        self.say(format_args!("note: {message}"));
    }

    pub fn warn(self, message: impl Display) {
        self.say(format_args!("warning: {message}"));
    }

    /// Says `message` only to a person who is watching, with each of its clauses on a new line.
    pub fn summary(self, message: impl Display) {
        if stderr().is_terminal() {
            self.say(textwrap::fill(&message.to_string().replace("; ", "\n"), SUMMARY_WIDTH));
        }
    }
}

pub fn error(message: impl Display) {
    line(format_args!("error: {message}"));
}

/// Clap's account of wrong usage, which echoes what was typed.
pub fn usage(mut error: clap::Error) {
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(typed)) = error.get(kind) {
            error.insert(kind, ContextValue::String(escaped(typed)));
        }
    }
    line(error.render().to_string().trim_end());
}

/// One write, so that the lines of processes that share a log do not mix.
fn line(message: impl Display) {
    let lines: String = message.to_string().split('\n').map(|line| escaped(line) + "\n").collect();
    let _ = super::signals::aside(|| stderr().write_all(lines.as_bytes()));
}
