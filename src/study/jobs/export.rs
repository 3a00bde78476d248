//! Files that take the network to write: the network with results, its probabilities, and a project.

use super::parameters::WriteModel;
use super::picture::{Picture, Positions, dots, picture};
use super::spread::{Spread, measure};
use crate::engine::graph::Node;
use crate::engine::raw;
use crate::formats::export::graph::{self, Annotated, Attribute, Values};
use crate::formats::project::{self, Part};
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::request::SpreadRequest;
use crate::study::scenario::{Probabilities, Role, Scenario};
use crate::study::setup::FileKey;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::rc::Rc;

/// The parts of a project besides the user's files.
pub const SCENARIO: &str = "scenario";
pub const LAYOUT: &str = "layout";
pub const LEARNED: &str = "learned";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    GraphMl,
    Gexf,
    Probabilities,
    Model,
    Project,
}

impl Export {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::GraphMl => "kindling-network.graphml",
            Self::Gexf => "kindling-network.gexf",
            Self::Probabilities => "kindling-probabilities.edgelist",
            Self::Model => "kindling-model.json",
            Self::Project => "project.kindling",
        }
    }
}

/// What an export draws on. Whatever has not been worked out yet, it works out.
pub struct Materials {
    pub scenario: Scenario,
    pub files: Vec<(Role, FileKey)>,
    /// Of the seeds on show.
    pub request: SpreadRequest,
    pub spread: Option<Rc<Spread>>,
    pub picture: Option<Rc<Picture>>,
}

pub async fn export(crew: &Crew, what: Export, materials: Materials) -> Outcome<Vec<u8>> {
    let Materials { scenario, files, request, spread, picture: known } = materials;
    let positions = match (what, known) {
        (Export::Model, _) => return Ok(crew.anywhere(WriteModel).await?.into_bytes()),
        (Export::Probabilities, _) => Vec::new(),
        (_, Some(picture)) => picture.positions.clone(),
        (_, None) => picture(crew, Vec::new(), |_| {}).await?.positions,
    };
    let (layout, has_model) = (Positions(positions), scenario.job.runs_model());
    if what == Export::Project {
        crew.report("Packing the project", 0.5);
        let is_learned = has_model && scenario.model.probabilities == Probabilities::Learned;
        let pack = Pack { scenario: scenario.to_json(), files, layout, is_learned };
        return Ok(crew.anywhere(pack).await?.into_vec());
    }
    let spread = match spread {
        _ if what == Export::Probabilities || request.seeds.is_empty() => None,
        None => Some(measure(crew, &request, &request.seeds, |_| {}).await?.0.into()),
        known => known,
    };
    let nodes = 0..request.size.nodes as Node;
    let chances = spread.map(|spread| nodes.map(|node| spread.chance(node)).collect());
    crew.report("Writing the network", 0.5);
    let (seeds, chances) = (request.seeds, chances.unwrap_or_default());
    Ok(crew.anywhere(WriteNetwork { what, layout, seeds, chances, has_model }).await?.into_vec())
}

#[derive(Serialize, Deserialize)]
pub struct WriteNetwork {
    what: Export,
    layout: Positions,
    seeds: Vec<Node>,
    /// Empty if there are no seeds.
    #[serde(with = "raw")]
    chances: Vec<f64>,
    has_model: bool,
}

impl Work for WriteNetwork {
    type Output = ByteBuf;

    fn run(self, context: &mut Context) -> Outcome<ByteBuf> {
        let loaded = context.loaded()?;
        let network = &loaded.network;
        if self.what == Export::Probabilities {
            let prepared = context.prepared()?;
            return Ok(ByteBuf::from(graph::edge_list(
                network,
                prepared.diffusion()?.probabilities(),
            )));
        }
        let mut ranks = vec![0; network.labels.len()];
        (1..).zip(&self.seeds).for_each(|(rank, &seed)| ranks[seed as usize] = rank);
        let topics =
            context.fitted().ok().filter(|fitted| fitted.model.topics() > 1).map(|fitted| {
                fitted
                    .leanings
                    .iter()
                    .map(|&topic| fitted.model.names[topic as usize].clone())
                    .collect()
            });
        let has_seeds = !self.seeds.is_empty();
        let attributes = [
            ("seed_rank", has_seeds.then_some(Values::Whole(ranks))),
            ("chance", has_seeds.then_some(Values::Real(self.chances))),
            ("group", network.groups.clone().map(Values::Whole)),
            ("topic", topics.map(Values::Text)),
        ];
        let prepared = self.has_model.then(|| context.prepared()).transpose()?;
        let places =
            dots(&loaded).1.into_iter().map(|dot| self.layout.0.get(dot? as usize).copied());
        let annotated = Annotated {
            network,
            positions: places.collect(),
            attributes: (attributes.into_iter())
                .filter_map(|(name, values)| Some(Attribute { name, values: values? }))
                .collect(),
            probabilities: prepared
                .as_ref()
                .and_then(|model| Some(model.diffusion().ok()?.probabilities())),
        };
        Ok(ByteBuf::from(if self.what == Export::Gexf {
            annotated.gexf()
        } else {
            annotated.graphml()
        }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Pack {
    scenario: String,
    files: Vec<(Role, FileKey)>,
    layout: Positions,
    is_learned: bool,
}

impl Work for Pack {
    type Output = ByteBuf;

    fn run(self, context: &mut Context) -> Outcome<ByteBuf> {
        let json = |purpose: &str, bytes| Part {
            purpose: purpose.into(),
            name: format!("{purpose}.json"),
            bytes,
        };
        let layout = serde_json::to_vec(&self.layout.0).expect("it is plain data");
        let mut parts = vec![json(SCENARIO, self.scenario.into_bytes()), json(LAYOUT, layout)];
        if self.is_learned {
            parts.push(json(LEARNED, WriteModel.run(context)?.into_bytes()));
        }
        for (role, key) in &self.files {
            let bytes = context.read_bytes(*role, key)?;
            parts.push(Part { purpose: role.name().into(), name: key.file.name.clone(), bytes });
        }
        Ok(ByteBuf::from(project::write(&parts)))
    }
}

/// Each arc with its probability, to draw on.
#[derive(Serialize, Deserialize)]
pub struct ListArcs;

impl Work for ListArcs {
    type Output = Vec<(Node, Node, f64)>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let prepared = context.prepared()?;
        let diffusion = prepared.diffusion()?;
        let arcs = diffusion.graph().arcs().zip(diffusion.probabilities());
        Ok(arcs.map(|((source, target), &p)| (source, target, p)).collect())
    }
}
