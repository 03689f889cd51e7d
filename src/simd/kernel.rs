//! Choosing an instruction set at run time.

use std::fmt;

#[cfg(target_arch = "aarch64")]
use crate::simd::neon::Neon;
#[cfg(target_arch = "x86_64")]
use crate::simd::{avx2::Avx2, avx512::Avx512};

/// The instruction set that a search runs on. Every kernel gives the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// Portable code for any CPU.
    Scalar,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
}

impl Kernel {
    /// Slowest first.
    pub(crate) const ALL: [Self; 4] = [Self::Scalar, Self::Neon, Self::Avx2, Self::Avx512];

    /// The kernels that this CPU can run, slowest first.
    pub fn usable() -> Vec<Self> {
        Self::ALL.into_iter().filter(|kernel| kernel.backends().next().is_some()).collect()
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::usable().pop().unwrap_or(Self::Scalar)
    }

    /// Its fastest build on this CPU.
    pub(crate) fn backend(self) -> Result<Backend, Unusable> {
        self.backends().next().ok_or(Unusable(self))
    }

    /// The kernel whose code this one runs in the colour split on this CPU.
    pub(crate) fn in_colour_split(self) -> Self {
        match self.backends().next() {
            #[cfg(target_arch = "x86_64")]
            Some(Backend::Avx512(_)) => Self::Avx2,
            _ => self,
        }
    }

    /// The builds of this kernel that the CPU can run, fastest first.
    pub(crate) fn backends(self) -> impl Iterator<Item = Backend> {
        let builds = match self {
            Self::Scalar => [Some(Backend::Scalar), None],
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => [Avx2::detect().map(Backend::Avx2Extract), Avx2::detect().map(Backend::Avx2)],
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => [Avx512::detect().map(Backend::Avx512Popcount), Avx512::detect().map(Backend::Avx512)],
            #[cfg(target_arch = "aarch64")]
            Self::Neon => [Neon::detect().map(Backend::Neon), None],
            _ => [None, None],
        };
        builds.into_iter().flatten()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

/// A kernel that this CPU cannot run.
#[derive(Debug)]
pub(crate) struct Unusable(pub(crate) Kernel);

/// A build of a kernel, with the proof that this CPU can run it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2Extract(Avx2<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx512Popcount(Avx512<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

#[cfg(test)]
impl Backend {
    /// Every build of every kernel that this CPU can run.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Kernel::ALL.into_iter().flat_map(Kernel::backends)
    }
}

/// Evaluates `$body` with `$simd` bound to the token of a [`Backend`].
macro_rules! dispatch {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            $crate::simd::kernel::Backend::Scalar => {
                let $simd = $crate::simd::scalar::Scalar;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::kernel::Backend::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::kernel::Backend::Avx2Extract($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::kernel::Backend::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::kernel::Backend::Avx512Popcount($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::kernel::Backend::Neon($simd) => $body,
        }
    };
}
pub(crate) use dispatch;
