//! What learning and testing found, in words.

use crate::engine::evaluate::roc::Roc;
use crate::engine::learn::{Ending, Phase};
use crate::engine::log::Split;
use crate::engine::recovery::Recovery;
use crate::engine::statistics::Z_95;
use crate::formats::text::{counted, grouped};
use crate::study::jobs::evaluate::{Contender, Evaluated, Suggestion};
use crate::study::jobs::findings::Findings;
use crate::study::jobs::learn::Learned;
use crate::study::jobs::log::LogOverview;
use crate::study::wording::{decimal, percent, rounded};

/// Each test's name, and the question that it asks.
pub const TESTS: [(&str, &str); 4] = [
    ("Activation", "Who will adopt, judged at the cut?"),
    ("Selection", "Who adopts, judged as their neighbours do?"),
    ("Influence", "Among those with an active neighbour, who adopts?"),
    ("Timing", "After which neighbour do they adopt? Chance is not 0.5 here."),
];

pub fn log_size(log: &LogOverview) -> String {
    let tags =
        if log.tags > 0 { format!(" with {}", counted(log.tags, "tag")) } else { String::new() };
    log_counts([log.users, log.items, log.actions]) + &tags
}

fn log_counts([users, items, actions]: [usize; 3]) -> String {
    format!(
        "{} by {} on {}",
        counted(actions, "action"),
        counted(users, "user"),
        counted(items, "item")
    )
}

/// The same after what its file holds, if that is more.
pub fn log_as_read(log: &LogOverview) -> String {
    match log.in_file.filter(|&[.., actions]| actions > log.actions) {
        Some(in_file) => {
            format!("{}. The network's users have {}", log_counts(in_file), log_size(log))
        }
        None => log_size(log),
    }
}

pub fn contender_name(contender: Contender) -> &'static str {
    match contender {
        Contender::Air => "AIR",
        Contender::Tic => "TIC",
        Contender::Ic => "IC",
        Contender::Plsa => "pLSA",
        Contender::PlsaActivity => "pLSA × activity",
        Contender::Popularity => "Popularity",
        Contender::PopularityActivity => "Popularity × activity",
    }
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Em => "EM",
        Phase::Blend => "EM for blended items",
        Phase::Weights => "EM for threshold weights",
        Phase::Lbfgs => "L-BFGS",
        Phase::Gem => "the published GEM",
    }
}

pub fn split(split: Split) -> &'static str {
    match split {
        Split::Item => {
            "Trained on the first 80% of each item's actions, so other items' futures were visible."
        }
        Split::Global => "Trained on the first 80% of all actions, so nothing later was visible.",
    }
}

pub fn ending(learned: &Learned) -> String {
    let (iterations, ending) = learned.outcome();
    let count = counted(iterations.len(), "iteration");
    let best = if learned.runs.len() > 1 {
        format!(", the best of {} starts", learned.runs.len())
    } else {
        String::new()
    };
    match ending {
        Ending::Converged => format!("Converged in {count}{best}."),
        Ending::Limit => format!("Stopped after {count}{best}, with the objective still rising."),
    }
}

pub fn window(window: f64) -> String {
    match window.is_finite() {
        true => format!("An adoption can cause others up to {window} later."),
        false => "An adoption can cause others at any later time, which tends to overstate probabilities.".to_owned(),
    }
}

pub fn suggestion(suggestion: &Suggestion) -> String {
    let tried: Vec<String> = suggestion
        .tried
        .iter()
        .map(|&(topics, auc)| format!("{topics}: {}", decimal(auc, 3)))
        .collect();
    format!(
        "Held-out actions suggest {}. Mean AUC by number of topics: {}.",
        counted(suggestion.topics as usize, "topic"),
        tried.join(", ")
    )
}

pub fn evidence(findings: &Findings, arcs: usize) -> String {
    format!(
        "The median arc had {}. {} of {} had none, so the log says nothing about them.",
        counted(findings.median_trials as usize, "trial"),
        grouped(findings.untried_arcs as u64),
        counted(arcs, "arc")
    )
}

pub fn sizes(findings: &Findings) -> String {
    let mean = |side: usize| {
        findings.sizes.iter().map(|pair| pair[side]).sum::<f64>() / findings.sizes.len() as f64
    };
    format!(
        "Over {}, cascades reach {} in the log and {} when simulated from the same starts.",
        counted(findings.sizes.len(), "item"),
        rounded(mean(0), 3),
        rounded(mean(1), 3)
    )
}

pub fn recovery(recovery: &Recovery) -> String {
    let placed = (recovery.matches.len() > 1).then(|| {
        format!("{} of items are in their planted topic.", percent(recovery.items_placed))
    });
    let correlations = recovery.parameters.iter().filter_map(|agreement| {
        Some(format!(
            "{}: correlation {} with the truth.",
            agreement.name,
            decimal(agreement.correlation?, 2)
        ))
    });
    placed.into_iter().chain(correlations).collect::<Vec<_>>().join(" ")
}

/// Whether one is ahead by more than the two intervals could explain.
fn beats(one: &Roc, other: &Roc) -> bool {
    one.auc - other.auc > Z_95 * libm::hypot(one.std_error, other.std_error)
}

fn listed(tests: &[usize]) -> String {
    let names: Vec<String> = tests.iter().map(|&test| TESTS[test].0.to_lowercase()).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// For each model, where it beats the best baseline. Then whether topics helped the cascade model.
pub fn comparisons(evaluated: &Evaluated) -> Vec<String> {
    let roc = |contender: Contender, test: usize| {
        evaluated.tested.iter().find(|tested| tested.contender == contender)?.results[test].as_ref()
    };
    let best_baseline = |test| {
        let baselines = Contender::ALL.into_iter().filter(|contender| contender.model().is_none());
        baselines
            .filter_map(|contender| roc(contender, test))
            .max_by(|a, b| a.auc.total_cmp(&b.auc))
    };
    let verdict = |contender, rival: &str, rivals: Vec<Option<&Roc>>| {
        let outcomes = (0..)
            .zip(rivals)
            .filter_map(|(test, rival)| Some((test, beats(roc(contender, test)?, rival?))));
        let (won, lost): (Vec<_>, Vec<_>) = outcomes.partition(|&(_, won)| won);
        let [won, lost] = [won, lost]
            .map(|tests| listed(&tests.iter().map(|&(test, _)| test).collect::<Vec<_>>()));
        let name = contender_name(contender);
        match (won.is_empty(), lost.is_empty()) {
            (true, _) => format!("{name} does not beat {rival} on any test."),
            (false, true) => format!("{name} beats {rival} on {won}."),
            (false, false) => format!("{name} beats {rival} on {won}, but not on {lost}."),
        }
    };
    let models = [Contender::Air, Contender::Tic, Contender::Ic];
    let mut verdicts = models
        .map(|model| verdict(model, "the simple baselines", (0..3).map(best_baseline).collect()))
        .to_vec();
    verdicts.push(verdict(
        Contender::Tic,
        "IC",
        (0..4).map(|test| roc(Contender::Ic, test)).collect(),
    ));
    verdicts
}
