//! A user's hazard at every step of a short life, with no sorting and no branches.
//!
//! Each lane holds a quarter of the steps, so running sums need no shuffles.

use super::lanes::softplus_each;
use super::{Exposure, Scaling};
use wide::f32x4;

const ROWS: usize = 16;
const CELLS: usize = 4 * ROWS;

/// When a user adopts, and how near they come to adopting sooner.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fate {
    pub step: u32,
    /// More hazard that they are sure to withstand before that step.
    pub margin: f32,
    /// No earlier step brings less hazard.
    pub least_rate: f32,
}

#[derive(Debug)]
pub(super) struct Table {
    steps: usize,
    /// For each step, the cell of the one after it.
    cells: [u8; CELLS],
    /// The most by which a sum of authority is divided.
    most_heard: f32,
}

impl Table {
    /// `None` if there are too many steps.
    pub fn new(steps: u32, scaling: Scaling) -> Option<Self> {
        let (steps, rows) = (steps as usize, steps.div_ceil(4) as usize);
        let cell = |step| if step < steps { step % rows * 4 + step / rows } else { CELLS - 1 };
        (1..CELLS).contains(&steps).then(|| Self {
            steps,
            cells: std::array::from_fn(|step| cell(step) as u8),
            most_heard: if scaling == Scaling::Mean { f32::MAX } else { 1.0 },
        })
    }

    /// The step is past the last if `resistance` holds out.
    pub fn fate(
        &self,
        relevance: f32,
        authority: &[f32],
        resistance: f32,
        exposures: impl Iterator<Item = Exposure>,
    ) -> Fate {
        let cell = |step: usize| usize::from(self.cells[step.min(CELLS - 1)]) % CELLS;
        let (mut sums, mut counts) = ([f32x4::ZERO; ROWS], [f32x4::ZERO; ROWS]);
        for Exposure { step, source } in exposures {
            flat(&mut sums)[cell(step as usize)] += authority[source as usize];
            flat(&mut counts)[cell(step as usize)] += 1.0;
        }
        let rows = self.steps.div_ceil(4).min(ROWS);
        let [sum_starts, count_starts] = [&mut sums, &mut counts].map(|all| run(&mut all[..rows]));
        for (sum, &count) in sums[..rows].iter_mut().zip(&counts) {
            let heard = (count + count_starts).fast_max(f32x4::ONE);
            *sum = (*sum + sum_starts) / heard.fast_min(f32x4::splat(self.most_heard)) + relevance;
        }
        let hazards = &mut sums;
        softplus_each(&mut hazards[..rows]);
        let least = hazards[..rows].iter().fold(hazards[0], |least, &rate| least.fast_min(rate));
        let (starts, mut withstood) = (run(&mut hazards[..rows]), f32x4::ZERO);
        for hazard in &mut hazards[..rows] {
            *hazard += starts;
            withstood += hazard.simd_lt(f32x4::splat(resistance)) & f32x4::ONE;
        }
        let withstood = (withstood.to_array().iter().sum::<f32>() as usize).min(self.steps);
        let spent = withstood.checked_sub(1).map_or(0.0, |last| flat(hazards)[cell(last)]);
        let lower = |one: f32, other: f32| if one < other { one } else { other };
        Fate {
            step: withstood as u32 + 1,
            margin: resistance - spent,
            least_rate: least.to_array().into_iter().fold(f32::MAX, lower),
        }
    }
}

#[inline(always)]
fn flat(rows: &mut [f32x4; ROWS]) -> &mut [f32; CELLS] {
    bytemuck::cast_mut(rows)
}

/// Makes each lane a running sum. Returns for each the total of the lanes before it.
#[inline(always)]
fn run(rows: &mut [f32x4]) -> f32x4 {
    let mut total = f32x4::ZERO;
    for row in rows {
        total += *row;
        *row = total;
    }
    let [a, b, c, _] = total.to_array();
    f32x4::from_array([0.0, a, a + b, a + b + c])
}
