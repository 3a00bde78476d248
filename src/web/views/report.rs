//! The result on one printable page.

use super::stage::Remote;
use super::{Ui, legend};
use crate::formats::text::{counted, shortened};
use crate::study::summary::Block;
use crate::study::verdicts;
use crate::study::wording::source_name;
use crate::web::browser::{self, svg_address};
use crate::web::canvas::Key;
use yew::prelude::*;

/// A longer table runs on in further columns, and past those it is cut, to keep to one page.
const ROWS_PER_COLUMN: usize = 17;
const MOST_COLUMNS: usize = 3;
const MOST_LETTERS: usize = 420;
const MOST_NOTES: usize = 5;

pub fn view(ui: &Ui) -> Option<Html> {
    let (conclusion, opened) = (ui.bench.conclusion()?, ui.bench.opened()?);
    let blocks = conclusion.summary(false);
    let fields = blocks.iter().filter_map(|block| match block {
        Block::Field(name, value) => Some((*name, value.clone())),
        _ => None,
    });
    let is_learned = opened.ready.log.is_some() && opened.scenario.job.runs_model();
    let check = is_learned.then(|| match ui.bench.results.tests_of(opened) {
        Some(evaluated) => verdicts::comparisons(evaluated).join(" "),
        None => "The model has not been tested against simple baselines. The Test view does that."
            .to_owned(),
    });
    let date =
        js_sys::Date::new_0().to_locale_date_string("sv-SE", &wasm_bindgen::JsValue::UNDEFINED);
    let body = html! {
        <>
            <div class="row no-print"><button class="primary" onclick={|_| _ = browser::window().print()}>{ "Print, or save as PDF" }</button></div>
            <article class="report stack" aria-label="Report">
                <div>
                    <h2>{ conclusion.title() }</h2>
                    <p class="help">{ format!("{} · made with Kindling on {date}", source_name(&opened.scenario.network)) }</p>
                </div>
                <div class="figures">
                    <Snapshot canvas={ui.canvas.clone()} keys={legend::keys(ui, false)} />
                    if let Some(chart) = conclusion.chart() { <img src={svg_address(&chart.svg())} alt={chart.title.clone()} /> }
                </div>
                <dl>for (name, value) in fields.chain(check.map(|check| ("Model check", check))) { <dt>{ name }</dt><dd>{ shortened(&value, MOST_LETTERS) }</dd> }</dl>
                for block in &blocks {
                    if let Block::Table(rows) = block { { table(rows) } }
                    if let Block::Sentence(sentence) = block { <p>{ sentence }</p> }
                }
                <ul class="notes">for notice in opened.all_notices().take(MOST_NOTES) { <li>{ notice }</li> }</ul>
            </article>
        </>
    };
    Some(ui.dialog("Report", "wide-dialog", ui.open(None), body))
}

fn table(rows: &[Vec<String>]) -> Html {
    let [heading, rows @ ..] = rows else { return html! {} };
    let (shown, cut) = rows.split_at(rows.len().min(ROWS_PER_COLUMN * MOST_COLUMNS));
    let height = shown.len().div_ceil(shown.len().div_ceil(ROWS_PER_COLUMN).max(1)).max(1);
    html! {
        <div>
            <div class="columns">
                for rows in shown.chunks(height) {
                    <table>
                        <thead><tr>for name in heading { if name.is_empty() { <td /> } else { <th>{ name }</th> } }</tr></thead>
                        <tbody>for row in rows { <tr>for cell in row { <td>{ cell }</td> }</tr> }</tbody>
                    </table>
                }
            </div>
            if !cut.is_empty() { <p class="help">{ format!("The exported list has {} more.", counted(cut.len(), "row")) }</p> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct SnapshotProps {
    canvas: Remote,
    keys: Vec<Key>,
}

/// Drawn once, as a large picture takes long to write out.
#[component]
fn Snapshot(props: &SnapshotProps) -> Html {
    let source = use_memo((), |()| {
        props.canvas.get().map(|canvas| AttrValue::from(svg_address(&canvas.svg(&props.keys))))
    });
    html! { <img src={(*source).clone()} alt="The network, with the seeds marked" /> }
}
