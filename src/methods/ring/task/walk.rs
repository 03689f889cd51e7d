//! The walk round the ring of columns: the arcs of both colours, and the seams at which they meet.
//!
//! The two cuts on either side of an odd column change the tally of only one colour. So that colour's two tallies are
//! added up, and both cuts take one product. They are a *seam*. Where an arc is split between them, or only one of them
//! counts, each is a seam by itself.
//!
//! ```text
//! column   0   1   2   3   4   5   6   7      b = {0, 2}, so heavy's arcs end at those columns, and light's at the
//! heavy      [ - ]   [ -       -       - ]    other two. Each seam (-) lies in one arc of each colour. The strips of
//! light        -       - ]   [ - ]   [ -      the colour that gets there first are stored until the other's come.
//! ```

use crate::bits;
use crate::methods::ring::arcs::{Arc, WideBoard};
use crate::methods::ring::lines::{Cuts, Set, spread};
use crate::methods::ring::{HEAVY, LIGHT};

#[derive(Clone, Copy)]
pub(super) struct Seam {
    /// Its odd column.
    pub(super) column: usize,
    pub(super) cuts: Cuts,
    /// For each colour, whether an arc of it is split at this column.
    pub(super) is_split: [bool; 2],
}

/// One arc of one colour.
#[derive(Clone)]
pub(super) struct Leg {
    pub(super) side: usize,
    pub(super) arc: Arc,
    /// The numbers of its seams.
    pub(super) seams: Vec<usize>,
}

pub(super) struct Walk {
    pub(super) seams: Vec<Seam>,
    /// In the order that stores the fewest seams.
    pub(super) legs: Vec<Leg>,
}

impl Walk {
    pub(super) fn new(wide: &WideBoard, b: Set) -> Self {
        let ring = wide.ring;
        let cuts = ring.cuts(b);
        let arcs = [b, b ^ ring.all()].map(|set| wide.arcs(spread(set, 0), cuts));
        let mut seams = Vec::new();
        for column in (1..ring.size()).step_by(2) {
            let cuts = cuts & (1 << column | 1 << ((column + 1) % ring.size()));
            let is_split = arcs.each_ref().map(|arcs| arcs.iter().filter(|arc| arc.cuts & cuts != 0).count() > 1);
            if is_split.contains(&true) {
                seams.extend(bits::members(cuts).map(|cut| Seam { column, cuts: 1 << cut, is_split }));
            } else if cuts != 0 {
                seams.push(Seam { column, cuts, is_split });
            }
        }
        let mut legs = Vec::new();
        for side in [HEAVY, LIGHT] {
            for &arc in &arcs[side] {
                let seams = (0..seams.len()).filter(|&seam| seams[seam].cuts & arc.cuts != 0).collect();
                legs.push(Leg { side, arc, seams });
            }
        }
        let starting_at = |first: usize| {
            let distance = |&seam: &usize| (seam + seams.len() - first) % seams.len();
            let mut legs = legs.clone();
            legs.sort_by_key(|leg| (leg.seams.iter().map(distance).min(), leg.side == HEAVY));
            legs
        };
        let orders = (0..seams.len()).map(starting_at);
        let legs = orders.min_by_key(|legs| most_stored(legs, [1, 1])).unwrap_or_default();
        Self { seams, legs }
    }

    /// The most that one worker stores at a time, if a seam of each colour has these `sizes`.
    pub(super) fn most_stored(&self, sizes: [usize; 2]) -> usize {
        most_stored(&self.legs, sizes)
    }
}

fn most_stored(legs: &[Leg], sizes: [usize; 2]) -> usize {
    let mut is_reached = [false; Cuts::BITS as usize];
    let mut stored = 0;
    let mut most = 0;
    for leg in legs {
        let met = leg.seams.iter().filter(|&&seam| std::mem::replace(&mut is_reached[seam], true)).count();
        stored += (leg.seams.len() - met) * sizes[leg.side];
        most = most.max(stored);
        stored -= met * sizes[1 - leg.side];
    }
    most
}
