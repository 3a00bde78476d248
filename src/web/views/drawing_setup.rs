//! The tools for drawing on the network.

use super::Ui;
use super::controls::{field, fold, number_input, switch, text_input};
use crate::formats::typed::Typed;
use crate::study::problem::Problem;
use crate::study::scenario::{Drawing, Role, Source};
use crate::study::workbench::{Action, Stroke, Tool};
use yew::prelude::*;

impl Ui<'_> {
    fn stroke<T: 'static>(&self, stroke: impl Fn(T) -> Stroke + 'static) -> Callback<T> {
        self.on(move |input| Action::Sketch(stroke(input)))
    }
}

/// For a network that is not a drawing yet.
pub fn invitation(ui: &Ui) -> Html {
    if matches!(ui.scenario.network, Source::Drawn(_)) {
        return html! {};
    }
    let help = match ui.scenario.file(Role::Network) {
        Some(_) => {
            "The copy, with your nodes' names, becomes part of the address and of any link that you share."
        }
        None => "Add and cut nodes and arcs, and change probabilities.",
    };
    let is_ready = ui.bench.results.picture.finished().is_some();
    fold(
        "Draw on it",
        html! {
            <>
                <p class="help">{ help }</p>
                <button disabled={!is_ready} onclick={ui.stroke(|_| Stroke::Begin)}>{ "Draw on a copy" }</button>
            </>
        },
    )
}

pub fn view(ui: &Ui) -> Html {
    let Source::Drawn(drawing) = &ui.scenario.network else {
        return html! { if ui.parts.is_some() { <section class="stack">{ invitation(ui) }</section> } };
    };
    let sketching = &ui.bench.sketching;
    let tools = [
        (None, "Seed"),
        (Some(Tool::Draw), "Draw"),
        (Some(Tool::Move), "Move"),
        (Some(Tool::Cut), "Cut"),
    ];
    let help = match (sketching.tool, sketching.selected.len()) {
        (None, _) => "Click a node to pick it as a seed.",
        (Some(Tool::Draw), 1) => "Now click the node that it influences, or a gap for a new one.",
        (Some(Tool::Draw), _) => {
            "Click a gap for a node, two nodes for an arc, or an arc for its probability."
        }
        (Some(Tool::Move), 1) => "Now click its new place.",
        (Some(Tool::Move), _) => "Click the node to move.",
        (Some(Tool::Cut), _) => "Click a node or an arc to cut it.",
    };
    html! {
        <section class="stack tools">
            <h2>{ "Drawing" }</h2>
            <div class="row">
                { switch("Tool", &tools, sketching.tool, ui.stroke(Stroke::Take)) }
                <button class="link" disabled={!sketching.can_undo()} title="Ctrl+Z" onclick={ui.stroke(|_| Stroke::Undo)}>{ "Undo" }</button>
            </div>
            <p class="help">{ help }</p>
            if let [one, other] = &sketching.selected[..] {
                { arc(ui, drawing, one, other) }
                { arc(ui, drawing, other, one) }
            }
            { fold("Type an arc", html! { <ArcForm on_join={ui.stroke(|(source, target)| Stroke::Join(source, target))} /> }) }
        </section>
    }
}

fn arc(ui: &Ui, drawing: &Drawing, source: &str, target: &str) -> Html {
    let (label, p) = (format!("{source} → {target}"), drawing.probability(source, target));
    let (place, source, target) = (label.clone(), source.to_owned(), target.to_owned());
    let on_commit = ui.on(move |typed: String| match Option::<f64>::read(&typed) {
        Ok(p) => Action::Sketch(Stroke::Set(source.clone(), target.clone(), p)),
        Err(error) => Action::Refuse(Problem::reading(&place, &error)),
    });
    let help = if p.is_some() {
        "Its probability. Empty it to cut the arc."
    } else {
        "There is no arc this way. A probability adds one."
    };
    field(&label, number_input(p.write(), on_commit), help)
}

#[derive(PartialEq, Properties)]
struct ArcFormProps {
    on_join: Callback<(String, String)>,
}

#[component]
fn ArcForm(props: &ArcFormProps) -> Html {
    let (source, target) = (use_state_eq(String::new), use_state_eq(String::new));
    let end = |label, state: &UseStateHandle<String>| {
        let setter = state.setter();
        field(
            label,
            text_input((**state).clone(), None, (move |typed| setter.set(typed)).into()),
            "",
        )
    };
    let ends = ((*source).clone(), (*target).clone());
    html! {
        <>
            { end("From", &source) }
            { end("To", &target) }
            <button onclick={props.on_join.reform(move |_| ends.clone())}>{ "Add or select it" }</button>
        </>
    }
}
