//! A directed graph in compressed rows. The arc `v → u` means that `v` can influence `u`.

use super::raw;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub type Node = u32;

/// The kernels pack a block and a five-bit lane into one word. There is a block for each node, and
/// at most one more for every eight arcs.
pub const MAX_NODES: usize = 1 << 26;
pub const MAX_ARCS: usize = 1 << 29;

/// Rows are sorted by target, and hold no repeat and no self-loop.
///
/// The kernels index without checks, so nothing outside this file may build one,
/// and it does not implement `Deserialize`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    offsets: Vec<u32>,
    targets: Vec<Node>,
}

impl Graph {
    /// Drops self-loops and repeats. Takes O(arcs × log degree).
    ///
    /// # Panics
    /// If an arc names a node that is not below `node_count`.
    pub fn from_arcs(node_count: usize, arcs: impl Iterator<Item = (Node, Node)> + Clone) -> Self {
        Self::from_tagged_arcs(node_count, arcs.map(|arc| (arc, ())), |_, ()| {})
    }

    /// As [`Self::from_arcs`]. Calls `place` with each arc's position and each of its tags, both rising.
    pub fn from_tagged_arcs<Tag: Copy + Default + Ord>(
        node_count: usize,
        arcs: impl Iterator<Item = ((Node, Node), Tag)> + Clone,
        mut place: impl FnMut(usize, Tag),
    ) -> Self {
        let arcs = arcs.filter(|((source, target), _)| source != target);
        let arcs = arcs.map(|((source, target), tag)| (source, (target, tag)));
        let Rows { mut offsets, values: mut listed } = Rows::group(node_count, arcs);
        assert!(node_count <= MAX_NODES && listed.len() <= MAX_ARCS);
        let mut kept = 0;
        for node in 0..node_count {
            let row = offsets[node] as usize..offsets[node + 1] as usize;
            listed[row.clone()].sort_unstable_by_key(|&(target, _)| target);
            offsets[node] = kept as u32;
            let mut start = row.start;
            while start < row.end {
                let target = listed[start].0;
                assert!((target as usize) < node_count);
                let repeats = listed[start + 1..row.end].iter().take_while(|next| next.0 == target);
                let end = start + 1 + repeats.count();
                listed[start..end].sort_unstable();
                listed[start..end].iter().for_each(|&(_, tag)| place(kept, tag));
                listed[kept].0 = target;
                (kept, start) = (kept + 1, end);
            }
        }
        offsets[node_count] = kept as u32;
        listed.truncate(kept);
        let mut targets: Vec<Node> = listed.into_iter().map(|(target, _)| target).collect();
        targets.shrink_to_fit();
        Self { offsets, targets }
    }

    /// Each edge becomes two arcs.
    pub fn from_edges(
        node_count: usize,
        edges: impl Iterator<Item = (Node, Node)> + Clone,
    ) -> Self {
        Self::from_arcs(node_count, edges.flat_map(|(a, b)| [(a, b), (b, a)]))
    }

    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn arc_count(&self) -> usize {
        self.targets.len()
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.node_count() as Node
    }

    /// The positions of a node's out-arcs in every per-arc array.
    pub fn row(&self, node: Node) -> Range<usize> {
        self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize
    }

    pub fn neighbours(&self, node: Node) -> &[Node] {
        &self.targets[self.row(node)]
    }

    pub fn out_degree(&self, node: Node) -> usize {
        self.row(node).len()
    }

    pub fn in_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.node_count()];
        for &target in &self.targets {
            degrees[target as usize] += 1;
        }
        degrees
    }

    /// For each node, the sum of `values` over its in-arcs.
    pub fn in_sums(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.node_count()];
        for (&target, value) in self.targets.iter().zip(values) {
            sums[target as usize] += value;
        }
        sums
    }

    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    pub fn targets(&self) -> &[Node] {
        &self.targets
    }

    /// Every `(source, target)`, in the order of the per-arc arrays.
    pub fn arcs(&self) -> impl Iterator<Item = (Node, Node)> + Clone {
        self.nodes()
            .flat_map(|source| self.neighbours(source).iter().map(move |&target| (source, target)))
    }

    pub fn find_arc(&self, source: Node, target: Node) -> Option<usize> {
        let within = self.neighbours(source).binary_search(&target).ok()?;
        Some(self.row(source).start + within)
    }

    /// Turns every arc around, and carries one value per arc along with it.
    pub fn reversed<T: Copy + Default>(&self, values: &[T]) -> (Self, Vec<T>) {
        let carried = self.arcs().zip(values);
        let rows = Rows::group(
            self.node_count(),
            carried.map(|((source, target), &value)| (target, (source, value))),
        );
        let (targets, values) = rows.values.into_iter().unzip();
        let offsets = rows.offsets;
        (Self { offsets, targets }, values)
    }
}

/// Values grouped by a node or another number, in the order that they came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: bytemuck::Pod")]
pub struct Rows<T> {
    #[serde(with = "raw")]
    offsets: Vec<u32>,
    #[serde(with = "raw")]
    values: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    /// A counting sort.
    pub fn group(row_count: usize, items: impl Iterator<Item = (Node, T)> + Clone) -> Self {
        // Counting two places ahead lets one array serve as cursors and then as offsets.
        let mut offsets = vec![0u32; row_count + 2];
        items.clone().for_each(|(row, _)| offsets[row as usize + 2] += 1);
        for row in 2..offsets.len() {
            offsets[row] += offsets[row - 1];
        }
        let mut values = vec![T::default(); offsets[row_count + 1] as usize];
        items.for_each(|(row, value)| {
            let cursor = &mut offsets[row as usize + 1];
            values[*cursor as usize] = value;
            *cursor += 1;
        });
        offsets.pop();
        Self { offsets, values }
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { offsets: vec![0], values: Vec::new() }
    }
}

impl<T> Rows<T> {
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.offsets.push(self.values.len().try_into().expect("rows hold under 2³² values"));
    }

    pub fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
    }

    pub fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn row(&self, row: Node) -> &[T] {
        self.span(row..row + 1)
    }

    /// The values of several rows together.
    #[inline]
    pub fn span(&self, rows: Range<u32>) -> &[T] {
        &self.values
            [self.offsets[rows.start as usize] as usize..self.offsets[rows.end as usize] as usize]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.row_count() as u32).map(|row| self.row(row))
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }
}
