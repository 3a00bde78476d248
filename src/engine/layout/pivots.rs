//! Pivot MDS (Brandes and Pich, 2006): the two main axes of the distances to a few far-apart nodes.
//! Takes O(pivots × arcs + pivots² × nodes).

use super::Point;
use crate::engine::graph::{Graph, Node};
use rand::{Rng, RngExt};

const PIVOTS: usize = 16;
const POWER_STEPS: usize = 40;

/// `graph` is connected, and holds both arcs of every edge.
pub fn embed(graph: &Graph, rng: &mut impl Rng) -> Vec<Point> {
    let columns = centred_distances(graph);
    let products: Vec<Vec<f32>> =
        (columns.iter()).map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect();
    let mut points = vec![[0.0; 2]; graph.node_count()];
    let mut previous = vec![0.0; columns.len()];
    for dimension in 0..2 {
        let mut axis: Vec<f32> = columns.iter().map(|_| rng.random::<f32>() - 0.5).collect();
        for _ in 0..POWER_STEPS {
            axis = products.iter().map(|row| dot(row, &axis)).collect();
            let overlap = dot(&axis, &previous);
            axis.iter_mut().zip(&previous).for_each(|(own, other)| *own -= overlap * other);
            let length = dot(&axis, &axis).sqrt().max(1e-12);
            axis.iter_mut().for_each(|own| *own /= length);
        }
        for (column, weight) in columns.iter().zip(&axis) {
            for (point, distance) in points.iter_mut().zip(column) {
                point[dimension] += weight * distance;
            }
        }
        previous = axis;
    }
    points
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Squared distances from each pivot, scaled to at most 1 and centred by row and by column.
fn centred_distances(graph: &Graph) -> Vec<Vec<f32>> {
    let mut nearest = vec![u32::MAX; graph.node_count()];
    let mut columns: Vec<Vec<f32>> = Vec::new();
    for _ in 0..PIVOTS.min(graph.node_count()) {
        let pivot = graph.nodes().max_by_key(|&node| nearest[node as usize]).unwrap_or(0);
        let hops = hops_from(graph, pivot);
        nearest.iter_mut().zip(&hops).for_each(|(least, &hops)| *least = hops.min(*least));
        columns.push(hops.iter().map(|&hops| hops as f32 * hops as f32).collect());
    }
    let longest = columns.iter().flatten().fold(1.0f32, |longest, &value| longest.max(value));
    for column in &mut columns {
        let mean = column.iter().sum::<f32>() / column.len() as f32;
        column.iter_mut().for_each(|value| *value = (*value - mean) / longest);
    }
    for node in 0..graph.node_count() {
        let mean = columns.iter().map(|column| column[node]).sum::<f32>() / columns.len() as f32;
        columns.iter_mut().for_each(|column| column[node] -= mean);
    }
    columns
}

fn hops_from(graph: &Graph, start: Node) -> Vec<u32> {
    let mut hops = vec![u32::MAX; graph.node_count()];
    hops[start as usize] = 0;
    let mut queue = std::collections::VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for &other in graph.neighbours(node) {
            if hops[other as usize] == u32::MAX {
                hops[other as usize] = hops[node as usize] + 1;
                queue.push_back(other);
            }
        }
    }
    hops
}
