//! One of several even shares of a run.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// Part `index` of `count`: every `count`-th task of the scrambled order. It reads and prints as `I/M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    pub(crate) const MAX_COUNT: u32 = 1_000_000;

    /// Part `index` of `count`, from 0. There may be up to a million parts.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if index < count && count <= Self::MAX_COUNT {
            return Ok(Self { index, count });
        }
        let most = Self::MAX_COUNT;
        Err(Error::Invalid(format!("there is no shard {index}/{count}; in I/M, M is 1 to {most} and I is 0 to M-1")))
    }

    /// Which part this is, from 0: the I of `I/M`.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The number of parts: the M of `I/M`.
    pub fn count(self) -> u32 {
        self.count
    }

    /// How many of a plan's `tasks` are this shard's.
    pub(crate) fn len(self, tasks: u64) -> u64 {
        tasks.saturating_sub(self.index.into()).div_ceil(self.count.into())
    }

    /// The position in the whole order of this shard's task number `step`.
    pub(crate) fn position(self, step: u64) -> u64 {
        step * u64::from(self.count) + u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, m)| i.trim().parse().ok().zip(m.trim().parse().ok()));
        let unreadable = || Error::Invalid(format!("cannot read the shard {text:?}; write I/M, such as 0/8"));
        numbers.ok_or_else(unreadable).and_then(|(index, count)| Self::new(index, count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
