//! Counts in equal bins, which start at a multiple of their tidy width.

use serde::{Deserialize, Serialize};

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
