//! Sums kept as integers, so that they add up to the same value in any order.

use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Standard errors on either side of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// At 95%, what no run met is rarer than this many times in all the runs.
const UNMET_RUNS: f64 = 3.0;
/// What the runs may have missed is worth a warning from this share of the mean.
const TELLING_SHARE: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    sum: i128,
    squares: i128,
    cubes: i128,
}

impl Moments {
    /// The moments of one group of lanes, whose squares cannot overflow 64 bits.
    pub fn of(values: impl Iterator<Item = i64> + Clone) -> Self {
        let add = |(sum, squares, cubes): (i64, i64, i64), value: i64| {
            let square = value * value;
            (sum + value, squares + square, cubes.wrapping_add(square.wrapping_mul(value)))
        };
        let (sum, squares, cubes) = values.clone().fold((0, 0, 0), add);
        // Wider products are slow in wasm, and only cascades of millions need them.
        let cubes = match squares < 1 << 42 {
            true => cubes.into(),
            false => values.map(|value| i128::from(value * value) * i128::from(value)).sum(),
        };
        Self { sum: sum.into(), squares: squares.into(), cubes }
    }

    pub fn one(value: i64) -> Self {
        Self::of([value].into_iter())
    }

    pub fn minus(self, other: Self) -> Self {
        Self {
            sum: self.sum - other.sum,
            squares: self.squares - other.squares,
            cubes: self.cubes - other.cubes,
        }
    }

    /// The interval is Student's, widened for skew as Wilson's is for a rare event.
    ///
    /// A sample that is short of giant cascades understates the mean and the variance together. So
    /// the margin is the shift that is `t` standard errors at the variance which that shift implies.
    pub fn estimate(self, runs: u64) -> Estimate {
        let scatter = (self.squares * i128::from(runs) - self.sum * self.sum) as f64;
        let (count, freedom) = (runs as f64, (runs as f64 - 1.0).max(1.0));
        let (mean, std_error) = (self.sum as f64 / count, (scatter / freedom).sqrt() / count);
        if scatter <= 0.0 {
            return Estimate::normal(mean, std_error);
        }
        // The third central moment over the second: about the size of the giants, if they dominate.
        let jump = self.central_cubes(runs).abs() * count / scatter;
        let t = student_95(freedom);
        let shift = t * t * jump / (2.0 * count);
        let margin = shift + (shift * shift + t * t * std_error * std_error).sqrt();
        Estimate { allowance: margin - Z_95 * std_error, ..Estimate::normal(mean, std_error) }
    }

    /// Centred on a whole number first, as floats would lose all digits of a large, steady size.
    fn central_cubes(self, runs: u64) -> f64 {
        let (count, near) = (i128::from(runs), self.sum / i128::from(runs));
        let sum = self.sum - count * near;
        let squares = self.squares - near * (self.sum + sum);
        let cubes = self.cubes - near * (3 * self.squares - near * (2 * self.sum + sum));
        let rest = sum as f64 / runs as f64;
        cubes as f64 - rest * (3.0 * squares as f64 - 2.0 * rest * sum as f64)
    }
}

/// Student's quantile, by its series in `1 / freedom`. That is 3% short at worst, from 2 on.
fn student_95(freedom: f64) -> f64 {
    if freedom < 2.0 {
        return 12.706;
    }
    Z_95 + (2.372_27 + (2.822_5 + 2.555_8 / freedom) / freedom) / freedom
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.cubes += other.cubes;
    }
}

/// Under AIR: the adopters with no seeds, and how many more the seeds bring in the same worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lift<T = Moments> {
    pub baseline: T,
    pub lift: T,
}

impl Lift {
    pub fn of(baseline: u32, total: u32) -> Self {
        let lift = Moments::one(i64::from(total) - i64::from(baseline));
        Self { baseline: Moments::one(baseline.into()), lift }
    }

    pub fn estimate(self, runs: u64, baseline: Bounds, total: Bounds) -> Lift<Estimate> {
        Lift {
            baseline: self.baseline.estimate(runs).allowing(baseline, runs),
            lift: self.lift.estimate(runs).allowing(total.minus(baseline), runs),
        }
    }
}

impl AddAssign for Lift {
    fn add_assign(&mut self, other: Self) {
        self.baseline += other.baseline;
        self.lift += other.lift;
    }
}

/// Adds element by element, and lengthens `totals` if `more` is longer.
pub fn add_each<T: AddAssign + Copy + Default>(totals: &mut Vec<T>, more: &[T]) {
    totals.resize(totals.len().max(more.len()), T::default());
    for (total, &value) in totals.iter_mut().zip(more) {
        *total += value;
    }
}

/// The values that one run can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub least: i32,
    pub most: i32,
}

impl Bounds {
    pub fn minus(self, other: Self) -> Self {
        Self { least: self.least - other.most, most: self.most - other.least }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    pub std_error: f64,
    /// What the margin has beyond the normal one: for few runs, skew, and sizes that no run met.
    pub allowance: f64,
    /// The most that cascades too rare for the runs could add, where that is beyond the margin
    /// and would change the picture.
    pub unmet: Option<f64>,
}

impl Estimate {
    pub fn normal(mean: f64, std_error: f64) -> Self {
        Self { mean, std_error, allowance: 0.0, unmet: None }
    }

    /// Allows for values within `bounds` that no run met. Where all runs agree, that is the margin.
    pub fn allowing(self, bounds: Bounds, runs: u64) -> Self {
        let rarity = (UNMET_RUNS / runs as f64).min(1.0);
        let above = rarity * (f64::from(bounds.most) - self.mean);
        let below = rarity * (self.mean - f64::from(bounds.least));
        if self.std_error == 0.0 {
            return Self { allowance: above.max(below), ..self };
        }
        let tells = above > self.margin().max(TELLING_SHARE * self.mean.abs());
        Self { unmet: tells.then_some(above), ..self }
    }

    /// Whether tighter bounds could change it.
    pub fn rests_on_bounds(self) -> bool {
        self.std_error == 0.0 || self.unmet.is_some()
    }

    /// Half the width of the 95% interval.
    pub fn margin(self) -> f64 {
        Z_95 * self.std_error + self.allowance
    }

    pub fn interval(self) -> (f64, f64) {
        (self.mean - self.margin(), self.mean + self.margin())
    }

    pub fn differs_from_zero(self) -> bool {
        self.mean.abs() > self.margin()
    }
}

/// Wilson's 95% interval for a chance seen `hits` times in `runs`. It holds up at 0 and at `runs`.
///
/// Alone it covers a rare chance as seldom as 84 times in 100, so up to three hits or misses get
/// Poisson's bound.
pub fn chance_interval(hits: u64, runs: u64) -> (f64, f64) {
    let poisson = |count: u64| {
        [0.0, 0.051_29, 0.355_4, 0.817_7].get(count as usize).map_or(1.0, |mean| mean / runs as f64)
    };
    let (low, high) = (poisson(hits), 1.0 - poisson(runs - hits));
    let (hits, runs, z_squared) = (hits as f64, runs as f64, Z_95 * Z_95);
    let centre = (hits + z_squared / 2.0) / (runs + z_squared);
    let margin = Z_95 * (hits * (runs - hits) / runs + z_squared / 4.0).sqrt() / (runs + z_squared);
    ((centre - margin).clamp(0.0, low), (centre + margin).clamp(high, 1.0))
}
