//! A sign of life from `find` and `list`, whose searches cannot tell how far they have come.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::cli::console::Console;
use crate::cli::human;
use crate::cli::values::When;

/// Writes slow lines of progress until it is dropped.
pub struct Pulse {
    /// How many boards are out. It is locked while more are written, so that no line lands in a board or a pager.
    pub listed: Arc<Mutex<usize>>,
    _stop: Sender<()>,
}

impl Pulse {
    pub fn start(console: Console) -> Self {
        let (stop, stopped) = channel();
        let listed = Arc::new(Mutex::new(0));
        let started = Instant::now();
        let shared = Arc::clone(&listed);
        let is_asked = console.progress() == When::Always;
        let is_watched = stderr().is_terminal();
        let beat = move || {
            let mut pause = Duration::from_secs(if is_asked || is_watched { 1 } else { 30 });
            let mut before = 0;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let Ok(listed) = shared.lock() else { return };
                // To a person who is watching, boards that keep coming are sign enough.
                if std::mem::replace(&mut before, *listed) == *listed || is_asked || !is_watched {
                    let time = human::seconds(started.elapsed().as_secs_f64());
                    console.say(format_args!(
                        "progress: searching, {} found, {time} so far",
                        human::plural(*listed, "board")
                    ));
                }
                pause = started.elapsed().clamp(Duration::from_secs(5), Duration::from_secs(600));
            }
        };
        if console.progress() != When::Never {
            // The search goes on all the same if the system has no thread to spare.
            let _ = std::thread::Builder::new().spawn(beat);
        }
        Self { listed, _stop: stop }
    }
}
