//! Applies a scenario's model to a network, and says where the probabilities came from.

use super::item::{self, ItemSummary};
use super::problem::{Fix, Outcome, Problem};
use super::scenario::{ModelSpec, Probabilities};
use super::setup::Fitted;
use super::wording::model_name;
use crate::engine::air::{Process, Rules};
use crate::engine::diffusion::{self, Diffusion, DiffusionError, Model};
use crate::engine::dynamics::Dynamics;
use crate::engine::topics::ModelKind;
use crate::formats::network::{ArcValues, Network};
use crate::formats::text::{counted, quoted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelSummary {
    /// Where the probabilities came from, as a phrase.
    pub origin: String,
    /// The least, the mean and the greatest probability. AIR has none.
    pub range: Option<[f64; 3]>,
    pub item: Option<ItemSummary>,
    pub notices: Vec<String>,
}

/// `name` is the network's, for messages.
pub fn apply(
    spec: &ModelSpec,
    network: &Network,
    name: &str,
    fitted: Option<&Fitted>,
) -> Outcome<(Dynamics, ModelSummary)> {
    let (graph, model, mut notices) = (&network.graph, spec.kind.blind(), Vec::new());
    let from_columns = matches!(spec.probabilities, Probabilities::Auto | Probabilities::File);
    let scales = model == Model::Lt && (spec.normalize || (fitted.is_some() && !from_columns));
    let (mut probabilities, origin, item) = match fitted {
        None if spec.kind.has_topics() => {
            let message = format!(
                "{} needs parameters by topic, and a rule for probabilities has none. Learn them from a log, \
                 or open a model file.",
                model_name(spec.kind)
            );
            return Err(Problem::new(message).with(Fix::PlantTopics));
        }
        None => {
            let (probabilities, origin) = by_rule(spec, network, name, &mut notices)?;
            (probabilities, origin, None)
        }
        Some(Fitted { model, origin, .. }) if !spec.kind.has_topics() => {
            let ignoring = if model.topics() > 1 { ", with the topics ignored" } else { "" };
            (model.blind.clone(), format!("{origin}{ignoring}"), None)
        }
        Some(Fitted { model, origin, .. }) => {
            let mut item = item::resolve(&spec.item, model, &mut notices)?;
            match (&model.air, spec.kind == ModelKind::Air) {
                (Some(air), true) => {
                    let rules = Rules {
                        rule: spec.air.rule,
                        gated: spec.air.gated,
                        steps: spec.air.steps.unwrap_or(air.steps),
                    };
                    let relevance = item.relevance(&spec.item, air, spec.air, rules.steps);
                    let process = Process::new(graph.clone(), air.clone(), relevance, rules);
                    let summary = ModelSummary {
                        origin: origin.clone(),
                        range: None,
                        item: Some(item),
                        notices,
                    };
                    return Ok((Dynamics::Air(process), summary));
                }
                (_, false) if model.by_topic.width() > 0 => {
                    (model.mixed(graph, &item.mix, scales), origin.clone(), Some(item))
                }
                _ => {
                    return Err(Problem::new(format!(
                        "{0}: it cannot run on {origin}. Learn {0} from the log, or choose the model that those \
                         parameters are for.",
                        model_name(spec.kind)
                    )));
                }
            }
        }
    };
    if scales {
        let sums = diffusion::cap_incoming_weights(graph, &mut probabilities);
        if let scaled @ 1.. = sums.iter().filter(|&&sum| sum > 1.0 + 1e-9).count() {
            notices.push(format!(
                "The weights into {} were scaled down to sum to 1.",
                counted(scaled, "node")
            ));
        }
    }
    on_arcs(network, model, probabilities, ModelSummary { origin, range: None, item, notices })
}

/// Independent Cascade on probabilities that a job has worked out.
pub fn cascade(network: &Network, probabilities: Vec<f64>) -> Outcome<(Dynamics, ModelSummary)> {
    on_arcs(network, Model::Ic, probabilities, ModelSummary::default())
}

fn on_arcs(
    network: &Network,
    model: Model,
    probabilities: Vec<f64>,
    summary: ModelSummary,
) -> Outcome<(Dynamics, ModelSummary)> {
    let diffusion = Diffusion::new(network.graph.clone(), model, probabilities)
        .map_err(|error| explain(&error, network, &summary.origin))?;
    let range = Some(range(diffusion.probabilities()));
    Ok((Dynamics::Arcs(diffusion), ModelSummary { range, ..summary }))
}

/// The probabilities of a model with no topics, and where they came from.
fn by_rule(
    spec: &ModelSpec,
    network: &Network,
    name: &str,
    notices: &mut Vec<String>,
) -> Outcome<(Vec<f64>, String)> {
    let graph = &network.graph;
    let weighted_cascade =
        || (diffusion::weighted_cascade(graph), "weighted cascade (1 / in-degree)".to_owned());
    let counts = |column| {
        format!(
            "{name}: the weights in {column} are whole numbers or pass 1, so they are not taken as probabilities."
        )
    };
    Ok(match (spec.probabilities, &network.values) {
        (Probabilities::Constant(p), _) => {
            (vec![p; graph.arc_count()], format!("a constant ({p} on every arc)"))
        }
        (Probabilities::Trivalency, _) => {
            let origin = "trivalency (0.1, 0.01 or 0.001 at random)".to_owned();
            (diffusion::trivalency(graph, spec.trivalency_seed), origin)
        }
        (Probabilities::Weights, _) => {
            let lacking = || {
                Problem::new(format!(
                    "{name} gives no weights to share influence by. Add a column named weight."
                ))
            };
            let weights =
                network.weights.as_ref().ok_or_else(|| lacking().with(Fix::WeightedCascade))?;
            (
                diffusion::shares(graph, weights),
                "the file's weights (each arc's share of those into its target)".to_owned(),
            )
        }
        (Probabilities::Wc, _) | (Probabilities::Auto, ArcValues::None) => weighted_cascade(),
        (Probabilities::Auto, ArcValues::Counts { column }) => {
            notices.push(counts(column) + " Influence can be shared by them instead of equally.");
            weighted_cascade()
        }
        (_, ArcValues::Probabilities { column, values }) if column.is_empty() => {
            (values.clone(), "the drawing".to_owned())
        }
        (_, ArcValues::Probabilities { column, values }) => {
            (values.clone(), format!("the file ({column})"))
        }
        (_, ArcValues::Unusable(error)) => {
            let mut problem = Problem::reading(name, error).with(Fix::WeightedCascade);
            problem.fixes.extend(network.weights.as_ref().map(|_| Fix::ScaleByWeights));
            return Err(problem);
        }
        (_, ArcValues::Counts { column }) => {
            let message =
                format!("{} If they are meant as such, name the column p.", counts(column));
            return Err(Problem::new(message).with(Fix::WeightedCascade));
        }
        (_, ArcValues::None) => {
            let message = format!(
                "{name} gives no probabilities. Add them as a third column, or choose a rule."
            );
            return Err(Problem::new(message).with(Fix::WeightedCascade));
        }
    })
}

fn range(values: &[f64]) -> [f64; 3] {
    let first = values.first().copied().unwrap_or(0.0);
    let [least, sum, most] = values
        .iter()
        .fold([first, 0.0, first], |[least, sum, most], &p| [least.min(p), sum + p, most.max(p)]);
    [least, sum / values.len().max(1) as f64, most]
}

fn explain(error: &DiffusionError, network: &Network, origin: &str) -> Problem {
    let &DiffusionError::Overweight { node, sum, nodes } = error else {
        return Problem::new(format!("Probabilities: {error}."));
    };
    let others = match nodes - 1 {
        0 => String::new(),
        others => format!(" So it is for {}.", counted(others, "other node")),
    };
    let message = format!(
        "Linear Threshold: the weights into node {} sum to {}, from {origin}, and the most allowed is 1.{others} \
         Lower them, or have them scaled down.",
        quoted(network.labels.get(node)),
        (sum * 1e3).round() / 1e3,
    );
    Problem::new(message).with(Fix::Normalize).with(Fix::WeightedCascade)
}
