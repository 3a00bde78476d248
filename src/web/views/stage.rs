//! The picture, with the controls on and under it.

use super::controls::switch;
use super::icons::Icon;
use super::search::Search;
use super::{Ui, files_setup, item_setup, legend, timeline};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::topics::ModelKind;
use crate::formats::text::{counted, grouped};
use crate::study::jobs::{cascade::Cascade, picture::DotId, spread::Spread};
use crate::study::request::NodeList;
use crate::study::route::Part;
use crate::study::scenario::{JobKind, Probabilities, Source};
use crate::study::wording;
use crate::study::workbench::{Action, Hit, Opened, Overlay, Status, Stroke, Workbench};
use crate::web::canvas::{Canvas, Layer, Pick, Readout, Scene};
use crate::web::{Shared, intake};
use std::cell::OnceCell;
use std::rc::Rc;
use yew::prelude::*;

/// On more arcs than this, their probabilities would hide the picture.
const MOST_LABELLED_ARCS: usize = 60;

pub fn view(ui: &Ui) -> Html {
    let (bench, job, shell) = (ui.bench, ui.scenario.job, ui.shell.clone());
    let runs_model = job.runs_model() && job != JobKind::Sample;
    let mut overlays =
        vec![(Overlay::Cascade, "One cascade"), (Overlay::Chances, "Chance of reach")];
    if bench.overlay == Overlay::Reverse
        || (job == JobKind::Select && ui.scenario.model.kind != ModelKind::Air)
    {
        overlays.push((Overlay::Reverse, "Reverse sample"));
    }
    let picks: &[(&str, bool)] = match job {
        _ if bench.sketching.tool.is_some() => &[("Use the tool", false)],
        _ if !picks_seeds(bench) => &[],
        JobKind::Spread | JobKind::Robust => &[("Seed", false)],
        JobKind::Select => &[("Force in", false), ("Keep out", true)],
        _ => &[],
    };
    let toolbar = html! { if runs_model { { switch("Picture", &overlays, bench.overlay, ui.on(Action::Show)) } } };
    html! {
        <Stage
            scenes={bench.opened().map(|opened| scenes(ui, opened)).unwrap_or_default()}
            remote={ui.canvas.clone()}
            revealed={bench.revealed.as_ref().map(Shared::from)}
            {picks}
            job={(bench.sketching.tool.is_none() && picks_seeds(bench)).then_some(job)}
            number={ui.scenario.sampling.cascade.saturating_add(1)}
            with_timeline={runs_model && bench.overlay != Overlay::Chances && ui.shows(Part::Timeline)}
            toolbar={ui.shows(Part::Toolbar).then_some(toolbar)}
            mixer={if ui.shows(Part::Item) { item_setup::mixer(ui, true) } else { html! {} }}
            legend={legend::view(ui)}
            message={message(ui)}
            on_pick={move |pick| {
                let action = action_for(&shell.bench.borrow(), pick);
                action.into_iter().for_each(|action| shell.act(action));
            }}
            on_new_run={ui.edit(|scenario, _| scenario.sampling.cascade = scenario.sampling.cascade.wrapping_add(1))}
        />
    }
}

fn picks_seeds(bench: &Workbench) -> bool {
    let picks = |part: &Part| matches!(part, Part::Seeds | Part::Rival | Part::Drawing);
    bench.place.parts().is_none_or(|parts| parts.iter().any(picks))
}

fn action_for(bench: &Workbench, Pick { hit, pane, modified }: Pick) -> Option<Action> {
    if bench.sketching.tool.is_some() {
        return Some(Action::Sketch(Stroke::Touch(hit)));
    }
    let (Hit::Node(node), true) = (hit, picks_seeds(bench)) else { return None };
    let list = match (bench.scenario().job, modified) {
        (JobKind::Spread, _) if pane == 1 => NodeList::Rival,
        (JobKind::Spread | JobKind::Robust, _) => NodeList::Seeds,
        (JobKind::Select, false) => NodeList::Include,
        (JobKind::Select, true) => NodeList::Exclude,
        _ => return None,
    };
    Some(Action::Toggle(list, node))
}

fn scenes(ui: &Ui, opened: &Opened) -> Vec<Scene> {
    let (bench, results, labels) = (ui.bench, &ui.bench.results, &opened.ready.overview.labels);
    let Some((_, picture)) = results.picture.latest() else { return Vec::new() };
    let (spread, shows_chances) = (results.spread.current(), bench.overlay == Overlay::Chances);
    let layer = |cascade: Option<&Rc<Cascade>>, spread: Option<&Rc<Spread>>| match shows_chances {
        true => spread.map_or(Layer::Bare, |spread| Layer::Chances(spread.into())),
        false => cascade.map_or(Layer::Bare, |cascade| Layer::Cascade(cascade.into())),
    };
    let is_as_drawn =
        matches!(opened.scenario.model.probabilities, Probabilities::Auto | Probabilities::File);
    let arcs = match &opened.scenario.network {
        Source::Drawn(drawing) if is_as_drawn && drawing.arcs.len() <= MOST_LABELLED_ARCS => {
            let dot =
                |label: &String| labels.iter().position(|own| own == label).unwrap_or(0) as DotId;
            drawing.arcs.iter().map(|(source, target, p)| (dot(source), dot(target), *p)).collect()
        }
        _ => Vec::new(),
    };
    let first = Scene {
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
        layer: layer(results.cascade.current(), spread),
        leanings: legend::topics(ui).map(|fitted| fitted.leanings.clone()),
        dark: ui.dark,
        caption: None,
        arcs,
        selected: match &bench.sketching.selected[..] {
            [] => Vec::new(),
            selected => labels.find_all(selected).into_iter().flatten().collect(),
        },
        is_being_drawn: bench.sketching.tool.is_some(),
    };
    let Some((_, seeds)) = &opened.request.spread.rival else { return vec![first] };
    let second = Scene {
        seeds: seeds.clone(),
        layer: layer(
            results.rival_cascade.current(),
            spread.and_then(|spread| Some(&spread.rival.as_ref()?.spread)),
        ),
        caption: Some("B"),
        arcs: if opened.scenario.rival.probability.is_some() {
            Vec::new()
        } else {
            first.arcs.clone()
        },
        ..first.clone()
    };
    vec![Scene { caption: Some("A"), ..first }, second]
}

/// What stands in for the picture while there is none.
fn message(ui: &Ui) -> Html {
    let picture = &ui.bench.results.picture;
    let contents = match (ui.bench.awaited_file(), picture.status()) {
        (Some((role, file)), _) => html! {
            <>
                <h2>{ format!("This scenario needs {}", file.name) }</h2>
                <p>{ "Drop it here, and the experiment carries on. It stays on this device." }</p>
                { files_setup::file_button(ui, "Choose the file…", Some(role)) }
                if let Some((address, url)) = file.url.clone().and_then(|address| Some((address.clone(), intake::parse_url(&address)?))) {
                    <button class="primary" title={url.href()} onclick={let shell = ui.shell.clone(); move |_| shell.open_url(Some(role), address.clone())}>
                        { format!("Fetch it from {}", url.host()) }
                    </button>
                }
            </>
        },
        _ if let Some(excess) = ui.bench.awaited_click() => html! {
            <>
                <h2>{ "This link asks for a large job" }</h2>
                <p>{ format!("It has {excess}, which may take minutes. You can cancel it at any time.") }</p>
                <button class="primary" onclick={ui.on(|_| Action::GoAhead)}>{ "Run it" }</button>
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

#[derive(PartialEq, Properties)]
struct StageProps {
    scenes: Vec<Scene>,
    remote: Remote,
    revealed: Option<Shared<Node>>,
    /// What a search offers to do with a node, and whether a click would need a modifier for that.
    picks: &'static [(&'static str, bool)],
    /// The view, if a click picks a seed for it.
    job: Option<JobKind>,
    number: u32,
    with_timeline: bool,
    toolbar: Option<Html>,
    mixer: Html,
    legend: Html,
    message: Html,
    on_pick: Callback<Pick>,
    on_new_run: Callback<MouseEvent>,
}

/// Lets a control reach the canvas, which exists only after the first render.
#[derive(Clone, Default)]
pub struct Remote(Rc<OnceCell<Rc<Canvas>>>);

impl PartialEq for Remote {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Remote {
    pub fn get(&self) -> Option<&Rc<Canvas>> {
        self.0.get()
    }

    pub fn on<T>(&self, steer: impl Fn(&Rc<Canvas>, T) + 'static) -> Callback<T> {
        let canvas = self.0.clone();
        Callback::from(move |input| canvas.get().map_or((), |canvas| steer(canvas, input)))
    }
}

#[component]
fn Stage(props: &StageProps) -> Html {
    let (element, readout) = (use_node_ref(), use_state_eq(Readout::default));
    let remote = &props.remote;
    {
        let (remote, element, setter, on_pick) =
            (remote.clone(), element.clone(), readout.setter(), props.on_pick.clone());
        use_effect_with(props.scenes.clone(), move |scenes| {
            let create = || {
                let element = element.cast().expect("the canvas is mounted");
                Canvas::new(
                    element,
                    move |readout| setter.set(readout),
                    move |pick| on_pick.emit(pick),
                )
            };
            remote.0.get_or_init(create).show(scenes.clone());
        });
    }
    let reveal = remote.on(|canvas, node| canvas.reveal(node));
    {
        let reveal = reveal.clone();
        use_effect_with(props.revealed.clone(), move |node| {
            node.iter().for_each(|node| reveal.emit(**node))
        });
    }
    let on_pick =
        props.on_pick.reform(|(node, modified)| Pick { hit: Hit::Node(node), pane: 0, modified });
    let classes = classes!(readout.zoomed.then_some("zoomed"), readout.marked.map(|_| "over-node"));
    html! {
        <section class="stage" aria-label="Picture of the network">
            if let Some(toolbar) = &props.toolbar {
                <div class="row toolbar">
                    if let Some(scene) = props.scenes.first() {
                        <Search overview={scene.overview.clone()} picks={props.picks} on_reveal={reveal} {on_pick} />
                    }
                    { toolbar.clone() }
                </div>
            }
            { props.mixer.clone() }
            <div class="picture">
                <canvas ref={element} class={classes} tabindex="0" role="img"
                    aria-label="The network. Arrow keys pan, plus and minus zoom, and space plays. The results list the same nodes." />
                // Always one child: yew matches children from the end, and would replace the canvas.
                { readout.marked.and_then(|(dot, at, pane)| tooltip(props.scenes.get(pane)?, dot, at, props.job)).unwrap_or_default() }
                <div class="zoom">
                    { Icon::Plus.button("Zoom in", remote.on(|canvas, _| canvas.zoom(1.6))) }
                    { Icon::Minus.button("Zoom out", remote.on(|canvas, _| canvas.zoom(1.0 / 1.6))) }
                    { Icon::Fit.button("Show all", remote.on(|canvas, _| canvas.fit())) }
                </div>
                { props.message.clone() }
            </div>
            { props.legend.clone() }
            if props.with_timeline {
                { timeline::view(&props.scenes, *readout, props.number, remote, props.on_new_run.clone()) }
            }
        </section>
    }
}

fn tooltip(scene: &Scene, id: DotId, [x, y]: Point, job: Option<JobKind>) -> Option<Html> {
    let (shape, labels) = (&scene.picture.shape, &scene.overview.labels);
    let dot = shape.dots.get(id as usize)?;
    let is_seed = scene.seeds.contains(&dot.node);
    let state = match &scene.layer {
        _ if is_seed => "A seed".to_owned(),
        Layer::Bare => String::new(),
        Layer::Chances(spread) => {
            format!("Chance of being reached: {}", wording::chance(spread, dot.node))
        }
        Layer::Cascade(cascade) if cascade.backwards => String::new(),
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
        Some(JobKind::Spread) if is_seed => "Click to remove it from the seeds",
        Some(JobKind::Spread) => "Click to make it a seed",
        Some(JobKind::Select) => "Click to force it in, Shift-click to keep it out",
        Some(JobKind::Robust) => "Click to add it to your own seeds, or take it off",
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
