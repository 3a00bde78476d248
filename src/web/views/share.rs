//! Passing the experiment on: as a link, in a frame, on a projector or as one file.

use super::Ui;
use super::controls::{CopyButton, checkbox};
use crate::formats::export::escaped;
use crate::study::route::{Part, Route, Size};
use crate::study::workbench::Action;
use crate::web::{address, browser};
use yew::prelude::*;

const USUAL_PARTS: [Part; 4] = [Part::Timeline, Part::Item, Part::Results, Part::Charts];

pub fn view(ui: &Ui) -> Html {
    let route = ui.bench.route().unwrap_or_default();
    let (link, mut files) = (address::of(&route), ui.scenario.needed_files().peekable());
    let holds = match files.peek().is_some() {
        false => "It holds the whole experiment, and gives the same numbers on any device.",
        true if files.all(|(_, file)| file.url.is_some()) => {
            "It holds the settings, and the addresses of your files."
        }
        true => {
            "It holds the settings, your files' names and the labels in your lists. Whoever opens it is asked for the \
                 files. To send those too, export a project."
        }
    };
    let set_size =
        ui.on(|on: bool| Action::arrange(move |route| route.size = on.then_some(Size::Presenter)));
    let body = html! {
        <>
            <section class="stack tight">
                <h3>{ "Link" }</h3>
                <p class="help">{ holds }</p>
                if browser::is_single_file() { <p class="notice">{ "This copy runs from a file, so its links work only on this device." }</p> }
                <div class="row">
                    <input class="line grows" readonly=true aria-label="Link" value={link.clone()} />
                    <CopyButton label="Copy link" hint="" text={move |()| link.clone()} />
                </div>
                { checkbox("Presenter size, for a projector".into(), route.size.is_some(), "", set_size) }
            </section>
            <Embedding {route} />
            if !browser::is_single_file() {
                <section class="stack tight">
                    <h3>{ "With no connection" }</h3>
                    <p class="help">
                        { "After one visit, this page works offline. For other devices there is " }
                        <a href="kindling.html" download="kindling.html">{ "all of Kindling in one file" }</a>{ "." }
                    </p>
                </section>
            }
        </>
    };
    ui.dialog("Share", "", ui.open(None), body)
}

#[derive(PartialEq, Properties)]
struct EmbeddingProps {
    route: Route,
}

#[component]
fn Embedding(EmbeddingProps { route }: &EmbeddingProps) -> Html {
    let shown = use_state_eq(|| USUAL_PARTS.to_vec());
    let part_box = |(part, name): (Part, &str)| {
        let (state, is_shown) = (shown.clone(), shown.contains(&part));
        let on_change = move |on| {
            let wanted = |own: &Part| if *own == part { on } else { state.contains(own) };
            state.set(Part::ALL.into_iter().map(|(own, _)| own).filter(wanted).collect());
        };
        checkbox(name.into(), is_shown, "", on_change.into())
    };
    let source = address::of(&Route { embed: Some(Part::join(&shown)), ..route.clone() });
    let snippet = format!(
        r#"<iframe src="{}" title="Kindling" width="100%" height="560" style="border:0" loading="lazy"></iframe>"#,
        escaped(&source)
    );
    html! {
        <section class="stack tight">
            <h3>{ "In slides or a page" }</h3>
            <fieldset class="parts"><legend class="help">{ "What shows beside the picture" }</legend>{ for Part::ALL.map(part_box) }</fieldset>
            <div class="row">
                <input class="line grows" readonly=true aria-label="Embed code" value={snippet.clone()} />
                <CopyButton label="Copy code" hint="" text={move |()| snippet.clone()} />
                <a href={source} target="_blank">{ "Preview" }</a>
            </div>
        </section>
    }
}
