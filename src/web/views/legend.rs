//! What the picture's marks mean.

use super::Ui;
use crate::engine::diffusion::Model;
use crate::engine::topics::ModelKind;
use crate::study::scenario::JobKind;
use crate::study::setup::Fitted;
use crate::study::wording::{self, percent};
use crate::study::workbench::Overlay;
use crate::web::canvas::{ATTENTION_LEVELS, CHANCE_LEVELS, Key, Palette, Shape};
use yew::prelude::*;

/// The parameters whose topics colour the nodes, if any do.
pub fn topics<'a>(ui: &Ui<'a>) -> Option<&'a Fitted> {
    let topical = !ui.scenario.job.runs_model() || ui.scenario.model.kind.has_topics();
    ui.bench.fitted().filter(|fitted| topical && fitted.model.topics() > 1)
}

pub fn view(ui: &Ui) -> Html {
    let item = |Key { shape, colour, name }| {
        let class = classes!("key", format!("{shape:?}").to_lowercase());
        html! { <li>if shape != Shape::Nothing { <span {class} style={format!("color:{colour}")} /> }{ name }</li> }
    };
    html! { <ul class="legend">{ for keys(ui, ui.dark).into_iter().map(item) }</ul> }
}

pub fn keys(ui: &Ui, dark: bool) -> Vec<Key> {
    let (palette, job, kind) = (Palette::of(dark), ui.scenario.job, ui.scenario.model.kind);
    let key = |shape, colour, name: &str| Key { shape, colour, name: name.to_owned() };
    let shape = ui.bench.results.picture.latest().map(|(_, picture)| &picture.shape);
    let groups = shape.and_then(|shape| shape.dots.iter().map(|dot| dot.group).max()).unwrap_or(0);
    let mut idle: Vec<String> = match topics(ui) {
        Some(fitted) => fitted.model.names.iter().map(|name| format!("Likes {name}")).collect(),
        None => (1..=groups).map(|group| format!("Group {group}")).collect(),
    };
    idle.truncate(Palette::GROUPS);
    let idle: Vec<Key> = idle
        .iter()
        .enumerate()
        .map(|(group, name)| key(Shape::Dot, palette.group(group), name))
        .collect();
    let mut keys =
        Vec::from_iter(job.runs_model().then(|| key(Shape::Diamond, palette.seed, "Seed")));
    if job == JobKind::Robust {
        keys.extend([
            key(Shape::Down, palette.ink, "Lower seed"),
            key(Shape::Up, palette.ink, "Upper seed"),
        ]);
    }
    match ui.bench.overlay {
        _ if !job.runs_model() => keys.extend(idle),
        _ if job == JobKind::Sample => {
            let names = ["Arcs sampled about as much as the mean", "3× as much", "30×"];
            keys.extend(
                ATTENTION_LEVELS
                    .iter()
                    .zip(names)
                    .map(|(&(_, shade), name)| key(Shape::Dash, palette.chances[shade], name)),
            );
        }
        Overlay::Chances => {
            keys.push(key(Shape::Dot, palette.idle[0], "Under 1%"));
            let levels = CHANCE_LEVELS.iter().zip(palette.chances);
            keys.extend(
                levels.map(|(&least, colour)| {
                    key(Shape::Disc, colour, &format!("{}+", percent(least)))
                }),
            );
        }
        Overlay::Reverse if kind != ModelKind::Air => keys.extend([
            key(Shape::Ring, palette.ink, "Drawn at random"),
            key(Shape::Disc, palette.reached, "Would have reached it"),
            key(Shape::Cross, palette.failed, "Failed try"),
        ]),
        Overlay::Cascade | Overlay::Reverse => {
            keys.push(key(Shape::Disc, palette.reached, "Reached"));
            keys.extend(idle.is_empty().then(|| key(Shape::Dot, palette.idle[0], "Not reached")));
            keys.extend(idle);
            keys.extend(
                (kind != ModelKind::Air).then(|| key(Shape::Cross, palette.failed, "Failed try")),
            );
            let rival = ui
                .scenario
                .rival
                .kind
                .filter(|_| ui.scenario.rival.shown && job == JobKind::Spread);
            let fills = rival.into_iter().chain([kind]).any(|kind| kind.blind() == Model::Lt);
            keys.extend(fills.then(|| key(Shape::Ring, palette.reached, "Threshold filling")));
        }
    }
    let part = ui
        .bench
        .opened()
        .zip(shape)
        .and_then(|(opened, shape)| wording::picture_limits(shape, &opened.ready.overview));
    keys.extend(part.map(|part| key(Shape::Nothing, "", &part)));
    keys
}
