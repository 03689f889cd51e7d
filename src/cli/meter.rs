//! Showing progress: a bar on a terminal, and slow plain lines in a log.

use std::io::{IsTerminal, stderr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use nqueens::{Counter, Progress};

use super::console::Console;
use super::human;
use super::values::When;

/// A run shorter than this shows nothing.
const FIRST_SHOWN: Duration = Duration::from_secs(1);

/// Off a terminal and unasked, only a run longer than this is logged.
const FIRST_LOGGED: Duration = Duration::from_secs(30);

/// The pause after a line is as long as the run so far, within these bounds, so that a run of weeks leaves a short log.
const LOG_PAUSES: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(600));

const BAR_STEPS: u64 = 1000;

/// Clones show the same bar, which is cleared when the last is dropped.
#[derive(Clone)]
pub struct Meter {
    console: Console,
    started: Instant,
    state: Arc<Mutex<State>>,
}

struct State {
    /// When progress is next shown, from the start.
    due: Duration,
    /// Present on a terminal that can redraw a line.
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new(console: Console) -> Self {
        let style = || ProgressStyle::with_template("[{bar:16}] {wide_msg}").expect("the template is sound");
        let bar = (console.progress() != When::Never && stderr().is_terminal())
            .then(|| ProgressBar::new(BAR_STEPS).with_style(style().progress_chars("=> ")))
            .filter(|bar| !bar.is_hidden());
        let due = match console.progress() {
            When::Never => Duration::MAX,
            When::Auto if bar.is_none() => FIRST_LOGGED,
            When::Auto | When::Always => FIRST_SHOWN,
        };
        Self { console, started: Instant::now(), state: Arc::new(Mutex::new(State { due, bar })) }
    }

    /// Shows progress from `time` at the latest, also in a log, unless it is turned off.
    pub fn due_by(self, time: Duration) -> Self {
        if self.console.progress() != When::Never {
            let mut state = self.state();
            state.due = state.due.min(time);
        }
        self
    }

    /// `counter`, with its progress and its warnings shown here.
    pub fn attach(&self, counter: Counter) -> Counter {
        let progress = self.clone();
        let warnings = self.clone();
        counter
            .on_progress(move |snapshot| progress.show_tasks(snapshot))
            .on_warning(move |message| warnings.warn(message))
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn warn(&self, message: &str) {
        match &self.state().bar {
            Some(bar) if self.elapsed() >= FIRST_SHOWN => bar.suspend(|| self.console.warn(message)),
            _ => self.console.warn(message),
        }
    }

    pub fn show_tasks(&self, progress: &Progress) {
        let share = progress.done as f64 / progress.total.max(1) as f64;
        let purpose = if progress.checking { " of the search for symmetric solutions" } else { "" };
        self.show(share, &format!("{}/{} tasks{purpose}", progress.done, progress.total), progress.remaining);
    }

    pub fn show(&self, share: f64, detail: &str, remaining: Option<Duration>) {
        let mut state = self.state();
        let elapsed = self.elapsed();
        if elapsed < state.due {
            return;
        }
        let time = |time: Duration| human::seconds(time.as_secs_f64().max(1.0));
        let remaining = remaining.map_or("ETA unknown".to_owned(), |remaining| format!("ETA {}", time(remaining)));
        let message = format!("{}, {detail}, {} so far, {remaining}", human::percent_done(share), time(elapsed));
        if let Some(bar) = &state.bar {
            bar.set_position((share * BAR_STEPS as f64) as u64);
            bar.set_message(message);
        } else {
            self.console.say(format_args!("progress: {message}"));
            state.due = elapsed + elapsed.clamp(LOG_PAUSES.0, LOG_PAUSES.1);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
