//! Tallies that fill up. A tally has 16 bits, and stays full once it is. The roots of its colour are then divided into
//! more parts, which makes the tallies of each part smaller, and each part is multiplied by each of the other colour.

use crate::cancel::Stopped;

/// Every `of`-th root, from number `index`. Tallies are sums over roots, so they can be counted a part at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) index: u64,
    pub(crate) of: u64,
}

impl Part {
    pub(crate) const WHOLE: Self = Self { index: 0, of: 1 };

    pub(crate) fn all(of: u64) -> impl Iterator<Item = Self> {
        (0..of).map(move |index| Self { index, of })
    }
}

/// Why a block has no count.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Failure {
    Stopped,
    /// A tally of the first or the second colour filled up, in a sweep with this many roots.
    Full {
        side: usize,
        roots: usize,
    },
}

impl From<Stopped> for Failure {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

/// Makes an `attempt` with the roots of each colour in one part, and then in more, until no tally fills up. Gives
/// nothing if a single root fills one.
pub(crate) fn in_enough_parts<T>(
    mut attempt: impl FnMut([u64; 2]) -> Result<T, Failure>,
) -> Result<Option<T>, Stopped> {
    let mut parts = [1, 1];
    loop {
        match attempt(parts) {
            Ok(count) => return Ok(Some(count)),
            Err(Failure::Stopped) => return Err(Stopped),
            Err(Failure::Full { roots: ..=1, .. }) => return Ok(None),
            Err(Failure::Full { side, .. }) => parts[side] *= 2,
        }
    }
}
