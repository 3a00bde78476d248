//! All that a user can do, and the one function that applies it.

use super::draft::{Draft, drop_empty_ranking};
use super::{Arrival, Focus, HeldFile, Overlay, Revision, Stroke, Workbench};
use crate::engine::graph::Node;
use crate::engine::topics::ModelKind;
use crate::formats::{measurements, node_list};
use crate::study::jobs::export::Export;
use crate::study::lesson::Lesson;
use crate::study::problem::{Fix, Problem};
use crate::study::request::NodeList;
use crate::study::route::Route;
use crate::study::scenario::{JobKind, Method, Probabilities, Role, Scenario};
use std::rc::Rc;

pub enum Action {
    /// A change to the settings on screen.
    Edit(Box<dyn FnOnce(&mut Scenario)>),
    /// A whole scenario, from a link, a saved file or the browser's history.
    Restore(Box<Scenario>),
    /// Goes where an address says, with the lesson that it names.
    Visit(Box<Route>, Option<Rc<Lesson>>),
    /// Changes how the page shows the scenario.
    Arrange(Box<dyn FnOnce(&mut Route)>),
    /// Keeps the scenario, with every control.
    LeaveLesson,
    /// Puts an answer to the lesson's question.
    Answer(String),
    OpenFiles(Vec<Arrival>),
    /// Files that were kept on this device, by fingerprint.
    Recall(Vec<(String, HeldFile)>),
    Review(Revision),
    Sketch(Stroke),
    /// Replaces a list with what the user typed or pasted.
    SetList(NodeList, String),
    Toggle(NodeList, Node),
    /// Switches view. Simulate starts from the chosen seeds if it has none of its own.
    View(JobKind),
    /// Changes the model. One with topics gets planted ones if nothing else can supply them.
    Model(ModelKind),
    Focus(Focus),
    /// Replaces the measured arcs with what the user typed or pasted.
    SetMeasured(String),
    /// Simulates the seeds in focus.
    AdoptSeeds,
    Show(Overlay),
    /// Brings a node into view.
    Reveal(Node),
    /// Turns to choosing seeds under the model that was learned.
    UseLearned,
    /// Ends learning here, and keeps the fit.
    KeepFit,
    Export(Export),
    /// Runs the large job that a link asked for.
    GoAhead,
    Stop,
    Resume,
    Fix(Fix),
    /// Something that the adapter could not do.
    Refuse(Problem),
    Dismiss,
}

impl Action {
    pub fn edit(change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }

    pub fn arrange(change: impl FnOnce(&mut Route) + 'static) -> Self {
        Self::Arrange(Box::new(change))
    }
}

impl Workbench {
    /// Follow it with [`Self::advance`].
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(change) => self.edit(change),
            Action::Restore(scenario) => self.restore(*scenario),
            Action::Visit(route, lesson) => self.visit(*route, lesson),
            Action::Arrange(change) => change(&mut self.place.route),
            Action::LeaveLesson => self.place.leave_lesson(),
            Action::Answer(answer) => self.answer(&answer),
            Action::OpenFiles(files) => self.identify(files),
            Action::Recall(files) => self.files.extend(files),
            Action::Review(revision) => self.revise(revision),
            Action::Sketch(stroke) => self.sketch(stroke),
            Action::SetList(list, text) => self.set_list(list, &text),
            Action::Toggle(list, node) => self.toggle(list, node),
            Action::View(JobKind::Spread) if self.scenario().seeds.is_empty() => {
                self.apply(Action::AdoptSeeds)
            }
            Action::View(job) => self.edit(|scenario| scenario.job = job),
            Action::Model(kind) => self.set_model(kind),
            Action::Focus(focus) => self.focus = focus,
            Action::SetMeasured(text) => match measurements::read(&text) {
                Ok(measured) => self.edit(|scenario| scenario.robustness.measured = measured),
                Err(error) => self.apply(Action::Refuse(Problem::reading("Measured arcs", &error))),
            },
            Action::AdoptSeeds => {
                let seeds = self
                    .opened()
                    .map(|opened| opened.ready.overview.labels.names(self.seeds_on_screen()));
                self.edit(|scenario| {
                    (scenario.job, scenario.seeds) = (JobKind::Spread, seeds.unwrap_or_default())
                });
            }
            Action::Show(overlay) => self.overlay = overlay,
            Action::Reveal(node) => self.revealed = Some(Rc::new(node)),
            Action::UseLearned => self.edit(|scenario| {
                scenario.set_kind(scenario.learning.model);
                (scenario.job, scenario.model.probabilities) =
                    (JobKind::Select, Probabilities::Learned);
            }),
            Action::KeepFit => self.results.learn.ask_to_finish(),
            Action::Export(what) => self.export(what),
            Action::GoAhead => self.propose(self.draft()),
            Action::Stop => self.stop(),
            Action::Resume => self.results.retry(),
            Action::Fix(fix) => {
                if let Some((_, Some(mut draft))) = self.refusal.take() {
                    fix.apply(&mut draft.scenario);
                    self.propose(draft);
                }
            }
            Action::Refuse(problem) => {
                self.fall_back();
                self.refusal = Some((Problem::new(problem.message), None));
            }
            Action::Dismiss => self.refusal = None,
        }
    }

    pub(super) fn restore(&mut self, scenario: Scenario) {
        let draft = self.draft_of(scenario);
        self.propose(draft);
    }

    /// With the files of its that are held.
    pub(super) fn draft_of(&mut self, scenario: Scenario) -> Draft {
        let held = |role| {
            Some((role, self.files.get(scenario.file(role)?.fingerprint.as_ref()?)?.clone()))
        };
        let files = Role::ALL.into_iter().filter_map(held).collect();
        self.review = None;
        Draft::new(scenario, files)
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        let mut draft = self.draft();
        let before = draft.scenario.learning;
        draft.edit(change);
        let learning = &mut draft.scenario.learning;
        // The point at which the user stopped one fit says nothing about the next.
        if *learning != before
            && std::mem::take(&mut self.limit_is_a_stop)
            && learning.iterations == before.iterations
        {
            learning.iterations = None;
        }
        self.propose(draft);
    }

    fn set_model(&mut self, kind: ModelKind) {
        let in_file = self.opened().is_some_and(|opened| opened.ready.overview.has_topics);
        self.edit(|scenario| {
            let is_generated = scenario.file(Role::Network).is_none();
            match scenario.model.probabilities {
                _ if !kind.has_topics() => {}
                Probabilities::Planted | Probabilities::ModelFile => {}
                Probabilities::Learned => {
                    let learned = scenario.learning.model;
                    if !learned.has_topics()
                        || (learned == ModelKind::Air) != (kind == ModelKind::Air)
                    {
                        scenario.learning.model = kind;
                    }
                }
                _ if in_file && kind != ModelKind::Air => {
                    scenario.model.probabilities = Probabilities::File
                }
                // Inventing topics for the user's own network takes their consent.
                _ if is_generated => scenario.model.probabilities = Probabilities::Planted,
                _ => {}
            }
            scenario.set_kind(kind);
        });
    }

    fn set_list(&mut self, list: NodeList, text: &str) {
        let Some(opened) = self.opened() else { return };
        let labels = &opened.ready.overview.labels;
        match node_list::read(text, labels).map(|nodes| labels.names(&nodes)) {
            Ok(names) => self.edit(|scenario| {
                *list.of_mut(scenario) = names;
                if list == NodeList::Ranking {
                    scenario.selection.set_method(Method::Ranking, true);
                }
                drop_empty_ranking(scenario);
            }),
            Err(error) => self.refusal = Some((Problem::reading(list.name(), &error), None)),
        }
    }

    fn toggle(&mut self, list: NodeList, node: Node) {
        let Some(opened) = self.opened() else { return };
        let label = opened.ready.overview.labels.get(node).to_owned();
        self.edit(|scenario| {
            // The second case has the first's seeds until it is given its own.
            if list == NodeList::Rival && scenario.rival.seeds.is_empty() {
                scenario.rival.seeds = scenario.seeds.clone();
            }
            let was_listed = list.of(scenario).contains(&label);
            let opposite = match list {
                NodeList::Include => NodeList::Exclude,
                NodeList::Exclude => NodeList::Include,
                _ => list,
            };
            for list in [list, opposite] {
                list.of_mut(scenario).retain(|listed| *listed != label);
            }
            if !was_listed {
                list.of_mut(scenario).push(label);
            }
        });
    }

    fn stop(&mut self) {
        // With no network to go back to, stopping the load would leave nothing.
        if self.opened.is_some() {
            self.pending = None;
        }
        self.errands.clear();
        self.results.stop();
    }
}
