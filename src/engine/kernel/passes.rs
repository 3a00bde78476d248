//! From visits to the visits that their live arcs lead to, in short passes over lists.
//!
//! Each pass does one thing to about a thousand items. So its values fit the few registers that a
//! browser leaves, its cache misses overlap, and no branch in it depends on a coin.

use super::blocks::{HAS_TAIL, Rule};
use super::lanes::{Lanes, Visit};
use super::quads::{self, List, Pairs, Part, SLACK, Sieve, held, starts};
use crate::engine::graph::Graph;
use crate::engine::random::Dice;
use bytemuck::{Zeroable, cast, cast_slice_mut};
use wide::{i32x4, u32x4};

/// Blocks decided at a time, so that the lists stay in the nearest caches.
pub const BATCH: usize = 1024;
const OPEN_ROOM: usize = 2 * BATCH + SLACK;
pub const LIVE_ROOM: usize = 16 * 2 * BATCH + SLACK;

#[derive(Zeroable)]
pub struct Passes {
    /// Blocks' live and undecided arcs as bits, and their first arcs.
    decided: Pairs<{ BATCH + SLACK }>,
    long_rows: [Visit; BATCH + SLACK],
    /// Blocks with live arcs, and blocks with undecided ones: the bits under the lane, and the first arc.
    open: [Pairs<OPEN_ROOM>; 2],
    /// Live arcs, and their lanes.
    pub live: Pairs<LIVE_ROOM>,
}

impl Passes {
    /// Whether [`Self::list_live_arcs`] must come before any more blocks.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.open[0].len + self.open[1].len >= BATCH
    }

    /// Decides at most a batch of blocks. If they are heads, lists their `tails`.
    ///
    /// # Safety
    /// Every word of the quads is a block of `rule`.
    #[inline(always)]
    pub unsafe fn decide<R: Rule>(
        &mut self,
        rule: &R,
        dice: Dice,
        Part { quads: blocks, len }: Part,
        tails: Option<&mut List>,
    ) {
        assert!(len <= BATCH && !self.is_full());
        let (lanes, [bits, firsts]) = (rule.blocks().lanes, &mut self.decided.columns);
        // SAFETY: the caller vouches for the blocks.
        unsafe { rule.decide(dice, blocks, (cast_slice_mut(bits), cast_slice_mut(firsts))) };
        self.decided.close(len);
        self.keep_open::<0>(lanes, blocks);
        if R::MAY_TIE {
            self.keep_open::<1>(lanes, blocks);
        }
        if let Some(tails) = tails {
            let long = self.keep_long_rows(blocks);
            rule.blocks().list_tails(&self.long_rows[..long], tails);
        }
    }

    /// Keeps the blocks with any bit in one half of their word.
    #[inline(never)]
    fn keep_open<const HALF: usize>(&mut self, lanes: Lanes, blocks: &[[Visit; 4]]) {
        let (lane, low, arc) = (held(lanes.mask()), held(0xffff), held(!HAS_TAIL));
        let open = &mut self.open[HALF];
        let mut len = open.len;
        for (at, &blocks) in starts(BATCH).zip(blocks) {
            // SAFETY: `at` is within a batch, and the list had room for one.
            unsafe {
                let [bits, firsts] = self.decided.read(at);
                let bits = if HALF == 0 { bits & low } else { bits >> 16u32 };
                let sieve = Sieve::new(bits);
                let bits = bits | (u32x4::from_array(blocks) & lane) << 16u32;
                open.write(len, [sieve.pass(bits), sieve.pass(firsts & arc)]);
                len += sieve.kept;
            }
        }
        open.len = len;
    }

    #[inline(never)]
    fn keep_long_rows(&mut self, heads: &[[Visit; 4]]) -> usize {
        let mut len = 0;
        for (at, &heads) in starts(BATCH).zip(heads) {
            // SAFETY: `at` is within a batch, and `len` never passes it.
            unsafe {
                let sieve = Sieve::new(self.decided.read(at)[1] >> HAS_TAIL.ilog2());
                quads::write(&mut self.long_rows, len, sieve.pass(u32x4::from_array(heads)));
                len += sieve.kept;
            }
        }
        len
    }

    /// Turns the blocks decided so far into a list of arcs.
    #[inline(always)]
    pub fn list_live_arcs(&mut self, rule: &impl Rule, dice: Dice) {
        self.live.len = 0;
        if self.open[1].len > 0 {
            self.expand(1);
            self.settle(rule, dice);
        }
        self.expand(0);
    }

    /// Keeps those of the listed arcs that `rule` finds live.
    #[inline(never)]
    fn settle(&mut self, rule: &impl Rule, dice: Dice) {
        let (settler, len, mut kept) = (rule.settler(dice), self.live.len, 0);
        for at in starts(len) {
            let is_listed =
                i32x4::splat((len - at) as i32).simd_gt(i32x4::from_array([0, 1, 2, 3]));
            // SAFETY: `kept` never passes `at`, which is within the list.
            unsafe {
                let arcs = self.live.read(at);
                let sieve = Sieve::new(settler(arcs) & cast::<_, u32x4>(is_listed));
                self.live.write(kept, arcs.map(|column| sieve.pass(column)));
                kept += sieve.kept;
            }
        }
        self.live.len = kept;
    }

    /// Lists the arcs of open blocks. Each round takes the lowest bit of every block that has one left.
    #[inline(never)]
    fn expand(&mut self, half: usize) {
        let (open, bias, mut len) = (&mut self.open[half], held(127), self.live.len);
        while open.len > 0 {
            open.close(open.len);
            let mut kept = 0;
            for at in starts(open.len) {
                // SAFETY: `kept` never passes `at`, and no block has more than sixteen bits.
                unsafe {
                    let [word, first] = open.read(at);
                    let lowest = word & (u32x4::ZERO - word);
                    // A power of two, as a float, has its logarithm in its exponent.
                    let place = cast::<_, u32x4>(cast::<_, i32x4>(lowest).round_float()) >> 23u32;
                    self.live.write(len + at, [first + place - bias, word >> 16u32]);
                    let sieve = Sieve::new((word ^ lowest) << 16u32);
                    open.write(kept, [sieve.pass(word ^ lowest), sieve.pass(first)]);
                    kept += sieve.kept;
                }
            }
            len += std::mem::replace(&mut open.len, kept);
        }
        self.live.close(len);
    }

    /// The visits at the ends of the live arcs.
    ///
    /// # Safety
    /// The live arcs are arcs of `graph`.
    #[inline(never)]
    pub unsafe fn follow(&mut self, graph: &Graph, lanes: Lanes) -> &[Visit] {
        let (len, [arcs, of_lanes]) = (self.live.len, &mut self.live.columns);
        let (arcs, targets) = (&mut arcs[..len.next_multiple_of(4)], graph.targets());
        for arcs in arcs.as_chunks_mut::<4>().0 {
            for arc in arcs {
                // SAFETY: the caller vouches for the arcs. If there is any, arc 0 may fill a quad.
                *arc = unsafe { *targets.get_unchecked(*arc as usize) };
            }
        }
        for (nodes, &lane) in arcs.as_chunks_mut().0.iter_mut().zip(of_lanes.as_chunks().0) {
            *nodes =
                (u32x4::from_array(*nodes) << lanes.bits() | u32x4::from_array(lane)).to_array();
        }
        &arcs[..len]
    }
}
