//! Applies a scenario's model to a network, and says where the probabilities came from.

use super::problem::{Fix, Outcome, Problem};
use super::scenario::{ModelSpec, Probabilities};
use crate::engine::diffusion::{self, Diffusion, DiffusionError, Model};
use crate::formats::network::{ArcValues, Network};
use crate::formats::text::{counted, quoted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelSummary {
    /// Where the probabilities came from, as a phrase.
    pub origin: String,
    /// The least, the mean and the greatest.
    pub range: [f64; 3],
    pub notices: Vec<String>,
}

/// `name` is the network's, for messages.
pub fn apply(
    spec: &ModelSpec,
    network: &Network,
    name: &str,
) -> Outcome<(Diffusion, ModelSummary)> {
    let graph = &network.graph;
    let mut notices = Vec::new();
    let weighted_cascade =
        || (diffusion::weighted_cascade(graph), "weighted cascade (1 / in-degree)".to_owned());
    let counts = |column| {
        format!(
            "{name}: the weights in {column} are whole numbers, so they are not taken as probabilities."
        )
    };
    let (mut probabilities, origin) = match (spec.probabilities, &network.values) {
        (Probabilities::Constant(p), _) => {
            (vec![p; graph.arc_count()], format!("a constant ({p} on every arc)"))
        }
        (Probabilities::Trivalency, _) => {
            let origin = "trivalency (0.1, 0.01 or 0.001 at random)".to_owned();
            (diffusion::trivalency(graph, spec.trivalency_seed), origin)
        }
        (Probabilities::Wc, _) | (Probabilities::Auto, ArcValues::None) => weighted_cascade(),
        (Probabilities::Auto, ArcValues::Counts { column }) => {
            notices.push(counts(column));
            weighted_cascade()
        }
        (_, ArcValues::Probabilities { column, values }) => {
            (values.clone(), format!("the file ({column})"))
        }
        (_, ArcValues::Unusable(error)) => {
            return Err(Problem::reading(name, error).with(Fix::WeightedCascade));
        }
        (Probabilities::File, ArcValues::Counts { column }) => {
            let message =
                format!("{} If they are meant as such, name the column p.", counts(column));
            return Err(Problem::new(message).with(Fix::WeightedCascade));
        }
        (Probabilities::File, ArcValues::None) => {
            let message = format!(
                "{name} gives no probabilities. Add them as a third column, or choose a rule."
            );
            return Err(Problem::new(message).with(Fix::WeightedCascade));
        }
    };
    if spec.normalize && spec.kind == Model::Lt {
        let sums = diffusion::cap_incoming_weights(graph, &mut probabilities);
        match sums.iter().filter(|&&sum| sum > 1.0 + 1e-9).count() {
            0 => {}
            scaled => notices.push(format!(
                "The weights into {} were scaled down to sum to 1.",
                counted(scaled, "node")
            )),
        }
    }
    let diffusion = Diffusion::new(graph.clone(), spec.kind, probabilities)
        .map_err(|error| explain(&error, network, &origin))?;
    let range = range(diffusion.probabilities());
    Ok((diffusion, ModelSummary { origin, range, notices }))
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
