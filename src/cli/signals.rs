//! Turning a signal into a last save and an exit status.
//!
//! Any command may be stuck in a read or a write, where it cannot look at a flag. So a signal ends the process, with
//! one exception: a search that is under way is cancelled instead, and gets all the time that it needs to save.
//!
//! | When the signal comes | What happens |
//! |---|---|
//! | Before the first [`Search`] | There is nothing to save, and the process exits at once |
//! | While one is running | It is cancelled and waited for, however often the signal comes |
//! | Between or after them | The command has a second to say what it did, and then the process exits |
//!
//! The second is kept by an alarm and not by a thread, so a run needs no more threads than its workers.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// 128 plus the first signal, or 0.
static EXIT_STATUS: AtomicI32 = AtomicI32::new(0);

static HAS_SEARCHED: AtomicBool = AtomicBool::new(false);
static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Whether a search has stopped running since the signal, or since the last second ended.
static JUST_STOPPED: AtomicBool = AtomicBool::new(false);

/// A call to the library that heeds the handle from [`install`]. Each `Meter` has one.
pub struct Search {
    is_running: bool,
}

impl Search {
    /// One that is not yet running: it may still be reading its files.
    pub fn new() -> Self {
        HAS_SEARCHED.store(true, SeqCst);
        Self { is_running: false }
    }

    /// Runs `write`, during which a signal is not held up, since the reader may have stalled.
    pub fn aside(&mut self, write: impl FnOnce()) {
        let was_running = self.is_running;
        self.set_running(false);
        write();
        self.set_running(was_running);
    }

    pub fn set_running(&mut self, is_running: bool) {
        match (std::mem::replace(&mut self.is_running, is_running), is_running) {
            (false, true) => _ = RUNNING.fetch_add(1, SeqCst),
            (true, false) => {
                JUST_STOPPED.store(true, SeqCst);
                RUNNING.fetch_sub(1, SeqCst);
            }
            _ => {}
        }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.set_running(false);
    }
}

/// Handles the signals that ask a program to end, and returns the handle that they cancel.
pub fn install() -> io::Result<Cancel> {
    let raised = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM].into_iter().chain(system::prepare()?) {
        let raised = Arc::clone(&raised);
        // SAFETY: the handler uses only atomics and calls that are safe in a handler, and it does not panic.
        unsafe { low_level::register(signal, move || on_signal(signal, &raised)) }?;
    }
    Ok(raised.into())
}

/// The status for a command that was cancelled.
pub fn exit_status() -> u8 {
    EXIT_STATUS.load(SeqCst) as u8
}

fn on_signal(signal: c_int, raised: &AtomicBool) {
    if EXIT_STATUS.compare_exchange(0, 128 + signal, SeqCst, SeqCst).is_err() {
        return;
    } else if !HAS_SEARCHED.load(SeqCst) {
        low_level::exit(128 + signal);
    }
    JUST_STOPPED.store(false, SeqCst);
    raised.store(true, SeqCst);
    system::start_clock();
}

/// Called every second after a signal.
fn exit_if_idle() {
    if RUNNING.load(SeqCst) == 0 && !JUST_STOPPED.swap(false, SeqCst) {
        low_level::exit(EXIT_STATUS.load(SeqCst));
    }
}

#[cfg(unix)]
mod system {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    use super::{Arc, c_int, exit_if_idle, exit_status, io, low_level};

    /// Returns the further signals to handle: that of a closed terminal, and those by which schedulers announce a
    /// limit. One that came ignored, as from `nohup`, stays so.
    pub fn prepare() -> io::Result<Vec<c_int>> {
        // With a handler, a write past the file size limit fails like any other, and does not kill the process.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        let on_alarm = || {
            if exit_status() == 0 {
                // Someone else set this one, to end the process.
                let _ = low_level::emulate_default_handler(SIGALRM);
            }
            exit_if_idle();
            start_clock();
        };
        // SAFETY: the handler uses only atomics and calls that are safe in a handler, and it does not panic.
        unsafe { low_level::register(SIGALRM, on_alarm) }?;
        Ok([SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal)).collect())
    }

    pub fn start_clock() {
        // SAFETY: the call takes no pointer, and POSIX allows it in a handler.
        unsafe { libc::alarm(1) };
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes the present one there.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod system {
    use super::{c_int, exit_if_idle, io};

    /// Returns the further signal to handle, which is Ctrl-Break.
    pub fn prepare() -> io::Result<Vec<c_int>> {
        Ok(vec![
            #[cfg(windows)]
            signal_hook::consts::SIGBREAK,
        ])
    }

    /// Windows calls a handler on an ordinary thread, which may start another.
    pub fn start_clock() {
        let _ = std::thread::Builder::new().spawn(|| {
            loop {
                std::thread::sleep(std::time::Duration::from_secs(1));
                exit_if_idle();
            }
        });
    }
}
