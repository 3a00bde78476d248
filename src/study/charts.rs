//! The charts of each result.

use super::chart::{Chart, Datum, Kind, Scale, Series};
use super::jobs::evaluate::{Evaluated, Tested};
use super::jobs::findings::Findings;
use super::jobs::fit::Run;
use super::jobs::race::{Lane, Raced, Round};
use super::jobs::robust::Robust;
use super::jobs::select::{Entry, Selected};
use super::jobs::spread::Spread;
use super::verdicts::{TESTS, contender_name, phase_name, sampler_name};
use super::wording::{method_in_text, method_name, method_style};
use crate::engine::evaluate::roc::CURVE_STEPS;
use crate::engine::histogram::Histogram;
use crate::engine::recovery::Agreement;
use crate::engine::robust::experiment::Sampler;
use crate::engine::simulate::Tally;
use crate::engine::statistics::{Estimate, chance_interval};
use crate::engine::topics::ModelKind;

const MOST_BARS: u32 = 40;

fn points(first_x: u32, estimates: &[Estimate]) -> Vec<Datum> {
    let datum = |(x, estimate): (u32, &Estimate)| Datum {
        x: x.into(),
        y: estimate.mean,
        margin: estimate.margin(),
    };
    (first_x..).zip(estimates).map(datum).collect()
}

fn counting(title: &str, x_label: &str, y_label: &str, series: Vec<Series>) -> Chart {
    Chart {
        title: title.into(),
        x_label: x_label.into(),
        y_label: y_label.into(),
        kind: Kind::Lines,
        whole_x: true,
        scale: Scale::FromZero,
        series,
    }
}

pub fn sizes(tally: &Tally) -> Chart {
    let (least, most) = (tally.size_quantile(0.0), tally.size_quantile(1.0));
    let tidy_widths = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
    let width = tidy_widths
        .into_iter()
        .find(|width| (most - least) / width < MOST_BARS)
        .unwrap_or(u32::MAX);
    let bar = |bin: u32| {
        let runs: u64 =
            tally.runs_by_size().range(bin * width..(bin + 1) * width).map(|(_, runs)| runs).sum();
        let (low, high) = chance_interval(runs, tally.runs());
        Datum {
            x: (bin * width).into(),
            y: 100.0 * runs as f64 / tally.runs() as f64,
            margin: 50.0 * (high - low),
        }
    };
    let series = Series {
        name: "% of runs".into(),
        style: 0,
        points: (least / width..=most / width).map(bar).collect(),
    };
    Chart {
        kind: Kind::Bars(width.into()),
        ..counting("How large cascades get", "Nodes reached", "% of runs", vec![series])
    }
}

pub fn reach_by_step(spread: &Spread) -> Chart {
    let cases = match &spread.rival {
        Some(rival) => vec![("Case A", spread), ("Case B", &*rival.spread)],
        None => vec![("Nodes reached", spread)],
    };
    let series = cases.into_iter().enumerate().map(|(style, (name, case))| Series {
        name: name.into(),
        style,
        points: points(0, &case.tally.reach_by_step()),
    });
    counting("Reach by step", "Step", "Nodes reached", series.collect())
}

/// The estimate as the runs add up, beside the exact value if that is known.
pub fn settling(spread: &Spread) -> Chart {
    let datum = |&(runs, so_far): &(u64, Estimate)| Datum {
        x: libm::log10(runs as f64),
        y: so_far.mean,
        margin: so_far.margin(),
    };
    let points: Vec<Datum> = spread.settling.iter().map(datum).collect();
    let truth = spread
        .exact
        .as_ref()
        .map(|truth| exact("Exact value", 1, points.iter().map(|datum| (datum.x, truth.spread()))));
    let series = [Series { name: "Estimate".into(), style: 0, points }].into_iter().chain(truth);
    let chart = counting("The estimate as runs add up", "Runs", "Nodes reached", series.collect());
    Chart { scale: Scale::PowersOfTen { fitted: true }, ..chart }
}

fn by_method(selected: &Selected, curve: impl Fn(&Entry) -> Vec<Estimate>) -> Vec<Series> {
    let series = |entry: &Entry| Series {
        name: method_name(entry.choice.method).into(),
        style: method_style(entry.choice.method),
        points: points(1, &curve(entry)),
    };
    selected.entries.iter().map(series).filter(|series| !series.points.is_empty()).collect()
}

/// What is plotted against the number of seeds, and in what unit.
fn effect(selected: &Selected) -> (&'static str, &'static str) {
    match selected.entries.iter().all(|entry| entry.lifts.is_empty()) {
        true => ("Spread", "Nodes reached"),
        false => ("Lift", "Extra adopters"),
    }
}

pub fn spread_by_seeds(selected: &Selected) -> Chart {
    let (name, unit) = effect(selected);
    counting(
        &format!("{name} by number of seeds"),
        "Seeds",
        unit,
        by_method(selected, Entry::effects),
    )
}

/// Totals, as in the paper's Figure 5: a popular item is adopted more with no seeds too.
pub fn popular_and_niche(selected: &Selected) -> Chart {
    let entries = ["Popular item", "Niche item"].into_iter().zip(&selected.by_appeal).enumerate();
    let series = entries.map(|(style, (name, entry))| Series {
        name: name.into(),
        style,
        points: points(1, &entry.spreads),
    });
    counting("A popular and a niche item", "Seeds", "Nodes reached", series.collect())
}

pub fn differences(selected: &Selected) -> Chart {
    let first = selected.entries.first().map(|entry| method_in_text(entry.choice.method));
    let title = format!("Paired difference from {}", first.unwrap_or_default());
    counting(
        &title,
        "Seeds",
        "Nodes more or fewer",
        by_method(selected, |entry| entry.differences.clone()),
    )
}

fn exact(name: &str, style: usize, pairs: impl Iterator<Item = (f64, f64)>) -> Series {
    Series {
        name: name.into(),
        style,
        points: pairs.map(|(x, y)| Datum { x, y, margin: 0.0 }).collect(),
    }
}

/// Each phase has its own objective, so only the latest is shown.
pub fn convergence(runs: &[Run]) -> Chart {
    let phases = runs.iter().filter_map(|run| run.iterations.last()).map(|last| last.phase);
    let phase = phases.max_by_key(|&phase| phase as u8);
    let series = runs.iter().enumerate().map(|(index, run)| {
        let own =
            (1..).zip(&run.iterations).filter(|(_, iteration)| Some(iteration.phase) == phase);
        let name =
            if runs.len() > 1 { format!("Start {}", index + 1) } else { "Objective".to_owned() };
        exact(&name, index, own.map(|(number, iteration)| (f64::from(number), iteration.objective)))
    });
    let title = format!("Convergence of {}", phase.map_or("the fit", phase_name));
    Chart {
        scale: Scale::Fitted,
        ..counting(&title, "Iteration", "Log-posterior", series.collect())
    }
}

fn distribution(title: &str, x_label: &str, y_label: &str, histogram: &Histogram) -> Chart {
    let total = histogram.counts.iter().sum::<u64>().max(1) as f64;
    let bins = (0..).zip(&histogram.counts);
    let bars = bins.map(|(bin, &count)| {
        (histogram.start + f64::from(bin) * histogram.width, 100.0 * count as f64 / total)
    });
    let series = vec![exact(y_label, 0, bars)];
    Chart {
        kind: Kind::Bins(histogram.width),
        whole_x: false,
        ..counting(title, x_label, y_label, series)
    }
}

pub fn learned_values(findings: &Findings, kind: ModelKind) -> Chart {
    match kind {
        ModelKind::Air => distribution(
            "Authority and distrust",
            "Authority in a topic",
            "% of values",
            &findings.values,
        ),
        _ => distribution(
            "Probabilities of the tried arcs",
            "Probability",
            "% of values",
            &findings.values,
        ),
    }
}

pub fn evidence(findings: &Findings) -> Chart {
    let chart = distribution("Evidence for each arc", "Trials", "% of arcs", &findings.evidence);
    Chart { kind: Kind::Bars(findings.evidence.width), whole_x: true, ..chart }
}

fn scatter(title: &str, x_label: &str, y_label: &str, pairs: &[[f64; 2]]) -> Chart {
    let mut series = exact(y_label, 1, pairs.iter().map(|&[x, y]| (x, y)));
    series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    Chart {
        kind: Kind::Points,
        whole_x: false,
        scale: Scale::Diagonal,
        ..counting(title, x_label, y_label, vec![series])
    }
}

pub fn observed_and_simulated(findings: &Findings) -> Chart {
    scatter(
        "Simulated against observed cascades",
        "Adopters in the log",
        "Simulated",
        &findings.sizes,
    )
}

pub fn planted_and_learned(agreement: &Agreement) -> Chart {
    scatter(
        &format!("{} against the truth", agreement.name),
        "Planted",
        "Learned",
        &agreement.points,
    )
}

pub fn roc(evaluated: &Evaluated, test: usize) -> Chart {
    let series = |tested: &Tested| {
        let rates = (0..).zip(&tested.results[test].as_ref()?.curve);
        let pairs = rates.map(|(step, &rate)| (f64::from(step) / CURVE_STEPS as f64, rate));
        Some(exact(contender_name(tested.contender), tested.contender as usize, pairs))
    };
    let (title, series) = (
        format!("ROC: {}", TESTS[test].0.to_lowercase()),
        evaluated.tested.iter().filter_map(series),
    );
    let chart = counting(&title, "False-positive rate", "True-positive rate", series.collect());
    Chart { whole_x: false, scale: Scale::Diagonal, ..chart }
}

pub fn gap_by_width(robust: &Robust, is_relative: bool) -> Chart {
    let gaps = robust.sweep.iter().map(|(width, set)| Datum {
        x: *width,
        y: set.gap_ratio.mean,
        margin: set.gap_ratio.margin(),
    });
    let series = vec![
        Series { name: "Gap ratio".into(), style: 0, points: gaps.collect() },
        exact("Upper bound", 1, robust.sweep.iter().map(|(width, set)| (*width, set.upper_bound))),
    ];
    let x_label = if is_relative {
        "Width, as a multiple of each probability"
    } else {
        "Width of every interval"
    };
    Chart { whole_x: false, ..counting("Gap ratio against width", x_label, "Ratio", series) }
}

pub fn race(raced: &Raced) -> Chart {
    let datum = |round: &Round| Datum {
        x: libm::log10(round.planned_samples),
        y: round.gap_ratio.mean,
        margin: round.gap_ratio.margin(),
    };
    let series = |lane: &Lane| Series {
        name: sampler_name(lane.sampler).into(),
        style: sampler_style(lane.sampler),
        points: lane.rounds.iter().map(datum).collect(),
    };
    let chart = counting(
        "Gap ratio against samples",
        "Mean samples per arc",
        "Gap ratio",
        raced.lanes.iter().map(series).collect(),
    );
    Chart { scale: Scale::PowersOfTen { fitted: false }, ..chart }
}

pub fn sampler_style(sampler: Sampler) -> usize {
    [0, 1, 3, 4][sampler as usize]
}
