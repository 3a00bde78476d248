//! A lesson's text, and under its controls the things to try, the question and the way on.

use super::Ui;
use super::header::shelf_button;
use crate::study::lesson::{Check, Question};
use crate::study::route::{Route, Shelf};
use crate::study::workbench::Action;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

/// `step` counts from 0. An embedded or enlarged page stays so.
pub fn address_of(ui: &Ui, name: &str, step: usize) -> String {
    let Route { embed, size, .. } = ui.bench.place.route.clone();
    Route {
        lesson: Some(name.to_owned()),
        step: (step > 0).then_some(step + 1),
        embed,
        size,
        ..Route::default()
    }
    .write()
}

fn prose(text: &str) -> Html {
    let run = |(index, run): (usize, &str)| {
        if index % 2 == 1 {
            html! { <strong>{ run }</strong> }
        } else {
            run.into()
        }
    };
    text.split("**").enumerate().map(run).collect()
}

pub fn text(ui: &Ui) -> Html {
    let place = &ui.bench.place;
    let (Some(lesson), Some((index, step))) = (&place.lesson, place.step()) else {
        return html! {};
    };
    let (count, leave) = (lesson.steps.len(), ui.on(|_| Action::LeaveLesson));
    html! {
        <section class="guide stack" aria-label="Lesson">
            <div class="row">
                <p class="help">{ if count > 1 { format!("{} · {} of {count}", lesson.title, index + 1) } else { String::new() } }</p>
                if place.route.embed.is_none() {
                    <button class="link" title="Keep this experiment, with every control" onclick={leave}>{ "To the workbench" }</button>
                }
            </div>
            <Heading text={if step.title.is_empty() { lesson.title.clone() } else { step.title.clone() }} />
            for paragraph in &step.text { <p>{ prose(paragraph) }</p> }
        </section>
    }
}

pub fn task(ui: &Ui) -> Html {
    let place = &ui.bench.place;
    let (Some(lesson), Some(name), Some((index, step))) =
        (&place.lesson, &place.route.lesson, place.step())
    else {
        return html! {};
    };
    let library = ui.shell.library.borrow();
    let (shelf, following) = library.find(name);
    let is_through =
        step.question.is_none() || place.verdict.as_ref().is_some_and(|verdict| verdict.is_right);
    let class = if is_through { "button primary" } else { "button" };
    let onward = match (index + 1 < lesson.steps.len(), following, shelf) {
        (true, ..) => html! { <a {class} href={address_of(ui, name, index + 1)}>{ "Next" }</a> },
        (_, Some(next), Shelf::Lessons) => {
            html! { <a {class} href={address_of(ui, next, 0)}>{ "Next lesson" }</a> }
        }
        (.., Shelf::Lessons) => shelf_button(ui, shelf, class, "All lessons"),
        (.., Shelf::Gallery) => shelf_button(ui, shelf, "button", "More experiments"),
    };
    html! {
        <section class="task stack" aria-label="Your turn">
            if !step.things_to_try.is_empty() {
                <h3>{ "Things to try" }</h3>
                <ul class="tries">for idea in &step.things_to_try { <li>{ prose(idea) }</li> }</ul>
            }
            if let Some(asked) = &step.question { { question(ui, asked) } }
            <div class="row onward">
                if index > 0 { <a class="button" href={address_of(ui, name, index - 1)}>{ "Back" }</a> }
                { onward }
            </div>
        </section>
    }
}

fn question(ui: &Ui, question: &Question) -> Html {
    let (verdict, on_answer) = (ui.bench.place.verdict.as_ref(), ui.on(Action::Answer));
    let is_waiting = ui.bench.conclusion().is_none() && ui.bench.progress().is_some();
    let reply = match &question.check {
        Check::Choice { options, .. } => html! {
            for option in options {
                <button aria-pressed={verdict.is_some_and(|verdict| verdict.answer == *option).to_string()}
                    onclick={let option = option.clone(); on_answer.reform(move |_| option.clone())}>{ option }</button>
            }
        },
        Check::Number { .. } => html! { <NumberAnswer key={question.ask.clone()} {on_answer} /> },
        Check::Goal(_) => {
            html! { <button disabled={is_waiting} onclick={on_answer.reform(|_| String::new())}>{ "Check" }</button> }
        }
    };
    html! {
        <div class="question stack" role="group" aria-label="Question">
            <p>{ prose(&question.ask) }</p>
            { reply }
            <div role="status">
                if let Some(verdict) = verdict {
                    <p class={classes!("verdict", verdict.is_right.then_some("right"))}>
                        <strong>{ if verdict.is_right { "Right. " } else { "Not yet. " } }</strong>{ prose(&verdict.text) }
                    </p>
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct HeadingProps {
    text: String,
}

/// Takes the focus at each step, so that the eye and a screen reader start from the top.
#[component]
fn Heading(props: &HeadingProps) -> Html {
    let (element, is_first) = (use_node_ref(), use_mut_ref(|| true));
    let heading = element.clone();
    use_effect_with(props.text.clone(), move |_| {
        if let Some(heading) = heading.cast::<HtmlElement>().filter(|_| !is_first.replace(false)) {
            let _ = heading.focus();
        }
    });
    html! { <h2 ref={element} tabindex="-1">{ &props.text }</h2> }
}

#[derive(PartialEq, Properties)]
struct NumberAnswerProps {
    on_answer: Callback<String>,
}

#[component]
fn NumberAnswer(props: &NumberAnswerProps) -> Html {
    let element = use_node_ref();
    let input = element.clone();
    let onsubmit = props.on_answer.reform(move |event: SubmitEvent| {
        event.prevent_default();
        input.cast::<HtmlInputElement>().map(|input| input.value()).unwrap_or_default()
    });
    html! {
        <form class="row" {onsubmit}>
            <input ref={element} class="number" inputmode="decimal" size="8" aria-label="Your answer" autocomplete="off" />
            <button>{ "Check" }</button>
        </form>
    }
}
