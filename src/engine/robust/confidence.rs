//! Intervals for a probability from counts. `miss` is the chance allowed of its lying outside.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntervalRule {
    /// Holds however often the counts are looked at.
    #[default]
    Anytime,
    /// As published. It misses too often where few successes are expected.
    Slides,
}

impl IntervalRule {
    pub fn interval(self, successes: f64, trials: f64, miss: f64) -> [f64; 2] {
        if trials == 0.0 {
            return [0.0, 1.0];
        }
        if self == Self::Anytime {
            let log_level = libm::log(miss / (trials + 1.0)) - log_choose(trials, successes);
            return both_ends(successes, trials, |successes| {
                least_likely(successes, trials, log_level)
            });
        }
        let (rate, square) = (successes / trials, 3.0 * libm::log(2.0 / miss) / trials);
        let reach = (square * (square / 4.0 + rate)).sqrt();
        [-reach, reach].map(|side| (rate + square / 2.0 + side).clamp(0.0, 1.0))
    }
}

/// Exact for a number of trials that was fixed beforehand.
pub fn clopper_pearson(successes: f64, trials: f64, miss: f64) -> [f64; 2] {
    both_ends(successes, trials, |successes| {
        let (log_ways, mut low, mut high) =
            (log_choose(trials, successes), -745.0, libm::log(successes / trials));
        for _ in 0..50 {
            let log_p = (low + high) / 2.0;
            let odds = 1.0 / libm::expm1(-log_p);
            // Below the observed rate, each term of the tail is less than the one before.
            let (mut term, mut tail, mut count) = (1.0, 0.0, successes);
            while term > 1e-12 * tail {
                tail += term;
                term *= odds * (trials - count) / (count + 1.0);
                count += 1.0;
            }
            let log_tail = log_ways + log_likelihood(successes, trials, log_p) + libm::log(tail);
            *(if log_tail < libm::log(miss / 2.0) { &mut low } else { &mut high }) = log_p;
        }
        libm::exp(low)
    })
}

/// The upper end for successes is one less the lower end for failures.
fn both_ends(successes: f64, trials: f64, lower: impl Fn(f64) -> f64) -> [f64; 2] {
    let [low, high] =
        [successes, trials - successes].map(|count| if count > 0.0 { lower(count) } else { 0.0 });
    [low, 1.0 - high]
}

fn log_choose(trials: f64, successes: f64) -> f64 {
    libm::lgamma(trials + 1.0)
        - libm::lgamma(successes + 1.0)
        - libm::lgamma(trials - successes + 1.0)
}

fn log_likelihood(successes: f64, trials: f64, log_p: f64) -> f64 {
    let failures = if trials > successes {
        (trials - successes) * libm::log(-libm::expm1(log_p))
    } else {
        0.0
    };
    successes * log_p + failures
}

/// The least probability whose likelihood reaches a level. Over a uniform prior the likelihood ratio
/// is a martingale, so Ville's inequality covers every stopping time.
fn least_likely(successes: f64, trials: f64, log_level: f64) -> f64 {
    // The likelihood is concave in the logarithm, so Newton's method closes in from the safe side.
    let mut log_p = log_level / successes;
    for _ in 0..100 {
        let slope = successes - (trials - successes) / libm::expm1(-log_p);
        let step = (log_level - log_likelihood(successes, trials, log_p)) / slope;
        if !(step > -1e-6 * log_p && slope > 0.0) {
            break;
        }
        log_p += step;
    }
    libm::exp(log_p)
}

/// The samples of every arc that Theorem 6 asks for, to certify a gap ratio of `1 - epsilon`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SampleSizes {
    pub additive: f64,
    /// The half-width that goes with it. The slides print the whole width.
    pub half_width: f64,
    /// It needs a floor under the probabilities. The slides lack the square.
    pub multiplicative: Option<f64>,
}

impl SampleSizes {
    pub fn new(
        nodes: usize,
        arcs: usize,
        k: usize,
        epsilon: f64,
        failure: f64,
        least: f64,
    ) -> Self {
        let (nodes, arcs) = (nodes as f64, arcs.max(1) as f64);
        let (log_odds, loss) = (libm::log(2.0 * arcs / failure), -libm::log1p(-epsilon));
        let (half_width, share) =
            (k as f64 * epsilon / (2.0 * arcs * nodes), loss / (2.0 * nodes + loss));
        Self {
            additive: log_odds / (2.0 * half_width * half_width),
            half_width,
            multiplicative: (least > 0.0).then(|| 3.0 * log_odds / (least * share * share)),
        }
    }
}
