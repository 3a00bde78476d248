//! Parameters with topics that need no learning, and writing any to a file.

use crate::engine::planted::Planting;
use crate::engine::topics::{ModelKind, TopicModel};
use crate::formats::model_file;
use crate::formats::text::counted;
use crate::study::problem::{Fix, Outcome, Problem};
use crate::study::scenario::Role;
use crate::study::setup::{FitKey, Fitted};
use crate::study::task::Work;
use crate::study::wording::{planted_origin, source_name};
use crate::study::worker::{Context, Text};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Plant(pub Planting);

impl Work for Plant {
    type Output = Fitted;

    fn run(self, context: &mut Context) -> Outcome<Fitted> {
        let (Self(planting), network) = (self, &context.loaded()?.network);
        let (nodes, arcs) = (network.graph.node_count(), network.graph.arc_count());
        planting.check_size(nodes, arcs, false).map_err(Problem::planting)?;
        let model = planting.plant(&network.graph, network.groups.as_deref());
        Ok(Fitted::new(planting.model, planted_origin(&planting), model, &network.graph))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Obtain(pub FitKey);

impl Work for Obtain {
    type Output = Fitted;

    fn run(self, context: &mut Context) -> Outcome<Fitted> {
        let network = &context.loaded()?.network;
        let graph = &network.graph;
        match self.0 {
            FitKey::File(key) => {
                let Text { text, fingerprint, .. } = context.read_text(Role::Model, &key)?;
                let (kind, origin, model) = model_file::read(&text, network)
                    .map_err(|error| Problem::reading(&key.file.name, &error))?;
                let origin = format!("{}, which holds {origin}", key.file.name);
                Ok(Fitted {
                    fingerprint: Some(fingerprint),
                    ..Fitted::new(kind, origin, model, graph)
                })
            }
            FitKey::Columns => {
                let columns = network.topics.clone().ok_or_else(|| {
                    let name = source_name(&context.setup().network.source);
                    Problem::new(format!(
                        "{name} gives no probabilities by topic. Add columns p1, p2 and so on, learn a model \
                         from a log, or open a model file."
                    ))
                    .with(Fix::PlantTopics)
                })?;
                let origin = format!("the file ({})", counted(columns.width(), "topic column"));
                Ok(Fitted::new(ModelKind::Tic, origin, TopicModel::from_arcs(columns), graph))
            }
            FitKey::Planted(_) | FitKey::Learned(..) => {
                unreachable!("these have tasks of their own")
            }
        }
    }
}

/// The setup's parameters as a model file.
#[derive(Serialize, Deserialize)]
pub struct WriteModel;

impl Work for WriteModel {
    type Output = String;

    fn run(self, context: &mut Context) -> Outcome<String> {
        let fitted = context.fitted()?;
        Ok(model_file::write(
            fitted.kind,
            &fitted.origin,
            &fitted.model,
            &context.loaded()?.network,
        ))
    }
}
