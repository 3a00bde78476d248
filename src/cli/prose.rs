//! Results for people, as lines of text.

use crate::engine::trace::Attempt;
use crate::formats::text::{counted, grouped};
use crate::study::jobs::cascade::Cascade;
use crate::study::jobs::open::Overview;
use crate::study::jobs::select::Selected;
use crate::study::jobs::spread::Spread;
use crate::study::model::ModelSummary;
use crate::study::report::Subject;
use crate::study::wording::{self, decimal, duration, estimate, method_name, percent, rounded};

fn field(name: &str, value: impl std::fmt::Display) -> String {
    format!("{name:<15}{value}")
}

/// Columns padded to their widest cell.
fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    std::iter::once(String::new()).chain(rows.iter().map(line)).collect()
}

fn heading(names: &[&str]) -> Vec<Vec<String>> {
    vec![names.iter().map(|&name| name.to_owned()).collect()]
}

pub fn inspect(overview: &Overview, model: Option<&ModelSummary>) -> Vec<String> {
    let (hub, arcs) = overview.hub;
    let mut lines = vec![
        field("Network", wording::size(overview)),
        field("Direction", wording::direction(overview)),
        field("Most out-arcs", format!("{} ({})", overview.labels.get(hub), grouped(arcs as u64))),
    ];
    lines.extend(model.map(|model| field("Probabilities", wording::probabilities(model))));
    lines.extend(overview.notes.iter().map(|note| field("Note", note)));
    lines
}

fn setting(subject: Subject) -> Vec<String> {
    vec![
        field(
            "Network",
            format!(
                "{}. {}",
                wording::size(subject.overview),
                wording::direction(subject.overview)
            ),
        ),
        field("Model", wording::model_name(subject.scenario.model.kind)),
        field("Probabilities", wording::probabilities(subject.model)),
    ]
}

pub fn spread(subject: Subject, result: &Spread, with_chances: bool) -> Vec<String> {
    let (mut lines, tally) = (setting(subject), &result.tally);
    lines.push(field("Seeds", grouped(result.seeds.len() as u64)));
    if tally.runs() > 0 {
        let runs = counted(tally.runs() as usize, "run");
        lines.push(field("Spread", format!("{} (95% interval, {runs})", estimate(tally.spread()))));
        lines.push(field("One cascade", wording::usual_sizes(tally)));
    }
    lines.extend(
        result.exact.iter().map(|exact| field("Exact spread", rounded(exact.spread(), 10))),
    );
    lines.push(field("Time", duration(result.seconds)));
    if with_chances {
        let mut chances = result.chances();
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut rows = heading(&["Node", "Chance"]);
        let labels = &subject.overview.labels;
        rows.extend(
            chances
                .into_iter()
                .map(|(node, chance)| vec![labels.get(node).to_owned(), percent(chance)]),
        );
        lines.extend(table(&rows));
    }
    lines
}

pub fn select(subject: Subject, result: &Selected) -> Vec<String> {
    let (mut lines, first) = (setting(subject), &result.entries[0]);
    let choice = &first.choice;
    lines.push(field(
        "Method",
        format!("{}. {}", method_name(choice.method), wording::effort(choice)),
    ));
    let runs = counted(result.runs as usize, "fresh run");
    lines.extend(
        first
            .spreads
            .last()
            .map(|&spread| field("Spread", format!("{} (95% interval, {runs})", estimate(spread)))),
    );
    lines.extend(first.exact.map(|exact| field("Exact spread", rounded(exact, 10))));
    let epsilon = subject.scenario.selection.epsilon;
    lines.extend(
        choice
            .certificate
            .map(|certificate| field("Guarantee", wording::guarantee(&certificate, epsilon))),
    );

    let gains = first.gains();
    let mut rows = heading(if gains.is_empty() {
        &["#", "Seed"]
    } else {
        &["#", "Seed", "Adds", "Spread so far"]
    });
    for (index, &seed) in first.seeds().iter().enumerate() {
        let mut row = vec![(index + 1).to_string(), subject.overview.labels.get(seed).to_owned()];
        row.extend(
            gains
                .get(index)
                .into_iter()
                .flat_map(|&gain| [decimal(gain, 2), estimate(first.spreads[index])]),
        );
        rows.push(row);
    }
    lines.extend(table(&rows));
    if result.entries.len() > 1 {
        let mut rows = heading(&["Compared with", "Seeds", "Spread", "Paired difference"]);
        rows.extend(result.entries[1..].iter().map(|entry| {
            vec![
                method_name(entry.choice.method).to_owned(),
                entry.seeds().len().to_string(),
                entry.spreads.last().map(|&spread| estimate(spread)).unwrap_or_default(),
                wording::paired_difference(entry, first),
            ]
        }));
        lines.extend(table(&rows));
    }
    lines
}

pub fn cascade(subject: Subject, cascade: &Cascade) -> Vec<String> {
    let (mut lines, labels) = (setting(subject), &subject.overview.labels);
    let reached = cascade.totals.last().map_or(0, |&(active, _)| active);
    lines.push(field("Reached", counted(reached, "node")));
    let mut rows = heading(&["Step", "Source", "Target", "Outcome"]);
    for (number, step) in (1..).zip(&cascade.trace.steps) {
        for (attempts, outcome) in [(&step.failures, "failed"), (&step.successes, "activated")] {
            let row = |tried: &Attempt| {
                [&format!("{number}"), labels.get(tried.source), labels.get(tried.target), outcome]
                    .map(str::to_owned)
                    .to_vec()
            };
            rows.extend(attempts.iter().map(row));
        }
    }
    lines.extend(table(&rows));
    lines
}
