//! Standard error: everything that is not the result. A failure to write here never stops a run.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr};
use std::path::Path;

use super::values::When;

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

    /// Says `message` only to a person who is watching.
    pub fn summary(self, message: impl Display) {
        if stderr().is_terminal() {
            self.say(message);
        }
    }
}

pub fn error(message: impl Display) {
    line(format_args!("error: {message}"));
}

/// One write, so that the lines of processes that share a log do not mix.
fn line(message: impl Display) {
    let _ = stderr().write_all((escaped(&message.to_string(), true) + "\n").as_bytes());
}

/// A path to print, with nothing in it that a terminal would obey.
pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy(), false)
}

/// Whether a terminal would act on `letter`, or reorder the text around it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: &str, keep_lines: bool) -> String {
    let escape = |letter: char| match is_unprintable(letter) && !(keep_lines && letter == '\n') {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
