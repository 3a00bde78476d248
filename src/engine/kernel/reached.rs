//! Who has been reached in which world: a bit to ask, and a list to walk and to undo.

use super::lanes::{Lanes, Visit};
use super::quads::{List, unrolled};

#[derive(Default)]
pub struct Reached {
    /// One bit for each possible visit, set until it happens.
    unreached: Vec<u32>,
    /// Each has its bit in `unreached`.
    pub visits: List,
}

impl Reached {
    /// Starts afresh. It costs only as much as was reached.
    pub fn begin(&mut self, lanes: Lanes, node_count: usize) {
        if self.visits.len() > self.unreached.len() / 8 {
            // Wiping every mark is then quicker than finding them.
            self.unreached.clear();
        } else {
            let marks = self.unreached.as_mut_slice();
            unrolled(self.visits.words(), |visit| marks[visit as usize / 32] = u32::MAX);
        }
        self.visits.close(0);
        self.unreached.resize(node_count * (lanes.count() / 32), u32::MAX);
    }

    /// Lists those of `visits` that are new.
    ///
    /// # Safety
    /// Each is of a node and a lane that [`Self::begin`] allowed for.
    #[inline(never)]
    pub unsafe fn add(&mut self, visits: &[Visit]) {
        let start = self.visits.len();
        let list = self.visits.room(visits.len());
        let (marks, mut end) = (self.unreached.as_mut_slice(), list[start..].as_mut_ptr());
        // SAFETY: the caller vouches for the marks, and the list has room for every visit.
        unrolled(visits, |visit| unsafe {
            let mark = marks.get_unchecked_mut(visit as usize / 32);
            end.write(visit);
            end = end.add(mark.wrapping_shr(visit) as usize & 1);
            *mark &= (!1u32).rotate_left(visit);
        });
        let len = (end.addr() - list.as_ptr().addr()) / size_of::<Visit>();
        self.visits.close(len);
    }

    /// Undoes every visit after the first `kept`.
    pub fn rewind(&mut self, kept: usize) {
        for &visit in &self.visits.words()[kept..] {
            self.unreached[visit as usize / 32] |= 1 << (visit % 32);
        }
        self.visits.close(kept);
    }

    /// Adds to each node's hits the lanes in which it has been reached.
    #[inline(never)]
    pub fn count_by_node(&self, lanes: Lanes, hits: &mut [u32]) {
        if self.visits.len() < self.unreached.len() {
            return unrolled(self.visits.words(), |visit| hits[lanes.node(visit) as usize] += 1);
        }
        for (first, mark) in (0..).step_by(32).zip(&self.unreached) {
            hits[lanes.node(first) as usize] += mark.count_zeros();
        }
    }
}
