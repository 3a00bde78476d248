//! Shows how each file is read, asks what it leaves open, and lets the user correct it.

use super::Ui;
use super::controls::{Dropdown, checkbox, dropdown, pick};
use super::files_setup::file_button;
use crate::formats::network::Direction;
use crate::formats::preview::Preview;
use crate::formats::reading::Reading;
use crate::formats::text::quoted;
use crate::study::jobs::intake::Peeked;
use crate::study::scenario::{FileSource, Role};
use crate::study::workbench::{Action, Opened, Revision};
use crate::study::{verdicts, wording};
use yew::prelude::*;

const ROLES: [(Role, &str); 4] = [
    (Role::Network, "The network"),
    (Role::Nodes, "Names of the nodes"),
    (Role::Log, "A log of actions"),
    (Role::Tags, "Tags of the items"),
];
const ENCODINGS: [(&str, &str); 8] = [
    ("utf-8", "Unicode (UTF-8)"),
    ("windows-1252", "Western European"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("macintosh", "Older Macs"),
    ("shift_jis", "Japanese"),
    ("gbk", "Chinese"),
    ("euc-kr", "Korean"),
];

impl Ui<'_> {
    fn revise<T: 'static>(&self, revision: impl Fn(T) -> Revision + 'static) -> Callback<T> {
        self.on(move |input| Action::Review(revision(input)))
    }

    fn reread<T: 'static>(
        &self,
        role: Role,
        change: impl Fn(&mut Reading, T) + Clone + 'static,
    ) -> Callback<T> {
        self.revise(move |input| {
            let change = change.clone();
            Revision::Read(role, Box::new(move |reading| change(reading, input)))
        })
    }
}

pub fn view(ui: &Ui) -> Html {
    let is_settled = !ui.bench.is_review_refused() && ui.bench.settled_scenario().is_some();
    let opened = ui.bench.opened().filter(|_| is_settled);
    let is_open_question = ui.bench.direction_in_doubt().is_some();
    let files =
        ROLES.iter().filter_map(|&(role, _)| Some(file(ui, role, ui.scenario.file(role)?, opened)));
    let status = match ui.bench.progress().filter(|_| ui.bench.settled_scenario().is_none()) {
        Some(progress) => format!("{}…", progress.doing),
        None if is_settled && is_open_question => {
            "Say which way influence runs, and you are done.".to_owned()
        }
        None => "Your files stay on this device.".to_owned(),
    };
    let body = html! {
        <>
            { direction(ui, is_open_question) }
            { for files }
            { additions(ui) }
            <div class="row footer">
                <p class="help" role="status">{ status }</p>
                <button onclick={ui.revise(|_| Revision::Cancel)}>{ "Cancel" }</button>
                <button class="primary" disabled={!is_settled || is_open_question} onclick={ui.revise(|_| Revision::Accept)}>{ "Done" }</button>
            </div>
        </>
    };
    ui.dialog("Check your data", "wide-dialog", ui.revise(|()| Revision::Cancel), body)
}

fn direction(ui: &Ui, is_open_question: bool) -> Html {
    let is_same = |opened: &&Opened| opened.scenario.network.is_related_to(&ui.scenario.network);
    let (Some(opened), Some(file)) =
        (ui.bench.opened().filter(is_same), ui.scenario.file(Role::Network))
    else {
        return html! {};
    };
    let overview = &opened.ready.overview;
    let Some([a, b]) =
        overview.first_row.as_ref().map(|row| row.each_ref().map(|label| quoted(label)))
    else {
        return html! {};
    };
    let chosen = (!is_open_question).then(|| file.reading.direction.unwrap_or(overview.direction));
    let answers = [
        (Direction::Influences, format!("{a} influences {b}")),
        (Direction::Follows, format!("{a} follows {b}, so {b} influences {a}")),
        (Direction::Both, "Each influences the other".to_owned()),
    ];
    html! {
        <fieldset class={classes!("question", is_open_question.then_some("open"))}>
            <legend>{ format!("A row has {a} and then {b}. Which way does influence run?") }</legend>
            <div class="row">
                for (direction, answer) in answers {
                    <button aria-pressed={(chosen == Some(direction)).to_string()}
                        onclick={ui.reread(Role::Network, move |reading, _| reading.direction = Some(direction))}>{ answer }</button>
                }
            </div>
        </fieldset>
    }
}

fn file(ui: &Ui, role: Role, file: &FileSource, opened: Option<&Opened>) -> Html {
    let (nothing, name) = (
        Peeked::default(),
        ROLES.iter().find(|(own, _)| *own == role).map_or("", |(_, name)| name),
    );
    let peeked = ui.bench.peeked(role).unwrap_or(&nothing);
    let report = opened.and_then(|opened| match role {
        Role::Network => {
            Some((wording::size(&opened.ready.overview), &opened.ready.overview.notes))
        }
        Role::Log => opened.ready.log.as_ref().map(|log| (verdicts::log_as_read(log), &log.notes)),
        _ => None,
    });
    let doubt = opened
        .filter(|_| role == Role::Network)
        .and_then(|opened| opened.ready.overview.notice.as_ref());
    html! {
        <section key={role.name()} class="stack file" aria-label={name}>
            <div class="row">
                <h3>{ name }<span class="help">{ &file.name }</span></h3>
                if role != Role::Network { <button class="link" onclick={ui.revise(move |_| Revision::Remove(role))}>{ "Leave it out" }</button> }
            </div>
            <div class="row options">{ options(ui, role, &file.reading, peeked) }</div>
            if let Some(preview) = &peeked.preview { { table(ui, role, preview, &peeked.roles) } }
            if let Some((size, notes)) = report {
                <ul class="notes">
                    <li><strong>{ format!("Read {size}.") }</strong></li>
                    for note in notes.iter().chain(doubt) { <li>{ note }</li> }
                </ul>
            }
        </section>
    }
}

fn options(ui: &Ui, role: Role, reading: &Reading, peeked: &Peeked) -> Html {
    let encoding = reading.encoding.as_deref().unwrap_or("utf-8");
    let set_sheet = ui.reread(role, |reading, sheet| {
        *reading = Reading { sheet: Some(sheet), ..Reading::default() };
    });
    let set_encoding =
        ui.reread(role, |reading, label: &str| reading.encoding = Some(label.to_owned()));
    let orders =
        [(None, "Judge from the dates"), (Some(true), "Day first"), (Some(false), "Month first")];
    html! {
        <>
            if let Some((sheet, all)) = &peeked.sheets {
                { dropdown("Sheet", all.iter().map(|name| (name.clone(), name.clone())).collect(), all.iter().position(|name| name == sheet), "", set_sheet) }
            } else {
                { pick("Encoding", &ENCODINGS, ENCODINGS.iter().find(|(label, _)| *label == encoding).map_or("", |known| known.0), "", set_encoding) }
                if ui.bench.can_reassign(role) { { pick("It holds", &ROLES, role, "", ui.revise(move |other| Revision::Reassign(role, other))) } }
            }
            if role == Role::Log && reading.day_first.is_some() {
                { pick("Dates have", &orders, reading.day_first, "", ui.reread(role, |reading, order| reading.day_first = order)) }
            }
            if let Some(preview) = &peeked.preview {
                { checkbox("It has a header".into(), preview.header.is_some(), "", ui.reread(role, |reading, has| reading.header = Some(has))) }
            }
            if role == Role::Log {
                { checkbox("Ignore letter case and @".into(), reading.fold_ids == Some(true), "In matching its users with the network's nodes.", ui.reread(role, |reading, on| reading.fold_ids = Some(on))) }
            }
        </>
    }
}

fn table(ui: &Ui, role: Role, preview: &Preview, offered: &[(String, String)]) -> Html {
    let unused = (String::new(), "Not used".to_owned());
    let (values, names): (Vec<String>, Vec<String>) =
        [&unused].into_iter().chain(offered).cloned().unzip();
    let chooser = |(column, own): (usize, &String)| {
        let (roles, all) = (preview.roles.clone(), values.clone());
        let on_choose = ui.reread(role, move |reading, index: usize| {
            let mut roles = roles.clone();
            // The column that had this role takes this one's, so that two swap in one step.
            match roles.iter().position(|other| *other == all[index] && index > 0) {
                Some(other) => roles.swap(column, other),
                None => roles[column] = all[index].clone(),
            }
            reading.columns = Some(roles);
        });
        let chosen = values.iter().position(|value| value == own);
        html! { <td><Dropdown label={format!("Column {}", column + 1)} names={names.clone()} {chosen} {on_choose} /></td> }
    };
    let faded = |column: usize| preview.roles[column].is_empty().then_some("unused");
    html! {
        <div class="scroller preview" tabindex="0">
            <table>
                <thead>
                    <tr>{ for preview.roles.iter().enumerate().map(chooser) }</tr>
                    if let Some(header) = &preview.header { <tr>for name in header { if name.is_empty() { <td /> } else { <th>{ name }</th> } }</tr> }
                </thead>
                <tbody>
                    for row in &preview.rows { <tr>for (column, field) in row.iter().enumerate() { <td class={faded(column)}>{ field }</td> }</tr> }
                </tbody>
            </table>
        </div>
    }
}

/// The files and sheets that could be added.
fn additions(ui: &Ui) -> Html {
    let has = |role| ui.scenario.file(role).is_some();
    let wanted = [
        (Role::Nodes, "Add names…", true),
        (Role::Log, "Add a log…", true),
        (Role::Tags, "Add tags…", has(Role::Log)),
    ];
    let wanted: Vec<_> =
        wanted.into_iter().filter(|&(role, _, is_of_use)| is_of_use && !has(role)).collect();
    let sheet_of = |role| ui.bench.peeked(role).and_then(|peeked| peeked.sheets.as_ref());
    let is_free = |sheet: &&String| {
        !Role::ALL.into_iter().filter_map(sheet_of).any(|(used, _)| used == *sheet)
    };
    let sheets = sheet_of(Role::Network).into_iter().flat_map(|(_, all)| all).filter(is_free);
    let uses = sheets.flat_map(|sheet| {
        let as_role = |&(role, name): &(Role, &str)| {
            ((role, sheet.clone()), format!("{sheet}: {}", name.to_lowercase()))
        };
        ROLES
            .iter()
            .filter(|(role, _)| wanted.iter().any(|one| one.0 == *role))
            .map(as_role)
            .collect::<Vec<_>>()
    });
    let uses: Vec<_> = uses.collect();
    html! {
        <div class="row options">
            for &(role, label, _) in &wanted { { file_button(ui, label, Some(role)) } }
            if !uses.is_empty() { { dropdown("Use another sheet", uses, None, "", ui.revise(|(role, sheet)| Revision::AddSheet(role, sheet))) } }
        </div>
    }
}
