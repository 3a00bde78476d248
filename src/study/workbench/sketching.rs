//! Drawing on the network: adding, moving and cutting nodes and arcs, and undoing that.

use super::draft::Draft;
use super::{Action, Workbench};
use crate::engine::diffusion::Model;
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::topics::ModelKind;
use crate::study::jobs::export::ListArcs;
use crate::study::problem::Problem;
use crate::study::request::NodeList;
use crate::study::scenario::{
    Drawing, JobKind, LogSource, ModelSpec, Probabilities, Scenario, Source,
};
use crate::study::setup::Setup;
use std::sync::Arc;

const NEW_PROBABILITY: f64 = 0.5;
const MOST_UNDONE: usize = 200;

/// What a click on the picture does. With none, it picks a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Draw,
    Move,
    Cut,
}

/// What was under a click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Node(Node),
    Link(Node, Node),
    Blank(Point),
}

pub enum Stroke {
    /// Turns the network on show into a drawing, with its layout and probabilities.
    Begin,
    Take(Option<Tool>),
    Touch(Hit),
    /// Selects the arc between two labels, and adds whatever of it is missing.
    Join(String, String),
    /// No probability cuts the arc.
    Set(String, String, Option<f64>),
    Undo,
}

#[derive(Default)]
pub struct Sketching {
    pub tool: Option<Tool>,
    /// A node's label, or those at the ends of a link.
    pub selected: Vec<String>,
    undone: Vec<Draft>,
}

impl Sketching {
    pub fn can_undo(&self) -> bool {
        !self.undone.is_empty()
    }
}

fn rounded(value: f64, places: i32) -> f64 {
    let scale = libm::exp10(places.into());
    (value * scale).round() / scale
}

/// Short numbers keep the link short.
fn tidy(at: Point) -> Point {
    at.map(|along| rounded(along.into(), 2) as f32)
}

impl Workbench {
    pub(super) fn sketch(&mut self, stroke: Stroke) {
        match stroke {
            Stroke::Begin => self.begin_drawing(),
            Stroke::Take(tool) => {
                (self.sketching.tool, self.sketching.selected) = (tool, Vec::new())
            }
            Stroke::Touch(hit) => self.touch(hit),
            Stroke::Join(source, target) => {
                let ends = [source, target].map(|label| label.trim().to_owned());
                self.redraw(|drawing| join(drawing, &ends));
                self.sketching.selected = ends.to_vec();
            }
            Stroke::Set(source, target, p) => self.redraw(|drawing| {
                drawing.arcs.retain(|arc| (&arc.0, &arc.1) != (&source, &target));
                drawing.arcs.extend(p.map(|p| (source, target, p)));
            }),
            Stroke::Undo => {
                let Some(before) = self.sketching.undone.pop() else { return };
                self.sketching.selected.clear();
                match before.scenario.network {
                    // Settings that were changed since are no part of the drawing, and stay.
                    Source::Drawn(_) => self.edit(|scenario| {
                        let kept = |label: &&String| !matches!(&scenario.network, Source::Drawn(now) if now.place(label).is_some());
                        let cut: Vec<String> = before.scenario.seeds.iter().filter(kept).cloned().collect();
                        scenario.seeds.extend(cut);
                        scenario.network = before.scenario.network;
                    }),
                    _ => self.propose(before),
                }
            }
        }
    }

    /// Forgets the strokes, which were made on another network.
    pub(super) fn put_pen_down(&mut self) {
        self.sketching = Sketching::default();
    }

    fn begin_drawing(&mut self) {
        let (Some(opened), Some(picture)) =
            (self.opened(), self.results.picture.current().cloned())
        else {
            return;
        };
        let (overview, before) = (opened.ready.overview.clone(), opened.draft());
        if let Err(problem) = Drawing::check_size(overview.labels.len(), overview.arcs) {
            return self.apply(Action::Refuse(problem));
        }
        let (setup, kind) = (&opened.ready.setup, before.scenario.model.kind);
        let is_air = kind == ModelKind::Air;
        let model = if is_air { setup.model.blind() } else { setup.model.clone() };
        let setup = Arc::new(Setup { model, ..(**setup).clone() });
        self.run_errand(
            setup,
            async |crew| crew.anywhere(ListArcs).await,
            move |bench, arcs| {
                let label = |node| overview.labels.get(node).to_owned();
                let drawing = Drawing {
                    nodes: (0..)
                        .zip(&picture.positions)
                        .map(|(node, &at)| (label(node), tidy(at)))
                        .collect(),
                    arcs: arcs
                        .into_iter()
                        .map(|(from, to, p)| (label(from), label(to), rounded(p, 5)))
                        .collect(),
                };
                let job = if before.scenario.job.runs_model() {
                    before.scenario.job
                } else {
                    JobKind::Select
                };
                let mut scenario = Scenario {
                    job,
                    network: Source::Drawn(drawing),
                    model: ModelSpec { kind, ..ModelSpec::default() },
                    log: LogSource::None,
                    nodes: None,
                    tags: None,
                    model_file: None,
                    ..before.scenario.clone()
                };
                scenario.set_kind(kind.blind().into());
                (scenario.rival.kind, scenario.robustness.intervals) = Default::default();
                bench.sketching = Sketching {
                    tool: Some(Tool::Draw),
                    selected: Vec::new(),
                    undone: vec![before],
                };
                bench.propose(Draft::new(scenario, Default::default()));
            },
        );
    }

    fn touch(&mut self, hit: Hit) {
        let (Some(opened), Some(tool)) = (self.opened(), self.sketching.tool) else { return };
        let Source::Drawn(drawing) = self.scenario().network else { return };
        let overview = opened.ready.overview.clone();
        let label = |node| overview.labels.get(node).to_owned();
        let held = match &std::mem::take(&mut self.sketching.selected)[..] {
            [label] => Some(label.clone()),
            _ => None,
        };
        self.sketching.selected = match (tool, hit, held) {
            (Tool::Cut, Hit::Node(node), _) => {
                let cut = label(node);
                self.redraw(|drawing| {
                    drawing.nodes.retain(|(own, _)| *own != cut);
                    drawing.arcs.retain(|arc| arc.0 != cut && arc.1 != cut);
                });
                Vec::new()
            }
            (Tool::Cut, Hit::Link(one, other), _) => {
                let ends = [one, other].map(label);
                self.redraw(|drawing| {
                    drawing.arcs.retain(|arc| !ends.contains(&arc.0) || !ends.contains(&arc.1))
                });
                Vec::new()
            }
            (_, Hit::Node(node), Some(held)) if held == label(node) => Vec::new(),
            (Tool::Draw, Hit::Node(node), Some(held)) => {
                return self.sketch(Stroke::Join(held, label(node)));
            }
            (_, Hit::Node(node), _) => vec![label(node)],
            (_, Hit::Link(one, other), None) => vec![label(one), label(other)],
            (Tool::Draw, Hit::Blank(at), held) => {
                let fresh = drawing.fresh_label();
                self.redraw(|drawing| {
                    drawing.nodes.push((fresh.clone(), tidy(at)));
                    held.iter().for_each(|held| join(drawing, &[held.clone(), fresh.clone()]));
                });
                held.map_or_else(Vec::new, |held| vec![held, fresh])
            }
            (Tool::Move, Hit::Blank(at), Some(held)) => {
                self.redraw(|drawing| {
                    drawing
                        .nodes
                        .iter_mut()
                        .filter(|node| node.0 == held)
                        .for_each(|node| node.1 = tidy(at))
                });
                Vec::new()
            }
            _ => Vec::new(),
        };
    }

    fn redraw(&mut self, change: impl FnOnce(&mut Drawing)) {
        let before = self.draft();
        let Source::Drawn(old) = &before.scenario.network else {
            return self.apply(Action::Refuse(Problem::new(
                "Drawing: this network is not one. Start a drawing first.",
            )));
        };
        let mut drawing = old.clone();
        change(&mut drawing);
        drawing.arcs.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        let now = |arc: &(String, String, f64)| drawing.probability(&arc.0, &arc.1);
        let reweighs = old.arcs.iter().any(|arc| now(arc).is_some_and(|p| p != arc.2));
        let is_same =
            !reweighs && old.nodes == drawing.nodes && old.arcs.len() == drawing.arcs.len();
        if is_same {
            return;
        }
        let adds = drawing.arcs.len() > old.arcs.len();
        self.edit(|scenario| {
            for list in NodeList::ALL {
                list.of_mut(scenario).retain(|label| drawing.place(label).is_some());
            }
            // A probability that was just typed must count, whatever rule was in force.
            if reweighs {
                scenario.model.probabilities = Probabilities::Auto;
                scenario.set_kind(scenario.model.kind.blind().into());
            }
            // A new arc's weight is no choice of the user's, so it should not be refused.
            scenario.model.normalize |= adds && scenario.model.kind.blind() == Model::Lt;
            scenario.network = Source::Drawn(drawing);
        });
        if self.refusal.is_none() {
            let undone = &mut self.sketching.undone;
            undone.drain(..undone.len().saturating_sub(MOST_UNDONE));
            undone.push(before);
        }
    }
}

fn join(drawing: &mut Drawing, [source, target]: &[String; 2]) {
    for (label, other) in [(source, target), (target, source)] {
        if drawing.place(label).is_none() {
            // Successive nodes turn by the golden angle, so that none lands on another.
            let ([x, y], turn) =
                (drawing.place(other).unwrap_or_default(), 2.4 * drawing.nodes.len() as f32);
            drawing.nodes.push((
                label.clone(),
                tidy([x + 2.0 * libm::cosf(turn), y + 2.0 * libm::sinf(turn)]),
            ));
        }
    }
    if drawing.probability(source, target).is_none() {
        drawing.arcs.push((source.clone(), target.clone(), NEW_PROBABILITY));
    }
}
