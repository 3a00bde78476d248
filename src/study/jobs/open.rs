//! Loads a network into every worker, and checks the model against it.

use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::formats::network::{ArcValues, Direction};
use crate::study::crew::Crew;
use crate::study::model::ModelSummary;
use crate::study::problem::Outcome;
use crate::study::request::Size;
use crate::study::task::Work;
use crate::study::worker::{Context, Loading};
use serde::{Deserialize, Serialize};

/// What the coordinating thread knows of a network. The arcs stay with the workers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub labels: Labels,
    pub arcs: usize,
    pub direction: Direction,
    pub first_row: Option<[String; 2]>,
    pub has_probabilities: bool,
    /// A node with the most out-arcs, and how many it has.
    pub hub: (Node, usize),
    pub fingerprint: Option<String>,
    pub notes: Vec<String>,
}

impl Overview {
    pub fn size(&self) -> Size {
        Size { nodes: self.labels.len(), arcs: self.arcs }
    }
}

pub async fn load(crew: &Crew) -> Outcome<Overview> {
    let mut share = 0.0;
    while share < 1.0 {
        crew.report("Loading the network", share);
        share = crew.everywhere(Load).await?.into_iter().fold(1.0, f64::min);
    }
    crew.anywhere(Describe).await
}

pub async fn apply_model(crew: &Crew) -> Outcome<ModelSummary> {
    crew.report("Setting the probabilities", 1.0);
    Ok(crew.everywhere(ApplyModel).await?.swap_remove(0))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Load;

impl Work for Load {
    /// The share that is loaded.
    type Output = f64;

    fn run(self, context: &mut Context) -> Outcome<f64> {
        Ok(match context.load_slice()? {
            Loading::Partly(share) => share,
            Loading::Done(_) => 1.0,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Describe;

impl Work for Describe {
    type Output = Overview;

    fn run(self, context: &mut Context) -> Outcome<Overview> {
        let loaded = context.loaded()?;
        let (network, graph) = (&loaded.network, &loaded.network.graph);
        let degrees = graph.nodes().rev().map(|node| (node, graph.out_degree(node)));
        Ok(Overview {
            labels: network.labels.clone(),
            arcs: graph.arc_count(),
            direction: network.direction,
            first_row: network.first_row.clone(),
            has_probabilities: matches!(network.values, ArcValues::Probabilities { .. }),
            hub: degrees.max_by_key(|&(_, degree)| degree).unwrap_or_default(),
            fingerprint: loaded.fingerprint.clone(),
            notes: network.notes.clone(),
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ApplyModel;

impl Work for ApplyModel {
    type Output = ModelSummary;

    fn run(self, context: &mut Context) -> Outcome<ModelSummary> {
        Ok(context.prepared()?.summary.clone())
    }
}
