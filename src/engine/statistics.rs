//! Sums kept as integers, so that they add up to the same value in any order.

use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Standard errors on either side of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    sum: i128,
    squares: i128,
}

impl Moments {
    /// The moments of one group of lanes, whose squares cannot overflow 64 bits.
    pub fn of(values: impl Iterator<Item = i64>) -> Self {
        let (sum, squares) =
            values.fold((0, 0), |(sum, squares), value| (sum + value, squares + value * value));
        Self { sum: i128::from(sum), squares: i128::from(squares) }
    }

    pub fn one(value: i64) -> Self {
        Self::of([value].into_iter())
    }

    pub fn minus(self, other: Self) -> Self {
        Self { sum: self.sum - other.sum, squares: self.squares - other.squares }
    }

    pub fn estimate(self, runs: u64) -> Estimate {
        let scatter = (self.squares * i128::from(runs) - self.sum * self.sum) as f64;
        let count = runs as f64;
        Estimate {
            mean: self.sum as f64 / count,
            std_error: (scatter / (count - 1.0).max(1.0)).sqrt() / count,
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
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

    pub fn estimate(self, runs: u64) -> Lift<Estimate> {
        Lift { baseline: self.baseline.estimate(runs), lift: self.lift.estimate(runs) }
    }
}

impl AddAssign for Lift {
    fn add_assign(&mut self, other: Self) {
        self.baseline += other.baseline;
        self.lift += other.lift;
    }
}

/// Counts in equal bins, which start at a multiple of their tidy width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<u64>,
}

impl Histogram {
    const MOST_BINS: f64 = 40.0;

    /// `least_width` is a power of ten.
    pub fn new(values: impl Iterator<Item = f64> + Clone, least_width: f64) -> Self {
        let [low, high] =
            [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or(0.0));
        let powers = std::iter::successors(Some(least_width), |width| Some(width * 10.0));
        let mut widths = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let width = widths.find(|width| high - low < width * Self::MOST_BINS).unwrap_or(1.0);
        let bin = |value: f64| ((value / width).floor() - (low / width).floor()) as usize;
        let mut counts = vec![0; bin(high) + 1];
        values.for_each(|value| counts[bin(value)] += 1);
        Self { start: (low / width).floor() * width, width, counts }
    }
}

/// Adds element by element, and lengthens `totals` if `more` is longer.
pub fn add_each<T: AddAssign + Copy + Default>(totals: &mut Vec<T>, more: &[T]) {
    totals.resize(totals.len().max(more.len()), T::default());
    for (total, &value) in totals.iter_mut().zip(more) {
        *total += value;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    pub std_error: f64,
}

impl Estimate {
    /// Half the width of the 95% interval.
    pub fn margin(self) -> f64 {
        Z_95 * self.std_error
    }

    pub fn interval(self) -> (f64, f64) {
        (self.mean - self.margin(), self.mean + self.margin())
    }

    pub fn differs_from_zero(self) -> bool {
        self.mean.abs() > self.margin()
    }
}

/// Wilson's 95% interval for a chance seen `hits` times in `runs`. It holds up at 0 and at `runs`.
pub fn chance_interval(hits: u64, runs: u64) -> (f64, f64) {
    let (hits, runs, z_squared) = (hits as f64, runs as f64, Z_95 * Z_95);
    let centre = (hits + z_squared / 2.0) / (runs + z_squared);
    let margin = Z_95 * (hits * (runs - hits) / runs + z_squared / 4.0).sqrt() / (runs + z_squared);
    ((centre - margin).max(0.0), (centre + margin).min(1.0))
}
