//! Probabilistic latent semantic analysis: topics from who adopted what, with no network and no time.
//! An iteration takes O(actions × topics).

use crate::engine::log::Log;
use crate::engine::matrix::{LogProduct, Matrix, add_scaled, dot, normalize};
use crate::engine::random::exponential;
use rand::Rng;

const ITERATIONS: usize = 60;
/// One start in three lands well short of the others, which would flatter the models.
const STARTS: usize = 3;
const PSEUDO_COUNT: f64 = 0.1;

pub struct Plsa {
    /// Each row sums to 1.
    by_user: Matrix,
    /// Each column sums to 1.
    by_item: Matrix,
}

impl Plsa {
    pub fn fit(users: usize, log: &Log, topics: usize, rng: &mut impl Rng) -> Self {
        let fits = (0..STARTS).map(|_| {
            let mut random = |height| Matrix::from_fn(height, topics, |_, _| exponential(rng));
            let mut plsa = Self::from_counts(random(users), random(log.items().len()));
            let likelihood = (0..ITERATIONS).fold(0.0, |_, _| plsa.step(log));
            (plsa, likelihood)
        });
        fits.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are starts").0
    }

    fn from_counts(mut by_user: Matrix, mut by_item: Matrix) -> Self {
        by_user.rows_mut().for_each(normalize);
        by_item.normalize_columns();
        Self { by_user, by_item }
    }

    /// Returns the log-likelihood from before it.
    fn step(&mut self, log: &Log) -> f64 {
        let topics = self.by_user.width();
        let counts = |like: &Matrix| Matrix::filled(like.height(), topics, PSEUDO_COUNT);
        let (mut by_user, mut by_item) = (counts(&self.by_user), counts(&self.by_item));
        let (mut shares, mut likelihood) = (vec![0.0; topics], LogProduct::ONE);
        for (item, cascade) in log.cascades().enumerate() {
            for user in cascade.iter().map(|adoption| adoption.user as usize) {
                let pairs = self.by_user.row(user).iter().zip(self.by_item.row(item));
                shares.iter_mut().zip(pairs).for_each(|(share, (own, its))| *share = own * its);
                let scale = 1.0 / shares.iter().sum::<f64>();
                likelihood.times(1.0 / scale);
                add_scaled(by_user.row_mut(user), scale, &shares);
                add_scaled(by_item.row_mut(item), scale, &shares);
            }
        }
        *self = Self::from_counts(by_user, by_item);
        likelihood.logarithm()
    }

    /// The chance that the user's next adoption is of this item.
    pub fn chance(&self, user: usize, item: usize) -> f64 {
        dot(self.by_user.row(user), self.by_item.row(item))
    }
}
