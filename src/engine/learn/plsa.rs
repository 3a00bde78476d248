//! Probabilistic latent semantic analysis: topics from who adopted what, with no network and no time.
//! An iteration takes O(actions × topics).

use crate::engine::log::Log;
use crate::engine::matrix::{Matrix, add_scaled, dot, normalize};
use crate::engine::random::exponential;
use rand::Rng;

const ITERATIONS: usize = 60;
/// Starts differ by 0.02 in AUC, and the likeliest need not predict best. Their mean is steadier.
const STARTS: usize = 3;
const PSEUDO_COUNT: f64 = 0.1;

pub struct Plsa([Fit; STARTS]);

impl Plsa {
    pub fn fit(users: usize, log: &Log, topics: usize, rng: &mut impl Rng) -> Self {
        Self([(); STARTS].map(|()| {
            let mut random = |height| Matrix::from_fn(height, topics, |_, _| exponential(rng));
            let start = Fit::from_counts(random(users), random(log.items().len()));
            (0..ITERATIONS).fold(start, |fit, _| fit.step(log))
        }))
    }

    /// The chance that the user's next adoption is of this item.
    pub fn chance(&self, user: usize, item: usize) -> f64 {
        let chances = self.0.iter().map(|fit| dot(fit.by_user.row(user), fit.by_item.row(item)));
        chances.sum::<f64>() / STARTS as f64
    }
}

struct Fit {
    /// Each row sums to 1.
    by_user: Matrix,
    /// Each column sums to 1.
    by_item: Matrix,
}

impl Fit {
    fn from_counts(mut by_user: Matrix, mut by_item: Matrix) -> Self {
        by_user.rows_mut().for_each(normalize);
        by_item.normalize_columns();
        Self { by_user, by_item }
    }

    fn step(&self, log: &Log) -> Self {
        let topics = self.by_user.width();
        let counts = |like: &Matrix| Matrix::filled(like.height(), topics, PSEUDO_COUNT);
        let (mut by_user, mut by_item) = (counts(&self.by_user), counts(&self.by_item));
        let mut shares = vec![0.0; topics];
        for (item, cascade) in log.cascades().enumerate() {
            for user in cascade.iter().map(|adoption| adoption.user as usize) {
                let pairs = self.by_user.row(user).iter().zip(self.by_item.row(item));
                shares.iter_mut().zip(pairs).for_each(|(share, (own, its))| *share = own * its);
                let scale = 1.0 / shares.iter().sum::<f64>();
                add_scaled(by_user.row_mut(user), scale, &shares);
                add_scaled(by_item.row_mut(item), scale, &shares);
            }
        }
        Self::from_counts(by_user, by_item)
    }
}
