//! The words and number formats that the page and the command line share.

use super::jobs::fit::{LearnRequest, Run};
use super::jobs::open::Overview;
use super::jobs::picture::Shape;
use super::jobs::select::{Choice, Entry};
use super::jobs::spread::Spread;
use super::model::ModelSummary;
use super::scenario::{Method, Source};
use crate::engine::diffusion::Model;
use crate::engine::generate::Generator;
use crate::engine::graph::Node;
use crate::engine::learn::{Phase, Recipe};
use crate::engine::planted::Planting;
use crate::engine::select::certificate::{Certificate, GREEDY_RATIO};
use crate::engine::simulate::Tally;
use crate::engine::statistics::{Estimate, chance_interval};
use crate::engine::topics::ModelKind;
use crate::formats::network::Direction;
use crate::formats::text::{counted, grouped, quoted};

/// Below this a certificate says too little to be called one.
pub const WEAK_RATIO: f64 = 0.5;

pub fn source_name(source: &Source) -> String {
    match source {
        Source::BuiltIn(built_in) => built_in.name().to_owned(),
        Source::Generated { generator, .. } => format!("{} (generated)", generator_name(generator)),
        Source::File(file) => file.name.clone(),
        Source::Drawn(_) => "A drawing".to_owned(),
    }
}

pub fn generator_name(generator: &Generator) -> &'static str {
    match generator {
        Generator::ErdosRenyi { .. } => "Erdős–Rényi",
        Generator::BarabasiAlbert { .. } => "Barabási–Albert",
        Generator::WattsStrogatz { .. } => "Watts–Strogatz",
        Generator::Communities { .. } => "Communities",
        Generator::Grid { .. } => "Grid",
    }
}

pub fn model_name(model: ModelKind) -> &'static str {
    match model {
        ModelKind::Ic => "Independent Cascade",
        ModelKind::Lt => "Linear Threshold",
        ModelKind::Tic => "Topic-aware cascade (TIC)",
        ModelKind::Tlt => "Topic-aware threshold (TLT)",
        ModelKind::Air => "AIR",
    }
}

pub fn short_model_name(model: ModelKind) -> String {
    format!("{model:?}").to_uppercase()
}

pub fn planted_origin(planting: &Planting) -> String {
    format!("{} (generated)", counted(planting.topics as usize, "planted topic"))
}

/// Says what was learned from what, to follow "from".
pub fn fit_origin(request: &LearnRequest, topics: u32, run: &Run) -> String {
    let (learning, phase) = (request.learning, run.iterations.last().map(|last| last.phase));
    let blended = run.iterations.iter().any(|iteration| iteration.phase == Phase::Blend);
    let mut origin = short_model_name(learning.model);
    if learning.model.has_topics() {
        origin += &format!(
            " with {}",
            counted(topics as usize, if blended { "blended topic" } else { "topic" })
        );
    }
    let how = if learning.recipe == Recipe::Published { " as published" } else { "" };
    origin += &format!(", learned{how} from {}", request.log.name);
    if learning.model.blind() == Model::Lt && phase != Some(Phase::Weights) {
        origin += " (a heuristic: cascade probabilities, scaled to sum to at most 1)";
    }
    origin
}

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::Rr => "Reverse sampling",
        Method::Authorities => "Top authorities",
        Method::TopicBlind => "Topic-blind",
        Method::Degree => "Degree",
        Method::DegreeDiscount => "Degree discount",
        Method::Pagerank => "PageRank",
        Method::Random => "Random",
        Method::Ranking => "Your ranking",
        Method::Celf => "Lazy greedy (CELF)",
        Method::Greedy => "Greedy",
        Method::Optimum => "True optimum",
    }
}

/// Picks a method's colour and marker. The first two never meet under one model.
pub fn method_style(method: Method) -> usize {
    match method {
        Method::Rr | Method::Authorities => 0,
        Method::TopicBlind => 8,
        Method::Optimum => 9,
        _ => method as usize - 2,
    }
}

/// For the middle of a sentence.
pub fn method_in_text(method: Method) -> String {
    if method == Method::TopicBlind {
        return "topic-blind sampling".to_owned();
    }
    let (first, rest) = method_name(method).split_at(1);
    if method == Method::Pagerank { format!("{first}{rest}") } else { first.to_lowercase() + rest }
}

/// What the picture leaves out, if anything.
pub fn picture_limits(shape: &Shape, overview: &Overview) -> Option<String> {
    let dots = (shape.dots.len() < overview.labels.len())
        .then(|| format!("the {} best-connected nodes", grouped(shape.dots.len() as u64)));
    let lines = (shape.lines.len() < shape.all_lines).then(|| {
        format!(
            "{} of {} links",
            grouped(shape.lines.len() as u64),
            grouped(shape.all_lines as u64)
        )
    });
    let parts: Vec<String> = dots.into_iter().chain(lines).collect();
    (!parts.is_empty())
        .then(|| format!("Drawing {}. The numbers cover the whole network.", parts.join(" and ")))
}

/// A node's chance of being reached, with its 95% interval.
pub fn chance(spread: &Spread, node: Node) -> String {
    let (chance, tally) = (percent(spread.chance(node)), &spread.tally);
    if tally.runs() == 0 {
        return chance;
    }
    let (low, high) = chance_interval(tally.hits()[node as usize].into(), tally.runs());
    let places = places_for(50.0 * (high - low), 1);
    let [chance, low, high] =
        [spread.chance(node), low, high].map(|share| decimal(100.0 * share, places));
    format!("{chance}% ({low} to {high})")
}

pub fn size(overview: &Overview) -> String {
    format!("{}, {}", counted(overview.labels.len(), "node"), counted(overview.arcs, "arc"))
}

/// Which way influence runs, shown on a real row.
pub fn direction(overview: &Overview) -> String {
    let example = overview.first_row.as_ref().map(|row| row.each_ref().map(|label| quoted(label)));
    match (overview.direction, example) {
        (Direction::Influences, Some([a, b])) => {
            format!("Influence runs along each row: {a} influences {b}.")
        }
        (Direction::Follows, Some([a, b])) => format!("{a} follows {b}, so {b} influences {a}."),
        (Direction::Influences, None) => "Influence runs along the arrows.".to_owned(),
        _ => "Influence runs both ways along every link.".to_owned(),
    }
}

/// With thousands separators.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{:.places$}", value.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let negative = value < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit));
    let whole = whole.parse().map_or_else(|_| whole.to_owned(), grouped);
    format!("{}{whole}{fraction}", if negative { "−" } else { "" })
}

/// The decimal places that show `digits` significant digits of `value`.
pub fn places_for(value: f64, digits: i32) -> usize {
    if value == 0.0 {
        return 0;
    }
    (digits - 1 - libm::log10(value.abs()).floor() as i32).clamp(0, 12) as usize
}

/// To `digits` significant digits, without trailing zeros.
pub fn rounded(value: f64, digits: i32) -> String {
    let text = decimal(value, places_for(value, digits));
    match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    }
}

/// The mean and the margin of its 95% interval, to the precision that the margin supports.
pub fn mean_and_margin(estimate: Estimate) -> (String, String) {
    if estimate.margin() == 0.0 {
        return (rounded(estimate.mean, 5), "0".to_owned());
    }
    let places = places_for(estimate.margin(), 2);
    (decimal(estimate.mean, places), decimal(estimate.margin(), places))
}

pub fn estimate(estimate: Estimate) -> String {
    let (mean, margin) = mean_and_margin(estimate);
    format!("{mean} ± {margin}")
}

pub fn percent(share: f64) -> String {
    // Rounding must not turn "nearly always" into "always".
    let digits = if (0.995..1.0).contains(&share) {
        2 + places_for(100.0 - share * 100.0, 1) as i32
    } else {
        2
    };
    format!("{}%", rounded(share * 100.0, digits))
}

pub fn duration(seconds: f64) -> String {
    match seconds < 1.0 {
        true => format!("{} ms", decimal((seconds * 1e3).max(1.0), 0)),
        false => format!("{} s", rounded(seconds, 3)),
    }
}

/// How an entry compares with the first one, at its largest number of seeds.
pub fn paired_difference(entry: &Entry, first: &Entry) -> String {
    let sorted =
        |entry: &Entry| entry.seeds().iter().copied().collect::<std::collections::BTreeSet<_>>();
    match entry.differences.last() {
        None => String::new(),
        Some(_) if sorted(entry) == sorted(first) => "the same seeds".to_owned(),
        Some(&paired) => difference(paired),
    }
}

pub fn difference(paired: Estimate) -> String {
    match paired.differs_from_zero() {
        true => format!("{}{}", if paired.mean > 0.0 { "+" } else { "" }, estimate(paired)),
        false => "no detectable difference".to_owned(),
    }
}

pub fn probabilities(model: &ModelSummary) -> String {
    match model.range.map(|range| range.map(|p| rounded(p, 2))) {
        Some([least, mean, most]) if least != most => {
            format!("From {}: {least} to {most}, mean {mean}.", model.origin)
        }
        _ => format!("From {}.", model.origin),
    }
}

/// What stands behind a lift under AIR.
pub fn baseline(baseline: Estimate, total: Estimate) -> String {
    format!("{} adopt in all, against {} with no seeds.", estimate(total), estimate(baseline))
}

pub fn usual_sizes(tally: &Tally) -> String {
    let [low, high] = [0.05, 0.95].map(|share| grouped(tally.size_quantile(share).into()));
    match low == high {
        true => format!("At least nine in ten reach exactly {low}."),
        false => format!("Nine in ten reach between {low} and {high}."),
    }
}

/// The warning for an interval that may leave out much. An exact value needs none.
pub fn unmet(effect: Estimate, exact: Option<f64>) -> Option<String> {
    let most = rounded(effect.unmet.filter(|_| exact.is_none())?, 2);
    Some(format!("Cascades too rare for these runs could raise the mean by up to {most}."))
}

pub fn effort(choice: &Choice) -> String {
    let from = if choice.effort.is_empty() { "" } else { " from " };
    format!("Chosen in {}{from}{}.", duration(choice.seconds), choice.effort)
}

pub fn guarantee(certificate: &Certificate, epsilon: Option<f64>) -> String {
    let ratio = format!("{}%", (certificate.ratio * 100.0).floor());
    let confidence = percent(certificate.confidence);
    match epsilon.map(|epsilon| GREEDY_RATIO - epsilon) {
        Some(goal) if certificate.ratio < goal => format!(
            "Not certified to the {} asked for: the samples that fit in memory prove {ratio} of the best possible \
             spread. That limits the proof, and does not mean that the seeds are bad.",
            percent(goal)
        ),
        None if certificate.ratio < WEAK_RATIO => format!(
            "Not certified: these samples prove only {ratio} of the best possible spread. That limits the proof, \
             and does not mean that the seeds are bad. Setting epsilon samples until the proof is stronger."
        ),
        _ => format!(
            "Certified to reach at least {ratio} of the best possible spread, with {confidence} confidence."
        ),
    }
}
