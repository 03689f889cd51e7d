//! The rows of one colour in a block: what its sweeps have as roots and in their lanes, and which strip each cut has.

use std::collections::BTreeMap;

use super::copies;
use crate::bits;
use crate::cancel::Cancel;
use crate::methods::ring::arcs::{Arc, Frame, WideBoard};
use crate::methods::ring::lines::Cuts;
use crate::methods::tally::groups::{Group, cover};
use crate::methods::tally::lines::Set;
use crate::methods::tally::scatter::Moments;

/// Some rows of the ring, and the cuts that count for them.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) lines: u32,
    pub(super) cuts: Cuts,
}

/// The arcs that have one frame. Any two of them can be twins.
pub(super) struct Framed {
    pub(super) groups: Vec<Group>,
    /// The number of sets in the groups.
    pub(super) lanes: usize,
    /// For each arc, its rows of roots, and the greatest scatter that they have with any lane.
    pub(super) roots: Vec<(Set, usize)>,
}

/// Strips are numbered by frame, then by arc, and then by lane.
pub(super) struct Rows {
    pub(super) frames: Vec<Framed>,
    /// By strip: its factor in the comparison of copies.
    pub(super) tags: Vec<u32>,
    /// By the set of roots and the other set, and then by cut: the strip, if that cut counts for them.
    strips: Vec<[Option<u32>; Cuts::BITS as usize]>,
    others: usize,
}

/// How to put the sets of rows into groups.
#[derive(Clone, Copy)]
pub(super) struct Grouping<'a> {
    /// The number of last rows.
    pub(super) tail: usize,
    /// The tries at improving the groups, for each of their strips.
    pub(super) tries: f64,
    pub(super) cancel: &'a Cancel,
}

impl Rows {
    /// The colour has any of `roots` together with any of `others`, which are of the other parity.
    pub(super) fn new(wide: &WideBoard, roots: &[Lines], others: &[Lines], grouping: Grouping) -> Self {
        let mut by_frame: BTreeMap<Frame, Vec<(usize, Arc)>> = BTreeMap::new();
        for (number, root) in roots.iter().enumerate() {
            for arc in wide.arcs(root.lines, root.cuts) {
                by_frame.entry(arc.frame).or_default().push((number, arc));
            }
        }
        let strips = vec![[None; _]; roots.len() * others.len()];
        let mut rows = Self { frames: Vec::new(), tags: Vec::new(), strips, others: others.len() };
        for (frame, arcs) in by_frame {
            rows.add(wide, frame, &arcs, others, grouping);
        }
        for (pair, strips) in rows.strips.iter().enumerate() {
            let owned = roots[pair / others.len()].lines | others[pair % others.len()].lines;
            copies::tag_rows(&strips[..wide.ring.size()], owned, &mut rows.tags);
        }
        rows
    }

    /// Adds the `arcs` of a `frame`, each after the number of its set of roots.
    fn add(&mut self, wide: &WideBoard, frame: Frame, arcs: &[(usize, Arc)], others: &[Lines], grouping: Grouping) {
        let [even, odd] = wide.grids.each_ref().map(|grid| &grid.rows);
        let cuts = arcs.iter().fold(0, |cuts, (_, arc)| cuts | arc.cuts);
        // Each other set and each of its cuts, with the shape that it has there.
        let mut shapes = Vec::new();
        for (other, set) in others.iter().enumerate() {
            let shape = |cut: usize| (other, cut, odd.among(wide.shape(set.lines, frame, cut)));
            shapes.extend(bits::members(cuts & set.cuts).map(shape));
        }
        let mut sets = Vec::from_iter(shapes.iter().map(|&(_, _, shape)| shape));
        sets.sort_unstable();
        sets.dedup();
        if sets.is_empty() {
            return;
        }
        let tries = grouping.tries * (arcs.len() * sets.len()) as f64;
        let groups = cover(odd, &sets, grouping.tail, tries as usize, grouping.cancel);
        let lanes: BTreeMap<Set, usize> = groups.iter().flat_map(|group| &group.sets).copied().zip(0..).collect();

        let first = self.tags.len();
        for (other, cut, shape) in shapes {
            let lane = lanes[&shape];
            for (number, &(root, _)) in arcs.iter().enumerate().filter(|(_, (_, arc))| arc.cuts >> cut & 1 == 1) {
                self.strips[root * self.others + other][cut] = Some((first + number * sets.len() + lane) as u32);
            }
        }
        self.tags.resize(first + arcs.len() * sets.len(), 0);

        let moments = Vec::from_iter(sets.iter().map(|&set| Moments::of(odd.spread(set))));
        let widest = |roots: Moments| moments.iter().map(|&lane| roots.scatter(lane)).max().unwrap_or(0);
        let roots = arcs.iter().map(|(_, arc)| (even.among(arc.roots), widest(Moments::of(arc.roots)))).collect();
        self.frames.push(Framed { groups, lanes: sets.len(), roots });
    }

    /// The strip of the roots and the other set with these numbers, at `cut`.
    pub(super) fn strip(&self, root: usize, other: usize, cut: usize) -> u32 {
        self.strips[root * self.others + other][cut].expect("the cut counts")
    }

    /// The greatest scatter of any rows.
    pub(super) fn widest(&self) -> usize {
        self.frames.iter().flat_map(|frame| &frame.roots).map(|&(_, scatter)| scatter).max().unwrap_or(0)
    }
}
