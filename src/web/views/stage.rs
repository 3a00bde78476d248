//! The picture, with the controls on and under it.

use super::controls::switch;
use super::icons::Icon;
use super::search::Search;
use super::{Ui, item_setup, network_setup, timeline};
use crate::engine::diffusion::Model;
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::topics::ModelKind;
use crate::formats::text::{counted, grouped};
use crate::study::jobs::picture::DotId;
use crate::study::request::NodeList;
use crate::study::scenario::JobKind;
use crate::study::wording::{self, percent};
use crate::study::workbench::{Action, Overlay, Status};
use crate::web::Shared;
use crate::web::canvas::{ATTENTION_LEVELS, CHANCE_LEVELS, Canvas, Layer, Palette, Readout, Scene};
use std::rc::Rc;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let (bench, results) = (ui.bench, &ui.bench.results);
    let scene = bench.opened().zip(results.picture.latest()).map(|(opened, (_, picture))| Scene {
        picture: picture.into(),
        overview: (&opened.ready.overview).into(),
        seeds: bench.seeds_on_screen().to_vec(),
        excluded: match opened.scenario.job {
            JobKind::Select => opened.request.select.choice.budget.excluded.clone(),
            _ => Vec::new(),
        },
        ends: match (opened.scenario.job, results.robust.current()) {
            (JobKind::Robust, Some(robust)) => {
                [robust.gap.lower_seeds.clone(), robust.gap.upper_seeds.clone()]
            }
            _ => Default::default(),
        },
        attention: results
            .race
            .current()
            .and_then(|raced| Some(raced.lane(bench.focus.sampler)?.attention.clone())),
        layer: match bench.overlay {
            Overlay::Cascade => {
                results.cascade.current().map(|cascade| Layer::Cascade(cascade.into()))
            }
            Overlay::Chances => {
                results.spread.current().map(|spread| Layer::Chances(spread.into()))
            }
        }
        .unwrap_or(Layer::Bare),
        leanings: bench.fitted().filter(|_| shows_topics(ui)).map(|fitted| fitted.leanings.clone()),
        dark: ui.dark,
    });
    let overlays = [(Overlay::Cascade, "One cascade"), (Overlay::Chances, "Chance of reach")];
    let (shell, runs_model) =
        (ui.shell.clone(), ui.scenario.job.runs_model() && ui.scenario.job != JobKind::Sample);
    html! {
        <Stage
            {scene}
            revealed={bench.revealed.as_ref().map(Shared::from)}
            job={ui.scenario.job}
            number={ui.scenario.sampling.cascade.saturating_add(1)}
            with_timeline={runs_model && bench.overlay == Overlay::Cascade}
            toolbar={if runs_model { switch("Picture", &overlays, bench.overlay, ui.on(Action::Show)) } else { html! {} }}
            mixer={item_setup::mixer(ui, true)}
            legend={legend(ui)}
            message={message(ui)}
            on_pick={move |(node, modified)| {
                let list = match (shell.bench.borrow().scenario().job, modified) {
                    (JobKind::Spread | JobKind::Robust, _) => NodeList::Seeds,
                    (JobKind::Select, false) => NodeList::Include,
                    (JobKind::Select, true) => NodeList::Exclude,
                    _ => return,
                };
                shell.act(Action::Toggle(list, node));
            }}
            on_new_run={ui.edit(|scenario, _| scenario.sampling.cascade = scenario.sampling.cascade.wrapping_add(1))}
        />
    }
}

fn shows_topics(ui: &Ui) -> bool {
    let topical = !ui.scenario.job.runs_model() || ui.scenario.model.kind.has_topics();
    topical && ui.bench.fitted().is_some_and(|fitted| fitted.model.topics() > 1)
}

/// What stands in for the picture while there is none.
fn message(ui: &Ui) -> Html {
    let picture = &ui.bench.results.picture;
    let contents = match (ui.bench.awaited_file(), picture.status()) {
        (Some((role, file)), _) => html! {
            <>
                <h2>{ format!("This scenario needs {}", file.name) }</h2>
                <p>{ "Drop it here, and the experiment carries on. It stays on this device." }</p>
                { network_setup::file_button(ui, "Choose the file…", Some(role)) }
            </>
        },
        (None, Status::Failed(problem)) => html! { <p>{ problem.message }</p> },
        (None, _) if picture.latest().is_none() && ui.bench.progress().is_some() => {
            html! { <p>{ "Laying out the network…" }</p> }
        }
        _ => return html! {},
    };
    html! { <div class="stage-message stack">{ contents }</div> }
}

fn legend(ui: &Ui) -> Html {
    let palette = Palette::of(ui.dark);
    let key = |shape: &'static str, colour: &str, name: String| {
        html! {
            <li><span class={classes!("key", shape)} style={format!("color:{colour}")} />{ name }</li>
        }
    };
    let (kind, mut keys) =
        (ui.scenario.model.kind, vec![key("diamond", palette.seed, "Seed".into())]);
    let topics = ui
        .bench
        .fitted()
        .filter(|_| shows_topics(ui))
        .map_or(&[][..], |fitted| &fitted.model.names);
    let interests = topics
        .iter()
        .enumerate()
        .take(Palette::GROUPS)
        .map(|(topic, name)| key("dot", palette.group(topic), format!("Likes {name}")));
    if !ui.scenario.job.runs_model() {
        keys = interests.collect();
    } else if ui.scenario.job == JobKind::Sample {
        let names = ["Arcs sampled about as much as the mean", "3× as much", "30×"];
        keys.extend(
            ATTENTION_LEVELS
                .iter()
                .zip(names)
                .map(|(&(_, shade), name)| key("dash", palette.chances[shade], name.into())),
        );
    } else if ui.bench.overlay == Overlay::Chances {
        keys.push(key("dot", palette.idle[0], "Under 1%".into()));
        keys.extend(
            CHANCE_LEVELS
                .iter()
                .zip(palette.chances)
                .map(|(&least, colour)| key("disc", colour, format!("{}+", percent(least)))),
        );
    } else {
        keys.push(key("disc", palette.reached, "Reached".into()));
        keys.extend(interests);
        keys.extend(topics.is_empty().then(|| key("dot", palette.idle[0], "Not reached".into())));
        keys.extend(
            (kind != ModelKind::Air).then(|| key("cross", palette.failed, "Failed try".into())),
        );
        keys.extend(
            (kind.blind() == Model::Lt)
                .then(|| key("ring", palette.reached, "Threshold filling".into())),
        );
    }
    if ui.scenario.job == JobKind::Robust {
        keys.splice(
            1..1,
            [
                key("down", palette.ink, "Lower seed".into()),
                key("up", palette.ink, "Upper seed".into()),
            ],
        );
    }
    let shape = ui.bench.results.picture.latest().map(|(_, picture)| &picture.shape);
    let part = ui
        .bench
        .opened()
        .zip(shape)
        .and_then(|(opened, shape)| wording::picture_limits(shape, &opened.ready.overview));
    html! { <ul class="legend">{ for keys }if let Some(part) = part { <li>{ part }</li> }</ul> }
}

#[derive(PartialEq, Properties)]
struct StageProps {
    scene: Option<Scene>,
    revealed: Option<Shared<Node>>,
    job: JobKind,
    number: u32,
    with_timeline: bool,
    toolbar: Html,
    mixer: Html,
    legend: Html,
    message: Html,
    on_pick: Callback<(Node, bool)>,
    on_new_run: Callback<MouseEvent>,
}

/// Lets a control reach the canvas, which exists only after the first render.
#[derive(Clone)]
pub struct Remote(Rc<std::cell::OnceCell<Rc<Canvas>>>);

impl Remote {
    pub fn on<T>(&self, steer: impl Fn(&Rc<Canvas>, T) + 'static) -> Callback<T> {
        let canvas = self.0.clone();
        Callback::from(move |input| canvas.get().map_or((), |canvas| steer(canvas, input)))
    }
}

#[component]
fn Stage(props: &StageProps) -> Html {
    let (element, readout) = (use_node_ref(), use_state_eq(Readout::default));
    let remote = Remote(use_memo((), |()| std::cell::OnceCell::new()));
    {
        let (remote, element, setter, on_pick) =
            (remote.clone(), element.clone(), readout.setter(), props.on_pick.clone());
        use_effect_with(props.scene.clone(), move |scene| {
            let create = || {
                let element = element.cast().expect("the canvas is mounted");
                Canvas::new(
                    element,
                    move |readout| setter.set(readout),
                    move |node, modified| on_pick.emit((node, modified)),
                )
            };
            remote.0.get_or_init(create).show(scene.clone());
        });
    }
    let reveal = remote.on(|canvas, node| canvas.reveal(node));
    {
        let reveal = reveal.clone();
        use_effect_with(props.revealed.clone(), move |node| {
            node.iter().for_each(|node| reveal.emit(**node))
        });
    }
    let scene = props.scene.as_ref();
    let classes = classes!(readout.zoomed.then_some("zoomed"), readout.marked.map(|_| "over-node"));
    html! {
        <section class="stage" aria-label="Picture of the network">
            <div class="row toolbar">
                if let Some(scene) = scene {
                    <Search overview={scene.overview.clone()} job={props.job}
                        on_reveal={reveal} on_pick={props.on_pick.clone()} />
                }
                { props.toolbar.clone() }
            </div>
            { props.mixer.clone() }
            <div class="picture">
                <canvas ref={element} class={classes} tabindex="0" role="img"
                    aria-label="The network. Arrow keys pan, plus and minus zoom, and space plays. The results list the same nodes." />
                // Always one child: yew matches children from the end, and would replace the canvas.
                { scene.zip(readout.marked).and_then(|(scene, marked)| tooltip(scene, marked, props.job)).unwrap_or_default() }
                <div class="zoom">
                    { Icon::Plus.button("Zoom in", remote.on(|canvas, _| canvas.zoom(1.6))) }
                    { Icon::Minus.button("Zoom out", remote.on(|canvas, _| canvas.zoom(1.0 / 1.6))) }
                    { Icon::Fit.button("Show all", remote.on(|canvas, _| canvas.fit())) }
                </div>
                { props.message.clone() }
            </div>
            { props.legend.clone() }
            if props.with_timeline {
                { timeline::view(scene, *readout, props.number, &remote, props.on_new_run.clone()) }
            }
        </section>
    }
}

fn tooltip(scene: &Scene, (id, [x, y]): (DotId, Point), job: JobKind) -> Option<Html> {
    let (shape, labels) = (&scene.picture.shape, &scene.overview.labels);
    let dot = shape.dots.get(id as usize)?;
    let is_seed = scene.seeds.contains(&dot.node);
    let state = match &scene.layer {
        _ if is_seed => "A seed".to_owned(),
        Layer::Bare => String::new(),
        Layer::Chances(spread) => {
            format!("Chance of being reached: {}", wording::chance(spread, dot.node))
        }
        Layer::Cascade(cascade) => match cascade.trace.activation(id) {
            None => "Not reached in this cascade".to_owned(),
            Some((step, source)) => {
                let by = shape
                    .dots
                    .get(source as usize)
                    .map(|source| format!(" by {}", labels.get(source.node)));
                format!("Reached at step {step}{}", by.unwrap_or_default())
            }
        },
    };
    let hint = match job {
        JobKind::Spread if is_seed => "Click to remove it from the seeds",
        JobKind::Spread => "Click to make it a seed",
        JobKind::Select => "Click to force it in, Shift-click to keep it out",
        JobKind::Robust => "Click to add it to your own seeds, or take it off",
        _ => "",
    };
    Some(html! {
        <div class={classes!("tooltip", (y < 130.0).then_some("below"))} role="status" style={format!("--x:{x}px;--y:{y}px")}>
            <strong>{ labels.get(dot.node) }</strong>
            <span>{ format!("{} out, {} in", counted(dot.out_degree as usize, "arc"), grouped(dot.in_degree.into())) }</span>
            <span>{ state }</span>
            <span class="help">{ hint }</span>
        </div>
    })
}
