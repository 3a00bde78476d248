//! The results panel: what is under way, what the numbers rest on, and the present view's result.

use super::controls::switch;
use super::{Ui, evaluate, learn, maximize, race, robust, simulate};
use crate::engine::statistics::{Estimate, Lift};
use crate::study::route::Part;
use crate::study::scenario::{JobKind, LogSource};
use crate::study::verdicts;
use crate::study::wording::{self, model_name, source_name};
use crate::study::workbench::{Action, Status};
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let status = ui.bench.results.status_of(ui.scenario.job);
    let body = match ui.scenario.job {
        JobKind::Spread => simulate::view(ui),
        JobKind::Select => maximize::view(ui),
        JobKind::Robust => robust::view(ui),
        JobKind::Sample => race::view(ui),
        _ if ui.scenario.log == LogSource::None => learn::no_log(ui),
        JobKind::Learn => learn::view(ui),
        JobKind::Evaluate => evaluate::view(ui),
    };
    let state = match status {
        Status::Idle => "idle",
        Status::Running(_) => "running",
        Status::Done => "done",
        Status::Stopped => "stopped",
        Status::Failed(_) => "failed",
    };
    html! {
        <section class="results panel" aria-label="Results" data-state={state} tabindex="0">
            { activity(ui) }
            <div class="stack loose">
                if matches!(ui.scenario.job, JobKind::Robust | JobKind::Sample) && ui.shows(Part::Views) {
                    { switch("Robustness", &[(JobKind::Robust, "Robust seeds"), (JobKind::Sample, "Sampling race")], ui.scenario.job, ui.on(Action::View)) }
                }
                if let Status::Failed(problem) = &status { <p class="notice failed" role="alert">{ &problem.message }</p> }
                if let Some(opened) = ui.bench.opened() {
                    for notice in opened.all_notices() { <p class="notice" role="status">{ notice }</p> }
                    { body }
                    { basis(ui, status == Status::Done) }
                } else if ui.bench.awaited_file().is_some() {
                    <p class="empty">{ "Results appear once the files are open." }</p>
                } else if ui.bench.awaited_click().is_some() {
                    <p class="empty">{ "This link's large job is waiting. Results appear once you choose “Run it”." }</p>
                }
            </div>
        </section>
    }
}

fn activity(ui: &Ui) -> Html {
    let halted = |status: &Status| matches!(status, Status::Stopped | Status::Failed(_));
    let contents = match ui.bench.progress() {
        Some(progress) => html! {
            <>
                <label><span>{ format!("{}…", progress.doing) }</span><progress value={progress.share.to_string()} /></label>
                <button onclick={ui.on(|_| Action::Stop)}>{ "Cancel" }</button>
            </>
        },
        None if ui.bench.results.statuses().iter().any(halted) => html! {
            <>
                <span>{ "Stopped before the end." }</span>
                <button onclick={ui.on(|_| Action::Resume)}>{ "Run again" }</button>
            </>
        },
        None => return html! {},
    };
    html! { <div class="activity">{ contents }</div> }
}

/// Greys out a result that was made with older settings.
pub fn dated(current: bool, contents: Html) -> Html {
    html! {
        <div class={classes!("stack", "loose", (!current).then_some("stale"))} inert={!current}>
            { contents }
        </div>
    }
}

/// `subject` is the seeds. Under AIR it leads with the lift, as most adopters need no seeds.
pub fn headline(
    subject: &str,
    (spread, lift): (Estimate, Option<Lift<Estimate>>),
    nodes: usize,
    basis: String,
    exact: Option<f64>,
) -> Html {
    let (title, effect, unit) = match lift {
        Some(lift) => ("Lift from", lift.lift, " more adopters".to_owned()),
        None => (
            "Expected spread of",
            spread,
            format!(" nodes, {} of all", wording::percent(spread.mean / nodes as f64)),
        ),
    };
    let (mean, margin) = wording::mean_and_margin(effect);
    html! {
        <div class="headline">
            <h2>{ format!("{title} {subject}") }</h2>
            <p class="big">
                <strong>{ mean }</strong>
                if effect.margin() > 0.0 { { format!(" ± {margin}") } }
                <span>{ unit }</span>
            </p>
            if let Some(lift) = lift { <p>{ wording::baseline(lift.baseline, spread) }</p> }
            <p class="help">{ basis }</p>
            if let Some(warning) = wording::unmet(effect, exact) { <p class="help">{ warning }</p> }
            if let Some(exact) = exact { <p class="exact">{ "Exact value: " }<strong>{ wording::rounded(exact, 7) }</strong></p> }
        </div>
    }
}

fn basis(ui: &Ui, finished: bool) -> Html {
    let Some(opened) = ui.bench.opened() else { return html! {} };
    let scenario = &opened.scenario;
    html! {
        <div class="stack basis">
            <h3>{ "What this rests on" }</h3>
            <dl>
                <dt>{ "Network" }</dt>
                <dd>{ format!("{}: {}", source_name(&scenario.network), wording::size(&opened.ready.overview)) }</dd>
                <dt>{ "Direction" }</dt><dd>{ wording::direction(&opened.ready.overview) }</dd>
                if let Some(log) = &opened.ready.log {
                    <dt>{ "Log" }</dt><dd>{ format!("{}: {}", log.name, verdicts::log_size(log)) }</dd>
                }
                if let Some(model) = &opened.ready.model {
                    <dt>{ "Model" }</dt><dd>{ model_name(scenario.model.kind) }</dd>
                    <dt>{ "Probabilities" }</dt><dd>{ wording::probabilities(model) }</dd>
                    if let Some(item) = &model.item { <dt>{ "Item" }</dt><dd>{ &item.description }</dd> }
                }
            </dl>
            if ui.parts.is_none() {
                <div class="row">
                    { ui.save_button("Save results", "kindling-results.json", finished, |bench| Some(format!("{:#}\n", bench.report()?))) }
                    { ui.save_button("Save scenario", "kindling-scenario.json", true, |bench| Some(bench.scenario().to_json())) }
                </div>
            }
        </div>
    }
}
