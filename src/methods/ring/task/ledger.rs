//! What the legs of a block's walk leave for each other. They may be counted in any order, and on several threads.

use std::ops::AddAssign;

use super::store::Stored;
use super::walk::Walk;
use crate::methods::tally::parts::Failure;

/// What some legs have found.
#[derive(Clone, Default)]
pub(super) struct Account {
    /// Without the weight of the sides.
    pub(super) solutions: u128,
    /// That of the comparison of copies.
    pub(super) remainder: u32,
    /// Shares of the solutions, each after the number of the probe that it lies in.
    pub(super) probed: Vec<(usize, u128)>,
}

impl AddAssign for Account {
    fn add_assign(&mut self, other: Self) {
        self.solutions += other.solutions;
        self.remainder = self.remainder.wrapping_add(other.remainder);
        self.probed.extend(other.probed);
    }
}

pub(super) struct Ledger {
    /// By seam: the strips of the colour that got there first, until the other takes them.
    pub(super) waiting: Vec<Option<Stored>>,
    legs_left: usize,
    pub(super) account: Result<Account, Failure>,
}

impl Ledger {
    pub(super) fn new(walk: &Walk) -> Self {
        let waiting = walk.seams.iter().map(|_| None).collect();
        Self { waiting, legs_left: walk.legs.len(), account: Ok(Account::default()) }
    }

    /// Enters what came of a `leg`. After the last one, it gives what came of them all.
    pub(super) fn enter(&mut self, leg: Result<Account, Failure>) -> Option<Result<Account, Failure>> {
        match (&mut self.account, leg) {
            (Ok(account), Ok(leg)) => *account += leg,
            (Ok(_), Err(failure)) => self.account = Err(failure),
            (Err(_), _) => {}
        }
        self.legs_left -= 1;
        (self.legs_left == 0).then(|| {
            // Only a failure leaves any.
            self.waiting.clear();
            self.account.clone()
        })
    }
}
