//! The charts of each result.

use super::chart::{Chart, Datum, Kind, Series};
use super::jobs::select::{Entry, Selected};
use super::wording::{method_in_text, method_name};
use crate::engine::simulate::Tally;
use crate::engine::statistics::{Estimate, chance_interval};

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

pub fn reach_by_step(tally: &Tally) -> Chart {
    let series = Series {
        name: "Nodes reached".into(),
        style: 0,
        points: points(0, &tally.reach_by_step()),
    };
    counting("Reach by step", "Step", "Nodes reached", vec![series])
}

fn by_method(selected: &Selected, curve: impl Fn(&Entry) -> &[Estimate]) -> Vec<Series> {
    let series = |entry: &Entry| Series {
        name: method_name(entry.choice.method).into(),
        style: entry.choice.method as usize,
        points: points(1, curve(entry)),
    };
    selected.entries.iter().map(series).filter(|series| !series.points.is_empty()).collect()
}

pub fn spread_by_seeds(selected: &Selected) -> Chart {
    counting(
        "Spread by number of seeds",
        "Seeds",
        "Nodes reached",
        by_method(selected, |entry| &entry.spreads),
    )
}

pub fn differences(selected: &Selected) -> Chart {
    let first = selected.entries.first().map(|entry| method_in_text(entry.choice.method));
    let title = format!("Paired difference from {}", first.unwrap_or_default());
    counting(
        &title,
        "Seeds",
        "Nodes more or fewer",
        by_method(selected, |entry| &entry.differences),
    )
}
