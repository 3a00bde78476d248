//! Results for people. The command line prints these, and the page sets them in its report.

use crate::engine::statistics::{Estimate, Lift};
use crate::engine::trace::{Attempt, NOBODY};
use crate::formats::text::{counted, grouped};
use crate::study::jobs::cascade::Cascade;
use crate::study::jobs::evaluate::Evaluated;
use crate::study::jobs::learn::Learned;
use crate::study::jobs::open::Ready;
use crate::study::jobs::race::{RaceRequest, Raced};
use crate::study::jobs::robust::Robust;
use crate::study::jobs::select::{Entry, Selected};
use crate::study::jobs::spread::Spread;
use crate::study::report::Subject;
use crate::study::verdicts;
use crate::study::wording::{self, decimal, duration, estimate, method_name, percent, rounded};

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Field(&'static str, String),
    /// Its first row is the heading.
    Table(Vec<Vec<String>>),
    Sentence(String),
}

/// For a terminal, with columns padded to their widest cell.
pub fn lines(blocks: &[Block]) -> Vec<String> {
    let lines = |block: &Block| match block {
        Block::Field(name, value) => vec![format!("{name:<15}{value}")],
        Block::Sentence(sentence) => vec![sentence.clone()],
        Block::Table(rows) => {
            let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
            let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
            let line = |row: &Vec<String>| {
                let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}"));
                cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
            };
            std::iter::once(String::new()).chain(rows.iter().map(line)).collect()
        }
    };
    blocks.iter().flat_map(lines).collect()
}

fn field(name: &'static str, value: impl std::fmt::Display) -> Block {
    Block::Field(name, value.to_string())
}

fn heading(names: &[&str]) -> Vec<Vec<String>> {
    vec![names.iter().map(|&name| name.to_owned()).collect()]
}

pub fn inspect(Ready { overview, model, log, .. }: &Ready) -> Vec<Block> {
    let (hub, arcs) = overview.hub;
    let mut blocks = vec![
        field("Network", wording::size(overview)),
        field("Direction", wording::direction(overview)),
        field("Most out-arcs", format!("{} ({})", overview.labels.get(hub), grouped(arcs as u64))),
    ];
    blocks.extend(model.iter().map(|model| field("Probabilities", wording::probabilities(model))));
    blocks.extend(log.iter().map(|log| field("Log", verdicts::log_as_read(log))));
    let notes = overview.notes.iter().chain(log.iter().flat_map(|log| &log.notes));
    blocks.extend(notes.map(|note| field("Note", note)));
    blocks
}

fn setting(subject: Subject) -> Vec<Block> {
    let Ready { overview, model, log, .. } = subject.ready;
    let mut blocks = vec![field(
        "Network",
        format!("{}. {}", wording::size(overview), wording::direction(overview)),
    )];
    blocks.extend(log.iter().map(|log| field("Log", verdicts::log_size(log))));
    if let Some(model) = model {
        blocks.push(field("Model", wording::model_name(subject.scenario.model.kind)));
        blocks.push(field("Probabilities", wording::probabilities(model)));
        blocks.extend(model.item.iter().map(|item| field("Item", &item.description)));
    }
    blocks
}

/// The spread, or under AIR the lift. `runs` names what it was measured on.
fn effect(
    spread: Estimate,
    lift: Option<Lift<Estimate>>,
    exact: Option<f64>,
    runs: &str,
) -> Vec<Block> {
    let measured = |value| format!("{} (95% interval, {runs})", estimate(value));
    let main = match lift {
        Some(lift) => field(
            "Lift",
            format!("{}. {}", measured(lift.lift), wording::baseline(lift.baseline, spread)),
        ),
        None => field("Spread", measured(spread)),
    };
    let unmet = wording::unmet(lift.map_or(spread, |lift| lift.lift), exact);
    std::iter::once(main).chain(unmet.map(|warning| field("Note", warning))).collect()
}

pub fn spread(subject: Subject, result: &Spread, with_chances: bool) -> Vec<Block> {
    let (mut blocks, tally) = (setting(subject), &result.tally);
    blocks.push(field("Seeds", grouped(result.seeds.len() as u64)));
    let exact = result.exact.as_ref().map(|exact| exact.spread());
    if tally.runs() > 0 {
        let runs = counted(tally.runs() as usize, "run");
        blocks.extend(effect(tally.spread(), tally.lift(), exact, &runs));
        blocks.push(field("One cascade", wording::usual_sizes(tally)));
    }
    blocks.extend(exact.map(|exact| field("Exact spread", rounded(exact, 10))));
    if let Some(rival) = &result.rival {
        let case = format!(
            "{} under {}",
            counted(rival.spread.seeds.len(), "seed"),
            wording::model_name(rival.kind)
        );
        let spread = estimate(rival.spread.estimate());
        blocks.push(field(
            "Case B",
            format!("{spread}, for {case}. {}", wording::probabilities(&rival.model)),
        ));
        blocks.push(field("B less A", wording::difference(rival.difference)));
    }
    blocks.push(field("Time", duration(result.seconds)));
    if with_chances {
        let mut chances = result.chances();
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut rows = heading(&["Node", "Chance"]);
        let labels = &subject.ready.overview.labels;
        rows.extend(
            chances
                .into_iter()
                .map(|(node, chance)| vec![labels.get(node).to_owned(), percent(chance)]),
        );
        blocks.push(Block::Table(rows));
    }
    blocks
}

/// `first` is the entry to lead with.
pub fn select(subject: Subject, result: &Selected, first: &Entry) -> Vec<Block> {
    let mut blocks = setting(subject);
    let choice = &first.choice;
    blocks.push(field(
        "Method",
        format!("{}. {}", method_name(choice.method), wording::effort(choice)),
    ));
    let runs = counted(result.runs as usize, "fresh run");
    if let Some(&spread) = first.spreads.last() {
        blocks.extend(effect(spread, first.lifts.last().copied(), first.exact, &runs));
    }
    blocks.extend(first.exact.map(|exact| field("Exact spread", rounded(exact, 10))));
    let epsilon = subject.scenario.selection.epsilon;
    blocks.extend(
        choice
            .certificate
            .map(|certificate| field("Guarantee", wording::guarantee(&certificate, epsilon))),
    );

    for (name, entry) in ["Popular item", "Niche item"].into_iter().zip(&result.by_appeal) {
        blocks.extend(
            entry
                .spreads
                .last()
                .map(|&spread| field(name, format!("{} with its own seeds", estimate(spread)))),
        );
    }

    let (gains, effects, name) = (first.gains(), first.effects(), first.effect_name());
    let mut rows = heading(
        &["#", "Seed", "Adds", &format!("{name} so far")][..if gains.is_empty() { 2 } else { 4 }],
    );
    for (index, &seed) in first.seeds().iter().enumerate() {
        let mut row =
            vec![(index + 1).to_string(), subject.ready.overview.labels.get(seed).to_owned()];
        row.extend(
            gains
                .get(index)
                .into_iter()
                .flat_map(|&gain| [decimal(gain, 2), estimate(effects[index])]),
        );
        rows.push(row);
    }
    blocks.push(Block::Table(rows));
    if result.entries.len() > 1 {
        let reference = &result.entries[0];
        let difference = format!("Against {}", wording::method_in_text(reference.choice.method));
        let mut rows = heading(&["Method", "Seeds", name, &difference]);
        rows.extend(result.entries.iter().map(|entry| {
            vec![
                method_name(entry.choice.method).to_owned(),
                entry.seeds().len().to_string(),
                entry.effects().last().map(|&effect| estimate(effect)).unwrap_or_default(),
                if entry == reference {
                    String::new()
                } else {
                    wording::paired_difference(entry, reference)
                },
            ]
        }));
        blocks.push(Block::Table(rows));
    }
    blocks
}

pub fn cascade(subject: Subject, cascade: &Cascade) -> Vec<Block> {
    let (mut blocks, labels) = (setting(subject), &subject.ready.overview.labels);
    let reached = cascade.totals.last().map_or(0, |&(active, _)| active);
    blocks.push(field("Reached", counted(reached, "node")));
    let mut rows = heading(&["Step", "Source", "Target", "Outcome"]);
    for (number, step) in (1..).zip(&cascade.trace.steps) {
        for (attempts, outcome) in [(&step.failures, "failed"), (&step.successes, "activated")] {
            let row = |tried: &Attempt| {
                let source =
                    if tried.source == NOBODY { "(unaided)" } else { labels.get(tried.source) };
                [&format!("{number}"), source, labels.get(tried.target), outcome]
                    .map(str::to_owned)
                    .to_vec()
            };
            rows.extend(attempts.iter().map(row));
        }
    }
    blocks.push(Block::Table(rows));
    blocks
}

pub fn learn(subject: Subject, learned: &Learned) -> Vec<Block> {
    let mut blocks = setting(subject);
    let Some((kept, findings)) =
        learned.kept.as_ref().and_then(|kept| Some((kept, kept.findings.as_ref()?)))
    else {
        return blocks;
    };
    let (model, overview) = (&kept.fitted().model, &subject.ready.overview);
    blocks.push(field("Model", &kept.fitted().origin));
    blocks.extend(
        learned
            .suggestion
            .iter()
            .map(|suggestion| field("Topics", verdicts::suggestion(suggestion))),
    );
    blocks.push(field("Fit", verdicts::ending(learned)));
    blocks.extend(
        learned.outcome().0.last().map(|last| field("Objective", decimal(last.objective, 1))),
    );
    if model.air.is_none() {
        blocks.push(field("Window", verdicts::window(kept.window)));
        blocks.push(field("Evidence", verdicts::evidence(findings, overview.arcs)));
    }
    blocks.push(field("Cascades", verdicts::sizes(findings)));
    blocks.extend(
        findings.recovery.iter().map(|recovery| field("Truth", verdicts::recovery(recovery))),
    );
    blocks.push(field("Time", duration(learned.seconds)));
    let mut rows = heading(&[
        "Topic",
        "Share",
        "Top items",
        "Top influencers",
        if model.tags.is_empty() { "" } else { "Top tags" },
    ]);
    rows.extend(findings.topics.iter().enumerate().map(|(topic, found)| {
        let lists = [
            (&model.items, &found.items),
            (&overview.labels, &found.influencers),
            (&model.tags, &found.tags),
        ];
        let lists = lists.map(|(labels, listed)| labels.names(listed).join(", "));
        [model.names[topic].clone(), percent(model.prior[topic])].into_iter().chain(lists).collect()
    }));
    blocks.push(Block::Table(rows));
    blocks
}

pub fn evaluate(subject: Subject, evaluated: &Evaluated) -> Vec<Block> {
    let mut blocks = setting(subject);
    blocks.push(field("Split", verdicts::split(subject.scenario.split)));
    blocks.push(field(
        "Topics",
        format!("{} for TIC, {} for AIR and pLSA", evaluated.topics[0], evaluated.topics[1]),
    ));
    blocks.push(field("Time", duration(evaluated.seconds)));
    let mut rows = heading(
        &["AUC"].into_iter().chain(verdicts::TESTS.map(|(name, _)| name)).collect::<Vec<_>>(),
    );
    rows.extend(evaluated.tested.iter().map(|tested| {
        let aucs = tested
            .results
            .iter()
            .map(|roc| roc.as_ref().map_or("-".to_owned(), |roc| decimal(roc.auc, 3)));
        std::iter::once(verdicts::contender_name(tested.contender).to_owned()).chain(aucs).collect()
    }));
    blocks.push(Block::Table(rows));
    blocks.push(Block::Sentence(String::new()));
    blocks.extend(verdicts::comparisons(evaluated).into_iter().map(Block::Sentence));
    blocks
}

pub fn robust(subject: Subject, robust: &Robust) -> Vec<Block> {
    let (mut blocks, labels, first) =
        (setting(subject), &subject.ready.overview.labels, &robust.sets[0]);
    blocks.push(field(
        "Intervals",
        format!(
            "{} Their mean width is {}.",
            robust.intervals.basis,
            rounded(robust.intervals.mean_width, 2)
        ),
    ));
    blocks.push(field("Robust seeds", labels.names(&first.seeds).join(", ")));
    blocks.push(field(
        "Gap ratio",
        format!("{}, in {}", estimate(first.gap_ratio), duration(robust.seconds)),
    ));
    blocks.push(field("Guarantee", verdicts::robustness(first)));
    let mut rows =
        heading(&["Seeds", "Worst spread", "Expected", "Best", "Gap ratio", "Robust ratio"]);
    rows.extend(robust.sets.iter().map(|set| {
        let name = format!("{} ({})", verdicts::origin_name(set.origin), set.seeds.len());
        let bounds =
            format!("{} to {}", verdicts::floor_percent(set.guarantee), percent(set.upper_bound));
        [name]
            .into_iter()
            .chain(set.spreads.map(estimate))
            .chain([decimal(set.gap_ratio.mean, 3), bounds])
            .collect()
    }));
    blocks.push(Block::Table(rows));
    let mut widths = heading(&["Width", "Gap ratio", "Upper bound"]);
    widths.extend(robust.sweep.iter().map(|(width, set)| {
        vec![width.to_string(), decimal(set.gap_ratio.mean, 3), decimal(set.upper_bound, 3)]
    }));
    let mut arcs = heading(&["Measure next", "Target", "Interval"]);
    arcs.extend(robust.suspects.iter().take(10).map(|arc| {
        let interval = format!("{} to {}", rounded(arc.lower, 2), rounded(arc.upper, 2));
        vec![labels.get(arc.source).to_owned(), labels.get(arc.target).to_owned(), interval]
    }));
    blocks.extend([widths, arcs].into_iter().filter(|rows| rows.len() > 1).map(Block::Table));
    blocks
}

pub fn race(subject: Subject, request: &RaceRequest, raced: &Raced) -> Vec<Block> {
    let (mut blocks, first) = (setting(subject), &raced.lanes[0]);
    blocks.push(field("Truth", verdicts::SIMULATED_TRUTH));
    blocks.push(field("Outcome", verdicts::lane_outcome(first, request.race.target)));
    blocks.push(field(
        "Robust seeds",
        subject.ready.overview.labels.names(first.gap.seeds()).join(", "),
    ));
    blocks.extend(subject.ready.model.iter().map(|model| {
        field("Theorem 6", verdicts::theorem(verdicts::sample_sizes(request, model)))
    }));
    blocks.push(field("Time", duration(raced.seconds)));
    let mut rows = heading(&["Sampler", "Rounds", "Samples per arc", "Gap ratio"]);
    rows.extend(raced.lanes.iter().map(|lane| {
        let name = verdicts::sampler_name(lane.sampler).to_owned();
        vec![
            name,
            lane.rounds.len().to_string(),
            decimal(lane.samples_per_arc, 0),
            estimate(lane.gap.ratio()),
        ]
    }));
    blocks.push(Block::Table(rows));
    blocks
}
