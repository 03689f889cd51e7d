//! Turning SIGINT and SIGTERM into a cancellation and an exit status.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Default)]
pub struct Signals {
    raised: Arc<AtomicBool>,
    exit_status: Arc<AtomicUsize>,
}

impl Signals {
    /// With `exit_at_once` a signal ends the process. Otherwise it only cancels, however often it comes, so that a
    /// checkpoint is always saved. SIGHUP is left alone, since a handler would undo `nohup`.
    pub fn install(&self, exit_at_once: bool) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::new(exit_at_once.into()))?;
            flag::register_usize(signal, Arc::clone(&self.exit_status), 128 + signal as usize)?;
            flag::register(signal, Arc::clone(&self.raised))?;
        }
        // With a handler, a write past the file size limit fails like any other, and does not kill the process.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(())
    }

    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.raised).into()
    }

    pub fn exit_status(&self) -> u8 {
        self.exit_status.load(SeqCst) as u8
    }
}
