//! The public API against published tables and an independent solver.

mod cells;
mod constraints;
mod control;
mod counting;
mod formats;
mod listing;
mod published;
mod ring;
mod textbook;

use std::io::Write;
use std::sync::Once;

use nqueens::Kernel;

/// The kernels to test. Those that this CPU lacks are reported, past the capture of test output.
#[expect(clippy::explicit_write, reason = "the test harness would hide `eprintln!`")]
fn kernels() -> Vec<Kernel> {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        for kernel in
            [Kernel::Avx2, Kernel::Avx512, Kernel::Neon].into_iter().filter(|kernel| !Kernel::usable().contains(kernel))
        {
            writeln!(std::io::stderr(), "skipped: the {kernel} kernel, which this CPU cannot run").unwrap();
        }
        #[cfg(target_arch = "x86_64")]
        if Kernel::usable().contains(&Kernel::Avx512) && !is_x86_feature_detected!("avx512vbmi2") {
            writeln!(std::io::stderr(), "skipped: the colour split's AVX-512 code; this CPU runs that of AVX2")
                .unwrap();
        }
    });
    Kernel::usable()
}
