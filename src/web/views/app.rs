//! The whole page.

use super::stage::Remote;
use super::{Ui, dialog, guide, header, results, setup, stage};
use crate::study::route::Part;
use crate::study::workbench::{Action, Stroke};
use crate::web::browser::{self, media, window};
use crate::web::shell::Shell;
use gloo_events::EventListener;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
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
            let listen = |kind, handle: fn(&Rc<Shell>, &Event)| {
                let shell = shell.clone();
                EventListener::new(&window(), kind, move |event| handle(&shell, event))
            };
            let listeners = [
                listen("popstate", |shell, _| shell.follow_address()),
                listen("paste", paste),
                listen("keydown", undo),
            ];
            move || drop(listeners)
        });
    }
    let (dark, asked) = (use_dark_theme(), use_state_eq(|| None));
    let canvas = use_memo((), |()| Remote::default());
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
    let (parts, set_dialog, route) = (bench.place.parts(), asked.setter(), &bench.place.route);
    let ui = &Ui {
        shell,
        bench: &bench,
        scenario: bench.scenario(),
        dark: *dark,
        parts,
        canvas: &canvas,
        set_dialog,
    };
    let (dialog, setup) = (dialog::view(ui, *asked), setup::view(ui));
    let class = classes!(
        "app",
        route.embed.is_some().then_some("embedded"),
        route.size.map(|_| "presenter"),
        bench.place.lesson.is_some().then_some("guided"),
    );
    html! {
        <div {class} {ondragover} {ondrop}>
            { header::view(ui, dark.setter()) }
            // The shell keeps `aria-busy` up to date.
            <main aria-busy="true">
                <div class="side">
                    { guide::text(ui) }
                    // Under the whole panel, the things to try would be out of sight.
                    if ui.parts.is_none() { { guide::task(ui) } }
                    { setup }
                    if ui.parts.is_some() { { guide::task(ui) } }
                </div>
                { stage::view(ui) }
                if ui.shows(Part::Results) { { results::view(ui) } }
            </main>
            if *dragging && dialog.is_none() {
                <div class="drop-zone" {ondragleave}><p>{ "Drop a network, a log, a workbook, a model or a project" }</p></div>
            }
            { dialog.unwrap_or_else(|| dialog::refusal(ui)) }
        </div>
    }
}

fn is_in_field(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| {
        target.matches("textarea, input:not([type=range], [type=checkbox], [type=file])")
            == Ok(true)
    })
}

/// Takes files, or rows that were copied from a spreadsheet.
fn paste(shell: &Rc<Shell>, event: &Event) {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let Some(data) =
        data.filter(|_| !is_in_field(event) && shell.bench.borrow().place.parts().is_none())
    else {
        return;
    };
    // A spreadsheet also offers a picture of the rows, so text comes first.
    let text = data.get_data("text/plain").unwrap_or_default();
    let files = match text.trim().contains(['\n', '\r']) {
        true => vec![("Pasted rows".to_owned(), browser::blob(text, ""))],
        false => browser::files(data.files()),
    };
    if !files.is_empty() {
        shell.open(None, files);
    }
}

fn undo(shell: &Rc<Shell>, event: &Event) {
    let Some(key) = event.dyn_ref::<KeyboardEvent>().filter(|key| key.ctrl_key() || key.meta_key())
    else {
        return;
    };
    if key.key() == "z" && !is_in_field(event) {
        shell.act(Action::Sketch(Stroke::Undo));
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
