//! Results for programs. The command line prints these, and the page saves the same ones.

use super::jobs::cascade::Cascade;
use super::jobs::evaluate::Evaluated;
use super::jobs::learn::Learned;
use super::jobs::open::Ready;
use super::jobs::race::{Lane, RaceRequest, Raced};
use super::jobs::robust::{Robust, Scored};
use super::jobs::select::{Entry, Selected};
use super::jobs::spread::Spread;
use super::scenario::Scenario;
use super::{verdicts, wording};
use crate::engine::labels::Labels;
use crate::engine::statistics::{Estimate, Lift};
use crate::engine::trace::{Attempt, NOBODY};
use serde_json::{Map, Value, json};

/// A scenario with what was loaded for it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scenario: &'a Scenario,
    pub ready: &'a Ready,
}

impl Subject<'_> {
    pub fn inspect(self) -> Value {
        let Ready { overview, model, log, .. } = self.ready;
        let notes = overview.notes.iter().chain(log.iter().flat_map(|log| &log.notes));
        let mut report = self.with_setting(json!({
            "most_out_arcs": { "node": overview.labels.get(overview.hub.0), "arcs": overview.hub.1 },
            "notes": notes.collect::<Vec<_>>(),
        }));
        if let Some((log, [users, items, actions])) =
            log.as_ref().and_then(|log| Some((log, log.in_file?)))
        {
            report["matched"] =
                json!({ "users": log.users, "items": log.items, "actions": log.actions });
            (report["users"], report["items"], report["actions"]) =
                (json!(users), json!(items), json!(actions));
        }
        report["probabilities"] = json!(model.as_ref().map(|model| {
            let [least, mean, most] = [0, 1, 2].map(|at| model.range.map(|range| range[at]));
            json!({ "from": model.origin, "least": least, "mean": mean, "most": most })
        }));
        report
    }

    /// Lists each node's chance only `with_chances`, as that can run to millions of lines.
    pub fn spread(self, result: &Spread, with_chances: bool) -> Value {
        let (labels, tally) = (&self.ready.overview.labels, &result.tally);
        let estimate = result.estimate();
        let mut report = json!({
            "seeds": labels.names(&result.seeds),
            "spread": estimate.mean,
            "std_error": estimate.std_error,
            "interval": estimate.interval(),
            "unmet": estimate.unmet,
            "exact": result.exact.as_ref().map(|exact| exact.spread()),
            "runs": tally.runs(),
            "seconds": result.seconds,
            "reach_by_step": means(&tally.reach_by_step()),
            "sizes": tally.runs_by_size().iter().collect::<Vec<_>>(),
        });
        add_lift(&mut report, tally.lift());
        if let Some(rival) = &result.rival {
            let estimate = rival.spread.estimate();
            report["rival"] = json!({
                "seeds": labels.names(&rival.spread.seeds),
                "model": rival.kind,
                "probabilities": rival.model.origin,
                "spread": estimate.mean,
                "std_error": estimate.std_error,
                "difference": rival.difference.mean,
                "difference_std_error": rival.difference.std_error,
                "difference_interval": rival.difference.interval(),
            });
        }
        if !result.settling.is_empty() {
            let points = result
                .settling
                .iter()
                .map(|(runs, so_far)| json!([runs, so_far.mean, so_far.std_error]));
            report["settling"] = points.collect();
        }
        if with_chances {
            let named = |(node, chance)| (labels.get(node).to_owned(), json!(chance));
            report["chances"] =
                result.chances().into_iter().map(named).collect::<Map<_, _>>().into();
        }
        self.with_setting(report)
    }

    /// The first method's result, with the others under `compared`.
    pub fn select(self, result: &Selected) -> Value {
        let labels = &self.ready.overview.labels;
        let mut report = entry(&result.entries[0], labels);
        let compared = result.entries[1..].iter().map(|other| {
            let mut report = entry(other, labels);
            report["difference"] =
                json!(other.differences.last().map(|difference| difference.mean));
            report["difference_std_error"] =
                json!(other.differences.last().map(|difference| difference.std_error));
            report["difference_interval"] =
                json!(other.differences.last().map(|difference| difference.interval()));
            report["difference_curve"] = json!(means(&other.differences));
            report["verdict"] = json!(wording::paired_difference(other, &result.entries[0]));
            report
        });
        report["compared"] = compared.collect();
        report["runs"] = json!(result.runs);
        for (name, own) in ["popular", "niche"].into_iter().zip(&result.by_appeal) {
            report[name] = entry(own, labels);
        }
        self.with_setting(report)
    }

    pub fn cascade(self, cascade: &Cascade) -> Value {
        let labels = &self.ready.overview.labels;
        let arcs = |attempts: &[Attempt]| -> Value {
            attempts
                .iter()
                .map(|tried| {
                    json!([
                        (tried.source != NOBODY).then(|| labels.get(tried.source)),
                        labels.get(tried.target)
                    ])
                })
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

    /// Nothing until the model is learned.
    pub fn learn(self, learned: &Learned) -> Option<Value> {
        let kept = learned.kept.as_ref()?;
        let (fitted, findings) = (kept.fitted(), kept.findings.as_ref()?);
        let (model, (iterations, ending)) = (&fitted.model, learned.outcome());
        let mixes = model.items.iter().zip(model.mixes.rows());
        let topics = findings.topics.iter().enumerate().map(|(topic, found)| {
            json!({
                "name": model.names[topic],
                "share": model.prior[topic],
                "items": model.items.names(&found.items),
                "tags": model.tags.names(&found.tags),
                "influencers": self.ready.overview.labels.names(&found.influencers),
            })
        });
        let recovery = findings.recovery.as_ref().map(|recovery| {
            let correlations = recovery.parameters.iter().map(|one| (one.name.to_lowercase(), json!(one.correlation)));
            json!({ "items_placed": recovery.items_placed, "correlations": correlations.collect::<Map<_, _>>() })
        });
        Some(self.with_setting(json!({
            "model": fitted.kind,
            "origin": fitted.origin,
            "iterations": iterations.len(),
            "objective": iterations.last().map(|last| last.objective),
            "ending": ending,
            "history": iterations,
            "window": kept.window.is_finite().then_some(kept.window),
            "topics": topics.collect::<Value>(),
            "topics_tried": learned.suggestion.as_ref().map(|suggestion| &suggestion.tried),
            "item_topics": mixes.map(|(item, mix)| (item.to_owned(), json!(mix))).collect::<Map<_, _>>(),
            "untried_arcs": findings.untried_arcs,
            "median_trials": findings.median_trials,
            "observed_and_simulated_sizes": findings.sizes,
            "recovery": recovery,
            "seconds": learned.seconds,
        })))
    }

    pub fn evaluate(self, evaluated: &Evaluated) -> Value {
        let mut report = json!({
            "split": self.scenario.split,
            "topics": { "tic": evaluated.topics[0], "air": evaluated.topics[1] },
            "verdicts": verdicts::comparisons(evaluated),
            "seconds": evaluated.seconds,
        });
        for tested in &evaluated.tested {
            let (name, rocs) =
                (json!(tested.contender), tested.results.each_ref().map(Option::as_ref));
            let name = name.as_str().expect("it is a plain name");
            report["auc"][name] = json!(rocs.map(|roc| roc.map(|roc| roc.auc)));
            report["auc_std_errors"][name] = json!(rocs.map(|roc| roc.map(|roc| roc.std_error)));
            report["roc"][name] = json!(rocs.map(|roc| roc.map(|roc| &roc.curve)));
        }
        self.with_setting(report)
    }

    /// The robust seeds' result, with the others' under their own names.
    pub fn robust(self, robust: &Robust) -> Value {
        let labels = &self.ready.overview.labels;
        let scored = |set: &Scored| {
            json!({
                "seeds": labels.names(&set.seeds),
                "gap_ratio": set.gap_ratio.mean,
                "gap_ratio_std_error": set.gap_ratio.std_error,
                "guarantee": set.guarantee,
                "upper_bound": set.upper_bound,
                "true_ratio": set.true_ratio,
                "worst_spread": set.spreads[0].mean,
                "spread": set.spreads[1].mean,
                "best_spread": set.spreads[2].mean,
                "std_errors": set.spreads.map(|spread| spread.std_error),
            })
        };
        let mut report = scored(&robust.sets[0]);
        for set in &robust.sets[1..] {
            report[json!(set.origin).as_str().expect("it is a plain name")] = scored(set);
        }
        let suspects = robust.suspects.iter().map(|arc| {
            json!({ "source": labels.get(arc.source), "target": labels.get(arc.target), "lower": arc.lower, "upper": arc.upper, "stake": arc.stake })
        });
        let sweep = robust.sweep.iter().map(|(width, set)| json!({ "width": width, "gap_ratio": set.gap_ratio.mean, "upper_bound": set.upper_bound }));
        report["intervals"] =
            json!({ "basis": robust.intervals.basis, "mean_width": robust.intervals.mean_width });
        (report["measure_next"], report["sweep"]) = (suspects.collect(), sweep.collect());
        report["seconds"] = json!(robust.seconds);
        self.with_setting(report)
    }

    /// The first sampler's result, with the others under `compared`.
    pub fn race(self, request: &RaceRequest, raced: &Raced) -> Value {
        let lane = |lane: &Lane| {
            json!({
                "sampler": lane.sampler,
                "seeds": self.ready.overview.labels.names(lane.gap.seeds()),
                "gap_ratio": lane.gap.ratio().mean,
                "guarantee": lane.gap.guarantee_for(lane.gap.worst),
                "reached_target": lane.gap.ratio().mean >= request.race.target,
                "samples_per_arc": lane.samples_per_arc,
                "rounds": lane.rounds.len(),
                "curve": lane.rounds.iter().map(|round| [round.planned_samples, round.gap_ratio.mean]).collect::<Vec<_>>(),
            })
        };
        let mut report = lane(&raced.lanes[0]);
        report["compared"] = raced.lanes[1..].iter().map(lane).collect();
        report["theorem_6"] =
            json!(self.ready.model.as_ref().map(|model| verdicts::sample_sizes(request, model)));
        (report["truth"], report["seconds"]) = (json!("simulated"), json!(raced.seconds));
        self.with_setting(report)
    }

    fn with_setting(self, mut report: Value) -> Value {
        let Ready { overview, model, log, .. } = self.ready;
        report["nodes"] = json!(overview.labels.len());
        report["arcs"] = json!(overview.arcs);
        report["direction"] = json!(overview.direction);
        if let Some(log) = log {
            (report["users"], report["items"]) = (json!(log.users), json!(log.items));
            report["actions"] = json!(log.actions);
        }
        report["rng_seed"] = json!(self.scenario.learning.rng_seed);
        if let Some(model) = model {
            report["model"] = json!(self.scenario.model.kind);
            report["probabilities"] = json!(model.origin);
            report["mix"] = json!(model.item.as_ref().map(|item| &item.mix));
            report["rng_seed"] = json!(self.scenario.sampling.rng_seed);
        }
        report
    }
}

fn add_lift(report: &mut Value, lift: Option<Lift<Estimate>>) {
    for (name, estimate) in
        lift.into_iter().flat_map(|lift| [("baseline", lift.baseline), ("lift", lift.lift)])
    {
        report[name] = json!(estimate.mean);
        report[format!("{name}_std_error")] = json!(estimate.std_error);
        report[format!("{name}_interval")] = json!(estimate.interval());
    }
}

fn entry(entry: &Entry, labels: &Labels) -> Value {
    let last = entry.spreads.last();
    let mut report = json!({
        "method": entry.choice.method,
        "seeds": labels.names(entry.seeds()),
        "spread": last.map(|spread| spread.mean),
        "std_error": last.map(|spread| spread.std_error),
        "interval": last.map(|spread| spread.interval()),
        "unmet": last.and_then(|spread| spread.unmet),
        "exact": entry.exact,
        "curve": means(&entry.spreads),
        "curve_std_errors": entry.spreads.iter().map(|spread| spread.std_error).collect::<Vec<_>>(),
        "guarantee": entry.choice.certificate.map(|certificate| certificate.ratio),
        "certificate": entry.choice.certificate,
        "effort": entry.choice.effort,
        "seconds": entry.choice.seconds,
    });
    add_lift(&mut report, entry.lifts.last().copied());
    report
}

fn means(estimates: &[Estimate]) -> Vec<f64> {
    estimates.iter().map(|estimate| estimate.mean).collect()
}
