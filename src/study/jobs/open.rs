//! Loads what a scenario needs into the workers, and checks the model against it.

use super::fit::LearnRequest;
use super::intake::Recall;
use super::learn::learn_model;
use super::log::{DescribeLog, LogOverview};
use super::parameters::{Obtain, Plant};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::formats::network::{ArcValues, Direction};
use crate::study::crew::Crew;
use crate::study::model::ModelSummary;
use crate::study::problem::Outcome;
use crate::study::request::Size;
use crate::study::scenario::Role;
use crate::study::setup::{Contents, FitKey, Fitted, Parcel, Setup, Sources};
use crate::study::task::Work;
use crate::study::worker::{Context, Loading};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;

/// What the coordinating thread knows of a network. The arcs stay with the workers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub labels: Labels,
    /// What the file calls the nodes, where it also gives them labels.
    pub ids: Option<Labels>,
    pub arcs: usize,
    pub direction: Direction,
    /// Whether the file itself says which way influence runs.
    pub direction_stated: bool,
    pub first_row: Option<[String; 2]>,
    pub has_probabilities: bool,
    pub has_weights: bool,
    pub has_topics: bool,
    pub has_bounds: bool,
    pub has_counts: bool,
    /// A node with the most out-arcs, and how many it has.
    pub hub: (Node, usize),
    pub fingerprints: Vec<(Role, String)>,
    /// What the other sheets of its workbook seem to be for.
    pub other_sheets: Vec<Role>,
    pub notes: Vec<String>,
    /// A doubt about the labels, to show beside every result.
    pub notice: Option<String>,
}

impl Overview {
    pub fn size(&self) -> Size {
        Size { nodes: self.labels.len(), arcs: self.arcs }
    }
}

/// A scenario's sources, loaded.
#[derive(Clone)]
pub struct Ready {
    pub setup: Arc<Setup>,
    pub overview: Rc<Overview>,
    pub log: Option<Rc<LogOverview>>,
    /// There is none while a model is being learned or tested.
    pub model: Option<ModelSummary>,
}

/// What need not be loaded again.
#[derive(Default)]
pub struct Known {
    pub overview: Option<Rc<Overview>>,
    pub log: Option<Rc<LogOverview>>,
    pub parcel: Option<Parcel>,
    /// The locator of a project that holds the model which would be learned.
    pub project: Option<String>,
}

impl Ready {
    pub fn fitted(&self) -> Option<&Fitted> {
        self.setup.parcel.as_ref()?.fitted()
    }

    pub fn fingerprints(&self) -> Vec<(Role, String)> {
        let model =
            self.fitted().and_then(|fitted| Some((Role::Model, fitted.fingerprint.clone()?)));
        let log = self.log.iter().flat_map(|log| &log.fingerprints);
        self.overview.fingerprints.iter().chain(log).cloned().chain(model).collect()
    }
}

/// The crew has the setup of `sources`.
pub async fn open(crew: &Crew, sources: Sources, known: Known) -> Outcome<Ready> {
    let overview = match known.overview {
        Some(overview) => overview,
        None => Rc::new(load(crew).await?),
    };
    let mut log = known.log;
    if log.is_none() && sources.log.is_some() {
        crew.report("Reading the log", 0.0);
        log = Some(Rc::new(crew.everywhere(DescribeLog).await?.swap_remove(0)));
    }
    let parcel = match (known.parcel, &sources.fit, &log) {
        (None, Some(FitKey::Learned(..)), _) if let Some(project) = known.project => {
            Some(Parcel::new(Contents::Fitted(crew.anywhere(Recall(project)).await?)))
        }
        (None, Some(FitKey::Planted(planting)), _) => {
            Some(Parcel::new(Contents::Fitted(crew.anywhere(Plant(*planting)).await?)))
        }
        (None, Some(FitKey::Learned(_, learning)), Some(log)) => {
            let request =
                LearnRequest { learning: *learning, log: log.clone(), splits: Vec::new() };
            learn_model(crew, &request, |_| {}).await?.kept.map(|kept| kept.parcel)
        }
        (None, Some(key), _) => {
            Some(Parcel::new(Contents::Fitted(crew.anywhere(Obtain(key.clone())).await?)))
        }
        (known, ..) => known,
    };
    let (setup, mut model) = (sources.setup(parcel), None);
    if sources.model.is_some() {
        crew.report("Setting the probabilities", 1.0);
        let crew = crew.with(|own| own.clone_from(&setup));
        model = Some(crew.everywhere(ApplyModel).await?.swap_remove(0));
    }
    Ok(Ready { setup, overview, log, model })
}

async fn load(crew: &Crew) -> Outcome<Overview> {
    let mut share = 0.0;
    while share < 1.0 {
        crew.report("Loading the network", share);
        share = crew.everywhere(Load).await?.into_iter().fold(1.0, f64::min);
    }
    crew.anywhere(Describe).await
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
            ids: network.ids.clone(),
            direction: network.direction,
            direction_stated: network.direction_stated,
            first_row: network.first_row.clone(),
            has_probabilities: matches!(network.values, ArcValues::Probabilities { .. }),
            has_topics: network.topics.is_some(),
            has_bounds: network.bounds.is_some(),
            has_counts: network.counts.is_some(),
            hub: degrees.max_by_key(|&(_, degree)| degree).unwrap_or_default(),
            fingerprints: loaded.fingerprints.clone(),
            other_sheets: loaded.other_sheets.clone(),
            has_weights: network.weights.is_some(),
            notes: network.notes.clone(),
            notice: loaded.notice.clone(),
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
