//! The program's allocator: the system's, but running out of memory is an error with a remedy, and no abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{Write, stderr};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const OUT_OF_MEMORY: &str = "error: out of memory; raise the limit (ulimit -v and -d), or use a machine with more\n";

const OUT_OF_MEMORY_UNDER_CAP: &str =
    "error: out of memory; set a lower cap with --memory, use fewer threads, or raise the limit (ulimit -v and -d)\n";

static HAS_CAP: AtomicBool = AtomicBool::new(false);

/// Says that the command at hand takes `--memory`, so that the message may advise it.
pub fn advise_cap() {
    HAS_CAP.store(true, Relaxed);
}

pub struct Allocator;

// SAFETY: every call goes to `System` unchanged and returns its result, or ends the process without unwinding.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit() } else { block }
}

/// Nothing here allocates. A checkpoint keeps its last save, as after a kill.
#[cold]
fn exit() -> ! {
    static SAID: Once = Once::new();
    let message = if HAS_CAP.load(Relaxed) { OUT_OF_MEMORY_UNDER_CAP } else { OUT_OF_MEMORY };
    SAID.call_once(|| drop(stderr().write_all(message.as_bytes())));
    signal_hook::low_level::exit(1)
}

/// glibc sets 64 MiB of addresses aside for each thread's arena. They take no memory, but count against `ulimit -v`,
/// and would leave none for the workers. This holds them to an eighth of such a limit.
pub fn fit_address_limit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        let arenas = (limit / 8 / (64 << 20)).clamp(1, nqueens::MAX_THREADS as u64);
        // SAFETY: this only sets a number, and is called before there is a second thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas as libc::c_int) };
    }
}
