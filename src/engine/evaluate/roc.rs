//! ROC curves. The fourth predictive test has a third outcome, the alarm that comes too early, and
//! with none of those its sweep is the usual one.

use serde::{Deserialize, Serialize};

/// A curve is kept at this many even steps of the false-positive rate.
pub const CURVE_STEPS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// For each positive, the higher of its score at adoption and any before.
    peaks: Vec<f64>,
    /// The highest earlier score of the positives that have one.
    early: Vec<f64>,
    negatives: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roc {
    pub auc: f64,
    /// Hanley and McNeil's approximation, which takes the pairs to be independent.
    pub std_error: f64,
    /// The true-positive rate at each step.
    pub curve: Vec<f64>,
    pub positives: usize,
    pub negatives: usize,
}

impl Scores {
    pub fn positive(&mut self, earlier: Option<f64>, at_adoption: f64) {
        self.peaks.push(earlier.map_or(at_adoption, |earlier| earlier.max(at_adoption)));
        self.early.extend(earlier);
    }

    pub fn negative(&mut self, score: f64) {
        self.negatives.push(score);
    }

    /// Each negative stands for `weight` of them. There is no curve if a class is empty.
    pub fn roc(self, weight: f64) -> Option<Roc> {
        let mut lists = [self.peaks, self.early, self.negatives];
        lists.iter_mut().for_each(|list| list.sort_unstable_by(f64::total_cmp));
        let [positives, earlies, negatives] = lists.each_ref().map(Vec::len);
        if positives == 0 || negatives == 0 {
            return None;
        }
        let (mut auc, mut last, mut curve) = (0.0, (0.0, 0.0), Vec::new());
        let mut visit = |(x, y): (f64, f64)| {
            auc += (x - last.0) * (y + last.1) / 2.0;
            while let next = curve.len() as f64 / CURVE_STEPS as f64
                && next < x
            {
                curve.push(last.1 + (y - last.1) * (next - last.0) / (x - last.0));
            }
            last = (x, y);
        };
        while let Some(top) = lists.iter().filter_map(|list| list.last().copied()).reduce(f64::max)
        {
            for list in &mut lists {
                while list.pop_if(|score| *score >= top).is_some() {}
            }
            let [missed, not_early, quiet] = lists.each_ref().map(|list| list.len() as f64);
            let too_early = earlies as f64 - not_early;
            let on_time = positives as f64 - missed - too_early;
            let alarms = too_early + weight * (negatives as f64 - quiet);
            if on_time + missed > 0.0 {
                visit((alarms / (alarms + weight * quiet), on_time / (on_time + missed)));
            }
        }
        visit((1.0, 1.0));
        curve.push(1.0);
        let spread = |count: usize, both: f64| (count as f64 - 1.0) * (both - auc * auc);
        let variance = auc * (1.0 - auc)
            + spread(positives, auc / (2.0 - auc))
            + spread(negatives, 2.0 * auc * auc / (1.0 + auc));
        let std_error = (variance.max(0.0) / (positives as f64 * negatives as f64)).sqrt();
        Some(Roc { auc, std_error, curve, positives, negatives })
    }
}
