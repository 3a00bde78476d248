//! L-BFGS uphill, with a fresh diagonal scaling at every point.
//!
//! It is told one value at a time, as each value takes a pass over the log on other workers. The
//! optimisers in other crates call the objective themselves, and take no such scaling.

use crate::engine::matrix::{add_scaled, dot};
use std::collections::VecDeque;

const MEMORY: usize = 10;
/// No coordinate moves further than this in one step.
const LONGEST_MOVE: f64 = 2.0;
const ARMIJO: f64 = 1e-4;

/// A step that was taken, and how the gradient fell along it.
struct Secant {
    step: Narrow,
    fall: Narrow,
    product: f64,
}

/// Single precision is enough to steer by, and the secants are most of the optimiser's memory.
struct Narrow(Vec<f32>);

impl Narrow {
    fn new(values: &[f64]) -> Self {
        Self(values.iter().map(|&value| value as f32).collect())
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&value| value.into())
    }

    fn dot(&self, other: &[f64]) -> f64 {
        self.values().zip(other).map(|(one, other)| one * other).sum()
    }

    fn add_to(&self, totals: &mut [f64], scale: f64) {
        totals.iter_mut().zip(self.values()).for_each(|(total, value)| *total += scale * value);
    }
}

pub struct Lbfgs {
    pub best: Vec<f64>,
    pub value: f64,
    gradient: Vec<f64>,
    secants: VecDeque<Secant>,
    /// From `best` to the point on trial.
    step: Vec<f64>,
}

impl Lbfgs {
    pub fn new(start: Vec<f64>) -> Self {
        let zeros = vec![0.0; start.len()];
        let secants = VecDeque::new();
        Self {
            best: start,
            value: f64::NEG_INFINITY,
            gradient: zeros.clone(),
            secants,
            step: zeros,
        }
    }

    /// The point to measure next.
    pub fn trial(&self) -> Vec<f64> {
        self.best.iter().zip(&self.step).map(|(at, step)| at + step).collect()
    }

    /// Takes in the value at the trial point. `bends` estimates the curvature along each coordinate.
    pub fn tell(&mut self, value: f64, gradient: Vec<f64>, bends: &[f64]) {
        let rose = value >= self.value + ARMIJO * dot(&self.gradient, &self.step);
        if !rose {
            return self.step.iter_mut().for_each(|step| *step /= 2.0);
        }
        (self.best, self.value) = (self.trial(), value);
        let mut fall = std::mem::replace(&mut self.gradient, gradient);
        add_scaled(&mut fall, -1.0, &self.gradient);
        let (step, fall) = (Narrow::new(&self.step), Narrow::new(&fall));
        let product = step.values().zip(fall.values()).map(|(step, fall)| step * fall).sum();
        if product > 0.0 {
            self.secants.truncate(MEMORY - 1);
            self.secants.push_front(Secant { step, fall, product });
        }
        self.step = self.direction(bends);
        let longest = self.step.iter().fold(LONGEST_MOVE, |longest, step| longest.max(step.abs()));
        self.step.iter_mut().for_each(|step| *step *= LONGEST_MOVE / longest);
    }

    fn direction(&self, bends: &[f64]) -> Vec<f64> {
        let (mut direction, mut shares) = (self.gradient.clone(), Vec::new());
        for secant in &self.secants {
            let share = secant.step.dot(&direction) / secant.product;
            secant.fall.add_to(&mut direction, -share);
            shares.push(share);
        }
        let scale = self.secants.front().map_or(1.0, |latest| {
            let squares = latest.fall.values().zip(bends).map(|(fall, bend)| fall * fall / bend);
            latest.product / squares.sum::<f64>()
        });
        direction.iter_mut().zip(bends).for_each(|(along, bend)| *along *= scale / bend);
        for (secant, share) in self.secants.iter().zip(shares).rev() {
            let taken = secant.fall.dot(&direction) / secant.product;
            secant.step.add_to(&mut direction, share - taken);
        }
        direction
    }
}
