//! What it would cost to recount a whole run with `verify`, which takes another kernel than the count did.

use crate::checkpoint::Kernels;
use crate::{Kernel, Method};

/// The AVX2 kernel takes about this many times as long as the AVX-512 one.
const AVX2_OVER_AVX512: f64 = 1.5;

/// The kernel of a recount on this machine, and how many times as long it takes as the count by `kernel`.
pub(super) fn kernel_and_factor(method: Method, kernel: Kernel) -> (Kernel, f64) {
    let other = Kernels::of(kernel).fastest_other();
    (other, slowness(method, other) / slowness(method, kernel))
}

/// The time of `method` on `kernel`, beside that on AVX2. NEON is not measured, and is taken to be as fast as that.
fn slowness(method: Method, kernel: Kernel) -> f64 {
    match (method.code_of(kernel), method) {
        (Kernel::Avx512, _) => 1.0 / AVX2_OVER_AVX512,
        (Kernel::Avx2 | Kernel::Neon, _) => 1.0,
        (Kernel::Scalar, Method::Dfs) => 3.7,
        (Kernel::Scalar, Method::Join) => 2.5,
        (Kernel::Scalar, Method::Colour | Method::Ring) => 5.5,
    }
}
