//! The name, the views, and ways to share.

use super::Ui;
use super::controls::{CopyButton, switch};
use super::icons::Icon;
use crate::study::scenario::JobKind;
use crate::study::workbench::Action;
use crate::web::browser::window;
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
    let dark = ui.dark;
    let hint = match ui.scenario.needed_files().next() {
        Some(_) => {
            "The link holds the settings, your files' names and the labels in your lists, but not the files."
        }
        None => "The link holds the whole experiment.",
    };
    html! {
        <header>
            <h1><a href="./">{ Html::from_html_unchecked(include_str!("../../../static/icon.svg").into()) }{ "Kindling" }</a></h1>
            <p class="tagline">{ "Watch an idea spread through a network, and find whom to tell first." }</p>
            <nav>{ switch("View", &views, view, ui.on(Action::View)) }</nav>
            <div class="row">
                <CopyButton label="Copy link" {hint} text={|()| window().location().href().unwrap_or_default()}>
                    { Icon::Link.view() }
                </CopyButton>
                { Icon::Theme.button(if dark { "Light theme" } else { "Dark theme" }, (move |_| set_dark.set(!dark)).into()) }
            </div>
        </header>
    }
}
