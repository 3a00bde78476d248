//! The name, the views, and the ways to learn, share and export.

use super::Ui;
use super::controls::switch;
use super::dialog::Dialog;
use super::icons::Icon;
use crate::study::route::{Part, Route, Shelf};
use crate::study::scenario::JobKind;
use crate::study::workbench::Action;
use crate::web::address;
use yew::prelude::*;

pub fn view(ui: &Ui, set_dark: UseStateSetter<bool>) -> Html {
    let views = [
        (JobKind::Spread, "Simulate"),
        (JobKind::Select, "Maximize"),
        (JobKind::Learn, "Learn"),
        (JobKind::Evaluate, "Test"),
        (JobKind::Robust, "Robustness"),
    ];
    let view = if ui.scenario.job == JobKind::Sample { JobKind::Robust } else { ui.scenario.job };
    let (dark, is_embedded) = (ui.dark, ui.bench.place.route.embed.is_some());
    let (home, tagline) = match is_embedded {
        true => (address::of(&Route { embed: None, ..ui.bench.route().unwrap_or_default() }), ""),
        false => ("#".to_owned(), "See how an idea spreads, and whom to tell first."),
    };
    html! {
        <header>
            <h1>
                <a href={home} target={is_embedded.then_some("_blank")}>
                    { Html::from_html_unchecked(include_str!("../../../static/icon.svg").into()) }
                    { if is_embedded { "Open in Kindling" } else { "Kindling" } }
                </a>
            </h1>
            <p class="tagline">{ tagline }</p>
            if ui.shows(Part::Views) { <nav>{ switch("View", &views, view, ui.on(Action::View)) }</nav> }
            if !is_embedded {
                <div class="row">
                    { shelf_button(ui, Shelf::Lessons, "plain", "Lessons") }
                    { shelf_button(ui, Shelf::Gallery, "plain", "Gallery") }
                    <button aria-label="Share" onclick={ui.open(Some(Dialog::Share))}>{ Icon::Link.view() }<span class="wide">{ "Share" }</span></button>
                    <button aria-label="Export" onclick={ui.open(Some(Dialog::Export))}>{ Icon::Download.view() }<span class="wide">{ "Export" }</span></button>
                    { Icon::Theme.button(if dark { "Light theme" } else { "Dark theme" }, (move |_| set_dark.set(!dark)).into()) }
                </div>
            }
        </header>
    }
}

pub fn shelf_button(ui: &Ui, shelf: Shelf, class: &'static str, label: &str) -> Html {
    let shell = ui.shell.clone();
    let onclick = move |_| {
        shell.stock(shelf);
        shell.act(Action::arrange(move |route| route.shelf = Some(shelf)));
    };
    html! { <button {class} {onclick}>{ label }</button> }
}
