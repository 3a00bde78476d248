//! The ways to bring data in, and what this device has kept of it.

use super::Ui;
use super::controls::{TextEditor, fold};
use crate::study::link;
use crate::study::scenario::Role;
use crate::study::wording::source_name;
use crate::study::workbench::{Action, Revision};
use crate::web::browser;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let (typed, fetched) = (ui.shell.clone(), ui.shell.clone());
    let on_paste = move |text: String| {
        typed.open(None, vec![("Pasted rows".to_owned(), browser::blob(text, ""))])
    };
    html! {
        <>
            { file_button(ui, "Open a file…", None) }
            <p class="help">{ "Or drop files anywhere. They stay on this device." }</p>
            if ui.scenario.file(Role::Network).is_some() && ui.bench.opened().is_some() {
                <button onclick={ui.on(|_| Action::Review(Revision::Open))}>{ "Check how it was read" }</button>
            }
            { fold("Paste, or open a URL", html! {
                <>
                    <TextEditor label="Rows" button="Use these rows" value="" on_apply={on_paste}
                        help="One arc a line, as in “ann bo 0.3”, or a log with its header." />
                    <TextEditor label="URL" button="Fetch it" value="" rows=1 on_apply={move |url| fetched.open_url(None, url)}
                        help="Links that you share will hold this address." />
                </>
            }) }
            { kept(ui) }
        </>
    }
}

pub fn file_button(ui: &Ui, label: &'static str, role: Option<Role>) -> Html {
    let shell = ui.shell.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        shell.open(role, browser::files(input.files()));
        // Otherwise choosing the same file again, once corrected, would not count as a change.
        input.set_value("");
    };
    html! { <label class="button"><input type="file" class="unseen" multiple={role.is_none()} {onchange} />{ label }</label> }
}

fn kept(ui: &Ui) -> Html {
    let (intake, shell) = (ui.shell.intake.borrow(), ui.shell.clone());
    html! {
        <>
            if let Some(warning) = intake.warning { <p class="notice" role="status">{ warning }</p> }
            if !intake.kept.is_empty() {
                { fold("Kept on this device", html! {
                    <>
                        <ul>for scenario in &intake.kept { <li><a href={link::encode(scenario)}>{ source_name(&scenario.network) }</a></li> }</ul>
                        <p class="help">{ "This browser keeps your latest files, so that work survives a reload." }</p>
                        <button onclick={move |_| shell.wipe()}>{ "Wipe what is stored" }</button>
                    </>
                }) }
            }
        </>
    }
}
