//! Whether a scenario is too large a job to start just because a link says so.

use crate::engine::topics::ModelKind;
use crate::formats::text::grouped;
use crate::study::scenario::{JobKind, LogSource, Method, Scenario, Source};

/// Nodes and arcs together. A file's size is not known yet, so it is taken to be a usual one.
const USUAL_SIZE: f64 = 20_000.0;
const MOST_SIZE: f64 = 500_000.0;
/// In visits to a node or an arc, if every cascade reached all. That is some tens of seconds.
const MOST_WORK: f64 = 2e10;
/// A step of AIR, a pass of a learner or a round of a race costs about this many cascades.
const PASS: f64 = 10.0;

/// What makes it large, as a phrase.
pub fn excess(scenario: &Scenario) -> Option<String> {
    let (nodes, size) = match &scenario.network {
        Source::Generated { generator, .. } => {
            let nodes = generator.node_count() as f64;
            (nodes, nodes + generator.expected_arcs())
        }
        Source::Drawn(drawing) => {
            (drawing.nodes.len() as f64, (drawing.nodes.len() + drawing.arcs.len()) as f64)
        }
        Source::BuiltIn(_) => (100.0, 600.0),
        Source::File(_) => (USUAL_SIZE / 10.0, USUAL_SIZE),
    };
    let Scenario { job, selection, learning, planting, .. } = scenario;
    let count = |count: f64, what: &str| format!("{} {what}", grouped(count as u64));
    let is_air = scenario.model.kind == ModelKind::Air;
    let cascade = size
        * if is_air { f64::from(scenario.model.air.steps.unwrap_or(0)).max(PASS) } else { 1.0 };
    let (runs, k) = (f64::from(scenario.sampling.runs), f64::from(selection.k).min(nodes));
    let simulates = |&method: &Method| *job == JobKind::Select && method.is_slow();
    let gains = if selection.methods.iter().any(simulates) {
        f64::from(selection.greedy_runs.unwrap_or(1_000)) * k
    } else {
        0.0
    };
    let passes = f64::from(learning.iterations.unwrap_or(100))
        * f64::from(learning.restarts * learning.topics.unwrap_or(10));
    let items = if scenario.log == LogSource::Planted { f64::from(planting.items) } else { 100.0 };
    let samples = if *job == JobKind::Sample { f64::from(scenario.race.budget) } else { 0.0 };
    let chooses = job.runs_model() && *job != JobKind::Spread;
    [
        (size / MOST_SIZE * MOST_WORK, count(size - nodes, "arcs among ") + &count(nodes, "nodes")),
        (if job.runs_model() { runs * cascade } else { 0.0 }, count(runs, "runs")),
        (if chooses { k * k * size } else { 0.0 }, count(k, "seeds")),
        (gains * cascade * PASS, "greedy selection with many simulations".to_owned()),
        (
            if scenario.needs_log() { passes * items * size } else { 0.0 },
            "a long spell of learning".to_owned(),
        ),
        (samples * size * PASS, count(samples, "samples of every arc")),
    ]
    .into_iter()
    .find_map(|(work, phrase)| (work > MOST_WORK).then_some(phrase))
}
