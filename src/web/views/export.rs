//! Everything that can be saved, in one place.

use super::dialog::Dialog;
use super::{Ui, legend};
use crate::study::jobs::export::Export;
use crate::study::scenario::JobKind;
use crate::study::workbench::{Action, Workbench};
use crate::web::browser::{self, download};
use std::rc::Rc;
use yew::prelude::*;

/// Saves a figure as it is, or turned into pixels.
pub fn save_figure(stem: String, svg: String, as_png: bool) {
    if !as_png {
        return download(&format!("{stem}.svg"), svg);
    }
    wasm_bindgen_futures::spawn_local(async move {
        match browser::png(&svg).await {
            Ok(png) => browser::download_blob(&format!("{stem}.png"), &png),
            Err(_) => {
                _ = browser::window().alert_with_message(
                    "The browser could not make a PNG of this size. Save it as SVG.",
                )
            }
        }
    });
}

impl Ui<'_> {
    /// A button that saves some text of the workbench's.
    pub(super) fn save_button(
        &self,
        label: &str,
        name: &'static str,
        enabled: bool,
        text: fn(&Workbench) -> Option<String>,
    ) -> Html {
        let shell = self.shell.clone();
        let onclick = move |_| text(&shell.bench.borrow()).map_or((), |text| download(name, text));
        html! { <button disabled={!enabled} {onclick}>{ label }</button> }
    }
}

pub fn view(ui: &Ui) -> Html {
    let (job, opened) = (ui.scenario.job, ui.bench.opened());
    let (is_finished, is_drawn) = (
        ui.bench.conclusion().is_some(),
        opened.and(ui.bench.results.picture.finished()).is_some(),
    );
    let has_probabilities = opened.and_then(|opened| opened.ready.model.as_ref()?.range).is_some();
    let export = |label: &str, what: Export, enabled: bool| {
        html! { <button disabled={!enabled} onclick={ui.on(move |_| Action::Export(what))}>{ label }</button> }
    };
    let keys = Rc::new(legend::keys(ui, false));
    let picture = |label: &str, as_png: bool| {
        let keys = keys.clone();
        let onclick = ui.canvas.on(move |canvas, _| {
            save_figure("kindling-picture".to_owned(), canvas.svg(&keys), as_png)
        });
        html! { <button disabled={!is_drawn} {onclick}>{ label }</button> }
    };
    let (list, file, list_help) = match job {
        JobKind::Spread => {
            ("Who is reached", "kindling-chances.csv", "Each node's chance, with its interval.")
        }
        _ => ("Seed list", "kindling-seeds.csv", "Names, gains and intervals, for a spreadsheet."),
    };
    let rows = [
        (
            "Report",
            "One page with the result and what it rests on.",
            html! {
                <button disabled={!is_finished} onclick={ui.open(Some(Dialog::Report))}>{ "Open the report" }</button>
            },
        ),
        (
            list,
            list_help,
            ui.save_button("CSV", file, is_finished && job.runs_model(), |bench| {
                bench.conclusion()?.list()
            }),
        ),
        (
            "Picture",
            "As it is on screen. Each chart has its own buttons.",
            html! { <>{ picture("PNG", true) }{ picture("SVG", false) }</> },
        ),
        (
            "Network",
            "With seeds, chances, probabilities and layout, for Gephi.",
            html! {
                <>{ export("GraphML", Export::GraphMl, opened.is_some()) }{ export("GEXF", Export::Gexf, opened.is_some()) }</>
            },
        ),
        (
            "Probabilities",
            "Source, target and probability, for networkx.",
            export("Edge list", Export::Probabilities, has_probabilities),
        ),
        (
            "Project",
            "Your data, model, settings and layout in one file. Drop it on the page to go on.",
            export("Save project", Export::Project, opened.is_some()),
        ),
    ];
    let body = html! {
        <>
            for (name, help, buttons) in rows {
                <div class="offer" role="group" aria-label={name}>
                    <div><h3>{ name }</h3><p class="help">{ help }</p></div>
                    <div class="row">{ buttons }</div>
                </div>
            }
            <p class="help" role="status">{ ui.bench.progress().map(|progress| format!("{}…", progress.doing)) }</p>
        </>
    };
    ui.dialog("Export", "", ui.open(None), body)
}
