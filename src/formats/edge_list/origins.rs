//! Which rows each arc came from.

use crate::engine::graph::{Graph, Node};

/// Marks a row that gives an arc only by being undirected. Such rows sort last.
const MIRRORED: u32 = 1 << 31;

#[derive(Default)]
pub struct Origins {
    /// For each arc, its first row.
    first: Vec<u32>,
    /// Each further row, after its arc.
    repeats: Vec<(usize, u32)>,
}

fn row_of(origin: u32) -> usize {
    (origin & !MIRRORED) as usize
}

/// The arcs of the rows, each with its origin.
pub fn listed(
    pairs: &[[Node; 2]],
    is_mutual: impl Fn(usize) -> bool + Clone,
) -> impl Iterator<Item = ((Node, Node), u32)> + Clone {
    let own = pairs.iter().enumerate().map(|(row, &[a, b])| ((a, b), row as u32));
    let mutual = own.clone().filter(move |&(_, row)| is_mutual(row as usize));
    own.chain(mutual.map(|((a, b), row)| ((b, a), row | MIRRORED)))
}

impl Origins {
    pub fn with_graph(
        nodes: usize,
        listed: impl Iterator<Item = ((Node, Node), u32)> + Clone,
    ) -> (Graph, Self) {
        let (mut first, mut repeats) = (Vec::with_capacity(listed.size_hint().0), Vec::new());
        let graph =
            Graph::from_tagged_arcs(nodes, listed, |arc, origin| match arc == first.len() {
                true => first.push(origin),
                false => repeats.push((arc, origin)),
            });
        (graph, Self { first, repeats })
    }

    fn firsts(&self, by_row: &[f64]) -> Vec<f64> {
        self.first.iter().map(|&origin| by_row[row_of(origin)]).collect()
    }

    /// Each arc's total over its rows.
    pub fn sums(&self, by_row: &[f64]) -> Vec<f64> {
        let mut sums = self.firsts(by_row);
        self.repeats.iter().for_each(|&(arc, origin)| sums[arc] += by_row[row_of(origin)]);
        sums
    }

    /// Each arc's one value. A row's own direction comes before a mirrored one. Fails with the
    /// earliest two rows that disagree.
    pub fn values(&self, by_row: &[f64]) -> Result<Vec<f64>, [usize; 2]> {
        let values = self.firsts(by_row);
        let own = self.repeats.iter().filter(|(_, origin)| origin & MIRRORED == 0);
        let differing = own.filter(|&&(arc, origin)| by_row[row_of(origin)] != values[arc]);
        match differing.min_by_key(|(_, origin)| origin) {
            Some(&(arc, origin)) => Err([self.first[arc], origin].map(row_of)),
            None => Ok(values),
        }
    }
}
