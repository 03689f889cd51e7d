//! Counting a task. It is cut into blocks that fit the memory (`layout`, `limits`, `block`). A block has the same `rows`
//! for every arc of columns, and a `walk` round the ring takes those arcs one `leg` at a time. The legs pass strips to
//! each other (`store`, `ledger`), and compare the tallies that they make twice (`copies`).

mod block;
mod copies;
pub(super) mod layout;
mod ledger;
mod leg;
pub(super) mod limits;
pub(super) mod plain;
mod rows;
mod store;
mod walk;

use std::sync::Mutex;

use block::Block;
use layout::Layout;
use ledger::{Account, Ledger};
use leg::Counting;
use limits::Limits;
use store::Spare;

use super::plan::Task;
use crate::cancel::Cancel;
use crate::methods::tally::columns::Columns;
use crate::methods::tally::parts::{Failure, Part, in_enough_parts};
use crate::methods::tally::sweep::Scratch;
use crate::runner::lock;
use crate::simd::slices::Slices;
use crate::{Error, Result};

/// A worker's memory, kept from task to task.
pub(crate) struct Search {
    limits: Limits,
    scratch: Scratch,
    columns: Columns,
    /// The strips of the last sweep.
    fresh: Vec<u16>,
    spare: Spare,
}

impl Search {
    pub(crate) fn new(limits: Limits) -> Self {
        let scratch = Scratch::new(limits.heads);
        Self { limits, scratch, columns: Columns::default(), fresh: Vec::new(), spare: Spare::new(limits.block_bytes) }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.scratch.bytes() + self.columns.bytes() + size_of_val(&self.fresh[..]) + self.spare.bytes()
    }

    /// Cuts `task` into pieces that suit this search, or any other with the same limits.
    pub(super) fn lay_out<'a, L: Slices>(&self, _: L, task: Task<'a>, cancel: &Cancel) -> Layout<'a> {
        Layout::new(task, self.limits, L::SHORT_LIST, cancel)
    }

    /// Counts piece `number` of `layout`. The last piece of a block to end gives the solutions of the whole block.
    pub(super) fn count<L: Slices>(
        &mut self,
        slices: L,
        layout: &Layout,
        number: usize,
        cancel: &Cancel,
    ) -> Result<u128> {
        cancel.check()?;
        let Layout { task, walk, blocks, .. } = layout;
        if blocks.is_empty() {
            return Ok(plain::rectangle(task, &task.p, &task.q, cancel)?);
        }
        let block = &blocks[number / walk.legs.len()];
        let leg = &walk.legs[number % walk.legs.len()];
        let outcome = Counting { slices, layout, block, leg, cancel }.count(Part::WHOLE, &block.ledger, self);
        if let Err(Failure::Stopped) = outcome {
            return Err(Error::Cancelled);
        }
        let mut first_attempt = lock(&block.ledger).enter(outcome);
        if first_attempt.is_none() {
            return Ok(0);
        }

        let attempt =
            |parts| first_attempt.take().unwrap_or_else(|| self.recount(slices, layout, block, parts, cancel));
        let Some(account) = in_enough_parts(attempt)? else {
            // The last resort, for a tally that one root fills. It leaves an audit nothing to compare.
            return Ok(plain::rectangle(task, &block.p, &block.q, cancel)?);
        };
        if account.remainder != 0 {
            return Err(Error::CopiesDiffer { task: task.number });
        }
        let weight = u128::from(task.weight_of_sides());
        let mut probed = Vec::from_iter(block.probes.iter().map(|&probe| (probe, 0)));
        account.probed.into_iter().for_each(|(probe, share)| probed[probe].1 += weight * share);
        lock(&layout.probed).extend(probed);
        Ok(weight * account.solutions)
    }

    /// Counts a whole block on this thread, with the roots of each colour in so many `parts`.
    fn recount<L: Slices>(
        &mut self,
        slices: L,
        layout: &Layout,
        block: &Block,
        parts: [u64; 2],
        cancel: &Cancel,
    ) -> Result<Account, Failure> {
        let mut account = Account::default();
        for pair in Part::all(parts[0]).flat_map(|heavy| Part::all(parts[1]).map(move |light| [heavy, light])) {
            let ledger = Mutex::new(Ledger::new(&layout.walk));
            for leg in &layout.walk.legs {
                account += Counting { slices, layout, block, leg, cancel }.count(pair[leg.side], &ledger, self)?;
            }
        }
        Ok(account)
    }
}
