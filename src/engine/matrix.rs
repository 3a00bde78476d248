//! A table with one column for each topic, and the arithmetic on its rows.

use super::raw;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    width: usize,
    #[serde(with = "raw")]
    values: Vec<f64>,
}

impl Matrix {
    /// # Panics
    /// Unless `values` fills whole rows.
    pub fn new(width: usize, values: Vec<f64>) -> Self {
        assert!(values.len().is_multiple_of(width));
        Self { width, values }
    }

    pub fn filled(height: usize, width: usize, value: f64) -> Self {
        Self::new(width, vec![value; height * width])
    }

    pub fn from_fn(height: usize, width: usize, mut at: impl FnMut(usize, usize) -> f64) -> Self {
        Self::new(width, (0..height * width).map(|cell| at(cell / width, cell % width)).collect())
    }

    pub fn from_columns(columns: &[impl AsRef<[f64]>]) -> Self {
        let height = columns.first().map_or(0, |column| column.as_ref().len());
        Self::from_fn(height, columns.len(), |row, column| columns[column].as_ref()[row])
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.width.max(1))
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.values.chunks_exact_mut(self.width.max(1))
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        self.rows().map(|row| row[column]).collect()
    }

    pub fn with_columns_in(&self, order: &[usize]) -> Self {
        Self { width: self.width, values: in_order(&self.values, order) }
    }

    pub fn column_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        self.rows().for_each(|row| add_scaled(&mut sums, 1.0, row));
        sums
    }

    /// Each row's sum, weighted by `weights`.
    pub fn times(&self, weights: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, weights)).collect()
    }

    pub fn normalize_columns(&mut self) {
        let sums = self.column_sums();
        for row in self.rows_mut() {
            row.iter_mut().zip(&sums).for_each(|(value, sum)| *value /= sum);
        }
    }
}

/// Puts each row of `order.len()` values in that order.
pub fn in_order<T: Copy>(values: &[T], order: &[usize]) -> Vec<T> {
    values.chunks_exact(order.len()).flat_map(|row| order.iter().map(|&at| row[at])).collect()
}

#[inline]
pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[inline]
pub fn add_scaled(totals: &mut [f64], scale: f64, values: &[f64]) {
    totals.iter_mut().zip(values).for_each(|(total, value)| *total += scale * value);
}

/// Scales to a sum of 1. All zeros become equal shares.
pub fn normalize(values: &mut [f64]) {
    let (sum, even) = (values.iter().sum::<f64>(), 1.0 / values.len() as f64);
    values.iter_mut().for_each(|value| *value = if sum > 0.0 { *value / sum } else { even });
}

pub fn normalized(mut values: Vec<f64>) -> Vec<f64> {
    normalize(&mut values);
    values
}

/// Turns logarithms into shares. Returns the logarithm of their sum.
pub fn softmax(values: &mut [f64]) -> f64 {
    let most = values[leader(values)];
    values.iter_mut().for_each(|value| *value = libm::exp(*value - most));
    let sum: f64 = values.iter().sum();
    normalize(values);
    most + libm::log(sum)
}

/// The place of the greatest value. Ties go to the first.
pub fn leader(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, at| if values[at] > values[best] { at } else { best })
}

/// A sum of logarithms that takes one only when the product is about to underflow.
pub struct LogProduct {
    product: f64,
    logarithm: f64,
}

impl LogProduct {
    pub const ONE: Self = Self { product: 1.0, logarithm: 0.0 };

    /// `factor` is between 1e-100 and about 1.
    #[inline(always)]
    pub fn times(&mut self, factor: f64) {
        self.product *= factor;
        if self.product < 1e-200 {
            *self = Self { product: 1.0, logarithm: self.logarithm() };
        }
    }

    pub fn logarithm(&self) -> f64 {
        self.logarithm + libm::log(self.product)
    }
}
