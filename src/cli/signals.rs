//! Turning a signal into a last save and an exit status.
//!
//! Any command may be stuck in a read or a write, where it cannot look at a flag. So a signal ends the process, with
//! one exception: a search that is under way is cancelled instead, and gets all the time that it needs to save.
//!
//! | When the signal comes | What happens |
//! |---|---|
//! | In a command that has no last words | The process exits at once |
//! | While a run is [under way](Cancel::is_under_way) | It is cancelled and waited for, however often the signal comes |
//! | Before, between or after runs | The command has a second to say what it did, and then the process exits |
//!
//! The second is kept by an alarm and not by a thread, so a run needs no more threads than its workers.

use std::ffi::c_int;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// 128 plus the first signal, or 0.
static EXIT_STATUS: AtomicI32 = AtomicI32::new(0);

static CANCEL: OnceLock<Cancel> = OnceLock::new();
static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// Whether a run was at work at the signal, or when the last second ended.
static WAS_BUSY: AtomicBool = AtomicBool::new(false);

/// Runs `write`, which holds up no signal, since the reader may have stalled.
pub fn aside<T>(write: impl FnOnce() -> T) -> T {
    IS_WRITING.store(true, SeqCst);
    let outcome = write();
    IS_WRITING.store(false, SeqCst);
    outcome
}

/// Handles the signals that ask a program to end, and returns the handle that they cancel.
pub fn install(has_last_words: bool) -> io::Result<Cancel> {
    let cancel = CANCEL.get_or_init(Cancel::new);
    for signal in [SIGINT, SIGTERM].into_iter().chain(system::prepare()?) {
        let on_signal = move || match EXIT_STATUS.compare_exchange(0, 128 + signal, SeqCst, SeqCst) {
            Ok(_) if has_last_words => {
                WAS_BUSY.store(cancel.is_under_way(), SeqCst);
                cancel.cancel();
                system::start_clock();
            }
            Ok(_) => low_level::exit(128 + signal),
            Err(_) => {}
        };
        // SAFETY: the handler uses only atomics and calls that are safe in a handler, and it does not panic.
        unsafe { low_level::register(signal, on_signal) }?;
    }
    Ok(cancel.clone())
}

/// The status for a command that was cancelled.
pub fn exit_status() -> u8 {
    EXIT_STATUS.load(SeqCst) as u8
}

/// Called every second after a signal.
fn exit_if_idle() {
    let is_busy = CANCEL.get().is_some_and(Cancel::is_under_way) && !IS_WRITING.load(SeqCst);
    if !WAS_BUSY.swap(is_busy, SeqCst) && !is_busy {
        low_level::exit(EXIT_STATUS.load(SeqCst));
    }
}

#[cfg(unix)]
mod system {
    use std::sync::Arc;

    use signal_hook::consts::{SIGALRM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    use super::{AtomicBool, c_int, exit_if_idle, exit_status, io, low_level};

    /// Returns the further signals to handle: that of a closed terminal, and those by which schedulers announce a
    /// limit. One that came ignored, as from `nohup`, stays so.
    pub fn prepare() -> io::Result<Vec<c_int>> {
        // With a handler, a write past the file size limit fails like any other, and does not kill the process.
        signal_hook::flag::register(SIGXFSZ, Arc::<AtomicBool>::default())?;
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
