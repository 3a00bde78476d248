//! The whole page.

use super::icons::Icon;
use super::{
    Ui, header, item_setup, learn_setup, model_setup, network_setup, results, robust_setup,
    seeds_setup, stage,
};
use crate::study::scenario::JobKind;
use crate::study::workbench::Action;
use crate::web::browser::{self, media, window};
use crate::web::shell::Shell;
use gloo_events::EventListener;
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn App() -> Html {
    let render = use_force_update();
    let shell = use_memo((), |()| Shell::new(move || render.force_update()));
    let shell: &Rc<Shell> = &shell;
    {
        let shell = shell.clone();
        use_effect_with((), move |()| {
            shell.follow_address();
            let listener =
                EventListener::new(&window(), "popstate", move |_| shell.follow_address());
            move || drop(listener)
        });
    }
    let dark = use_dark_theme();
    let dragging = use_state_eq(|| false);
    let ondragover = {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                dragging.set(true);
            }
        }
    };
    let ondragleave = {
        let dragging = dragging.setter();
        move |_| dragging.set(false)
    };
    let ondrop = {
        let (dragging, shell) = (dragging.setter(), shell.clone());
        move |event: DragEvent| {
            dragging.set(false);
            let files = browser::files(event.data_transfer().and_then(|data| data.files()));
            if !files.is_empty() {
                event.prevent_default();
                shell.open(None, files);
            }
        }
    };
    let bench = shell.bench.borrow();
    let ui = &Ui { shell, bench: &bench, scenario: bench.scenario(), dark: *dark };
    html! {
        <div class="app" {ondragover} {ondrop}>
            { header::view(ui, dark.setter()) }
            { refusal(ui) }
            <main aria-busy={(bench.progress().is_some() || bench.settled_scenario().is_none()).to_string()}>
                { stage::view(ui) }
                <aside class="setup panel" aria-label="Set-up">
                    if matches!(ui.scenario.job, JobKind::Robust | JobKind::Sample) { { robust_setup::view(ui) } }
                    { network_setup::view(ui) }
                    if ui.scenario.job.runs_model() {
                        { model_setup::view(ui) }
                        { item_setup::view(ui) }
                        if matches!(ui.scenario.job, JobKind::Spread | JobKind::Select) { { seeds_setup::view(ui) } }
                    } else {
                        { learn_setup::view(ui) }
                    }
                </aside>
                { results::view(ui) }
            </main>
            if *dragging {
                <div class="drop-zone" {ondragleave}><p>{ "Drop a network, a log, tags, a model or a saved scenario" }</p></div>
            }
        </div>
    }
}

/// Follows the system's theme until the user picks one.
#[hook]
fn use_dark_theme() -> UseStateHandle<bool> {
    const DARK: &str = "(prefers-color-scheme: dark)";
    let dark = use_state_eq(|| media(DARK).matches());
    let setter = dark.setter();
    use_effect_with((), move |()| {
        let listener =
            EventListener::new(&media(DARK), "change", move |_| setter.set(media(DARK).matches()));
        move || drop(listener)
    });
    use_effect_with(*dark, |&dark| {
        if let Some(root) = window().document().and_then(|document| document.document_element()) {
            let _ = root.set_attribute("data-theme", if dark { "dark" } else { "light" });
        }
    });
    dark
}

fn refusal(ui: &Ui) -> Html {
    let Some(problem) = ui.bench.problem() else { return html! {} };
    html! {
        <div class="refusal" role="alert">
            <div>
                <p>{ &problem.message }</p>
                <p class="row">
                    for fix in &problem.fixes {
                        <button onclick={let fix = fix.clone(); ui.on(move |_| Action::Fix(fix.clone()))}>{ fix.label() }</button>
                    }
                    <span class="help">{ "Nothing was changed." }</span>
                </p>
            </div>
            { Icon::Close.button("Dismiss", ui.on(|_| Action::Dismiss)) }
        </div>
    }
}
