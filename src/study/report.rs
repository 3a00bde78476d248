//! Results for programs. The command line prints these, and the page saves the same ones.

use super::jobs::cascade::Cascade;
use super::jobs::open::Overview;
use super::jobs::select::{Entry, Selected};
use super::jobs::spread::Spread;
use super::model::ModelSummary;
use super::scenario::Scenario;
use super::wording;
use crate::engine::labels::Labels;
use crate::engine::statistics::Estimate;
use crate::engine::trace::Attempt;
use serde_json::{Map, Value, json};

/// A scenario with its loaded network and checked model.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scenario: &'a Scenario,
    pub overview: &'a Overview,
    pub model: &'a ModelSummary,
}

pub fn inspect(overview: &Overview, model: Option<&ModelSummary>) -> Value {
    json!({
        "nodes": overview.labels.len(),
        "arcs": overview.arcs,
        "direction": overview.direction,
        "most_out_arcs": { "node": overview.labels.get(overview.hub.0), "arcs": overview.hub.1 },
        "probabilities": model.map(|model| json!({
            "from": model.origin,
            "least": model.range[0],
            "mean": model.range[1],
            "most": model.range[2],
        })),
        "notes": overview.notes,
    })
}

impl Subject<'_> {
    /// Lists each node's chance only `with_chances`, as that can run to millions of lines.
    pub fn spread(self, result: &Spread, with_chances: bool) -> Value {
        let (labels, tally) = (&self.overview.labels, &result.tally);
        let estimate = result.estimate();
        let mut report = json!({
            "seeds": labels.names(&result.seeds),
            "spread": estimate.mean,
            "std_error": estimate.std_error,
            "interval": estimate.interval(),
            "exact": result.exact.as_ref().map(|exact| exact.spread()),
            "runs": tally.runs(),
            "seconds": result.seconds,
            "reach_by_step": means(&tally.reach_by_step()),
            "sizes": tally.runs_by_size().iter().collect::<Vec<_>>(),
        });
        if with_chances {
            let named = |(node, chance)| (labels.get(node).to_owned(), json!(chance));
            report["chances"] =
                result.chances().into_iter().map(named).collect::<Map<_, _>>().into();
        }
        self.with_setting(report)
    }

    /// The first method's result, with the others under `compared`.
    pub fn select(self, result: &Selected) -> Value {
        let labels = &self.overview.labels;
        let mut report = entry(&result.entries[0], labels);
        let compared = result.entries[1..].iter().map(|other| {
            let mut report = entry(other, labels);
            report["difference"] =
                json!(other.differences.last().map(|difference| difference.mean));
            report["difference_std_error"] =
                json!(other.differences.last().map(|difference| difference.std_error));
            report["difference_curve"] = json!(means(&other.differences));
            report["verdict"] = json!(wording::paired_difference(other, &result.entries[0]));
            report
        });
        report["compared"] = compared.collect();
        report["runs"] = json!(result.runs);
        self.with_setting(report)
    }

    pub fn cascade(self, cascade: &Cascade) -> Value {
        let labels = &self.overview.labels;
        let arcs = |attempts: &[Attempt]| -> Value {
            attempts
                .iter()
                .map(|tried| json!([labels.get(tried.source), labels.get(tried.target)]))
                .collect()
        };
        let steps = cascade.trace.steps.iter();
        let steps = steps.map(
            |step| json!({ "successes": arcs(&step.successes), "failures": arcs(&step.failures) }),
        );
        self.with_setting(json!({
            "seeds": labels.names(&cascade.trace.seeds),
            "size": cascade.trace.sizes().last(),
            "steps": steps.collect::<Value>(),
        }))
    }

    fn with_setting(self, mut report: Value) -> Value {
        report["nodes"] = json!(self.overview.labels.len());
        report["arcs"] = json!(self.overview.arcs);
        report["direction"] = json!(self.overview.direction);
        report["model"] = json!(self.scenario.model.kind);
        report["probabilities"] = json!(self.model.origin);
        report["rng_seed"] = json!(self.scenario.sampling.rng_seed);
        report
    }
}

fn entry(entry: &Entry, labels: &Labels) -> Value {
    let last = entry.spreads.last();
    json!({
        "method": entry.choice.method,
        "seeds": labels.names(entry.seeds()),
        "spread": last.map(|spread| spread.mean),
        "std_error": last.map(|spread| spread.std_error),
        "exact": entry.exact,
        "curve": means(&entry.spreads),
        "curve_std_errors": entry.spreads.iter().map(|spread| spread.std_error).collect::<Vec<_>>(),
        "guarantee": entry.choice.certificate.map(|certificate| certificate.ratio),
        "certificate": entry.choice.certificate,
        "effort": entry.choice.effort,
        "seconds": entry.choice.seconds,
    })
}

fn means(estimates: &[Estimate]) -> Vec<f64> {
    estimates.iter().map(|estimate| estimate.mean).collect()
}
