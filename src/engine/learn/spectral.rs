//! Groups items by who adopted them: k-means on the leading singular vectors of the item-by-user
//! matrix, scaled by the square roots of its row and column sums. Takes O(actions × topics).

use crate::engine::log::Log;
use crate::engine::matrix::{Matrix, add_scaled, dot, leader};
use crate::engine::random::{normal, weighted};
use rand::Rng;

const POWER_STEPS: usize = 25;
const K_MEANS_STARTS: usize = 6;
const K_MEANS_STEPS: usize = 20;

/// Each item's group.
pub fn groups(log: &Log, users: usize, topics: usize, rng: &mut impl Rng) -> Vec<usize> {
    let mut places = singular_vectors(log, users, topics, rng);
    places.rows_mut().for_each(scale_to_unit);
    let tries = (0..K_MEANS_STARTS).map(|_| k_means(&places, rng));
    tries.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are starts").0
}

fn scale_to_unit(vector: &mut [f64]) {
    let length = dot(vector, vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
}

fn singular_vectors(log: &Log, users: usize, topics: usize, rng: &mut impl Rng) -> Matrix {
    let activity = log.activity(users);
    let mut items = Matrix::from_fn(log.items().len(), topics, |_, _| normal(rng));
    for _ in 0..POWER_STEPS {
        let mut by_user = Matrix::filled(users, topics, 0.0);
        for (cascade, row) in log.cascades().zip(items.rows()) {
            let scale = 1.0 / (cascade.len() as f64).sqrt();
            cascade.iter().for_each(|by| add_scaled(by_user.row_mut(by.user as usize), scale, row));
        }
        for (cascade, row) in log.cascades().zip(items.rows_mut()) {
            let scale = 1.0 / (cascade.len() as f64).sqrt();
            row.fill(0.0);
            for user in cascade.iter().map(|adoption| adoption.user as usize) {
                add_scaled(row, scale / f64::from(activity[user]), by_user.row(user));
            }
        }
        let mut columns: Vec<Vec<f64>> = Vec::new();
        for topic in 0..topics {
            let mut column = items.column(topic);
            for earlier in &columns {
                let overlap = dot(&column, earlier);
                add_scaled(&mut column, -overlap, earlier);
            }
            scale_to_unit(&mut column);
            columns.push(column);
        }
        items = Matrix::from_columns(&columns);
    }
    items
}

/// Lloyd's steps from a k-means++ start. Returns the groups and their scatter.
fn k_means(places: &Matrix, rng: &mut impl Rng) -> (Vec<usize>, f64) {
    let count = places.width();
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
    let mut centres = Matrix::filled(count, count, 0.0);
    let mut gaps = vec![4.0; places.height()];
    for centre in centres.rows_mut() {
        centre.copy_from_slice(places.row(weighted(&gaps, rng)));
        for (gap, place) in gaps.iter_mut().zip(places.rows()) {
            *gap = f64::min(*gap, distance(place, centre));
        }
    }
    let (mut groups, mut nearness) = (vec![0; places.height()], vec![0.0; count]);
    for _ in 0..K_MEANS_STEPS {
        let (mut sums, mut sizes) = (Matrix::filled(count, count, 0.0), vec![0.0; count]);
        for (item, place) in places.rows().enumerate() {
            for (nearness, centre) in nearness.iter_mut().zip(centres.rows()) {
                *nearness = -distance(place, centre);
            }
            groups[item] = leader(&nearness);
            gaps[item] = -nearness[groups[item]];
            add_scaled(sums.row_mut(groups[item]), 1.0, place);
            sizes[groups[item]] += 1.0;
        }
        centres = Matrix::from_fn(count, count, |group, axis| {
            sums.row(group)[axis] / f64::max(sizes[group], 1.0)
        });
    }
    (groups, gaps.iter().sum())
}
