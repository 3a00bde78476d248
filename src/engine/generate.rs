//! Random networks. Every edge becomes two arcs, and nodes are numbered from 0.

use super::graph::{Graph, Node};
use super::layout::Point;
use super::random::{Purpose, Stream};
use crate::limits;
use hashbrown::HashSet;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Generator {
    /// Every pair is linked with the same chance. `degree` is the expected number of neighbours.
    ErdosRenyi {
        nodes: u32,
        degree: f64,
    },
    /// Each newcomer makes `links` links, preferring those who have many.
    BarabasiAlbert {
        nodes: u32,
        links: u32,
    },
    /// A ring in which each has `neighbours` neighbours, with a share of the links moved at random.
    WattsStrogatz {
        nodes: u32,
        neighbours: u32,
        rewire: f64,
    },
    /// Equal groups, each with a few hubs. A link leaves its group with chance `mixing`.
    Communities {
        nodes: u32,
        groups: u32,
        degree: f64,
        mixing: f64,
    },
    Grid {
        rows: u32,
        columns: u32,
    },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{setting} is {value}, but must be {allowed}")]
pub struct GeneratorError {
    pub setting: &'static str,
    pub value: f64,
    pub allowed: String,
}

pub struct Generated {
    pub graph: Graph,
    pub groups: Option<Vec<u32>>,
    pub positions: Option<Vec<Point>>,
}

type Edges = Vec<(Node, Node)>;

impl Generator {
    pub fn node_count(&self) -> u64 {
        match *self {
            Self::ErdosRenyi { nodes, .. }
            | Self::BarabasiAlbert { nodes, .. }
            | Self::WattsStrogatz { nodes, .. }
            | Self::Communities { nodes, .. } => nodes.into(),
            Self::Grid { rows, columns } => u64::from(rows) * u64::from(columns),
        }
    }

    /// About how many arcs it makes.
    pub fn expected_arcs(&self) -> f64 {
        let degree = match *self {
            Self::ErdosRenyi { degree, .. } | Self::Communities { degree, .. } => degree,
            Self::BarabasiAlbert { links, .. } => 2.0 * f64::from(links),
            Self::WattsStrogatz { neighbours, .. } => neighbours.into(),
            Self::Grid { .. } => 4.0,
        };
        self.node_count() as f64 * degree
    }

    pub fn check(&self) -> Result<(), GeneratorError> {
        let nodes = self.node_count() as f64;
        within("the number of nodes", nodes, 2.0, limits::NODES as f64)?;
        match *self {
            Self::ErdosRenyi { degree, .. } => within("degree", degree, 0.0, nodes - 1.0)?,
            Self::BarabasiAlbert { links, .. } => within("links", links.into(), 1.0, nodes - 1.0)?,
            Self::WattsStrogatz { neighbours, rewire, .. } => {
                within("neighbours", neighbours.into(), 0.0, nodes - 1.0)?;
                within("rewire", rewire, 0.0, 1.0)?;
                if neighbours % 2 == 1 {
                    return Err(GeneratorError {
                        setting: "neighbours",
                        value: neighbours.into(),
                        allowed: "even, as half are on either side".to_owned(),
                    });
                }
            }
            Self::Communities { groups, degree, mixing, .. } => {
                within("groups", groups.into(), 1.0, (nodes / 2.0).floor())?;
                within("degree", degree, 0.0, (nodes / f64::from(groups)).floor() - 1.0)?;
                within("mixing", mixing, 0.0, 1.0)?;
            }
            Self::Grid { .. } => {}
        }
        within("the number of arcs", self.expected_arcs(), 0.0, limits::ARCS as f64)
    }

    /// Takes O(nodes + arcs).
    pub fn generate(&self, rng_seed: u64) -> Result<Generated, GeneratorError> {
        self.check()?;
        let rng = &mut Stream::new(rng_seed, Purpose::Generate).rng();
        let count = self.node_count() as u32;
        let (mut membership, mut positions) = (None, None);
        let edges = match *self {
            Self::ErdosRenyi { degree, .. } => erdos_renyi(count, degree, rng),
            Self::BarabasiAlbert { links, .. } => barabasi_albert(count, links, rng),
            Self::WattsStrogatz { neighbours, rewire, .. } => {
                watts_strogatz(count, neighbours, rewire, rng)
            }
            Self::Communities { groups, degree, mixing, .. } => {
                membership = Some((0..count).map(|node| node % groups).collect());
                communities(count, groups, degree, mixing, rng)
            }
            Self::Grid { columns, .. } => {
                let place = |node| [(node % columns) as f32, (node / columns) as f32];
                positions = Some((0..count).map(place).collect());
                grid(count, columns)
            }
        };
        Ok(Generated {
            graph: Graph::from_edges(count as usize, edges.iter().copied()),
            groups: membership,
            positions,
        })
    }
}

pub(super) fn within(
    setting: &'static str,
    value: f64,
    low: f64,
    high: f64,
) -> Result<(), GeneratorError> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let allowed = format!("from {low} to {high}");
    Err(GeneratorError { setting, value, allowed })
}

/// Jumps from one linked pair to the next by a geometric draw (Batagelj and Brandes, 2005).
fn erdos_renyi(nodes: u32, degree: f64, rng: &mut impl Rng) -> Edges {
    let mut edges = Vec::new();
    if degree == 0.0 {
        return edges;
    }
    let log_miss = libm::log1p(-degree / f64::from(nodes - 1));
    let mut gap = || (libm::log1p(-rng.random::<f64>()) / log_miss).min(1e18) as u64;
    let mut partner = gap();
    for node in 1..nodes {
        while partner < u64::from(node) {
            edges.push((node, partner as Node));
            partner += 1 + gap();
        }
        partner -= u64::from(node);
    }
    edges
}

fn barabasi_albert(nodes: u32, links: u32, rng: &mut impl Rng) -> Edges {
    let mut edges: Edges = (0..links).map(|first| (links, first)).collect();
    let mut last_chosen_by = vec![0; nodes as usize];
    for node in links + 1..nodes {
        let earlier = edges.len();
        while edges.len() < earlier + links as usize {
            // An end of a random edge is a node drawn in proportion to its degree.
            let (one, other) = edges[rng.random_range(0..earlier as u32) as usize];
            let partner = if rng.random() { one } else { other };
            if std::mem::replace(&mut last_chosen_by[partner as usize], node) != node {
                edges.push((node, partner));
            }
        }
    }
    edges
}

/// Edges that are each taken once, whichever way round they are named.
#[derive(Default)]
struct Taken(HashSet<(Node, Node)>);

impl Taken {
    fn take(&mut self, a: Node, b: Node) -> bool {
        a != b && self.0.insert((a.min(b), a.max(b)))
    }
}

/// A crowded node may have no free partner, so a search for one gives up after this many draws.
const TRIES: usize = 100;

fn watts_strogatz(nodes: u32, neighbours: u32, rewire: f64, rng: &mut impl Rng) -> Edges {
    let ring = |node| (1..=neighbours / 2).map(move |step| (node, (node + step) % nodes));
    let mut edges: Edges = (0..nodes).flat_map(ring).collect();
    let on_ring = |a: Node, b: Node| a.abs_diff(b).min(nodes - a.abs_diff(b)) <= neighbours / 2;
    let mut shortcuts = Taken::default();
    for (node, partner) in &mut edges {
        if rng.random_bool(rewire) {
            let mut others = (0..TRIES).map(|_| rng.random_range(0..nodes));
            let free = others.find(|&other| !on_ring(*node, other) && shortcuts.take(*node, other));
            *partner = free.unwrap_or(*partner);
        }
    }
    edges
}

/// Node `v` is in group `v % groups`. Everyone starts links in turn, and picks partners with a
/// chance that falls as the square root of their rank in the group.
fn communities(nodes: u32, groups: u32, degree: f64, mixing: f64, rng: &mut impl Rng) -> Edges {
    let mut taken = Taken::default();
    let mut link = |node: Node| {
        let leaves = groups > 1 && rng.random_bool(mixing);
        let group = (node + if leaves { rng.random_range(1..groups) } else { 0 }) % groups;
        let members = f64::from((nodes - group).div_ceil(groups));
        let mut partners = (0..TRIES).map(|_| {
            let draw: f64 = rng.random();
            (draw * draw * members) as u32 * groups + group
        });
        partners.find(|&partner| taken.take(node, partner)).map(|partner| (node, partner))
    };
    let edge_count = (f64::from(nodes) * degree / 2.0).round() as u32;
    (0..edge_count).filter_map(|edge| link(nodes - 1 - edge % nodes)).collect()
}

fn grid(nodes: u32, columns: u32) -> Edges {
    let across = (1..nodes).filter(|node| node % columns != 0).map(|node| (node - 1, node));
    across.chain((columns..nodes).map(|node| (node - columns, node))).collect()
}
