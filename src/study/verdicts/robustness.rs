//! What the bounds on the robust ratio say, and what sampling achieved.

use crate::engine::robust::confidence::SampleSizes;
use crate::engine::robust::experiment::Sampler;
use crate::study::jobs::race::{Lane, RaceRequest};
use crate::study::jobs::robust::{Origin, Scored};
use crate::study::model::ModelSummary;
use crate::study::wording::{WEAK_RATIO, decimal, percent, rounded};

pub const SIMULATED_TRUTH: &str =
    "The truth is simulated: samples are drawn from the model's own probabilities.";

pub fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::Robust => "Robust",
        Origin::Point => "Point estimate",
        Origin::Lower => "Lower",
        Origin::Upper => "Upper",
        Origin::Own => "Yours",
    }
}

pub fn sampler_name(sampler: Sampler) -> &'static str {
    match sampler {
        Sampler::IcsBoth => "Two-sided cascades",
        Sampler::Ics => "Cascades (ICS)",
        Sampler::Us => "Uniform (US)",
        Sampler::Oes => "Seeds' arcs (OES)",
    }
}

/// Rounded towards safety.
pub fn floor_percent(ratio: f64) -> String {
    format!("{}%", (ratio * 100.0).floor())
}

pub fn robustness(set: &Scored) -> String {
    let (floor, ceiling) = (floor_percent(set.guarantee), percent(set.upper_bound));
    let verdict = match set.guarantee >= WEAK_RATIO {
        true => format!(
            "Certified to reach at least {floor} of the best possible spread, wherever the probabilities lie in their intervals."
        ),
        false => format!(
            "Not certified: the intervals prove only {floor} of the best possible spread. That does not mean that the seeds \
             are bad. Narrower intervals would tighten it, from a longer log or from measuring the arcs listed."
        ),
    };
    match set.true_ratio {
        Some(ratio) => format!("{verdict} Their true robust ratio is {}.", rounded(ratio, 4)),
        None => format!("{verdict} In the worst case found they reach {ceiling}."),
    }
}

pub fn lane_outcome(lane: &Lane, target: f64) -> String {
    let (ratio, samples) = (lane.gap.ratio().mean, decimal(lane.samples_per_arc, 0));
    let reached = if ratio >= target { "Reached the target" } else { "Short of the target" };
    format!(
        "{reached} of {target}: a gap ratio of {} at {samples} samples per arc.",
        decimal(ratio, 3)
    )
}

pub fn sample_sizes(request: &RaceRequest, model: &ModelSummary) -> SampleSizes {
    let (choice, race) = (&request.goal.choice, &request.race);
    let least = race.least_probability.or(model.range.map(|range| range[0])).unwrap_or(0.0);
    SampleSizes::new(
        choice.size.nodes,
        choice.size.arcs,
        choice.budget.k,
        1.0 - race.target,
        request.failure,
        least,
    )
}

pub fn theorem(sizes: SampleSizes) -> String {
    let large =
        |count: f64| if count < 1e7 { decimal(count.ceil(), 0) } else { format!("{count:.1e}") };
    let relative = sizes.multiplicative.map_or(
        "Relative errors need a floor above 0 under the probabilities.".to_owned(),
        |count| format!("With relative errors it takes {}.", large(count)),
    );
    format!(
        "To be sure of the target beforehand takes {} samples of every arc, for errors of ± {:.1e}. {relative}",
        large(sizes.additive),
        sizes.half_width
    )
}
