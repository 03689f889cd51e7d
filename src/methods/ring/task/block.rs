//! A block: the patterns of a task that have some of its sets p and some of its sets q.

use std::sync::Mutex;

use super::ledger::Ledger;
use super::rows::{Grouping, Lines, Rows};
use super::walk::Walk;
use crate::bits;
use crate::methods::ring::arcs::WideBoard;
use crate::methods::ring::lines::{Set, spread};
use crate::methods::ring::plan::Task;
use crate::methods::ring::{HEAVY, LIGHT};

/// One set p, one set q and one cut of the rows: a strip of each colour, which are multiplied at every seam.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) strips: [u32; 2],
    pub(super) weight: u16,
}

/// The cells of one meeting, one seam and one set d, which an audit counts in both ways.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) p: Set,
    pub(super) q: Set,
    pub(super) cut: usize,
    pub(super) meeting: Meeting,
    /// These two are numbers, in the walk and in the task.
    pub(super) seam: usize,
    pub(super) d: usize,
}

pub(super) struct Block {
    pub(super) p: Vec<Set>,
    pub(super) q: Vec<Set>,
    /// Of each colour.
    pub(super) rows: [Rows; 2],
    /// All the meetings, in the order of each colour's strips.
    pub(super) meetings: [Vec<Meeting>; 2],
    pub(super) probes: Vec<Probe>,
    pub(super) ledger: Mutex<Ledger>,
}

impl Block {
    pub(super) fn new(
        task: &Task,
        [p, q]: [&[Set]; 2],
        wide: &WideBoard,
        walk: &Walk,
        groupings: [Grouping; 2],
    ) -> Self {
        let ring = task.ring;
        let rows = [HEAVY, LIGHT].map(|side| {
            let own = |set: Set| if side == HEAVY { set } else { set ^ ring.all() };
            let even = Vec::from_iter(p.iter().map(|&p| Lines { lines: spread(own(p), 0), cuts: ring.cuts(p) }));
            let odd = Vec::from_iter(q.iter().map(|&q| Lines { lines: spread(own(q), 1), cuts: ring.all_cuts() }));
            // The roots stand on the even columns, where light has the odd rows.
            let [roots, others] = if side == HEAVY { [even, odd] } else { [odd, even] };
            Rows::new(wide, &roots, &others, groupings[side])
        });
        let ledger = Mutex::new(Ledger::new(walk));
        let mut block =
            Self { p: p.to_vec(), q: q.to_vec(), rows, meetings: Default::default(), probes: Vec::new(), ledger };
        let mut meetings = Vec::new();
        for (p_number, &p) in p.iter().enumerate() {
            let cuts = ring.cuts(p);
            for (q_number, &q) in q.iter().enumerate() {
                let weight = task.weight_of_rows(p, q);
                let meeting = |cut: usize| Meeting { strips: block.strips([p_number, q_number], cut), weight };
                meetings.extend(bits::members(cuts).map(meeting));
            }
        }
        block.meetings = [meetings.clone(), meetings];
        for (side, meetings) in block.meetings.iter_mut().enumerate() {
            meetings.sort_unstable_by_key(|meeting| meeting.strips[side]);
        }
        block
    }

    /// The strip of each colour for the sets p and q with these numbers, at `cut`.
    pub(super) fn strips(&self, [p, q]: [usize; 2], cut: usize) -> [u32; 2] {
        [self.rows[HEAVY].strip(p, q, cut), self.rows[LIGHT].strip(q, p, cut)]
    }
}
